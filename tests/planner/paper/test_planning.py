import json
import math
from collections import Counter
from dataclasses import asdict, replace

import numpy as np
import pytest

from causal.matrix import MatrixModel
from causal.table import Table
from planner.choice import mixed_score
from planner.decision import Decision, Question
from planner.explain import why
from planner.llm.backend import Sample, Sampling
from planner.paper.method import Method
from planner.paper.planning import Proposal, categorical, choose, plan_from_scores, plan_from_text, softmax
from planner.skills import SKILLS
from tests.planner.llm.fakes import Scripted

ONION, DISH, SERVE = "pickup_onion", "pickup_dish", "deliver_soup"
# p_c is 0.8 for the onion, 0.4 for the dish and 1.8 for serving, which cannot be done.
SCA = MatrixModel.of(
    Table.from_rows(["empty_hand1", "pot0", "pot3"], [ONION, DISH, SERVE], [([], ONION)]),
    np.array([[0.5, 0.3, 0.1], [0.3, 0.1, 0.9], [0.9, 0.9, 0.9]]),
)
FAULTS = {skill: "no" for skill in SKILLS if skill not in (ONION, DISH, "wait")}
QUESTION = Question(0, 0, ("empty_hand1", "pot0"), FAULTS, "The scene.", 0.5, "sca", "llm")
METHOD = Method("paper")


def test_eq_4():
    assert mixed_score(0.7, 0.2, 1.5) == pytest.approx(0.59)


def test_eq_5():
    assert softmax([0, math.log(3)]) == pytest.approx([0.25, 0.75])


def test_eq_6_draws_in_proportion():
    drawn = Counter(categorical({"a": 0.2, "b": 0.8}, seed) for seed in range(2000))
    assert drawn["a"] == pytest.approx(400, abs=55)


def test_algorithm_2_mixes_each_valid_sample_then_takes_the_softmax_then_merges():
    proposals = [Proposal(ONION, 0.6), Proposal(ONION, 0.2), Proposal(DISH, 0.1), Proposal(SERVE, 0.9)]
    decision = choose(QUESTION, METHOD, SCA, [*proposals, Proposal(None, 0.5)])
    # p_f is 0.7, 0.5 and 0.25, whose exponentials are 2.01375, 1.64872 and 1.28403.
    assert decision.chances == pytest.approx({ONION: 0.740417, DISH: 0.259583}, abs=1e-5)
    onion = decision.candidates[0]
    assert (onion.p_llm, onion.p_causal, onion.p_mixed) == pytest.approx((0.4, 0.8, 0.6))
    assert decision.via == "mix" and "drawn from the valid plans" in why(decision)


@pytest.mark.parametrize(("named", "cause"), [(SERVE, "invalid"), (None, "unreadable")])
def test_eq_7_plays_the_best_causal_score_when_no_proposal_is_valid(named, cause):
    decision = choose(QUESTION, METHOD, SCA, [Proposal(named, 0.9)])
    assert (decision.skill, decision.via, decision.backup) == (ONION, "backup", cause)


def test_without_the_backup_an_invalid_plan_is_tried():
    decision = choose(QUESTION, replace(METHOD, backup=False), SCA, [Proposal(SERVE, 0.9)])
    assert decision.skill == SERVE and decision.wasted and "cannot be done" in why(decision)


def test_the_analysts_words_go_into_the_second_prompt_and_spellings_merge():
    texts = ["pickup_onion()", "Pickup_Onion.", "pickup_onion()"]
    analyst, planner = (
        Scripted("The pot is empty."),
        Scripted([Sample(text, math.log(0.3)) for text in texts]),
    )
    planner.device = "cuda:0"
    decision = plan_from_text(QUESTION, METHOD, SCA, planner, analyst)
    assert (analyst.chats[0][-1], planner.chats[0][-1]) == (
        "The scene.",
        "The scene.\nAnalysis: The pot is empty.",
    )
    assert planner.samplings == [Sampling(count=20, tokens=256, temperature=1.0, top_k=50, top_p=0.9)]
    assert decision.chances == pytest.approx({ONION: 1})
    assert [thought.label for thought in decision.thoughts] == ["Analysis", "Plan ×2", "Plan"]
    assert decision.thoughts[1].p == pytest.approx(0.3)
    assert Decision.from_json(json.loads(json.dumps(asdict(decision)))) == decision


def test_one_prompt_and_no_log_probabilities():
    texts = ["Analysis: I could deliver soup. Plan: pickup_dish"] * 3 + ["Plan: wait"]
    planner = Scripted([Sample(text, None) for text in texts])
    decision = plan_from_text(QUESTION, replace(METHOD, prompts=1), SCA, planner, planner)
    assert len(planner.chats) == 1 and decision.chances.keys() == {DISH, "wait"}
    assert [thought.p for thought in decision.thoughts] == [None, 0.75, 0.25]


def test_exact_scores_are_drawn_from_over_the_papers_skills():
    scores = dict.fromkeys(SKILLS, 0.0) | {DISH: 0.25, "pickup_soup": 0.75}
    decision = plan_from_scores(QUESTION, METHOD, SCA, scores)
    assert decision.chances == pytest.approx({DISH: 1}) and decision.chosen.p_llm == 1
