"""Decides which terminal of the grammar each word of a top-level block is.

A word is tried as the longest keyword that the parser can take there, and then as a name; if the
clause cannot be read to its end, the next reading is tried. Those that take a joining word for a
name come after all others, and mostly serve to say that it cannot be one.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from attrs import define

from dsl import limits
from dsl.diagnostics import Mistake, Span, mistake
from dsl.syntax import advice
from dsl.syntax.grammar import Stack, grammar
from dsl.syntax.reserved import JOINING, PLACE_SLOTS
from dsl.syntax.tokens import Line, Word, plain_form
from dsl.words import figure, tr

_TERMINALS = {"name": "NAME", "number": "INT", "text": "STRING"}
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
# Readings multiply, so a faulty clause is given up after this many tries for each of its words.
_TRIES_A_WORD = 30


class Lexeme(NamedTuple):
    terminal: str
    text: str
    span: Span


@define
class Clause:
    """A line, with those that continue it. `depth` counts the blocks around it."""

    depth: int
    lines: Sequence[Line]
    opens_block: bool


class _Progress(NamedTuple):
    """How far one reading of a clause has come. `next_word` counts within its line."""

    row: int
    next_word: int
    stack: Stack
    brackets: int
    lexemes: tuple[Lexeme, ...]


class Reader:
    """One attempt at one block. After a Mistake, the faulty clause is `first_row` to `row`."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.grammar = grammar()
        self.stack = self.grammar.start
        self.margins = [lines[0]]
        self.lexemes: list[Lexeme] = []
        self.clauses: list[Clause] = []
        self.first_row = self.row = 0
        self.at_line_end = False

    def read(self) -> "Reader":
        """A deeper line opens a block where the grammar allows one, and otherwise continues the
        clause above it."""
        while True:
            done = self._clause()
            self.stack, self.row = done.stack, done.row
            self.lexemes += done.lexemes
            opens = done.lexemes[-1].terminal == "_INDENT"
            lines = self.lines[self.first_row : done.row + 1]
            self.clauses.append(Clause(len(self.margins) - 1, lines, opens))
            if done.row + 1 == len(self.lines):
                self._close_blocks(self.lines[0])
                self.first_row = 0
                return self
            self.first_row = self.row = done.row + 1
            line = self.lines[self.row]
            if opens:
                self.margins.append(line)
            self._close_blocks(line)
            if fault := advice.margin_fault(line, self.margins[-1], self.lines[done.row]):
                raise Mistake(fault)

    def _close_blocks(self, line: Line) -> None:
        while line.indent < self.margins[-1].indent:
            self.margins.pop()
            stack = self.grammar.after(self.stack, "_DEDENT")
            assert stack
            self.stack = stack
            self.lexemes.append(Lexeme("_DEDENT", "", self.lexemes[-1].span))

    def _clause(self) -> _Progress:
        """If no reading works, the mistake is where the one that came furthest stopped."""
        furthest = _Progress(self.first_row, 0, self.stack, 0, ())
        pending = deque([furthest])
        words = self._enter(self.first_row, 0)
        tries = 0
        while pending and tries < _TRIES_A_WORD * words:
            tries += 1
            at = pending.pop()
            if at.row > self.row:
                words = self._enter(at.row, words)
            if at[:2] > furthest[:2]:
                furthest = at
            if at.next_word < len(self.lines[at.row].words):
                for each in reversed(self._after_word(at)):
                    (pending.appendleft if self._is_last_resort(each) else pending.append)(each)
            elif ending := self._ending(at):
                if stack := self.grammar.after(at.stack, ending):
                    end = Lexeme(ending, "", at.lexemes[-1].span)
                    return at._replace(stack=stack, lexemes=(*at.lexemes, end))
            else:
                pending.append(at._replace(row=at.row + 1, next_word=0))
        self.row = furthest.row
        rest = self.lines[self.row].words[furthest.next_word :]
        self.at_line_end = not rest
        lines = self.lines[self.first_row : self.row + 1]
        raise Mistake(
            advice.unexpected(rest[0] if rest else None, lines, furthest.stack, self.stack)
        )

    def _is_last_resort(self, at: _Progress) -> bool:
        terminal, text, _ = at.lexemes[-1]
        # A block's second word is what it declares, as in `term may:`.
        if terminal != "NAME" or text not in JOINING or at[:2] == (0, 2):
            return False
        return not (text in PLACE_SLOTS and _is_called(self.lines[at.row].words, at.next_word - 1))

    def _enter(self, row: int, words: int) -> int:
        """Takes a line into a clause of so many words, and gives the new count."""
        self.row, line = row, self.lines[row]
        if line.fault:
            raise Mistake(line.fault)
        if words + len(line.words) > limits.WORDS_IN_A_CLAUSE:
            message = tr(
                "a clause may have at most {limit} words", limit=figure(limits.WORDS_IN_A_CLAUSE)
            )
            raise mistake("too-large", message, line.words[0].span)
        return words + len(line.words)

    def _ending(self, at: _Progress) -> str | None:
        """What the end of the line is to the parser, or None if the clause goes on below."""
        if at.row + 1 == len(self.lines):
            return "_NL"
        below = self.lines[at.row + 1]
        deeper = below.indent > self.margins[-1].indent
        if at.brackets and (deeper or below.words[0].text in (")", "]")):
            return None
        if not deeper:
            return "_NL"
        return "_INDENT" if self.grammar.after(at.stack, "_INDENT") else None

    def _after_word(self, at: _Progress) -> list[_Progress]:
        words = self.lines[at.row].words
        word = words[at.next_word]
        if len(at.stack) > 5 * limits.NESTING:
            raise advice.too_deep(word.span)
        brackets = at.brackets + (_BRACKETS.get(word.text, 0) if word.sort == "sign" else 0)
        found = []
        for terminal, length in self._readings(words, at.next_word):
            if stack := self.grammar.after(at.stack, terminal):
                span, end = word.span, at.next_word + length
                if length > 1:
                    last = words[end - 1].span
                    span = Span(span.file, span.line, span.column, last.line, last.end_column)
                lexeme = Lexeme(terminal, self.grammar.spelling.get(terminal, word.text), span)
                found.append(_Progress(at.row, end, stack, brackets, (*at.lexemes, lexeme)))
        return found

    def _readings(self, words: Sequence[Word], index: int) -> Iterator[tuple[str, int]]:
        """The terminals that may start at a word, best first, each with its number of words."""
        word = words[index]
        if word.sort == "sign" and word.text == "(" and index and words[index - 1].sort == "name":
            yield "_CALL", 1
        keywords = self.grammar.keywords.get(plain_form(word.text), ())
        is_call = bool(keywords) and _is_called(words, index)
        if is_call:
            yield "NAME", 1
        for spelling, terminal in keywords if word.sort in ("name", "sign") else ():
            run = words[index + 1 : index + len(spelling)]
            if [plain_form(each.text) for each in run if each.sort != "text"] == spelling[1:]:
                yield terminal, len(spelling)
        if word.sort in _TERMINALS and not is_call:
            yield _TERMINALS[word.sort], 1


class _Scout(Reader):
    """Stops at the last word, to see what could stand there."""

    expected: set[str] | None = None

    def _after_word(self, at: _Progress) -> list[_Progress]:
        if self.lines[at.row].words[at.next_word] is self.lines[-1].words[-1]:
            self.expected = self.grammar.expected(at.stack)
            raise Mistake
        return super()._after_word(at)


def expected_at_last_word(lines: Sequence[Line]) -> set[str] | None:
    """The terminals that could take its place, or None if what comes before it cannot be read."""
    scout = _Scout(lines)
    with suppress(Mistake):
        scout.read()
    return scout.expected


def _is_called(words: Sequence[Word], index: int) -> bool:
    """`remove(card)` is the game's own step, where `remove (card)` is the language's statement."""
    word = words[index]
    if word.sort != "name" or index + 1 == len(words):
        return False
    following = words[index + 1]
    touches = following.span.column == word.span.end_column
    return touches and (following.sort, following.text) == ("sign", "(")
