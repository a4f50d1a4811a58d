import pytest

from planner.decision import Question
from planner.paper.method import Entry, Method
from planner.paper.proagent import plan
from tests.planner.llm.fakes import Scripted

QUESTION = Question(0, 0, (), {"deliver_soup": "no soup in hand"}, "The scene.", 1.0, "none", "llm")


@pytest.mark.parametrize(
    ("level", "remembered"),
    [
        (1, "Plan: wait"),
        (2, "Analysis: Calm.\nPlan: wait"),
        (3, "Analysis: Calm.\nIntention: pickup_dish\nPlan: wait"),
    ],
)
def test_each_level_asks_for_and_remembers_its_own_lines(level, remembered):
    llm, entry = Scripted("Plan: pickup_onion"), Entry("Before.", "Calm.", "pickup_dish", "wait")
    decision = plan(QUESTION, Method("proagent", level=level, memory=(entry,)), llm)
    assert llm.chats[0][-3:] == ["Before.", remembered, "The scene."]
    assert ("Intention:" in llm.chats[0][0]) == (level == 3)
    assert (decision.skill, decision.via) == ("pickup_onion", "mix")


def test_the_verificator_checks_analyses_concludes_and_replans():
    llm = Scripted(
        "Analysis: Go.\nPlan: deliver_soup", "I hold nothing.", "There is no soup.", "Plan: pickup_dish"
    )
    decision = plan(QUESTION, Method("proagent"), llm)
    labels = [thought.label for thought in decision.thoughts]
    assert labels == ["Analysis", "Plan", "Failure analysis", "Error", "Replanning"]
    assert "no soup in hand" in llm.chats[1][-1] and "There is no soup." in llm.chats[3][-1]
    assert decision.skill == "pickup_dish"


@pytest.mark.parametrize(("reply", "cause"), [("Plan: deliver_soup", "invalid"), ("Bananas", "unreadable")])
def test_replanning_ends_in_a_wait(reply, cause):
    decision = plan(QUESTION, Method("proagent"), Scripted(reply))
    assert (decision.skill, decision.via, decision.backup) == ("wait", "backup", cause)


def test_without_the_verificator_an_invalid_plan_is_tried():
    llm = Scripted("Plan: deliver_soup")
    assert plan(QUESTION, Method("proagent", verificator=False), llm).wasted
    assert len(llm.chats) == 1
