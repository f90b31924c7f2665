"""Checks rule files that are as large, in one way each, as the language's limits let them be.

    scripts/python benchmarks/limits.py [--share 0.1] [SHAPE ...]

Each runs in a process of its own, under a cap on memory and on processor time. It may be taken or
refused, but may not crash or reach a cap. `--share` shrinks them all, to show how the time grows.
"""

import argparse
import gc
import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bulawa import checking
from dsl import limits

MEMORY_BYTES = 2 * 2**30
GAME = """\
language 1
game "Limits" for 2 players
place Square: grid of 20 by 20
kind Card: power = 1
each player has:
  coins: number
  zone pack: deck, starts with Card
  zone field: in play
  zone camp: in play
the table has:
  zone board at each Square: in play
rule might(card) = power of card
phase turn(player): one of pass
action pass: do nothing
play:
  players take turns: turn
"""


def each(count, line):
    """`line` so many times, with its number for each @, and the next one for each ^."""
    return "".join(line.replace("@", str(n)).replace("^", str(n + 1)) for n in range(count))


def nested(depth, outer, innermost):
    for _ in range(depth):
        innermost = outer.replace("@", innermost)
    return innermost + "\n"


def in_a_step(count, line):
    return "step long(player):\n" + each(count, line) + "  one of pass\n"


PIECES = 'cards for each player:\n  1000 x Card "A"\n  1000 x Card "B"\n  500 x Card "C"\n'
CARDS = f'Card "{{power}}" for each power from 1 to {limits.CARDS}\n'
RULES, TYPES = limits.DECLARATIONS - 5, limits.TYPES - 5
# For each shape, its full size, and what it adds to the game at a given size.
SHAPES = {
    "scripts": (
        limits.CARDS,
        lambda n: each(
            n,
            'Card "C@"\n  add @ to might of this\n  add 1 to might of card if your coins is @\n'
            "  after pass(you): gain @ coins\n",
        ),
    ),
    "long scripts": (
        limits.CARDS,
        lambda n: (
            f'Card "{{power}}" for each power from 1 to {n}\n  after pass:\n'
            + each(1_000, "    gain @ coins\n")
        ),
    ),
    "wide scripts": (
        limits.CARDS,
        lambda n: (
            f'Card "{{power}}" for each power from 1 to {n}\n'
            f"  add sum of [{each(900, '@, ')}1] to might of this\n"
        ),
    ),
    "actions of cards": (
        limits.CARDS,
        lambda n: each(n, 'Card "C@"\n  action use alongside pass:\n    once per turn\n'),
    ),
    "keywords": (RULES, lambda n: CARDS + each(n, "keyword K@:\n  add 1 to might of this\n")),
    "granted keywords": (
        RULES,
        lambda n: CARDS + each(n, "keyword K@:\n  add 1 to might\ngrant K@ to card\n"),
    ),
    "namesakes": (RULES, lambda n: each(n, 'army "A@":\n  Card "C": power @\n  Card "D"\n')),
    "lists of cards": (2_500, lambda n: each(n, 'cards for each player:\n  Card "C@"\n')),
    "armies": (
        RULES,
        lambda n: each(n, 'army "A@":\n  add 1 to might if your army is "A@"\n'),
    ),
    "wordings": (50_000, lambda n: 'Card "C"\n' + each(n, '  name l@ "N"\n')),
    "words": (
        20_000,
        lambda n: each(n, 'invariant "i@": yes\n') + "words pl:\n" + each(n, '  x@: "y"\n'),
    ),
    "values": (TYPES, lambda n: each(n, "values V@: v@\n" + "add number of cards to might\n" * 20)),
    "rules": (RULES, lambda n: each(n, "rule r@(card) = might of card + @\n")),
    "calls": (
        RULES,
        lambda n: (
            each(n, "step s@(card):\n" + "  s^(card)\n" * 20)
            + f"step s{n}(card): gain might of card coins\n"
        ),
    ),
    "ended phases": (
        RULES,
        lambda n: each(n, "phase p@:\n  p^\n  end this p@\n") + f"phase p{n}: do nothing\n",
    ),
    "statements": (24_000, lambda n: in_a_step(n, "  gain @ coins\n")),
    "decisions": (30_000, lambda n: in_a_step(n, "  one of pass\n")),
    "loops": (7_000, lambda n: in_a_step(n, "  for each player: one of pass\n")),
    "choices": (30_000, lambda n: in_a_step(n, "  choose card\n")),
    "names": (12_000, lambda n: in_a_step(n, "  let v@ = your coins\n  one of pass\n")),
    "branches": (
        30_000,
        lambda n: (
            "step s(player):\n  if no: stop\n" + each(n, "  otherwise if your coins is @: stop\n")
        ),
    ),
    "overrides": (30_000, lambda n: each(n, "add @ to might\n")),
    "variables": (
        RULES,
        lambda n: "each Square has:\n" + each(n, "  v@: number, cleared each turn\n"),
    ),
    "variables of pieces": (
        RULES,
        lambda n: PIECES + "each Card has:\n" + each(n, "  v@: number\n"),
    ),
    "zones": (
        TYPES,
        lambda n: (
            "each player has:\n"
            + each(n, "  zone z@ at each Square: in play\n")
            + each(n, "rule r@(card) = card is in z@\n")
        ),
    ),
    "zones of pieces": (
        TYPES,
        lambda n: (
            PIECES
            + "each Card has:\n"
            + each(n, "  zone z@\n")
            + each(n, "rule r@(card) = card is in z@\n")
        ),
    ),
    "grids": (
        TYPES,
        lambda n: each(
            n,
            "place G@x: grid of 20 by 20\n"
            "rule r@(g@x) = distance(g@x, g@x) + number of between(g@x, g@x)\n",
        ),
    ),
    "rows": (
        TYPES,
        lambda n: each(
            n, "place G@x: row of 400\nrule r@(g@x) = [between(g@x, g@x), rays(g@x, 2)]\n"
        ),
    ),
    "options of scenarios": (
        limits.SETTINGS,
        lambda n: (
            "option o: 0 to 9999, usually 0\nseats red, blue\n"
            + each(n, 'scenario "S@":\n  given option o is @\n  then o is @\n')
        ),
    ),
    "extremes": (18, lambda n: "rule r = " + nested(n, "(@ with the highest power)", "cards")),
    "places": (12, lambda n: "rule r = " + nested(n, "(cards of controller of @)", "cards")),
    "subjects": (
        5,
        lambda n: (
            "rule r = " + nested(n, "(@ is yes" + " and is yes" * 5 + ")", "(cards is empty)")
        ),
    ),
    "quantifiers": (
        limits.QUANTIFIERS,
        lambda n: "rule r = " + nested(n, "every card, @", f"sum of [{each(500, '@, ')}1] is 1"),
    ),
    "long clauses": (480, lambda n: each(n, f"rule r@ = [{'1, ' * 990}1]\n")),
    "faulty clauses": (200, lambda n: each(n, f"setup: draw [{'draw, ' * 990}] from from from\n")),
    "unknown names": (limits.CARDS, lambda n: each(n, 'Card "C@"\nadd w@ to might of "D@"\n')),
}


def attempt(name, share, seconds, folder):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    gc.set_threshold(300_000)  # as the command line does
    size, text = SHAPES[name]
    size = max(1, round(size * share))
    path = Path(folder, "limits.rules")
    path.write_text(GAME + text(size), encoding="utf-8")
    start = time.process_time()
    codes = Counter(found.code for found in checking.check([path], {}))
    spent, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    outcome = ", ".join(f"{count} {code}" for code, count in codes.items()) or "taken"
    print(f"{name} ({size:,}): {outcome}; {spent:.1f} s, {peak // 1024} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shapes", nargs="*", help=f"of {', '.join(SHAPES)}; the default is all")
    parser.add_argument("--share", type=float, default=1, help="of the full size")
    parser.add_argument("--seconds", type=int, default=60, help="processor time for each shape")
    given = parser.parse_args()
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        for name in given.shapes or SHAPES:
            arguments = (name, given.share, given.seconds, folder)
            process = multiprocessing.Process(target=attempt, args=arguments)
            process.start()
            process.join()
            if process.exitcode:
                print(f"{name}: CRASHED, or reached a cap (status {process.exitcode})", flush=True)
                sound = False
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
