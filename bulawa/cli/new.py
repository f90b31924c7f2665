"""`bulawa new`"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import click

from bulawa import starting
from bulawa.card_sets import load_cards
from bulawa.cli.shared import language_option
from bulawa.errors import BulawaError
from bulawa.library import SUFFIX, bundled
from bulawa.problems import harmless
from bulawa.saving import save
from bulawa.shell import command_line
from dsl.words import tr

_UNFIT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|^[. ]*$|^(con|prn|aux|nul|com\d|lpt\d)$', re.I
)
_game_option = click.option(
    "--of", "game", required=True, metavar="GAME", help="The game it is for."
)


@click.group("new")
def command() -> None:
    """Write a working file to start from."""


@command.command("expansion")
@click.argument("name")
@_game_option
@language_option
def expansion(name: str, game: str) -> None:
    """Write NAME.rules, with an example army and a scenario."""
    path = _free_path(name, [SUFFIX])
    save(path, starting.new_expansion(path.stem, game, path).encode())
    play = command_line("play", path, *_own_army([path]))
    _announce(path, [command_line("check", path), command_line("test", path), play])


@command.command("sheet")
@click.argument("name")
@_game_option
@language_option
def sheet(name: str, game: str) -> None:
    """Write NAME.csv, or NAME.xlsx if NAME ends so, with the game's columns and example cards."""
    path = _free_path(name, [".csv", ".xlsx"])
    save(path, starting.new_sheet(path.stem, game, path))
    play = command_line("play", game, "--with", path, *_own_army([game, path]))
    _announce(path, [command_line("check", game, "--with", path), play])


@command.command("game")
@click.argument("name")
@language_option
def game(name: str) -> None:
    """Write NAME.rules, with a small card game and a scenario."""
    path = _free_path(name, [SUFFIX])
    save(path, starting.new_game(path.stem).encode())
    _announce(path, [command_line(verb, path) for verb in ("check", "test", "play")])


def _free_path(name: str, suffixes: Sequence[str]) -> Path:
    path = Path(name if name.lower().endswith(tuple(suffixes)) else name + suffixes[0])
    if _UNFIT_ON_WINDOWS.search(path.name.rpartition(".")[0]):
        raise BulawaError(tr("a file cannot be called {name} on every system", name=repr(name)))
    if os.path.lexists(path):
        raise BulawaError(tr("{file} exists, and is left as it is; give another name", file=path))
    if path.suffix.lower() == SUFFIX and path.stem.lower() in bundled():
        # Files in this folder that build on that name would find the new file instead, and on
        # Windows in any letter case.
        raise BulawaError(
            tr("{name} is the name of a bundled game or expansion; give another", name=path.stem)
        )
    return path


def _own_army(names: Sequence[str | Path]) -> list[str]:
    """The words that give the first seat the army of the last file, if that has one."""
    cards = load_cards(names, {})
    file = cards.shelf.open(names[-1]).name
    own = [each.name for each in cards.program.armies if each.span.file == file]
    return ["--army", own[0]] if own else []


def _announce(path: Path, commands: Sequence[str]) -> None:
    lines = [tr("Wrote {file}. Now try:", file=path), *(f"  {each}" for each in commands)]
    click.echo(harmless("\n".join(lines)))
