"""Warhammer Wars: its scenarios, its dice, its settings, and whole games."""

import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import bulawa
from bulawa import checking
from bulawa.errors import SettingError

GAMES = Path(__file__).parent.parent / "games"
CLAUSES = {f"W{number}" for number in range(1, 30)}


def clauses_in(text):
    return set(re.findall(r"\bW\d+\b", text))


@pytest.fixture(scope="module")
def game():
    return bulawa.load("warhammer")


@pytest.fixture(scope="module")
def with_siege():
    return bulawa.load("siege")


@pytest.fixture(scope="module")
def scenarios():
    results, problems = checking.test(["warhammer"], {})
    assert not problems, "\n".join(map(str, problems))
    return results


def test_the_scenarios_pass(scenarios):
    assert [each for each in scenarios if not each.ok] == []


def test_the_scenarios_and_the_rule_file_name_every_clause(scenarios):
    assert clauses_in(" ".join(each.name for each in scenarios)) == CLAUSES
    assert clauses_in((GAMES / "warhammer.rules").read_text(encoding="utf-8")) == CLAUSES


def test_ten_clauses_are_shown_without_a_card_and_with_it(scenarios):
    shown = {"with": set(), "without": set()}
    for each in scenarios:
        if match := re.match(r"W28 (W\d+) (with|without) (\w+)", each.name):
            shown[match[2]].add((match[1], match[3]))
    assert shown["with"] == shown["without"]
    assert len({clause for clause, _ in shown["with"]}) >= 10


def test_the_expansions_scenarios_pass():
    results, problems = checking.test(["siege"], {})
    assert not problems, "\n".join(map(str, problems))
    assert results
    assert [each for each in results if not each.ok] == []


def test_every_faction_has_the_cards_that_the_rules_ask_for(with_siege):
    program = with_siege.start(seed=0)._engine.program
    least = {"Basic": 2, "Support": 1, "Elite": 2, "Hero": 2, "Legend": 1, "Fortification": 1}
    assert len(program.armies) == 5
    for army in program.armies:
        cards = [(program.cards[card], copies) for card, copies in army.cards]
        kinds = [program.kinds[card.kind].name for card, _ in cards]
        assert all(kinds.count(kind) >= count for kind, count in least.items()), army.name
        events = [(card.fields["letter"], n) for card, n in cards if "letter" in card.fields]
        assert sorted(events) == [(0, 2), (1, 2), (2, 2), (3, 2)], army.name
        for card, _ in cards:
            languages = {each.language for each in card.wordings if each.what == "text"}
            assert languages in (set(), {"pl", "en"}), card.name


# One model attacks once, and the game's result is the damage that it did.
ONE_DIE = """expansion "One die" of warhammer
Basic "Shooter": cost 1, toughness 1, {colour} 1
instead of buying: do nothing
instead of roll_for_initiative: set attacker to first_player
instead of fortifying: do nothing
instead of round:
  create "Shooter" in board at a1 for first_player as shooter
  add_model(shooter)
  create "Ruiny" in board at a2 for nothing as target
  attack(first_player, shooter, target)
  each player scores wounds of target
"""


def expected_result(state):
    if state.is_over:
        return state.returns[0]
    assert state.is_chance
    total = Fraction(0)
    for outcome, probability in state.outcomes():
        branch = state.copy()
        branch.play(outcome)
        total += probability * expected_result(branch)
    return total


@pytest.mark.parametrize(
    ("colour", "rate"),
    [
        ("red", Fraction(2, 3)),
        ("yellow", Fraction(1, 3)),
        ("blue", Fraction(1, 2)),
        ("purple", Fraction(1, 2)),
    ],
)
def test_hit_rates_are_exact(tmp_path, colour, rate):
    path = tmp_path / "one_die.rules"
    path.write_text(ONE_DIE.format(colour=colour), encoding="utf-8")
    assert expected_result(bulawa.load(path).start(explicit_chance=True)) == rate


@pytest.mark.parametrize("players", [1, 5])
def test_a_wrong_number_of_players_is_told_what_is_allowed(game, players):
    with pytest.raises(SettingError, match=rf"2.* 4 players, not {players}"):
        game.start(players=players)


def test_an_unknown_faction_is_told_the_factions(game):
    with pytest.raises(SettingError) as refusal:
        game.start(armies=["Orkowie"])
    assert all(name in str(refusal.value) for name in game.armies)


FACTION = """expansion "Test" of warhammer
army "Test":
  Hero "Dear hero": cost {hero}, toughness 5
  Elite "Dear elite": cost 5, toughness 1, limit 2
  Basic "Dear basic": cost 3, toughness 1, limit 2
  {last} "Dear last": cost 2, toughness 10
"""


def faction(tmp_path, hero, last="Fortification"):
    path = tmp_path / "faction.rules"
    path.write_text(FACTION.format(hero=hero, last=last), encoding="utf-8")
    return path


def test_a_faction_that_cannot_afford_the_minimum_army_is_refused(tmp_path):
    with pytest.raises(bulawa.RulesError, match="at most the starting 30 energy"):
        bulawa.load(faction(tmp_path, hero=21))


def test_a_faction_with_no_fortification_is_refused(tmp_path):
    with pytest.raises(bulawa.RulesError, match="and a fortification"):
        bulawa.load(faction(tmp_path, hero=1, last="Legend"))


def test_a_faction_that_can_just_afford_it_takes_the_suggestions_and_plays(tmp_path):
    state = bulawa.load(faction(tmp_path, hero=20)).start(seed=1, armies=["Test", "Test"])
    assert [str(each) for each in state.moves()] == [
        "take_suggested_army",
        'buy "Dear hero" 1',
        'buy "Dear elite" 1',
        'buy "Dear basic" 1',
        'buy "Dear last" 1',
    ]
    play_out(state, random.Random(1))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_first_move_of_each_menu_sets_the_game_up(game, players):
    state = game.start(seed=3, players=players)
    verbs = []
    for _ in range(3 * players - 1):
        verbs.append(str(state.moves()[0]).split()[0])
        state.play(state.moves()[0])
    assert verbs == (
        ["take_suggested_army"] * players
        + ["fortify"] * (players - 1)
        + ["take_suggested_deployment"] * players
    )
    assert "done" in map(str, state.moves())


def play_out(state, chooser):
    while not state.is_over:
        state.play(chooser.choice(state.moves()))
        assert state._engine.broken_invariants(state._s) == []


@pytest.mark.parametrize(("players", "games"), [(2, 10), (3, 3), (4, 2)])
def test_random_games_end_and_keep_the_invariants(with_siege, players, games):
    factions = with_siege.armies
    for seed in range(games):
        armies = [factions[(seed + 2 * seat) % len(factions)] for seat in range(players)]
        state = with_siege.start(seed=seed, players=players, armies=armies, log=False)
        play_out(state, random.Random(seed))
        won = sorted(state.returns) == [-1] * (players - 1) + [1]
        drawn = set(state.returns) <= {-1, 0} and state.returns.count(0) >= 2
        assert won or drawn
