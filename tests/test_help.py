"""--help and usage errors come in Polish too."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from bulawa.cli import commands, help_text

ROOT = Path(__file__).parent.parent


def english_help():
    context = click.Context(commands)
    roots = [
        commands,
        *(commands.get_command(context, name) for name in commands.list_commands(context)),
    ]
    described = (each for root in roots for each in help_text.described(root))
    return {part for each in described for part in help_text.paragraphs(each.help)}


def test_all_help_is_translated():
    assert english_help() - help_text.catalogue("pl").keys() == set()


@pytest.mark.parametrize(
    ("arguments", "locale", "words"),
    [
        (["--help"], "pl_PL.UTF-8", ["Użycie:", "Polecenia:", "Sprawdzaj", "Uruchom scenariusze"]),
        (["test", "--help", "--lang=pl"], "C", ["Opcje:", "Dodaj dodatek"]),
        (["test", "--lang", "en", "--help"], "pl_PL.UTF-8", ["Usage:", "Run the scenarios"]),
        (["test"], "pl_PL.UTF-8", ["Błąd: Brakuje argumentu"]),
    ],
)
def test_the_command_line_follows_the_locale_or_lang(arguments, locale, words):
    result = subprocess.run(
        [sys.executable, "-m", "bulawa", *arguments],
        cwd=ROOT,
        env={**os.environ, "LC_ALL": locale},
        capture_output=True,
        encoding="utf-8",
    )
    assert [each for each in words if each not in result.stdout + result.stderr] == []
