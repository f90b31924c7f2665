"""Commands that are given the wrong thing: no traceback, the right status, and JSON if asked."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import bulawa
from bulawa.cli import commands

ROOT = Path(__file__).parent.parent
LOADERS = ["check", "test", "play", "fuzz", "simulate", "cards list", "rules", "phrases"]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    Path("empty.rules").touch()


def run(line):
    return CliRunner().invoke(commands, line.split(), catch_exceptions=False)


@pytest.mark.parametrize("command", LOADERS)
@pytest.mark.parametrize(
    ("game", "status", "code"),
    [
        ("folder", 2, "unreadable"),
        ("empty.rules", 1, "heading"),
        ("kuhn --option x=1", 2, "bad-setting"),
    ],
)
def test_rules_that_cannot_be_loaded_give_their_diagnostics_as_json(command, game, status, code):
    result = run(f"{command} {game} --format json")
    codes = [each["code"] for each in json.loads(result.stdout)["diagnostics"]]
    assert (result.exit_code, codes) == (status, [code])


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("fuzz kuhn --games 0", "--games"),
        ("simulate kuhn --games -1", "--games"),
        ("play", "GAME"),
        ("play kuhn --players 0", "0"),
        ("play kuhn --record folder", "folder"),
        ("replay empty.rules", "empty.rules"),
    ],
)
def test_wrong_usage_is_one_json_document_too(line, named):
    result = run(f"{line} --format json")
    assert result.exit_code == 2
    assert named in json.loads(result.stdout)["error"]
    assert named in result.stderr
    assert run(line).stdout == ""


def test_a_failure_after_the_result_adds_no_second_document():
    result = run(
        f"simulate kuhn --games 1 --engine interpreter --report {'x' * 300}.html --format json"
    )
    assert (result.exit_code, json.loads(result.stdout)["games"]) == (2, 1)


@pytest.mark.parametrize("line", ["cards export kuhn -o {}.csv", "cards print kuhn -o {}.pdf"])
def test_a_name_that_the_system_refuses(line):
    result = run(line.format("x" * 300))
    assert result.exit_code == 2
    assert result.stderr.startswith("error: ")


def test_a_name_that_is_not_text():
    assert run("new game \udcff").exit_code == 2
    assert sorted(os.listdir()) == ["empty.rules", "folder"]


@pytest.mark.parametrize(
    ("error", "said"),
    [(MemoryError(), "memory"), (OSError(errno.ENOSPC, "No space left"), "No space left")],
)
def test_a_machine_that_runs_out(monkeypatch, error, said):
    def fail(*_):
        raise error

    monkeypatch.setattr("bulawa.checking.check", fail)
    result = run("check kuhn")
    assert result.exit_code == 2
    assert said in result.stderr


def test_the_version_needs_no_installation():
    assert bulawa.__version__ in run("--version").stdout


@pytest.mark.parametrize("line", ["cards list kuhn", "rules kuhn"])
def test_a_closed_pipe_is_no_traceback(line):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "bulawa", *line.split()]
    done = subprocess.run(command, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.returncode != 0
    assert b"Traceback" not in done.stderr
