"""Checks that the two back ends agree: an Engine that repeats every step in C, and compares."""

from collections.abc import Callable
from typing import Any

from interpreter import resampling
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.native.engine import Native, Table
from interpreter.native.packing import pack
from interpreter.state import State


class Disagreement(Exception):
    pass


class Lockstep(Engine):
    """C keeps its own state from step to step, for as long as it is given the same game.
    `compared` counts the steps."""

    def __init__(self, native: Native) -> None:
        super().__init__(native.program)
        self.native = native
        self.compared = 0
        self._table = Table(native)

    def begin(self, s: State, procedure: int) -> None:
        self._both(s, Engine.begin, Table.begin, procedure)

    def play(self, s: State, position: int) -> None:
        self._both(s, Engine.play, Table.play, position)

    def happen(self, s: State, outcome: int) -> None:
        self._both(s, Engine.happen, Table.happen, outcome)

    def evaluate(self, s: State, function: int, *arguments: int, eye: int, **others: Any) -> Any:
        if function not in self.native.survey.asked:
            return super().evaluate(s, function, *arguments, eye=eye, **others)
        table = self.native.table(s)
        found = table.evaluate(function, *arguments, eye=eye)
        try:
            value = super().evaluate(s, function, *arguments, eye=eye, **others)
        except Fault as fault:
            twin = table.fault()
            self._expect("fault", (None, fault.code, fault.site), (found, twin.code, twin.site))
            raise
        self._expect("value", value, found)
        return value

    def compare_deals(self, s: State, seat: int, seed: int) -> None:
        table, world = self.native.table(s), s.copy()
        table.deal(seat, seed)
        resampling.deal(world, seat, seed)
        world.doubt = []
        self._expect_same(world, table)

    def _both(
        self,
        s: State,
        in_python: Callable[[Engine, State, int], None],
        in_c: Callable[[Table, int], None],
        argument: int,
    ) -> None:
        table = self._table
        if not self.compared or table.packed() != pack(s, self.native.survey):
            table.load(s)
        in_c(table, argument)
        try:
            in_python(self, s, argument)
        except Fault as fault:
            twin = table.fault()
            # The status is the third number of a packed state.
            expected = (s.status, fault.code, fault.site, fault.stack)
            self._expect("fault", expected, (table.packed()[2], twin.code, twin.site, twin.stack))
            raise
        self._expect_same(s, table)

    def _expect_same(self, s: State, table: Table) -> None:
        expected, found = pack(s, self.native.survey), table.packed()
        if expected != found:
            pairs = enumerate(zip([*expected, None], [*found, None], strict=False))
            at = next(at for at, (one, other) in pairs if one != other)
            self._expect(f"state, from number {at}", expected[at:][:8], found[at:][:8])
        self.compared += 1

    def _expect(self, what: str, expected: object, found: object) -> None:
        self.compared += 1
        if expected != found:
            raise Disagreement(f"{what}: the interpreter has {expected}, and C has {found}")
