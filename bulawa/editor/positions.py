"""Converts between the editor's positions and the front end's.

The editor counts from 0, in UTF-16 units or bytes of the text as typed. The front end counts from
1, in letters of the cleaned text, where "o" and an accent are one letter and some are gone.
"""

import re
from bisect import bisect_right

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from dsl.diagnostics import Span
from dsl.source import clean

Place = tuple[int, int]

_EDITOR_LINE_END = re.compile("\r\n|\r|\n")
# The front end also ends a line at these, and takes "\r\r\n" for one line end.
_ANY_LINE_END = re.compile("\r\r\n|\r\n|[\r\n\x85\u2028\u2029]")


def _cleaned_length(text: str) -> int:
    return len(clean(text)) - 1


class Positions:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text = text
        self._codec = codec
        self._editor_starts = [0, *(each.end() for each in _EDITOR_LINE_END.finditer(text))]
        self._starts = [0, *(each.end() for each in _ANY_LINE_END.finditer(text))]

    @property
    def whole(self) -> lsp.Range:
        return lsp.Range(lsp.Position(0, 0), self._position_at(len(self._text)))

    def range_of(self, span: Span) -> lsp.Range:
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        return lsp.Range(self.position_of(start), self.position_of(max(start, end)))

    def position_of(self, place: Place) -> lsp.Position:
        line, column = place
        if line > len(self._starts):
            return self.whole.end
        start = self._starts[max(line - 1, 0)]
        text = self._line_from(start, _ANY_LINE_END)
        lengths = range(1, len(text) + 1)
        before = bisect_right(lengths, column - 1, key=lambda n: _cleaned_length(text[:n]))
        return self._position_at(start + before)

    def place_of(self, position: lsp.Position) -> Place:
        """A position past the end of its line, or of the text, means that end."""
        offset = len(self._text)
        if position.line < len(self._editor_starts):
            start = self._editor_starts[position.line]
            text, units = self._line_from(start, _EDITOR_LINE_END), self._codec.client_num_units
            lengths = range(1, len(text) + 1)
            offset = start + bisect_right(
                lengths, position.character, key=lambda n: units(text[:n])
            )
        line = bisect_right(self._starts, offset)
        return line, _cleaned_length(self._text[self._starts[line - 1] : offset].rstrip("\r")) + 1

    def _line_from(self, start: int, line_end: re.Pattern[str]) -> str:
        end = line_end.search(self._text, start)
        return self._text[start : end.start() if end else None]

    def _position_at(self, offset: int) -> lsp.Position:
        line = bisect_right(self._editor_starts, offset) - 1
        before = self._text[self._editor_starts[line] : offset]
        return lsp.Position(line, self._codec.client_num_units(before))
