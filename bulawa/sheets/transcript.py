"""Writes the rule text that stands for a sheet, and remembers which cell each part came from."""

from collections import Counter
from typing import Literal

from attrs import frozen

from dsl.diagnostics import Diagnostic, Span
from dsl.source import SHEET_MARK, Cell, Source, quoted


@frozen
class Spot:
    """A cell of the sheet. `text` is on one line, and `written` is as it was typed."""

    tab: str
    row: int
    column: int
    heading: str
    text: str
    written: str = ""


@frozen
class Part:
    """Rule text that a cell stands for. If it is `copied`, it is the cell's text in quotes."""

    code: str
    spot: Spot
    copied: bool = False


class BadCell(Exception):
    def __init__(self, code: str, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.hint = code, message, hint


def copy_of(spot: Spot) -> Part:
    return Part(quoted(spot.text), spot, copied=True)


class Transcript:
    def __init__(self, name: str) -> None:
        self.name = name
        self.diagnostics: list[Diagnostic] = []
        self._lines = [SHEET_MARK]
        self._cells: list[Cell] = []
        self._row = 1
        self._used = Counter[int]()

    def line(self, row: int, *parts: str | Part) -> None:
        if row != self._row:
            self._row = row
            self._lines.append(f"#row {row}")
        text = ""
        for part in parts:
            if isinstance(part, Part):
                start = self._used[row] + len(text) + 1
                inside = start + (part.copied and part.code.startswith('"'))
                spot = part.spot
                place = (spot.tab, row, spot.column, spot.heading, spot.text)
                self._cells.append(Cell(*place, inside, start + len(part.code) - 1, part.copied))
            text += part.code if isinstance(part, Part) else part
        self._lines.append(text)
        self._used[row] += len(text) + 1

    def report(
        self,
        spot: Spot,
        code: str,
        message: str,
        hint: str | None = None,
        severity: Literal["error", "warning"] = "error",
    ) -> None:
        # A span has to lie in the text, so the cell gets an empty comment to stand for it.
        column = self._used[spot.row] + 1
        self.line(spot.row, Part("#", spot))
        span = Span(self.name, spot.row, column, spot.row, column + 1)
        self.diagnostics.append(Diagnostic(code, message, span, hint, None, severity))

    def warn(self, spot: Spot, code: str, message: str, hint: str | None = None) -> None:
        self.report(spot, code, message, hint, "warning")

    def source(self) -> Source:
        return Source(self.name, "\n".join(self._lines), tuple(self._cells))
