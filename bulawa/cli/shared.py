"""The options, exit statuses and output that commands have in common."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from bulawa import languages
from bulawa.bots import BOTS
from bulawa.problems import Diagnostic
from dsl.words import tr

F = TypeVar("F", bound=Callable[..., Any])

FINE, FAULTY, UNUSABLE = 0, 1, 2
# In Click's `meta`: whether a JSON document has been asked for, and is not yet printed.
_OWES_JSON = "bulawa.owes_json"
_USAGE_CODES = ("unreadable", "bad-setting")


def status_of(diagnostics: Sequence[Diagnostic], *, strict: bool = False) -> int:
    if any(each.code in _USAGE_CODES for each in diagnostics):
        return UNUSABLE
    return FAULTY if any(strict or each.severity == "error" for each in diagnostics) else FINE


def _pairs(
    _context: click.Context, _option: click.Parameter, given: Sequence[str]
) -> dict[str, str]:
    for each in given:
        if "=" not in each:
            raise click.BadParameter(tr("write it as NAME=VALUE, not {each}", each=each))
    return {name.strip(): value.strip() for name, value in (each.split("=", 1) for each in given)}


def loading_options(command: F) -> F:
    """Adds the parameters `expansions` and `options`."""
    with_ = click.option(
        "--with", "expansions", multiple=True, metavar="EXPANSION", help="Add an expansion."
    )
    option = click.option(
        "--option",
        "options",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_pairs,
        help="Set an option.",
    )
    return with_(option(language_option(command)))


def _speak(_context: click.Context, _option: click.Parameter, language: str | None) -> None:
    if language:
        languages.speak(language)


def language_option(command: F) -> F:
    return click.option(
        "--lang",
        type=click.Choice(languages.LANGUAGES),
        is_eager=True,
        expose_value=False,
        callback=_speak,
        help="The language of messages and cards. The default is the system's.",
    )(command)


def starting_options(command: F) -> F:
    """Adds the parameters `players`, `armies`, `seats` and `seed`."""
    seats = click.Choice(["human", *BOTS])
    for option in (
        click.option("--seed", type=int, help="The same seed gives the same game."),
        click.option(
            "--seat", "seats", multiple=True, type=seats, help="Who plays, in seat order."
        ),
        click.option("--army", "armies", multiple=True, metavar="NAME", help="In seat order."),
        click.option("--players", type=int, help="How many play."),
    ):
        command = option(command)
    return command


def _wants_json(context: click.Context, _option: click.Parameter, value: str) -> bool:
    context.meta[_OWES_JSON] = value == "json"
    return value == "json"


def format_option(command: F) -> F:
    """Adds the parameter `as_json`."""
    return click.option(
        "--format",
        "as_json",
        type=click.Choice(["text", "json"]),
        default="text",
        is_eager=True,
        callback=_wants_json,
        help="With json, print one JSON document and nothing else.",
    )(command)


only_armies_option = click.option(
    "--army", "armies", multiple=True, metavar="NAME", help="Only this army."
)

records_option = click.option(
    "--records",
    "folder",
    type=Path,
    default=Path("faults"),
    metavar="FOLDER",
    help="Where the records of faults go. Default: faults.",
)


def print_aside(diagnostics: Sequence[Diagnostic]) -> None:
    """On standard error, for a command whose output is something else."""
    for each in diagnostics:
        click.echo(f"{each}\n", err=True)


def print_json(document: object) -> None:
    click.get_current_context().meta[_OWES_JSON] = False
    click.echo(json.dumps(document, indent=2))


def print_failure_as_json(
    context: click.Context, message: str, diagnostics: Sequence[Diagnostic] = ()
) -> None:
    """A command that was asked for JSON gives one document, even if it has no result."""
    if context.meta.get(_OWES_JSON):
        print_json({"error": message, "diagnostics": [each.as_json() for each in diagnostics]})
