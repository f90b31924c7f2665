"""A phrasebook's wordings in one language, as states that a parser steps through.

A game's cards use a small part of its phrasebook, so a state is worked out only when reached.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import ProxyType, proxy

from dsl.text.patterns import Choice, Comma, Gap, Mark, Pattern, Word
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import Phrase, Term
from dsl.text.tongues import Tongue

Keys = Sequence[Sequence[tuple[str, int]]]


class Form(NamedTuple):
    term: str
    label: str

    @property
    def keys(self) -> tuple[str, str]:
        """Of the term in any form, and in this one."""
        return "{" + self.term + "}", "{" + self.term + "#" + self.label + "}"


class Call(NamedTuple):
    """A step over a slot of `phrase`."""

    phrase: Phrase
    slot: int
    sort: str
    gap: Gap
    then: State


class Exits:
    """The ways out of a state. `steps` go over a word's key, or a Form's. A `free` step takes no
    word. If it is `final`, the wording may end here."""

    __slots__ = ("calls", "final", "free", "steps")

    def __init__(self) -> None:
        self.steps: dict[str, list[State]] = {}
        self.calls: list[Call] = []
        self.free: list[tuple[Mark | Comma, State]] = []
        self.final = False

    def step(self, key: str, then: State) -> None:
        self.steps.setdefault(key, []).append(then)

    def absorb(self, other: Exits) -> None:
        for key, states in other.steps.items():
            self.steps.setdefault(key, []).extend(states)
        self.calls += other.calls
        self.free += other.free
        self.final = self.final or other.final

    def drop_repeats(self) -> None:
        """Each part that can be left out in two ways would double the exits before it."""
        self.steps = {key: list(dict.fromkeys(states)) for key, states in self.steps.items()}
        self.calls = list(dict.fromkeys(self.calls))
        self.free = list(dict.fromkeys(self.free))


class State:
    """A place in a wording: `rest` is still to be said, and `then` follows, unless that is all.
    `counted` is the slot and the term just passed, if they must agree."""

    def __init__(
        self,
        automata: Automata,
        owner: Phrase | Form,
        rest: Pattern = (),
        then: State | None = None,
        counted: tuple[int, Term] | None = None,
    ) -> None:
        # With no cycle, a phrasebook that an editor has replaced is freed at once.
        self.automata: Automata = automata if isinstance(automata, ProxyType) else proxy(automata)
        self.owner = owner
        self.rest = rest
        self.then = then
        self.counted = counted

    def after(self, pattern: Pattern) -> State:
        """The state from which the pattern leads to this one."""
        return State(self.automata, self.owner, pattern, self) if pattern else self

    @cached_property
    def exits(self) -> Exits:
        exits = Exits()
        if self.then:
            self.automata.add(exits, self.rest, self.then)
            exits.drop_repeats()
        else:
            exits.final = True
        return exits


class Automata:
    """`first` has the first step of every phrase, and `opened_by` those that start with a slot."""

    def __init__(self, book: Phrasebook, tongue: Tongue) -> None:
        self.book = book
        self.tongue = tongue
        self.first, self._terms = Exits(), Exits()
        for phrase in book.phrases:
            end = State(self, phrase)
            for pattern in phrase.patterns.get(tongue.name, ()):
                self.add(self.first, pattern, end)
        for term in book.terms.values():
            for label, pattern in term.forms.get(tongue.name, {}).items():
                self.add(self._terms, pattern, State(self, Form(term.name, label)))
            if term.sign:
                self._terms.step(term.sign, State(self, Form(term.name, "")))
        self.opened_by: dict[str, list[Call]] = {}
        self._openers: dict[str, set[str]] = {}
        for call in self.first.calls:
            self.opened_by.setdefault(call.sort, []).append(call)
            self._openers.setdefault(call.phrase.sort, set()).add(call.sort)
        self._corners: dict[str, frozenset[str]] = {}

    def add(self, exits: Exits, pattern: Pattern, then: State) -> None:
        """Adds the first steps of a pattern that leads to `then`."""
        if not pattern:
            exits.absorb(then.exits)
            return
        part, following = pattern[0], then.after(pattern[1:])
        may_be_skipped = False
        if isinstance(part, Word) and part.keys[0] in self.tongue.parts:
            words = (Word((each,)) for each in self.tongue.parts[part.keys[0]])
            self.add(exits, tuple(words), following)
        elif isinstance(part, Word):
            for key in part.keys:
                exits.step(key, following)
        elif isinstance(part, Gap):
            self._add_gap(exits, part, following)
        elif isinstance(part, Choice):
            may_be_skipped = part.optional
            for option in part.options:
                self.add(exits, option, following)
        else:
            may_be_skipped = isinstance(then.owner, Form) or (
                isinstance(part, Comma) and not part.required
            )
            exits.free.append((part, following))
        if may_be_skipped:
            exits.absorb(following.exits)

    def _add_gap(self, exits: Exits, gap: Gap, then: State) -> None:
        owner = then.owner
        if isinstance(owner, Phrase) and gap.name in owner.places:
            at = owner.places[gap.name]
            exits.calls.append(Call(owner, at, owner.slots[at].sort, gap, then))
            return
        term = self.book.terms[gap.name]
        forms = term.forms.get(self.tongue.name, {})
        if isinstance(owner, Form):
            for pattern in forms.values():
                self.add(exits, pattern, then)
            if term.sign:
                exits.step(term.sign, then)
            return
        counted = (owner.places[gap.form], term) if gap.form in owner.places else None
        if not gap.marks:
            reached = State(self, owner, (), then, counted) if counted else then
            exits.step(Form(gap.name, "").keys[0], reached)
        for label in forms if gap.marks else ():
            marks = (Mark(label),) if label in gap.marks else ()
            exits.step(Form(gap.name, label).keys[1], State(self, owner, marks, then, counted))

    def corners(self, sort: str) -> frozenset[str]:
        """The sorts that a phrase of this sort may start with, itself included."""
        if sort not in self._corners:
            found = [sort]
            for each in found:
                found += self._openers.get(each, set()).difference(found)
            self._corners[sort] = frozenset(found)
        return self._corners[sort]

    def terms_at(
        self, keys: Keys, at: int, exits: Exits | None = None
    ) -> Iterator[tuple[Form, int]]:
        """Each term that starts there, and where it ends. `keys` are those of each word."""
        for key, end in keys[at] if at < len(keys) else ():
            for reached in dict.fromkeys((exits or self._terms).steps.get(key, ())):
                if reached.exits.final and isinstance(reached.owner, Form):
                    yield reached.owner, end
                yield from self.terms_at(keys, end, reached.exits)
