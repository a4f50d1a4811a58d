from planner.control.floor import Floor
from planner.kitchen.generate import generate


def test_a_seed_names_one_kitchen_and_they_vary():
    kitchens = [generate(seed) for seed in range(1000, 1040)]
    assert generate(1000).rows == kitchens[0].rows
    assert len(set(kitchens)) == 40
    assert {len(kitchen.start.pots) for kitchen in kitchens} == {1, 2, 3, 4}
    assert {Floor(kitchen).apart for kitchen in kitchens} == {True, False}


def test_a_size_can_be_asked_for():
    kitchen = generate(1000, 20, 17)
    assert (kitchen.width, kitchen.height) == (20, 17)
