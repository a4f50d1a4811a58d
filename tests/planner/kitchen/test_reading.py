import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal.errors import InputError
from planner.kitchen.engine import Game, mdp, rules
from planner.kitchen.layout import KITCHENS
from planner.kitchen.reading import MAX_BYTES, find_kitchen, parse_kitchen, read_kitchen
from planner.kitchen.sprites import package_data

ROWS = ("XXXPXX", "O 1  X", "X  2 S", "XXDXXX")
GRID = "\n".join(ROWS)
seeded = settings(max_examples=300, deadline=None, derandomize=True)


def sheet(separator, cell="{}"):
    return "\n".join(separator.join(cell.format(tile.strip()) for tile in row) for row in ROWS)


def layout_file(settings="", grid=GRID):
    return '{"grid": """' + grid.replace("\n", "\n        ") + f'""",\n {settings}}}\n'


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.lower(),
        "\ufeff" + GRID.replace("\n", "\r\n") + "\r\n",
        "\n\n  " + GRID.replace("\n", "  \n\n\t"),
        GRID.replace(" ", "\xa0"),
        "My kitchen\n\n" + GRID,
        "v2\n" + GRID,
        "# Week 3\n# drawn in March\n" + GRID,
        f"```text\n{GRID}\n```",
        sheet(","),
        sheet("\t"),
        sheet(";", '"{}"'),
        "Week 3,,,,,\n,,,,,\n" + sheet(",") + '\n"","",""',
        layout_file(),
        "# Week 3\n" + layout_file(),
        f"```python\n{layout_file()}```",
        layout_file('"start_order_list": None, "cook_time": 20, "delivery_reward": 20,'),
        layout_file('"recipe_values": [20], "recipe_times": [20], "start_bonus_orders": []'),
        layout_file('"order_bonus": float("inf")'),
    ],
)
def test_a_kitchen_as_people_save_it(text):
    assert read_kitchen(text.encode(), "mine").rows == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (GRID.replace("O", "T"), "Row 2, column 1: tomatoes"),
        (GRID.replace("O", "0"), "Row 2, column 1: '0' is not a tile"),
        (GRID.replace("XXXPXX", "XXQPXX"), "Row 1, column 3: 'Q' is not a tile"),
        (GRID.replace("X", "#"), "Row 1, column 1: '#' is not a tile"),
        (GRID.replace("XXDXXX", "XXDXß"), "Row 4, column 5: 'ß' is not a tile"),
        (GRID.replace("X  2 S", "X  2S"), "Row 3, column 6: ragged"),
        (GRID.replace("XXDXXX", "XXD XX"), "Row 4, column 4: the outer wall has a gap"),
        (GRID.replace("2", "1"), "Row 3, column 4: chef 1 appears twice"),
        (GRID.replace("2", " "), "no chef 2"),
        (GRID.replace("D", "X"), "no dish dispenser"),
        (GRID.replace("XXXPXX", "PXXXXX"), "Row 1, column 1: no chef can reach this pot"),
        (GRID.replace("XXXPXX", "XPPPPP"), "Row 1, column 6: one pot too many"),
        (GRID + "\nXXXXXX" * 17, "6x21; the largest is 20x20"),
        ("XPXXXX\nO1XX2S\nXXXXDX", "Row 1, column 2: no soup can be both cooked and served"),
        ("XXXX\nO12P\nXDSX", "Row 2, column 4: no soup can be both cooked and served"),
        (layout_file('"cook_time": 5'), "'cook_time' asks for other rules"),
        (layout_file('"delivery_reward": 0'), "'delivery_reward' asks for other rules"),
        (layout_file('"cook_time": 10 + 10'), "'cook_time' asks for other rules"),
        (layout_file()[:-3], "must be one dictionary"),
        ('{"grid": ' + "[" * 5000, "must be one dictionary"),
        ("X" * (MAX_BYTES + 1), "at most 20,000"),
    ],
    ids=lambda value: value[:40],
)
def test_a_refusal_names_the_place_and_the_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse_kitchen(text)


@pytest.mark.parametrize(
    "grid",
    ["XXXXX\nO1 2P\nXDXSX", "XPXXX\nO1X2S\nXDXXX", "XXXXX\nO1P2S\nXXXDX"],
    ids=["a corridor with a counter in its middle", "soup crosses a counter", "only the pot is shared"],
)
def test_tight_kitchens_that_can_be_played(grid):
    assert parse_kitchen(grid).grid == grid


def test_code_in_a_layout_file_is_never_run(tmp_path):
    parse_kitchen(layout_file(f'"order_bonus": open({str(tmp_path / "made")!r}, "w")'))
    assert not (tmp_path / "made").exists()


def test_names_and_files(tmp_path):
    assert find_kitchen(" Cramped-Room ") is KITCHENS["cramped_room"]
    assert parse_kitchen(KITCHENS["counter_circuit"].grid, "mine").name == "counter_circuit"
    (tmp_path / "cramped_room.txt").write_text(GRID)
    assert find_kitchen(str(tmp_path / "cramped_room.txt")).name == "cramped_room (edited)"
    for missing in ("cramped", str(tmp_path), "a\0b"):
        with pytest.raises(InputError, match="neither a kitchen"):
            find_kitchen(missing)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_kitchen(GRID.encode("utf-16"), "mine")


def test_the_packages_layouts_are_read_as_it_reads_them_or_refused_for_their_rules():
    refused = 0
    for path in sorted((package_data() / "layouts").glob("*.layout")):
        try:
            kitchen = find_kitchen(str(path))
        except InputError as error:
            assert re.search("tomatoes|other rules|no chef 2|'3' is not a tile", str(error)), path.name
            refused += 1
            continue
        theirs = mdp.OvercookedGridworld.from_layout_name(path.stem)
        assert rules(kitchen).terrain_mtx == theirs.terrain_mtx
        assert list(kitchen.starts) == theirs.start_player_positions
    assert refused == 24  # of 45


@st.composite
def slips(draw):
    """A good file with a few characters put in, taken out or changed."""
    text = draw(st.sampled_from([GRID, sheet(","), layout_file('"cook_time": 20')]))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        put = draw(st.text('XODPS 12T,;\t\n{}"', max_size=2) | st.text(max_size=1))
        text = text[:at] + put + text[at + draw(st.integers(0, 2)) :]
    return text


@seeded
@given(st.text() | slips())
def test_any_text_is_refused_or_gives_a_kitchen_that_the_engine_plays(text):
    with suppress(InputError):
        kitchen = parse_kitchen(text)
        mdp.OvercookedGridworld.from_grid(kitchen.rows)  # asserts that the grid is valid
        assert Game(kitchen).step(("north", "interact")) == 0
        assert parse_kitchen(kitchen.grid) == kitchen
