"""Numbers as the user's language writes them."""

from bulawa.playtest.statistics import Estimate
from dsl import words
from dsl.words import tr


def number(value: float, decimals: int = 0, sign: str = "") -> str:
    text = f"{value:{sign}z,.{decimals}f}"
    if words.language() == "pl":
        text = text.replace(",", "\u00a0" if abs(value) >= 10_000 else "").replace(".", ",")
    return text


def percent(share: float, decimals: int = 1) -> str:
    return number(100 * share, decimals) + "%"


def points(share: float) -> str:
    """A difference between two shares, in percentage points."""
    return number(100 * share, 1, "+")


def percent_range(estimate: Estimate) -> str:
    return tr("{low} to {high}", low=percent(estimate.low), high=percent(estimate.high))


def points_range(estimate: Estimate) -> str:
    return tr("{low} to {high}", low=points(estimate.low), high=points(estimate.high))


def percent_within(estimate: Estimate) -> str:
    return _within(percent(estimate.value), percent_range(estimate))


def points_within(estimate: Estimate) -> str:
    return _within(tr("{value} points", value=points(estimate.value)), points_range(estimate))


def number_within(estimate: Estimate) -> str:
    value, low, high = (
        number(each, 1, "+") for each in (estimate.value, estimate.low, estimate.high)
    )
    return _within(value, tr("{low} to {high}", low=low, high=high))


def _within(value: str, within: str) -> str:
    return tr("{value} (likely {within})", value=value, within=within)
