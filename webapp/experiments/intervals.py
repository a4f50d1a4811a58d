"""Means with Student's 95% intervals, from sums that the database can make."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_FEW = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}  # where the series below is off by over 0.001


def t_quantile(freedom: int) -> float:
    """Student's 97.5% point, by the Cornish-Fisher series, which spares the web process SciPy."""
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return _FEW.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))


@dataclass(frozen=True)
class Estimate:
    """`margin` is half the interval. No value gives no mean, and one value no interval."""

    count: int
    mean: float | None
    margin: float | None

    def text(self, sign: str = "") -> str:
        if self.mean is None:
            return "–"
        return f"{self.mean:{sign}.1f}" + ("" if self.margin is None else f" ± {self.margin:.1f}")


def margin_of(count: int, total: float, squares: float) -> float | None:
    if count < 2:
        return None
    variance = max(squares - total**2 / count, 0) / (count - 1)
    return t_quantile(count - 1) * math.sqrt(variance / count)


def estimate_of(values: Iterable[float]) -> Estimate:
    listed = list(values)
    count, total = len(listed), sum(listed)
    margin = margin_of(count, total, sum(value**2 for value in listed))
    return Estimate(count, total / count if count else None, margin)
