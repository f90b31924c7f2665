"""The command line. Each command is the `command` of a module here, imported only when it runs."""

import builtins
import errno
import gc
import importlib
import io
import os
import pkgutil
import sys
from contextlib import suppress

import click

from bulawa import __version__, languages
from bulawa.cli import help_text
from bulawa.cli.shared import FAULTY, UNUSABLE, language_option, print_failure_as_json, status_of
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
        except click.UsageError as error:
            print_failure_as_json(ctx, error.format_message())
            raise
        except RulesError as error:
            print_failure_as_json(ctx, tr("the rules cannot be loaded"), error.diagnostics)
            click.echo(error, err=True)
            ctx.exit(status_of(error.diagnostics))
        except RuleFault as error:
            print_failure_as_json(ctx, str(error))
            click.echo(harmless(str(error)), err=True)
            ctx.exit(FAULTY)
        except BrokenPipeError:
            # Whoever read the output has had enough, and Click leaves quietly.
            raise
        except (BulawaError, OSError, UnicodeError, MemoryError) as error:
            if _is_closed_pipe(error):
                # What is still unwritten would fail again as Python exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(FAULTY)
            message = tr("there is not enough memory") if type(error) is MemoryError else str(error)
            # It may be the output itself that cannot be written.
            with suppress(OSError):
                print_failure_as_json(ctx, message)
            click.echo(harmless(f"{tr('error')}: {message}"), err=True)
            ctx.exit(UNUSABLE)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls it an invalid argument."""
    if os.name != "nt" or not isinstance(error, OSError):
        return False
    return error.errno == errno.EINVAL and error.filename is None and not sys.stdout.isatty()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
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
    gc.set_threshold(300_000)
    language = help_text.language_in(sys.argv) or languages.of_system()
    languages.speak(language)
    help_text.translate_click(language)
    help_text.translate(commands, language)
    try:
        commands(prog_name="bulawa", obj=language)
    finally:
        # Python would otherwise search them all for garbage as it exits.
        gc.freeze()
