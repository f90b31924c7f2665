"""Phrases and terms, and a Reading: a text as a tree of phrases, in standard form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from attrs import Factory, define, evolve, field, frozen

from dsl import ast
from dsl.diagnostics import Span
from dsl.text.clauses import bound_names
from dsl.text.patterns import Pattern, unmarked

TEXT, SENTENCE = "text", "sentence"
NUMBER, KEYWORD, NAME = BUILT_IN = ("number", "keyword", "name")
_NO_PLACE = Span.start_of("")


class Role(Enum):
    PLAIN = auto()
    SAME = auto()  # it means what its one slot does
    SEQUENCE = auto()  # its two slots, one after the other
    FILTER = auto()  # it narrows a slot of its own sort, so the order of several does not count
    VALUE = auto()  # a number, a keyword or a card's name
    HOLE = auto()  # a slot, in the standard wording that a paraphrase stands for


@frozen
class Slot:
    name: str
    sort: str
    default: ast.Number | ast.Text | None = None


@define(eq=False)
class Term:
    """`forms` has each language's wordings by label; the first, under "", is the usual one."""

    name: str
    forms: dict[str, dict[str, Pattern]] = Factory(dict)
    sign: str | None = None
    stands_for: frozenset[str] = frozenset()


@define(eq=False, slots=False)
class Phrase:
    """It stands for `value`, after the choices in `body`; or else for `body`, or a `paraphrase`."""

    sort: str
    role: Role = Role.PLAIN
    slots: tuple[Slot, ...] = ()
    patterns: dict[str, list[Pattern]] = Factory(dict)
    span: Span = _NO_PLACE
    spellings: tuple[ast.Spelling, ...] = ()
    index: int = -1
    cost: int = 0
    about: tuple[str, ...] = ()
    kinds: frozenset[str] = frozenset()
    body: tuple[ast.Node, ...] = ()
    value: ast.Expr | None = None
    paraphrase: ast.Wording | None = None
    mention: ast.Mention | None = None
    refers_to: tuple[str, ...] = ()
    introduces: bool = False
    sense: str | None = None

    @property
    def code(self) -> tuple[ast.Node, ...]:
        return (*self.body, self.value) if self.value else self.body

    @cached_property
    def local_names(self) -> frozenset[str]:
        return frozenset(name for each in self.code for name in bound_names(each))

    @cached_property
    def places(self) -> dict[str, int]:
        """Of its slots, by name."""
        return {slot.name: at for at, slot in enumerate(self.slots)}

    def written(self, language: str) -> list[str]:
        """Its wordings as they were typed, without what only the parser needs."""
        own = (each for each in self.spellings if each.language.text == language)
        return [unmarked(form.pattern.text) for each in own for form in each.forms]

    def suits(self, kinds: frozenset[str] | None) -> bool:
        """Whether it may be on a card of those kinds. None stands for any card."""
        return kinds is None or not self.kinds or not self.kinds.isdisjoint(kinds)

    def inherited(self, sort: str, marks: frozenset[str]) -> frozenset[str]:
        """Which marks of a slot of that sort it has too: all, if that is its own sort or its only
        slot, and otherwise those in capitals."""
        if sort == self.sort or len(self.slots) == 1 or not marks:
            return marks
        return frozenset(filter(str.isupper, marks))

    @property
    def narrowed(self) -> int:
        return next(at for at, slot in enumerate(self.slots) if slot.sort == self.sort)


VALUES = {sort: Phrase(sort, Role.VALUE) for sort in BUILT_IN}
HOLE = Phrase("", Role.HOLE)
JOINED = Phrase("", Role.SEQUENCE)


@frozen(cache_hash=True)
class Reading:
    """Two are equal when they say the same. `start` and `end` are offsets in the text."""

    phrase: Phrase
    children: tuple[Reading, ...] = ()
    value: int | str | None = None
    start: int = field(default=0, eq=False)
    end: int = field(default=0, eq=False)
    antecedent: Reading | None = field(default=None, eq=False)

    def walk(self) -> Iterator[Reading]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def rank(self) -> tuple[object, ...]:
        return (self.phrase.index, str(self.value), *(child.rank for child in self.children))


def make(phrase: Phrase, children: Sequence[Reading], start: int, end: int) -> Reading:
    """The standard form of a phrase with these in its slots."""
    if phrase.role is Role.SAME:
        return children[0]
    if phrase.role is Role.SEQUENCE:
        items = [
            item
            for child in children
            for item in (child.children if child.phrase is JOINED else [child])
        ]
        return items[0] if len(items) == 1 else Reading(JOINED, tuple(items), None, start, end)
    reading = Reading(phrase, tuple(children), None, start, end)
    return _in_order(reading) if phrase.role is Role.FILTER else reading


def _in_order(outer: Reading) -> Reading:
    """Filters nest in the order of their declarations, the first innermost, and each once."""
    inner = outer.children[outer.phrase.narrowed]
    if inner.phrase.role is not Role.FILTER or inner.phrase.sort != outer.phrase.sort:
        return outer
    lowered = _around(outer, inner.children[inner.phrase.narrowed])
    if lowered == inner:
        return inner
    return _around(inner, _in_order(lowered)) if lowered.rank < inner.rank else outer


def _around(filter_: Reading, group: Reading) -> Reading:
    children = list(filter_.children)
    children[filter_.phrase.narrowed] = group
    return evolve(filter_, children=tuple(children))


def fill(template: Reading, children: Sequence[Reading], start: int, end: int) -> Reading:
    """The template at a place in a text, with the children in its holes."""
    if template.phrase is HOLE:
        assert isinstance(template.value, int)
        return children[template.value]
    if not template.children:
        return Reading(template.phrase, (), template.value, start, end)
    parts = [fill(child, children, start, end) for child in template.children]
    return make(template.phrase, parts, start, end)


class Misreading(Exception):
    """A fault at some of a text's characters. Unless it is `final`, another reading may do."""

    def __init__(
        self,
        code: str,
        message: str,
        start: int,
        end: int,
        hint: str | None = None,
        *,
        replacement: str | None = None,
        final: bool = False,
    ) -> None:
        super().__init__(code, message, start, end)
        self.code = code
        self.message = message
        self.start = start
        self.end = end
        self.hint = hint
        self.replacement = replacement
        self.final = final
