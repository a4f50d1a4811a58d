import re
import sys
from pathlib import Path

import pytest

from causal.errors import InputError
from planner.chefs import custom
from planner.chefs.registry import check_partner_name, kinds
from planner.kitchen.layout import KITCHENS
from planner.match import Setup, play
from planner.models import Models
from planner.store import MemoryStore

DOCS = (Path(__file__).parents[3] / "docs" / "chefs.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(# my_chefs\.py\n.*?)```", DOCS, re.DOTALL)[1]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("CAUSALPLAN_CHEFS", " Mine = my_chefs:forager ,")
    yield (tmp_path / "my_chefs.py").write_text
    sys.modules.pop("my_chefs", None)


def played(chefs=("mine", "stay"), steps=3):
    return play(Setup(KITCHENS["cramped_room"], chefs, steps), Models())


def test_the_example_in_the_docs_serves_soup(write):
    write(EXAMPLE)
    assert played(("mine", "mine"), 400).score >= 40


def test_an_installed_package_registers_a_chef(write, tmp_path, monkeypatch, request):
    write("def forager(state, me): return 'east'")
    monkeypatch.delenv("CAUSALPLAN_CHEFS")
    info = tmp_path / "my_chefs-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: my-chefs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[causalplan.chefs]\nmine = my_chefs:forager\n")
    custom._installed.cache_clear()
    request.addfinalizer(custom._installed.cache_clear)
    assert "mine" in kinds(MemoryStore())
    assert "my_chefs" not in sys.modules
    assert played().record.actions == [("east", "stay")] * 3


def test_a_policy_that_builds_a_gridworld_with_other_recipes_does_not_change_the_score(write):
    write(
        EXAMPLE + "\nfrom overcooked_ai_py.mdp.overcooked_mdp import OvercookedGridworld\n"
        "def meddler(state, me):\n"
        "    action = plain(state, me)\n"
        "    OvercookedGridworld.from_layout_name('simple_o', recipe_values=[7])\n"
        "    return action\n"
        "plain = forager\n"
    )
    plain = played(("mine", "mine"), 400).score
    sys.modules["my_chefs"].forager = sys.modules["my_chefs"].meddler
    assert played(("mine", "mine"), 400).score == plain > 0


def test_each_seat_of_each_match_has_its_own_memory_and_cannot_change_the_game(write):
    write(
        "def forager(state, me):\n"
        "    state.players[me.index].position = (0, 0)\n"
        "    me.memory['turn'] = me.memory.get('turn', me.index) + 1\n"
        "    return me.memory['turn']\n"
    )
    for _ in range(2):
        match = played(("mine", "mine"), 2)
        assert match.record.actions == [("south", "east"), ("east", "west")]
        assert [body.cell for body in match.state.bodies] == [(2, 2), (2, 1)]


@pytest.mark.parametrize("value", ["'west'", "(-1, 0)", "[-1, 0]", "3", "numpy.int64(3)"])
def test_the_forms_of_an_action(write, value):
    write(f"import numpy\ndef forager(state, me): return {value}")
    assert played().record.actions[0] == ("west", "stay")


@pytest.mark.parametrize(
    "value", ["None", "'up'", "6", "True", "1.0", "(1, 1)", "((0, 1), {})", "numpy.ones(6)"]
)
def test_a_wrong_return_value_says_what_is_allowed(write, value):
    write(f"import numpy\ndef forager(state, me): return {value}")
    with pytest.raises(InputError, match=r"'Mine' .* returned .* at step 0\. Return one of 'north'"):
        played()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def other(): pass", "cannot be loaded: AttributeError"),
        ("def forager(:", "cannot be loaded: SyntaxError"),
        ("def forager(state): pass", r"given \(state, me\): TypeError"),
        ("def forager(state, me):\n    return 1 / 0", r"my_chefs\.py, line 2: ZeroDivisionError"),
    ],
)
def test_a_broken_policy_shows_where(write, code, cause):
    write(code)
    with pytest.raises(InputError, match=cause):
        played()


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("my_chefs:forager", "name=module:function"),
        ("mine=my_chefs.forager", "name=module:function"),
        ("bc=a:b", "already names a chef"),
        ("mine=a:b,MINE=c:d", "already names a chef"),
        ("sp=a:b", "both an imported partner and a chef of your own"),
    ],
)
def test_a_wrong_setting(monkeypatch, setting, cause):
    monkeypatch.setenv("CAUSALPLAN_CHEFS", setting)
    with pytest.raises(InputError, match=cause):
        kinds(MemoryStore(partners={"sp": {}}))


def test_a_partner_cannot_take_its_name(write):
    with pytest.raises(InputError, match="already names a chef"):
        check_partner_name("mine")
