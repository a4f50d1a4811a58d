from planner.control.floor import Floor
from planner.control.partner import Partner
from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import Pot
from tests.planner.boards import Habit, Keys, board, expert, run

HALL = """
    XXXXPXXXX
    O   2   D
    X1      X
    XXXXSXXXX"""


def watched(kitchen, states, seat=1):
    partner = Partner(Floor(kitchen), seat)
    for state in states:
        partner.watch(state)
    return partner


def test_the_guess_follows_where_it_walks_and_is_revised():
    kitchen, state = board(HALL, pots=[Pot(3, 5)])
    _, states = run(kitchen, state, Keys(), Keys("east", "east", "west", "west", "west", "west"), 6)
    assert watched(kitchen, states[:3]).guess.skill == "pickup_dish"
    guess = watched(kitchen, states).guess
    assert guess.skill == "pickup_onion"
    assert guess.confidence > 0.9


def test_guesses_are_checked_against_what_it_finishes():
    kitchen, state = board(HALL)
    _, states = run(kitchen, state, Keys(), Habit(kitchen, 1, "pickup_onion", "put_onion_in_pot"), 27)
    guess = watched(kitchen, states).guess
    assert (guess.hits, guess.checked) == (6, 6)
    # It stands by the onions, and then turns to a dish on a counter.
    state = state._replace(counters={(1, 0): "dish"})
    keys = *["west"] * 3, *["stay"] * 12, "north", "interact"
    guess = watched(kitchen, run(kitchen, state, Keys(), Keys(*keys), len(keys))[1]).guess
    assert (guess.hits, guess.checked) == (0, 1)


def test_a_dawdler_is_expected_later():
    kitchen, state = board(HALL)
    walk = ["west"] * 3 + ["interact"] + ["east"] * 3 + ["north", "interact"]
    slow = [key for step in walk for key in ("stay", "stay", step)]
    brisk, dawdling = (
        watched(kitchen, run(kitchen, state, Keys(), Keys(*keys), len(keys))[1]).pace.eta(4, "onion")
        for keys in (walk, slow)
    )
    assert brisk < 6
    assert dawdling > 8


def test_waiting_for_a_pot_is_not_idling():
    kitchen, state = board(HALL, held=(None, "dish"), pots=[Pot(3, 1)])
    _, states = run(kitchen, state, Keys(), Keys(), 40)
    assert watched(kitchen, states[:19]).pace.stalled == 0
    assert watched(kitchen, states).pace.stalled >= 20


def test_it_learns_whether_the_partner_gives_way():
    kitchen, state = board(HALL.replace("O   2", "O12  ").replace("X1", "XX"), facing=("east", "west"))
    _, states = run(kitchen, state, Keys(), Keys(*["west"] * 10), 10)
    assert watched(kitchen, states[:1]).gives_way
    assert not watched(kitchen, states).gives_way


def test_it_learns_who_does_the_serving():
    kitchen = KITCHENS["asymmetric_advantages"]
    _, states = run(kitchen, kitchen.start, expert(kitchen, 0), expert(kitchen, 1), 150)
    assert watched(kitchen, states, seat=1).serves
    assert not watched(kitchen, states, seat=0).serves
