"""Reading a skill, or a labelled line, out of generated text."""

import re

# B.2.4: the spellings of each skill, after case and punctuation are gone.
_ARTICLE = "(?:an? |the )?"
SPELLINGS = {
    "pickup_onion": f"pick ?up {_ARTICLE}onions?",
    "put_onion_in_pot": f"(?:put|place) {_ARTICLE}onions? in(?:to)? {_ARTICLE}pot",
    "pickup_dish": f"pick ?up {_ARTICLE}dish",
    "fill_dish_with_soup": f"fill {_ARTICLE}dish",
    "deliver_soup": f"(?:deliver|serve) {_ARTICLE}soup",
    "place_onion_on_counter": f"(?:put|place) {_ARTICLE}onion on {_ARTICLE}counter",
    "place_dish_on_counter": f"(?:put|place) {_ARTICLE}dish on {_ARTICLE}counter",
    "wait": "wait",
}
_SKILL = re.compile("|".join(rf"\b(?P<{skill}>{spelling})\b" for skill, spelling in SPELLINGS.items()))
_LABEL = re.compile(r"\b(analysis|intention|plan)\b[ *_]{0,4}:[ *_]{0,4}", re.IGNORECASE)


def named_skill(text: str) -> str | None:
    """The first skill that the text names, however it is spelled."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    found = _SKILL.search(words)
    return found.lastgroup if found else None


def labelled(text: str) -> dict[str, str]:
    """What follows the first "Analysis:", "Intention:" and "Plan:", each up to the next label."""
    _, *parts = _LABEL.split(text)
    lines: dict[str, str] = {}
    for label, said in zip(parts[::2], parts[1::2], strict=True):
        lines.setdefault(label.capitalize(), said.strip(" \n*#"))
    return lines


def planned_skill(text: str) -> str | None:
    """The skill under "Plan:". One that an analysis or an intention only mentions is no plan."""
    lines = labelled(text)
    return named_skill(lines.get("Plan", "") if lines else text)
