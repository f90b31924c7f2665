"""Players that know no game. See docs/bots.md."""

from bulawa import inside
from bulawa.bots.player import Player
from bulawa.errors import IllegalMove, SettingError
from bulawa.moves import Move
from bulawa.state import State, whole_seed
from dsl.words import figure, tr
from interpreter.native.matches import BOTS, MOST_ITERATIONS

__all__ = ["BOTS", "Bot", "bot"]


class Bot:
    """Made by `bot`."""

    def __init__(self, name: str, player: Player) -> None:
        self.name = name
        self._player = player

    def prepare(self, state: State) -> tuple[str, ...]:
        """Compiles the rules now, rather than at the first choice. Gives whatever its user should
        be told about the compiler."""
        self._player.compiled(inside.engine(state))
        return self._player.notices

    def choose(self, state: State) -> Move:
        """The move that the bot picks for the player who is to move."""
        moves = state.moves()
        if not moves:
            raise IllegalMove(tr("no player is to move"))
        return moves[self._player.position(inside.engine(state), inside.position(state))]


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
    return Bot(name, Player(name, whole_seed(seed), iterations, native=native))
