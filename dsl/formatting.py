"""Formatting.

In: a Source. Out: its text in the one layout, with every word, comment and line break kept, and
the same syntax tree and senses. A file with a syntax error is not formatted.
"""

from collections.abc import Iterator, Sequence

import attrs
from attrs import frozen

from dsl import ast
from dsl.diagnostics import Diagnostic, Span
from dsl.source import Source
from dsl.syntax.parser import blocks, parse
from dsl.syntax.reader import Clause, Reader
from dsl.syntax.tokens import Line, Word, plain_form, split_lines
from dsl.trees import walk
from dsl.words import tr

INDENT = "  "
_OPENING, _CLOSING = ("(", "["), (")", "]")


@frozen
class Formatted:
    """`text` is None exactly when there are diagnostics."""

    text: str | None
    diagnostics: tuple[Diagnostic, ...]


def format_source(source: Source) -> Formatted:
    file, faults = parse(source)
    if faults:
        return Formatted(None, faults)
    text = "".join(f"{line}\n" for line in _lay_out(file))
    again, faults = parse(Source(source.name, text))
    if faults or _meaning(again) != _meaning(file):
        message = tr("formatting would change what this file means, so it is left as it is")
        return Formatted(None, (Diagnostic("unformattable", message, Span.start_of(source.name)),))
    return Formatted(text, ())


def _meaning(file: ast.File) -> object:
    """The tree and the sense of each line, without their places."""

    def shape(value: object) -> object:
        if isinstance(value, tuple):
            return [shape(each) for each in value if not isinstance(each, Span)]
        if isinstance(value, ast.Node):
            return type(value), shape(attrs.astuple(value, recurse=False))
        return value

    lines, senses = split_lines(file.source)
    return shape(file.declarations), [senses.get(line.number) for line in lines]


def _lay_out(file: ast.File) -> Iterator[str]:
    source = file.source
    nodes = (node for each in file.declarations for node in walk(each, ast.Node))
    signs = {(each.span.line, each.span.column) for each in nodes if isinstance(each, ast.Negative)}
    last = 0
    # For each open block, its margin as written.
    margins: list[int] = []
    after_body = after_opener = False
    for block in blocks(split_lines(source)[0]):
        # Only the grammar can tell a line that opens a block from one that goes on below, or a
        # call's bracket from a group's.
        reader = Reader(block).read()
        calls = {each.span for each in reader.lexemes if each.terminal == "_CALL"}
        has_body = len(reader.clauses) > 1
        for clause in reader.clauses:
            for line, depth in zip(clause.lines, _depths(clause), strict=True):
                apart = line is block[0] and last > 0 and (has_body or after_body)
                gap = _gap(source.lines[last : line.number - 1], margins, depth, apart=apart)
                tight = last == 0 or after_opener or line is not clause.lines[0]
                yield from gap[1:] if tight and gap[:1] == [""] else gap
                yield INDENT * depth + _spaced(source, line, calls, signs)
                last, after_opener = line.number, False
            margins[clause.depth :] = [clause.lines[0].indent]
            after_opener = clause.opens_block
        after_body = has_body
    rest = "\n".join(_gap(source.lines[last:], margins, 0, apart=False)).rstrip("\n")
    if rest:
        yield rest if last else rest.lstrip("\n")


def _depths(clause: Clause) -> Iterator[int]:
    """A clause goes on one step in, or two to stand clear of a block or a reason below it."""
    final = clause.lines[-1].words
    has_reason = len(final) == 2 and final[0].text == "otherwise" and final[1].sort == "text"
    opened_at: list[int] = []
    for line in clause.lines:
        if line is clause.lines[0]:
            depth = clause.depth
        elif opened_at:
            depth = opened_at[-1] + (_sign(line.words[0]) not in _CLOSING)
        else:
            clear = clause.opens_block or (has_reason and line is not clause.lines[-1])
            depth = clause.depth + 1 + clear
        yield depth
        for word in line.words:
            if _sign(word) in _OPENING:
                opened_at.append(depth)
            elif _sign(word) in _CLOSING:
                opened_at.pop()


def _gap(written: Sequence[str], margins: Sequence[int], depth: int, *, apart: bool) -> list[str]:
    """The comments and blank lines above a line at `depth`. A comment goes with that line, unless
    it was written inside a block that the line closes."""
    result: list[str] = []
    closing = 0
    deepest = len(margins) - 1
    for text in written:
        comment = text.strip(" \t\f")
        if comment:
            margin = len(text[: text.index("#")].expandtabs(4))
            inside = 0 if comment.startswith("##") else sum(each <= margin for each in margins) - 1
            deepest = min(deepest, inside)
            result.append(INDENT * max(depth, deepest) + comment)
            closing = len(result) if deepest > depth else closing
        elif result[-1:] != [""]:
            result.append("")
    if apart and "" not in result[closing:]:
        result.insert(closing, "")
    return result


def _spaced(source: Source, line: Line, calls: set[Span], signs: set[tuple[int, int]]) -> str:
    text = source.line(line.number)
    result = ""
    joined = True
    for word in line.words:
        joined = joined or word.span in calls or _sign(word) in (",", ":", *_CLOSING)
        written = text[word.span.column - 1 : word.span.end_column - 1]
        if word.sort == "text":
            written = f'"{written[1:-1]}"'
        result += ("" if joined else " ") + (_sign(word) or written)
        joined = _sign(word) in _OPENING or (line.number, word.span.column) in signs
    comment = text[line.words[-1].span.end_column - 1 :].strip(" \t\f")
    return f"{result}  {comment}" if comment else result


def _sign(word: Word) -> str | None:
    return plain_form(word.text) if word.sort == "sign" else None
