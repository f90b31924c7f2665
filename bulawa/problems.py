"""Diagnostics as users get them: with their line of source, as text or as JSON."""

import re
from collections.abc import Iterable, Mapping

from attrs import frozen

from dsl import diagnostics
from dsl.source import Source
from dsl.words import tr

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST_LINE = 160


def harmless(text: str) -> str:
    """`text` with nothing in it that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


@frozen
class Diagnostic:
    """`line` and `column` count from 1. `code` is stable; the wording is not."""

    severity: str
    code: str
    message: str
    file: str
    line: int
    column: int
    hint: str | None
    source_line: str
    width: int

    def as_json(self) -> dict[str, str | int | None]:
        names = ("severity", "code", "message", "file", "line", "column", "hint")
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        severity = tr("error") if self.severity == "error" else tr("warning")
        lines = [f"{place}: {severity}[{self.code}]: {self.message}"]
        if self.source_line.strip():
            start = max(0, self.column - _WIDEST_LINE + 40)
            shown = self.source_line[start : start + _WIDEST_LINE].replace("\t", " ")
            margin = self.column - 1 - start
            marks = "^" * max(1, min(self.width, len(shown) - margin))
            lines += [f"{self.line:>5} | {shown}", f"      | {' ' * margin}{marks}"]
        if self.hint:
            lines.append(f"   {self.hint}")
        return harmless("\n".join(lines))


def present(
    found: Iterable[diagnostics.Diagnostic], sources: Mapping[str, Source]
) -> tuple[Diagnostic, ...]:
    def one(each: diagnostics.Diagnostic) -> Diagnostic:
        span = each.span
        text = sources[span.file].line(span.line) if span.file in sources else ""
        width = (span.end_column if span.end_line == span.line else len(text) + 1) - span.column
        place = (span.file, span.line, span.column)
        return Diagnostic(each.severity, each.code, each.message, *place, each.hint, text, width)

    return tuple(map(one, found))
