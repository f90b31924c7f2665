"""`bulawa fuzz`"""

import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress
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
from bulawa.fuzzing.coverage import Part
from bulawa.fuzzing.hunt import Findings, Hunt
from bulawa.playtest import settings
from bulawa.playtest.fault_reports import FaultReport
from bulawa.playtest.progress import progress_bar
from bulawa.problems import harmless
from dsl.words import tr, tr_count

_PARTS_SHOWN = 40


@click.command("fuzz")
@click.argument("name", metavar="GAME")
@loading_options
@starting_options
@click.option("--games", type=click.IntRange(1), default=200, metavar="N", help="Default: 200.")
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
    games: int,
    folder: Path,
    as_json: bool,
) -> None:
    """Play random games to find faults in the rules, and cards that never work."""
    seed = secrets.randbits(24) if seed is None else seed
    game = bulawa.load(name, expansions, options)
    hunt = Hunt(game, options, players, armies, seats, seed)
    with suppress(KeyboardInterrupt), progress_bar(games) as advance:
        hunt.run(games, advance)
    findings = hunt.findings
    reports = [found.report(folder) for found in findings.faults.values()]
    if as_json:
        print_json(
            {
                "games": findings.games,
                "decisions": findings.decisions,
                "seed": seed,
                "complete": findings.games == games,
                "faults": [each.as_json() for each in reports],
                "never_took_effect": [_part_as_json(each) for each in findings.idle],
                "print_only": settings.print_only_cards(game),
            }
        )
    else:
        _show(findings, reports, game, games, seed)
    sys.exit(FAULTY if reports else FINE)


def _part_as_json(part: Part) -> dict[str, str | int]:
    span = part.span
    return {"sort": part.sort, "name": part.name.strip('"'), "file": span.file, "line": span.line}


def _show(
    findings: Findings, reports: Sequence[FaultReport], game: bulawa.Game, games: int, seed: int
) -> None:
    for report in reports:
        click.echo(f"{report}\n")
    _show_idle(findings.idle, settings.added_files(game))
    if print_only := settings.print_only_cards(game):
        click.echo(harmless(settings.print_only_notice(print_only)))
    if findings.gave_up:
        click.echo(tr("Stopped early, because games with these faults take long. Mend them first."))
    elif findings.games < games:
        click.echo(tr("Interrupted."))
    played = tr_count(
        "{count} game played, with --seed {seed}.",
        "{count} games played, with --seed {seed}.",
        findings.games,
        seed=seed,
    )
    found = tr_count("{count} fault found.", "{count} faults found.", len(reports))
    click.echo(f"{played} {found if reports else tr('No faults found.')}")


def _show_idle(idle: Sequence[Part], added_files: set[str]) -> None:
    """An expansion's author is shown only the expansion's own."""
    shown = [part for part in idle if part.span.file in added_files or not added_files]
    if not shown:
        return
    click.echo(tr("Never took effect (it may be rare, or impossible):"))
    for part in shown[:_PARTS_SHOWN]:
        click.echo(harmless(f"  {part.span.file}:{part.span.line}: {_idle(part)}"))
    if len(shown) > _PARTS_SHOWN:
        more = len(shown) - _PARTS_SHOWN
        click.echo("  " + tr("and {count} more, which --format json lists", count=more))
    click.echo()


def _idle(part: Part) -> str:
    if part.is_only_kept:
        return tr('the card "{name}" never left the place where it starts', name=part.name)
    if part.sort == "card":
        return tr('the card "{name}" never came into play', name=part.name)
    if part.sort == "rule":
        return tr("{name} was never used", name=part.name)
    if part.name == part.span.file:
        return tr("this line never changed anything")
    return tr("this line of {name} never changed anything", name=part.name)
