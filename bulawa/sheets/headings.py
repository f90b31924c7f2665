"""Finds a tab's header, and says what each column holds."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from bulawa.sheets.grid import TITLE_ROWS, Tab
from bulawa.sheets.transcript import Spot, Transcript
from bulawa.sheets.vocabulary import Vocabulary, plain
from dsl.diagnostics import nearest
from dsl.words import tr

# The columns of every game, in English and in Polish. The first heading of each is for writing.
ROLES = {
    "army": ("Army|Faction|Deck", "Armia|Frakcja|Talia"),
    "kind": ("Type|Kind|Card type", "Typ|Rodzaj|Typ karty|Rodzaj karty"),
    "name": ("Name|Card name|Title", "Nazwa|Nazwa karty|Tytuł"),
    "copies": (
        "Copies|Count|Quantity|Qty|Amount|Number of copies",
        "Ilość|Liczba|Kopie|Sztuk|Sztuki|Szt|Egzemplarze|Liczba kopii|Ilość kopii|Liczba sztuk",
    ),
    "keywords": ("Keywords|Keyword|Traits|Tags", "Słowa kluczowe|Słowo kluczowe|Cechy|Tagi"),
    "text": (
        "Text|Card text|Rules text|Rules|Effect|Ability",
        "Tekst|Tekst karty|Treść|Zasady|Efekt|Zdolność|Działanie",
    ),
    "means": ("Means|Meaning", "Znaczenie|Znaczy"),
    "print_only": ("Print only", "Tylko druk|Tylko do druku"),
    "script": ("Script", "Skrypt"),
    "flavour": (
        "Flavour|Flavor|Flavour text|Flavor text|Fluff|Lore|Quote",
        "Cytat|Klimat|Fabuła|Tekst fabularny|Opis fabularny",
    ),
    "picture": ("Picture|Image|Art|Illustration", "Obrazek|Obraz|Ilustracja|Grafika"),
    "army_colour": ("Army colour|Army color", "Kolor armii|Kolor frakcji"),
    "notes": (
        "Notes|Note|Comments|Comment|Remarks|No|#|ID|Number|Index",
        "Uwagi|Notatki|Notatka|Komentarz|Komentarze|Lp|L.p|Nr|Numer",
    ),
}
WORDINGS = ("name", "text", "means", "flavour")

_LANGUAGES = {
    "en": ("en", "eng", "english", "in english", "ang", "angielski", "angielska", "po angielsku"),
    "pl": ("pl", "pol", "polish", "in polish", "polski", "polska", "po polsku"),
}
# Icons and keywords are Polish in either language, but they are in capitals.
_POLISH_LETTER = re.compile("[ąćęłńśźż]")


@frozen
class Column:
    """It has either a `role` or `fields`. A wording's language is `stated` by its heading, or
    else is taken to be that of the heading's words."""

    number: int
    heading: str
    role: str = ""
    fields: tuple[str, ...] = ()
    language: str = ""
    stated: bool = False


@frozen
class Header:
    """`row` counts from 1. `unknown` has the numbers of columns that are reported and left out."""

    row: int
    columns: list[Column]
    unknown: set[int]
    is_sound: bool


def heading_for(role: str, language: str) -> str:
    return ROLES[role][language == "pl"].split("|")[0]


class Headings:
    """The headings that one game's sheets may have."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[str, Column] = {}
        for role, both in ROLES.items():
            for language, words in zip(("en", "pl"), both, strict=True):
                own = vocabulary.words.get(role, {}).get(language, [])
                for word in (*words.split("|"), *own):
                    self._known[plain(word)] = Column(0, word, role, language=language)
        for field in vocabulary.fields:
            for word in vocabulary.spellings(field):
                before = self._known.get(plain(word), Column(0, word))
                fields = tuple(dict.fromkeys((*before.fields, field)))
                if before.role not in ("name", "kind"):
                    self._known[plain(word)] = Column(0, before.heading, fields=fields)

    def column(self, heading: str) -> Column | None:
        if len(heading) > 100:
            return None
        if found := self._known.get(plain(heading)):
            return found
        words = plain(re.sub(r"[()\[\]:/-]", " ", heading))
        for language, tags in _LANGUAGES.items():
            for tag in tags:
                rest = words.removesuffix(" " + tag)
                found = self._known.get(rest if rest != words else words.removeprefix(tag + " "))
                if found and found.role in WORDINGS and words not in self._known:
                    return evolve(found, language=language, stated=True)
        return self._known.get(words)

    def fitness(self, row: Sequence[str]) -> int:
        """How many different things a row names, as a header."""
        found = filter(None, map(self.column, row[:300]))
        return len({(each.role, each.fields) for each in found if each.role != "notes"})

    def is_header(self, row: Sequence[str]) -> bool:
        # Asked of every row, so most are turned away before their cells are taken apart.
        if not any(plain(each[:100]) in self._known for each in row):
            return False
        named = any((found := self.column(each)) and found.role == "name" for each in row)
        return named and self.fitness(row) >= max(2, sum(map(bool, row)) // 2)

    def find(self, tab: Tab) -> int | None:
        """The number of the header's row."""
        scores = [self.fitness(row) for row in tab.rows[:TITLE_ROWS]]
        for number, row in enumerate(tab.rows[:TITLE_ROWS], 1):
            if self.is_header(row):
                return number
        return scores.index(max(scores)) + 1 if max(scores, default=0) >= 2 else None

    def read(self, tab: Tab, row: int, label: str, out: Transcript) -> Header:
        """Reports what is wrong with the header in that row."""
        columns: list[Column] = []
        strangers = []
        for number, written in enumerate(tab.rows[row - 1], 1):
            heading = " ".join(written.split())
            if found := self.column(heading):
                columns.append(evolve(found, number=number, heading=heading))
            elif heading:
                strangers.append(Spot(label, row, number, "", heading))
        columns = _with_languages(columns, tab.rows[row:])
        is_sound = all([self._report(each, columns, out) for each in strangers])  # noqa: C419
        seen: dict[tuple[object, ...], Column] = {}
        for each in columns:
            language = each.language if each.role in WORDINGS else ""
            first = seen.setdefault((each.role, each.fields, language), each)
            if first is not each and each.role not in ("notes", "keywords"):
                message = tr("this column repeats the column {other}", other=first.heading)
                out.report(Spot(label, row, each.number, "", each.heading), "duplicate", message)
                is_sound = False
        if is_sound and not any(each.role == "name" for each in columns):
            message = tr("no column has the cards' names")
            hint = tr("head one of them Name")
            out.report(Spot(label, row, 1, "", ""), "missing-column", message, hint)
            is_sound = False
        return Header(row, columns, {each.column for each in strangers}, is_sound)

    def _report(self, spot: Spot, columns: list[Column], out: Transcript) -> bool:
        """A slip for a column that is missing is an error, since cards would lose what it holds."""
        message = tr("there is no column called {heading}", heading=spot.text)
        guess = nearest(spot.text[:100], (each.heading for each in self._known.values()))
        meant = self.column(guess) if guess else None
        if meant and meant.role != "notes":
            if not any((each.role, each.fields) == (meant.role, meant.fields) for each in columns):
                hint = tr(
                    "did you mean {heading}? For your own remarks, head it Notes", heading=guess
                )
                out.report(spot, "unknown-column", message, hint)
                return False
        hint = tr("it is left out; head it Notes if that is what you want")
        if re.search("\\w[?\ufffd]|[ĂĹÄÅ³¹œ¿]", spot.text):
            hint = tr("its letters were garbled by the wrong encoding; save it as CSV UTF-8")
        out.warn(spot, "unknown-column", message, hint)
        return True


def _with_languages(columns: list[Column], rows: Sequence[Sequence[str]]) -> list[Column]:
    """Gives a language to each wording whose heading states none."""

    def settle(column: Column) -> Column:
        if column.role not in WORDINGS or column.stated:
            return column
        others = [each for each in columns if each.role == column.role and each is not column]
        if stated := [each.language for each in others if each.stated]:
            return evolve(column, language="en" if stated[0] == "pl" else "pl")
        cells = (row[column.number - 1] for row in rows if len(row) >= column.number)
        is_polish = not others and any(map(_POLISH_LETTER.search, cells))
        return evolve(column, language="pl") if is_polish else column

    return [settle(each) for each in columns]
