"""One plain sentence of why, built from a decision's record and nothing else."""

import re

from planner.decision import Candidate, Decision
from planner.paper.facts import KNOWN_FACTS as FACTS

DOING = {
    "pickup_onion": "Fetching an onion",
    "put_onion_in_pot": "Taking the onion to a pot",
    "pickup_dish": "Fetching a dish",
    "fill_dish_with_soup": "Filling the dish with soup",
    "deliver_soup": "Serving the soup",
    "place_onion_on_counter": "Setting the onion down",
    "place_dish_on_counter": "Setting the dish down",
    "pickup_soup": "Picking up a soup",
    "place_soup_on_counter": "Setting the soup down",
    "wait": "Waiting",
}
BACKUPS = {
    "late": "a backup, as the answer was late",
    "unscored": "a backup, as the language model has not scored this yet",
    "no_llm": "a backup, with no language model",
    "invalid": "a backup, as nothing that the language model proposed can be done",
    "unreadable": "a backup, as the language model named no skill",
    "stale": "a backup, as the language model's plan no longer fitted when it came",
}
SMALLEST_SHARE = 0.03
_THIRD_PERSON = {
    "you are": "my partner is",
    "you hold": "my partner holds",
    "you seem": "my partner seems",
    "you do": "my partner does",
    "you have": "my partner has",
    "your": "my partner's",
    "you": "my partner",
}
_SECOND_PERSON = re.compile(rf"\b({'|'.join(_THIRD_PERSON)})\b")


def why(decision: Decision, you: bool = True) -> str:
    """`you` is for a reader who is the agent's partner; others read "my partner"."""
    sentence = f"{DOING[decision.skill]}: {_reason(decision)}"
    if decision.via == "backup":
        sentence += f" ({BACKUPS.get(decision.backup or '', 'a backup')})"
    return (sentence if you else _SECOND_PERSON.sub(lambda found: _THIRD_PERSON[found[0]], sentence)) + "."


def _reason(decision: Decision) -> str:
    chosen = decision.chosen
    if decision.via == "forced":
        return "a person chose this skill for me"
    if not chosen.valid:
        return f"the language model's plan, which cannot be done ({chosen.fault})"
    if len(decision.chances) > 1:
        return f"drawn from the valid plans, with a chance of {decision.chances.get(chosen.skill, 0):.0%}"
    if decision.via == "mix" and (decision.chances or decision.thoughts):
        return "the only valid plan that the language model gave"
    valid = [candidate for candidate in decision.candidates if candidate.valid]
    if len(valid) == 1:
        return "nothing else can be done now"
    favourite = max(valid, key=_causal)
    if _causal(favourite) > _causal(chosen):
        favoured = DOING[favourite.skill].lower()
        return f"the language model tipped the choice; the causal model favoured {favoured}"
    if _causal(chosen) == _causal(min(valid, key=_causal)):
        return "the language model prefers it" if decision.via == "mix" else "no model prefers another skill"
    largest = sorted(chosen.shares, key=lambda fact: -chosen.shares[fact])[:2]
    clauses = [
        _clause(fact, fact in decision.facts) for fact in largest if chosen.shares[fact] >= SMALLEST_SHARE
    ]
    return " and ".join(clauses) or "it has the best score of the skills that can be done now"


def _causal(candidate: Candidate) -> float:
    return candidate.p_causal or 0.0


def _clause(fact: str, holds: bool) -> str:
    if fact not in FACTS:
        return f"{fact} is {'true' if holds else 'false'}"
    return FACTS[fact].words if holds else FACTS[fact].unless
