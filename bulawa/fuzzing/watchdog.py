"""Stops a game that takes too long. The limits on steps and on decisions, spent together, would
still let one run for days."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from attrs import define

from interpreter.state import State

_SECONDS_BETWEEN_LOOKS = 0.2


@define
class Watchdog:
    """Gives each game `seconds` of processor time, so that a busy machine makes no game late."""

    seconds: float
    _game: tuple[State, float] | None = None
    _late: State | None = None

    def watch(self, s: State) -> None:
        self._game = s, time.process_time() + self.seconds

    @property
    def is_late(self) -> bool:
        return self._game is not None and self._game[0] is self._late

    def look(self) -> None:
        """Taking a late game's steps away ends even a long stretch between two decisions, and
        costs the games that are on time nothing."""
        if (game := self._game) and time.process_time() > game[1]:
            self._late = game[0]
            self._late.steps = 0


@contextmanager
def on_guard(seconds: float) -> Iterator[Watchdog]:
    watchdog, done = Watchdog(seconds), threading.Event()

    def patrol() -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            watchdog.look()

    thread = threading.Thread(target=patrol, daemon=True)
    thread.start()
    try:
        yield watchdog
    finally:
        done.set()
        thread.join()
