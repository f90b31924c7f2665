"""A Reading: a text as a tree of phrases, in standard form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, field, frozen

from dsl.text.phrases import BUILT_IN, Phrase, Role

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
        items: list[Reading] = []
        for child in children:
            first, *rest = child.children if child.phrase is JOINED else [child]
            if items and first.phrase.runs_on and items[-1].phrase is first.phrase:
                first = _as_one(items.pop(), first)
            items += [first, *rest]
        return items[0] if len(items) == 1 else Reading(JOINED, tuple(items), None, start, end)
    reading = Reading(phrase, tuple(children), None, start, end)
    return _in_order(reading) if phrase.role is Role.FILTER else reading


def _as_one(first: Reading, second: Reading) -> Reading:
    both = make(JOINED, (*first.children, *second.children), first.start, second.end)
    return Reading(first.phrase, (both,), None, first.start, second.end)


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
