"""Phrases and terms, as a phrasebook holds them."""

from __future__ import annotations

from enum import Enum, auto
from functools import cached_property

from attrs import Factory, define, frozen

from dsl import ast
from dsl.diagnostics import Span
from dsl.text.clauses import bound_names
from dsl.text.patterns import Gap, Pattern, gaps_in, leaves, unmarked

TEXT, SENTENCE, DEFINITION = "text", "sentence", "definition"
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
    """It stands for `value`, after the choices in `body`; or else for `body`, or a `paraphrase`.

    A sentence that `runs_on` is said as just its slot, which may go on past a full stop.
    """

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
    runs_on: bool = False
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

    @cached_property
    def repeats_a_slot(self) -> bool:
        gaps = gaps_in(self.paraphrase.text) if self.paraphrase else []
        return len(set(gaps)) < len(gaps)

    def written(self, language: str) -> list[str]:
        """Its wordings as they were typed, without what only the parser needs."""
        own = (each for each in self.spellings if each.language.text == language)
        return [unmarked(form.pattern.text) for each in own for form in each.forms]

    def has_slot_in(self, pattern: Pattern) -> bool:
        return any(isinstance(each, Gap) and each.name in self.places for each in leaves(pattern))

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


# A term is said like a phrase that has no slots.
NO_PHRASE = Phrase("")
