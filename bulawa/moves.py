"""Moves. Their text is worked out only when it is asked for, since a bot never asks."""

from interpreter import state as core
from interpreter.log import Glimpse
from interpreter.naming import Namer


class Menu:
    """The moves of one decision, and enough of the table as it then stood to name them."""

    __slots__ = ("_columns", "_plan", "_raw", "_seat", "_texts")

    def __init__(self, s: core.State) -> None:
        self._plan, self._raw, self._seat = s.plan, s.moves, s.to_move
        self._columns = (s.card[:], s.zone[:], s.controller[:], s.sight[:])
        self._texts: list[str] | None = None

    @property
    def texts(self) -> list[str]:
        if self._texts is None:
            self._texts = Namer(self._plan, self._glance, 1 << self._seat).moves(self._raw)
        return self._texts

    def _glance(self, piece: int) -> Glimpse:
        card, pile, controller, eyes = (column[piece] for column in self._columns)
        watchers = eyes | self._plan.piles[pile].watchers(self._columns[2])
        return Glimpse(piece, card, pile, controller, eyes, watchers)


class Outcomes:
    """The outcomes of one chance step."""

    __slots__ = ("texts", "values")

    def __init__(self, values: list[int], texts: list[str]) -> None:
        self.values = values
        self.texts = texts


class Move:
    """A player's move or an outcome of chance. Two are equal when their texts are."""

    __slots__ = ("_among", "_position")

    def __init__(self, among: Menu | Outcomes, position: int) -> None:
        self._among = among
        self._position = position

    def __str__(self) -> str:
        return self._among.texts[self._position]

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __deepcopy__(self, memo: object) -> "Move":
        return self


def position_among(move: object, among: Menu | Outcomes | None) -> int | None:
    """None for a text, or for a move of another moment."""
    if isinstance(move, Move) and move._among is among:  # noqa: SLF001
        return move._position  # noqa: SLF001
    return None
