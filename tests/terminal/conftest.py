import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from bulawa.cli import commands


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, beside its own copy of duel.rules."""
    shutil.copy(Path(__file__).with_name("duel.rules"), tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return tmp_path


@pytest.fixture
def run():
    def run(command, *lines):
        typed = "".join(f"{line}\n" for line in lines)
        return CliRunner().invoke(commands, command, input=typed, catch_exceptions=False)

    return run


@pytest.fixture
def expansion(folder):
    def write(text):
        (folder / "extra.rules").write_text(f'expansion "Extra" of duel\n{text}', encoding="utf-8")
        return "extra.rules"

    return write


@pytest.fixture
def duel(run):
    """Two people play Duel. Gives what was printed after the last line was typed."""

    def play(*lines, flags=""):
        output = run(f"play duel.rules --seat human --seat human --seed 1 {flags}", *lines).stdout
        return " ".join(output.rpartition(f"> {lines[-1]}\n")[2].split())

    return play
