"""`bulawa test`"""

import sys

import attrs
import click

from bulawa import checking
from bulawa.cli.shared import FAULTY, format_option, loading_options, print_json, status_of
from bulawa.problems import Diagnostic, harmless
from dsl.words import tr


@click.command("test")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@loading_options
@format_option
def command(
    games: tuple[str, ...], expansions: tuple[str, ...], options: dict[str, str], as_json: bool
) -> None:
    """Run the scenarios of a game or an expansion."""
    results: list[checking.Result] = []
    problems: list[Diagnostic] = []
    for game in games:
        ran, found = checking.test([game, *expansions], options)
        results += ran
        problems += [each for each in found if each not in problems]
    failed = [each for each in results if not each.ok]
    passed = len(results) - len(failed)
    if as_json:
        scenarios = [attrs.asdict(each) for each in results]
        diagnostics = [each.as_json() for each in problems]
        print_json(
            {
                "passed": passed,
                "failed": len(failed),
                "scenarios": scenarios,
                "diagnostics": diagnostics,
            }
        )
    else:
        for problem in problems:
            click.echo(f"{problem}\n")
        for each in failed:
            click.echo(harmless(_failure(each)))
        click.echo(_summary(passed, len(failed), has_errors=status_of(problems) != 0))
    sys.exit(status_of(problems) or (FAULTY if failed else 0))


def _failure(result: checking.Result) -> str:
    heading = tr('scenario "{name}" failed', name=result.name)
    expected = tr("expected: {step}", step=result.step)
    found = tr("found:    {found}", found=result.found)
    return f"{result.file}:{result.line}: {heading}\n   {expected}\n   {found}\n"


def _summary(passed: int, failed: int, *, has_errors: bool) -> str:
    counts = tr("{passed} passed, {failed} failed.", passed=passed, failed=failed)
    if has_errors:
        return f"{counts} {tr('Scenarios in files with errors were not run.')}"
    return counts if passed or failed else tr("No scenarios were found.")
