"""The games and armies in examples/ check clean, pass their scenarios, play and print."""

import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import bulawa
from bulawa import checking
from bulawa.card_sets import load_cards
from bulawa.cli import commands
from bulawa.printing.decks import changed_since, deck_of

EXAMPLES = Path(__file__).parent.parent / "examples"


def deck(path):
    return deck_of(load_cards([str(path)], {}), (), "en")


@pytest.mark.parametrize("name", ["market.rules", "sleighs.rules", "goblins.rules", "husyci.csv"])
def test_an_example_has_no_mistake_and_passes_its_scenarios(name):
    results, problems = checking.test([EXAMPLES / name], {})
    assert results
    assert (problems, [each for each in results if not each.ok]) == ([], [])


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("name", ["market.rules", "sleighs.rules"])
def test_a_game_is_played_to_a_win(name, players):
    state = bulawa.load(EXAMPLES / name).start(seed=1, players=players)
    dice = random.Random(1)
    while not state.is_over:
        state.play(dice.choice(state.moves()))
    assert max(state.returns) == 1


def test_land_is_no_dead_card_and_the_market_is_reported():
    words = ["simulate", str(EXAMPLES / "market.rules"), "--cards", "--games", "60", "--jobs", "1"]
    document = json.loads(CliRunner().invoke(commands, [*words, "--format", "json"]).stdout)
    assert [each for each in document["findings"] if each["code"] == "dead-card"] == []
    assert "8× Carter" in CliRunner().invoke(commands, words).stdout


def test_each_seat_has_pawns_of_its_own_colour():
    sleighs = deck(EXAMPLES / "sleighs.rules")
    assert [each.copies for each in sleighs.stacks] == [2, 2, 2, 2]
    assert len({each.face.colour for each in sleighs.stacks}) == 4
    assert changed_since(sleighs, sleighs.stacks).stacks == []
    assert len({each.face.colour for each in deck(EXAMPLES / "market.rules").stacks}) == 1


def test_with_no_layout_only_a_lone_number_is_the_emblem(tmp_path):
    rules = (EXAMPLES / "market.rules").read_text(encoding="utf-8").partition("\nprint ")[0]
    (tmp_path / "plain.rules").write_text(rules, encoding="utf-8")
    emblems = {each.card.name: each.face.emblem for each in deck(tmp_path / "plain.rules").stacks}
    assert (emblems["Carter"], emblems["Shilling"]) == ("4", "")


def test_a_playtest_says_when_the_bots_have_nothing_to_go_by(tmp_path):
    rules = (EXAMPLES / "sleighs.rules").read_text(encoding="utf-8")
    (tmp_path / "blind.rules").write_text(rules.replace("estimate", "lead"), encoding="utf-8")
    few = ["--games", "2", "--jobs", "1", "--engine", "interpreter"]
    said = [
        CliRunner().invoke(commands, ["simulate", str(path), *few]).stderr
        for path in (tmp_path / "blind.rules", EXAMPLES / "sleighs.rules")
    ]
    assert ["almost at random" in each for each in said] == [True, False]
