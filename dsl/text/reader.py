"""Reads one text: finds its one meaning, or says what stands in the way."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from attrs import evolve, frozen

from dsl import ast
from dsl.diagnostics import Span, mistake
from dsl.text import clauses, pronouns
from dsl.text.automata import Automata
from dsl.text.chart import Chart, Count, Result, too_tangled
from dsl.text.expansion import OutOfReach, Place, expand
from dsl.text.lexicon import Lexicon
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import (
    HOLE,
    NUMBER,
    SENTENCE,
    TEXT,
    VALUES,
    Misreading,
    Phrase,
    Reading,
    Slot,
    fill,
    make,
)
from dsl.text.rendering import Renderer, render
from dsl.text.tokens import Token, key_of, split
from dsl.text.tongues import TONGUES
from dsl.words import language, tr

LONGEST_TEXT = 600
# Each reading is worked out in full, so a text may have only so many words in all of them.
_WORDS_TRIED = 5_000
_REMEMBERED = 5_000

Kinds = frozenset[str] | None


@frozen
class Understood:
    """`slips` are faults of grammar that leave the sense clear."""

    reading: Reading
    lines: tuple[ast.Node, ...]
    slips: tuple[Misreading, ...]
    span: Span


class Unknown(Misreading):
    """No phrase goes on at the token `at`. advice.py has more to say."""

    def __init__(self, tokens: Sequence[Token], at: int) -> None:
        token = tokens[min(at, len(tokens) - 1)]
        super().__init__("not-understood", "", token.start, token.end)
        self.tokens = tokens
        self.at = at


def nowhere(_start: int, _end: int) -> Span:
    return Span.start_of("")


class Parser:
    """The part of reading that depends on the phrasebook alone."""

    def __init__(self, book: Phrasebook) -> None:
        self.book = book
        # An editor asks for the same texts at every keystroke.
        self.remembered: dict[tuple[Reader, str], Understood] = {}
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
        return template and fill(template, children, start, end)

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
            cheapest = {each.reading for each in next(_by_cost(found), ())}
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


def _by_cost(results: Sequence[Result]) -> Iterator[list[Result]]:
    for _, level in groupby(sorted(results, key=lambda each: each.cost), lambda each: each.cost):
        yield sorted(level, key=lambda each: each.reading.rank)


@frozen
class Reader:
    """Reads the texts of one sort of card in one language. `kinds` are its kind and those above."""

    parser: Parser
    lexicon: Lexicon
    kinds: Kinds

    @property
    def book(self) -> Phrasebook:
        return self.parser.book

    @property
    def language(self) -> str:
        return self.lexicon.tongue.name

    def tokens(self, text: str) -> list[Token]:
        return split(text, self.lexicon.tongue, self.book.signs)

    def read(self, text: str, place: Place = nowhere) -> Understood:
        """Raises Misreading; or Mistake, for a faulty phrase."""
        known = self.parser.remembered
        if len(known) >= _REMEMBERED:
            known.clear()
        if (self, text) not in known:
            names = self.lexicon.narrowed_to(self.tokens(text[:LONGEST_TEXT]))
            narrow = evolve(self, lexicon=names)
            if (narrow, text) not in known:
                known[narrow, text] = known[self, text] = self._read(text, place)
                return known[self, text]
            known[self, text] = known[narrow, text]
        understood = known[self, text]
        if understood.span != (span := place(0, len(text))):
            lines = expand(understood.reading, text, place)
            understood = known[self, text] = evolve(understood, lines=lines, span=span)
        return understood

    def _read(self, text: str, place: Place) -> Understood:
        if len(text) > LONGEST_TEXT:
            message = tr("a card's text has at most {limit} characters", limit=LONGEST_TEXT)
            raise Misreading("too-large", message, LONGEST_TEXT, len(text), final=True)
        tokens = self.tokens(text)
        if not tokens:
            raise Misreading("not-understood", tr("this text has no words"), 0, len(text))
        chart = self.parser.chart(tokens, self.lexicon, TEXT, self.kinds)
        if not chart.results:
            raise Unknown(tokens, chart.reached)
        faults: list[Misreading] = []
        tried = 0
        for level in _by_cost(chart.results):
            tried += len(level)
            if tried * len(tokens) > _WORDS_TRIED:
                raise too_tangled(len(text))
            meanings, failed = self._meanings(level, tokens, text, place)
            doubts = [e for e in failed if e.final or (meanings and isinstance(e, OutOfReach))]
            if doubts:
                raise doubts[0]
            if len(meanings) > 1:
                raise self._ambiguous(meanings[0].reading, meanings[-1].reading, text)
            if meanings:
                # A pronoun that could not reach its antecedent must not come to mean another.
                tied = {each.start for each in meanings[0].reading.walk() if each.antecedent}
                for fault in faults:
                    if isinstance(fault, OutOfReach) and fault.start not in tied:
                        raise fault
                return meanings[0]
            faults += failed
        raise faults[0]

    def _meanings(
        self, results: Sequence[Result], tokens: Sequence[Token], text: str, place: Place
    ) -> tuple[list[Understood], list[Misreading]]:
        meanings: dict[object, Understood] = {}
        faults = []
        for result in results:
            try:
                reading = pronouns.resolve(self.book, result.reading, text)
                lines = expand(reading, text, place)
            except Misreading as fault:
                faults.append(fault)
                continue
            slips = (self._slip(count, tokens[count.token]) for count in result.counts)
            key = clauses.shape(lines) if len(results) > 1 else None
            found = Understood(reading, lines, tuple(filter(None, slips)), place(0, len(text)))
            meanings.setdefault(key, found)
        return list(meanings.values()), faults

    def _slip(self, count: Count, token: Token) -> Misreading | None:
        """A noun in the form that goes with some other number."""
        forms = count.term.forms.get(self.language, {})
        if not isinstance(count.number.value, int) or count.term.sign == token.key:
            return None
        renderer = Renderer(self.book, self.language)
        spelt = {
            label: [*renderer.spelling(count.term, label)][-1:] for label in ("one", "few", "many")
        }
        right = spelt[self.lexicon.tongue.count_form(count.number.value)]
        keys = [[*map(key_of, each)] for each in (right, *spelt.values())]
        if "few" not in forms or [token.key] == keys[0] or [token.key] not in keys:
            return None
        message = tr('after {number} it is "{word}"', number=count.number.value, word=right[0])
        return Misreading("grammar", message, token.start, token.end, replacement=right[0])

    def _ambiguous(self, first: Reading, second: Reading, text: str) -> Misreading:
        spoken = language() if language() in self.book.languages else self.language
        said = [render(self.book, each, spoken) for each in (first, second)]
        tied = [{(e.start, e.end) for e in r.walk() if e.antecedent} for r in (first, second)]
        if doubtful := len(tied[0]) != len(tied[1]) and tied[0] ^ tied[1]:
            start, end = min(doubtful)
            message = tr('it is not clear what "{words}" stands for', words=text[start:end])
            hint = tr("it may be this card itself, or what was named before it")
            return Misreading("unclear-pronoun", message, start, end, hint, final=True)
        if said[0] == said[1]:
            said = [Renderer(self.book, spoken).bracketed(each) for each in (first, second)]
        hint = tr("either: {first}\n   or: {second}", first=said[0], second=said[1])
        message = tr("this text can be read in two ways")
        return Misreading("ambiguous", message, 0, len(text), hint, final=True)
