"""How strong the bots are, and how long they think. An argument multiplies the numbers of games."""

import sys
import time
from itertools import permutations
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import bulawa
from bulawa.bots.backend import native_for
from interpreter.native.matches import Seat

RANDOM, GREEDY = Seat("random"), Seat("greedy")
DUELS = {
    "grunwald": [
        (GREEDY, RANDOM, 200),
        (Seat("mcts", 12), RANDOM, 100),
        (Seat("mcts", 12), GREEDY, 100),
        (Seat("mcts", 100), Seat("mcts", 12), 40),
    ],
    "warhammer": [
        (GREEDY, RANDOM, 48),
        (Seat("mcts", 12), RANDOM, 24),
        (Seat("mcts", 12), GREEDY, 48),
    ],
}


def duel(name, game, one, other, games):
    """Each pairing of armies is played from both seats, on the same seed."""
    engine = game._engine(2)
    native, pairings = native_for(engine), list(permutations(range(len(game.armies)), 2))
    margins, began = [], time.process_time()
    for number in range(games):
        seed, seat = divmod(number, 2)
        start = engine.lay_out(pairings[seed % len(pairings)], logged=False)
        [played] = native.play_games(start, [other, one] if seat else [one, other], [seed])
        margins.append(played.returns[seat] - played.returns[1 - seat])
    print(
        f"{name}: {one.bot} {one.iterations} wins {sum(each > 0 for each in margins)} and draws "
        f"{margins.count(0)} of {games} against {other.bot} {other.iterations}; "
        f"{1000 * (time.process_time() - began) / games:.0f} ms a game",
        flush=True,
    )


def thinking(name, game, native):
    """The default budget, at decisions spread over a game."""
    state, guide, seconds = game.start(1), bulawa.bot("greedy"), []
    bot = bulawa.bot("mcts", native=native)
    bot.prepare(state)
    while not state.is_over and len(seconds) < 12:
        if len(state.moves()) > 1 and state.decisions % 11 == 0:
            began = time.process_time()
            bot.choose(state)
            seconds.append(time.process_time() - began)
        state.play(guide.choose(state))
    print(
        f"{name}: by default mcts takes {sum(seconds) / len(seconds):.2f} s a move, and at most "
        f"{max(seconds):.2f} s, {'natively' if native else 'in Python'} (target about 1 s)",
        flush=True,
    )


if __name__ == "__main__":
    times = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    for name, duels in DUELS.items():
        game = bulawa.load(name)
        for one, other, games in duels:
            duel(name, game, one, other, games * times)
        thinking(name, game, native=True)
        thinking(name, game, native=False)
