"""A phrasebook's wordings in one language, as states that a parser steps through."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from attrs import frozen

from dsl.text.patterns import Choice, Comma, Gap, Mark, Pattern, Word, leaves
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


@frozen
class Call:
    """A step over a slot."""

    slot: int
    sort: str
    gap: Gap
    then: State


class State:
    """A place in a wording. `steps` go over a word's key, or a Form's. A `free`
    step takes no word. `counted` is the slot and the term just passed, if they must agree."""

    __slots__ = ("calls", "counted", "final", "free", "owner", "steps")

    def __init__(self, owner: Phrase | Form, *, final: bool = False) -> None:
        self.owner = owner
        self.final = final
        self.steps: dict[str, tuple[State, ...]] = {}
        self.calls: tuple[Call, ...] = ()
        self.free: tuple[tuple[Mark | Comma, State], ...] = ()
        self.counted: tuple[int, Term] | None = None

    def absorb(self, other: State) -> State:
        for key, states in other.steps.items():
            self.steps[key] = self.steps.get(key, ()) + states
        self.calls += other.calls
        self.free += other.free
        self.final = self.final or other.final
        return self


class Automata:
    """`first` has the first step of every phrase, and `opened_by` those that start with a slot."""

    def __init__(self, book: Phrasebook, tongue: Tongue) -> None:
        self.book = book
        self.tongue = tongue
        self.first, self.terms = State(Phrase("")), State(Form("", ""))
        for phrase in book.phrases:
            for pattern in phrase.patterns.get(tongue.name, ()):
                self.first.absorb(self._state(pattern, State(phrase, final=True)))
        for term in book.terms.values():
            for label, pattern in term.forms.get(tongue.name, {}).items():
                self.terms.absorb(self._state(pattern, State(Form(term.name, label), final=True)))
            if term.sign:
                self.terms.steps[term.sign] = (State(Form(term.name, ""), final=True),)
        self.opened_by: dict[str, list[Call]] = {}
        for call in self.first.calls:
            self.opened_by.setdefault(call.sort, []).append(call)
        self._corners: dict[str, frozenset[str]] = {}

    def _term(self, term: Term, then: State) -> State:
        state = State(then.owner)
        for pattern in term.forms.get(self.tongue.name, {}).values():
            state.absorb(self._state(pattern, then))
        if term.sign:
            state.steps[term.sign] = (then,)
        return state

    def _state(self, pattern: Pattern, then: State) -> State:
        owner = then.owner
        for part in reversed(pattern):
            state = State(owner)
            if isinstance(part, Word):
                if part.forms[0] in self.tongue.unspoken:
                    continue
                state.steps = dict.fromkeys(part.keys, (then,))
            elif isinstance(part, Choice):
                for option in part.options:
                    state.absorb(self._state(option, then))
                if part.optional:
                    state.absorb(then)
            elif isinstance(part, Gap):
                state = self._gap(part, then)
            elif isinstance(owner, Phrase):
                state.free = ((part, then),)
                if part == Comma(required=False):
                    state.absorb(then)
            else:
                continue
            then = state
        return then

    def _gap(self, gap: Gap, then: State) -> State:
        owner = then.owner
        if isinstance(owner, Form):
            return self._term(self.book.terms[gap.name], then)
        state = State(owner)
        names = [slot.name for slot in owner.slots]
        if gap.name in names:
            at = names.index(gap.name)
            state.calls = (Call(at, owner.slots[at].sort, gap, then),)
            return state
        if gap.form in names:
            then = State(owner).absorb(then)
            then.counted = (names.index(gap.form), self.book.terms[gap.name])
        if not gap.marks:
            state.steps[Form(gap.name, "").keys[0]] = (then,)
        for label in self.book.terms[gap.name].forms.get(self.tongue.name, ()) if gap.marks else ():
            reached = self._state((Mark(label),) if label in gap.marks else (), then)
            state.steps[Form(gap.name, label).keys[1]] = (reached,)
        return state

    def corners(self, sort: str) -> frozenset[str]:
        """The sorts that a phrase of this sort may start with, itself included."""
        if sort not in self._corners:
            found = {sort}
            while more := {
                call.sort
                for call in self.first.calls
                if call.sort not in found and getattr(call.then.owner, "sort", None) in found
            }:
                found |= more
            self._corners[sort] = frozenset(found)
        return self._corners[sort]

    def terms_at(
        self, keys: Keys, at: int, state: State | None = None
    ) -> Iterator[tuple[Form, int]]:
        """Each term that starts there, and where it ends. `keys` are those of each word."""
        for key, end in keys[at] if at < len(keys) else ():
            for reached in (state or self.terms).steps.get(key, ()):
                if reached.final and isinstance(reached.owner, Form):
                    yield reached.owner, end
                yield from self.terms_at(keys, end, reached)

    @cached_property
    def words(self) -> dict[str, str]:
        """Every key of this language, with a word that has it."""
        language = self.tongue.name
        wordings = [p for each in self.book.phrases for p in each.patterns.get(language, ())]
        for term in self.book.terms.values():
            wordings += term.forms.get(language, {}).values()
        found = {sign: sign for sign in self.book.signs.values()}
        for part in (part for wording in wordings for part in leaves(wording)):
            if isinstance(part, Word):
                found |= dict.fromkeys(part.keys, part.forms[0])
                found |= {Word((form,)).keys[0]: form for form in part.forms}
        return found
