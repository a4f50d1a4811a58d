from dataclasses import replace

from causal.intervene import flip


def test_a_flip_keeps_the_group_possible(cook):
    assert flip(cook, {"empty", "near"}, "near") == {"empty"}
    assert flip(cook, {"empty", "near"}, "dish") == {"dish", "near"}
    assert flip(cook, {"dish"}, "dish") == {"empty"}
    assert flip(cook, {"empty"}, "empty") == {"onion"}


def test_a_group_that_may_be_empty_is_left_empty(cook):
    assert flip(replace(cook, groups=(("onion", "dish"),)), {"dish"}, "dish") == set()
