"""`bulawa check`, `test` and `list`."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from bulawa.cli import commands
from bulawa.library import GAMES, bundled

LANGUAGE = Path(__file__).parent / "language"


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def as_json(*arguments):
    result = run(*arguments, "--format", "json")
    return result.exit_code, json.loads(result.stdout)


def test_a_clean_game():
    assert as_json("check", "kuhn") == (0, {"diagnostics": []})


def test_a_diagnostic_has_its_place():
    path = LANGUAGE / "syntax" / "misspelt_opening.rules"
    status, document = as_json("check", path)
    [found] = document["diagnostics"]
    assert (status, Path(found["file"])) == (1, path)
    assert [found[key] for key in ("severity", "code", "line", "column")] == [
        "error",
        "syntax",
        3,
        1,
    ]


def test_a_warning_fails_only_a_strict_check():
    path = LANGUAGE / "placing" / "never_offered.rules"
    assert (run("check", path).exit_code, run("check", path, "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["missing.rules"], "unreadable", "missing.rules"),
        (["khun"], "unreadable", "kuhn"),
        (["kuhn", "--option", "speed=3"], "bad-setting", "no option speed"),
        ([LANGUAGE / "table" / "options.rules", "--option", "lives=0"], "bad-setting", "1 to 9"),
        (
            [LANGUAGE / "table" / "options.rules", "--option", "length="],
            "bad-setting",
            "short, long",
        ),
    ],
)
@pytest.mark.parametrize("command", ["check", "test"])
def test_wrong_usage_says_what_is_allowed(command, arguments, code, words):
    status, document = as_json(command, *arguments)
    [found] = document["diagnostics"]
    assert (status, found["code"]) == (2, code)
    assert words in f"{found['message']} {found['hint']}"


def test_a_misspelt_command_gets_a_suggestion():
    result = run("chek", "kuhn")
    assert (result.exit_code, "did you mean check?" in result.stderr) == (2, True)


def test_an_option_needs_a_value():
    result = run("check", "kuhn", "--option", "speed")
    assert (result.exit_code, "NAME=VALUE" in result.stderr) == (2, True)


def test_scenarios_are_found_in_a_copy_and_fail_when_a_rule_changes(tmp_path):
    shutil.copytree(GAMES / "classics", tmp_path, dirs_exist_ok=True)
    copy = tmp_path / "kuhn.rules"
    status, before = as_json("test", copy)
    assert (status, before["failed"], before["passed"] > 0) == (0, 0, True)
    copy.write_text(copy.read_text(encoding="utf-8").replace("gain 1", "gain 2"), encoding="utf-8")
    status, after = as_json("test", copy)
    assert (status, after["failed"] > 0) == (1, True)
    assert sum(not each["ok"] for each in after["scenarios"]) == after["failed"]


def test_list_names_every_bundled_file_with_its_armies_and_options():
    status, document = as_json("list")
    entries = {each["name"]: each for each in document["games"] + document["expansions"]}
    assert (status, entries.keys()) == (0, bundled().keys())
    assert entries["grunwald"]["options"] == {"clash": ["majority", "more", "unopposed"]}
    assert "Zakon Krzyżacki" in entries["grunwald"]["armies"]
    text = run("list").stdout
    assert all(f"{name}: " in text for name in entries)


def test_one_file_gives_its_syntax_errors_in_each_language_in_turn():
    path = LANGUAGE / "syntax" / "misspelt_opening.rules"
    assert "no line starts with" in run("check", path, "--lang", "en").stdout
    assert "żaden wiersz" in run("check", path, "--lang", "pl").stdout
