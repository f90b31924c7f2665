"""Says a reading in standard sentences: the first wording of each phrase, and of each choice."""

import re
from collections.abc import Iterator, Mapping, Sequence

from dsl.text.caches import cached_by_owner
from dsl.text.patterns import Choice, Comma, Gap, Pattern, Word
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import KEYWORD, NAME, NO_PHRASE, SENTENCE, TEXT, Phrase, Role, Term
from dsl.text.readings import JOINED, Reading, make
from dsl.text.tongues import COUNT_FORMS, TONGUES

_SPACING = (
    (r"([+-]) (?=\d)", r"\1"),
    (r"(?<=\d) \+(?!\d)", "+"),
    (r" (?=[,:.\]])|(?<=\[) ", ""),
    (r"[,:]+(?=[,:.])", ""),
)
# An amount without a number takes the form that this one does.
_SOME = 5
_SENTENCE_START = re.compile(r"(?:^|(?<=\. ))\w")


@cached_by_owner
def render(book: Phrasebook, reading: Reading, language: str) -> str:
    return as_sentences(list(Renderer(book, language).words(reading, TEXT, "")), language)


def as_sentences(words: Sequence[str], language: str) -> str:
    text = " ".join(words) + "."
    for pattern, replacement in (*_SPACING, *TONGUES[language].spellings):
        text = re.sub(pattern, replacement, text)
    return _SENTENCE_START.sub(lambda letter: letter[0].upper(), text)


class Renderer:
    def __init__(self, book: Phrasebook, language: str) -> None:
        self.book = book
        self.language = language
        self.tongue = TONGUES[language]

    def words(self, reading: Reading, sort: str, form: str) -> Iterator[str]:
        phrase, children = reading.phrase, reading.children
        if phrase.role is Role.VALUE:
            yield self._value(reading, form)
            return
        if phrase is JOINED:
            phrase = self._joiner(sort, children)
            children = (children[0], make(JOINED, children[1:], 0, 0))
        wordings = phrase.patterns.get(self.language) or next(iter(phrase.patterns.values()))
        yield from self._pattern(wordings[0], phrase, dict(enumerate(children)), form)

    def _value(self, reading: Reading, form: str) -> str:
        text = str(reading.value)
        term = self.book.terms.get(text)
        if (
            reading.phrase.sort == KEYWORD
            and form
            and term
            and form in term.forms.get(self.language, ())
        ):
            return " ".join(self.term(term, form))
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
        self, pattern: Pattern, phrase: Phrase, given: Mapping[int, Reading], form: str
    ) -> Iterator[str]:
        for part in pattern:
            if isinstance(part, Word):
                yield part.forms[0]
            elif isinstance(part, Comma):
                yield part.sign
            elif isinstance(part, Choice):
                if not part.optional or phrase.has_slot_in(part.options[0]):
                    yield from self._pattern(part.options[0], phrase, given, form)
            elif isinstance(part, Gap):
                wanted = self.form_of(part, phrase, given, form)
                if (at := phrase.places.get(part.name)) is None:
                    yield from self.term(self.book.terms[part.name], wanted)
                else:
                    yield from self.words(given[at], phrase.slots[at].sort, wanted)

    def form_of(self, gap: Gap, phrase: Phrase, given: Mapping[int, Reading], form: str) -> str:
        """In which to say a slot or a term, of a phrase that is said in that `form`."""
        if gap.form in phrase.places:
            counted = given.get(phrase.places[gap.form])
            values = [each.value for each in counted.walk()] if counted else [1]
            numbers = [each for each in values if isinstance(each, int)]
            return self.tongue.count_form(numbers[-1] if numbers else _SOME)
        if phrase.role is Role.FILTER:
            # A form reaches into a phrase's head, but not into what it says of the head.
            is_aside = phrase.places.get(gap.name) not in (None, phrase.narrowed)
            return gap.form or ("" if is_aside else form)
        is_recounted = form in COUNT_FORMS and gap.form in COUNT_FORMS
        return form if is_recounted else gap.form or form

    def term(self, term: Term, form: str) -> Iterator[str]:
        return iter([term.sign]) if term.sign else self.spelling(term, form)

    def spelling(self, term: Term, form: str) -> Iterator[str]:
        if forms := term.forms.get(self.language):
            yield from self._pattern(forms.get(form, forms[""]), NO_PHRASE, {}, form)

    def bracketed(self, reading: Reading) -> str:
        """With brackets that show what belongs together, for two readings that sound alike."""
        words = list(_Bracketing(self.book, self.language).words(reading, TEXT, ""))
        return as_sentences(words, self.language)


class _Bracketing(Renderer):
    def words(self, reading: Reading, sort: str, form: str) -> Iterator[str]:
        nests = sort not in (TEXT, SENTENCE) and len(reading.children) > 1
        inner = super().words(reading, sort, form)
        return iter(["[", *inner, "]"]) if nests else inner
