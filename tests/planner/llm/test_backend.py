"""The contract of every back end, on the real 135M model."""

import math

import pytest

from planner.llm.backend import Sampling, printable
from planner.llm.prompt import QUIZ, situations
from planner.llm.remote import RemoteModel
from planner.llm.sources import Source
from planner.skills import SKILLS
from tests.planner.llm.servers import llama_server, transformers_serve

CHAT = ["Name a fruit.", "Apple", "Name a colour."]


@pytest.fixture(scope="module", params=[None, llama_server, transformers_serve])
def model(request, small, folder, tmp_path_factory):
    if request.param is None:
        yield small
        return
    with request.param(folder, tmp_path_factory.mktemp("server")) as url:
        yield RemoteModel(Source(str(folder), url))


def test_scores_are_a_distribution_over_all_skills(model, monkeypatch):
    monkeypatch.setattr("planner.llm.remote.VOTES", 1)  # each takes seconds on a server with no cache
    monkeypatch.setattr("planner.llm.remote.QUIZ", QUIZ[:16])
    [scores] = model.score([next(situations())])
    assert tuple(scores) == SKILLS
    assert min(scores.values()) >= 0 and sum(scores.values()) == pytest.approx(1)
    assert model.score([]) == []


def test_it_gives_as_many_short_replies_as_asked(model):
    samples = model.generate(CHAT, Sampling(count=3, tokens=4))
    assert len(samples) == 3
    for text, log_prob in samples:
        assert 0 < len(text.split()) <= 4
        assert log_prob is None or -math.inf < log_prob < 0


def test_a_greedy_reply_is_the_models_own(model, small):
    greedy = Sampling(tokens=5, temperature=0)
    [reply], [own] = model.generate(CHAT, greedy), small.generate(CHAT, greedy)
    assert reply.text == own.text
    assert reply.log_prob is None or reply.log_prob == pytest.approx(own.log_prob, abs=0.1)


def test_generated_text_can_be_stored():
    assert printable(" a\x00\ud800\tb\nc\x1b ") == "a b\nc"
