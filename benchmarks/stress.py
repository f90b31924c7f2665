"""Feeds damaged input to each of our readers, and reports every crash and every slow answer.

    scripts/python benchmarks/stress.py --seconds 180 --seed 2 csv xlsx

A sound file is changed at random. The reader may take it or refuse it, but may raise nothing else.
A case is made from its seed and number alone, so `--case N` runs a reported one again.
"""

import _thread
import argparse
import csv
import gc
import hashlib
import io
import json
import re
import sys
import tempfile
import threading
import time
import traceback
import zipfile
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import openpyxl
from click.testing import CliRunner

import bulawa
from bulawa import checking, records
from bulawa.building import link_files
from bulawa.cli import commands
from bulawa.library import Shelf
from bulawa.problems import present
from bulawa.sheets.convert import convert
from bulawa.sheets.vocabulary import vocabulary_of
from dsl.diagnostics import Mistake
from dsl.formatting import format_source
from dsl.source import Source
from dsl.text import advice, comparison, examples, rendering
from dsl.text.misreadings import Misreading, Unknown
from dsl.text.reader import LONGEST_TEXT
from dsl.text.readers import Readers

ROOT = Path(__file__).resolve().parent.parent
SHEETS = {"grunwald": "legnica.csv", "warhammer": "kruki.csv"}
HUNG_SECONDS = 10
ODD = [
    *"\"'\\,;:.#=+-*/|()[]{}<>~\t\n\r\0\x1b\x0c\x85²½٣İß\u0301\u202e„”🔴",
    *("", " ", "0", "-1", "1.5", "1e9", "1e999", "nan", "2147483648", "9" * 5000, "x" * 3000),
    *("{x}", "{", "<MIECZ>", "#NAME?", "#row 3", "Max 0/0", "if", "is", "not", "stop", "nothing"),
    *(
        "(table)",
        "(each player)",
        "yes",
        "a\n  b",
        "after turn:\n  stop",
        "99999999999 blue",
    ),
]
HEADINGS = [
    "Name",
    "Type",
    "Army",
    "Copies",
    "Keywords",
    "Text",
    "Means",
    "Script",
    "Flavour",
    "Picture",
    "Notes",
    "Dice",
]
HEADINGS += ["Text EN", "Name EN", "Means EN", "Print only", "Army colour", "Limit", "Card"]


def edited(rng, items, spare):
    """A few members are dropped, repeated, moved, or replaced by one of `spare`."""
    items = list(items)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at = rng.randrange(len(items) + 1)
        run = slice(at, at + rng.choice([1, 1, 1, 3, 20]))
        match rng.randrange(6):
            case 0:
                del items[run]
            case 1:
                items[run] *= rng.choice([2, 2, 3, 50])
            case 2 if items:
                items[at : at + rng.randrange(2)] = [rng.choice(items)]
            case _:
                items[at : at + rng.randrange(2)] = [rng.choice(spare)]
    return items


def garbled_text(rng, text):
    if rng.random() < 0.2:
        return "\n".join(edited(rng, text.split("\n"), ODD))
    return "".join(edited(rng, re.findall(r"\w+|\s+|.", text), ODD))


def garbled_bytes(rng, data):
    return bytes(edited(rng, data, range(256)))


def saved(rng, text):
    data = text.encode(rng.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16", "cp1250"]), "replace")
    return garbled_bytes(rng, data) if rng.random() < 0.1 else data


@cache
def linked(game):
    return link_files([game], Shelf())


@cache
def small_rule_files():
    """Less a line, the one that is left out is a sound game of 9,000 cards, and so is slow."""
    found = [*ROOT.glob("tests/language/*/*.rules"), *ROOT.glob("games/classics/*.rules")]
    return sorted(each for each in found if each.name != "card_lines.rules")


def rules(rng, _folder):
    path = rng.choice(small_rule_files())
    text = garbled_text(rng, path.read_text(encoding="utf-8"))
    found = checking.check([path], {}, Shelf({path: saved(rng, text)}))
    list(map(str, found))
    format_source(Source(path.name, text))
    return "refused" if found else "taken"


@cache
def speakers():
    every = map(Readers, map(linked, SHEETS))
    return [
        (examples.Speaker(each.reader(language, kind), Random(), 0.8), kind)
        for each in every
        for language in ("pl", "en")
        for kind in each.kinds_with_text()
    ]


def tangled_text(rng, speaker):
    """Sound sentences as they are, damaged, with their words mixed, or with a part repeated."""
    speaker.chance = rng
    said = (speaker.text() for _ in range(rng.choice([2, 2, 8])))
    text = " ".join(each[0] for each in said if each)
    words = text.split() or [""]
    at = rng.randrange(len(words))
    match rng.randrange(6):
        case 0:
            text = " ".join(edited(rng, words, [*words, "Label:", "-"]))
        case 1 | 2:
            run = slice(at, at + rng.randint(1, 8))
            joint = rng.choice([[], [], [","], ["."], ["i"], ["and"], ["lub"], ["or"]])
            part = words[run] + joint
            words[at:at] = part * ((LONGEST_TEXT - len(text)) // len(" ".join([*part, ""])))
            text = " ".join(words)
        case 3 | 4:
            text = garbled_text(rng, text)
    return text[:LONGEST_TEXT]


def card_text(rng, _folder):
    speaker, kind = rng.choice(speakers())
    reader, text = speaker.reader, tangled_text(rng, speaker)
    comparison.of_text(reader, text)
    advice.next_words(reader, text[: rng.randrange(len(text) + 1)])
    try:
        rendering.render(reader.book, reader.read(text).reading, rng.choice(["pl", "en"]))
    except Unknown as fault:
        advice.explain(reader, text, fault, kind, at_length=True)
        return "refused"
    except Misreading:
        return "refused"
    return "taken"


PHRASES = """rule worth(card) = 1
icon CHIP "●":
  en "chip~"
term horn:
  pl "róg|rog~", few "rogi", many "rogów"
  en "horn|{CHIP}", few "horns"
phrase noise(n: number = 1):
  pl "[{n}] {horn:n} #loud"
  en "[{n}] {horn#few:n}"
  give n
phrase noise(what: noise):
  pl "(głośno|mocno) {what!few}"
  means en "{what}"
phrase one:
  pl "ta karta"
  en "this card"
  mentions this as card
  give this
phrase one:
  pl "ona"
  en "it"
  refers to card
phrase effect(what: noise = "horn", subject: one = "this card") on Card:
  pl "{subject} ; dmie [w {what}]"
  en "{subject} blows [{what}]"
  add what to worth of subject
phrase effects includes effect
phrase effects(first: effect, rest: effects):
  pl "{first}. {rest}"
  en "{first}. {rest}", "{first} and {rest}"
  first
  rest
phrase sentence(what: effects):
  pl "{what}"
  en "{what}"
  what
Card "Róg": rank King
  text pl "Ta karta: dmie w głośno 2 rogi. Ona: dmie."
  text en "This card blows 2 horns and it blows."
"""


def phrases(rng, folder):
    """An author's own phrases, with a card that uses them."""
    pieces = re.findall(r"\{.*?\}|\w+|\s+|.", PHRASES)
    if rng.random() < 0.7:
        # Any word may be changed for another without breaking a line's syntax.
        for _ in range(rng.choice([1, 2, 3])):
            first, second = rng.sample([at for at, e in enumerate(pieces) if e[1:].strip()], 2)
            pieces[first] = rng.choice([pieces[second], pieces[second], ""])
    else:
        pieces = edited(rng, pieces, [*pieces, *"()[]|~/#;.", "{n:what}", "[]", "[,]" * 40])
    path = folder / "phrases.rules"
    data = f'expansion "Horns" of kuhn\n{"".join(pieces)}'.encode()
    found = checking.check([path], {}, Shelf({path: data}))
    return "refused" if found else "taken"


def garbled_rows(rng, game):
    text = (ROOT / "examples" / SHEETS[game]).read_text(encoding="utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), delimiter=max(",;", key=text.count)))
    rows[0] += rng.sample(HEADINGS, rng.randrange(3))
    rows = [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    for _ in range(rng.choice([1, 2, 6])):
        row = rng.choice(rows)
        column = rng.choice([-1, rng.randrange(len(row))])
        choices = [rng.choice(ODD), rng.choice(rng.choice(rows)), garbled_text(rng, row[column])]
        row[column] = rng.choice(choices)
    return edited(rng, rows, [[], HEADINGS, rows[0][::-1]]) if rng.random() < 0.3 else rows


@cache
def vocabulary(game):
    return vocabulary_of(linked(game))


def read_sheet(rng, game, path, data):
    """A whole check takes far longer than reading the sheet, so only some cases get one."""
    if rng.random() < 0.1:
        found = checking.check([game, path], {}, Shelf({path: data}))
    else:
        try:
            made = convert(path.name, data, vocabulary(game))
        except Mistake:
            return "refused"
        found = present(made.diagnostics, {path.name: made.source})
    list(map(str, found))
    return "refused" if any(each.severity == "error" for each in found) else "taken"


def csv_sheet(rng, folder):
    game, file = rng.choice(list(SHEETS)), io.StringIO()
    csv.writer(file, delimiter=rng.choice(",;\t")).writerows(garbled_rows(rng, game))
    text = garbled_text(rng, file.getvalue()) if rng.random() < 0.3 else file.getvalue()
    return read_sheet(rng, game, folder / "cards.csv", saved(rng, text))


def workbook(rng, folder):
    game, book, file = rng.choice(list(SHEETS)), openpyxl.Workbook(), io.BytesIO()
    for tab in [book.active, *(book.create_sheet() for _ in range(rng.choice([0, 0, 1])))]:
        tab.title = rng.choice(["Karty", "Oddział", "(table)", '"', "Event", " "])
        for row in garbled_rows(rng, game):
            cells = (re.sub("[\0-\x08\x0b-\x1f]", "_x001B_", each) for each in row)
            tab.append([int(each) if re.fullmatch("[0-9]{1,20}", each) else each for each in cells])
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice([*parts, *["xl/worksheets/sheet1.xml"] * 10])
    if rng.random() < 0.6:
        pieces = re.split(b'(?<=[">])|(?=["<])', parts[name])
        spare = [*(each.encode() for each in ODD), b"XFD1048576", b"A0", b"b", b"d", b"e"]
        parts[name] = b"".join(edited(rng, pieces, spare))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    data = garbled_bytes(rng, file.getvalue()) if rng.random() < 0.1 else file.getvalue()
    return read_sheet(rng, game, folder / "cards.xlsx", data)


@cache
def sound_record(game, decisions, folder):
    state, rng = bulawa.load(game).start(seed=1), Random(1)
    while not state.is_over and state.decisions < decisions:
        state.play(rng.choice(state.moves()))
    path = folder / f"{game}-{decisions}.json"
    records.write(path, records.of_state(state, ["human"] * state.players))
    return path.read_text(encoding="utf-8")


def garbled_value(rng, value):
    spare = [
        None,
        True,
        0,
        -1,
        1,
        3,
        9,
        2**31,
        10**30,
        1.5,
        [],
        {},
        [[]],
        "\ud800",
        "over",
        "human",
    ]
    if rng.random() < 0.8:
        match value:
            case str():
                return garbled_text(rng, value)
            case list() if not value or rng.random() < 0.4:
                return edited(rng, value, spare + ODD)
            case list() | dict() if value:
                key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
                value[key] = garbled_value(rng, value[key])
                return value
    return rng.choice([*spare, {"x": "1"}])


def record(rng, folder):
    game = rng.choice(["kuhn", "leduc", "tic_tac_toe", "goofspiel"] * 8 + ["hearts", "grunwald"])
    document = json.loads(sound_record(game, rng.choice([1, 30]), folder))
    key = rng.choice([*document, *["steps", "files"] * 4])
    document[key] = garbled_value(rng, document[key])
    with suppress(TypeError, KeyError):
        # With a checksum that fits, changed rules get as far as the compiler.
        texts = (Source("", "\n".join(each["lines"]) + "\n").text for each in document["files"])
        digest = hashlib.sha256("\0".join(texts).encode("utf-8", "replace")).hexdigest()
        document["checksum"] = digest if key == "files" else document["checksum"]
    path = folder / "game.json"
    path.write_bytes(saved(rng, json.dumps(document)))
    words = rng.choice(["replay --format json", "replay", "replay --tables", "play --resume"])
    seats = ["--seat", "human", "--seat", "human"] if words.startswith("play") else []
    arguments = [*words.split(), str(path), *seats]
    runner = CliRunner()
    try:
        result = runner.invoke(commands, arguments, "1\nundo\n", catch_exceptions=False)
    except UnicodeEncodeError:
        # The real streams replace what they cannot encode, and the runner's do not.
        return "refused"
    return "refused" if result.exit_code else "taken"


FUZZERS = {
    "rules": rules,
    "text": card_text,
    "phrases": phrases,
    "csv": csv_sheet,
    "xlsx": workbook,
    "records": record,
}


@contextmanager
def deadline():
    """Interrupts a case that has used up its processor time."""
    end, done = time.process_time() + HUNG_SECONDS, threading.Event()

    def watch():
        while not done.wait(0.5):
            if time.process_time() > end:
                _thread.interrupt_main()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt as error:
        if time.process_time() < end:
            raise
        raise TimeoutError from error
    finally:
        done.set()


def run(name, seed, cases, seconds, folder):
    """Prints the first crash at each place, and says whether there were none."""
    end, slowest = time.process_time() + seconds, (0.0, 0)
    outcomes, places = Counter(), set()
    for case in cases:
        if (began := time.process_time()) > end:
            break
        try:
            with deadline():
                outcomes[FUZZERS[name](Random(f"{name} {seed} {case}"), folder)] += 1
        except Exception as error:
            outcomes["crashed"] += 1
            place = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1][:2]
            if place not in places:
                places.add(place)
                print(f"{name} --seed {seed} --case {case}:", flush=True)
                traceback.print_exception(error, limit=-5)
        slowest = max(slowest, (time.process_time() - began, case))
    counts = ", ".join(f"{outcomes[each]} {each}" for each in ("taken", "refused", "crashed"))
    print(f"{name}: {counts}; the slowest took {slowest[0]:.1f} s (case {slowest[1]})", flush=True)
    return not places


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("readers", nargs="*", help=f"of {', '.join(FUZZERS)}; the default is all")
    parser.add_argument("--seconds", type=float, default=10, help="processor time for each reader")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--case", type=int)
    given = parser.parse_args()
    gc.set_threshold(100_000)
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        for name in given.readers or FUZZERS:
            cases = count() if given.case is None else [given.case]
            sound &= run(name, given.seed, cases, given.seconds, Path(folder).resolve())
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
