"""How many cards of some lists are understood as typed, and as what.

    scripts/python benchmarks/card_text.py GAME FILE... [--misses | --totals] [--hints]

Each line of a FILE is "Kind | text", in either language. A line "keywords: A, B" declares keywords.
A miss shows the words around its fault, which is >>marked<<, and where reading stopped, as ^.
Whether a meaning is right is for its reader to judge.
"""

import argparse
import gc
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from bulawa.building import link_files
from bulawa.library import Shelf
from bulawa.sheets.vocabulary import Vocabulary, vocabulary_of
from dsl import ast
from dsl.check.driver import check
from dsl.diagnostics import Diagnostic
from dsl.program import Settings
from dsl.source import quoted
from dsl.text.cards import read_cards
from dsl.text.misreadings import Misreading, Unknown
from dsl.text.readers import Readers

WORDS_AROUND = 4


def expansion(game: str, vocabulary: Vocabulary, lines: Sequence[str]) -> str:
    """The text of a rule file with a card for each line."""
    listed = (
        each for line in lines if line.startswith("keywords:") for each in line[9:].split(",")
    )
    keywords = [each.strip().replace(" ", "_") for each in listed]
    new = ", ".join(each for each in dict.fromkeys(keywords) if each not in vocabulary.keywords)
    source = [f'expansion "Trial" of {game}', f"keyword {new}" if new else ""]
    rows = [[part.strip() for part in line.split("|", 1)] for line in lines if "|" in line]
    for number, (kind, text) in enumerate(rows):
        fields = [
            f"{each.name} {each.values[0] if each.values else 1}"
            for each in vocabulary.kinds[kind].fields.values()
            if not each.is_flag
        ]
        source += [
            f'{kind} "_{number}": {", ".join(fields + keywords)}',
            f"  text pl {quoted(text)}",
        ]
    return "\n".join(source)


def stop(readers: Readers, kind: str, text: str) -> int:
    """How many letters the language that gets furthest can read."""
    stops = [0]
    for language in readers.parser().book.languages:
        try:
            readers.reader(language, kind).read(text)
        except Unknown as fault:
            stops.append(fault.start if fault.at < len(fault.tokens) else len(text))
        except Misreading:
            pass
    return max(stops)


def around(text: str, start: int, end: int, stopped: int | None) -> str:
    marks = [(start, ">>"), (end, "<<"), *([] if stopped in (None, start) else [(stopped, "^")])]
    first, last = min(marks)[0], max(marks)[0]
    middle = text[first:last]
    for at, mark in sorted(marks, reverse=True):
        middle = middle[: at - first] + mark + middle[at - first :]
    before, after = text[:first].split(" "), text[last:].split(" ")
    return " ".join(before[-WORDS_AROUND - 1 :]) + middle + " ".join(after[: WORDS_AROUND + 1])


def described(
    card: ast.Card, text: ast.Text, faults: Sequence[Diagnostic], readers: Readers, hints: bool
) -> Iterator[str]:
    is_fine = all(each.severity != "error" for each in faults)
    yield f"{'ok' if is_fine else 'NO'} {card.kind.text} | {text.text}"
    for line in card.lines if is_fine else ():
        if isinstance(line, ast.Wording) and (line.what, line.language.text) == ("meaning", "en"):
            yield f"   = {line.text.text}"
    for each in faults:
        yield f"   {each.code}: {each.message}"
        written = quoted(text.text)[1:-1]
        start, end = (at - text.span.column - 1 for at in (each.span.column, each.span.end_column))
        if end - start < len(written):
            is_stuck = each.code in ("not-understood", "unknown-keyword") and '"' not in written
            stopped = stop(readers, card.kind.text, text.text) if is_stuck else None
            yield f"     at: {around(written, start, end, stopped)}"
        if each.hint and (hints or each.code != "not-understood"):
            yield f"     {each.hint}"


def trial(options: argparse.Namespace, source: str, shelf: Shelf, path: Path) -> tuple[int, int]:
    """Prints the cards of one list. Returns how many are understood, and how many there are."""
    path.write_text(source, encoding="utf-8")
    linked = link_files([path], shelf)
    read = read_cards(linked, with_hints=options.hints)
    checked = check(read.linked, Settings(), None, finish=False)[1]
    found = list(dict.fromkeys([*read.linked.diagnostics, *map(read.reworded, checked)]))
    own, readers = read.linked.parts[-1].file, Readers(linked)
    cards = [each for each in own.declarations if isinstance(each, ast.Card)]
    understood = 0
    for card in cards:
        text = next(each.text for each in card.lines if isinstance(each, ast.Wording))
        faults = [each for each in found if text.span.holds(each.span)]
        found = [each for each in found if each not in faults]
        is_fine = all(each.severity != "error" for each in faults)
        understood += is_fine
        if not (options.totals or (is_fine and options.misses)):
            print(*described(card, text, faults, readers, options.hints), sep="\n")
    for each in found:
        if each.severity == "error":
            print(f"{each.span}: {each.code}: {each.message}", file=sys.stderr)
    return understood, len(cards)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="leave out the cards understood")
    parser.add_argument("--totals", action="store_true", help="leave out all the cards")
    parser.add_argument("--hints", action="store_true", help="give the hints that `check` gives")
    options = parser.parse_args()
    gc.set_threshold(300_000)  # as the command line does
    shelf, totals = Shelf(), []
    vocabulary = vocabulary_of(link_files([options.game], shelf))
    with tempfile.TemporaryDirectory() as folder:
        for number, file in enumerate(options.files):
            lines = file.read_text(encoding="utf-8").splitlines()
            source = expansion(options.game, vocabulary, lines)
            totals.append(trial(options, source, shelf, Path(folder, f"trial_{number}.rules")))
    for file, (understood, cards) in zip(options.files, totals, strict=True):
        print(f"{understood} of {cards} understood in {file.name}")
    if len(totals) > 1:
        print("{} of {} understood in all".format(*map(sum, zip(*totals, strict=True))))
    gc.freeze()


if __name__ == "__main__":
    main()
