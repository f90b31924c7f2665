"""Reads a sheet's bytes into rows of clean text, however a spreadsheet has saved them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from dsl import limits
from dsl.diagnostics import Mistake, Span, mistake
from dsl.source import clean, decode
from dsl.words import tr

ROWS = 20_000
COLUMNS = 200
LETTERS = 10_000
# How far down a tab its header is looked for.
TITLE_ROWS = 50

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
# A spreadsheet would take such a cell for a formula, were it not for an apostrophe before it.
FORMULA_LIKE = re.compile("'*[=+@-]")


@frozen
class Tab:
    """One table. Only the tabs of a workbook have names."""

    name: str
    rows: list[list[str]]


def read_tabs(name: str, data: bytes, fitness: Callable[[Sequence[str]], int]) -> list[Tab]:
    """`fitness` says how much a row looks like a header. Raises Mistake."""
    start = Span.start_of(name)
    if data.startswith(b"PK\x03\x04"):
        from bulawa.sheets.workbook import read_workbook

        return read_workbook(name, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = tr("this workbook is in Excel's old format, or has a password")
        raise mistake("unreadable", message, start, tr("save it as .xlsx or as CSV UTF-8"))
    if len(data) > limits.FILE_BYTES:
        raise too_large(name, tr("{count} bytes", count=limits.FILE_BYTES))
    text = clean(decode(name, data))
    if declared := _DECLARED_DELIMITER.match(text):
        # Excel hides this line, so it does not count as a row.
        return [Tab("", _rows(name, text[declared.end() :], declared[1]))]
    head = text[:50_000].split("\n")[: 2 * TITLE_ROWS]

    def best_row(delimiter: str) -> int:
        return max(map(fitness, _reader(head, delimiter)), default=0)

    return [Tab("", _rows(name, text, max(_DELIMITERS, key=best_row)))]


def too_large(name: str, limit: str) -> Mistake:
    message = tr("this sheet is larger than the limit of {limit}", limit=limit)
    return mistake("too-large", message, Span.start_of(name), tr("split it into several sheets"))


def tidy(text: str) -> str:
    """Keeps line breaks and the margins of later lines, which a script needs."""
    text = clean(text).rstrip()
    return text[1:] if text.startswith("'") and FORMULA_LIKE.match(text) else text


def trimmed(name: str, cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > COLUMNS:
        raise too_large(name, tr("{count} columns", count=COLUMNS))
    if any(len(each) > LETTERS for each in cells):
        raise _too_long(name)
    return cells


def _too_long(name: str) -> Mistake:
    return too_large(name, tr("{count} letters in a cell", count=LETTERS))


def _reader(lines: Iterable[str], delimiter: str) -> Iterable[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")


def _rows(name: str, text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        # The added empty line is a row of its own, unless an open quotation has swallowed it.
        for cells in _reader(io.StringIO(text + "\n"), delimiter):
            if len(rows) >= ROWS:
                if any(cells):
                    raise too_large(name, tr("{count} rows", count=ROWS))
                del rows[ROWS:]
            for column, cell in enumerate(cells, 1):
                if "\n" in cell and _holds_rows(cell, delimiter, len(cells)):
                    raise _unclosed(name, len(rows) + 1, column)
            rows.append(trimmed(name, [cell and tidy(cell) for cell in cells]))
    except csv.Error:
        # The reader's own limit on a cell.
        if '"' in text:
            raise _unclosed(name, len(rows) + 1, 1) from None
        raise _too_long(name) from None
    if rows[-1]:
        raise _unclosed(name, len(rows), len(rows[-1]))
    return rows[:ROWS]


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether a quotation that was left open has run on through the rows below it."""
    packed = re.compile(re.escape(delimiter) + r"(?! )")
    return any(len(packed.findall(line)) >= max(3, width - 1) for line in cell.split("\n")[1:])


def _unclosed(name: str, row: int, column: int) -> Mistake:
    message = tr("a quotation mark in this row is never closed, so its cell runs on")
    return mistake("syntax", message, Span(name, row, column, row, column))
