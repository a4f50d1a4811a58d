"""Both papers' agents in whole matches."""

import json
from dataclasses import replace

import pytest

from causal.errors import InputError
from planner.chefs.registry import check_chef
from planner.decision import Question
from planner.kitchen.layout import KITCHENS
from planner.llm.backend import Sample
from planner.llm.errors import ModelUnavailable
from planner.llm.prompt import cache_name, situations
from planner.match import Match, Setup, play
from planner.models import Models
from planner.paper.facts import PAPER_SKILLS
from planner.skills import SKILLS
from tests.planner.llm.fakes import Scripted, Server, completion

CRAMPED = KITCHENS["cramped_room"]
PAPER = "causalplan:profile=paper,buffer=400,iterations=2"
SLOW = [PAPER, "proagent"]


@pytest.fixture(scope="module")
def models():
    return Models()


@pytest.fixture
def saying(monkeypatch):
    def install(*replies):
        llm = Scripted(*replies)
        monkeypatch.setattr("planner.models.load_scorer", lambda name: llm)
        return llm

    return install


def test_the_paper_profile_plays_by_eq_4_and_eq_23(models, saying):
    saying([Sample(skill, -2.0) for skill in PAPER_SKILLS[:5]])
    setup = Setup(CRAMPED, (PAPER, "expert"), 80)
    match = play(setup, models)
    assert match.score > 0 and match.record.actions == play(setup, models).record.actions
    assert models.causal(match.chefs[0].sca).settings["steps"] == 400
    for decision in match.record.decisions:
        for valid in (candidate for candidate in decision.candidates if candidate.valid):
            assert valid.p_causal == pytest.approx(valid.base + sum(valid.shares.values()))
            assert valid.p_mixed == pytest.approx((valid.p_llm + valid.p_causal) / 2)
            assert valid.shares.keys() <= set(decision.facts)


def test_exact_scoring_needs_only_the_cache(models):
    models.store.add_llm_scores(
        cache_name(models.llm), dict.fromkeys(situations(), dict.fromkeys(SKILLS, 0.1))
    )
    [question] = Match(Setup(CRAMPED, (f"{PAPER},scoring=exact", "stay")), models).questions.values()
    assert not question.slow and models.answer(question, wait=False).chances


@pytest.mark.parametrize("chef", SLOW)
def test_the_game_goes_on_while_the_model_thinks(models, saying, chef):
    saying("Plan: pickup_onion")
    match = Match(Setup(CRAMPED, (chef, "expert"), 30), models)
    question = match.questions[0]
    for _ in range(6):
        match.advance()
    assert question.slow and match.questions[0] is question and not match.record.decisions
    assert match.hear(models.answer(Question.from_json(json.loads(json.dumps(vars(question))))))
    [decision] = match.record.decisions
    assert (decision.skill, decision.via, decision.step, decision.asked) == ("pickup_onion", "mix", 6, 0)
    for _ in range(10):
        match.advance()
    resumed = Match(match.setup, models, replace(match.record))
    assert match.state.bodies[0].held == "onion" and resumed.questions == match.questions
    assert resumed.chefs[0].entries == match.chefs[0].entries


@pytest.mark.parametrize("chef", SLOW)
def test_an_answer_that_no_longer_fits_is_not_played(models, saying, chef):
    saying("Plan: pickup_onion")
    forced = KITCHENS["forced_coordination"]
    match = Match(Setup(forced, (chef, "human")), models)
    for key in ["west", "interact", "east", "interact", "stay"]:  # the person passes an onion over
        match.advance({1: key})
    match.hear(replace(match.chefs[0].backup(match.questions[0]), skill="wait"))
    while not match.questions:
        match.advance()
    answer = models.answer(match.questions[0])
    assert (answer.skill, answer.via) == ("pickup_onion", "mix")
    match.advance({1: "interact"})  # and takes it back
    match.hear(answer)
    played = match.record.decisions[-1]
    assert (played.skill, played.backup, played.thoughts) == ("wait", "stale", answer.thoughts)


@pytest.mark.parametrize("chef", SLOW)
def test_backups_need_no_language_model(models, monkeypatch, chef):
    monkeypatch.delattr("planner.models.load_scorer")
    match = Match(Setup(CRAMPED, (chef, "stay"), 20), models)
    while not match.over:
        for question in list(match.questions.values()):
            match.hear(match.chefs[0].backup(question))
        match.advance()
    assert len(match.record.decisions) > 1
    assert all(decision.chosen.valid and decision.backup == "late" for decision in match.record.decisions)


@pytest.mark.parametrize("steps", [2, 400])
@pytest.mark.parametrize("chef", [f"{PAPER},samples=1", "proagent", "causalplan:sca=none"])
def test_a_server_that_talks_nonsense_fails_a_headless_match(models, monkeypatch, chef, steps):
    with Server(lambda request: completion("Bananas")) as server:
        monkeypatch.setenv("CAUSALPLAN_MODEL_BIG", "big")
        monkeypatch.setenv("CAUSALPLAN_MODEL_BIG_URL", server.url)
        with pytest.raises(ModelUnavailable, match="skill"):
            play(Setup(CRAMPED, (f"{chef}{',' if ':' in chef else ':'}llm=big", "stay"), steps), models)
    assert len(server.requests) <= 10


def test_a_wrong_guess_comes_back_in_the_prompt(models, saying):
    llm = saying("Analysis: Calm.\nIntention: deliver_soup\nPlan: wait")
    match = play(Setup(CRAMPED, ("proagent:level=3", "expert"), 15), models)
    assert "You expected deliver_soup of my partner, who did pickup_onion instead." in llm.chats[-1][-1]
    assert any(mine.guess and mine.guess.checked > mine.guess.hits for mine, _ in match.record.intents)


def test_the_real_model_answers_both_prompts(models):
    [decision] = play(Setup(CRAMPED, (f"{PAPER},llm=small,tokens=16", "stay"), 1), models).record.decisions
    assert decision.said("Analysis") and 0 < decision.thoughts[1].p <= 1
    assert decision.chosen.valid and decision.backup != "unreadable"


@pytest.mark.parametrize(
    ("chef", "cause"),
    [
        ("causalplan:samples=3", "needs profile=paper"),
        ("causalplan:profile=paper,scoring=exact,prompts=1", "no effect"),
        ("causalplan:profile=paper,sca=none,iterations=5", "no effect"),
        ("causalplan:profile=paper,source=nobody", "no chef named"),
        ("causalplan:llm=some/model", "alias"),
        ("proagent:llm=none", "alias"),
        ("proagent:verificator=maybe", "on or off"),
    ],
)
def test_bad_options_are_refused(models, chef, cause):
    with pytest.raises(InputError, match=cause):
        check_chef(chef, models.store)


def test_a_matrix_is_refused_where_its_facts_would_be_misread(models):
    name = Match(Setup(CRAMPED, (PAPER, "stay")), models).chefs[0].sca
    with pytest.raises(InputError, match="Add profile=paper"):
        Match(Setup(CRAMPED, (f"causalplan:sca={name}", "stay")), models)
    with pytest.raises(InputError, match="as many pots"):
        Match(Setup(KITCHENS["coordination_ring"], (f"causalplan:profile=paper,sca={name}", "stay")), models)


def test_likely_next_situations_are_scored_in_the_same_pass(saying):
    llm, fresh, passes = saying(), Models(), []
    llm.score = lambda prompts: passes.append(prompts) or [dict.fromkeys(SKILLS, 0.1)] * len(prompts)
    first, second, *_ = situations()
    fresh.score(fresh.llm, [first, first], ahead=3)
    fresh.score(fresh.llm, [second])
    assert [len(prompts) for prompts in passes] == [4]
