"""Faults in an author's files, as values."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from dsl.words import tr


@frozen(order=True)
class Span:
    """A stretch of a file. Lines and columns count from 1, and the end column is exclusive.

    In a card sheet the line is a row, and `cell` may name the cell for people.
    """

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: str | None = field(default=None, eq=False, order=False, kw_only=True)

    @classmethod
    def start_of(cls, file: str) -> "Span":
        return cls(file, 1, 1, 1, 1)

    def holds(self, other: "Span") -> bool:
        start = (other.line, other.column)
        inside = (self.line, self.column) <= start < (self.end_line, self.end_column)
        return inside and self.file == other.file

    def __str__(self) -> str:
        return location(self.file, self.line, self.cell)


def location(file: str, line: int, cell: str | None) -> str:
    return f"{file}:{line}, {cell}" if cell else f"{file}:{line}"


@frozen
class Diagnostic:
    """One fault. `replacement` is text that would mend it if it took the place of `span`."""

    code: str
    message: str
    span: Span
    hint: str | None = None
    replacement: str | None = None
    severity: Literal["error", "warning"] = "error"


class Mistake(Exception):
    """Abandons the clause being checked. Without a diagnostic, its cause is already reported."""

    def __init__(self, diagnostic: Diagnostic | None = None) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def mistake(code: str, message: str, span: Span, hint: str | None = None) -> Mistake:
    return Mistake(Diagnostic(code, message, span, hint))


def fold(text: str) -> str:
    """Drops letter case and diacritics, for matching what people type."""
    letters = unicodedata.normalize("NFD", text.casefold().replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    by_folded = {fold(each): each for each in known if each != word}
    matches = difflib.get_close_matches(fold(word), by_folded, n=1, cutoff=0.7)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str]) -> str | None:
    """The hint that names the nearest known word, if one is near."""
    guess = nearest(word, known)
    return tr("did you mean {guess}?", guess=guess) if guess else None


def unknown(code: str, what: str, word: str, span: Span, known: Iterable[str]) -> Mistake:
    """The mistake of naming a `what` that does not exist, with a suggestion if one is near."""
    guess = nearest(word, known)
    hint = tr("did you mean {guess}?", guess=guess) if guess else None
    return Mistake(Diagnostic(code, _there_is_no(what, word), span, hint, guess))


def _there_is_no(what: str, name: str) -> str:
    """Whole sentences, since Polish inflects the noun."""
    sentences = {
        "action": tr("there is no action {name}", name=name),
        "army": tr("there is no army {name}", name=name),
        "card": tr("there is no card {name}", name=name),
        "field": tr("there is no field {name}", name=name),
        "keyword": tr("there is no keyword {name}", name=name),
        "kind": tr("there is no kind {name}", name=name),
        "phase": tr("there is no phase {name}", name=name),
        "plural": tr("{name} is not the plural of any kind or type", name=name),
        "rule": tr("there is no rule {name}", name=name),
        "step": tr("there is no step or phase {name}", name=name),
        "type": tr("there is no type {name}", name=name),
        "zone": tr("there is no zone {name}", name=name),
    }
    return sentences.get(what) or tr("nothing is called {name} here", name=name)
