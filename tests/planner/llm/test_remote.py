import logging
import math
import time
import traceback

import pytest

from planner.llm.backend import Sampling
from planner.llm.errors import ModelUnavailable
from planner.llm.loading import load_scorer
from planner.llm.remote import RemoteModel
from planner.llm.sources import Source
from tests.planner.llm.fakes import Server, completion
from tests.planner.llm.servers import free_port

KEY = "sk-very-secret"


def remote(server, retries=2):
    return RemoteModel(Source("big", server.url, KEY), retries)


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_tried_again(status):
    answers = iter([(status, {}), (status, {}), completion("wait")])
    with Server(lambda request: next(answers)) as server:
        assert remote(server).generate(["Hello"], Sampling()) == [("wait", None)]
    assert server.keys == [f"Bearer {KEY}"] * 3


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {"error": {"message": f"Wrong key {KEY}"}}), "status 401. Check its key"),
        ((400, {"error": {"message": KEY}}), "status 400"),
        ((500, KEY), "status 500"),
        ((200, "<html>"), "chat completion"),
        ((200, {"choices": []}), "chat completion"),
        ((200, {"choices": [{"message": None}]}), "chat completion"),
        ((200, {"choices": [{"message": {"content": 7}}]}), "chat completion"),
        ((200, [1]), "chat completion"),
        (completion("Bananas are yellow"), "one of the skills"),
        (completion("I think so"), "one of the skills"),
    ],
)
def test_a_fault_is_named_without_the_key(answer, cause, caplog):
    caplog.set_level(logging.DEBUG)
    with Server(lambda request: answer) as server, pytest.raises(ModelUnavailable, match=cause) as raised:
        remote(server).score(["a situation"])
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text + repr(
        Source("", "", KEY)
    )


def test_a_slow_server_times_out(monkeypatch):
    monkeypatch.setenv("CAUSALPLAN_LLM_TIMEOUT", "0.05")
    with Server(lambda request: time.sleep(0.5)) as server, pytest.raises(ModelUnavailable, match="in time"):
        remote(server, retries=0).generate(["Hello"], Sampling())


def test_a_dead_server_is_named():
    with pytest.raises(ModelUnavailable, match="cannot be reached"):
        RemoteModel(Source("big", f"http://127.0.0.1:{free_port()}/v1"), 0).score(["a situation"])


@pytest.mark.parametrize(
    "url", ["127.0.0.1:8000", f"http://me:{KEY}@127.0.0.1/v1", f"http://127.0.0.1/?k={KEY}"]
)
def test_a_bad_address_is_refused_and_not_repeated(url):
    with pytest.raises(ModelUnavailable, match="must look like") as raised:
        RemoteModel(Source("big", url))
    assert KEY not in str(raised.value)


def test_a_reply_is_cut_short_and_cleaned_of_the_key():
    with Server(lambda request: completion(f"{KEY}\x00" + "x" * 9999)) as server:
        [(text, _)] = remote(server).generate(["Hello"], Sampling(tokens=2))
    assert text == "…" + "x" * 31


def test_scores_are_the_letters_probabilities():
    tops = [
        {"token": token, "logprob": math.log(p)}
        for token, p in [("A", 0.3), (" A", 0.3), ("J", 0.2), ("So", 0.2)]
    ]
    with Server(lambda request: completion("A", [{**tops[0], "top_logprobs": tops}])) as server:
        [scores] = remote(server).score(["a situation"])
    assert (scores["pickup_onion"], scores["wait"], len(server.requests)) == pytest.approx((0.75, 0.25, 1))


def test_a_server_that_refuses_log_probabilities_is_sampled():
    letters = iter("ABBBBBBCC")

    def strict(request):
        return (400, {}) if {"top_k", "n", "seed", "logprobs"} & request.keys() else completion(next(letters))

    with Server(strict) as server:
        [scores] = remote(server).score(["a situation"])
    assert (scores["put_onion_in_pot"], scores["pickup_dish"]) == (0.75, 0.25)
    assert len(server.requests) == 4 + 9  # the refusals are remembered


def test_an_alias_reaches_its_server_with_no_one_elses_key(monkeypatch):
    with Server(lambda request: completion("Hello")) as server:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("CAUSALPLAN_MODEL_BIG", "llama")
        monkeypatch.setenv("CAUSALPLAN_MODEL_BIG_URL", server.url)
        assert load_scorer("alias:big").device == "remote"
    assert (server.requests[0]["model"], server.keys) == ("llama", ["Bearer none"])
