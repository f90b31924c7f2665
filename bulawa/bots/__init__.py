"""Players that know no game. See docs/bots.md."""

from typing import TYPE_CHECKING

from bulawa.errors import IllegalMove, SettingError
from bulawa.moves import Move
from bulawa.state import State
from dsl.words import figure, tr
from interpreter import pcg
from interpreter import state as core
from interpreter.engine import Engine
from interpreter.estimates import estimate_of
from interpreter.native.matches import BOTS, MOST_ITERATIONS, Seat

if TYPE_CHECKING:
    from interpreter.native.engine import Native

__all__ = ["BOTS", "Bot", "bot"]

# The budgets where none is given. For mcts they are by whether it runs natively, and whether the
# game has an estimate, which makes each playout better and far slower.
_GREEDY_ITERATIONS = 4
_MCTS_ITERATIONS = {
    (True, True): 2_000,
    (True, False): 20_000,
    (False, True): 32,
    (False, False): 500,
}


class Bot:
    """Made by `bot`. `notices` gathers what its user should be told about the compiler."""

    def __init__(self, name: str, seed: int, iterations: int | None, native: bool) -> None:
        self.name = name
        self.notices: tuple[str, ...] = ()
        self._iterations = iterations
        self._wants_native = native and name != "random"
        # Not the game's own sequence, though both are often given the same seed.
        self._generator = pcg.seeded(~seed)

    def prepare(self, state: State) -> tuple[str, ...]:
        """Compiles the rules now, rather than at the first choice. Gives the notices."""
        self._native(state._engine)
        return self.notices

    def choose(self, state: State) -> Move:
        """The move that the bot picks for the player who is to move."""
        moves = state.moves()
        if not moves:
            raise IllegalMove(tr("no player is to move"))
        return moves[self.position(state._engine, state._s)]

    def position(self, engine: Engine, s: core.State) -> int:
        """The same choice, for the interpreter's own state: a position in `s.moves`."""
        if self.name == "random" or len(s.moves) == 1:
            self._generator, position = pcg.below(self._generator, len(s.moves))
        elif native := self._native(engine):
            seat = self._seat(engine, is_native=True)
            self._generator, position = native.table(s).choose(seat, self._generator)
        else:
            from bulawa.bots import search

            seat = self._seat(engine, is_native=False)
            self._generator, position = search.choose(engine, s, seat, self._generator)
        return position

    def _seat(self, engine: Engine, *, is_native: bool) -> Seat:
        usual = _MCTS_ITERATIONS[is_native, estimate_of(engine.program) is not None]
        return Seat(
            self.name, self._iterations or (usual if self.name == "mcts" else _GREEDY_ITERATIONS)
        )

    def _native(self, engine: Engine) -> "Native | None":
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


def bot(name: str, seed: int = 0, iterations: int | None = None, *, native: bool = True) -> Bot:
    """`iterations` is the budget for each decision. Given one, a bot makes the same choices with
    and without the `native` engine."""
    if name not in BOTS:
        known = ", ".join(BOTS)
        raise SettingError(tr("there is no bot {name}; there are: {known}", name=name, known=known))
    if iterations is not None and not (
        isinstance(iterations, int) and 1 <= iterations <= MOST_ITERATIONS
    ):
        raise SettingError(
            tr(
                "a bot's iterations are a whole number from 1 to {most}, not {found}",
                most=figure(MOST_ITERATIONS),
                found=iterations,
            )
        )
    return Bot(name, seed, iterations, native)
