import random
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability
from pettingzoo.test import api_test

import bulawa
from bulawa.adapters.openspiel import as_game
from bulawa.adapters.pettingzoo import as_env


def test_cfr_finds_the_value_of_kuhn_poker(load):
    game = as_game(load("kuhn"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=0.001)
    assert exploitability.exploitability(game, policy) < 0.01


@pytest.mark.parametrize("name", ["grunwald", "warhammer", "leduc", "tic_tac_toe"])
def test_openspiel_accepts_the_game(load, name):
    pyspiel.random_sim_test(as_game(load(name)), num_sims=1, serialize=False, verbose=False)


# These warn of any observation that is a dictionary with a mask, but in PettingZoo's own games.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy", "ignore:Observation space for")
@pytest.mark.parametrize("name", ["grunwald", "warhammer", "hearts", "tic_tac_toe"])
def test_pettingzoo_accepts_the_game(load, name):
    env = as_env(load(name))
    env.reset(seed=1)
    for agent in env.agents:
        env.action_space(agent).seed(1)
    api_test(env, num_cycles=60)


@pytest.mark.parametrize(
    ("name", "least", "most", "length", "actions"),
    [("kuhn", -2, 2, 3, 2), ("leduc", -13, 13, 8, 3)],
)
def test_a_small_game_declares_what_its_peer_does(load, name, least, most, length, actions):
    game = as_game(load(name))
    assert (game.min_utility(), game.max_utility()) == (least, most)
    assert (game.max_game_length(), game.num_distinct_actions()) == (length, actions)
    assert game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM


@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four", "leduc", "goofspiel", "hearts"])
def test_a_move_keeps_its_number(load, name):
    env, generator = as_env(load(name)), random.Random(1)
    pairs = set()
    for seed in range(5):
        env.reset(seed=seed)
        while env.legal:
            mask = env.observe(env.agent_selection)["action_mask"]
            assert set(np.flatnonzero(mask)) == set(env.legal)
            assert list(env.legal.values()) == env.position.moves()
            pairs |= {(number, str(move)) for number, move in env.legal.items()}
            env.step(generator.choice(list(env.legal)))
        assert list(env.rewards.values()) == env.position.returns
    assert len(pairs) == len(dict(pairs)) == len({text for _, text in pairs})


def test_an_observation_counts_what_the_player_sees(load):
    env = as_env(load("kuhn"))
    env.reset(seed=3)
    hand = next(z for z in env.position.view(0)["zones"] if z["name"] == "hand")["pieces"]
    row = env.observe("player_0")["observation"]
    assert {label: n for label, n in zip(env.observations.labels, row, strict=True) if n} == {
        ("seat", 0): 1,
        ("to_move", 0): 1,
        ("stake", 0): 1,
        ("stake", 1): 1,
        ("pack", None, None, "Card", None): 1,
        ("hand", 0, None, "Card", hand[0]["name"]): 1,
        ("hand", 1, None, "Card", None): 1,
    }
    assert not env.observe("player_1")["action_mask"].any()


@pytest.mark.parametrize("action", [4, 9, -1, 10**9, None, "claim a1", 1.5])
def test_an_illegal_action_changes_nothing_in_pettingzoo(load, action):
    env = as_env(load("tic_tac_toe"))
    env.step(4)
    before = env.position.information(1)
    with pytest.raises(bulawa.IllegalMove, match=r"not legal here; these are: 0 \(claim a1\)"):
        env.step(action)
    assert (env.agent_selection, env.position.information(1)) == ("player_1", before)


def test_an_illegal_action_changes_nothing_in_openspiel(load):
    state = as_game(load("tic_tac_toe")).new_initial_state().child(4)
    before = str(state)
    with pytest.raises(bulawa.IllegalMove, match="action 4 is not legal"):
        state.apply_action(4)
    assert (state.history(), str(state)) == ([4], before)


def test_openspiel_can_resample(load):
    state = as_game(load("kuhn")).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    sampler = random.Random(1).random
    twins = [state.resample_from_infostate(0, sampler) for _ in range(20)]
    assert {each.information_state_string(0) for each in twins} == {
        state.information_state_string(0)
    }
    assert len({each.information_state_string(1) for each in twins}) == 2


def test_moves_beyond_the_spare_numbers_are_an_error(written):
    game = written("action bid(amount from 1 to 40): you win\nplay:\n  each player: one of bid")
    assert len(as_env(game, spare=9).legal) == 40
    with pytest.raises(bulawa.SettingError, match="spare=9"):
        as_env(game, spare=8)


@pytest.mark.parametrize(("adapter", "needs"), [("openspiel", "pyspiel"), ("pettingzoo",) * 2])
def test_a_missing_package_names_the_extra(monkeypatch, adapter, needs):
    monkeypatch.setitem(sys.modules, needs, None)
    monkeypatch.delitem(sys.modules, f"bulawa.adapters.{adapter}")
    monkeypatch.delattr(bulawa.adapters, adapter)
    with pytest.raises(ImportError, match=r"bulawa\[rl\]"):
        getattr(bulawa.adapters, adapter)
