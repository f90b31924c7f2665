"""How `cards print` grows with the cards, start-up and checking included.

The aims: an army in about three seconds, and 1,000 cards in at most proportionally more, under
500 MB. Every card is different. The peer is `check` on the same sheet.
"""

import tempfile
from pathlib import Path

from benchmarks.sheets import measure, write_sheet

ARMY, MANY = 40, 1000


def main() -> None:
    measure("check", "grunwald")
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for cards, suffix in ((ARMY, ".pdf"), (MANY, ".pdf"), (ARMY, ".png")):
            sheet = write_sheet(Path(folder, "cards.csv"), cards)
            output = sheet.with_suffix(suffix)
            check, _ = measure("check", sheet)
            seconds, memory = measure("cards", "print", sheet, "--lang", "pl", "-o", output)
            times.append(seconds)
            print(
                f"{cards} cards to {suffix}: {seconds:.2f} s, {seconds / check:.1f} times check, "
                f"{memory} MB; the file has {output.stat().st_size // 1000} kB"
            )
    print(f"{MANY // ARMY} times the cards take {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
