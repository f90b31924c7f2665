"""How `check` grows with the cards in a sheet, start-up included.

The aims: 200 cards in about two seconds, and 2,000 in at most ten times that, under 300 MB. The
peer is `check` on the game alone.
"""

import csv
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import openpyxl

ROOT = Path(__file__).resolve().parent.parent
HEADER = ["Armia", "Typ", "Nazwa", "Miecze", "Buławy", "Karty", "Słowa kluczowe", "Tekst"]
# Runs a command, and prints its own peak memory last. Windows has no such figure.
PROBE = """
import atexit, sys
def report():
    try:
        import resource
    except ImportError:
        return print(0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(peak // (2**20 if sys.platform == "darwin" else 2**10))
atexit.register(report)
from bulawa.cli import main
main()
"""


def rows(cards: int) -> list[list[object]]:
    """Model-written armies of 40 cards, in which no two texts are the same."""
    units = cycle(
        [
            "Ten oddział ma +{n} <MIECZY> na środkowym polu.",
            "Wrogie oddziały na tym polu mają -{n} <MIECZY>.",
            "+{n} <MIECZY> przeciwko PIECHOCIE.",
        ]
    )
    found: list[list[object]] = [list(HEADER)]
    for number in range(cards):
        army, name, n = f"Armia {number // 40}", f"Karta {number}", 10 * number + 5
        if number % 40 < 6:
            text = f"Twoje oddziały SZLACHTY otrzymują +{n} <MIECZY>."
            found.append([army, "Dowódca", name, None, 6, 3, None, text])
        elif number % 40 < 32:
            found.append([army, "Oddział", name, 3, 2, None, "SZLACHTA", next(units).format(n=n)])
        else:
            text = f"Do końca tury twoja PIECHOTA ma +{n} <MIECZY>."
            found.append([army, "Taktyka", name, None, 1, None, None, text])
    return found


def write_sheet(path: Path, cards: int) -> Path:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows(cards))
    else:
        book = openpyxl.Workbook()
        for row in rows(cards):
            book.worksheets[0].append(row)
        book.save(path)
    return path


def measure(*words: object) -> tuple[float, int]:
    """The seconds and the megabytes that a command takes."""
    start = time.perf_counter()
    command = [sys.executable, "-c", PROBE, *map(str, words)]
    done = subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start, int(done.stdout.split()[-1])


def main() -> None:
    measure("check", "grunwald")
    alone, memory = measure("check", "grunwald")
    print(f"the game alone: {alone:.2f} s, {memory} MB")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".csv", ".xlsx"):
            times = []
            for cards in (200, 2000):
                sheet = write_sheet(Path(folder, "cards" + suffix), cards)
                seconds, memory = measure("check", "grunwald", "--with", sheet)
                times.append(seconds)
                ratio = f"{seconds / alone:.1f} times the game alone"
                print(f"{cards} cards in {suffix}: {seconds:.2f} s, {ratio}, {memory} MB")
            print(f"  ten times the cards take {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
