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
    """Names of one word or several, in any of their cases."""

    def __init__(self, names: Iterable[str], tongue: Tongue) -> None:
        self.tongue = tongue
        self.by_root: dict[str, list[tuple[str, list[str]]]] = {}
        for name in names:
            if words := [token.key for token in split(name, tongue, {})]:
                for root in {words[0], *tongue.roots(words[0])}:
                    self.by_root.setdefault(root, []).append((name, words))

    def at(self, tokens: Sequence[Token], start: int) -> set[tuple[str, int]]:
        """A name that is spelt exactly hides those that it might be a case of."""
        exact, inflected = set(), set()
        for stem in self.tongue.stems(tokens[start].key):
            for name, words in self.by_root.get(stem, ()):
                keys = [token.key for token in tokens[start : start + len(words)]]
                if keys == words:
                    exact.add((name, start + len(words)))
                elif len(keys) == len(words) and all(map(self._is_case, keys, words)):
                    inflected.add((name, start + len(words)))
        return exact | {each for each in inflected if each[1] not in {end for _, end in exact}}

    def _is_case(self, key: str, word: str) -> bool:
        return key == word or not self.tongue.roots(word).isdisjoint(self.tongue.stems(key))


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
        keywords = self._keywords.at(tokens, at)
        ends = {end for _, end in keywords}
        keywords |= {
            (name, end) for name, end in terms if name in self.keywords and end not in ends
        }
        yield from (Found(KEYWORD, name, end) for name, end in sorted(keywords))
        if token.written[0].isupper():
            yield from (Found(NAME, name, end) for name, end in sorted(self._names.at(tokens, at)))

    def narrowed_to(self, tokens: Sequence[Token]) -> "Lexicon":
        """With only the names that these words may be, so that it outlasts a change to others."""
        found = {name for at in range(len(tokens)) for name, _ in self._names.at(tokens, at)}
        return Lexicon(self.tongue, self.keywords, tuple(sorted(found)))

    def keys(self, token: Token) -> list[str]:
        return [token.key, *(stem + "~" for stem in self.tongue.stems(token.key))]

    def has_word(self, word: str) -> bool:
        key = key_of(word)
        known = (*self._keywords.by_root, *self.tongue.numbers)
        return key.isdigit() or any(stem in known for stem in self.tongue.stems(key))
