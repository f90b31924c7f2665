"""The command line. Each command is the `command` of a module here, imported only when it runs."""

import builtins
import gc
import importlib
import io
import os
import pkgutil
import sys

import click

from bulawa import languages
from bulawa.cli import help_text
from bulawa.cli.shared import FAULTY, UNUSABLE, language_option, status_of
from bulawa.errors import BulawaError, RuleFault, RulesError
from bulawa.problems import harmless
from dsl.diagnostics import nearest
from dsl.words import tr

_MODULES = (each.name for each in pkgutil.iter_modules(__path__))
_NAMES = [name for name in _MODULES if name != "shared" and "_" not in name]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> builtins.list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _NAMES:
            return None
        found: click.Command = importlib.import_module(f"bulawa.cli.{cmd_name}").command
        help_text.translate(found, ctx.obj or "en")
        return found

    def resolve_command(
        self, ctx: click.Context, args: builtins.list[str]
    ) -> tuple[str | None, click.Command | None, builtins.list[str]]:
        if args[0] not in _NAMES and (guess := nearest(args[0], _NAMES)):
            ctx.fail(
                tr(
                    "there is no command {name}; did you mean {guess}?",
                    name=harmless(args[0]),
                    guess=guess,
                )
            )
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except RulesError as error:
            click.echo(error, err=True)
            ctx.exit(status_of(error.diagnostics))
        except RuleFault as error:
            click.echo(harmless(str(error)), err=True)
            ctx.exit(FAULTY)
        except BulawaError as error:
            click.echo(harmless(f"{tr('error')}: {error}"), err=True)
            ctx.exit(UNUSABLE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bulawa")
@language_option
def commands() -> None:
    """Check, test and play tabletop games from their rule files."""


def main() -> None:
    # Piped on Windows, the streams would use a code page that lacks some letters and every icon.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keep = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keep else "utf-8", errors="replace")
    # Checking builds many small trees and frees few, so frequent collections only cost time.
    gc.set_threshold(100_000)
    language = help_text.language_in(sys.argv) or languages.of_system()
    languages.speak(language)
    help_text.translate_click(language)
    help_text.translate(commands, language)
    commands(prog_name="bulawa", obj=language)
