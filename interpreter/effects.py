"""Keeps the entries: the clauses that are in force, each on the hook of what it overrides."""

from collections.abc import Callable

from dsl import limits
from dsl.code import Slot
from dsl.program import WITH_SOURCE
from dsl.types import NONE
from interpreter.faults import Fault
from interpreter.state import Entry, State

_ARRIVAL, _SOURCE, _ENDS, _BOUND = map(int, (Slot.ARRIVAL, Slot.SOURCE, Slot.ENDS, Slot.BOUND))


def attach(s: State, site: int, hook: int, *fields: int) -> None:
    if len(s.entries[hook]) >= limits.EFFECTS:
        raise Fault("too-many-effects", site)
    s.clock += 1
    entry = (s.clock, *fields)
    s.entries[hook] += (entry,)
    if entry[_BOUND] != NONE:
        s.marked[entry[_BOUND]] = 1


def detach(s: State, hook: int, arrival: int) -> None:
    s.entries[hook] = tuple([each for each in s.entries[hook] if each[_ARRIVAL] != arrival])


def _drop(s: State, unwanted: Callable[[Entry], bool]) -> None:
    for hook, entries in enumerate(s.entries):
        if entries:
            s.entries[hook] = tuple([each for each in entries if not unwanted(each)])


def expire(s: State, ends: int, becomes: int) -> None:
    if becomes == NONE:
        _drop(s, lambda entry: entry[_ENDS] == ends)
        return
    for hook, entries in enumerate(s.entries):
        s.entries[hook] = tuple(
            (*each[:_ENDS], becomes, *each[_ENDS + 1 :]) if each[_ENDS] == ends else each
            for each in entries
        )


def drop_bound(s: State, piece: int) -> None:
    _drop(s, lambda entry: entry[_BOUND] == piece)


def refresh(s: State, piece: int) -> None:
    """Puts a piece's standing clauses in force, or out of it, for where it now is."""
    standing, pile = s.plan.standing[s.card[piece]], s.plan.piles[s.zone[piece]]
    entries = s.entries
    for each in standing:
        if entries[each.hook]:
            entries[each.hook] = tuple(
                [e for e in entries[each.hook] if e[_SOURCE] != piece or e[_ENDS] != WITH_SOURCE]
            )
    if not s.down[piece]:
        for each in standing:
            if pile.in_play if each.zone is None else each.zone == pile.zone:
                s.clock += 1
                entry = (s.clock, each.clause, piece, s.controller[piece], WITH_SOURCE, NONE)
                entries[each.hook] += (entry,)
