"""The bot that takes any legal move."""

from bulawa.errors import IllegalMove
from bulawa.moves import Move
from bulawa.state import State
from interpreter import pcg


class RandomBot:
    def __init__(self, seed: int) -> None:
        # Not the game's own sequence, though both are often given the same seed.
        self._generator = pcg.seeded(~seed)

    def choose(self, state: State) -> Move:
        moves = state.moves()
        if not moves:
            raise IllegalMove("no player is to move")
        self._generator, position = pcg.below(self._generator, len(moves))
        return moves[position]
