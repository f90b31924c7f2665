"""Reads one text: finds its one meaning, or says what stands in the way."""

from collections.abc import Sequence

from attrs import define, evolve, frozen

from dsl import ast
from dsl.diagnostics import Span
from dsl.text import agreement, clauses, pronouns
from dsl.text.caches import cached_by_owner
from dsl.text.chart import Result
from dsl.text.expansion import Place, expand
from dsl.text.lexicon import Lexicon
from dsl.text.misreadings import Misreading, OutOfReach, TooTangled, UnclearPronoun, Unknown
from dsl.text.parser import Kinds, Parser, by_cost
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import TEXT
from dsl.text.readings import Reading
from dsl.text.rendering import Renderer, render
from dsl.text.tokens import Token, split
from dsl.words import language, tr

LONGEST_TEXT = 600
# Each reading is worked out in full, so a text may have only so many words in all of them.
_WORDS_TRIED = 5_000


@frozen
class Understood:
    """`slips` are faults of grammar that leave the sense clear."""

    reading: Reading
    lines: tuple[ast.Node, ...]
    slips: tuple[Misreading, ...]
    span: Span


def nowhere(_start: int, _end: int) -> Span:
    return Span.start_of("")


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

    @property
    def _spoken(self) -> str:
        return language() if language() in self.book.languages else self.language

    def said(self, reading: Reading) -> str:
        """In standard sentences, for a message to the user."""
        return render(self.book, reading, self._spoken)

    def tokens(self, text: str) -> list[Token]:
        return split(text, self.lexicon.tongue, self.book.signs)

    def read(self, text: str, place: Place = nowhere) -> Understood:
        """Raises Misreading; or Mistake, for a faulty phrase."""
        if len(text) > LONGEST_TEXT:
            message = tr("a card's text has at most {limit} characters", limit=LONGEST_TEXT)
            raise Misreading("too-large", message, LONGEST_TEXT, len(text), final=True)
        kept, span = _memory(self.parser, self, text, language()), place(0, len(text))
        if kept.understood is None:
            kept.understood = self._read(text, place)
        elif kept.understood.span != span:
            lines = expand(kept.understood.reading, text, place)
            kept.understood = evolve(kept.understood, lines=lines, span=span)
        return kept.understood

    def _read(self, text: str, place: Place) -> Understood:
        tokens = self.tokens(text)
        if not tokens:
            raise Misreading("not-understood", tr("this text has no words"), 0, len(text))
        chart = self.parser.chart(tokens, self.lexicon, TEXT, self.kinds)
        if not chart.results:
            raise Unknown(tokens, chart.reached)
        faults: list[Misreading] = []
        tried = 0
        for level in by_cost(chart.results):
            tried += len(level)
            if tried * len(tokens) > _WORDS_TRIED:
                raise TooTangled(len(text))
            meanings, failed = self._meanings(level, tokens, text, place)
            if meanings and (doubts := [each for each in failed if isinstance(each, OutOfReach)]):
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
        renderer = Renderer(self.book, self.language)
        faults = []
        for result in results:
            try:
                reading = pronouns.resolve(self.book, result.reading, text)
                lines = expand(reading, text, place)
            except Misreading as fault:
                if fault.final:
                    raise
                faults.append(fault)
                continue
            slips = (agreement.slip(renderer, each, tokens[each.token]) for each in result.counts)
            key = clauses.shape(lines) if len(results) > 1 else None
            found = Understood(reading, lines, tuple(filter(None, slips)), place(0, len(text)))
            meanings.setdefault(key, found)
        return list(meanings.values()), faults

    def _ambiguous(self, first: Reading, second: Reading, text: str) -> Misreading:
        said = [self.said(each) for each in (first, second)]
        tied = [{(e.start, e.end) for e in r.walk() if e.antecedent} for r in (first, second)]
        if doubtful := len(tied[0]) != len(tied[1]) and tied[0] ^ tied[1]:
            hint = tr("it may be this card itself, or what was named before it")
            return UnclearPronoun(text, *min(doubtful), hint, final=True)
        if said[0] == said[1]:
            said = [Renderer(self.book, self._spoken).bracketed(each) for each in (first, second)]
        hint = tr("either: {first}\n   or: {second}", first=said[0], second=said[1])
        message = tr("this text can be read in two ways")
        return Misreading("ambiguous", message, 0, len(text), hint, final=True)


@define
class _Memory:
    understood: Understood | None = None


@cached_by_owner
def _memory(parser: Parser, reader: Reader, text: str, spoken: str) -> _Memory:
    """An editor asks for the same texts at every keystroke. What was made of one holds as long as
    the names of cards that it mentions, whatever happens to the others."""
    narrow = evolve(reader, lexicon=reader.lexicon.narrowed_to(reader.tokens(text)))
    return _Memory() if narrow == reader else _memory(parser, narrow, text, spoken)
