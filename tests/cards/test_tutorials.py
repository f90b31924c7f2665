"""Follows each tutorial: types its rows, saves its files, and runs its commands."""

import csv
import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
STEP = re.compile(
    r"^```(console|rules)\n(.*?)^```|^(\|[^\n]*\n)\|---[^\n]*\n(\|[^\n]*\n)", re.M | re.S
)
QUICKLY = [
    "--games",
    2,
    "--jobs",
    1,
    "--engine",
    "interpreter",
    "--no-cards",
    *["--seat", "random"] * 2,
]


def cells(line):
    return [each.strip() for each in line.strip().split("|")[1:-1]]


def type_row(header, row, delimiter):
    [sheet] = Path().glob("*.csv")
    rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines(), delimiter=delimiter))
    assert rows[0] == header
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([*(x for x in rows if x[2] != row[2]), row])


@pytest.mark.parametrize(("page", "language"), [("tutorial.md", "en"), ("samouczek.md", "pl")])
def test_a_tutorial_can_be_followed(page, language, run, write, folder):
    for sort, text, header, row in STEP.findall((DOCS / page).read_text(encoding="utf-8")):
        if header:
            type_row(cells(header), cells(row), ";" if language == "pl" else ",")
        elif sort == "rules":
            write(text.split()[1], text)
        for command in text.split("$ bulawa ")[1:]:
            line, *shown = command.splitlines()
            words = [*shlex.split(line), "--lang", language]
            words += QUICKLY if words[0] == "simulate" else []
            words += ["--seat", "human", "--seat", "random"] if words[0] == "play" else []
            output = run(*words, status=int("^^^" in command)).splitlines()
            assert [each for each in shown if each not in output] == [], line
    assert {each.suffix for each in folder.iterdir()} >= {".csv", ".html", ".pdf"}
