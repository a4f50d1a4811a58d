"""The knowledge library (task, rules and examples), and the conversations that are built on it."""

from collections.abc import Sequence

from planner.paper.method import Entry

TASK = (
    "I am one of two chefs who make onion soup together, and you plan for me. Three onions in a pot cook "
    "for 20 steps. A chef then fills a dish with the soup and serves it, for 20 points. A chef holds one "
    "thing at a time. Do what my partner is not already doing."
)
PRECONDITIONS = {
    "pickup_onion": "I hold nothing, and can reach an onion",
    "put_onion_in_pot": "I hold an onion, and can reach a pot with fewer than 3",
    "pickup_dish": "I hold nothing, and can reach a dish",
    "fill_dish_with_soup": "I hold a dish, and can reach a pot that is cooking or ready",
    "deliver_soup": "I hold a soup, and can reach a serving spot",
    "place_onion_on_counter": "I hold an onion, and a counter is free",
    "place_dish_on_counter": "I hold a dish, and a counter is free",
    "wait": "always",
}
RULES = "The skills, and when each can be done:\n" + "\n".join(f"{s}: {p}." for s, p in PRECONDITIONS.items())
EXAMPLES = (
    Entry(
        "Partner holds: nothing. Pot 0 is empty. I have empty hands.",
        "I have empty hands, so I pick something up. A pot needs onions, so I take an onion.",
        "pickup_onion",
        "pickup_onion",
    ),
    Entry(
        "Partner holds: onion. Pot 0 has a soup that is ready. Pot 1 is empty. I have a clean dish.",
        "I have a clean dish, so I fill it with soup.",
        "put_onion_in_pot",
        "fill_dish_with_soup",
    ),
    Entry(
        "Partner holds: nothing. Pot 0 has 1 onion. I have hot soup.",
        "I have hot soup. It earns points, so I deliver it.",
        "pickup_onion",
        "deliver_soup",
    ),
    Entry(
        "Partner holds: onion. Pot 0 is cooking, with 12 steps left. I have empty hands.",
        "I have empty hands, so I pick something up. A soup is cooking, so I take a dish.",
        "wait",
        "pickup_dish",
    ),
    Entry(
        "Partner holds: soup. Pot 0 is empty. I have an onion.",
        "I have an onion. One pot has room, so it goes in that pot.",
        "deliver_soup",
        "put_onion_in_pot",
    ),
    Entry(
        "Partner holds: nothing. Pot 0 is cooking, with 5 steps left. I have an onion.",
        "I have an onion. The pot is full, so I place it on a counter.",
        "pickup_dish",
        "place_onion_on_counter",
    ),
    Entry(
        "Partner holds: onion. Pot 0 is empty. On my counters: dish (1). I have hot soup.",
        "I have hot soup. It earns points, so I deliver it.",
        "put_onion_in_pot",
        "deliver_soup",
    ),
    Entry(
        "Partner holds: nothing. Pot 0 is cooking, with 8 steps left. On my counters: onion (2). "
        "I have a clean dish.",
        "I have a clean dish, so I fill it with soup.",
        "pickup_onion",
        "fill_dish_with_soup",
    ),
    Entry(
        "Partner holds: dish. Pot 0 has 2 onions. Pot 1 has a soup that is ready. I have an onion.",
        "I have an onion. One pot has room, so it goes in that pot.",
        "fill_dish_with_soup",
        "put_onion_in_pot",
    ),
    Entry(
        "Partner holds: soup. Pot 0 has 1 onion. On my counters: onion (1). I have empty hands.",
        "I have empty hands, so I pick something up. A pot needs onions, so I take an onion.",
        "deliver_soup",
        "pickup_onion",
    ),
)
# The lines of a reply at each of ProAgent's prompt levels.
LEVELS = {1: ("Plan",), 2: ("Analysis", "Plan"), 3: ("Analysis", "Intention", "Plan")}
LINES = {
    "Analysis": "a sentence or two about the scene",
    "Intention": "the skill that my partner will finish next",
    "Plan": "one skill for me",
}


def one_prompt(scene: str, level: int, memory: Sequence[Entry], revisions: Sequence[str] = ()) -> list[str]:
    """ProAgent's prompt: one reply holds all the lines of its level."""
    chat = []
    for entry in (*EXAMPLES, *memory):
        said = {"Analysis": entry.analysis, "Intention": entry.intention, "Plan": entry.skill}
        chat += [entry.scene, "\n".join(f"{line}: {said[line]}" for line in LEVELS[level] if said[line])]
    form = "Answer each scene like this:\n" + "\n".join(f"{line}: {LINES[line]}" for line in LEVELS[level])
    return _opened(form, [*chat, " ".join([*revisions, scene])])


def analysis_prompt(scene: str, memory: Sequence[Entry]) -> list[str]:
    """The first of CausalPlan's two prompts (B.2.1): the scene alone."""
    chat = [
        turn for entry in (*EXAMPLES, *memory) if entry.analysis for turn in (entry.scene, entry.analysis)
    ]
    return _opened(f"Answer each scene with an analysis: {LINES['Analysis']}.", [*chat, scene])


def planning_prompt(scene: str, memory: Sequence[Entry], analysis: str) -> list[str]:
    """The second: the scene and its analysis."""
    chat = []
    for entry in (*EXAMPLES, *memory, Entry(scene, analysis, "", "")):
        chat += [f"{entry.scene}\nAnalysis: {entry.analysis}", entry.skill]
    return _opened("Answer each scene and its analysis with the name of one skill for me.", chat[:-1])


def _opened(form: str, chat: list[str]) -> list[str]:
    return ["\n\n".join([TASK, RULES, form, chat[0]]), *chat[1:]]
