"""How well the bots play, and that they play fair."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import bulawa
from bulawa.bots.backend import native_for
from bulawa.bots.player import Player
from interpreter.faults import Fault
from interpreter.native import tables
from interpreter.native.matches import Seat

load = cache(bulawa.load)


def share_won(name, one, other, games):
    """Half of the games are played from each seat."""
    engine = load(name)._engine(2)
    start, won = engine.lay_out([0, 1] if engine.program.armies else [None, None]), 0
    for seat, seats in enumerate(([one, other], [other, one])):
        for game in native_for(engine).play_games(start, seats, range(games // 2)):
            won += game.returns[seat] > game.returns[1 - seat]
    return won / games


@pytest.mark.parametrize("name", ["grunwald", "warhammer", "connect_four"])
def test_mcts_beats_random_in_nine_games_of_ten(name):
    iterations = 200 if name == "connect_four" else 6
    assert share_won(name, Seat("mcts", iterations), Seat("random"), 20) >= 0.9


def test_at_grunwald_greedy_beats_random_and_a_small_search_beats_greedy():
    assert share_won("grunwald", Seat("greedy"), Seat("random"), 40) >= 0.9
    assert share_won("grunwald", Seat("mcts", 12), Seat("greedy"), 60) >= 0.7


@pytest.mark.parametrize("seat", [0, 1])
def test_mcts_loses_tic_tac_toe_to_no_line_of_play(seat):
    pending, ends = [load("tic_tac_toe").start(0)], []
    while pending:
        state = pending.pop()
        if state.is_over:
            ends.append(state.returns[seat])
            continue
        for move in [bulawa.bot("mcts").choose(state)] if state.to_move == seat else state.moves():
            pending.append(state.copy())
            pending[-1].play(move)
    assert len(ends) > 50 and min(ends) == 0


@pytest.mark.parametrize("native", [True, False])
def test_greedy_takes_a_win_even_without_an_estimate(native):
    state = load("connect_four").start(0)
    for column in "121317":
        state.play(f"drop {column}")
    assert str(bulawa.bot("greedy", native=native).choose(state)) == "drop 1"


@pytest.mark.parametrize("bot", ["greedy", "mcts"])
@pytest.mark.parametrize("name", ["grunwald", "warhammer", "hearts", "leduc", "goofspiel"])
def test_a_choice_depends_only_on_the_seed_and_the_seats_information(name, bot):
    chance, differed, seed = random.Random(1), 0, 0
    while differed < 25:
        state = load(name).start(seed := seed + 1)
        assert seed < 50
        while not state.is_over and state.decisions < 150:
            if len(state.moves()) > 1 and chance.random() < 0.3:
                twin = state.resample(state.to_move, chance.getrandbits(32))
                differed += twin._s.card != state._s.card or twin._s.zones != state._s.zones
                choices = {str(bulawa.bot(bot, seed, 8).choose(each)) for each in (state, twin)}
                assert len(choices) == 1
            state.play(chance.choice(state.moves()))


@pytest.mark.parametrize("native", [True, False])
def test_choosing_changes_nothing_and_works_with_explicit_chance(native):
    state = load("leduc").start(explicit_chance=True)
    while state.is_chance:
        state.play(state.outcomes()[0][0])
    before = [(state.view(seat), state.information(seat)) for seat in (0, 1)]
    assert bulawa.bot("mcts", 0, 50, native=native).choose(state) in state.moves()
    assert [(state.view(seat), state.information(seat)) for seat in (0, 1)] == before


def test_threads_do_not_disturb_each_other():
    state = load("hearts").start(1)
    for _ in range(4):
        state.play(state.moves()[0])

    def choice(seed):
        return str(bulawa.bot("mcts", seed, 300).choose(state))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(choice, range(16))) == list(map(choice, range(16)))


@pytest.mark.parametrize("native", [True, False])
def test_a_move_or_an_estimate_that_faults_does_not_stop_a_search(tmp_path, native):
    path = tmp_path / "trap.rules"
    path.write_text(
        'language 1\ngame "Trap" for 2 players\nthe table has:\n  pot: number\n'
        "play:\n  players take turns: one of share, wait, take\n"
        "rule estimate(player) = 1 / pot\n"
        "action share: gain 1 / pot pot\naction wait: the game is drawn\n"
        "action take:\n  gain 1 pot\n  you win\n"
    )
    assert (
        str(bulawa.bot("mcts", 0, 20, native=native).choose(bulawa.load(path).start(0))) == "take"
    )


def test_a_loop_that_pays_ends_as_a_fault_and_is_not_searched_to_the_last(tmp_path):
    path = tmp_path / "mint.rules"
    path.write_text(
        'language 1\ngame "Mint" for 2 players\neach player has:\n  coins: number\n'
        "play:\n  players take turns: any number of mint\n"
        "rule estimate(player) = your coins - 1000 * coins of opponent\n"
        "action mint: gain 1 coins\n"
    )
    engine = bulawa.load(path)._engine(2)
    start = engine.lay_out([None, None])
    [played] = native_for(engine).play_games(start, [Seat("mcts", 4)] * 2, [0])
    assert played.fault.code == "endless-game"
    engine.begin(start, engine.program.main)
    start.decisions = 50_000
    for native in (True, False):
        assert Player("mcts", 0, 10**8, native=native).position(engine, start) == 0


@pytest.mark.parametrize("iterations", [0, -1, 2.5, "many", 10**12])
def test_a_budget_that_cannot_be_is_refused(iterations):
    with pytest.raises(bulawa.SettingError, match="whole number from 1 to 100,000,000"):
        bulawa.bot("mcts", iterations=iterations)


def test_an_unknown_bot_is_refused_with_those_there_are():
    with pytest.raises(bulawa.SettingError, match="random, greedy, mcts"):
        bulawa.bot("clever")


def test_no_bot_moves_when_nobody_is_to_move():
    with pytest.raises(bulawa.IllegalMove):
        bulawa.bot("mcts").choose(load("leduc").start(explicit_chance=True))


def test_a_state_that_is_too_large_for_c_is_searched_in_python(monkeypatch):
    monkeypatch.setattr(tables, "_MOST_NUMBERS", 20)
    game = bulawa.load("leduc")
    state = game.start(1)
    with pytest.raises(Fault) as raised:
        native_for(game._engine(None)).table(state._s)
    assert raised.value.code == "too-many-elements"
    for seed in range(5):
        bots = [bulawa.bot("mcts", seed, 20, native=native) for native in (True, False)]
        assert bots[0].choose(state) == bots[1].choose(state)
