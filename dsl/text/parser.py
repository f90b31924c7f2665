"""Finds the readings that a phrasebook allows, with its defaults and paraphrases put in."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice

from dsl import ast
from dsl.diagnostics import mistake
from dsl.text.automata import Automata
from dsl.text.chart import Chart, Result
from dsl.text.lexicon import Lexicon
from dsl.text.misreadings import Misreading, TooMuch
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import NUMBER, SENTENCE, TEXT, Phrase, Slot
from dsl.text.readings import HOLE, VALUES, Reading, fill, make
from dsl.text.tokens import Token, split
from dsl.text.tongues import TONGUES
from dsl.words import tr

Kinds = frozenset[str] | None

# The phrases in one reading.
_LARGEST = 2_000


class Parser:
    def __init__(self, book: Phrasebook) -> None:
        self.book = book
        self._automata: dict[str, Automata] = {}
        self._templates: dict[tuple[Phrase, Slot | None], Reading | None] = {}
        self._suits: dict[tuple[Reading, Kinds], bool] = {}

    def automata(self, tongue: str) -> Automata:
        if tongue not in self._automata:
            self._automata[tongue] = Automata(self.book, TONGUES[tongue])
        return self._automata[tongue]

    def chart(
        self,
        tokens: Sequence[Token],
        lexicon: Lexicon,
        sort: str,
        kinds: Kinds,
        holes: Mapping[str, tuple[str, Reading]] | None = None,
        *,
        unfinished: bool = False,
    ) -> Chart:
        def complete(
            phrase: Phrase, given: dict[int, Reading], at: int, end: int
        ) -> Reading | None:
            return self.complete(phrase, given, kinds, at, end)

        automata = self.automata(lexicon.tongue.name)
        return Chart(automata, lexicon, tokens, sort, complete, holes, unfinished=unfinished)

    def complete(
        self, phrase: Phrase, given: Mapping[int, Reading], kinds: Kinds, start: int, end: int
    ) -> Reading | None:
        """The phrase in standard form, unless it cannot be on such a card."""
        if not phrase.suits(kinds):
            return None
        children = []
        for at, slot in enumerate(phrase.slots):
            if at in given:
                children.append(given[at])
            elif default := self._usable(phrase, slot, kinds):
                children.append(fill(default, (), start, start))
            else:
                return None
        if phrase.paraphrase is None:
            return make(phrase, children, start, end)
        template = self._usable(phrase, None, kinds)
        reading = template and fill(template, children, start, end)
        if reading and phrase.repeats_a_slot and any(islice(reading.walk(), _LARGEST, None)):
            raise TooMuch(start, end)
        return reading

    def _usable(self, phrase: Phrase, slot: Slot | None, kinds: Kinds) -> Reading | None:
        template = self.template(phrase, slot)
        if template and (template, kinds) not in self._suits:
            self._suits[template, kinds] = all(e.phrase.suits(kinds) for e in template.walk())
        return template if template and self._suits[template, kinds] else None

    def template(self, phrase: Phrase, slot: Slot | None) -> Reading | None:
        """The reading of a slot's default, or else of what a paraphrase means. It is None while it
        is being read, so that it is never put in terms of itself."""
        if (phrase, slot) not in self._templates:
            self._templates[phrase, slot] = None
            with self.book.attempt():
                self._templates[phrase, slot] = self._read_template(phrase, slot)
        return self._templates[phrase, slot]

    def _read_template(self, phrase: Phrase, slot: Slot | None) -> Reading:
        holes = {}
        if slot:
            text, sort, tongues = slot.default, slot.sort, self.book.languages[::-1]
        else:
            assert phrase.paraphrase
            text, sort = phrase.paraphrase.text, TEXT if phrase.sort == SENTENCE else phrase.sort
            tongues = [phrase.paraphrase.language.text]
            for at, each in enumerate(phrase.slots):
                holes["{" + each.name + "}"] = (each.sort, Reading(HOLE, (), at))
        assert text
        if isinstance(text, ast.Number) and sort == NUMBER:
            return Reading(VALUES[NUMBER], (), text.value)
        words = text.text if isinstance(text, ast.Text) else str(text.value)
        signs = {key: sign for key, sign in self.book.signs.items() if f"{{{key}}}" not in holes}
        keywords = tuple(k for k, term in self.book.terms.items() if k.isupper() and not term.sign)
        for tongue in (TONGUES[name] for name in tongues):
            lexicon = Lexicon(tongue, keywords)
            tokens = split(words, tongue, signs)
            try:
                found = self.chart(tokens, lexicon, sort, phrase.kinds or None, holes).results
            except Misreading:
                found = []
            # Here a word is a pronoun only if it can be nothing else.
            found = [e._replace(cost=e.cost * 10 + _pronouns(e.reading)) for e in found]
            cheapest = {each.reading for each in next(by_cost(found), ())}
            if len(cheapest) == 1:
                return cheapest.pop()
        message = tr("other phrases must read this in just one way, as a {sort}", sort=sort)
        raise mistake("phrase", message, text.span)

    def check_templates(self, phrases: Sequence[Phrase]) -> None:
        for phrase in phrases:
            for slot in phrase.slots:
                if slot.default:
                    self.template(phrase, slot)
            if phrase.paraphrase:
                self.template(phrase, None)


def _pronouns(reading: Reading) -> int:
    return sum(bool(each.phrase.refers_to) for each in reading.walk())


def by_cost(results: Sequence[Result]) -> Iterator[list[Result]]:
    for _, level in groupby(sorted(results, key=lambda each: each.cost), lambda each: each.cost):
        yield sorted(level, key=lambda each: each.reading.rank)
