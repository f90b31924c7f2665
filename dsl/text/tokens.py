"""Cuts a card's text into the words, numbers and signs that phrases are matched with."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dsl.diagnostics import fold
from dsl.text.tongues import ABBREVIATIONS, Tongue

STOP = "."
BRACKETED = re.compile(r"[<\[{]([^\W\d]\w*)[>\]}]")

_TOKEN = re.compile(
    r"""(?P<bracketed>[<\[{][^\W\d]\w*[>\]}])
      | (?P<word>[^\W\d_]+(?:['’][^\W\d_]+)*)
      | (?P<number>[0-9]+(?:[.,][0-9]+)?)
      | (?P<stop>[.;!…]|\n(?=\s*[+\-−–]|\s*[A-ZĄĆĘŁŃÓŚŹŻ](?![A-ZĄĆĘŁŃÓŚŹŻ])))
      | (?P<space>[\s_\ufe0e\ufe0f]|(?<=[^\W\d])-(?=[^\W\d]))
      | (?P<minus>[-−–—](?=\ ?[0-9{]))
      | (?P<pause>[-–—,:()"„“”«»])
      | (?P<sign>.)""",
    re.VERBOSE,
)
_SAME = {"an": "a", "×": "x", "can't": "cannot"}


class Token(NamedTuple):
    """`key` is folded. `pause` has the commas, colons, dashes and brackets before it."""

    key: str
    written: str
    start: int
    end: int
    pause: str

    @property
    def is_set_off(self) -> bool:
        """Whether a colon, a dash or an opening bracket comes before it. A comma is too weak."""
        return bool(self.pause.strip(",)"))


@lru_cache(maxsize=8192)
def key_of(word: str) -> str:
    key = fold(word).replace("’", "'")
    return _SAME.get(key, key)


def split(text: str, tongue: Tongue, signs: Mapping[str, str]) -> list[Token]:
    """`signs` gives the icon for each word that may stand in brackets."""
    tokens: list[Token] = []
    pause = ""
    for match in _TOKEN.finditer(text):
        sort, written = match.lastgroup, match[0]
        if sort == "space":
            continue
        key = STOP if sort == "stop" else "-" if sort == "minus" else key_of(written)
        if sort == "bracketed":
            key = signs.get(key[1:-1], written)
        ends_nothing = sort == "stop" and (
            not tokens or tokens[-1].key == STOP or _is_abbreviated(tokens[-1], text[match.end() :])
        )
        if sort == "pause":
            pause += written
        elif not ends_nothing:
            for each in tongue.parts.get(key, (key,)):
                tokens.append(Token(each, written, match.start(), match.end(), pause))
                pause = ""
    return tokens[:-1] if tokens and tokens[-1].key == STOP else tokens


def _is_abbreviated(token: Token, rest: str) -> bool:
    """A word in capitals is a keyword, and need not start a sentence."""
    following = rest.lstrip()[:2]
    is_keyword = following.isalpha() and following.isupper()
    may_end = ABBREVIATIONS.get(token.key)
    return may_end is not None and (not may_end or is_keyword or not following[:1].isupper())
