"""A bot at the interpreter's own state. It searches in C if it can, and otherwise in Python."""

from typing import TYPE_CHECKING

from dsl.words import tr
from interpreter import pcg
from interpreter.engine import Engine
from interpreter.estimates import estimate_of
from interpreter.faults import Fault
from interpreter.native.matches import Seat
from interpreter.state import State

if TYPE_CHECKING:
    from interpreter.native.engine import Native, Table

# The budgets where none is given. For mcts they are by whether it runs natively, and whether the
# game has an estimate, which makes each playout better and far slower.
_GREEDY_ITERATIONS = 4
_MCTS_ITERATIONS = {
    (True, True): 2_000,
    (True, False): 20_000,
    (False, True): 32,
    (False, False): 500,
}


class Player:
    """`notices` gathers what its user should be told about the compiler."""

    def __init__(
        self, name: str, seed: int, iterations: int | None = None, *, native: bool = True
    ) -> None:
        self.notices: tuple[str, ...] = ()
        self._name = name
        self._iterations = iterations
        self._wants_native = native and name != "random"
        # Not the game's own sequence, though both are often given the same seed.
        self._generator = pcg.seeded(~seed)

    def position(self, engine: Engine, s: State) -> int:
        """The move that it picks, as a position in `s.moves`."""
        if self._name == "random" or len(s.moves) == 1:
            self._generator, position = pcg.below(self._generator, len(s.moves))
        elif table := self._table(engine, s):
            seat = self._seat(engine, is_native=True)
            self._generator, position = table.choose(seat, self._generator)
        else:
            from bulawa.bots import search

            seat = self._seat(engine, is_native=False)
            self._generator, position = search.choose(engine, s, seat, self._generator)
        return position

    def _table(self, engine: Engine, s: State) -> "Table | None":
        native = self.compiled(engine)
        try:
            return native.table(s) if native else None
        except Fault:
            # The interpreter's states may grow larger than C has room for.
            return None

    def _seat(self, engine: Engine, *, is_native: bool) -> Seat:
        usual = _MCTS_ITERATIONS[is_native, estimate_of(engine.program) is not None]
        return Seat(
            self._name, self._iterations or (usual if self._name == "mcts" else _GREEDY_ITERATIONS)
        )

    def compiled(self, engine: Engine) -> "Native | None":
        """The rules in C, if this player is to use them and they can be built."""
        if not self._wants_native:
            return None
        from bulawa.bots.backend import native_for
        from interpreter.native.compiler import Unavailable

        try:
            native = native_for(engine)
        except Unavailable as error:
            self.notices = (tr("the bots run in the slow engine: {reason}", reason=error),)
            return None
        self.notices = native.notices
        return native
