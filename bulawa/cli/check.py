"""`bulawa check`"""

import sys
import time
from collections.abc import Sequence

import click

from bulawa import checking
from bulawa.cli.shared import FINE, format_option, loading_options, print_json, status_of
from bulawa.library import Shelf
from bulawa.problems import Diagnostic
from bulawa.watching import wait_for_change
from dsl.words import tr, tr_count


@click.command("check")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@loading_options
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@format_option
def command(
    games: tuple[str, ...],
    expansions: tuple[str, ...],
    options: dict[str, str],
    strict: bool,
    watch: bool,
    as_json: bool,
) -> None:
    """Find every mistake in a game, an expansion or a card sheet."""
    if watch and as_json:
        raise click.UsageError(tr("--watch prints many reports, so it cannot print one as JSON"))
    status = FINE
    try:
        while True:
            shelves = {game: Shelf() for game in games}
            reports = (
                checking.check([game, *expansions], options, shelves[game]) for game in games
            )
            found = list(dict.fromkeys(each for report in reports for each in report))
            status = status_of(found, strict=strict)
            if not watch:
                break
            click.clear()
            _report(found)
            click.echo(
                tr(
                    "{time} Waiting for a file to be saved. Ctrl-C stops.",
                    time=time.strftime("%H:%M:%S"),
                ),
                err=True,
            )
            wait_for_change({k: v for shelf in shelves.values() for k, v in shelf.stamps.items()})
    except KeyboardInterrupt:
        if not watch:
            raise
        sys.exit(status)
    if as_json:
        print_json({"diagnostics": [each.as_json() for each in found]})
    else:
        _report(found)
    sys.exit(status)


def _report(found: Sequence[Diagnostic]) -> None:
    for each in found:
        click.echo(f"{each}\n")
    count = sum(each.severity == "error" for each in found)
    errors = tr_count("{count} error", "{count} errors", count)
    warnings = tr_count("{count} warning", "{count} warnings", len(found) - count)
    click.echo(f"{errors}, {warnings}." if found else tr("No mistakes found."))
