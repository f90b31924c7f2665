"""What version 1 took and gave, every later release takes and gives. See README.md."""

import gzip
import json
import runpy
from pathlib import Path

import pytest

from tests.compatibility import surface
from tests.compatibility.surface import FILE_MARK, KEPT, as_json, run

PROMISES = json.loads((KEPT / "promises.json").read_bytes())
CARDS = json.loads((KEPT / "cards.json").read_bytes())
RECORDS = sorted(path.name for path in KEPT.glob("*.json.gz"))


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_clean_and_passing(paths, beside=()):
    written = sum(
        each.read_text(encoding="utf-8").count('\nscenario "') for each in [*paths, *beside]
    )
    found = as_json("test", *paths)
    failed = [each for each in found["scenarios"] if not each["ok"]]
    errors = [each for each in found["diagnostics"] if each["severity"] == "error"]
    assert (errors, failed) == ([], [])
    assert found["passed"] == written > 0


def test_the_language():
    paths, whole = [], "\n" + (KEPT / "language.txt").read_text(encoding="utf-8")
    for part in whole.split("\n" + FILE_MARK)[1:]:
        name, text = part.split("\n", 1)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        paths += [Path(name)] if '\nscenario "' in text else []
    assert_clean_and_passing(paths)


@pytest.mark.parametrize("name", ["remainder", "marsh", "ambush"])
def test_a_rule_file(name):
    assert run("check", KEPT / f"{name}.rules").exit_code == 0
    assert_clean_and_passing([KEPT / f"{name}.rules"], KEPT.glob(f"{name}.scenarios.rules"))


@pytest.mark.parametrize("game", ["grunwald", "warhammer"])
def test_card_texts_stay_understood(game):
    """A new phrase may give an old text a second reading."""
    found = as_json("check", KEPT / f"{game}_texts.rules")["diagnostics"]
    assert [each for each in found if each["severity"] == "error"] == []


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(("name", "game"), [("legnica", "grunwald"), ("kruki", "warhammer")])
def test_a_sheet(name, game, suffix):
    found = {each["name"]: each for each in surface.cards(game, KEPT / (name + suffix))}
    assert [{key: found[each["name"]][key] for key in each} for each in CARDS[name]] == CARDS[name]


def unpacked(name):
    data = gzip.decompress((KEPT / name).read_bytes())
    Path("game.json").write_bytes(data)
    return json.loads(data)["ending"]


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_replays(name):
    ending, found = unpacked(name), as_json("replay", "game.json")
    assert [found["status"], found["decisions"]] == [ending["status"], ending["decisions"]]
    assert ending["status"] != "over" or found["returns"] == ending["returns"]


def test_an_unfinished_record_goes_on():
    unpacked("goofspiel_unfinished.json.gz")
    assert as_json("play", "--resume", "game.json")["status"] == "over"


@pytest.mark.parametrize("game", PROMISES["rules"])
def test_the_names_of_bundled_rules(game):
    assert set(PROMISES["rules"][game]) <= set(surface.rules(game))


def test_the_codes():
    assert set(PROMISES["codes"]) <= set(surface.codes())


def test_the_commands_and_their_flags():
    assert set(PROMISES["flags"]) <= set(surface.flags())


def test_the_json_keys():
    """In order, since one line replays what another has recorded."""
    for line, keys in PROMISES["json"].items():
        assert set(keys) <= set(surface.json_keys(line)), line


def test_the_api():
    runpy.run_path(str(KEPT / "script.py"))
