"""Says a reading in standard sentences: the first wording of each phrase, and of each choice."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from dsl.text.patterns import Choice, Comma, Gap, Pattern, Word, leaves
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import (
    JOINED,
    KEYWORD,
    NAME,
    SENTENCE,
    TEXT,
    Phrase,
    Reading,
    Role,
    Term,
    make,
)
from dsl.text.tongues import TONGUES

_FIXES = (
    (re.compile(r"([+-]) (?=\d)"), r"\1"),
    (re.compile(r"(?<=\d) \+(?!\d)"), "+"),
    (re.compile(r" (?=[,.])"), ""),
    (re.compile(r",+(?=[,.])"), ""),
    (re.compile(r"\b(face) (up|down)\b"), r"\1-\2"),
    (re.compile(r"\ba(?= (?!uni)[aeiouAEIOU])"), "an"),
)
_SENTENCE_START = re.compile(r"(?:^|(?<=\. ))\w")


@lru_cache(maxsize=4096)
def render(book: Phrasebook, reading: Reading, language: str) -> str:
    return as_sentences(list(Renderer(book, language).words(reading, TEXT, "")), language)


def as_sentences(words: Sequence[str], language: str) -> str:
    text = " ".join(words) + "."
    for pattern, replacement in _FIXES[: None if language == "en" else -2]:
        text = pattern.sub(replacement, text)
    return _SENTENCE_START.sub(lambda letter: letter[0].upper(), text)


class Renderer:
    def __init__(self, book: Phrasebook, language: str) -> None:
        self.book = book
        self.language = language

    def words(self, reading: Reading, sort: str, form: str) -> Iterator[str]:
        phrase, children = reading.phrase, reading.children
        if phrase.role is Role.VALUE:
            yield self._value(reading, form)
            return
        if phrase is JOINED:
            phrase = self._joiner(sort, children)
            children = (children[0], make(JOINED, children[1:], 0, 0))
        wordings = phrase.patterns.get(self.language) or next(iter(phrase.patterns.values()))
        yield from self._pattern(wordings[0], phrase, children, form)

    def _value(self, reading: Reading, form: str) -> str:
        text = str(reading.value)
        term = self.book.terms.get(text)
        if reading.phrase.sort == KEYWORD and term and form in term.forms.get(self.language, ()):
            return " ".join(self.term(term, form)) if form else text.replace("_", " ")
        return f'"{text}"' if reading.phrase.sort == NAME else text.replace("_", " ")

    def _joiner(self, sort: str, items: Sequence[Reading]) -> Phrase:
        """The tightest way to put these one after the other. Sentences stay apart."""
        joiners = [
            phrase
            for each in (*self._within(sort), TEXT)
            for phrase in self.book.by_sort[each]
            if phrase.role is Role.SEQUENCE
        ]

        def holds(phrase: Phrase) -> bool:
            first, rest = (self._within(slot.sort) for slot in phrase.slots[:2])
            sorts = [each.phrase.sort for each in items]
            return all(each in first for each in sorts[:-1]) and sorts[-1] in rest

        return joiners[0] if sort == TEXT else next(filter(holds, joiners[::-1]), joiners[0])

    def _within(self, sort: str) -> list[str]:
        """The sort, and those that it includes."""
        sorts = [sort]
        for each in sorts:
            same = (p.slots[0].sort for p in self.book.by_sort[each] if p.role is Role.SAME)
            sorts += [inner for inner in dict.fromkeys(same) if inner not in sorts]
        return sorts

    def _pattern(
        self, pattern: Pattern, phrase: Phrase | None, children: Sequence[Reading], form: str
    ) -> Iterator[str]:
        names = [slot.name for slot in phrase.slots] if phrase else []
        for part in pattern:
            if isinstance(part, Word):
                yield part.forms[0]
            elif isinstance(part, Comma):
                yield ","
            elif isinstance(part, Choice):
                gaps = {each.name for each in leaves(part.options[0]) if isinstance(each, Gap)}
                if not part.optional or gaps.intersection(names):
                    yield from self._pattern(part.options[0], phrase, children, form)
            elif isinstance(part, Gap):
                wanted = self._form(part.form, names, children) or form
                if phrase and part.name in names:
                    at = names.index(part.name)
                    sort = phrase.slots[at].sort
                    # A case reaches into a phrase's head, but not into what it says of the head.
                    inherits = part.form or sort == phrase.sort or phrase.role is not Role.FILTER
                    yield from self.words(children[at], sort, wanted if inherits else "")
                else:
                    yield from self.term(self.book.terms[part.name], wanted)

    def _form(self, form: str | None, names: list[str], children: Sequence[Reading]) -> str | None:
        if form not in names:
            return form
        count = children[names.index(form or "")].value
        return TONGUES[self.language].count_form(count if isinstance(count, int) else 5)

    def term(self, term: Term, form: str) -> Iterator[str]:
        return iter([term.sign]) if term.sign else self.spelling(term, form)

    def spelling(self, term: Term, form: str) -> Iterator[str]:
        if forms := term.forms.get(self.language):
            yield from self._pattern(forms.get(form, forms[""]), None, (), form)

    def bracketed(self, reading: Reading) -> str:
        """With brackets that show what belongs together, for two readings that sound alike."""
        words = list(_Bracketing(self.book, self.language).words(reading, TEXT, ""))
        return as_sentences(words, self.language).replace("[ ", "[").replace(" ]", "]")


class _Bracketing(Renderer):
    def words(self, reading: Reading, sort: str, form: str) -> Iterator[str]:
        nests = sort not in (TEXT, SENTENCE) and len(reading.children) > 1
        inner = super().words(reading, sort, form)
        return iter(["[", *inner, "]"]) if nests else inner
