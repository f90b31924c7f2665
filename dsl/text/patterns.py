"""Reads the wording of a phrase or a term: "(draw|take) [{n}] {card:n}"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from attrs import frozen

from dsl import ast, limits
from dsl.diagnostics import Mistake, mistake
from dsl.text.tokens import Token, key_of
from dsl.words import tr

_PART = re.compile(r"\{[^{}]*\}|#\w+|(?:[^\W\d_]|['~/])+|[0-9]+|(?!(?<=[^\W\d])-[^\W\d])\S")
_GAP = re.compile(r"\{(\w+)((?:[#!]\w+)*)(?::(\w+))?\}")
_MARKS = re.compile(r" ?[#!]\w+|:\w+(?=\})")


@frozen(slots=False)
class Word:
    """`forms` are its spellings, the usual one first. With a `stem`, any ending will do too."""

    forms: tuple[str, ...]
    stem: str | None = None

    @cached_property
    def keys(self) -> list[str]:
        stems = [key_of(self.stem) + "~"] if self.stem else []
        return [*dict.fromkeys(map(key_of, self.forms)), *stems]


@frozen
class Gap:
    """A slot or a term. What fills a slot must have one of `marks`, if any are given, and none of
    `barred`. A term that is found in a form whose label is among `marks` gives that mark.

    `form` is the label of the form to say it in, or the slot whose number decides that.
    """

    name: str
    marks: frozenset[str] = frozenset()
    barred: frozenset[str] = frozenset()
    form: str | None = None

    def admits(self, marks: frozenset[str]) -> bool:
        return self.barred.isdisjoint(marks) and not (self.marks and self.marks.isdisjoint(marks))


@frozen
class Mark:
    name: str


@frozen
class Comma:
    """A pause, which is said as `sign`."""

    sign: str
    required: bool

    def fits_before(self, token: Token) -> bool:
        return token.is_set_off if self.sign == ":" else bool(token.pause)


@frozen
class Choice:
    options: tuple[Pattern, ...]
    optional: bool


Part = Word | Gap | Mark | Comma | Choice
Pattern = tuple[Part, ...]


def parse(text: ast.Text) -> Pattern:
    parts = iter(_PART.findall(text.text))
    options = _options(parts, None, text, 0)
    return options[0] if len(options) == 1 else (Choice(options, optional=False),)


def _options(
    parts: Iterator[str], closer: str | None, text: ast.Text, depth: int
) -> tuple[Pattern, ...]:
    options: list[list[Part]] = [[]]
    for part in parts:
        if single := _single(part):
            options[-1].append(single)
        elif part == closer:
            return tuple(map(tuple, options))
        elif part == "|":
            options.append([])
        elif part in "([" and depth < limits.NESTING:
            inner = _options(parts, ")" if part == "(" else "]", text, depth + 1)
            options[-1].append(Choice(inner, optional=part == "["))
        else:
            raise _unpaired(text)
    if closer:
        raise _unpaired(text)
    return tuple(map(tuple, options))


def _unpaired(text: ast.Text) -> Mistake:
    return mistake("phrase", tr("the brackets of this wording do not pair up"), text.span)


@lru_cache(maxsize=8192)
def _single(part: str) -> Part | None:
    if gap := _GAP.fullmatch(part):
        marks, barred = (frozenset(re.findall(sign + r"(\w+)", gap[2])) for sign in "#!")
        return Gap(gap[1], marks, barred, gap[3])
    if part[0] in "()[]{}|":
        return None
    if part in ",;:":
        return Comma(part.replace(";", ","), required=part != ",")
    if part[0] == "#":
        return Mark(part[1:])
    if "~" in part:
        return Word((part.replace("~", ""),), part.partition("~")[0])
    stem, *endings = part.split("/")
    return Word(tuple(stem + ending for ending in endings) if stem and endings else (part,))


def leaves(pattern: Pattern) -> Iterator[Part]:
    for part in pattern:
        if isinstance(part, Choice):
            for option in part.options:
                yield from leaves(option)
        else:
            yield part


def unmarked(wording: str) -> str:
    return _MARKS.sub("", wording)


def gaps_in(text: ast.Text) -> list[str]:
    """The names of a wording's slots and terms."""
    return [name for name, _, _ in _GAP.findall(text.text)]


def always_fills(pattern: Pattern, name: str) -> bool:
    """Whether every way of saying it has that gap."""
    for part in pattern:
        if isinstance(part, Gap) and part.name == name:
            return True
    needed = (part for part in pattern if isinstance(part, Choice) and not part.optional)
    return any(all(always_fills(each, name) for each in part.options) for part in needed)
