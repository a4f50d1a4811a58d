import contextlib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from causal.errors import InputError
from planner.store import MemoryStore
from tests.servers import ROOT
from tests.webapp.experiments.batches import MINE, SMALL
from webapp.experiments.catalogue import ready_experiments
from webapp.experiments.plan import ALLOWED, check_plan, plan_from, read_plan

CLEAN = tomli_w.dumps(SMALL)


def read(**keys):
    document = {key: value for key, value in (SMALL | keys).items() if value is not None}
    plan = read_plan(tomli_w.dumps(document).encode())
    check_plan(plan, MemoryStore())
    return plan


def test_the_contracts_keys_play_both_seats_for_400_steps():
    plan = read(layouts=["cramped_room", "counter_circuit"], partners=["bc", "stay", "random"])
    assert (plan.seats, plan.steps, plan.seed, plan.matches) == ((0, 1), 400, 3, 24)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# My experiment\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.upper(),
        CLEAN.replace("cramped_room", " Cramped Room "),
        'layouts = "cramped-room"\nchefs = "expert"\npartners = "bc"\nepisodes = 2\nseed = 3',
    ],
)
def test_a_file_as_people_save_it(saved):
    assert read_plan(saved.encode()) == read()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"episods": 2}, "no key 'episods'. Did you mean 'episodes'.*layouts, chefs, partners"),
        ({"chefs": None}, "'chefs' is missing.*a list of"),
        ({"Seed": 4}, "'seed' is given twice"),
        ({"episodes": 0}, "'episodes' must be a whole number from 1 to 10,000, not 0"),
        ({"episodes": True}, "'episodes' must be a whole number"),
        ({"steps": "400"}, "'steps' must be a whole number from 1 to 4,000"),
        ({"format": 2}, "'format' must be 1"),
        ({"seats": [2]}, r"'seats' must be \[0\], \[1\] or \[0, 1\]"),
        ({"partners": []}, "'partners' must be a list"),
        ({"partners": ["bc", "BC"]}, "'partners': 'bc' is listed twice"),
        ({"partners": ["sp"]}, "'partners': There is no chef named 'sp'. The chefs are: causalplan"),
        ({"partners": ["human"]}, "'partners': There is no chef named 'human'"),
        ({"chefs": ["causalplan:gamma=2"]}, "'chefs'.*gamma must be a number from 0 to 1"),
        ({"chefs": ["causalplan:sca=gone"]}, "'chefs'.*no causal model named 'gone'"),
        ({"layouts": ["kitchen.layout"]}, "'layouts'.*Use cramped_room, asymmetric"),
        ({"layouts": ["mine"], "kitchens": {"mine": "XXX"}}, "'kitchens': The kitchen has no chef 1"),
        ({"layouts": ["mine"], "kitchens": {"mine": MINE}}, "'partners'.*no weights for the kitchen mine"),
        ({"kitchens": {"cramped_room": MINE}}, "'cramped_room' is one of the five"),
        ({"sweep": {"gamma": [0, 1]}}, "'sweep': no chef has an option 'gamma'"),
        ({"sweep": {"gamma": 1}}, "'sweep' must be a table with one option"),
        ({"episodes": 10_000, "partners": [f"p{n}" for n in range(6)]}, "120,000 matches.*lower 'episodes'"),
    ],
)
def test_a_wrong_file_names_the_key_and_what_is_allowed(keys, message):
    with pytest.raises(InputError, match=message):
        read(**keys)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"My experiment\n" + CLEAN.encode(), "not TOML.*line 1"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        (b"chefs = " + b"[" * 50_000, "not TOML"),
        (b"#" * 100_001, "at most 100,000 bytes"),
    ],
    ids=["title", "utf-16", "nested", "large"],
)
def test_what_is_not_toml_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_plan(data)


def test_a_sweep_repeats_the_chefs_that_leave_its_option_open():
    plan = read(chefs=["causalplan:sca=none", "causalplan:gamma=0.2", "expert"], sweep={"gamma": [0, 0.5]})
    swept = "causalplan:sca=none,gamma=0", "causalplan:sca=none,gamma=0.5"
    assert plan.chefs == (*swept, "causalplan:gamma=0.2", "expert")


def test_the_quick_size_replaces_keys():
    data = tomli_w.dumps(SMALL | {"quick": {"episodes": 1, "chefs": ["stay"]}}).encode()
    assert read_plan(data) == read()
    assert read_plan(data, quick=True) == read(episodes=1, chefs=["stay"])


words = st.text(max_size=8) | st.sampled_from(["mine", "causalplan", "gamma", "cramped_room", MINE])
values = st.recursive(
    words | st.integers(-1, 3) | st.floats(allow_nan=False) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(list(ALLOWED)), values, max_size=1))
def test_any_value_is_refused_or_survives_being_written_out(keys):
    plan = None
    with contextlib.suppress(InputError):
        plan = plan_from(SMALL | {"layouts": ["mine"], "kitchens": {"mine": MINE}} | keys)
    assert plan is None or read_plan(plan.to_toml().encode()) == plan


def test_every_ready_experiment_reads_and_says_what_it_is():
    found = ready_experiments()
    assert {"proxies", "controls"} <= {name for name, *_ in found}
    assert all(plan.title and plan.description for _, plan, _ in found)


def test_the_example_in_the_docs_is_a_valid_file():
    text = (ROOT / "docs/experiments.md").read_text("utf-8")
    plan = read_plan(text.split("```toml")[1].split("```")[0].encode(), quick=True)
    check_plan(plan, MemoryStore())
    assert plan.matches == 32
