from dataclasses import replace

from planner.decision import Candidate, Decision
from planner.explain import DOING, why
from planner.skills import SKILLS

SHARES = {"pot3": 0.4, "hold_dish2": 0.3, "empty_hand1": 0.1, "pot0": -0.05}
DISH = Candidate("pickup_dish", True, None, 0.3, 0.85, 0.575, 0.1, SHARES)
ONION = Candidate("pickup_onion", True, None, 0.6, 0.1, 0.35, 0.1)
DECISION = Decision(3, 0, "pickup_dish", "mix", 0.5, "", ("pot3", "empty_hand1"), (DISH, ONION))


def test_it_names_the_largest_shares_whether_they_hold_or_not():
    assert why(DECISION) == "Fetching a dish: a pot is cooking and you hold no dish."
    assert why(DECISION, you=False) == "Fetching a dish: a pot is cooking and my partner holds no dish."


def test_it_says_when_the_causal_model_did_not_choose():
    other = replace(DECISION, skill="pickup_onion")
    assert why(other) == (
        "Fetching an onion: the language model tipped the choice; the causal model favoured fetching a dish."
    )
    assert why(replace(other, via="forced")) == "Fetching an onion: a person chose this skill for me."


def test_it_says_when_it_was_a_backup():
    assert why(replace(DECISION, via="backup", backup="late")).endswith("(a backup, as the answer was late).")


def test_every_skill_has_words():
    assert set(DOING) == set(SKILLS)
