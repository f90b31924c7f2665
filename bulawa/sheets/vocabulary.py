"""What a game's rule files say about its cards, and about the words that a sheet may use for them.

It is read from the syntax tree, since the sheet has to be read before anything is checked.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from unicodedata import normalize

from attrs import Factory, define, frozen

from dsl import ast
from dsl.diagnostics import Diagnostic, fold, suggestion
from dsl.link import Linked
from dsl.words import tr

_SETTING = re.compile(r"(\w+) (-?\w+)")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """One spelling for all the ways in which people type the same word."""
    return (
        " ".join(re.sub("[_\ufe0e\ufe0f]", " ", fold(normalize("NFKC", text))).split()).rstrip(
            ".:* "
        )
        or text
    )


@frozen
class Field:
    """`values` is empty for a number or a flag."""

    name: str
    values: tuple[str, ...]
    is_flag: bool
    has_default: bool


@frozen
class Kind:
    name: str
    fields: dict[str, Field]


@define
class Vocabulary:
    """`words` has each key of the `sheet` blocks, with its words by language. `base` is the file
    that a sheet builds on."""

    base: str = ""
    kinds: dict[str, Kind] = Factory(dict)
    keywords: list[str] = Factory(list)
    armies: list[str] = Factory(list)
    cards: dict[str, list[ast.Card]] = Factory(dict)
    words: dict[str, dict[str, list[str]]] = Factory(dict)
    table_words: dict[str, dict[str, list[str]]] = Factory(dict)
    lines: list[ast.Gloss] = Factory(list)

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {name: each for kind in self.kinds.values() for name, each in kind.fields.items()}

    def spellings(self, key: str) -> list[str]:
        """What a sheet may call a kind, a field, a value or a keyword."""
        said = self.words.get(key) or self.table_words.get(key, {})
        return [*(word for words in said.values() for word in words), key]

    def word(self, key: str, language: str) -> str:
        """The spelling to write."""
        said = self.words.get(key) or self.table_words.get(key, {})
        if language not in said and not key.isidentifier():
            return self.spellings(key)[0]
        return said.get(language, [key.replace("_", " ")])[0]

    def by_spelling(self, keys: Iterable[str]) -> dict[str, str]:
        """A key's own name wins over another key's word."""
        keys = list(keys)
        said = {plain(word): key for key in reversed(keys) for word in self.spellings(key)}
        return said | {plain(key): key for key in keys}

    def counted(self, field: str) -> list[str]:
        """The words that each add one to a field."""
        return self.spellings(f"count {field}")[:-1]

    def usual_copies(self, kind: str) -> int:
        said = self.spellings(f"copies of {kind}")[0]
        return int(said) if said.isdecimal() else 1

    def settings(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each key like "limit 1, size 2", with the fields that its words set."""
        fields = self.fields
        for key in self.words:
            pairs = [_SETTING.fullmatch(each.strip()) for each in key.split(",")]
            if all(pair and pair[1] in fields for pair in pairs):
                yield key, {pair[1]: pair[2] for pair in pairs if pair}


def vocabulary_of(linked: Linked) -> Vocabulary:
    found = Vocabulary()
    nodes = [node for part in linked.parts for node in part.file.declarations]
    types = {
        node.name.text.lower(): tuple(each.text for each in node.values)
        for node in nodes
        if isinstance(node, ast.Enumeration | ast.NamedPlaces)
    }
    for node in nodes:
        match node:
            case ast.Game() | ast.Expansion():
                if not found.base or not linked.sources[node.span.file].is_sheet:
                    found.base = node.span.file
            case ast.Kind():
                parent = found.kinds.get(node.parent.text) if node.parent else None
                own = {each.name.text: _field(each, types) for each in node.fields}
                fields = {**parent.fields, **own} if parent else own
                found.kinds[node.name.text] = Kind(node.name.text, fields)
            case ast.Keyword():
                found.keywords.append(node.name.text)
            case ast.PlainKeywords():
                found.keywords += [each.text for each in node.names]
            case ast.Glossary(section="sheet" | "words"):
                _add_words(found, node)
        if isinstance(node, ast.Army) and not linked.sources[node.span.file].is_sheet:
            found.armies.append(node.name.text)
        for card in node.lines if isinstance(node, ast.Army | ast.Cards) else [node]:
            if isinstance(card, ast.Card):
                found.cards.setdefault(plain(card.name.text), []).append(card)
    return found


def _field(node: ast.Field, types: dict[str, tuple[str, ...]]) -> Field:
    is_flag = isinstance(node.type, ast.YesOrNo)
    named = node.type if isinstance(node.type, ast.Name) else node.name
    values = () if is_flag else types.get(named.text.lower(), ())
    return Field(node.name.text, values, is_flag, is_flag or node.default is not None)


def _add_words(found: Vocabulary, block: ast.Glossary) -> None:
    into = found.words if block.section == "sheet" else found.table_words
    for line in block.lines:
        words = into.setdefault(line.key.text, {}).setdefault(block.subject.text, [])
        words += line.texts
        if block.section == "sheet":
            found.lines.append(line)


def faults_in(vocabulary: Vocabulary, roles: Iterable[str]) -> Iterator[Diagnostic]:
    """The lines of `sheet` blocks that speak of something that the game lacks."""
    fields = vocabulary.fields
    known = {
        *roles,
        *fields,
        *vocabulary.kinds,
        *vocabulary.keywords,
        *(value for field in fields.values() for value in field.values),
        *(f"count {field}" for field in fields),
        *(f"copies of {kind}" for kind in vocabulary.kinds),
        *(key for key, _ in vocabulary.settings()),
    }
    for line in vocabulary.lines:
        if line.key.text not in known:
            message = tr(
                "the game has no kind, field, value or column called {name}", name=line.key.text
            )
            hint = suggestion(line.key.text, known)
            yield Diagnostic("unknown-name", message, line.key.span, hint)
