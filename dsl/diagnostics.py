"""Faults in an author's files, as values."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Literal

from attrs import frozen


@frozen(order=True)
class Span:
    """A stretch of a file. Lines and columns count from 1, and the end column is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def start_of(cls, file: str) -> "Span":
        return cls(file, 1, 1, 1, 1)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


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


def unknown(code: str, what: str, word: str, span: Span, known: Iterable[str]) -> Mistake:
    """The mistake of naming a `what` that does not exist, with a suggestion if one is near."""
    guess = nearest(word, known)
    hint = f"did you mean {guess}?" if guess else None
    return Mistake(Diagnostic(code, f"there is no {what} {word}", span, hint, guess))
