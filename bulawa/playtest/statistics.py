"""Intervals for rates and for paired differences. Sums are whole numbers, so that they are the
same in whatever order the games come in."""

from collections.abc import Iterable
from math import inf, sqrt
from statistics import NormalDist

from attrs import define, frozen

# A game's point, which those who share first place divide. Any number of players up to 8 does so.
POINT = 840

# The chance that a report on a perfectly fair game claims any difference at all.
RISK = 0.05


@frozen
class Estimate:
    value: float
    low: float
    high: float

    def differs_from(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, *sorted((self.low * factor, self.high * factor)))


@define
class Sample:
    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, value: int, times: int = 1) -> None:
        self.count += times
        self.total += value * times
        self.squares += value * value * times

    def merge(self, other: "Sample") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    @classmethod
    def of_all(cls, samples: Iterable["Sample"]) -> "Sample":
        whole = cls()
        for each in samples:
            whole.merge(each)
        return whole


def critical_value(comparisons: int) -> float:
    """How many standard errors make an interval, when so many must all hold (Bonferroni)."""
    return NormalDist().inv_cdf(1 - RISK / 2 / max(1, comparisons))


def wilson(successes: float, trials: int, z: float) -> Estimate:
    """A shared win may count as part of a success. That only lessens the variance."""
    if not trials:
        return Estimate(0.0, 0.0, 1.0)
    rate, spread = successes / trials, z * z / trials
    centre = (rate + spread / 2) / (1 + spread)
    margin = sqrt(spread * rate * (1 - rate) + spread * spread / 4) / (1 + spread)
    return Estimate(
        rate, max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin))
    )


def win_rate(points: Sample, z: float) -> Estimate:
    return wilson(points.total / POINT, points.count, z)


def paired(differences: Sample, z: float, unit: int = POINT) -> Estimate:
    """The mean of differences between games with the same seed, in `unit`s.

    A few games that happen to agree would give an interval of no width. So the sample is padded
    with z² made-up games, half of them a whole unit each way, as Agresti and Coull pad a rate.
    """
    if not differences.count:
        return Estimate(0.0, -inf, inf)
    total, count = differences.total / unit, differences.count + z * z
    squares = differences.squares / unit**2 + z * z
    centre, mean = total / count, total / differences.count
    margin = z * sqrt((squares / count - centre * centre) / count)
    return Estimate(mean, min(mean, centre - margin), max(mean, centre + margin))
