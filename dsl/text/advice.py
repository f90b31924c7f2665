"""Says why a text was not understood, and offers the nearest texts that are."""

import difflib
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from attrs import evolve

from dsl.diagnostics import Mistake, nearest
from dsl.text.examples import example, understood
from dsl.text.misreadings import Misreading, Unknown
from dsl.text.patterns import Gap, Pattern, Word, leaves
from dsl.text.phrasebook import Phrasebook
from dsl.text.phrases import DEFINITION, KEYWORD, TEXT, Phrase
from dsl.text.reader import LONGEST_TEXT, Reader
from dsl.text.rendering import Renderer
from dsl.text.tokens import STOP, Token, key_of
from dsl.words import tr

_SUGGESTIONS = 3
_PHRASES_TRIED = 16
# Up to five words that open a sentence, and a colon, bracket or dash that is not a minus.
_LABEL = re.compile(
    r"(?:^|(?<=[.;!\n]))\s*(?P<name>[^\W\d][\w'’-]*(?: [\w'’-]+){0,4}?)(?: ?[:(]| [-–—] (?!\d))"
)


def explain(reader: Reader, text: str, fault: Unknown, kind: str, *, at_length: bool) -> Misreading:
    """Looking for texts that would work takes a while, and is done only `at_length`."""
    tokens, at = fault.tokens, fault.at
    strange = [each for each in tokens[at : at + 3] if not is_known(reader, each)]
    token = strange[0] if strange else tokens[min(at, len(tokens) - 1)]
    place, word = (token.start, token.end), token.written
    if strange and word.isupper() and len(word) > 2 and word.isalpha():
        guess = nearest(word, reader.lexicon.keywords)
        hint = tr("did you mean {guess}?", guess=guess) if guess else _on_label(reader, text, fault)
        message = tr("there is no keyword {keyword}", keyword=word)
        return Misreading("unknown-keyword", message, *place, hint, replacement=guess)
    code = "not-understood"
    if strange:
        message = tr('the word "{word}" is not understood', word=word)
    elif understood(evolve(reader, kinds=None), text):
        code, place = "never-acts", (0, len(text))
        message = tr("this text would never act on a card of the kind {kind}", kind=kind)
    elif at == len(tokens) or token.key == STOP:
        token = tokens[at - 1]
        place = token.start, token.end
        message = tr('the sentence is unfinished after "{word}"', word=token.written)
    else:
        message = tr('no phrase goes on with "{word}" here', word=word)
    if not at_length:
        return Misreading(code, message, *place)
    if strange and (guess := _respelt(reader, text, token)):
        hint = tr("did you mean {guess}?", guess=guess)
        return Misreading(code, message, *place, hint, replacement=guess)
    if hint := _on_label(reader, text, fault):
        return Misreading(code, message, *place, hint)
    near = dict.fromkeys(islice(_near(reader, text, tokens, token), _SUGGESTIONS))
    hint = "\n     ".join([tr("these would be understood:"), *near]) if near else None
    return Misreading(code, message, *place, hint)


def is_known(reader: Reader, token: Token) -> bool:
    words = _words(reader.book, reader.language)
    keys = reader.lexicon.keys(token)
    return token.key == STOP or any(k in words for k in keys) or reader.lexicon.has_word(token.key)


def _respelt(reader: Reader, text: str, token: Token) -> str | None:
    words = _words(reader.book, reader.language)
    words = words | {each.lower(): each for each in reader.lexicon.keywords}
    for key in difflib.get_close_matches(token.key, words, n=5, cutoff=0.7):
        word = words[key].capitalize() if token.written.istitle() else words[key]
        if understood(reader, text[: token.start] + word + text[token.end :]):
            return word
    return None


def _on_label(reader: Reader, text: str, fault: Unknown) -> str | None:
    """A hint, if all that stands in the way may be the names of abilities: "Charge: ...". Such
    words could as well be a condition, so only the author may leave them out."""
    names = []
    while label := _label_at(text, fault):
        names.append(label["name"])
        text = text[: label.start("name")] + text[label.end() :]
        try:
            reader.read(text)
        except Unknown as later:
            fault = later
        except (Misreading, Mistake):
            break
        else:
            if any(each.suits(reader.kinds) for each in reader.book.by_sort.get(DEFINITION, ())):
                return tr(
                    'the rest is understood. If "{label}" only names the ability, make it a'
                    " keyword: in a sheet, put it in the Keywords column",
                    label=names[0],
                )
            return tr(
                'the rest is understood. If "{label}" only names the ability, leave it out,'
                " or keep it and give the rest as what the card means",
                label=names[0],
            )
    return None


def _label_at(text: str, fault: Unknown) -> re.Match[str] | None:
    """The label in which reading stopped, or right after which."""
    last_read = fault.tokens[fault.at - 1].start if fault.at else -1
    labels = _LABEL.finditer(text)
    return next((e for e in labels if e.start() <= fault.start and last_read < e.end()), None)


def _near(reader: Reader, text: str, tokens: Sequence[Token], token: Token) -> Iterator[str]:
    """The text without the word, and then examples of the phrases with most of its words."""
    shorter = " ".join((text[: token.start] + text[token.end :]).split())
    if understood(reader, shorter):
        yield shorter
    stops = [each.start for each in tokens if each.key == STOP]
    sentence = sum(stop < token.start for stop in stops)
    own = [each for each in tokens if sum(stop < each.start for stop in stops) == sentence]
    keys = {each.key[:5] for each in own}

    def likeness(other: str) -> float:
        theirs = {each.key[:5] for each in reader.tokens(other)}
        return len(keys & theirs) / len(keys | theirs)

    suitable = [each for each in phrases_with(reader, own) if each.suits(reader.kinds)]
    found = (example(reader, each, tries=4) for each in suitable[:_PHRASES_TRIED])
    yield from sorted(dict.fromkeys(filter(None, found)), key=likeness, reverse=True)


def next_words(reader: Reader, beginning: str) -> list[str]:
    """For an editor: the words with which a text that begins so could go on."""
    sentence = beginning.rpartition(STOP)[2][-LONGEST_TEXT:]
    try:
        tokens = reader.tokens(sentence)
        chart = reader.parser.chart(tokens, reader.lexicon, TEXT, reader.kinds, unfinished=True)
    except Misreading:
        return []
    known = _words(reader.book, reader.language)
    renderer = Renderer(reader.book, reader.language)
    words: set[str] = set()
    for key in chart.next_keys():
        name, _, label = key.strip("{}").partition("#")
        if key == f"<{KEYWORD}>":
            words.update(each.replace("_", " ") for each in reader.lexicon.keywords)
        elif key.startswith("{"):
            words.add(" ".join(renderer.term(reader.book.terms[name], label)))
        elif key in known:
            words.add(known[key])
    return sorted(words - {STOP, ""})


def phrases_with(reader: Reader, tokens: Sequence[Token]) -> list[Phrase]:
    """The phrases that have any of these words, those with the most and the rarest first."""
    by_key = _phrases_by_key(reader.book, reader.language)
    scores: Counter[Phrase] = Counter()
    for token in {each.key: each for each in tokens}.values():
        users = {each for key in reader.lexicon.keys(token) for each in by_key.get(key, ())}
        for phrase in users:
            scores[phrase] += round(100 * math.log(1 + len(reader.book.phrases) / len(users)))
    return sorted(scores, key=lambda each: (-scores[each], each.index))


@lru_cache(maxsize=8)
def _phrases_by_key(book: Phrasebook, language: str) -> dict[str, set[Phrase]]:
    def keys(pattern: Pattern, slots: Sequence[str]) -> Iterator[str]:
        for part in leaves(pattern):
            if isinstance(part, Word):
                yield from part.keys
            elif isinstance(part, Gap) and part.name not in slots:
                term = book.terms[part.name]
                yield from [term.sign] if term.sign else []
                for form in term.forms.get(language, {}).values():
                    yield from keys(form, ())

    found: dict[str, set[Phrase]] = {}
    for phrase in book.phrases:
        for pattern in phrase.patterns.get(language, ()):
            for key in keys(pattern, [slot.name for slot in phrase.slots]):
                found.setdefault(key, set()).add(phrase)
    return found


@lru_cache(maxsize=8)
def _words(book: Phrasebook, language: str) -> dict[str, str]:
    """Every key of this language, with a word that has it."""
    wordings = [p for each in book.phrases for p in each.patterns.get(language, ())]
    for term in book.terms.values():
        wordings += term.forms.get(language, {}).values()
    found = {sign: sign for sign in book.signs.values()}
    for part in (part for wording in wordings for part in leaves(wording)):
        if isinstance(part, Word):
            found |= dict.fromkeys(part.keys, part.forms[0])
            found |= {key_of(form): form for form in part.forms}
    return found
