"""How `bulawa simulate` scales, on a machine with two free cores.

The aims: 1.8 times the rate on two cores, memory that is under 300 MB a process and flat in the
number of games, and a default report on a new army in about a minute. That last figure takes its
minute, so it is measured only with --report.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GAMES = 3_000


def simulate(*arguments: object, cache: str | None = None) -> tuple[dict, float | None]:
    """The command's JSON, and the peak megabytes of its largest process where the system tells."""
    command = [sys.executable, "-m", "bulawa", "simulate", *map(str, arguments), "--format", "json"]
    environment = {**os.environ, **({"XDG_CACHE_HOME": cache} if cache else {})}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as process:
        result = json.load(process.stdout)
        if not hasattr(os, "wait4"):
            return result, None
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
    return result, peak / (1e6 if sys.platform == "darwin" else 1e3)


def cores() -> None:
    simulate("grunwald", "--games", 2)  # Compiles, so that the compiler is in no figure.
    one, two = (simulate("grunwald", "--games", GAMES, "--jobs", jobs)[0] for jobs in (1, 2))
    assert (one["wins"], one["decisions"]) == (two["wins"], two["decisions"])
    rates = [GAMES / each["seconds"] for each in (one, two)]
    print(f"Grunwald, greedy, {one['engine']}: {rates[0]:,.0f} games a second on one core,")
    print(f"  {rates[1]:,.0f} on two: {rates[1] / rates[0]:.2f} times (target 1.8)")


def memory() -> None:
    for games in (10_000, 100_000):
        _, peak = simulate("grunwald", "--seat", "random", "--games", games, "--jobs", 2)
        shown = "unknown on this system" if peak is None else f"{peak:.0f} MB (target 300)"
        print(f"largest process, {games:,} games: {shown}")


def report() -> None:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        result, _ = simulate(
            *("grunwald", "--with", "examples/legnica.csv", "--army", "Śląsk", "--jobs", 2),
            *("--report", Path(folder, "report.html")),
            cache=folder,
        )
        seconds = time.perf_counter() - began
    worths = [card["worth"] for card in result["cards"] if card["worth"]]
    margin = 50 * sum(each["high"] - each["low"] for each in worths) / len(worths)
    print(f"default report on Śląsk, with nothing cached: {seconds:.0f} s (target about 60),")
    print(f"  {result['seconds']:.0f} s of it play: {result['games']:,} games", end="")
    print(f" and {result['replays']:,} replays; a card's worth to within {margin:.1f} points")


if __name__ == "__main__":
    for measure in [report] if "--report" in sys.argv else [cores, memory]:
        measure()
