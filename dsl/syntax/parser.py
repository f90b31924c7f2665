"""Parses a file one top-level block at a time, and carries on past lines that it cannot read."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from dsl import ast, limits
from dsl.diagnostics import Diagnostic, Mistake
from dsl.source import Source
from dsl.syntax import reserved
from dsl.syntax.builder import build
from dsl.syntax.reader import Reader
from dsl.syntax.tokens import Line, split_lines
from dsl.words import language, tr

# Each retry parses its block again, so a block of nothing but faults would take quadratic time.
_FAULTS_IN_A_BLOCK = 25
_ONLY_USING = {
    "add",
    "costs",
    "gain",
    "if",
    "lose",
    "move",
    "needs",
    "say",
    "set",
    "subtract",
    "then",
}


class Keeper(Protocol):
    """Holds the trees of files without mistakes from one run to the next, if it cares to."""

    def get(self, source: Source) -> ast.File | None: ...

    def put(self, file: ast.File) -> None: ...


_keeper: Keeper | None = None


def keep_trees_with(keeper: Keeper) -> None:
    global _keeper
    _keeper = keeper


def parse(source: Source) -> tuple[ast.File, tuple[Diagnostic, ...]]:
    return _parse(source, language())


@lru_cache(maxsize=64)
def _parse(source: Source, _language: str) -> tuple[ast.File, tuple[Diagnostic, ...]]:
    """The diagnostics are in the language of the moment, so it is part of the cache's key."""
    if kept := _keeper and _keeper.get(source):
        return kept, ()
    file, diagnostics = _read(source)
    if _keeper and not diagnostics:
        _keeper.put(file)
    return file, diagnostics


def _read(source: Source) -> tuple[ast.File, tuple[Diagnostic, ...]]:
    lines, senses = split_lines(source)
    declarations = []
    diagnostics: list[Diagnostic] = []
    lost: list[Line] = []
    for block in blocks(lines):
        if len(diagnostics) >= limits.SYNTAX_ERRORS:
            message = tr(
                "after {limit} mistakes, the rest of this file was not read",
                limit=limits.SYNTAX_ERRORS,
            )
            diagnostics.append(Diagnostic("too-large", message, block[0].words[0].span))
            lost += [line for line in lines if line.number >= block[0].number]
            break
        if declaration := _parse_block(block, diagnostics, lost):
            declarations.append(declaration)
            diagnostics += reserved.misused(declaration)
    lost_words = frozenset(word for line in lost for word in _perhaps_declared(line))
    return ast.File(source, tuple(declarations), senses, lost_words), tuple(diagnostics)


def _perhaps_declared(line: Line) -> list[str]:
    """The words of an unreadable line, without those that it plainly only uses."""
    words = [word.text for word in line.words]
    if words[0] in _ONLY_USING and words[1:2] != [":"]:
        return words[:1]
    return words[: words.index("=")] if "=" in words and words[0] != "kind" else words


def blocks(lines: list[Line]) -> Iterator[list[Line]]:
    block: list[Line] = []
    for line in lines:
        if block and line.indent <= block[0].indent and line.words[0].text not in (")", "]"):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _parse_block(
    lines: list[Line], diagnostics: list[Diagnostic], lost: list[Line]
) -> ast.Node | None:
    mended: set[int] = set()
    for _ in range(_FAULTS_IN_A_BLOCK):
        reader = Reader(lines)
        try:
            return build(reader.read().lexemes)
        except Mistake as error:
            start = reader.first_row
            # A heading whose only line was left out is not a second mistake.
            if error.diagnostic and not (reader.at_line_end and lines[start].number in mended):
                diagnostics.append(error.diagnostic)
            end = max(start, reader.row) + 1
            while end < len(lines) and lines[end].indent > lines[start].indent:
                end += 1
            if start == 0:
                break
            lost += lines[start:end]
            mended.add(lines[start - 1].number)
            lines = lines[:start] + lines[end:]
    lost += lines
    return None
