"""Turns the bytes that editors save into one clean form of text."""

import codecs
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from attrs import field, frozen

from dsl import limits
from dsl.diagnostics import Span, mistake
from dsl.words import figure, tr

SHEET_MARK = "#made from a card sheet"
_ROW_MARK = re.compile("#row ([1-9][0-9]{0,4})")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]|\x1a\\Z")
_LINE_ENDS = re.compile("\r\r\n|\r\n|[\r\x85\u2028\u2029]")
_POLISH_IN_UTF8 = re.compile(b"|".join(letter.encode() for letter in "ąćęłńóśźżŁŚŻ"))
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def clean(text: str) -> str:
    text = _INVISIBLE.sub("", _SPACES.sub(" ", _LINE_ENDS.sub("\n", text)))
    text = unicodedata.normalize("NFC", text)
    return text if text.endswith("\n") else text + "\n"


def quoted(text: str) -> str:
    """`text` as a rule file writes it."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@frozen
class Cell:
    """The cell of a card sheet that became columns `start` to `end` of the line `row`.

    Where it was `copied` there letter by letter, a span can point at one of its words.
    """

    tab: str
    row: int
    column: int
    heading: str
    text: str
    start: int
    end: int
    copied: bool

    @property
    def label(self) -> str:
        """As a spreadsheet names it, with its heading: "Units!F7 (Cost)"."""
        letters, left = "", self.column
        while left:
            left, letter = divmod(left - 1, 26)
            letters = chr(ord("A") + letter) + letters
        name = f"{self.tab}!{letters}{self.row}".removeprefix("!")
        return f"{name} ({self.heading})" if self.heading else name


@frozen
class Source:
    """A file's text. `name` is how messages call it, and tells it from every other file.

    A card sheet is turned into text that starts with SHEET_MARK. There, all that follows the line
    `#row 7` counts as line 7, laid end to end, so that every span's line is a row of the sheet.
    """

    name: str
    text: str = field(converter=clean)
    cells: tuple[Cell, ...] = field(default=(), hash=False, repr=False)

    @property
    def is_sheet(self) -> bool:
        return self.text.startswith(SHEET_MARK + "\n")

    def placed_lines(self) -> Iterator[tuple[int, int, str]]:
        """Each line of the text, after its number and how many columns come before it."""
        if not self.is_sheet:
            yield from ((number, 0, text) for number, text in enumerate(self.text.split("\n"), 1))
            return
        row, used = 1, Counter[int]()
        for text in self.text.split("\n")[1:-1]:
            if mark := _ROW_MARK.fullmatch(text):
                row = int(mark[1])
            else:
                yield row, used[row], text
                used[row] += len(text) + 1

    @cached_property
    def lines(self) -> list[str]:
        rows: defaultdict[int, list[str]] = defaultdict(list)
        for number, _, text in self.placed_lines():
            rows[number].append(text)
        return [" ".join(rows[number]) for number in range(1, max(rows, default=0) + 1)]

    @cached_property
    def _cells_by_row(self) -> dict[int, list[Cell]]:
        rows: dict[int, list[Cell]] = {}
        for cell in self.cells:
            rows.setdefault(cell.row, []).append(cell)
        return rows

    def cell_at(self, span: Span) -> Cell | None:
        """In a sheet, the cell in which a span starts, or else the next one of its row."""
        row = self._cells_by_row.get(span.line, [])
        return next((each for each in row if span.column <= each.end), row[-1] if row else None)

    def line(self, number: int) -> str:
        lines = self.lines
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def excerpt(self, span: Span) -> str:
        """The text of a span, on one line."""
        lines = self.lines[span.line - 1 : span.end_line] or [""]
        lines[-1] = lines[-1][: span.end_column - 1]
        lines[0] = lines[0][span.column - 1 :]
        return " ".join(line.strip() for line in lines)


def decode(name: str, data: bytes) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1250. Raises Mistake for anything else."""
    start = Span.start_of(name)
    if len(data) > limits.FILE_BYTES:
        message = tr(
            "this file is larger than the limit of {limit} bytes", limit=figure(limits.FILE_BYTES)
        )
        raise mistake("too-large", message, start, tr("split it, and join the parts with include"))
    encoding = encoding_of(data)
    hint = tr("save it again as UTF-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = tr(
            "this file looks like {upper}, but part of it is in another encoding",
            upper=encoding.upper(),
        )
        raise mistake("encoding", message, Span(name, line, 1, line, 1), hint) from None
    if "\0" in text:
        raise mistake("encoding", tr("this is not a text file"), start, hint)
    return text


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:200]
    if head.count(0) > len(head) // 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "utf-8" if _POLISH_IN_UTF8.search(data) else "windows-1250"
    return "utf-8"
