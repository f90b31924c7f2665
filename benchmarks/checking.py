"""How long `bulawa check` takes from start to finish, and how that grows with the cards.

The aims: about a second for Grunwald, and at most ten times the time for ten times the cards. The
peer is an empty Python program, started in the same way.
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from bulawa import checking  # noqa: E402

RUNS = 3


def command_seconds(*arguments: str, cache: str) -> float:
    """The best of a few runs, with the bytecode cached as in an installed copy."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def expansion(cards: int) -> str:
    """Model-written cards, each with an override of its own, a standing one and an event."""
    lines = ['expansion "Benchmark" of kuhn', "rule worth(card) = 1"]
    for number in range(cards):
        lines += [
            f'Card "Card {number}": rank King',
            f"  add {number} to worth of this if your stake is at least 2",
            f"  subtract 1 from worth of card if stake of opponent is {number}",
            f"  after bet(you): gain {number} stake",
        ]
    return "\n".join(lines) + "\n"


def checking_seconds(folder: Path, cards: int) -> float:
    path = folder / f"cards_{cards}.rules"
    path.write_text(expansion(cards), encoding="utf-8")
    start = time.process_time()
    found = checking.check([path], {})
    assert not found, found[0]
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty = command_seconds("-c", "", cache=folder)
        print(f"an empty Python program: {empty:.2f} s")
        for game in ("kuhn", "grunwald", "warhammer"):
            seconds = command_seconds("-m", "bulawa", "check", game, cache=folder)
            print(f"bulawa check {game}: {seconds:.2f} s ({seconds / empty:.0f} times that)")
        gc.set_threshold(300_000)  # as the command line does
        checking_seconds(Path(folder), 1)
        few, many = (checking_seconds(Path(folder), cards) for cards in (200, 2_000))
        print(f"200 cards: {few:.2f} s of CPU; 2,000 cards: {many:.2f} s ({many / few:.1f} times)")


if __name__ == "__main__":
    main()
