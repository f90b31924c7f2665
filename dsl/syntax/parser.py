"""Feeds words to Lark, one top-level block at a time, and carries on past lines it cannot read."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from lark import Token

from dsl import ast, limits
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake
from dsl.source import Source
from dsl.syntax import advice
from dsl.syntax.builder import build
from dsl.syntax.grammar import grammar
from dsl.syntax.tokens import Line, Word, plain_form, split_lines
from dsl.words import figure, language, tr

_TERMINALS = {"name": "NAME", "number": "INT", "text": "STRING"}
# Each retry parses its block again, so a block of nothing but faults would take quadratic time.
_FAULTS_IN_A_BLOCK = 25


def parse(source: Source) -> tuple[ast.File, tuple[Diagnostic, ...]]:
    return _parse(source, language())


@lru_cache(maxsize=64)
def _parse(source: Source, _language: str) -> tuple[ast.File, tuple[Diagnostic, ...]]:
    """The diagnostics are in the language of the moment, so it is part of the cache's key."""
    lines, senses = split_lines(source)
    declarations = []
    diagnostics: list[Diagnostic] = []
    lost: list[Line] = []
    for block in _blocks(lines):
        if declaration := _parse_block(block, diagnostics, lost):
            declarations.append(declaration)
    lost_words = frozenset(word.text for line in lost for word in line.words)
    return ast.File(source, tuple(declarations), senses, lost_words), tuple(diagnostics)


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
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
        reader = _Reader(lines)
        try:
            return reader.read()
        except Mistake as error:
            start = reader.clause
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


class _Reader:
    """One attempt at one block. A deeper line opens a block where the grammar allows one, and
    otherwise continues the clause above it."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.grammar = grammar()
        self.parser = self.grammar.begin()
        self.stack: list[int] = self.parser.parser_state.state_stack
        self.margins = [lines[0]]
        self.row = 0
        self.clause = 0
        self.clause_stack = list(self.stack)
        self.clause_words = 0
        self.brackets = 0
        self.at_line_end = False
        self.last = lines[0].words[0].span

    def read(self) -> ast.Node:
        for row, line in enumerate(self.lines):
            if row:
                self._break_line(row, line)
            self.row = row
            self._read_words(line)
        self._end_clause()
        for _ in self.margins[1:]:
            self._feed("_DEDENT", "", self.last)
        self.clause = 0
        return build(self.parser.feed_token(Token("$END", "")), self.last.file)

    def _break_line(self, row: int, line: Line) -> None:
        deeper = line.indent > self.margins[-1].indent
        if self.brackets and (deeper or line.words[0].text in (")", "]")):
            return
        if deeper and not self.grammar.after(self.stack, "_INDENT"):
            return
        if deeper:
            self._feed("_INDENT", "", self.last)
            self.margins.append(line)
        else:
            self._end_clause()
            while line.indent < self.margins[-1].indent:
                self.margins.pop()
                self._feed("_DEDENT", "", self.last)
        self.clause, self.clause_stack, self.clause_words = row, list(self.stack), 0
        if fault := advice.margin_fault(line, self.margins[-1]):
            raise Mistake(fault)

    def _end_clause(self) -> None:
        if not self.grammar.after(self.stack, "_NL"):
            self.at_line_end = True
            raise self._unexpected(None)
        self._feed("_NL", "", self.last)

    def _read_words(self, line: Line) -> None:
        words = line.words
        if line.fault:
            raise Mistake(line.fault)
        self.clause_words += len(words)
        if self.clause_words > limits.WORDS_IN_A_CLAUSE:
            message = tr(
                "a clause may have at most {limit} words", limit=figure(limits.WORDS_IN_A_CLAUSE)
            )
            raise mistake("too-large", message, words[0].span)
        index = 0
        while index < len(words):
            terminal, length = self._choose(words, index)
            first, last = words[index].span, words[index + length - 1].span
            text = self.grammar.spelling.get(terminal, words[index].text)
            if words[index].sort == "sign":
                self.brackets += (text in ("(", "[")) - (text in (")", "]"))
            span = Span(first.file, first.line, first.column, last.line, last.end_column)
            self._feed(terminal, text, span)
            index += length

    def _choose(self, words: Sequence[Word], index: int) -> tuple[str, int]:
        """The longest reading that the parser can take and go on from; a name comes last."""
        readings = [
            (terminal, length, stack)
            for terminal, length in self._readings(words, index)
            if (stack := self.grammar.after(self.stack, terminal))
        ]
        if not readings:
            raise self._unexpected(words[index])
        if len(readings) > 1:
            for terminal, length, stack in readings:
                following = [each for each, _ in self._readings(words, index + length)]
                if any(self.grammar.after(stack, each) for each in following):
                    return terminal, length
        return readings[0][:2]

    def _readings(self, words: Sequence[Word], index: int) -> Iterator[tuple[str, int]]:
        if index == len(words):
            yield from (("_NL", 0), ("_INDENT", 0))
            if self.row + 1 < len(self.lines):
                below = self.lines[self.row + 1]
                if below.indent > self.margins[-1].indent:
                    yield from self._readings(below.words, 0)
            return
        word = words[index]
        if word.sort == "sign" and word.text == "(" and index and words[index - 1].sort == "name":
            yield "_CALL", 1
        if word.sort in ("name", "sign"):
            for spelling, terminal in self.grammar.keywords.get(plain_form(word.text), ()):
                run = words[index : index + len(spelling)]
                if [plain_form(each.text) for each in run if each.sort != "text"] == spelling:
                    yield terminal, len(spelling)
        if word.sort in _TERMINALS:
            yield _TERMINALS[word.sort], 1

    def _feed(self, terminal: str, text: str, span: Span) -> None:
        if len(self.stack) > 5 * limits.NESTING:
            raise advice.too_deep(span)
        self.last = span
        place = (span.line, span.column, span.end_line, span.end_column)
        self.parser.feed_token(Token(terminal, text, 0, *place, 0))

    def _unexpected(self, word: Word | None) -> Mistake:
        lines = self.lines[self.clause : self.row + 1]
        return Mistake(advice.unexpected(word, lines, self.stack, self.clause_stack))
