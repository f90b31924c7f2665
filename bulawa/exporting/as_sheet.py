"""Writes cards as a table in a game's own words, and a table as .csv or .xlsx."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bulawa.exporting.listing import Entry, Group
from bulawa.sheets.convert import SHARED
from bulawa.sheets.grid import FORMULA_LIKE
from bulawa.sheets.headings import WORDINGS, Headings, heading_for
from bulawa.sheets.vocabulary import Vocabulary
from dsl import words
from dsl.words import tr

Table = list[list[str]]
_INTEGER = re.compile("0|-?[1-9][0-9]{0,9}")
_WIDEST_COLUMN = 60


def table_of(groups: Sequence[Group], vocabulary: Vocabulary, language: str) -> Table:
    """The header and the rows. A column that no card uses is left out."""
    writer = _RowWriter(groups, vocabulary, language)
    rows = [row for group in groups for row in writer.rows(group)]
    used = {heading for row in rows for heading, text in row.items() if text}
    header = [each for each in dict.fromkeys([*writer.order, *sorted(used)]) if each in used]
    return [header, *([row.get(each, "") for each in header] for row in rows)]


class _RowWriter:
    def __init__(self, groups: Sequence[Group], vocabulary: Vocabulary, language: str) -> None:
        self._vocabulary = vocabulary
        self._language = language
        self._headings = Headings(vocabulary)
        self._settings = sorted(vocabulary.settings(), key=lambda each: -len(each[1]))
        written = [each.wordings for group in groups for each in group.entries if not each.bare]
        said = {key for wordings in written for key in wordings}
        # Polish letters under a heading that names no language would be taken for Polish.
        self._is_clear = language == "pl" or all(x.isascii() for w in written for x in w.values())
        self._wordings = {
            key: self._wording(key, said)
            for key in sorted(said, key=lambda each: (each[1] != language, each))
        }
        fields = [
            each for each in (*vocabulary.words, *vocabulary.fields) if each in vocabulary.fields
        ]
        self.order = [
            *map(self._role, ("army", "kind", "name")),
            *(heading for (what, _), heading in self._wordings.items() if what == "name"),
            self._role("copies"),
            *map(self._word, fields),
            self._role("keywords"),
            *(h for role in WORDINGS for (what, _), h in self._wordings.items() if what == role),
            *map(self._role, ("print_only", "script", "picture", "army_colour")),
        ]

    def _role(self, role: str) -> str:
        own = self._vocabulary.words.get(role, {}).get(self._language)
        return (
            own[0]
            if own and role not in self._vocabulary.fields
            else heading_for(role, self._language)
        )

    def _word(self, key: str) -> str:
        return self._vocabulary.word(key, self._language)

    def _wording(self, key: tuple[str, str], said: set[tuple[str, str]]) -> str:
        what, language = key
        alone = [each for each in said if each[0] == what] == [key] and what != "name"
        is_plain = not language or (alone and language == self._language and self._is_clear)
        return self._role(what) if is_plain else f"{self._role(what)} {language.upper()}"

    def rows(self, group: Group) -> Iterator[dict[str, str]]:
        army = (
            SHARED[group.heading][self._language == "pl"] if group.heading in SHARED else group.name
        )
        colour = {self._role("army_colour"): group.colour or ""}
        if group.script:
            yield {self._role("army"): army, self._role("script"): "\n".join(group.script)}
        for entry in group.entries:
            row = {
                self._role("army"): army,
                self._role("kind"): self._word(entry.kind),
                self._role("name"): entry.name,
                self._role("copies"): str(entry.copies),
            }
            yield row | colour | ({} if entry.bare else self._details(entry))
            colour = {}

    def _details(self, entry: Entry) -> dict[str, str]:
        keywords = (each.replace("_", " ") for each in entry.keywords)
        return {
            **self._fields(entry),
            **{self._wordings[key]: text for key, text in entry.wordings.items()},
            self._role("keywords"): ", ".join(keywords),
            self._role("print_only"): self._value("yes") if entry.print_only else "",
            self._role("script"): "\n".join(entry.script),
        }

    def _fields(self, entry: Entry) -> dict[str, str]:
        row: dict[str, str] = {}
        left = {name: value for name, value in entry.fields.items() if name not in entry.usual}
        for key, values in self._settings:
            if values.items() <= entry.fields.items() and values.keys() & left.keys():
                if len(values) > 1 or not any(map(_INTEGER.fullmatch, values.values())):
                    if row.setdefault(
                        self._word(next(iter(values))), self._word(key)
                    ) == self._word(key):
                        left = {name: value for name, value in left.items() if name not in values}
        for name, value in left.items():
            heading = self._word(name)
            column = self._headings.column(heading)
            sharing = [each for each in column.fields if each in entry.fields] if column else []
            if sharing == [name] and heading not in row:
                row[heading] = self._value(value)
            elif self._vocabulary.counted(name) and value.isdecimal():
                sign = self._word(f"count {name}")
                row[heading] = f"{row.get(heading, '')}, {value} {sign}".removeprefix(", ")
            else:
                row[name] = self._value(value)
        return row

    def _value(self, value: str) -> str:
        if value in ("yes", "no"):
            return {"yes": "tak", "no": "nie"}[value] if self._language == "pl" else value
        return value if _INTEGER.fullmatch(value) else self._word(value)


def sheet_file(table: Table, path: Path) -> bytes:
    """In the format that the name asks for."""
    return _csv(table) if path.suffix.lower() == ".csv" else _xlsx(table)


def _csv(table: Table) -> bytes:
    """As Excel opens it by a double click: with a byte-order mark, in Poland with semicolons."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if words.language() == "pl" else ",")
    for row in table:
        writer.writerow("'" + each if _is_formula_like(each) else each for each in row)
    return text.getvalue().encode("utf-8-sig")


def _xlsx(table: Table) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = tr("Cards")
    sheet.freeze_panes = "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row, texts in enumerate(table, 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column)
            cell.alignment = wrapped
            if _INTEGER.fullmatch(text):
                cell.value = int(text)
            elif text:
                # Reading takes one apostrophe off, in either format.
                cell.value = "'" * (text[0] == "'" and _is_formula_like(text)) + text
                cell.data_type = "s"
                cell.quotePrefix = _is_formula_like(text)
    for column, cells in enumerate(zip(*table, strict=True), 1):
        sheet.cell(1, column).font = Font(bold=True)
        width = min(_WIDEST_COLUMN, 3 + max(map(len, cells)))
        sheet.column_dimensions[get_column_letter(column)].width = width
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _is_formula_like(text: str) -> bool:
    return bool(FORMULA_LIKE.match(text)) and not _INTEGER.fullmatch(text)
