"""What the grammar lets an author write next, however broken the rest of the file is."""

from collections.abc import Sequence

from attrs import frozen

from dsl.source import Source
from dsl.syntax.grammar import grammar
from dsl.syntax.reader import expected_at_last_word
from dsl.syntax.tokens import split_lines

_CURSOR = "cursor"


@frozen
class Outlook:
    keywords: frozenset[str]
    takes_name: bool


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
    if (expected := expected_at_last_word(lines)) is None:
        return None
    spelling = grammar().spelling
    spellings = (spelling.get(each, "") for each in expected)
    keywords = frozenset(each for each in spellings if each[:1].isalpha() and len(each) > 1)
    return Outlook(keywords, "NAME" in expected)
