"""What the grammar lets an author write next, however broken the rest of the file is."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from dsl.diagnostics import Mistake
from dsl.source import Source
from dsl.syntax.grammar import grammar
from dsl.syntax.reader import Reader, _Progress
from dsl.syntax.tokens import Line, split_lines

_CURSOR = "cursor"


@frozen
class Outlook:
    keywords: frozenset[str]
    takes_name: bool


class _Scout(Reader):
    """Reads up to the last word, which stands for the cursor."""

    def __init__(self, lines: list[Line]) -> None:
        super().__init__(lines)
        self.expected: set[str] | None = None

    def _after_word(self, at: _Progress) -> list[_Progress]:
        if self.lines[at.row].words[at.next_word] is self.lines[-1].words[-1]:
            self.expected = self.grammar.expected(at.stack)
            raise Mistake
        return super()._after_word(at)


def enclosing_lines(source: Source, line: int, start: str) -> list[str]:
    """The lines that open the blocks around a line that starts so."""
    found, depth = [], _indent(start)
    for text in reversed(source.lines[: line - 1]):
        if text.strip()[:1] not in ("", "#") and _indent(text) < depth:
            found.append(text)
            depth = _indent(text)
    return found[::-1]


def _indent(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4))


def outlook(enclosing: Sequence[str], before: str) -> Outlook | None:
    """After the text `before`, under the lines `enclosing`. None if that much cannot be read."""
    gap = " " if before.strip() else ""
    lines, _ = split_lines(Source("", "\n".join([*enclosing, before + gap + _CURSOR])))
    if not lines or lines[-1].words[-1].text != _CURSOR:
        return None
    scout = _Scout(lines)
    with suppress(Mistake):
        scout.read()
    if scout.expected is None:
        return None
    spelling = grammar().spelling
    spellings = (spelling.get(each, "") for each in scout.expected)
    keywords = frozenset(each for each in spellings if each[:1].isalpha() and len(each) > 1)
    return Outlook(keywords, "NAME" in scout.expected)
