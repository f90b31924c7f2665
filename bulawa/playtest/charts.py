"""The geometry of the report's charts. Positions are percentages of a chart's width or height."""

from collections.abc import Callable, Iterable
from math import ceil, floor

from attrs import frozen

from bulawa.playtest.figures import number, percent
from bulawa.playtest.statistics import Estimate
from bulawa.playtest.summary import Lengths

_MARGIN = 5
_MOST_TICKS = 7
_MOST_BARS = 48


@frozen
class Tick:
    at: float
    label: str


@frozen
class Axis:
    """`mark` is the value that means "no difference", and `band` the stretch that is near it."""

    low: float
    high: float
    mark: float
    step: float
    label: Callable[[float], str]
    band: tuple[float, float] | None = None

    def at(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return round(_MARGIN + (100 - 2 * _MARGIN) * share, 2)

    @property
    def ticks(self) -> list[Tick]:
        steps = range(ceil(self.low / self.step - 1e-9), floor(self.high / self.step + 1e-9) + 1)
        return [Tick(self.at(n * self.step), self.label(n * self.step)) for n in steps]


def _step(span: float, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20 and so on that crosses the span in so many steps."""
    steps = (digit * int(10**power) for power in range(12) for digit in (1, 2, 5))
    return next(each for each in steps if span / each <= most)


def shares_axis(fair: float, tolerance: float) -> Axis:
    band = (fair * (1 - tolerance), fair * (1 + tolerance))
    return Axis(0, 1, fair, 0.25, lambda share: percent(share, 0), band)


def points_axis(estimates: Iterable[Estimate]) -> Axis:
    ends = [max(-1.0, min(1.0, end)) for each in estimates for end in (each.low, each.high)]
    low, high = 100 * min(-0.02, 0, *ends), 100 * max(0.02, 0, *ends)
    step = _step(high - low, _MOST_TICKS - 1)
    return Axis(
        low / 100,
        high / 100,
        0,
        step / 100,
        lambda share: number(100 * share, 0, "+" if share else ""),
    )


@frozen
class Bar:
    left: float
    width: float
    height: float
    title: str


@frozen
class Histogram:
    bars: list[Bar]
    ticks: list[Tick]
    median: float


def histogram(lengths: Lengths) -> Histogram:
    counts, games = lengths.by_length, lengths.by_length.total()
    width = _step(max(counts) - min(counts) + 1, _MOST_BARS)
    first, last = min(counts) // width, max(counts) // width
    heights = [0] * (last - first + 1)
    for length, count in counts.items():
        heights[length // width - first] += count
    low, high = first * width - 0.5, (last + 1) * width - 0.5
    axis = Axis(low, high, lengths.median, _step(high - low, _MOST_TICKS + 1), number)
    bars = []
    for position, count in enumerate(heights):
        start = (first + position) * width
        left, right = axis.at(start - 0.5), axis.at(start + width - 0.5)
        span = str(start) if width == 1 else f"{start}–{start + width - 1}"
        title = f"{span}: {percent(count / games)}"
        bars.append(Bar(left, round(right - left, 2), round(count / max(heights), 3), title))
    return Histogram(bars, axis.ticks, axis.at(lengths.median))
