"""A progress bar on standard error, which appears only if the run is long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from dsl.words import tr

_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_BETWEEN_LINES = 15


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of games just played. Where standard error is not a
    terminal, a line now and then takes the bar's place."""
    console = Console(stderr=True)
    columns = (
        progress.TextColumn(tr("Games played")),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task, shown = bar.add_task("", total=total), time.monotonic()

    def advance(games: int) -> None:
        nonlocal shown
        bar.advance(task, games)
        waited = time.monotonic() - shown
        if console.is_terminal and waited > _SECONDS_BEFORE_A_BAR:
            bar.start()
        elif waited > _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            print(f"{tr('Games played')}: {bar.tasks[0].completed:.0f}/{total}", file=sys.stderr)

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
