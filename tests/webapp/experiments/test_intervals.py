import random

import pytest
from scipy import stats

from webapp.experiments.intervals import estimate_of


@pytest.mark.parametrize("count", [*range(2, 12), 30, 5000])
def test_the_interval_is_scipys(count):
    chance = random.Random(count)
    values = [20 * chance.randrange(15) + index for index in range(count)]
    expected, found = stats.ttest_1samp(values, 0).confidence_interval(), estimate_of(values)
    assert found.mean == pytest.approx((expected.low + expected.high) / 2)
    assert found.margin == pytest.approx((expected.high - expected.low) / 2, rel=2e-4)


def test_too_few_values_give_no_false_certainty():
    assert [estimate_of(values).text() for values in ([], [40], [40, 60])] == ["–", "40.0", "50.0 ± 127.1"]
