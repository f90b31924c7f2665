"""Whole messages, as an author reads them, in both languages."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from bulawa.cli import commands

FOLDER = Path(__file__).parent / "snapshots"


@pytest.mark.parametrize("language", ["en", "pl"])
@pytest.mark.parametrize(("command", "name"), [("check", "mistakes"), ("test", "failures")])
def test_snapshot(command, name, language, monkeypatch):
    """To renew one, in its folder: bulawa check mistakes.rules --lang pl > mistakes.pl.txt"""
    monkeypatch.chdir(FOLDER)
    result = CliRunner().invoke(commands, [command, f"{name}.rules", "--lang", language])
    assert result.stdout == Path(f"{name}.{language}.txt").read_text(encoding="utf-8")
    assert result.exit_code == 1
