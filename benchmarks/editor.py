"""How soon diagnostics follow an edit of an expansion, through a real client.

The aim is about 200 ms. The peer is `bulawa check` on the same file, started afresh.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.editor.client import ROOT, Editor

EDITS = 9
TEXTS = (
    "Ten oddział ma +{} ⚔ na środkowym polu.",
    "Twoja PIECHOTA otrzymuje +{} ⚔.",
    "+{} ⚔ za każdy inny twój oddział na tym polu.",
)


def expansion(units: int) -> str:
    """A model-written army, in which every unit has a text of its own."""
    lines = [
        'expansion "Benchmark" of grunwald',
        'army "Benchmark":',
        '  6 x Commander "Chief": maces 5, draw 3',
        '  2 x Tactic "Bluf"',
    ]
    for number in range(units):
        lines += [
            f'  Unit "Unit {number}": swords 2, cost 2',
            f'    text pl "{TEXTS[number % len(TEXTS)].format(number + 1)}"',
        ]
    return "\n".join(lines) + "\n"


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def measure(path: Path, units: int) -> None:
    text = expansion(units)
    path.write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "bulawa", "check", str(path)]
    check = milliseconds(lambda: subprocess.run(command, cwd=ROOT, check=True, capture_output=True))
    editor = Editor()
    print(f"An expansion of {units} cards (bulawa check: {check:.0f} ms)")
    print(f"  opening it: {milliseconds(lambda: editor.type(path, text).diagnostics()):.0f} ms")

    def edit(old: str, new: str, mistakes: int) -> None:
        changed = text.replace(old, new, 1)
        assert len(editor.type(path, changed).diagnostics()) == mistakes

    def complete(number: int) -> None:
        assert editor.type(path, text.replace("+1 ⚔ na", f"+{number} ⚔ n‸", 1)).completions()
        editor.diagnostics()

    trials: dict[str, Callable[[int], None]] = {
        "a card's text": lambda number: edit("+1 ⚔", f"+{900 + number} ⚔", 0),
        "a card's name": lambda number: edit("Chief", f"Chief {number}", 0),
        "a misspelt field": lambda number: edit("maces 5", f"macs {number}", 1),
        "a half-typed text": lambda number: edit("+1 ⚔ na środkowym polu.", f"+{number} ⚔ za", 1),
        "completion, then diagnostics": complete,
    }
    for name, trial in trials.items():
        times = [milliseconds(lambda: trial(n)) for n in range(EDITS)]  # noqa: B023
        median = statistics.median(times)
        print(f"  {name}: {median:.0f} ms, worst {max(times):.0f}; {median / check:.2f} of check")
    editor.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for size in (40, 200):
            measure(Path(folder) / "benchmark.rules", size)
