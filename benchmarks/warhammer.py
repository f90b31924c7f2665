"""Random play of Warhammer Wars in the interpreter, through the public API, on one core.

The peer is OpenSpiel's hand-written Python tic-tac-toe, timed in the same run. It is a far smaller
game, and serves to compare one machine's figures with another's.
"""

import random
import time
import tracemalloc
from itertools import count

import bulawa

SECONDS = 5.0
TARGET = 7_000


def start(game: bulawa.Game, players: int, seed: int) -> bulawa.State:
    armies = [game.armies[(seed + seat) % len(game.armies)] for seat in range(players)]
    return game.start(seed=seed, players=players, armies=armies, log=False)


def play(state: bulawa.State, chooser: random.Random) -> int:
    while not state.is_over:
        state.play(chooser.choice(state.moves()))
    return state.decisions


def rate(game: bulawa.Game, players: int) -> tuple[float, float]:
    """Decisions a second, and decisions a game."""
    start(game, players, 0)
    chooser, decisions, began = random.Random(0), 0, time.process_time()
    for games in count(1):
        decisions += play(start(game, players, games), chooser)
        if (spent := time.process_time() - began) >= SECONDS:
            break
    return decisions / spent, decisions / games


def slowest_menu(game: bulawa.Game) -> float:
    """The longest that it takes, in one game of four, to play a move and spell out the next."""
    state, chooser, slowest = start(game, 4, 0), random.Random(0), 0.0
    while not state.is_over:
        move, began = chooser.choice(state.moves()), time.process_time()
        state.play(move)
        list(map(str, state.moves()))
        slowest = max(slowest, time.process_time() - began)
    return slowest


def peak_megabytes() -> float:
    """What Python allocates to load the game and to play it with four players."""
    tracemalloc.start()
    play(start(bulawa.load("warhammer"), 4, 0), random.Random(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def peer_rate() -> float | None:
    try:
        import pyspiel
        from open_spiel.python.games import tic_tac_toe  # noqa: F401
    except ImportError:
        return None
    game, chooser = pyspiel.load_game("python_tic_tac_toe"), random.Random(0)
    decisions, began = 0, time.process_time()
    while (spent := time.process_time() - began) < SECONDS / 2:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chooser.choice(state.legal_actions()))
            decisions += 1
    return decisions / spent


def main() -> None:
    print(f"peak allocation, four players: {peak_megabytes():.0f} MB")
    game, peer = bulawa.load("warhammer"), peer_rate()
    if peer:
        print(f"OpenSpiel's Python tic-tac-toe: {peer:,.0f} decisions a second")
    for players in game.players:
        speed, length = rate(game, players)
        ratio = f", {speed / peer:.2f} of the peer" if peer else ""
        target = f" (target {TARGET:,})" if players == 2 else ""
        print(f"{players} players: {speed:,.0f} decisions a second{target}{ratio}", end="")
        print(f"; {length:,.0f} decisions a game")
    print(f"slowest menu, four players: {1000 * slowest_menu(game):.1f} ms")


if __name__ == "__main__":
    main()
