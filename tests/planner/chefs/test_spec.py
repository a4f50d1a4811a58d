import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal.errors import InputError
from planner.chefs.registry import BUILT_IN, check_chef
from planner.chefs.spec import Spec, between, one_of, parse_spec, read_options
from planner.store import MemoryStore

OPTIONS = {"gamma": between(0, 1), "level": between(1, 3, int), "profile": one_of("default", "paper")}
WORDS = [*BUILT_IN, *{key for kind in BUILT_IN.values() for key in kind.options}, *":,= 013", "nan", "İ"]
seeded = settings(max_examples=300, deadline=None, derandomize=True)


def test_case_and_spaces_do_not_matter_except_in_values():
    spec = parse_spec(" CausalPlan : Gamma = 0.7 , llm=Org/Model:1b=x, ")
    assert spec == Spec("causalplan", {"gamma": "0.7", "llm": "Org/Model:1b=x"})
    assert str(spec) == "causalplan:gamma=0.7,llm=Org/Model:1b=x"


def test_options_become_values():
    spec = parse_spec("x:gamma=.5,level=3,profile=PAPER")
    assert read_options(spec, OPTIONS) == {"gamma": 0.5, "level": 3, "profile": "paper"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x:gamma", "name=value"),
        ("x:gamma=0,5", "name=value"),
        ("x:gamma=1,GAMMA=0", "given twice"),
        ("x:gama=1", "Its options are: gamma, level, profile"),
        ("x:gamma=nan", "a number from 0 to 1"),
        ("x:level=1.5", "a whole number from 1 to 3"),
        ("x:profile=big", "default or paper"),
        ("x\ny", "one line"),
        ("x" * 301, "at most 300"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_options(parse_spec(text), OPTIONS)


@seeded
@given(st.text() | st.lists(st.sampled_from(sorted(WORDS))).map("".join))
def test_any_text_is_refused_or_reads_back_the_same(text):
    with suppress(InputError):
        spec = parse_spec(text)
        assert parse_spec(str(spec)) == spec
        assert check_chef(text, MemoryStore()) == spec
        assert set(spec.options) <= set(BUILT_IN[spec.name].options)
