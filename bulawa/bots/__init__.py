"""Players that know no game."""

from typing import Protocol

from bulawa.bots.random_bot import RandomBot
from bulawa.errors import SettingError
from bulawa.moves import Move
from bulawa.state import State

BOTS = {"random": RandomBot}


class Bot(Protocol):
    def choose(self, state: State) -> Move:
        """The move that the bot picks for the player who is to move."""
        ...


def bot(name: str, seed: int = 0) -> Bot:
    if name not in BOTS:
        raise SettingError(f"there is no bot {name}; there are: {', '.join(BOTS)}")
    return BOTS[name](seed)
