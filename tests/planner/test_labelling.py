from itertools import groupby

from planner.facts import FACTS
from planner.kitchen.human import human_games
from planner.kitchen.layout import KITCHENS
from planner.labelling import Observer, rows_of, table_of
from tests.planner.boards import Keys, board, run

ROOM = """
    XPXXX
    O1 2S
    X   X
    XXDXX"""


def test_a_decision_point_is_labelled_with_the_next_skill_and_idling_with_wait():
    kitchen, state = board(ROOM)
    keys = "west", "interact", "north", "interact", *["stay"] * 8, "west", "interact"
    rows = rows_of(kitchen, run(kitchen, state, Keys(*keys), Keys(), len(keys))[1], 0)
    assert [(row.step, row.skill) for row in rows[:3]] == [
        (0, "pickup_onion"),
        (2, "put_onion_in_pot"),
        (4, "wait"),
    ]
    assert "hold_onion1" in rows[1].facts
    assert {"pot1", "put_onion_in_pot"} <= set(rows[2].facts)


def test_a_persons_rows_are_all_valid_skills():
    kitchen = KITCHENS["forced_coordination"]
    states = human_games(kitchen, "test")[0].states
    rows, observer = rows_of(kitchen, states, 0), Observer(kitchen, 0)
    faults = {state.step: observer.see(state).faults for state in states}
    assert all(row.skill not in faults[row.step] for row in rows)
    assert sum(skill == "deliver_soup" for skill, _ in groupby(row.skill for row in rows)) >= 3
    table = table_of(rows)
    assert (len(table), table.facts) == (len(rows), tuple(FACTS))


def test_no_play_gives_no_rows():
    kitchen, state = board(ROOM)
    assert rows_of(kitchen, [], 0) == rows_of(kitchen, [state], 0) == []
