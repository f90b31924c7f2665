"""The interpreter through the public API: its speed, the cost of a copy, and its memory."""

import gc
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import open_spiel.python.games  # noqa: F401  (registers python_tic_tac_toe)
import pyspiel

import bulawa

ROUNDS = 5
generator = random.Random(1)


def our_game(game):
    state, uniform = game.start(generator.getrandbits(32)), generator.random
    while not state.is_over:
        moves = state.moves()
        state.play(moves[int(uniform() * len(moves))])
    return state.decisions


def peer_game(game):
    state, uniform = game.new_initial_state(), generator.random
    while state.current_player() >= 0:
        actions = state.legal_actions()
        state.apply_action(actions[int(uniform() * len(actions))])
    return state.move_number()


def rate(work, seconds=0.4):
    """What `work` returns, summed for each second of processor time."""
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        done += sum(work() for _ in range(5))
    return done / spent


def best_rates(*works):
    """They take turns, so that a busy moment of the machine falls on all alike."""
    rounds = [[rate(work) for work in works] for _ in range(ROUNDS)]
    return [max(column) for column in zip(*rounds, strict=True)]


def against_the_peer():
    ours, peer = bulawa.load("tic_tac_toe"), pyspiel.load_game("python_tic_tac_toe")
    mine, theirs = best_rates(lambda: our_game(ours), lambda: peer_game(peer))
    print(
        f"tic-tac-toe: {mine:,.0f} decisions a second, python_tic_tac_toe {theirs:,.0f}: "
        f"{mine / theirs:.2f} times (target 1)"
    )


def speed_and_copies(name, target):
    game = bulawa.load(name)
    state, states = game.start(1), []
    while not state.is_over:
        states.append(state.copy())
        state.play(generator.choice(state.moves()))
    moves, early, late = best_rates(
        lambda: our_game(game), lambda: bool(states[0].copy()), lambda: bool(states[-1].copy())
    )
    print(
        f"{name}: {moves:,.0f} decisions a second (target {target:,}); a copy costs "
        f"{moves / early:.2f} moves at the start, {moves / late:.2f} after {len(states)} decisions"
    )


def memory():
    game, blocks = bulawa.load("grunwald"), []
    for count in (100, 2000):
        for _ in range(count):
            our_game(game)
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    print(f"grunwald: {blocks[0]:,} live objects after 100 games, {blocks[1]:,} after 2,000 more")


if __name__ == "__main__":
    against_the_peer()
    speed_and_copies("grunwald", 20_000)
    speed_and_copies("warhammer", 7_000)
    memory()
