"""Writes the generated files of version_1/ that are missing. See README.md."""

import csv
import gzip
import io
import json
import re
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

import openpyxl

import bulawa
from bulawa import records
from bulawa.library import bundled
from bulawa.records.recording import Recording
from dsl.source import Source
from dsl.syntax import builder
from dsl.syntax.grammar import grammar
from dsl.syntax.parser import parse
from tests.compatibility import surface
from tests.compatibility.surface import FILE_MARK, KEPT, ROOT

SHEETS = {"legnica": "grunwald", "kruki": "warhammer"}
# A record's name, with its game and the most decisions that it has.
RECORDS = {
    "leduc": ("leduc", 100),
    "hearts": ("hearts", 100),
    "goofspiel_unfinished": ("goofspiel", 5),
    "legnica": (KEPT / "legnica.csv", 10_000),
    "warhammer_unfinished": ("warhammer", 150),
    "faulty": ("faulty.rules", 1),
}
JSON_LINES = [
    "list",
    "check missing.rules",
    "test kuhn",
    "play kuhn --seat random --seat random --record game.json",
    "play faulty.rules --seat random --seat random --record faulty.json",
    "play missing.rules",
    "replay game.json",
    "fuzz faulty.rules --games 1 --seed 1",
    "simulate kuhn --games 4 --seat random --seat random --engine interpreter",
    "simulate faulty.rules --games 2 --seat random --seat random --engine interpreter",
    "cards list kuhn",
    "rules omnibus",
    "phrases grunwald draw",
]


def language():
    folder = ROOT / "tests" / "language"
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.rules"))}
    return "".join(
        f"{FILE_MARK}{path.relative_to(folder).as_posix()}\n{text}"
        for path, text in texts.items()
        if not re.search(r"# (error|warning|fault)\[", text)
    ).encode()


def workbook(name):
    text = (KEPT / f"{name}.csv").read_text(encoding="utf-8-sig")
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader(io.StringIO(text), delimiter=max(",;", key=text.count)):
        book.active.append([int(each) if each.isdecimal() else each or None for each in row])
    book.save(file)
    return file.getvalue()


def record(game, decisions):
    if isinstance(game, Path):
        # From beside it, so that the record holds no path of this machine.
        game = Path(shutil.copy(game, ".")).name
    loaded, dice = bulawa.load(game), Random(1)
    armies = loaded.armies[-2:] if game.endswith(".csv") else None
    now = Recording.start(loaded, 1, None, armies).settled()
    while not now.is_stopped and now.state.decisions < decisions:
        now = now.after(dice.choice(now.state.moves())).settled()
    with tempfile.TemporaryDirectory() as folder:
        records.write(path := Path(folder, "game.json"), now.record(["random"] * now.players))
        return gzip.compress(path.read_bytes(), mtime=0)


def promises():
    return {
        "rules": {name: surface.rules(name) for name in bundled()},
        "codes": surface.codes(),
        "flags": sorted(surface.flags()),
        "json": {line: surface.json_keys(line) for line in JSON_LINES},
    }


def document(value):
    return (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()


def keep(name, make, *arguments):
    if not (KEPT / name).exists():
        (KEPT / name).write_bytes(make(*arguments))
        print(f"wrote {name}")


def unused_constructs():
    """The grammar's words and named alternatives that the kept rule files never use."""
    used, reduced = set(), builder._reduced

    def noting(production, symbols, lexemes, end):
        used.update([production.name, *(each[0] for each in lexemes)])
        return reduced(production, symbols, lexemes, end)

    builder._reduced = noting
    for path in [KEPT / "language.txt", *KEPT.glob("*.rules")]:
        parse(Source(path.name, path.read_text(encoding="utf-8")))
    tables = grammar().tables
    names = {each.name for each in tables.productions if not (each.passes or each.name[0] == "_")}
    return sorted(tables.spelling.get(each, each) for each in {*names, *tables.spelling} - used)


def main():
    Path("faulty.rules").write_text(surface.FAULTY_GAME, encoding="utf-8")
    keep("language.txt", language)
    for name in SHEETS:
        keep(f"{name}.csv", (ROOT / "examples" / f"{name}.csv").read_bytes)
        keep(f"{name}.xlsx", workbook, name)
    keep(
        "cards.json",
        lambda: document({x: surface.cards(of, KEPT / f"{x}.csv") for x, of in SHEETS.items()}),
    )
    for name, (game, decisions) in RECORDS.items():
        keep(f"{name}.json.gz", record, game, decisions)
    keep("promises.json", lambda: document(promises()))
    print("Constructs that no file uses:", unused_constructs() or "none")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as desk, chdir(desk):
        main()
