"""Gathers and checks the terms and phrases that one file's cards may use."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile

from attrs import Factory, define

from dsl import ast
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake, suggestion
from dsl.text import patterns
from dsl.text.clauses import conjuncts
from dsl.text.patterns import Choice, Gap, Mark, Pattern, Word
from dsl.text.phrases import BUILT_IN, DEFINITION, KEYWORD, SENTENCE, TEXT, Phrase, Role, Slot, Term
from dsl.text.tokens import STOP, key_of
from dsl.text.tongues import TONGUES
from dsl.words import tr

DECLARATIONS = (ast.Term, ast.Icon, ast.Inclusion, ast.Phrase)

# Of two readings the cheaper wins: the one with fewer last resorts, then fewer sentences, then more
# commas in the right places, each of which saves 1.
_SENTENCE_COST, _LAST_RESORT_COST = 20, 1000
# Each use counts, and those inside it, since a term is written out wherever another has it.
_TERMS_IN_A_TERM = 1_000


@define(eq=False, slots=False)
class Phrasebook:
    """`signs` gives the icon for each word that may be written in brackets."""

    terms: dict[str, Term] = Factory(dict)
    phrases: list[Phrase] = Factory(list)
    signs: dict[str, str] = Factory(dict)
    diagnostics: list[Diagnostic] = Factory(list)

    @cached_property
    def by_sort(self) -> dict[str, list[Phrase]]:
        found: dict[str, list[Phrase]] = {sort: [] for sort in (*BUILT_IN, SENTENCE)}
        for phrase in self.phrases:
            found.setdefault(phrase.sort, []).append(phrase)
            for slot in phrase.slots:
                found.setdefault(slot.sort, [])
        return found

    @cached_property
    def groups(self) -> frozenset[str]:
        """The sorts that filters narrow."""
        return frozenset(each.sort for each in self.phrases if each.role is Role.FILTER)

    @cached_property
    def languages(self) -> list[str]:
        worded = [each for each in self.phrases if each.role is Role.PLAIN]
        return [name for name in TONGUES if any(name in each.patterns for each in worded)]

    def add(self, phrase: Phrase) -> None:
        phrase.index = len(self.phrases)
        self.phrases.append(phrase)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except Mistake as error:
            self.diagnostics += [error.diagnostic] if error.diagnostic else []


def gather(files: Sequence[ast.File]) -> Phrasebook:
    book = Phrasebook()
    nodes = [(node, file) for file in files for node in file.declarations]
    lost = {word for file in files for word in file.lost_words}
    sorts = {node.sort.text for node, _ in nodes if isinstance(node, ast.Phrase | ast.Inclusion)}
    sorts |= {*BUILT_IN, *lost}
    book.terms.update({word: Term(word) for word in lost})
    _terms(book, [node for node, _ in nodes if isinstance(node, ast.Term | ast.Icon)])
    book.add(_inclusion(TEXT, SENTENCE, Span.start_of("")))
    slots = (Slot("first", SENTENCE), Slot("rest", TEXT))
    wording = (Gap("first"), Word((STOP,)), Gap("rest"))
    wordings: dict[str, list[Pattern]] = {name: [wording] for name in TONGUES}
    book.add(Phrase(TEXT, Role.SEQUENCE, slots, wordings, cost=_SENTENCE_COST))
    for node, file in nodes:
        with book.attempt():
            if isinstance(node, ast.Inclusion):
                for member in node.members:
                    book.add(_inclusion(node.sort.text, _sort(member, sorts), node.span))
            elif isinstance(node, ast.Phrase):
                book.add(_phrase(book, node, sorts))
                book.phrases[-1].sense = file.senses.get(node.span.line)
    for phrase in book.by_sort[SENTENCE]:
        phrase.runs_on = _runs_on(book, phrase)
    return book


def _runs_on(book: Phrasebook, sentence: Phrase) -> bool:
    """Two such sentences in a row read as one, so a paraphrase must not make them two."""
    if len(sentence.slots) != 1 or not sentence.body or not _is_bare(sentence):
        return False
    joiners = (e for e in book.by_sort[sentence.slots[0].sort] if e.role is Role.SEQUENCE)
    usual = (wordings[0] for each in joiners for wordings in each.patterns.values())
    return any(Word((STOP,)) in wording for wording in usual)


def _is_bare(phrase: Phrase) -> bool:
    usual = (wordings[0] for wordings in phrase.patterns.values())
    return all(sum(not isinstance(part, Mark) for part in each) == 1 for each in usual)


def _fault(message: str, span: Span, word: str = "", known: Sequence[str] = ()) -> Mistake:
    return mistake("phrase", message, span, suggestion(word, known))


def _sort(name: ast.Name, sorts: set[str]) -> str:
    if name.text not in sorts:
        message = tr("no phrase is of the sort {sort}", sort=name.text)
        raise _fault(message, name.span, name.text, sorted(sorts))
    return name.text


def _language(name: ast.Name) -> str:
    if name.text not in TONGUES:
        message = tr("card text is read in these languages: {known}", known=", ".join(TONGUES))
        raise _fault(message, name.span)
    return name.text


def _inclusion(sort: str, member: str, span: Span) -> Phrase:
    wordings: dict[str, list[Pattern]] = {name: [(Gap(member),)] for name in TONGUES}
    return Phrase(sort, Role.SAME, (Slot(member, member),), wordings, span)


def _pattern(text: ast.Text, terms: Collection[str], slots: Collection[str] = ()) -> Pattern:
    pattern = patterns.parse(text)
    for name in patterns.gaps_in(text):
        if name not in slots and name not in terms:
            message = tr("{name} is no slot here, and no term declared above", name=name)
            raise _fault(message, text.span, name, [*slots, *terms])
    return pattern


def _terms(book: Phrasebook, nodes: Sequence[ast.Term | ast.Icon]) -> None:
    inside: dict[str, list[str]] = {node.name.text: [] for node in nodes}
    for node in nodes:
        with book.attempt():
            _term(book, node)
        forms = (form for spelling in node.spellings for form in spelling.forms)
        inside[node.name.text] += (gap for form in forms for gap in patterns.gaps_in(form.pattern))
    sizes: dict[str, int] = {}
    for name, gaps in inside.items():
        size = sum(1 + sizes.get(gap, 0) for gap in gaps)
        if size <= _TERMS_IN_A_TERM:
            sizes[name] = size
            continue
        book.terms[name].forms.clear()
        message = tr("a term may be made of at most {limit} others", limit=_TERMS_IN_A_TERM)
        span = next(node.name.span for node in nodes if node.name.text == name)
        book.diagnostics.append(Diagnostic("too-large", message, span))


def _term(book: Phrasebook, node: ast.Term | ast.Icon) -> None:
    """A term that is declared again gains wordings. It may use only those first declared before
    it, so none can contain itself."""
    name = node.name.text
    term = book.terms.setdefault(name, Term(name))
    earlier = list(takewhile(name.__ne__, book.terms))
    for spelling in node.spellings:
        forms = term.forms.setdefault(_language(spelling.language), {})
        for form in spelling.forms:
            label, pattern = form.label.text if form.label else "", _pattern(form.pattern, earlier)
            both = (Choice((forms[label], pattern), optional=False),) if label in forms else None
            forms[label] = both or pattern
            forms.setdefault("", pattern)
    if isinstance(node, ast.Icon):
        term.sign = node.sign.text.strip().rstrip("\ufe0e\ufe0f")
        term.stands_for = frozenset(each.text for each in node.stands_for or ())
        if len(term.sign) != 1:
            raise _fault(tr("an icon is one sign"), node.sign.span)
    if term.sign:
        book.signs.update(dict.fromkeys([key_of(name), *_words(term)], term.sign))


def _words(term: Term) -> Iterator[str]:
    for language, forms in term.forms.items():
        for part in (part for pattern in forms.values() for part in patterns.leaves(pattern)):
            if isinstance(part, Word):
                yield from map(key_of, part.forms)
                if part.stem:
                    yield from (key_of(part.stem) + each for each in TONGUES[language].endings)


def _phrase(book: Phrasebook, node: ast.Phrase, sorts: set[str]) -> Phrase:
    if node.sort.text in (*BUILT_IN, TEXT):
        raise _fault(tr("{sort} is a sort of the language's own", sort=node.sort.text), node.span)
    phrase = Phrase(
        node.sort.text,
        slots=tuple(Slot(s.name.text, _sort(s.sort, sorts), s.default) for s in node.slots),
        span=node.sort.span,
        cost=_LAST_RESORT_COST if node.last_resort else 0,
        about=tuple(each.text for each in node.about or ()),
        kinds=frozenset(each.text for each in node.kinds or ()),
    )
    for line in node.lines:
        _take(book, phrase, line)
    meanings = [phrase.code, phrase.paraphrase, phrase.refers_to, phrase.introduces]
    if sum(map(bool, meanings)) != 1 or not phrase.patterns:
        message = tr("a phrase has wordings, and one of: a script, means, refers to, introduces")
        raise _fault(message, phrase.span)
    if phrase.sort == DEFINITION and phrase.code:
        if [slot.sort for slot in phrase.slots] != [KEYWORD, SENTENCE]:
            raise _fault(tr("a definition has two slots: a keyword and a sentence"), phrase.span)
    phrase.role = _role(phrase)
    return phrase


def _take(book: Phrasebook, phrase: Phrase, line: ast.Node) -> None:
    match line:
        case ast.Spelling():
            wordings = phrase.patterns.setdefault(_language(line.language), [])
            wordings += [_wording(book, phrase, form.pattern) for form in line.forms]
            phrase.spellings += (line,)
        case ast.Wording(what="means"):
            _language(line.language)
            phrase.paraphrase = line
        case ast.Mention():
            phrase.mention = line
        case ast.Reference():
            phrase.refers_to = tuple(each.text for each in line.nouns)
        case ast.Introduction():
            if [slot.name for slot in phrase.slots] != [line.slot.text]:
                raise _fault(tr("a phrase introduces its only slot"), line.span)
            phrase.introduces = True
        case ast.Give():
            phrase.value = line.value
        case _:
            phrase.body += (line,)


def _wording(book: Phrasebook, phrase: Phrase, text: ast.Text) -> Pattern:
    pattern = _pattern(text, book.terms, phrase.places)
    for slot in phrase.slots:
        if slot.default is None and not patterns.always_fills(pattern, slot.name):
            message = tr("this wording may leave out {slot}, which has no default", slot=slot.name)
            raise _fault(message, text.span)
    return pattern


def _role(phrase: Phrase) -> Role:
    def is_used(node: ast.Node, slot: Slot) -> bool:
        """Whether the node is just that slot, about what the phrase is about."""
        use = node.call if isinstance(node, ast.Perform) else node
        parts = [use.name, *use.arguments] if isinstance(use, ast.Call) else [use]
        return [getattr(each, "text", None) for each in parts] == [slot.name, *phrase.about]

    code = phrase.code
    if phrase.mention or not code:
        return Role.PLAIN
    if len(code) == len(phrase.slots) and all(map(is_used, code, phrase.slots)):
        if len(code) > 1 and not phrase.value:
            return Role.SEQUENCE
        # It can be left out only if its slot could be said in its place.
        if len(code) == 1 and (_is_bare(phrase) or phrase.slots[0].sort == phrase.sort):
            return Role.SAME
    own = [slot for slot in phrase.slots if slot.sort == phrase.sort]
    if own and phrase.value and is_used(conjuncts(phrase.value)[0], own[0]):
        return Role.FILTER if len(own) == 1 and phrase.about else Role.PLAIN
    return Role.PLAIN
