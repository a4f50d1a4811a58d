from planner.chefs.base import Guess
from planner.paper.memory import Beliefs, recent, similar
from planner.paper.method import Entry

ENTRIES = [Entry(scene, "", "", "wait") for scene in ("A. B. C.", "A. X. C.", "X. Y. Z.")]


def test_recent_k():
    assert [recent(ENTRIES, "", k) for k in (0, 1, 5)] == [[], ENTRIES[2:], ENTRIES]


def test_similarity():
    assert [similar(ENTRIES, "A. B. C.", k) for k in (0, 1, 2)] == [[], ENTRIES[:1], ENTRIES[:2]]


def test_only_wrong_guesses_are_fed_back():
    beliefs = Beliefs()
    for expected, done in [("pickup_onion", "pickup_onion"), (None, "wait"), ("pickup_dish", "deliver_soup")]:
        beliefs.expect(expected)
        beliefs.witness(done)
    assert list(beliefs.revisions) == [
        "You expected pickup_dish of my partner, who did deliver_soup instead."
    ]
    beliefs.expect("wait")
    assert beliefs.guess == Guess("wait", 1.0, hits=1, checked=2)
