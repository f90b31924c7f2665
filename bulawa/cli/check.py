"""`bulawa check`"""

import sys

import click

from bulawa import checking
from bulawa.cli.shared import counted, format_option, loading_options, print_json, status_of


@click.command("check")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@loading_options
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@format_option
def command(
    games: tuple[str, ...],
    expansions: tuple[str, ...],
    options: dict[str, str],
    strict: bool,
    as_json: bool,
) -> None:
    """Find every mistake in a game or an expansion."""
    each_once = dict.fromkeys(
        each for game in games for each in checking.check([game, *expansions], options)
    )
    found = list(each_once)
    errors = sum(each.severity == "error" for each in found)
    if as_json:
        print_json({"diagnostics": [each.as_json() for each in found]})
    else:
        for each in found:
            click.echo(f"{each}\n")
        summary = f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}."
        click.echo(summary if found else "No mistakes found.")
    sys.exit(status_of(found, strict=strict))
