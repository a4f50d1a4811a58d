import os
import subprocess
import sys

import pytest

from causal.errors import InputError
from planner.chefs.expert import advise
from planner.kitchen.layout import KITCHENS
from planner.match import Match, Setup, play
from planner.models import Models
from planner.skills import SKILLS

KITCHEN = KITCHENS["coordination_ring"]


@pytest.fixture(scope="module")
def models():
    return Models(llm="none")


@pytest.mark.parametrize("partner", ["bc", "random", "stay", "causalplan"])
def test_it_has_learned_from_its_teacher_and_plays_no_invalid_skill(partner, models):
    match, agreed = Match(Setup(KITCHEN, (partner, "causalplan")), models), []
    while not match.over:
        for seat, question in list(match.questions.items()):
            decision = models.answer(question)
            assert decision.skill not in question.faults
            agreed.append(decision.skill == advise(match.chefs[seat].moment))
            match.hear(decision)
        match.advance()
    assert sum(agreed) / len(agreed) > 0.95
    assert match.score >= 60


def test_a_shuffled_causal_model_loses_the_game(models):
    scores = [play(Setup(KITCHEN, (c, c)), models).score for c in ("causalplan", "causalplan:sca=shuffled")]
    assert scores[1] < 0.75 * scores[0]


def test_gamma_acts_on_the_next_decision(models):
    match = Match(Setup(KITCHEN, ("causalplan:gamma=0.2", "stay")), models)
    assert match.questions[0].gamma == 0.2
    match.chefs[0].gamma = 0.9
    match.advance()
    while not match.questions:
        match.advance()
    assert match.questions[0].gamma == 0.9


def test_a_late_answer_is_replaced_by_a_backup(models):
    match = Match(Setup(KITCHEN, ("causalplan", "stay")), models)
    match.advance()
    (decision,) = match.record.decisions
    assert (decision.via, decision.backup, decision.skill) == ("backup", "late", "pickup_onion")
    assert [candidate.skill for candidate in decision.candidates] == list(SKILLS)


@pytest.mark.parametrize("option", ["sca=missing", "llm=someone/some-model", "gamma=2"])
def test_bad_options_are_refused(option, models):
    with pytest.raises(InputError):
        Match(Setup(KITCHEN, (f"causalplan:{option}", "stay")), models)


def test_a_game_depends_neither_on_the_process_nor_on_earlier_games(models):
    code = (
        "from planner.match import *; from planner.kitchen.layout import KITCHENS;"
        "print(play(Setup(KITCHENS['coordination_ring'], ('expert', 'bc')), Models()).record.actions)"
    )
    fresh = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"})
    play(Setup(KITCHEN, ("expert", "random")), models)
    assert fresh.decode().strip() == str(play(Setup(KITCHEN, ("expert", "bc")), models).record.actions)
