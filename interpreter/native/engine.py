"""Calls a compiled game. runtime/exports.c is the other side."""

import ctypes
import threading
import weakref
from array import array
from collections.abc import Iterable, Sequence
from ctypes import byref, c_int32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from attrs import fields

from dsl import limits
from interpreter.faults import Fault
from interpreter.native import compiler
from interpreter.native.emit import emit
from interpreter.native.matches import BOTS, Played, Seat, Tally
from interpreter.native.packing import pack
from interpreter.native.survey import survey
from interpreter.native.tables import FAULTS
from interpreter.plan import Plan
from interpreter.state import State

# A game's report has its decisions, its first player, whether it faulted, and then its returns.
_REPORTED = 3
_TALLY_ROW = 2 + len(fields(Tally))


def _zeros(count: int, code: str = "i") -> "array[int]":
    return array(code, [0]) * count


def _address(numbers: "array[int]") -> c_void_p:
    return c_void_p(numbers.buffer_info()[0])


class Native:
    """A Program, compiled. Raises compiler.Unavailable. Any number of threads may use one."""

    def __init__(
        self, plan: Plan, cache: Path, options: Sequence[str] = compiler.OPTIMISED
    ) -> None:
        self.program = plan.program
        self.survey = survey(plan.program)
        library = compiler.load(emit(plan, self.survey), cache, options)
        self.notices = library.notices
        self.library = library.handle
        self.library.open_table.restype = c_void_p
        self.library.latest_positions.restype = ctypes.POINTER(c_int32)
        self._threads = threading.local()

    def table(self, s: State) -> "Table":
        """This thread's one table, with a copy of that state on it. Raises as `Table.load`."""
        if not hasattr(self._threads, "table"):
            self._threads.table = Table(self)
        table: Table = self._threads.table
        table.load(s)
        return table

    def play_games(
        self, start: State, seats: Sequence[Seat], seeds: Iterable[int], *, tally: bool = False
    ) -> list[Played]:
        """A whole game for each seed, from a state that is only laid out."""
        table = self.table(start)
        table.keep_start()
        return [table.play_game(seats, seed, tally) for seed in seeds]

    def play_many(
        self, start: State, seats: Sequence[Seat], numbers: range
    ) -> tuple["array[int]", "array[int]", "array[int]", "array[int]"]:
        """The games whose seeds are those numbers, `scrambled`, in one call. Gives columns: their
        returns end to end, their decisions, their first players, and whether each faulted."""
        table, players = self.table(start), self.program.players
        table.keep_start()
        reports, width = table.play_many(seats, numbers), _REPORTED + players
        returns = _zeros(len(numbers) * players)
        for seat in range(players):
            returns[seat::players] = reports[_REPORTED + seat :: width]
        return returns, reports[0::width], reports[1::width], reports[2::width]

    def play_at_random(self, start: State, first_number: int, games: int) -> tuple[int, int]:
        """Playouts as a search makes them. Gives the sums of their decisions and of the first
        seat's returns."""
        table, totals = self.table(start), _zeros(2, "q")
        table.keep_start()
        table.call("play_at_random", c_uint64(first_number), games, _address(totals))
        return totals[0], totals[1]


class Table:
    """The memory that one game is played in. Its steps are those of interpreter.engine.Engine."""

    def __init__(self, native: Native) -> None:
        self._library, self._survey, self._program = native.library, native.survey, native.program
        self._memory = c_void_p(native.library.open_table())
        if not self._memory:
            raise MemoryError
        weakref.finalize(self, native.library.close_table, self._memory).atexit = False

    def call(self, name: str, *arguments: object) -> Any:
        return getattr(self._library, name)(self._memory, *arguments)

    def load(self, s: State) -> None:
        """Raises Fault if the state is too large for the table."""
        row = pack(s, self._survey)
        if not self.call("load", _address(row), len(row)):
            raise self.fault()

    def packed(self) -> "array[int]":
        """The state as it is now, as `pack` gives it."""
        row = _zeros(self.call("save", None, 0))
        self.call("save", _address(row), len(row))
        return row

    def keep_start(self) -> None:
        """The state, which is only laid out, becomes the start of the games that follow."""
        self.call("keep_start")

    def begin(self, procedure: int) -> None:
        self.call("begin_procedure", procedure)

    def play(self, position: int) -> None:
        self.call("play_move", position)

    def happen(self, outcome: int) -> None:
        self.call("take_outcome", outcome)

    def deal(self, seat: int, seed: int) -> None:
        self.call("deal_afresh", seat, c_uint64(seed))

    def evaluate(self, function: int, argument: int = 0, *, eye: int) -> int | None:
        """The value of one of `Survey.asked`, or None after a fault."""
        value = c_int32()
        return value.value if self.call("work_out", function, argument, eye, byref(value)) else None

    def fault(self) -> Fault:
        """The latest one."""
        row = _zeros(2 + limits.DEPTH * 2)
        code, site, *running = row[: self.call("describe_fault", _address(row))]
        fault = Fault(FAULTS[code], site)
        fault.stack = tuple(self._program.code.procedures[n].site for n in reversed(running))
        return fault

    def choose(self, seat: Seat, generator: int) -> tuple[int, int]:
        """The bot's generator afterwards, and the position of its move."""
        state = c_uint64(generator)
        position = self.call("choose_move", BOTS.index(seat.bot), seat.iterations, byref(state))
        return state.value, position

    def _bots(self, seats: Sequence[Seat]) -> "array[int]":
        if len(seats) != self._program.players:
            raise ValueError(f"{len(seats)} seats for {self._program.players} players")
        return array("i", [n for seat in seats for n in (BOTS.index(seat.bot), seat.iterations)])

    def play_many(self, seats: Sequence[Seat], numbers: range) -> "array[int]":
        bots, reports = self._bots(seats), _zeros(len(numbers) * (_REPORTED + len(seats)))
        start, step = c_uint64(numbers.start), c_uint64(numbers.step)
        self.call("play_many", _address(bots), start, step, len(numbers), _address(reports))
        return reports

    def play_game(self, seats: Sequence[Seat], seed: int, tally: bool) -> Played:
        bots, report = self._bots(seats), _zeros(_REPORTED + len(seats))
        self.call("play_game", _address(bots), c_uint64(seed), tally, _address(report))
        decisions, first, faulted, *returns = report
        fault = self.fault() if faulted else None
        positions = tuple(self.call("latest_positions")[:decisions])
        tallies = self._tallies() if tally else {}
        return Played(seed, tuple(returns), decisions, first, fault, positions, tallies)

    def _tallies(self) -> dict[tuple[int, int], Tally]:
        rows = _zeros(self._program.players * len(self._program.cards) * _TALLY_ROW + 1)
        starts = range(0, self.call("latest_tallies", _address(rows)), _TALLY_ROW)
        return {(rows[n], rows[n + 1]): Tally(*rows[n + 2 : n + _TALLY_ROW]) for n in starts}
