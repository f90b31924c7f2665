import copy
from fractions import Fraction

import pytest

import bulawa
from bulawa import languages
from interpreter import pcg


def test_the_generator_gives_what_pcg32s_authors_publish():
    state, outputs = pcg.seeded(42), []
    for _ in range(6):
        state, output = pcg.below(state, 2**32)
        outputs.append(output)
    assert outputs == [0xA15C02B7, 0x7B47F409, 0xBA1D3330, 0x83D2F293, 0xBFA4784B, 0xCBED606E]
    tosses = ""
    for _ in range(20):
        state, output = pcg.below(state, 2)
        tosses += "TH"[output]
    assert tosses == "HHTTTHTHHHTHTTTHHHHH"


def test_a_game_that_cannot_be_loaded_has_diagnostics(written):
    with pytest.raises(bulawa.RulesError) as caught:
        written("play:\n  one of dance")
    assert [each.line for each in caught.value.diagnostics] == [4]
    with pytest.raises(bulawa.RulesError, match="kuhn"):
        bulawa.load("khun")


def test_an_expansion_brings_its_game_along(load):
    for game in (load("omnibus"), bulawa.load("hearts", ["omnibus"])):
        state = game.start(seed=1)
        while not state.is_over:
            state.play(state.moves()[0])
        assert sum(state.returns) - 10 in (78, 26)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("kuhn", {"players": 3}, "is for 2 players, not 3"),
        ("kuhn", {"players": "2"}, "is for 2 players, not '2'"),
        ("kuhn", {"players": 2.0}, "is for 2 players, not 2.0"),
        ("warhammer", {"players": 5}, "is for 2, 3 or 4 players, not 5"),
        ("kuhn", {"armies": ["Anglia"]}, "has no armies"),
        ("kuhn", {"seed": "x"}, "a seed is a whole number"),
        ("grunwald", {"armies": ["Nobody"]}, "there is no army Nobody; this game has: "),
        ("grunwald", {"armies": ["zakon"] * 3, "players": 2}, "3 armies are named, for 2"),
    ],
)
def test_a_wrong_setting_says_what_is_allowed(load, name, settings, message):
    with pytest.raises(bulawa.SettingError, match=message):
        load(name).start(**settings)


@pytest.mark.parametrize("seat", [-1, 2, None, "0"])
def test_a_wrong_seat_says_what_is_allowed(load, seat):
    state = load("kuhn").start()
    for ask in (state.view, state.information, lambda seat: state.resample(seat, 0)):
        with pytest.raises(bulawa.SettingError, match="the seats are 0 to 1"):
            ask(seat)


def test_errors_are_in_the_users_language_and_moves_are_not(load):
    languages.speak("pl")
    state = load("kuhn").start()
    with pytest.raises(bulawa.SettingError, match="nie ma miejsca 2"):
        state.view(2)
    assert list(map(str, state.moves())) == ["pass", "bet"]


def test_chance_is_weighted_by_copies(written):
    game = written(
        'kind Card\ncards:\n  3 x Card "A"\n  Card "B"\n'
        "the table has:\n  zone pack: deck, starts with Card\n  zone board\n"
        "play:\n  draw from pack to board\n  the game is drawn"
    )
    state = game.start(explicit_chance=True)
    assert (state.is_chance, state.to_move, state.moves()) == (True, None, [])
    odds = {str(move): odds for move, odds in state.outcomes()}
    assert odds == {'"A"': Fraction(3, 4), '"B"': Fraction(1, 4)}
    with pytest.raises(bulawa.IllegalMove, match='only: "A", "B"'):
        state.play('"C"')
    state.play('"B"')
    assert (state.is_over, state.outcomes(), state.returns) == (True, [], [0, 0])
    with pytest.raises(bulawa.IllegalMove, match="the game is over"):
        state.play('"A"')


def test_a_move_from_another_moment_goes_by_its_text(load):
    state = load("tic_tac_toe").start()
    moves = state.moves()
    state.play(moves[0])
    state.play(moves[8])
    assert state.view(0)["places"]["c3"] == {"mark": 1}
    with pytest.raises(bulawa.IllegalMove, match="a1 is taken"):
        state.play(moves[0])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, bulawa.State.copy])
def test_a_copy_goes_its_own_way(load, duplicate):
    state = load("tic_tac_toe").start()
    moves = state.moves()
    duplicate(state).play(moves[0])
    moves.clear()
    assert (state.decisions, len(state.moves())) == (0, 9)


def test_a_fault_in_the_rules_ends_the_game(written):
    state = written("action spin:\n  repeat: do nothing\nplay:\n  each player: one of spin").start()
    with pytest.raises(bulawa.RuleFault) as caught:
        state.play("spin")
    assert (caught.value.code, caught.value.line) == ("endless-loop", 4)
    assert (state.is_over, state.moves(), state.returns) == (True, [], [0, 0])


def test_without_a_log_the_game_is_the_same_and_has_no_information(load):
    logged, bare = (load("hearts").start(seed=5, log=log) for log in (True, False))
    assert bare.view(0) == logged.view(0)
    assert bare.resample(0, 1).view(0) == bare.view(0)
    assert bare.resample(0, 1).view(1) != bare.view(1)
    with pytest.raises(bulawa.SettingError, match="log"):
        bare.information(0)
