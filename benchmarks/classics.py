"""The figures that the classics share with OpenSpiel and that take too long for the tests."""

import random
import statistics
import sys
from fractions import Fraction
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from open_spiel.python.algorithms import cfr, expected_game_score

import bulawa
from bulawa.adapters.openspiel import as_game


def tic_tac_toe():
    informations = [set(), set()]

    def walk(state):
        if state.is_over:
            return 1, Fraction(state.returns[0])
        informations[state.to_move].add(state.information(state.to_move))
        ends, total, moves = 0, 0, state.moves()
        for move in moves:
            child = state.copy()
            child.play(move)
            count, value = walk(child)
            ends, total = ends + count, total + value
        return ends, total / len(moves)

    ends, value = walk(bulawa.load("tic_tac_toe").start())
    first, second = map(len, informations)
    print(f"tic-tac-toe: {ends:,} histories, {first:,} + {second:,} information states, {value}")
    return (ends, first, second, value) == (255_168, 180_361, 114_417, Fraction(187, 630))


def hearts(games=5000):
    game, generator, means = bulawa.load("hearts"), random.Random(1), []
    for seed in range(games):
        state, legal = game.start(seed, log=False), 0
        while moves := state.moves():
            legal += len(moves)
            state.play(generator.choice(moves))
        assert state.decisions == 52
        means.append(legal / 52)
    mean, error = statistics.fmean(means), statistics.stdev(means) / games**0.5
    print(f"hearts: {mean:.3f} ± {error:.3f} legal moves a decision (OpenSpiel: 3.471 ± 0.002)")
    return abs(mean - 3.471) < 3 * (error**2 + 0.002**2) ** 0.5


def kuhn():
    game = as_game(bulawa.load("kuhn"))
    solver = cfr.CFRSolver(game)
    for _ in range(300):
        solver.evaluate_and_update_policy()
    policies = [solver.average_policy()] * 2
    value = expected_game_score.policy_value(game.new_initial_state(), policies)[0]
    print(f"kuhn: plain CFR reaches {value:.5f} (the value is {-1 / 18:.5f})")
    return abs(value + 1 / 18) < 0.001


if __name__ == "__main__":
    sys.exit(None if all([tic_tac_toe(), hearts(), kuhn()]) else "a figure is not OpenSpiel's")
