"""A game in progress, as the API shows it."""

from __future__ import annotations

import operator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from attrs import frozen

from bulawa.errors import IllegalMove, SettingError, rule_fault
from bulawa.moves import Menu, Move, Outcomes, position_among
from dsl.program import REFEREE_EYE
from dsl.words import one_of, tr
from interpreter import explain, resampling, views
from interpreter import state as core
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.information import Witness
from interpreter.naming import Namer, words_of

if TYPE_CHECKING:
    from bulawa.game import Game

_DECISION, _CHANCE = int(core.Status.DECISION), int(core.Status.CHANCE)
_OVER, _BROKEN = int(core.Status.OVER), int(core.Status.BROKEN)


@frozen
class Start:
    """How a game was started: its seed, and each seat's army."""

    seed: int
    armies: tuple[int | None, ...]
    # Its past was made up by `State.resample`, and cannot be played again.
    resampled: bool = False


def whole_seed(seed: int) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise SettingError(tr("a seed is a whole number, not {seed}", seed=repr(seed))) from None


class State:
    """Made by `Game.start`."""

    __slots__ = ("_among", "_engine", "_s", "_start", "_witnesses", "game")

    def __init__(self, game: Game, engine: Engine, start: Start, s: core.State) -> None:
        self.game = game
        self._engine = engine
        self._start = start
        self._s = s
        self._among: Menu | Outcomes | None = None
        self._witnesses: dict[int, Witness] = {}

    @property
    def players(self) -> int:
        return self._engine.program.players

    @property
    def to_move(self) -> int | None:
        """A seat from 0; None at a chance step or the end."""
        return self._s.to_move if self._s.status == _DECISION else None

    @property
    def is_chance(self) -> bool:
        return self._s.status == _CHANCE

    @property
    def is_over(self) -> bool:
        """Also true once a RuleFault has stopped the game."""
        return self._s.status in (_OVER, _BROKEN)

    @property
    def returns(self) -> list[int]:
        """One number for each player; all 0 until the game is over."""
        return self._engine.returns(self._s) if self._s.status == _OVER else [0] * self.players

    @property
    def decisions(self) -> int:
        """How many moves the players have made."""
        return self._s.decisions

    def moves(self) -> list[Move]:
        """The legal moves, in order. Empty only at a chance step or the end."""
        s = self._s
        if s.status != _DECISION:
            return []
        menu = self._among = self._among or Menu(s)
        return [Move(menu, position) for position in range(len(s.moves))]

    def outcomes(self) -> list[tuple[Move, Fraction]]:
        """What chance may give, with probabilities that sum to 1. Empty except at a chance step."""
        if not self.is_chance:
            return []
        values, odds = zip(*self._engine.outcomes(self._s), strict=True)
        if self._among is None:
            of = self._engine.program.chances[self._s.awaited].type
            self._among = Outcomes(list(values), self._namer(REFEREE_EYE).outcomes(of, values))
        return [(Move(self._among, position), each) for position, each in enumerate(odds)]

    def play(self, move: Move | str) -> None:
        """Plays a move, or its text. An IllegalMove gives the reason, and changes nothing."""
        position = position_among(move, self._among)
        if position is None:
            position = self._find(str(move))
        among, self._among = self._among, None
        try:
            if isinstance(among, Outcomes):
                self._engine.happen(self._s, among.values[position])
            else:
                self._engine.play(self._s, position)
        except Fault as fault:
            raise rule_fault(fault, self._engine.program) from None

    def _find(self, text: str) -> int:
        if self.is_over:
            raise IllegalMove(tr("the game is over"))
        texts = [str(each) for each in self.moves() or [pair[0] for pair in self.outcomes()]]
        if text in texts:
            return texts.index(text)
        if self.is_chance:
            raise IllegalMove(
                tr("chance cannot give {text} here, only: {all}", text=text, all=", ".join(texts))
            )
        words, namer = words_of(text), self._namer(1 << self._s.to_move)
        found = namer.find(words, self._s.moves)
        if len(found) > 1:
            raise IllegalMove(
                tr("that could mean {moves}", moves=one_of([texts[at] for at in found]))
            )
        if not found:
            refusal = explain.refusal(self._engine, self._s, words, namer)
            raise IllegalMove(refusal.message, refusal.causes)
        return found[0]

    def copy(self) -> State:
        """An independent copy, at any decision or chance step."""
        twin = State(self.game, self._engine, self._start, self._s.copy())
        twin._among, twin._witnesses = self._among, self._witnesses
        return twin

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def view(self, seat: int) -> dict[str, Any]:
        """What that player sees now, as JSON-ready data."""
        return views.view(self._s, self._seat(seat))

    def information(self, seat: int) -> str:
        """An opaque text, equal for two states exactly when that player cannot tell them apart."""
        log = self._s.log
        if log is None:
            raise SettingError(tr("information needs a game that was started with its log"))
        witness = self._witnesses.get(seat := self._seat(seat)) or Witness.of(self._s, seat)
        witness = witness.after(log)
        self._witnesses = {**self._witnesses, seat: witness}
        return witness.digest.hexdigest()

    def resample(self, seat: int, seed: int) -> State:
        """A state that this player cannot tell from this one, with the unseen dealt afresh."""
        try:
            s = resampling.resample(self._engine, self._s, self._seat(seat), whole_seed(seed))
        except Fault as fault:
            raise rule_fault(fault, self._engine.program) from None
        return State(self.game, self._engine, Start(seed, self._start.armies, resampled=True), s)

    def _seat(self, seat: int) -> int:
        if seat not in range(self.players):
            last = self.players - 1
            raise SettingError(
                tr("the seats are 0 to {last}; there is no seat {seat}", last=last, seat=repr(seat))
            )
        return int(seat)

    def _namer(self, eye: int) -> Namer:
        return Namer(self._s.plan, self._s.glimpse, eye)
