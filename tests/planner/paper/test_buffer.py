from planner.kitchen.layout import KITCHENS
from planner.match import replay
from planner.paper.buffer import buffer_table, relabelled
from planner.paper.facts import KNOWN_FACTS
from planner.paper.grounding import ground

CRAMPED = KITCHENS["cramped_room"]
KEYS = ["north", "west", "interact", "east", "north", "interact", "stay"]  # one onion, into the pot
STATES = list(replay(CRAMPED, [(key, "stay") for key in KEYS]))


def test_moves_are_relabelled_with_the_last_skill_and_keep_their_own_state():
    carrying = ("hold_onion1", "pot0", "pickup_onion", "empty_hand2")
    assert list(relabelled(CRAMPED, STATES, 0)) == [
        (("empty_hand1", "pot0", "empty_hand2"), "pickup_onion"),
        (carrying, "pickup_onion"),
        (carrying, "pickup_onion"),
        (carrying, "put_onion_in_pot"),
        (("empty_hand1", "pot1", "put_onion_in_pot", "empty_hand2"), "put_onion_in_pot"),
    ]


def test_the_facts_are_those_of_tables_a7_and_a8():
    one_pot, two_pots = (buffer_table(KITCHENS[name], []) for name in ("cramped_room", "coordination_ring"))
    assert (len(one_pot.facts), len(one_pot.actions), len(two_pots.facts)) == (21, 7, 26)
    assert one_pot.facts[4:11] == (
        "pot0",
        "pot1",
        "pot2",
        "pot3",
        "pot_finished",
        "goal_delivered",
        "pickup_onion",
    )
    assert two_pots.facts[7:11] == ("pot3_0", "pot_finished_0", "pot0_1", "pot1_1")
    assert {*one_pot.facts, *two_pots.facts} <= KNOWN_FACTS.keys()


def test_state_grounding():
    assert ground(CRAMPED, STATES[-1], 0) == "Partner holds: nothing. Pot 0 has 1 onion. I have empty hands."
    forced = KITCHENS["forced_coordination"]
    assert "I can reach no pot and no serving spot." in ground(forced, forced.start, 1)
