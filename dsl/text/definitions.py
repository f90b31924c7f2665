"""Makes a keyword's rule out of the card that explains it: "Scout (may move 3 squares)."

The rule then holds for every piece that has the keyword. A keyword with a number, "Armour 2", is a
keyword of its own, and takes its rule from "Armour 1" with the number changed.
"""

import re
from collections.abc import Iterator, Sequence
from operator import is_

from attrs import evolve, frozen

from dsl import ast
from dsl.diagnostics import Diagnostic, Span
from dsl.link import Linked
from dsl.text import clauses
from dsl.text.expansion import Place, expand
from dsl.text.lexicon import Lexicon
from dsl.text.misreadings import Misreading
from dsl.text.phrases import DEFINITION, KEYWORD, NUMBER
from dsl.text.reader import LONGEST_TEXT, Understood
from dsl.text.readers import cards_in
from dsl.text.readings import JOINED, Reading, make
from dsl.text.tokens import split
from dsl.text.tongues import TONGUES
from dsl.trees import rebuild
from dsl.words import tr

_NUMBERED = re.compile(r"(.+)_([0-9]+)")
_MAY_EXPLAIN_A_NUMBER = re.compile(r"[^\W\d] +[0-9]+ *[(:–—-]")


def with_numbered_keywords(linked: Linked) -> Linked:
    """Declares "Armour 2" wherever a text says it, in a file that explains Armour with a number."""
    parts = tuple(evolve(part, file=_with_numbered(part.file)) for part in linked.parts)
    return evolve(linked, parts=parts)


def _with_numbered(file: ast.File) -> ast.File:
    plain = _plain_keywords(file)
    cards = (card for node in file.declarations for card in cards_in(node)) if plain else ()
    texts = [each for card in cards for each in card.lines if isinstance(each, ast.Wording)]
    if not any(_MAY_EXPLAIN_A_NUMBER.search(each.text.text) for each in texts):
        return file
    stems = tuple(sorted({_parts(name)[0] for name in plain}))
    lexicons = [Lexicon(tongue, stems) for tongue in TONGUES.values()]
    uses = [
        (stem, number, is_explained, each.text.span)
        for each in texts
        if each.what in ("text", "means")
        for lexicon in lexicons
        for stem, number, is_explained in _numbered_in(each.text.text[:LONGEST_TEXT], lexicon)
    ]
    explained = {stem for stem, _, is_explained, _ in uses if is_explained}
    new = {f"{stem}_{n}": span for stem, n, _, span in reversed(uses) if stem in explained}
    names = tuple(ast.Name(span, name) for name, span in sorted(new.items()) if name not in plain)
    added = (ast.PlainKeywords(names[0].span, names),) if names else ()
    return evolve(file, declarations=(*added, *file.declarations))


def _numbered_in(text: str, lexicon: Lexicon) -> Iterator[tuple[str, str, bool]]:
    """Each keyword with a number after it, and whether a bracket or the like follows."""
    tokens = split(text, lexicon.tongue, {})
    for at in range(len(tokens)):
        for found in lexicon.values(tokens, at, ()):
            number, *rest = tokens[found.end :] or [tokens[at]]
            if found.sort == KEYWORD and number.key.isascii() and number.key.isdigit():
                yield str(found.value), number.key, bool(rest and rest[0].is_set_off)


def _plain_keywords(file: ast.File) -> dict[str, ast.Name]:
    nodes = (each for each in file.declarations if isinstance(each, ast.PlainKeywords))
    return {name.text: name for node in nodes for name in node.names}


def _parts(keyword: str) -> tuple[str, int | None]:
    found = _NUMBERED.fullmatch(keyword)
    return (found[1], int(found[2])) if found else (keyword, None)


@frozen
class _Rule:
    """`numbers` has the value and the place of each that its text spells out."""

    text: str
    lines: tuple[ast.Node, ...]
    numbers: set[tuple[int | str | None, Span]]


def _rule(reading: Reading, text: str, place: Place) -> _Rule:
    # A number that a phrase only implies has the whole phrase's place.
    numbers = {
        (each.value, place(each.start, each.end))
        for each in reading.walk()
        if each.phrase.sort == NUMBER and len(text[each.start : each.end].split()) == 1
    }
    return _Rule(text, expand(reading, text, place), numbers)


class Definitions:
    """Those of one file. Only a keyword that the file declares, with no rule, can be explained."""

    def __init__(self, file: ast.File) -> None:
        self.plain = _plain_keywords(file)
        self.rules: dict[str, _Rule] = {}
        self.diagnostics: list[Diagnostic] = []

    def own_lines(self, understood: Understood, text: str, place: Place) -> Sequence[ast.Node]:
        """What is left of a card's text when its keywords have theirs. Raises Misreading."""
        reading = understood.reading
        found = [each for each in reading.walk() if each.phrase.sort == DEFINITION]
        if not found:
            return understood.lines
        sentences = list(reading.children if reading.phrase is JOINED else [reading])
        for definition in found:
            keyword, first = definition.children
            end = _end_of_brackets(text, keyword.end)
            inside = [each for each in sentences if first.end <= each.start < end]
            sentences = [each for each in sentences if not first.end <= each.start < end]
            whole = _unexplained(make(JOINED, [first, *inside], first.start, end))
            self._define(keyword, _rule(whole, text, place))
        return expand(_unexplained(make(JOINED, sentences, 0, len(text))), text, place)

    def _define(self, keyword: Reading, rule: _Rule) -> None:
        name = str(keyword.value)
        if name not in self.plain:
            message = tr("{keyword} has its rule already, or belongs to another file", keyword=name)
            hint = tr("leave out the explanation, or give the rule without the keyword")
            raise Misreading("duplicate", message, keyword.start, keyword.end, hint)
        if clauses.shape(rule.lines) != clauses.shape(self.rules.setdefault(name, rule).lines):
            message = tr("another card explains {keyword} differently", keyword=name)
            hint = tr("it says: {text}", text=self.rules[name].text)
            raise Misreading("duplicate", message, keyword.start, keyword.end, hint)

    def declared(self, declarations: Sequence[ast.Node]) -> tuple[ast.Node, ...]:
        """The file's declarations, in which the keywords that were explained have their rules."""
        if not self.rules:
            return tuple(declarations)
        found = {name: self.rules.get(name) or self._like(name) for name in self.plain}
        rules = {name: rule for name, rule in found.items() if rule}
        result: list[ast.Node] = [
            ast.Keyword(self.plain[name].span, self.plain[name], rule.lines)
            for name, rule in rules.items()
        ]
        for node in declarations:
            if isinstance(node, ast.PlainKeywords):
                node = evolve(node, names=tuple(e for e in node.names if e.text not in rules))
            result.append(node)
        return tuple(result)

    def _like(self, name: str) -> _Rule | None:
        """The rule of the same keyword with another number, which it must say exactly once."""
        stem, number = _parts(name)
        others = [(_parts(other), rule) for other, rule in self.rules.items()]
        family = [(n, rule) for (other, n), rule in others if other == stem and n is not None]
        if number is None or not family:
            return None
        for old, rule in family:
            said = [span for value, span in rule.numbers if value == old]
            if len(said) == 1:
                return evolve(rule, lines=tuple(_replaced(e, said[0], number) for e in rule.lines))
        self.diagnostics.append(_unclear(name, self.plain[name].span))
        return None


def _unexplained(reading: Reading) -> Reading:
    """The reading with its keywords' rules left out. The rest keeps its identity, for pronouns."""
    if reading.phrase.sort == DEFINITION:
        return evolve(reading, children=(reading.children[0], Reading(JOINED)))
    children = tuple(map(_unexplained, reading.children))
    is_same = all(map(is_, children, reading.children))
    return reading if is_same else evolve(reading, children=children)


def _end_of_brackets(text: str, start: int) -> int:
    """Where the bracket that opens at `start` closes; with none there, `start`."""
    if not text[start:].lstrip().startswith("("):
        return start
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] == "(") - (text[at] == ")")
        if depth == 0 and text[at] == ")":
            return at
    return len(text)


def _replaced(node: ast.Node, span: Span, number: int) -> ast.Node:
    if isinstance(node, ast.Number) and node.span == span:
        return evolve(node, value=number)
    return rebuild(node, ast.Node, lambda child: _replaced(child, span, number))


def _unclear(keyword: str, span: Span) -> Diagnostic:
    words = keyword.replace("_", " ")
    message = tr("it is not clear what {keyword} does", keyword=words)
    hint = tr("explain it on one card, in brackets after its name")
    return Diagnostic("no-meaning", message, span, hint)
