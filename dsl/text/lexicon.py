"""Finds what the words at each place of a text may be: words, terms, numbers, keywords, names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from attrs import frozen

from dsl.text.phrases import KEYWORD, NAME, NUMBER
from dsl.text.tokens import Token, key_of, split
from dsl.text.tongues import Tongue

_LONGEST_NUMBER = 6


@frozen
class Found:
    """A value of a built-in sort, whose last token comes before `end`."""

    sort: str
    value: int | str
    end: int


class _Names:
    """Names of one word or several, in any of their cases: a tree with a word on each branch."""

    def __init__(self, names: Iterable[str], tongue: Tongue) -> None:
        self.tongue = tongue
        self.ending_here: list[str] = []
        self.after: dict[str, _Names] = {}
        self.by_root: dict[str, list[str]] = {}
        for name in names:
            node = self
            for token in split(name, tongue, {}):
                node = node._branch(token.key)
            node.ending_here.append(name)

    def _branch(self, word: str) -> "_Names":
        if word not in self.after:
            self.after[word] = _Names((), self.tongue)
            for root in self.tongue.roots(word):
                self.by_root.setdefault(root, []).append(word)
        return self.after[word]

    def at(self, tokens: Sequence[Token], start: int) -> list[tuple[str, int]]:
        """Each with where it ends. One that is spelt exactly hides those it might be a case of."""
        found: list[tuple[str, int]] = []
        exact: _Names | None = self
        reached = [self]
        for at in range(start, len(tokens)):
            key = tokens[at].key
            reached = [each for node in reached for each in node._following(key)]
            if not reached:
                break
            exact = exact and exact.after.get(key)
            nodes = [exact] if exact and exact.ending_here else reached
            found += [(name, at + 1) for node in nodes for name in node.ending_here]
        return found

    def _following(self, key: str) -> list["_Names"]:
        words = {word for stem in self.tongue.stems(key) for word in self.by_root.get(stem, ())}
        return [self.after[word] for word in {key, *words} if word in self.after]


@frozen(cache_hash=True, slots=False)
class Lexicon:
    """A game's keywords and the names of its cards, in one language."""

    tongue: Tongue
    keywords: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @cached_property
    def _keywords(self) -> _Names:
        return _Names(self.keywords, self.tongue)

    @cached_property
    def _names(self) -> _Names:
        return _Names(self.names, self.tongue)

    def values(
        self, tokens: Sequence[Token], at: int, terms: Iterable[tuple[str, int]]
    ) -> Iterator[Found]:
        """`terms` are those found there. One that has a keyword's name spells that keyword."""
        token = tokens[at]
        if token.key.isascii() and token.key.isdigit() and len(token.key) <= _LONGEST_NUMBER:
            yield Found(NUMBER, int(token.key), at + 1)
        elif token.key in self.tongue.numbers:
            yield Found(NUMBER, self.tongue.numbers[token.key], at + 1)
        keywords = set(self._keywords.at(tokens, at))
        ends = {end for _, end in keywords}
        keywords |= {
            (name, end) for name, end in terms if name in self.keywords and end not in ends
        }
        yield from (Found(KEYWORD, name, end) for name, end in sorted(keywords))
        yield from (Found(NAME, name, end) for name, end in sorted(self._names_at(tokens, at)))

    def _names_at(self, tokens: Sequence[Token], at: int) -> list[tuple[str, int]]:
        return self._names.at(tokens, at) if tokens[at].written[0].isupper() else []

    def narrowed_to(self, tokens: Sequence[Token]) -> "Lexicon":
        """With only the names that these words may be, so that it outlasts a change to others."""
        found = {name for at in range(len(tokens)) for name, _ in self._names_at(tokens, at)}
        return Lexicon(self.tongue, self.keywords, tuple(sorted(found)))

    def keys(self, token: Token) -> list[str]:
        """A number that is spelt out is its digits too."""
        digits = [str(self.tongue.numbers[token.key])] if token.key in self.tongue.numbers else []
        return [token.key, *digits, *(stem + "~" for stem in self.tongue.stems(token.key))]

    def has_word(self, word: str) -> bool:
        key = key_of(word)
        known = (*self._keywords.after, *self._keywords.by_root, *self.tongue.numbers)
        return key.isdigit() or any(stem in known for stem in self.tongue.stems(key))
