import pytest

from causal.errors import InputError
from planner.chefs.registry import check_chef, check_partner_name, kinds
from planner.kitchen.layout import KITCHENS
from planner.match import Setup, play
from planner.models import Models
from planner.store import MemoryStore

ROOM, RING = KITCHENS["cramped_room"], KITCHENS["coordination_ring"]
STORE = MemoryStore(partners={"mep": {ROOM: b"asking which kitchens it plays loads nothing"}})


def test_an_imported_partner_is_a_chef_in_its_own_kitchens():
    assert [name for name, kitchen in KITCHENS.items() if kinds(STORE)["mep"].plays(kitchen)] == [ROOM.name]
    assert check_chef("MEP", STORE, ROOM).name == "mep"
    cause = "'mep' has no weights for the kitchen coordination_ring.*that it plays: cramped_room"
    with pytest.raises(InputError, match=cause):
        check_chef("mep", STORE, RING)
    with pytest.raises(InputError, match=cause):
        play(Setup(RING, ("mep", "stay")), Models(STORE))


def test_an_unknown_chef_gets_the_list():
    with pytest.raises(InputError, match=r"no chef named 'sp'.*stay.*mep"):
        check_chef("sp", STORE)


def test_a_partners_name_is_stored_as_it_is_looked_up():
    assert check_partner_name(" COLE-v1.2_b ") == "cole-v1.2_b"


@pytest.mark.parametrize("name", ["", "Human", "bc", "a:b", "a,b", "a b", "../a", "-a", "é", "a" * 41])
def test_names_that_a_partner_cannot_have(name):
    with pytest.raises(InputError, match="name"):
        check_partner_name(name)
