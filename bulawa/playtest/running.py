"""Shares a plan's games out in batches, and keeps what comes back."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from attrs import Factory, define

from bulawa.errors import BulawaError
from bulawa.playtest.plan import Plan
from bulawa.playtest.totals import Totals
from bulawa.playtest.workers import Workers, on_interrupt

# Long enough to outweigh handing a batch over; short enough for the bar, and for Ctrl-C to lose
# little.
_SECONDS_FOR_A_BATCH = 0.4
_LARGEST_BATCH = 50_000


@define
class Run:
    """`seconds` is the time of play alone. If it stopped early, it was `interrupted` or had a
    `failure`; the totals still count whole games, each with all its comparisons."""

    plan: Plan
    totals: Totals = Factory(Totals)
    seconds: float = 0.0
    interrupted: bool = False
    failure: BulawaError | None = None


def run(plan: Plan, place: AbstractContextManager[Workers], advance: Callable[[int], None]) -> Run:
    result = Run(plan)
    try:
        with place as workers:
            _share_out(result, workers, advance)
    except KeyboardInterrupt:
        result.interrupted = True
    except BulawaError as error:
        if not result.totals.games:
            raise
        result.failure = error
    return result


def _share_out(result: Run, workers: Workers, advance: Callable[[int], None]) -> None:
    def postpone(*_: object) -> None:
        result.interrupted = True

    games, began = result.plan.games, time.perf_counter()
    handed_out, running, size = 0, 0, 1
    while result.totals.games < games and not result.interrupted:
        room = workers.room()
        # Each worker has its next batch waiting. The last ones shrink, so that all end together.
        while running < (2 * room if room > 1 else 1) and handed_out < games:
            count = min(size, -(-(games - handed_out) // (2 * room - 1)))
            workers.submit(range(handed_out, handed_out + count))
            handed_out, running = handed_out + count, running + 1
        for totals, seconds in workers.collect():
            with on_interrupt(postpone):
                result.totals.merge(totals)
                result.seconds = time.perf_counter() - began
            running -= 1
            fitting = int(totals.games * _SECONDS_FOR_A_BATCH / max(seconds, 1e-6))
            size = max(1, min(fitting, 16 * totals.games, _LARGEST_BATCH))
            advance(totals.games)
