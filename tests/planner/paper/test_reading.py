import pytest

from planner.paper.library import PRECONDITIONS
from planner.paper.reading import labelled, named_skill, planned_skill


@pytest.mark.parametrize(
    "text",
    [
        "put_onion_in_pot()",
        "put_onion_in_pot().",
        "put_onion_In_Pot",
        "`putOnionInPot`",
        "Put the onion in the pot!",
    ],
)
def test_spellings_of_one_skill(text):
    assert named_skill(text) == "put_onion_in_pot"


def test_each_skill_reads_as_itself_and_nothing_else_does():
    assert [named_skill(skill) for skill in PRECONDITIONS] == list(PRECONDITIONS)
    assert named_skill("pickup(dish)") == "pickup_dish"
    assert named_skill("fill_onion_with_soup, waiter") is None


def test_only_the_plan_counts():
    reply = "**Analysis:** I could wait.\nintention: deliver_soup\n**Plan**: pickup_dish\nPlan: wait"
    assert labelled(reply) == {
        "Analysis": "I could wait.",
        "Intention": "deliver_soup",
        "Plan": "pickup_dish",
    }
    assert planned_skill(reply) == "pickup_dish"
    assert planned_skill("Analysis: I could wait, but") is None
