"""The native engine: playouts against OpenSpiel's C++ and our interpreter, compiling, two cores,
and memory. It needs g++ and the extra `rl`."""

import ctypes
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import pyspiel

import bulawa
from interpreter.native.engine import Native
from interpreter.native.matches import Seat
from interpreter.state import Status

# OpenSpiel's name, and the action that its games start after. Its hearts asks which way to pass.
PEERS = {
    "tic_tac_toe": ("tic_tac_toe", -1),
    "connect_four": ("connect_four", -1),
    "leduc": ("leduc_poker", -1),
    "hearts": ("hearts(pass_cards=false)", 0),
}


def peer_loop(folder):
    site, built = Path(pyspiel.__file__).parent, folder / "loop.so"
    folders = (site, site / "open_spiel" / "abseil-cpp", site / "open_spiel" / "json" / "include")
    source = Path(__file__).with_name("openspiel_loop.cc")
    flags = ["-std=c++20", "-O3", "-DNDEBUG", "-shared", "-fPIC", *(f"-I{n}" for n in folders)]
    subprocess.run(["g++", *flags, source, pyspiel.__file__, "-o", built], check=True)
    return ctypes.CDLL(str(built)).play_at_random


def rates(play):
    """Games and decisions for each second of processor time. `play(games)` gives the decisions."""
    games = 2
    while True:
        start = time.process_time()
        decisions = play(games)
        if (spent := time.process_time() - start) > 0.15:
            return games / spent, decisions / spent
        games *= 3


def best_rates(*plays):
    """They take turns, so that a busy moment of the machine falls on all alike."""
    rounds = [[rates(play) for play in plays] for _ in range(3)]
    return [max(column) for column in zip(*rounds, strict=True)]


def compiled(name, folder):
    state = bulawa.load(name).start(0)
    engine, before = state._engine, sum(os.times()[:4])
    native = Native(engine.plan, folder)
    seconds = sum(os.times()[:4]) - before
    return engine, native, engine.lay_out(state._start.armies, logged=False), seconds


def against_openspiel(name, folder, loop):
    _, native, start, _ = compiled(name, folder)
    peer, opening = PEERS[name]
    ours, theirs = best_rates(
        lambda games: native.play_at_random(start, 0, games)[0],
        lambda games: loop(peer.encode(), opening, games),
    )
    print(
        f"{name}: {ours[0]:,.0f} games a second, OpenSpiel {theirs[0]:,.0f}: "
        f"{ours[0] / theirs[0]:.1f} times (target 1, goal 3); "
        f"{ours[1] / ours[0]:.1f} and {theirs[1] / theirs[0]:.1f} decisions a game"
    )


def interpreted(engine, start, games):
    """Playouts as a search makes them: with no log and no memory."""
    uniform, decisions = random.Random(1).random, 0
    for seed in range(games):
        s = start.copy()
        s.doubt, s.generator = [], seed
        engine.begin(s, engine.program.main)
        while s.status == Status.DECISION:
            engine.play(s, int(uniform() * len(s.moves)))
        decisions += s.decisions
    return decisions


def against_the_interpreter(name, folder):
    engine, native, start, seconds = compiled(name, folder)
    ours, slow = best_rates(
        lambda games: native.play_at_random(start, 0, games)[0],
        lambda games: interpreted(engine, start, games),
    )
    print(
        f"{name}: {ours[1]:,.0f} decisions a second, the interpreter {slow[1]:,.0f}: "
        f"{ours[1] / slow[1]:.0f} times (target 50); first compile {seconds:.1f} s (target 10)"
    )
    return native, start, int(ours[0])


def two_cores(native, start, games):
    def elapsed(threads):
        began = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda seed: native.play_at_random(start, seed, games), range(threads)))
        return time.perf_counter() - began

    one, two = (min(elapsed(threads) for _ in range(3)) for threads in (1, 2))
    print(f"two cores: {2 * one / two:.2f} times the rate of one (target 1.8)")


def memory(native, start):
    peaks = []
    for games in (20, 400):
        native.play_many(start, [Seat("greedy")] * 2, range(games))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    print(
        f"warhammer: this process peaks at {peaks[0]:.0f} MB after 20 games between bots, "
        f"and at {peaks[1]:.0f} MB after 400 more (target 300, flat)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        loop = peer_loop(folder)
        for name in PEERS:
            against_openspiel(name, folder, loop)
        native, start, rate = against_the_interpreter("grunwald", folder)
        two_cores(native, start, rate // 2)
        memory(*against_the_interpreter("warhammer", folder)[:2])
