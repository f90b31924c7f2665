"""Reads what a release offers. make.py writes it down, and the tests compare it with that."""

import ast
import json
import re
from pathlib import Path

import click
from click.testing import CliRunner

from bulawa.cli import commands
from interpreter.faults import MESSAGES

ROOT = Path(__file__).resolve().parents[2]
KEPT = Path(__file__).resolve().parent / "version_1"
FILE_MARK = "#### "
FAULTY_GAME = """\
language 1
game "Faulty" for 2 players
the table has:
  coins: number
action share:
  set coins to 1 / coins
play:
  players take turns:
    one of share
"""

_REPORTERS = (
    "mistake",
    "Diagnostic",
    "BadCell",
    "Misreading",
    "report",
    "warn",
    "super().__init__",
)
# Their keys are a game's words.
_FREE_KEYS = ("options", "fields")


def run(*words):
    return CliRunner().invoke(commands, list(map(str, words)), catch_exceptions=False)


def as_json(*words):
    return json.loads(run(*words, "--format", "json").stdout)


def rules(game):
    """A parameter's name counts, since an override that leaves it out may use it."""
    found = as_json("rules", game)
    named = (f"{x['sort']} {x['name']}({', '.join(x['parameters'])})" for x in found["rules"])
    return sorted({*named, *found["fixed"], *(each["name"] for each in found["rules"])})


def codes():
    # The checker puts these together as it runs. tests/test_docs.py ties the page to it.
    page = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    found = {*MESSAGES, *re.findall("`(unknown-[a-z]+)`", page)}
    for path in [*ROOT.glob("bulawa/**/*.py"), *ROOT.glob("dsl/**/*.py")]:
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(_REPORTERS):
                texts = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
                if texts and re.fullmatch("[a-z]+(-[a-z]+)*", texts[0]):
                    found.add(texts[0])
    return sorted(found)


def flags(command=commands, name="bulawa"):
    """Each command, each of its flags, and each value that a flag lists."""
    yield name
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{name} {flag}"
            yield from (f"{name} {flag} {each}" for each in getattr(option.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from flags(command.get_command(context, each), f"{name} {each}")


def keys(value, path=""):
    if isinstance(value, list):
        return {key for each in value for key in keys(each, path)}
    if not isinstance(value, dict) or path.endswith(_FREE_KEYS):
        return {path}
    return {path}.union(*(keys(each, f"{path}.{key}") for key, each in value.items()))


def json_keys(line):
    """It writes into the current folder."""
    Path("faulty.rules").write_text(FAULTY_GAME, encoding="utf-8")
    return sorted(keys(as_json(*line.split())) - {""})


def cards(game, sheet):
    """A card that the sheet takes from the game has the game's numbers, so it is left out."""
    bundled = {each["name"] for each in as_json("cards", "list", game)["cards"]}
    listed = as_json("cards", "list", game, "--with", sheet, "--lang", "pl")["cards"]
    bundled |= {each["name"] for each in as_json("cards", "list", game, "--lang", "pl")["cards"]}
    own = (each for each in listed if each["name"] not in bundled)
    return [{**each, "meaning": each["meaning"] is not None} for each in own]
