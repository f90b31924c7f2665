"""Looks for a shorter game with the same fault.

Leaving a step out of a game changes what is legal after it, so the steps are not replayed but
followed as wishes. That lets the moves that matter come forward, and the cards that they need.
"""

import time
from collections.abc import Sequence

from bulawa.fuzzing import trial
from bulawa.fuzzing.choosers import Explorer, Follower, Repeater, Wish
from bulawa.fuzzing.trial import Trial
from bulawa.fuzzing.watchdog import Watchdog
from interpreter.engine import Engine

# The budget in steps makes the result repeat. The one in seconds is for rules that are very slow.
_STEPS = 40_000
_SECONDS = 5
_TRIES_OF_AN_ENDING = 6
_FRUITLESS_ROUNDS = 3
_SHORT_ENOUGH = 4


def shrink(engine: Engine, armies: Sequence[int | None], found: Trial, watchdog: Watchdog) -> Trial:
    shrinker = _Shrinker(engine, armies, found, watchdog)
    fruitless = 0
    while shrinker.can_go_on() and fruitless < _FRUITLESS_ROUNDS:
        before = shrinker.best.length
        shrinker.keep_endings()
        shrinker.drop_stretches()
        fruitless = fruitless + 1 if shrinker.best.length == before else 0
    return shrinker.best


class _Shrinker:
    def __init__(
        self, engine: Engine, armies: Sequence[int | None], found: Trial, watchdog: Watchdog
    ) -> None:
        assert found.fault
        self.engine = engine
        self.armies = armies
        self.watchdog = watchdog
        self.identity = trial.identity(found.fault)
        self.best = found
        self.wishes = self._wishes()
        self.tries = 0
        self.steps_left = _STEPS + 20 * len(found.steps)
        self.until = time.process_time() + _SECONDS

    def can_go_on(self) -> bool:
        is_long = self.best.state.decisions > _SHORT_ENOUGH
        return is_long and self.steps_left > 0 and time.process_time() < self.until

    def keep_endings(self) -> None:
        """The cause is most often among the last few steps."""
        size = 1
        while size < len(self.wishes):
            for _ in range(_TRIES_OF_AN_ENDING):
                self._improves(self.wishes[-size:])
            size *= 2

    def drop_stretches(self) -> None:
        size = len(self.wishes) // 2
        while size:
            at = 0
            while at < len(self.wishes) and self.can_go_on():
                if not self._improves(self.wishes[:at] + self.wishes[at + size :]):
                    at += size
            size //= 2

    def _wishes(self) -> list[Wish]:
        repeater = Repeater(self.best.steps)
        start = self.engine.lay_out(self.armies, explicit_chance=True, logged=False)
        trial.play(self.engine, start, repeater, self.watchdog, self.best.state.decisions)
        return repeater.wishes

    def _improves(self, wishes: Sequence[Wish]) -> bool:
        if not self.can_go_on():
            return False
        self.tries += 1
        follower = Follower(wishes, Explorer(self.tries, len(self.engine.program.offers)))
        start = self.engine.lay_out(self.armies, self.tries, explicit_chance=True, logged=False)
        most = self.best.state.decisions
        tried = trial.play(self.engine, start, follower, self.watchdog, most)
        self.steps_left -= 1 + len(tried.steps)
        same = tried.fault is not None and trial.identity(tried.fault) == self.identity
        if not same or tried.length >= self.best.length:
            return False
        self.best = tried
        self.wishes = self._wishes()
        return True
