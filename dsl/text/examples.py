"""Makes texts from a phrasebook: the plainest that uses a phrase, or any at random."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from heapq import heappop, heappush, merge
from itertools import count, islice

from attrs import evolve, frozen

from dsl.diagnostics import Mistake
from dsl.text.caches import cached_by_owner
from dsl.text.misreadings import Misreading, TooMuch
from dsl.text.patterns import Choice, Comma, Gap, Mark, Pattern, Word
from dsl.text.phrases import (
    BUILT_IN,
    KEYWORD,
    NO_PHRASE,
    NUMBER,
    SENTENCE,
    TEXT,
    Phrase,
    Role,
    Term,
)
from dsl.text.reader import Reader, Understood
from dsl.text.readings import VALUES, Reading
from dsl.text.rendering import Renderer, as_sentences, render
from dsl.text.tongues import TONGUES

_DEEPEST = 9
_TRIES = 12
_WAYS_THROUGH_A_SORT = 3
# A phrase that is not the standard way to say something counts as so many words longer.
_DETOUR = 4


@frozen
class Said:
    """Some words, and what they were made to mean."""

    words: tuple[str, ...]
    reading: Reading
    marks: frozenset[str] = frozenset()


class _Stuck(Exception):
    pass


class Speaker:
    """Says phrases. `variety` is how often it departs from the first and plainest way."""

    def __init__(self, reader: Reader, chance: random.Random, variety: float) -> None:
        self.reader = reader
        self.book = reader.book
        self.chance = chance
        self.variety = variety
        self.renderer = Renderer(reader.book, reader.language)
        self.usable = {
            sort: [p for p in phrases if p.suits(reader.kinds) and reader.language in p.patterns]
            for sort, phrases in reader.book.by_sort.items()
        }
        self.heights = self._heights()
        # With no variety, the same thing is always said in the same way, or never.
        self._plain: dict[tuple[object, ...], Said | None] = {}
        self._fitting: dict[tuple[str, int], list[Phrase]] = {}

    def _heights(self) -> dict[str, int]:
        """How deep the plainest phrase of each sort nests."""
        heights = dict.fromkeys(BUILT_IN, 0)
        for height in range(1, _DEEPEST):
            heights |= {
                sort: height
                for sort, phrases in self.usable.items()
                if sort not in heights
                and any(all(slot.sort in heights for slot in each.slots) for each in phrases)
            }
        return heights

    def text(self) -> tuple[str, Reading] | None:
        try:
            said = self._sort(TEXT, _DEEPEST, "", ())
        except (_Stuck, TooMuch):
            return None
        return as_sentences(said.words, self.reader.language), said.reading

    def texts_with(self, phrase: Phrase) -> Iterator[str]:
        """Sentences that use it, the shortest first. Each is a chain of phrases down to it."""
        order = count()
        waiting = [(0, 0, [phrase])] if phrase in self.usable[phrase.sort] else []
        visits: Counter[str] = Counter()
        while waiting:
            size, _, chain = heappop(waiting)
            sort = chain[0].sort
            if visits[sort] >= _WAYS_THROUGH_A_SORT and sort != SENTENCE:
                continue
            try:
                said = self._sort(sort, _DEEPEST, "", chain)
            except (_Stuck, TooMuch):
                continue
            visits[sort] += 1
            if sort == SENTENCE:
                yield as_sentences(said.words, self.reader.language)
                continue
            for more, user in self._users.get(sort, ()):
                if user not in chain:
                    heappush(waiting, (size + more, next(order), [user, *chain]))

    @cached_property
    def _users(self) -> dict[str, list[tuple[int, Phrase]]]:
        """For each sort, the phrases of other sorts that have a slot for it, each with about how
        many words it adds."""
        sizes = {}
        for sort in self.heights:
            with suppress(_Stuck, TooMuch):
                sizes[sort] = len(self._sort(sort, _DEEPEST, "", ()).words)
        found: dict[str, list[tuple[int, Phrase]]] = {}
        for phrase in (phrase for each in self.usable.values() for phrase in each):
            inner = {slot.name: sizes.get(slot.sort, _DETOUR) for slot in phrase.slots}
            size = _size(phrase.patterns[self.reader.language][0], inner)
            size += _DETOUR * bool(phrase.cost or phrase.introduces or phrase.paraphrase)
            for sort in {slot.sort for slot in phrase.slots} - {phrase.sort}:
                found.setdefault(sort, []).append((size - sizes.get(sort, 0), phrase))
        return found

    def _that_fit(self, sort: str, room: int) -> list[Phrase]:
        """The phrases that can be said without nesting deeper than that, the plainest first."""
        if (sort, room) not in self._fitting:
            fitting = (
                each
                for each in self.usable[sort]
                if all(self.heights.get(slot.sort, _DEEPEST) < room for slot in each.slots)
            )
            self._fitting[sort, room] = sorted(fitting, key=_elaborateness)
        return self._fitting[sort, room]

    def _pick(self, options: Sequence[object]) -> int:
        return self.chance.randrange(len(options)) if self.chance.random() < self.variety else 0

    def _sort(
        self, sort: str, room: int, form: str, through: Sequence[Phrase], skip: int = 0
    ) -> Said:
        """It passes over `skip` numbers or keywords, which the phrase around may have said."""
        if self.variety:
            return self._say(sort, room, form, through, skip)
        key = sort, room, form, skip, *through
        if key not in self._plain:
            self._plain[key] = None
            self._plain[key] = self._say(sort, room, form, through, skip)
        if said := self._plain[key]:
            return said
        raise _Stuck

    def _say(self, sort: str, room: int, form: str, through: Sequence[Phrase], skip: int) -> Said:
        if sort in BUILT_IN:
            return self._value(sort, form, skip)
        fitting = through[:1] or self._that_fit(sort, room)
        if not fitting:
            raise _Stuck
        varied = self.chance.random() < self.variety * room / _DEEPEST
        phrase = self.chance.choice(fitting) if varied else fitting[0]
        wordings = phrase.patterns[self.reader.language]
        saying = _Saying(self, phrase, room if through else room - 1, form, through[1:], skip)
        words = tuple(saying.pattern(wordings[self._pick(wordings)]))
        reading = self.reader.parser.complete(phrase, saying.given, self.reader.kinds, 0, 0)
        if reading is None or saying.through:
            raise _Stuck
        return Said(words, reading, frozenset(saying.marks))

    def _value(self, sort: str, form: str, skip: int) -> Said:
        lexicon = self.reader.lexicon
        values: Sequence[int | str] = lexicon.keywords if sort == KEYWORD else lexicon.names
        values = (2, 3, 1, 1, 5) if sort == NUMBER else values
        if not values:
            raise _Stuck
        reading = Reading(VALUES[sort], (), values[(self._pick(values) + skip) % len(values)])
        return Said(tuple(self.renderer.words(reading, sort, form)), reading)


def _size(pattern: Pattern, slots: Mapping[str, int]) -> int:
    """About how many words it is said in, if its slots take so many."""
    size = 0
    for part in pattern:
        if isinstance(part, Choice):
            size += 0 if part.optional else _size(part.options[0], slots)
        elif isinstance(part, Word | Gap):
            size += slots.get(part.name, 1) if isinstance(part, Gap) else 1
    return size


def _elaborateness(phrase: Phrase) -> tuple[bool, bool]:
    is_compound = phrase.role in (Role.SEQUENCE, Role.FILTER)
    return is_compound, not is_compound and bool(phrase.paraphrase or phrase.refers_to)


class _Saying:
    """One phrase being said."""

    def __init__(
        self,
        speaker: Speaker,
        phrase: Phrase,
        room: int,
        form: str,
        through: Sequence[Phrase] = (),
        skip: int = 0,
    ) -> None:
        self.speaker = speaker
        self.phrase = phrase
        self.room = room
        self.form = form
        self.through = through
        self.skip = skip
        self.given: dict[int, Reading] = {}
        self.marks: set[str] = set()

    def pattern(self, pattern: Pattern) -> Iterator[str]:
        speaker = self.speaker
        for part in pattern:
            if isinstance(part, Word):
                yield part.forms[speaker._pick(part.forms)]
            elif isinstance(part, Comma):
                yield part.sign
            elif isinstance(part, Mark):
                self.marks.add(part.name)
            elif isinstance(part, Choice):
                option = part.options[speaker._pick(part.options)]
                has_slot = self.phrase.has_slot_in(option)
                if not part.optional or has_slot != bool(speaker._pick("ab")):
                    yield from self.pattern(option)
            elif part.name in self.phrase.places:
                yield from self._slot(part)
            else:
                term, form = speaker.book.terms[part.name], self._form(part)
                self.marks |= part.marks & {form}
                yield from self._term(term, form)

    def _form(self, gap: Gap) -> str:
        return self.speaker.renderer.form_of(gap, self.phrase, self.given, self.form)

    def _term(self, term: Term, form: str) -> Iterator[str]:
        forms = term.forms.get(self.speaker.reader.language, {})
        if term.sign and not (forms and self.speaker._pick("ab")):
            yield term.sign
        elif not forms:
            raise _Stuck
        else:
            inner = _Saying(self.speaker, NO_PHRASE, 0, form)
            yield from inner.pattern(forms.get(form, forms[""]))

    def _slot(self, gap: Gap) -> Iterator[str]:
        at = self.phrase.places[gap.name]
        sort = self.phrase.slots[at].sort
        through: Sequence[Phrase] = ()
        if self.through and self.through[0].sort == sort:
            through, self.through = self.through, ()
        repeats = sum(self.phrase.slots[each].sort == sort for each in self.given)
        for form, way in self._ways(gap, sort, through, repeats):
            said = self.speaker._sort(sort, self.room, form, way, self.skip + repeats)
            if gap.admits(said.marks):
                self.given[at] = said.reading
                self.marks |= self.phrase.inherited(sort, said.marks)
                return iter(said.words)
        raise _Stuck

    def _ways(
        self, gap: Gap, sort: str, through: Sequence[Phrase], repeats: int
    ) -> Iterator[tuple[str, Sequence[Phrase]]]:
        """Forms and phrases to fill a slot with, until it gets a mark that it asks for. That may
        come from a term in the form of that name, or from a phrase that gives it."""
        speaker, usual = self.speaker, self._form(gap)
        free = () if through or sort in BUILT_IN else speaker._that_fit(sort, self.room)
        if repeats and not speaker.variety:
            yield from ((usual, [each]) for each in free[repeats : repeats + 1] if not each.slots)
        yield from ((form, through) for form in (usual, *sorted(gap.marks), "", ""))
        for phrase in (each for each in free if not each.slots):
            wording = phrase.patterns[speaker.reader.language][0]
            if any(isinstance(each, Mark) and each.name in gap.marks for each in wording):
                yield usual, [phrase]


def understood(reader: Reader, text: str) -> Understood | None:
    with suppress(Misreading, Mistake):
        return reader.read(text)
    return None


def _in_any_language(reader: Reader, text: str) -> Understood | None:
    lexicons = (evolve(reader.lexicon, tongue=TONGUES[each]) for each in reader.book.languages)
    found = (understood(evolve(reader, lexicon=each), text) for each in lexicons)
    return next(filter(None, found), None)


@cached_by_owner
def example(reader: Reader, phrase: Phrase, tries: int = _TRIES) -> str | None:
    return shortest_example([reader], phrase, tries)


def shortest_example(readers: Sequence[Reader], phrase: Phrase, tries: int = _TRIES) -> str | None:
    """A text in standard sentences that uses the phrase, or what it stands for, on any of those
    kinds of card. The `##` line above a phrase is taken if it is one."""
    for found, reader in _candidates(readers, phrase, tries):
        if found and understood(
            reader, said := render(reader.book, found.reading, reader.language)
        ):
            return said
    return None


def _candidates(
    readers: Sequence[Reader], phrase: Phrase, tries: int
) -> Iterator[tuple[Understood | None, Reader]]:
    if phrase.sense:
        yield from ((_in_any_language(each, phrase.sense), each) for each in readers)
    attempts = (_attempts(each, phrase, tries) for each in readers)
    for text, reader in merge(*attempts, key=lambda each: len(each[0])):
        yield understood(reader, text), reader


def _attempts(reader: Reader, phrase: Phrase, tries: int) -> Iterator[tuple[str, Reader]]:
    return ((text, reader) for text in islice(_plain_speaker(reader).texts_with(phrase), tries))


@lru_cache(maxsize=8)
def _plain_speaker(reader: Reader) -> Speaker:
    return Speaker(reader, random.Random(0), 0)


def random_texts(reader: Reader, seed: int, wanted: int) -> Iterator[str]:
    """Texts that are understood, of every sort that the phrasebook allows."""
    speaker = Speaker(reader, random.Random(seed), 0.8)
    made = filter(None, (speaker.text() for _ in range(50 * wanted)))
    return islice((text for text, _ in made if understood(reader, text)), wanted)
