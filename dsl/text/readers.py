"""Gives each file of a game the Reader for its cards: its own phrases, and those it builds on."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import field, frozen

from dsl import ast
from dsl.diagnostics import Diagnostic, unknown
from dsl.link import Linked
from dsl.program import Layer
from dsl.source import Source
from dsl.text import phrasebook
from dsl.text.lexicon import Lexicon
from dsl.text.parser import Parser
from dsl.text.reader import Reader
from dsl.text.tongues import TONGUES
from dsl.trees import children


@frozen
class _Files:
    """Files that are the same when their texts are, which is quicker to tell than their trees."""

    files: tuple[ast.File, ...] = field(eq=False)
    sources: tuple[Source, ...]


@lru_cache(maxsize=8)
def _parser(files: _Files) -> Parser:
    return Parser(phrasebook.gather(files.files))


_lexicon = lru_cache(maxsize=4)(Lexicon)


def cards_in(declaration: ast.Node) -> list[ast.Card]:
    if isinstance(declaration, ast.Army | ast.Cards):
        return children(declaration, ast.Card)
    return [declaration] if isinstance(declaration, ast.Card) else []


class Readers:
    def __init__(self, linked: Linked) -> None:
        self.linked = linked
        nodes = [node for part in linked.parts for node in part.file.declarations]
        self.cards = [card for node in nodes for card in cards_in(node)]
        self.parents = {
            node.name.text: node.parent.text if node.parent else None
            for node in nodes
            if isinstance(node, ast.Kind)
        }
        self.rules = {node.name.text: node for node in nodes if isinstance(node, ast.Rule)}
        keywords = [
            name.text
            for node in nodes
            if isinstance(node, ast.Keyword | ast.PlainKeywords)
            for name in (node.names if isinstance(node, ast.PlainKeywords) else [node.name])
        ]
        names = tuple(dict.fromkeys(card.name.text for card in self.cards if not card.series))
        self.lexicons = {
            name: _lexicon(tongue, tuple(dict.fromkeys(keywords)), names)
            for name, tongue in TONGUES.items()
        }
        self._parsers: dict[str | None, Parser] = {}

    def parser(self, file: str | None = None) -> Parser:
        """With no file named, it has every phrase of the game."""
        if file not in self._parsers:
            seen = self._seen_from(file) if file else self.linked.sources
            files = [
                part.file
                for part in self.linked.parts
                if part.file.source.name in seen
                if any(isinstance(e, phrasebook.DECLARATIONS) for e in part.file.declarations)
            ]
            self._parsers[file] = _parser(_Files(tuple(files), tuple(e.source for e in files)))
        return self._parsers[file]

    def reader(self, language: str, kind: str | None, file: str | None = None) -> Reader:
        kinds: list[str] = []
        while kind and kind not in kinds:
            kinds.append(kind)
            kind = self.parents.get(kind)
        return Reader(self.parser(file), self.lexicons[language], frozenset(kinds) or None)

    def kinds_with_text(self) -> Sequence[str | None]:
        """The kinds that phrases tell apart, or else None for any card."""
        named = {kind for each in self.parser().book.phrases for kind in each.kinds}
        return [kind for kind in self.parents if kind in named] or [None]

    def _seen_from(self, file: str) -> set[str]:
        paths = {
            (part.file.source.name, node.path.text)
            for part in self.linked.parts
            for node in part.file.declarations
            if isinstance(node, ast.Include)
        }
        links = self.linked.found.items()
        includers = {to: ref.origin for ref, to in links if (ref.origin, ref.text) in paths}
        seen = {file}
        while (file := includers.get(file, file)) not in seen:
            seen.add(file)
        while more := {to for ref, to in links if ref.origin in seen} - seen:
            seen |= more
        return seen

    def check(self) -> list[Diagnostic]:
        """The faults of the phrasebooks. A rulebook's paraphrases, being many, are read only as
        cards use them; `bulawa phrases` reads them all."""
        found = []
        for part in self.linked.parts:
            own = [each for each in part.file.declarations if isinstance(each, ast.Phrase)]
            parser = self.parser(name := part.file.source.name)
            if own and part.layer > Layer.RULEBOOK:
                parser.check_templates([p for p in parser.book.phrases if p.span.file == name])
            for kind in (kind for phrase in own for kind in phrase.kinds or ()):
                if kind.text not in self.parents:
                    error = unknown("unknown-kind", "kind", kind.text, kind.span, self.parents)
                    found += [error.diagnostic] if error.diagnostic else []
            found += parser.book.diagnostics
        return found
