"""Diagnostics as users get them: with their line of source, as text or as JSON."""

import re
from collections.abc import Iterable, Mapping

from attrs import frozen

from dsl import diagnostics
from dsl.source import Cell, Source
from dsl.words import tr

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST_LINE = 160


def harmless(text: str) -> str:
    """`text` with nothing in it that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


@frozen
class Diagnostic:
    """`line` and `column` count from 1. `code` is stable; the wording is not.

    In a sheet they are the row and the column, `cell` names them as a spreadsheet does, and
    `source_line` is the cell's text, with the fault after `offset` letters.
    """

    severity: str
    code: str
    message: str
    file: str
    line: int
    column: int
    hint: str | None
    source_line: str
    width: int
    cell: str | None = None
    offset: int = 0

    def as_json(self) -> dict[str, str | int | None]:
        names = ("severity", "code", "message", "file", "line", "column", "hint", "cell")
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        severity = tr("error") if self.severity == "error" else tr("warning")
        lines = [f"{place}: {severity}[{self.code}]: {self.message}"]
        if self.source_line.strip():
            column = self.offset + 1 if self.cell else self.column
            start = max(0, column - _WIDEST_LINE + 40)
            shown = self.source_line[start : start + _WIDEST_LINE].replace("\t", " ")
            margin = column - 1 - start
            marks = "^" * max(1, min(self.width, len(shown) - margin))
            label = f"{self.cell or self.line:>5}"
            lines += [f"{label} | {shown}", f"{' ' * len(label)} | {' ' * margin}{marks}"]
        if self.hint:
            lines.append(f"   {self.hint}")
        return harmless("\n".join(lines))


def present(
    found: Iterable[diagnostics.Diagnostic], sources: Mapping[str, Source]
) -> tuple[Diagnostic, ...]:
    def one(each: diagnostics.Diagnostic) -> Diagnostic:
        span = each.span
        text = sources[span.file].line(span.line) if span.file in sources else ""
        if span.file in sources and (cell := sources[span.file].cell_at(span)):
            return _in_cell(each, cell, text)
        width = (span.end_column if span.end_line == span.line else len(text) + 1) - span.column
        place = (span.file, span.line, span.column)
        return Diagnostic(each.severity, each.code, each.message, *place, each.hint, text, width)

    return tuple(map(one, found))


def _in_cell(found: diagnostics.Diagnostic, cell: Cell, line: str) -> Diagnostic:
    span = found.span
    offset, end = 0, len(cell.text)
    if cell.copied and cell.start <= span.column and span.end_line == span.line:
        offset, end = (
            len(re.sub(r"\\(.)", r"\1", line[cell.start - 1 : column - 1]))
            for column in (span.column, span.end_column)
        )
    place = (span.file, cell.row, cell.column)
    heading = (found.severity, found.code, found.message)
    return Diagnostic(*heading, *place, found.hint, cell.text, end - offset, cell.label, offset)
