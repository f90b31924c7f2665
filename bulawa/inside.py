"""What a Game and a State keep from users, for the rest of this package.

No other module reads their private members: ruff's SLF001 holds that.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bulawa.game import Game
    from bulawa.state import Start, State
    from dsl.link import Linked
    from interpreter import state as core
    from interpreter.engine import Engine


def linked(game: "Game") -> "Linked":
    return game._linked


def given_options(game: "Game") -> tuple[tuple[str, str], ...]:
    """Only those that the user set, sorted by name."""
    return game._given_options


def engine_for(game: "Game", players: int | None = None) -> "Engine":
    """By default for the fewest players. Raises RulesError."""
    return game._engine(game.players[0] if players is None else players)


def engine(state: "State") -> "Engine":
    return state._engine


def position(state: "State") -> "core.State":
    """The interpreter's own state, not a copy."""
    return state._s


def start(state: "State") -> "Start":
    return state._start


def find(state: "State", text: str) -> int:
    """The place of a move among `moves()`, or of an outcome in `outcomes()`. Raises IllegalMove."""
    return state._find(text)
