"""Splits a file into lines of words. Whether a word is a keyword is left to the parser."""

import re
import unicodedata
from typing import Literal

from attrs import frozen

from dsl import limits
from dsl.diagnostics import Diagnostic, Span
from dsl.source import Source
from dsl.words import figure, tr

# Forms that the grammar spells one way, so that "you gain" and "opponent gains" are one rule.
_FORMS = {
    "an": "a",
    "are": "is",
    "chooses": "choose",
    "gains": "gain",
    "have": "has",
    "looks": "look",
    "loses": "lose",
    "players": "player",
    "scores": "score",
    "takes": "take",
    "that": "where",
    "times": "time",
    "wins": "win",
    "\u00d7": "x",
    "\u2013": "-",
    "\u2014": "-",
    "\u2212": "-",
}
_WORD = re.compile(
    r"""[ \t\f]*(?:
      (?P<comment>\#.*)
    | (?P<name>[^\W\d]\w*)
    | (?P<number>[0-9]+)
    | (?P<text>"(?:[^"\\]|\\.)*" | ["„“”«](?:[^"„“”«»\\]|\\.|„[^„”"]*”)*["”“»])
    | (?P<unclosed>["„“”«].*)
    | (?P<sign>[^ \t\f])
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(["\\n„“”«»])')


def plain_form(word: str) -> str:
    return _FORMS.get(word, word)


@frozen
class Word:
    sort: Literal["name", "number", "text", "sign"]
    text: str
    span: Span


@frozen
class Line:
    """A line with words on it. `fault` says why it cannot be read, if so."""

    number: int
    margin: str
    words: tuple[Word, ...]
    fault: Diagnostic | None

    @property
    def indent(self) -> int:
        return len(self.margin.expandtabs(4))


def split_lines(source: Source) -> tuple[list[Line], dict[int, str]]:
    """The file's lines, and the `##` comment that stands above each line that has one."""
    lines = []
    senses: dict[int, str] = {}
    sense: list[str] = []
    for number, before, text in source.placed_lines():
        content = text.lstrip(" \t\f")
        if content.startswith("##"):
            sense.append(content.lstrip("#").strip())
        elif not content:
            sense = []
        elif not content.startswith("#"):
            lines.append(_read_line(source.name, number, before, text, text[: -len(content)]))
            if sense:
                senses[number] = " ".join(sense)
            sense = []
    return lines, senses


def _read_line(file: str, number: int, before: int, text: str, margin: str) -> Line:
    words = []
    fault = None
    for match in _WORD.finditer(text.rstrip(" \t\f")):
        sort = match.lastgroup or ""
        written = match[sort]
        start, end = (before + each + 1 for each in match.span(sort))
        span = Span(file, number, start, number, end)
        fault = fault or _fault(sort, written, span)
        if sort == "name":
            words.append(Word("name", written, span))
        elif sort == "number":
            words.append(Word("number", written, span))
        elif sort == "text":
            content = _ESCAPE.sub(lambda m: "\n" if m[1] == "n" else m[1], written[1:-1])
            words.append(Word("text", content.replace("\t", " "), span))
        elif sort != "comment":
            words.append(Word("sign", written, span))
    return Line(number, margin, tuple(words), fault)


def _fault(sort: str, written: str, span: Span) -> Diagnostic | None:
    if sort == "unclosed":
        return Diagnostic("syntax", tr("this text has no closing quotation mark"), span)
    if sort == "number" and (len(written) > 10 or int(written) > limits.LARGEST_NUMBER):
        return Diagnostic(
            "too-large", tr("numbers go up to {limit}", limit=figure(limits.LARGEST_NUMBER)), span
        )
    if sort in ("text", "sign") and not written.isprintable():
        for letter in written.replace("\t", ""):
            if unicodedata.category(letter) in ("Cc", "Cs"):
                message = tr(
                    "there is an invisible control character here (U+{letter})",
                    letter=f"{ord(letter):04X}",
                )
                return Diagnostic("syntax", message, span, tr("type this part again"))
    return None
