"""Plays on from a position, for a search. Each step mirrors interpreter/native/runtime/search.c."""

from contextlib import suppress

from dsl.types import NONE
from interpreter import estimates, pcg, runtime
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.state import Frame, State, Status


class Playout:
    """One line of play on the state `s`. `chooser` is the generator of its random moves."""

    def __init__(self, engine: Engine, estimate: int | None, s: State, chooser: int) -> None:
        self.engine = engine
        self.estimate = estimate
        self.s = s
        self.chooser = chooser

    def copy(self) -> "Playout":
        return Playout(self.engine, self.estimate, self.s.copy(), self.chooser)

    def play(self, position: int) -> None:
        with suppress(Fault):
            self.engine.play(self.s, position)

    def any_move(self) -> int:
        self.chooser, position = pcg.below(self.chooser, len(self.s.moves))
        return position

    def good_move(self) -> int:
        """The best at a glance of a few moves, which are tried with other luck than the playout
        will have. Without an estimate, any move."""
        start, count = self.any_move(), len(self.s.moves)
        if self.estimate is None or count == 1:
            return start

        def at_a_glance(position: int) -> float:
            trial = self.copy()
            trial.s.generator = pcg.seeded(self.chooser)
            return trial.try_greedily(position)

        glances = min(count, estimates.GLANCES)
        positions = ((start + glance * count // glances) % count for glance in range(glances))
        return max(positions, key=at_a_glance)

    def try_greedily(self, position: int) -> float:
        """Plays a move and, at random, the choices inside its action. Gives the mover's score."""
        s, program = self.s, self.engine.program
        seat, action = s.to_move, estimates.action_of(program, program.offers[s.moves[position][0]])
        self.play(position)
        for _ in range(estimates.FOLLOW_UPS):
            if s.status != Status.DECISION or not runtime.running(s, action, None):
                break
            self.play(self.any_move())
        return self.score(seat)

    def score(self, seat: int) -> float:
        """A line of play that faults counts as 0."""
        s = self.s
        returns, is_over = self.engine.returns(s), s.status == Status.OVER
        if self.estimate is None or s.status == Status.BROKEN:
            return float(returns[seat] if is_over else 0)
        try:
            estimate = float(self.engine.evaluate(s, self.estimate, seat, eye=1 << seat))
        except Fault:
            return 0.0
        own = returns.pop(seat)
        rival = max(returns, default=0)
        return estimate + is_over * estimates.WIN * ((own > rival) - (own < rival))


class Horizon:
    """Stops a playout after so many decisions, or when the turn has changed so many times.

    Estimates are best compared at the same point of a turn, whatever the moves that led there.
    `procedure` is the turn's, or NONE if turns do not count.
    """

    def __init__(self, s: State, procedure: int, turns: int, decisions: int) -> None:
        self.s = s
        self.turns_left = turns
        self._procedure = procedure
        self._until = s.decisions + decisions
        self._turn = self._present_turn()

    def goes_on(self) -> bool:
        """To be asked once after each move."""
        if self.s.status != Status.DECISION:
            return False
        if self._procedure != NONE and (turn := self._present_turn()) is not self._turn:
            self._turn = turn
            self.turns_left -= 1
        return self.turns_left > 0 and self.s.decisions < self._until

    def _present_turn(self) -> Frame | None:
        return next((frame for frame in self.s.stack if frame[0] == self._procedure), None)
