"""Finds every reading of a text, by Earley's method.

Readings are put in standard form as they are completed, so that the many ways to one meaning count
once. Lark's Earley parser cannot do that, and would need a grammar compiled for every phrasebook.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dsl.text.automata import Automata, Call, State
from dsl.text.lexicon import Found, Lexicon
from dsl.text.misreadings import TooTangled
from dsl.text.outlooks import outlook
from dsl.text.patterns import Mark
from dsl.text.phrases import Phrase, Term
from dsl.text.readings import VALUES, Reading
from dsl.text.tokens import Token

# How many steps one text may take: a few tenths of a second, and fifty times a usual card's.
_STEPS = 40_000

Filled = tuple[tuple[int, Reading], ...]
Complete = Callable[[Phrase, dict[int, Reading], int, int], Reading | None]


class Count(NamedTuple):
    """A term of one word that should agree with a number, and which token it is."""

    number: Reading
    term: Term
    token: int


class Result(NamedTuple):
    """A hole has None for its `marks`, and fits wherever its sort does."""

    sort: str
    origin: int
    reading: Reading
    marks: frozenset[str] | None
    cost: int
    counts: tuple[Count, ...]


class _Item(NamedTuple):
    state: State
    origin: int
    filled: Filled = ()
    marks: frozenset[str] | None = frozenset()
    cost: int = 0
    counts: tuple[Count, ...] = ()
    has_paused: bool = False


class Chart:
    """`results` cover the whole text. `reached` is the first token that no reading got past.

    A text that is `unfinished` may go on, and `next_keys` says how.
    """

    def __init__(
        self,
        automata: Automata,
        lexicon: Lexicon,
        tokens: Sequence[Token],
        sort: str,
        complete: Complete,
        holes: Mapping[str, tuple[str, Reading]] | None = None,
        *,
        unfinished: bool = False,
    ) -> None:
        self.automata = automata
        self.tokens = tokens
        self.complete = complete
        self.holes = holes or {}
        self.keys, self.values = scan(automata, lexicon, tokens)
        self.outlooks = [
            outlook(automata, frozenset(key for key, _ in keys), self._sorts_at(at))
            for at, keys in enumerate(self.keys)
        ]
        self.outlooks.append(outlook(automata, None if unfinished else frozenset(), frozenset()))
        places = range(len(tokens) + 1)
        self.items: list[list[_Item]] = [[] for _ in places]
        self.done: list[list[Result]] = [[] for _ in places]
        self.waiting: list[dict[str, list[tuple[_Item, Call]]]] = [{} for _ in places]
        self.wanted: list[frozenset[str]] = [frozenset()] * len(places)
        self.steps = 0
        self.reached = 0
        self._next_keys: set[str] = set()
        self.waiting[0][sort] = []
        found: list[Result] = []
        for at in places:
            if self.done[at]:
                self.reached = max(self.reached, at)
            found = self._work(at)
        self.results = [each for each in found if each.sort == sort and each.origin == 0]

    def next_keys(self) -> set[str]:
        """The keys of the words and terms that could follow the text, and the built-in sorts."""
        wanted = frozenset[str]().union(*map(self.automata.corners, self.waiting[-1]))
        opening = self.automata.first.steps.items()
        keys = {key for key, states in opening if any(_sort(e) in wanted for e in states)}
        return self._next_keys | keys | {f"<{sort}>" for sort in wanted.intersection(VALUES)}

    def _sorts_at(self, at: int) -> frozenset[str]:
        hole = self.holes.get(self.tokens[at].key, ())
        return frozenset([*(each.sort for each in self.values[at]), *hole[:1]])

    def _work(self, at: int) -> list[Result]:
        items, done = self.items[at], self.done[at]
        costs: dict[object, int] = {}
        results: dict[object, Result] = {}
        while items or done:
            self.steps += 1
            if self.steps > _STEPS:
                raise TooTangled(self.tokens[-1].end)
            entry: _Item | Result = items.pop() if items else done.pop()
            key = entry[:4]
            if key in costs and costs[key] <= entry[4]:
                continue
            costs[key] = entry[4]
            if isinstance(entry, Result):
                results[key] = entry
                self._pass_on(entry, at)
            else:
                self._step(entry, at)
        if at < len(self.tokens) and self.waiting[at]:
            self._predict(at)
        return list(results.values())

    def _predict(self, at: int) -> None:
        wanted = frozenset[str]().union(*map(self.automata.corners, self.waiting[at]))
        self.wanted[at] = wanted
        for key, end in self.keys[at]:
            for state in self.automata.first.steps.get(key, ()):
                if _sort(state) in wanted:
                    self._add(_Item(state, at), end)
        token = self.tokens[at]
        for each in self.values[at]:
            if each.sort in wanted:
                end = self.tokens[each.end - 1].end
                reading = Reading(VALUES[each.sort], (), each.value, token.start, end)
                self.done[each.end].append(Result(each.sort, at, reading, frozenset(), 0, ()))
        if token.key in self.holes and self.holes[token.key][0] in wanted:
            sort, hole = self.holes[token.key]
            self.done[at + 1].append(Result(sort, at, hole, None, 0, ()))

    def _add(self, item: _Item, at: int) -> None:
        self.reached = max(self.reached, at)
        if self.outlooks[at][item.state]:
            self.items[at].append(item)

    def _step(self, item: _Item, at: int) -> None:
        state, origin, filled, marks, cost, counts, _ = item
        exits, starts = state.exits, self.outlooks[at].starts
        is_last = at == len(self.tokens)
        is_cut = not is_last and "," in self.tokens[at].pause and self._cannot_span_a_comma(item)
        for call in () if is_cut else exits.calls:
            if call.sort in starts:
                self.waiting[at].setdefault(call.sort, []).append((item, call))
        if is_last:
            self._next_keys.update(exits.steps)
        for key, end in self.keys[at] if exits.steps and not (is_last or is_cut) else ():
            for then in exits.steps.get(key, ()):
                more = _count(then, filled, at) if then.counted and end == at + 1 else ()
                self._add(_Item(then, origin, filled, marks, cost, counts + more), end)
        for part, then in exits.free:
            if isinstance(part, Mark):
                marked = None if marks is None else marks | {part.name}
                self.items[at].append(item._replace(state=then, marks=marked))
            elif not is_last and part.fits_before(self.tokens[at]):
                # A reading that has a comma where the text does is the likelier.
                saved = cost - (not part.required)
                self.items[at].append(item._replace(state=then, cost=saved, has_paused=True))
        if exits.final and isinstance(phrase := state.owner, Phrase):
            start, end = self.tokens[origin].start, self.tokens[at - 1].end
            if reading := self.complete(phrase, dict(filled), start, end):
                result = Result(phrase.sort, origin, reading, marks, cost + phrase.cost, counts)
                self.done[at].append(result)

    def _cannot_span_a_comma(self, item: _Item) -> bool:
        """Or the group that ends a clause would take in the next one's subject: "next to an enemy,
        Heroes get ..."."""
        return not item.has_paused and _sort(item.state) in self.automata.book.groups

    def _pass_on(self, result: Result, at: int) -> None:
        can_go_on = self.outlooks[at]
        for item, call in self.waiting[result.origin].get(result.sort, ()):
            if can_go_on[call.then]:
                self._advance(item, call, result, at)
        wanted = self.wanted[result.origin]
        for call in can_go_on.opened_by(result.sort):
            if call.phrase.sort in wanted:
                self._advance(_Item(call.then, result.origin), call, result, at)

    def _advance(self, item: _Item, call: Call, result: Result, at: int) -> None:
        phrase = call.phrase
        if result.marks is None:
            is_bare = len(phrase.slots) == 1 and item.origin == result.origin
            marks = None if result.sort == phrase.sort or is_bare else item.marks
        elif call.gap.admits(result.marks):
            inherited = phrase.inherited(result.sort, result.marks)
            marks = None if item.marks is None else item.marks | inherited
        else:
            return
        filled = (*item.filled, (call.slot, result.reading))
        cost, counts = item.cost + result.cost, item.counts + result.counts
        self.items[at].append(_Item(call.then, item.origin, filled, marks, cost, counts))


def _count(state: State, filled: Filled, token: int) -> tuple[Count, ...]:
    assert state.counted
    slot, term = state.counted
    return tuple(Count(number, term, token) for at, number in filled if at == slot)


def _sort(state: State) -> str | None:
    return state.owner.sort if isinstance(state.owner, Phrase) else None


def scan(
    automata: Automata, lexicon: Lexicon, tokens: Sequence[Token]
) -> tuple[list[list[tuple[str, int]]], list[list[Found]]]:
    """For each token: the keys of the words and terms that start there, and the values."""
    words = [[(key, at + 1) for key in lexicon.keys(token)] for at, token in enumerate(tokens)]
    terms = [sorted(set(automata.terms_at(words, at))) for at in range(len(tokens))]
    keys = [
        [*own, *dict.fromkeys((key, end) for form, end in found for key in form.keys)]
        for own, found in zip(words, terms, strict=True)
    ]
    names = ([(form.term, end) for form, end in found] for found in terms)
    return keys, [list(lexicon.values(tokens, at, found)) for at, found in enumerate(names)]
