from itertools import islice

import pytest

from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import Body, Pot, State
from planner.llm.prompt import PHRASES, cache_name, describe, likely_next, situations
from planner.llm.sources import DEFAULT_MODEL, aliases, source_of
from planner.match import Setup, play, replay
from planner.models import Models
from planner.skills import SKILLS


def test_a_chef_is_told_only_of_counters_within_its_reach():
    bodies = Body((3, 1), "north", "dish"), Body((1, 2), "north")
    state = State(0, bodies, {(3, 0): Pot(3, 20), (4, 1): Pot(2)}, {(2, 2): "onion", (1, 0): "soup"})
    assert describe(KITCHENS["forced_coordination"], state, 0) == (
        "Counter: onion. Partner: nothing. A pot needs onions and soup is ready. I have a clean dish."
    )


@pytest.mark.parametrize("kitchen", KITCHENS.values())
def test_the_first_situations_cover_most_of_a_game(kitchen):
    actions = play(Setup(kitchen, ("expert", "bc")), Models()).record.actions
    prompts = [describe(kitchen, state, 0) for state in replay(kitchen, actions)]
    first = set(islice(situations(), 400))
    assert set(prompts) <= set(situations())
    assert sum(prompt in first for prompt in prompts) >= 0.9 * len(prompts)


def test_each_skill_has_a_phrase_that_starts_no_other():
    assert tuple(PHRASES) == SKILLS
    assert not any(a != b and a.startswith(b) for a in PHRASES.values() for b in PHRASES.values())


def test_likely_next_situations_differ_in_one_part():
    now = next(situations())
    near = list(likely_next(now))
    assert len(near) == 7 + 3 + 6 + 3
    assert near[0] == now.replace("My hands are empty", "I have an onion")


def test_scores_are_kept_by_model_and_server_not_by_alias(monkeypatch):
    local = cache_name("llama")
    monkeypatch.setenv("CAUSALPLAN_MODEL_BIG", "llama")
    assert cache_name("alias:big") == local != cache_name(DEFAULT_MODEL)
    monkeypatch.setenv("CAUSALPLAN_MODEL_BIG_URL", "http://127.0.0.1:1/v1")
    monkeypatch.setenv("CAUSALPLAN_MODEL_BIG_KEY", "secret")
    assert cache_name("alias:big") != local
    assert aliases() == ["big", "small"]


def test_the_default_models_server_serves_no_other(monkeypatch):
    monkeypatch.setenv("CAUSALPLAN_LLM", "llama")
    monkeypatch.setenv("CAUSALPLAN_LLM_URL", "http://127.0.0.1:1/v1")
    assert [bool(source_of(name).url) for name in ("llama", "other", "alias:small")] == [True, False, False]
