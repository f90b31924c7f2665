"""Shows on standard error that a long run is under way."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich import progress
from rich.console import Console

from dsl.words import tr

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def preparing() -> Iterator[None]:
    console = Console(stderr=True)
    status = console.status(tr("Compiling the rules..."), spinner="line")
    with status if console.is_terminal else nullcontext():
        yield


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
        if not console.is_terminal and time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            print(f"{tr('Games played')}: {bar.tasks[0].completed:.0f}/{total}", file=sys.stderr)

    with bar if console.is_terminal else nullcontext():
        yield advance
