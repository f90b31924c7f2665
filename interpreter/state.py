"""A position, as plain data: tables of integers, and a stack of frames for what is suspended."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any

from attrs import Factory, define

from dsl import limits
from dsl.code import Note
from dsl.program import ARMY_CELLS, GONE, PUBLIC_EYE, Variable
from dsl.types import NONE, Piece, Values
from interpreter.log import Glimpse, Log
from interpreter.plan import Plan

Entry = tuple[int, ...]  # laid out as dsl.code.Slot
RawMove = tuple[int, ...]  # an offer, then its arguments
Frame = list[Any]  # a procedure, the block that its caller goes on at, then its frame's locals
Observer = Callable[[Note, int, tuple[int, ...]], None]


class Status(IntEnum):
    """Why no code is running. Blocks return these in place of a block's number."""

    DECISION = -1
    CHANCE = -2
    OVER = -3
    IDLE = -4  # a procedure that was started from outside has returned
    BROKEN = -5


@define(eq=False)
class State:
    plan: Plan
    cells: list[int]
    zones: list[tuple[int, ...]]
    entries: list[tuple[Entry, ...]]
    generator: int
    explicit_chance: bool
    log: Log | None

    # One column for each dsl.code.Fact, with a row for each piece.
    card: list[int] = Factory(list)
    back: list[int] = Factory(list)
    owner: list[int] = Factory(list)
    controller: list[int] = Factory(list)
    zone: list[int] = Factory(list)
    down: list[int] = Factory(list)
    sight: list[int] = Factory(list)
    arrival: list[int] = Factory(list)
    marked: list[int] = Factory(list)
    # For each seat, a column of what it remembers: see memory.py.
    doubt: list[list[int]] = Factory(list)
    # For a deck that has any: how many of its pieces are its ordered bottom, and its ordered top.
    ordered: dict[int, tuple[int, int]] = Factory(dict)
    stack: list[Frame] = Factory(list)

    released: tuple[int, ...] = ()
    clock: int = 0
    decisions: int = 0
    steps: int = limits.STEPS
    status: int = Status.IDLE
    # What is awaited: the Ask's site or the Pick's chance, and the block to go on at.
    awaited: int = NONE
    resume: int = NONE
    to_move: int = NONE
    moves: list[RawMove] = Factory(list)
    options: Sequence[int] = ()

    # Scratch, for code that is running.
    eye: int = PUBLIC_EYE
    result: int = 0
    answer: RawMove = (NONE,)
    required: list[RawMove] = Factory(list)
    at_work: list[tuple[int, ...]] = Factory(list)
    observer: Observer | None = None

    def copy(self) -> "State":
        """Tuples, logs and lists of moves are never changed in place, so they are shared."""
        return State(
            self.plan,
            self.cells[:],
            self.zones[:],
            self.entries[:],
            self.generator,
            self.explicit_chance,
            self.log,
            self.card[:],
            self.back[:],
            self.owner[:],
            self.controller[:],
            self.zone[:],
            self.down[:],
            self.sight[:],
            self.arrival[:],
            self.marked[:],
            [column[:] for column in self.doubt],
            self.ordered.copy(),
            [frame[:] for frame in self.stack],
            self.released,
            self.clock,
            self.decisions,
            self.steps,
            self.status,
            self.awaited,
            self.resume,
            self.to_move,
            self.moves,
            self.options,
            self.eye,
        )

    @property
    def armies(self) -> list[int]:
        """Each seat's, or NONE."""
        return self.cells[ARMY_CELLS : ARMY_CELLS + self.plan.program.players]

    def piles_of(self, piece: int) -> range:
        """The piles that are a piece's own zones."""
        layout = self.plan.program.layout
        first = layout.zones + piece * layout.piece_zones
        return range(first, first + layout.piece_zones)

    def held(self, piece: int) -> list[int]:
        return [each for pile in self.piles_of(piece) for each in self.zones[pile]]

    def holders(self, variable: Variable) -> Sequence[int]:
        """Those who have the variable: seats, places, pieces that are not removed, or just 0."""
        if isinstance(variable.of, Piece):
            kinds, cards = variable.of.kinds, self.plan.program.cards
            rows = enumerate(zip(self.card, self.zone, strict=True))
            return [n for n, (card, zone) in rows if zone != GONE and cards[card].kind in kinds]
        if isinstance(variable.of, Values):
            return range(len(variable.of.names))
        return range(self.plan.program.players if variable.of else 1)

    def value_of(self, variable: Variable, holder: int) -> int:
        return self.cells[variable.base + holder * variable.stride]

    def watchers(self, pile: int) -> int:
        return self.plan.piles[pile].watchers(self.controller)

    def glimpse(self, piece: int) -> Glimpse:
        pile, eyes = self.zone[piece], self.sight[piece]
        watchers = eyes | self.watchers(pile)
        return Glimpse(piece, self.card[piece], pile, self.controller[piece], eyes, watchers)

    def glimpses(self, values: Sequence[int], positions: Sequence[int]) -> tuple[Glimpse, ...]:
        """Of the pieces at those positions among the values."""
        return tuple([self.glimpse(values[at]) for at in positions if values[at] != NONE])
