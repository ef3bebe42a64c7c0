"""95% intervals from one figure a wall, since the four plays of a wall share their luck."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev, variance
from typing import NamedTuple

from scipy.special import betaincinv, gammaincinv, ndtri, stdtrit

_LOW, _HIGH = 0.025, 0.975


class Estimate(NamedTuple):
    value: float
    low: float | None = None
    """One wall gives no interval."""
    high: float | None = None


def mean(values: Sequence[float], floor: float = -math.inf) -> Estimate:
    """Student's interval."""
    middle = fmean(values)
    if len(values) < 2:
        return Estimate(middle)
    reach = _student(len(values)) * stdev(values) / math.sqrt(len(values))
    return Estimate(middle, max(middle - reach, floor), middle + reach)


def share(hits: Sequence[int], tries: Sequence[int]) -> Estimate:
    """Clopper and Pearson's interval, on as many tries as the spread among walls is worth."""
    walls, total = len(hits), sum(tries)
    rate = sum(hits) / total if total else 0.0
    if walls < 2 or not total:
        return Estimate(rate)
    spread = walls * variance(hit - rate * tried for hit, tried in zip(hits, tries, strict=True))
    worth = total / _inflation(spread, total * rate * (1 - rate), walls)
    yes, no = worth * rate, worth * (1 - rate)
    low = float(betaincinv(yes, no + 1, _LOW)) if yes else 0.0
    high = float(betaincinv(yes + 1, no, _HIGH)) if no else 1.0
    return Estimate(rate, low, high)


def frequency(counts: Sequence[int], hands: int) -> Estimate:
    """Events a hand: the exact Poisson interval, widened as in `share`."""
    walls, total = len(counts), sum(counts)
    if walls < 2:
        return Estimate(total / hands)
    inflation = _inflation(walls * variance(counts), total, walls)
    worth, scale = total / inflation, inflation / hands
    low = float(gammaincinv(worth, _LOW)) if total else 0.0
    return Estimate(total / hands, low * scale, float(gammaincinv(worth + 1, _HIGH)) * scale)


def _inflation(seen: float, if_independent: float, walls: int) -> float:
    """How many events count as one, after Korn and Graubard. Few walls make it larger."""
    design_effect = seen / if_independent if if_independent else 1.0
    return max(design_effect * (_student(walls) / float(ndtri(_HIGH))) ** 2, 1.0)


def _student(walls: int) -> float:
    return float(stdtrit(walls - 1, _HIGH))
