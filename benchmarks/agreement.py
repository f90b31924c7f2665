"""Checks that the interpreter and the native engine agree. Any difference stops it.

With no option it plays 10,000 random games, shared among the bundled games and expansions.
The interpreter's half of that takes two or three minutes.
"""

import argparse
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import bulawa  # noqa: E402
from bulawa.library import bundled, scenario_files  # noqa: E402
from interpreter.native import compiler  # noqa: E402
from interpreter.native.engine import Native  # noqa: E402
from interpreter.native.matches import Seat  # noqa: E402
from tests.native import lockstep  # noqa: E402

# One game in so many is also compared after every move, with what the seats remember.
CLOSELY = 40


def whole_games(games, cache, options):
    loaded = {name: bulawa.load(name) for name in bundled()}
    engines = {
        f"{name} for {players}": game._engine(players)
        for name, game in loaded.items()
        for players in game.players[: 1 if bundled()[name].parent.name == "expansions" else None]
    }
    # The interpreter takes far longer over a large game, so that gets a smaller share.
    weights = {
        name: 1 / (60 + len(each.program.code.blocks)) ** 2.5 for name, each in engines.items()
    }
    left, total = games, 0
    for name in sorted(engines, key=weights.get):
        count = max(2, round(left * weights[name] / sum(weights.values())))
        left, total, _ = left - count, total + count, weights.pop(name)
        engine = engines[name]
        twin = lockstep.Lockstep(Native(engine.plan, cache, options))
        seats = [Seat("random")] * engine.program.players
        for seed in range(count):
            lockstep.compare_outcome(engine, twin.native, seats, seed)
        for seed in range(1 + count // CLOSELY):
            lockstep.compare_game(twin, seed)
        print(f"{name}: {count:,} games agree, and {twin.compared:,} single steps", flush=True)
    print(f"{total:,} games agree")


def scenarios(cache, options):
    files = [[path] for path in lockstep.runnable(ROOT / "tests" / "language")]
    files += [[path, *scenario_files(path)] for path in bundled().values()]
    programs = (each for names in files for each in lockstep.scenario_programs(names))
    steps = lockstep.compare_scenarios(programs, cache, options)
    print(f"the scenarios of {len(files)} games and test files agree, in {steps:,} steps")


def generated(armies, cache, options):
    for seed in range(armies):
        engine = lockstep.generated_engine(cache, seed, 20)
        twin = lockstep.Lockstep(Native(engine.plan, cache, options))
        for game in range(8):
            lockstep.compare_game(twin, game, [len(engine.program.armies) - 1] * 2)
        print(f"generated army {seed}: {twin.compared:,} steps agree", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--scenarios", action="store_true", help="also every scenario")
    parser.add_argument("--generated", type=int, default=0, help="also so many random armies")
    parser.add_argument("--sanitize", action="store_true", help="under ASan and UBSan (needs gcc)")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.sanitize and not asked.inside:
        sys.exit(lockstep.run_with_sanitizers(*sys.argv, "--inside").returncode)
    with tempfile.TemporaryDirectory() as folder:
        quick = lockstep.SANITIZED if asked.sanitize else lockstep.QUICK
        if asked.games:
            whole_games(asked.games, Path(folder), quick if asked.sanitize else compiler.OPTIMISED)
        if asked.scenarios:
            scenarios(Path(folder), quick)
        generated(asked.generated, Path(folder), quick)
