"""`bulawa simulate`"""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import click

import bulawa
from bulawa.cli.shared import (
    FAULTY,
    FINE,
    format_option,
    loading_options,
    print_json,
    records_option,
    starting_options,
)
from bulawa.playtest import page, running, terminal, workers
from bulawa.playtest.cluster import cluster
from bulawa.playtest.design import Playtest, Request, design
from bulawa.playtest.progress import preparing, progress_bar
from bulawa.playtest.report import Report
from bulawa.problems import harmless
from dsl.words import tr

# A run that is shorter than this would be over before other processes had started.
_SECONDS_WORTH_SHARING = 1.0


@click.command("simulate")
@click.argument("name", metavar="GAME")
@loading_options
@starting_options
@click.option(
    "--all-pairings", is_flag=True, help="Also play the game's own armies against each other."
)
@click.option(
    "--games",
    type=click.IntRange(1, 10**12),
    metavar="N",
    help="Default: what fits in about a minute.",
)
@click.option(
    "--report",
    "path",
    type=Path,
    metavar="FILE.html",
    help="Write the balance report, with cards and options compared.",
)
@click.option(
    "--cards/--no-cards", default=None, help="Study each card. The default is to, with --report."
)
@click.option(
    "--before", metavar="OLD", help="Compare with an earlier version of the last --with, or GAME."
)
@click.option(
    "--vary", multiple=True, metavar="NAME[=A,B]", help="Compare the values of an option."
)
@click.option(
    "--iterations", type=click.IntRange(1, 10**6), metavar="N", help="The bots' effort for a move."
)
@click.option("--jobs", type=click.IntRange(1, 60), metavar="N", help="Default: one for each core.")
@click.option("--engine", type=click.Choice(["auto", "interpreter", "native"]), default="auto")
@click.option("--cluster", "address", metavar="ADDRESS", help="Play on this Dask scheduler.")
@records_option
@format_option
def command(
    name: str,
    expansions: tuple[str, ...],
    options: dict[str, str],
    players: int | None,
    armies: tuple[str, ...],
    seats: tuple[str, ...],
    seed: int | None,
    all_pairings: bool,
    games: int | None,
    path: Path | None,
    cards: bool | None,
    before: str | None,
    vary: tuple[str, ...],
    iterations: int | None,
    jobs: int | None,
    engine: str,
    address: str | None,
    folder: Path,
    as_json: bool,
) -> None:
    """Let bots play many games, to see whether armies are fair and which cards are broken."""
    if all_pairings and armies:
        raise click.UsageError(tr("--all-pairings plays every army, so leave out --army"))
    if path:
        page.check_target(path)
    game = bulawa.load(name, expansions, options)
    first, *rest = [*[name, *expansions][:-1], before or ""]
    request = Request(
        options,
        players,
        armies,
        seats,
        iterations,
        seed or 0,
        games,
        engine,
        cards=path is not None if cards is None else cards,
        all_pairings=all_pairings,
        vary=vary,
        all_options=path is not None and before is None,
        before=None if before is None else bulawa.load(first, rest, options),
    )
    with preparing():
        playtest = design(game, request, _notify)
    with progress_bar(playtest.plan.games) as advance:
        run = running.run(playtest.plan, _place(playtest, jobs, address), advance)
    report = Report.of(playtest, run, len(armies), folder)
    has_page = path is not None and run.totals.games > 0
    # Neither a closed pipe nor a file that cannot be written may lose the other half of the result.
    try:
        if path and has_page:
            page.write(path, report)
    finally:
        if as_json:
            print_json(report.as_json())
        else:
            terminal.show(report)
    if has_page:
        _notify(tr("The report is in {file}: open it in a browser.", file=path))
    elif not (as_json or request.cards) and playtest.plan.program.armies:
        click.echo(tr("To see what each card is worth, add: --report report.html"))
    if run.failure:
        raise run.failure
    sys.exit(FAULTY if report.faults else FINE)


def _notify(notice: str) -> None:
    # Not click.echo, which would write past the progress bar and garble it.
    print(harmless(notice), file=sys.stderr)


def _place(
    playtest: Playtest, jobs: int | None, address: str | None
) -> AbstractContextManager[workers.Workers]:
    plan = playtest.plan
    if address is not None:
        return cluster(plan, address, _notify)
    if jobs is None:
        jobs = workers.cores() if playtest.expected_seconds > _SECONDS_WORTH_SHARING else 1
    if min(jobs, plan.games) > 1:
        return workers.processes(plan, min(jobs, plan.games))
    return nullcontext(workers.ThisProcess(plan, playtest.engines))
