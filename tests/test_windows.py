"""What Windows does differently. All but the marked tests run anywhere."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from bulawa import saving
from bulawa.cli import commands

ROOT = Path(__file__).parent.parent
RIDE = 'expansion "Ride" of kuhn\n'
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="it needs Windows' own locks")


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return CliRunner().invoke(commands, words, catch_exceptions=False)


@pytest.mark.parametrize(
    ("saved", "asked", "hint"),
    [
        ("Ride.rules.txt", "Ride.rules", "saved as Ride.rules.txt; rename it"),
        ("Army.csv.csv", "Army.csv", "did you mean Army.csv.csv?"),
        ("Army.xlsx", "Army.csv", "did you mean Army.xlsx?"),
    ],
)
def test_a_hidden_ending_is_pointed_out(saved, asked, hint):
    Path(saved).touch()
    result = run("check", "kuhn", "--with", asked)
    assert result.exit_code == 2 and hint in result.stdout


@pytest.mark.parametrize("start", ["//?/", "\\\\\\\\?\\\\", "/??/"])
def test_a_rule_file_cannot_name_a_path_that_may_lead_to_the_network(start, tmp_path):
    """These forms are tried with a file of this machine."""
    Path("more.rules").touch()
    Path("ride.rules").write_text(f'{RIDE}include "{start}{tmp_path.as_posix()}/more.rules"\n')
    result = run("check", "ride.rules")
    assert result.exit_code == 1 and "cannot name a network path" in result.stdout
    Path("ride.rules").write_text(f'{RIDE}include "{tmp_path.as_posix()}/more.rules"\n')
    assert run("check", "ride.rules").exit_code == 0


def test_a_new_file_cannot_hide_a_bundled_game_by_its_letter_case():
    result = run("new", "game", "Grunwald")
    assert (result.exit_code, os.listdir()) == (2, []) and "bundled" in result.stderr


def test_saving_waits_for_a_file_that_is_held_for_a_moment(monkeypatch):
    refusals, replace = [PermissionError] * 2, os.replace

    def held(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    saving.save(Path("game.json"), b"new")
    assert (os.listdir(), Path("game.json").read_bytes(), refusals) == (["game.json"], b"new", [])


@only_on_windows
def test_saving_waits_for_a_real_reader():
    Path("game.json").write_bytes(b"old")
    with open("game.json", "rb") as reader:
        threading.Timer(0.1, reader.close).start()
        saving.save(Path("game.json"), b"new")
    assert Path("game.json").read_bytes() == b"new"


@only_on_windows
def test_a_file_is_read_while_its_editor_holds_the_right_to_delete_it():
    Path("żółty.rules").write_text(RIDE)
    with os.fdopen(os.open("żółty.rules", os.O_RDWR | os.O_TEMPORARY)):
        with pytest.raises(PermissionError):
            Path("żółty.rules").read_bytes()
        assert run("check", "żółty.rules").exit_code == 0


def test_output_that_nobody_reads_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "bulawa", "rules", "kuhn"]
    done = subprocess.run(command, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""
