"""Gives every card and keyword the rule that its text says, and checks the texts of the others."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, TypeVar

from attrs import evolve, field, frozen

from dsl import ast
from dsl.diagnostics import Diagnostic, Mistake, Span
from dsl.link import Linked
from dsl.program import Gloss
from dsl.text import advice, clauses, comparison, icons, phrasebook
from dsl.text.definitions import Definitions, with_numbered_keywords
from dsl.text.expansion import Place
from dsl.text.misreadings import Misreading, Unknown
from dsl.text.phrases import KEYWORD
from dsl.text.reader import Reader, Understood
from dsl.text.readers import Readers
from dsl.text.rendering import render
from dsl.text.tongues import TONGUES
from dsl.trees import walk
from dsl.words import language, tr

T = TypeVar("T", ast.Card, ast.Keyword)

# Suggestions take far longer than reading, so a sheet that is all mistakes gets only so many.
_FAULTS_WITH_ADVICE = 40
_CHARACTER = re.compile(r'\\["\\n„“”«»]|.')


@frozen
class Read:
    """`linked` has the cards' rules, and no phrases. Its diagnostics include the texts'."""

    linked: Linked
    icons: tuple[Gloss, ...]
    texts: tuple[Span, ...]

    def reworded(self, found: Diagnostic) -> Diagnostic:
        """The checker's word on statements that came from a text, for an author who wrote none."""
        at = found.span
        inside = (
            (text.file, text.line) == (at.file, at.line)
            and text.column < at.column < text.end_column
            for text in self.texts
        )
        if found.severity != "error" or not any(inside):
            return found
        message = tr("this text cannot be carried out on this card")
        return evolve(found, message=message, hint=found.message, replacement=None)


@frozen
class _Request:
    linked: Linked = field(eq=False)
    identity: int
    with_hints: bool
    language: str


def read_cards(linked: Linked, *, with_hints: bool = True) -> Read:
    """The last answer is kept, since a game is compiled once for each number of players."""
    return _read_cards(_Request(linked, id(linked), with_hints, language()))


@lru_cache(maxsize=1)
def _read_cards(request: _Request) -> Read:
    linked = with_numbered_keywords(request.linked)
    readers = Readers(linked)
    work = _Work(readers, _FAULTS_WITH_ADVICE if request.with_hints else 0)
    parts = tuple(evolve(part, file=work.file(part.file)) for part in linked.parts)
    work.check_keywords([node for part in parts for node in part.file.declarations])
    diagnostics = (*linked.diagnostics, *readers.check(), *work.diagnostics)
    glosses = icons.glosses(readers.parser().book)
    return Read(
        evolve(linked, parts=parts, diagnostics=diagnostics), tuple(glosses), tuple(work.texts)
    )


@frozen
class _Text:
    wording: ast.Wording
    reader: Reader
    understood: Understood


class _Work:
    def __init__(self, readers: Readers, faults_with_advice: int) -> None:
        self.readers = readers
        self.faults_with_advice = faults_with_advice
        self.sources = readers.linked.sources
        self.lost = {word for part in readers.linked.parts for word in part.file.lost_words}
        self.diagnostics: list[Diagnostic] = []
        self.texts: list[Span] = []
        self.definitions: dict[str, Definitions] = {}
        self.keywords_used: list[tuple[str, Span]] = []

    def file(self, file: ast.File) -> ast.File:
        kept = (each for each in file.declarations if not isinstance(each, phrasebook.DECLARATIONS))
        definitions = self.definitions[file.source.name] = Definitions(file)
        declarations = definitions.declared([*map(self._declaration, kept)])
        self.diagnostics += definitions.diagnostics
        return evolve(file, declarations=declarations)

    def _declaration(self, node: ast.Node) -> ast.Node:
        if isinstance(node, ast.Army | ast.Cards):
            return evolve(node, lines=tuple(map(self._declaration, node.lines)))
        if isinstance(node, ast.Keyword):
            bearers = (card for card in self.readers.cards if node.name.text in _keywords(card))
            return self._card(node, next((card.kind.text for card in bearers), None))
        if isinstance(node, ast.Card):
            return self._card(node, node.kind.text)
        return node

    def _card(self, card: T, kind: str | None) -> T:
        wordings = [each for each in card.lines if isinstance(each, ast.Wording)]
        texts = [each for each in wordings if each.what == "text" and each.text.text.strip()]
        standard = [each for each in wordings if each.what == "means"]
        script = [each for each in card.lines if not isinstance(each, ast.DESCRIPTIONS)]
        if script and standard:
            message = tr("a card's meaning is given by standard sentences or by a script, not both")
            self.diagnostics.append(Diagnostic("duplicate", message, standard[0].span))
        if script:
            for text in texts:
                reader = self._reader(text, kind, text.language.text)
                self._compare(
                    reader, text, comparison.of_script(reader, script, self.readers.rules)
                )
            said = "; ".join(self.sources[each.span.file].excerpt(each.span) for each in script)
            return _with_meaning(card, [], dict.fromkeys(TONGUES, " ".join(said.split())))
        if not (texts or standard) or any(isinstance(e, ast.PrintOnly) for e in card.lines):
            return card
        read = [self._read(each, kind) for each in standard or texts]
        found = [each for each in read if each]
        lines = (
            self._own_lines(found[0]) if len(found) == len(read) and self._agree(found) else None
        )
        if lines is None:
            return evolve(card, lines=(*card.lines, ast.PrintOnly(card.span)))
        book, understood = found[0].reader.book, found[0].understood
        meanings = {each: render(book, understood.reading, each) for each in book.languages}
        for text in texts if standard else ():
            reader = self._reader(text, kind, text.language.text)
            meant = meanings.get(reader.language, found[0].wording.text.text)
            self._compare(reader, text, comparison.of_text(reader, meant))
        self._check_use(found[0])
        self.texts.append(found[0].wording.text.span)
        return _with_meaning(_relabelled(card, found), lines, meanings)

    def _own_lines(self, text: _Text) -> Sequence[ast.Node] | None:
        written = text.wording.text
        place = self._place(written)
        try:
            return self.definitions[written.span.file].own_lines(
                text.understood, written.text, place
            )
        except Misreading as fault:
            self._report(fault, place)
            return None

    def _reader(self, wording: ast.Wording, kind: str | None, tongue: str) -> Reader:
        known = kind if kind in self.readers.parents else None
        return self.readers.reader(tongue if tongue in TONGUES else "en", known, wording.span.file)

    def _read(self, wording: ast.Wording, kind: str | None) -> _Text | None:
        """A text may be in another language than its label says, as in a sheet's one column."""
        book = self.readers.parser(wording.span.file).book
        tongues = sorted(book.languages, key=lambda each: each != wording.language.text)
        text, place = wording.text.text, self._place(wording.text)
        faults: list[tuple[Unknown, Reader]] = []
        for reader in (self._reader(wording, kind, each) for each in tongues):
            try:
                understood = reader.read(text, place)
            except Unknown as fault:
                faults.append((fault, reader))
                continue
            except Misreading as fault:
                self._report(fault, place)
                return None
            except Mistake as error:
                self.diagnostics += [error.diagnostic] if error.diagnostic else []
                return None
            for slip in understood.slips:
                self._report(slip, place, "warning")
            return _Text(wording, reader, understood)
        if faults:
            self._explain(wording, kind, *max(faults, key=_progress))
        elif not self.lost:
            message = tr("this game has no phrases, so nothing says what this text does")
            hint = tr("write its rule under the text, or add the line: print only")
            self.diagnostics.append(Diagnostic("no-meaning", message, wording.text.span, hint))
        return None

    def _explain(
        self, wording: ast.Wording, kind: str | None, fault: Unknown, reader: Reader
    ) -> None:
        """A line that could not be parsed may have been this card's script, or a phrase for it."""
        file = next(p.file for p in self.readers.linked.parts if _holds(p.file, wording))
        if not file.lost_words and not self.lost & {"phrase", "term", "keyword"}:
            at_length = len(self.diagnostics) < self.faults_with_advice
            said = advice.explain(reader, wording.text.text, fault, kind or "", at_length=at_length)
            self._report(said, self._place(wording.text))

    def _agree(self, texts: Sequence[_Text]) -> bool:
        first = texts[0]
        for other in texts[1:]:
            if clauses.shape(other.understood.lines) != clauses.shape(first.understood.lines):
                hint = "\n   ".join(
                    f"{each.wording.language.text}: {first.reader.said(each.understood.reading)}"
                    for each in (first, other)
                )
                message = tr("this card's two texts do not mean the same")
                span = other.wording.text.span
                self.diagnostics.append(Diagnostic("languages-differ", message, span, hint))
                return False
        return True

    def _compare(self, reader: Reader, wording: ast.Wording, meant: comparison.Facts) -> None:
        text = wording.text.text
        for each in comparison.differences(text, comparison.of_text(reader, text), meant):
            self._report(each, self._place(wording.text), "warning")

    def _check_use(self, text: _Text) -> None:
        if futile := clauses.futile(text.understood.lines):
            message = tr("this part of the text can never do anything")
            self.diagnostics.append(_warning(message, futile.span))
        place = self._place(text.wording.text)
        for each in text.understood.reading.walk():
            if each.phrase.sort == KEYWORD:
                self.keywords_used.append((str(each.value), place(each.start, each.end)))

    def check_keywords(self, declarations: Sequence[ast.Node]) -> None:
        borne = {name for card in self.readers.cards for name in _keywords(card)}
        if unborne := [each for each in self.keywords_used if each[0] not in borne]:
            nodes = (node for each in declarations for node in walk(each, ast.Node))
            granted = {node.keyword.text for node in nodes if isinstance(node, ast.Grant)}
            for name, span in unborne:
                if name not in granted and not self.lost:
                    message = tr("no card has the keyword {keyword}", keyword=name)
                    self.diagnostics.append(_warning(message, span))

    def _place(self, text: ast.Text) -> Place:
        """From offsets in the text to columns in the file, where it may have escapes."""
        span = text.span
        written = self.sources[span.file].line(span.line)[span.column : span.end_column - 2]
        columns: Sequence[int] = range(len(written))
        if "\\" in written:
            columns = [each.start() for each in _CHARACTER.finditer(written)]

        def column(offset: int) -> int:
            return span.column + 1 + (columns[offset] if offset < len(columns) else len(written))

        return lambda start, end: Span(span.file, span.line, column(start), span.line, column(end))

    def _report(
        self, fault: Misreading, place: Place, severity: Literal["error", "warning"] = "error"
    ) -> None:
        span = place(fault.start, fault.end)
        self.diagnostics.append(
            Diagnostic(fault.code, fault.message, span, fault.hint, fault.replacement, severity)
        )


def _progress(failure: tuple[Unknown, Reader]) -> tuple[int, int]:
    """A text is in the language that knows most of its words."""
    fault, reader = failure
    return sum(advice.is_known(reader, each) for each in fault.tokens), fault.end


def _holds(file: ast.File, node: ast.Node) -> bool:
    return file.source.name == node.span.file


def _warning(message: str, span: Span) -> Diagnostic:
    return Diagnostic("never-acts", message, span, severity="warning")


def _keywords(card: ast.Card) -> set[str]:
    return {each.name.text for each in card.attributes if each.value is None}


def _relabelled(card: T, texts: Sequence[_Text]) -> T:
    """A card's only text is labelled with the language that it turned out to be in."""
    wording, tongue = texts[0].wording, texts[0].reader.language
    if len(texts) > 1 or wording.language.text == tongue:
        return card
    right = evolve(wording, language=evolve(wording.language, text=tongue))
    return evolve(card, lines=tuple(right if each is wording else each for each in card.lines))


def _with_meaning(card: T, lines: Sequence[ast.Node], meanings: dict[str, str]) -> T:
    span = card.name.span
    wordings: Iterable[ast.Node] = (
        ast.Wording(span, "meaning", ast.Name(span, tongue), ast.Text(span, text))
        for tongue, text in meanings.items()
    )
    return evolve(card, lines=(*card.lines, *lines, *wordings))
