"""What happened, as the referee saw it. `eyes` saw a face, and `watchers` at least the back.

A log is a chain of (latest event, earlier log) pairs, so that a copy of a state shares it.
"""

from collections.abc import Sequence
from typing import NamedTuple, Optional


class Glimpse(NamedTuple):
    """A piece as it was at some moment."""

    piece: int
    card: int
    zone: int
    controller: int
    eyes: int
    watchers: int


class Chose(NamedTuple):
    """`position` is the move's place in its list, or None if it was taken automatically."""

    seat: int
    move: tuple[int, ...]
    position: int | None
    pieces: tuple[Glimpse, ...]


class Chanced(NamedTuple):
    chance: int
    value: int
    pieces: tuple[Glimpse, ...] = ()


class Moved(NamedTuple):
    """A piece is created from the zone GONE, and removed to it."""

    piece: int
    card: int
    source: int
    target: int
    eyes: int
    watchers: int
    face_down: int


class Shown(NamedTuple):
    """A piece was revealed, looked at, or turned up."""

    glimpse: Glimpse


class Handed(NamedTuple):
    """A piece that not all see got a new controller where it lay, who may now see more of it."""

    glimpse: Glimpse


class Shuffled(NamedTuple):
    zone: int


class Changed(NamedTuple):
    variable: int
    holder: int
    before: int
    after: int
    pieces: tuple[Glimpse, ...]


class Began(NamedTuple):
    rule: int
    seat: int


class Cited(NamedTuple):
    """What follows is the work of this clause, whose source all saw; or, with NONE, no longer."""

    clause: int


class Said(NamedTuple):
    message: int
    arguments: tuple[int, ...]
    pieces: tuple[Glimpse, ...]


class Started(NamedTuple):
    pass


Event = (
    Chose | Chanced | Moved | Shown | Handed | Shuffled | Changed | Began | Cited | Said | Started
)
Log = tuple[Event, Optional["Log"]]


def extended(log: Log | None, later: Sequence[Event]) -> Log:
    for event in later:
        log = (event, log)
    assert log
    return log


def events(log: Log | None, since: Log | None = None) -> list[Event]:
    """The events in order, from just after the earlier log `since`."""
    found = []
    while log is not None and log is not since:
        event, log = log
        found.append(event)
    return found[::-1]
