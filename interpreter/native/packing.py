"""A State as one row of integers, which runtime/packing.c reads and writes.

It has all that bears on how the game goes on, and nothing else, so two states are the same exactly
when their rows are.
"""

from array import array
from collections.abc import Sequence

from dsl.types import NONE
from interpreter.native.survey import Survey
from interpreter.state import State, Status


def pack(s: State, survey: Survey) -> "array[int]":
    halves = (s.generator & 0xFFFFFFFF, s.generator >> 32)
    row = array("i", array("I", halves).tobytes())

    def counted(numbers: Sequence[int]) -> None:
        row.append(len(numbers))
        row.extend(numbers)

    row.extend((s.status, s.clock, s.decisions, s.steps, s.explicit_chance, len(s.card), *s.cells))
    columns = (s.card, s.back, s.owner, s.controller, s.zone, s.down, s.sight, s.arrival, s.marked)
    for facts in zip(*columns, strict=True):
        row.extend(facts)
    for index, pile in enumerate(s.zones):
        row.extend((len(pile), *pile, *s.ordered.get(index, (0, 0))))
    counted(s.released)
    for entries, width in zip(s.entries, survey.entry_widths, strict=True):
        counted([n for each in entries for n in (*each, *[NONE] * (width - len(each)))])

    row.append(len(s.stack))
    for index, resume, *values in s.stack:
        row.extend((index, resume))
        procedure, unused = survey.code.procedures[index], survey.frames[index].entries
        for slot, value in zip(procedure.frame or (), values, strict=True):
            if slot in procedure.lists:
                counted(value or ())
            else:
                row.append(0 if slot in unused else value)

    if s.status == Status.CHANCE:
        row.extend((s.awaited, s.resume, len(s.options), *s.options))
    elif s.status == Status.DECISION:
        row.extend((s.awaited, s.resume, s.to_move, len(s.moves)))
        for move in s.moves:
            row.extend(move)
    row.append(bool(s.doubt))
    for column in s.doubt:
        row.extend(column)
    return row
