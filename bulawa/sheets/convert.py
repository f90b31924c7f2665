"""Turns a card sheet into the text of an expansion."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from attrs import Factory, define, evolve, frozen

from bulawa.sheets import cells
from bulawa.sheets.grid import Tab, read_tabs, too_large
from bulawa.sheets.headings import Header, Headings
from bulawa.sheets.rows import CardReader, CardRow, Filled, script_lines
from bulawa.sheets.transcript import BadCell, Part, Spot, Transcript, copy_of
from bulawa.sheets.vocabulary import Vocabulary, plain
from dsl import limits
from dsl.diagnostics import Diagnostic, Span, mistake
from dsl.source import Source, quoted
from dsl.words import tr

# What the column Army says, in English and in Polish, of cards that are in no army.
SHARED = {
    "cards": ("(table)", "(stół)"),
    "cards for each player": ("(each player)", "(każdy gracz)"),
}
# Each header looks at all the rows below it, to tell their language.
HEADERS = 500
_TOTALS = ("total", "sum", "razem", "suma", "lacznie")


@frozen
class Converted:
    source: Source
    diagnostics: tuple[Diagnostic, ...]


@define
class _Group:
    """An army, or else the cards of a `shared` block."""

    name: Spot
    shared: str | None
    cards: dict[str, CardRow] = Factory(dict)
    colour: Spot | None = None
    script: list[Part] = Factory(list)


def convert(name: str, data: bytes, vocabulary: Vocabulary) -> Converted:
    """Raises Mistake if no table of cards can be read from `data`."""
    headings = Headings(vocabulary)
    tabs = read_tabs(name, data, headings.fitness)
    tables = [(tab, row) for tab in tabs if (row := headings.find(tab))]
    if not tables:
        message = tr("this sheet has no header: a row that names the columns")
        hint = tr("it needs the columns Name and Type at least; see: bulawa new sheet --help")
        raise mistake("missing-column", message, Span.start_of(name), hint)
    if sum(len(row) > 1 for tab, _ in tables for row in tab.rows) > limits.CARDS:
        raise too_large(name, tr("{count} cards", count=limits.CARDS))
    sheet = _Sheet(name, vocabulary, headings, has_several=len(tables) > 1)
    for tab, row in tables:
        sheet.read(tab, row, tab.name if len(tabs) > 1 else "")
    sheet.write()
    return Converted(sheet.out.source(), tuple(sheet.out.diagnostics))


def likeness(name: str, data: bytes, vocabulary: Vocabulary) -> int:
    """How many of a game's own words a sheet uses, to tell which game it is for."""
    headings = Headings(vocabulary)
    tabs = read_tabs(name, data, headings.fitness)
    used = {plain(cell[:100]) for tab in tabs for row in tab.rows[:200] for cell in row}
    return len(used & vocabulary.by_spelling([*vocabulary.kinds, *vocabulary.fields]).keys())


class _Sheet:
    def __init__(
        self, name: str, vocabulary: Vocabulary, headings: Headings, *, has_several: bool
    ) -> None:
        self.out = Transcript(name)
        self._name = name
        self._title = PurePosixPath(name).stem
        self._vocabulary = vocabulary
        self._headings = headings
        self._has_several = has_several
        self._reader = CardReader(vocabulary, self.out)
        self._groups: dict[str, _Group] = {}
        self._loose: list[CardRow] = []
        self._unheaded: set[tuple[str, int]] = set()
        # What a row takes from the rows above it, as under a merged cell or a section's title.
        self._army: Spot | None = None
        self._kind: str | None = None

    def read(self, tab: Tab, start: int, label: str) -> None:
        header = self._headings.read(tab, start, label, self.out)
        self._army, self._kind = None, self._reader.kinds.get(plain(tab.name))
        headers = 1
        for number, row in enumerate(tab.rows[start:], start + 1):
            if [plain(each) for each in row] == [plain(each) for each in tab.rows[header.row - 1]]:
                continue
            if self._headings.is_header(row):
                if (headers := headers + 1) > HEADERS:
                    raise too_large(self._name, tr("{count} headers in a tab", count=HEADERS))
                header = self._headings.read(tab, number, label, self.out)
            elif row and header.is_sound:
                self._read_row(header, self._filled(header, row, number, label), tab)

    def _filled(self, header: Header, row: Sequence[str], number: int, label: str) -> Filled:
        columns = {each.number: each for each in header.columns}
        filled = []
        for position, written in enumerate(row, 1):
            text, column = " ".join(written.split()), columns.get(position)
            if text in cells.BLANKS or position in header.unknown:
                continue
            spot = Spot(label, number, position, column.heading if column else "", text, written)
            if column is None:
                self._report_unheaded(spot, is_beyond=position > max([*columns, *header.unknown]))
            elif column.role != "notes":
                try:
                    cells.refuse_spreadsheet_error(text)
                    filled.append((column, spot))
                except BadCell as error:
                    self.out.report(spot, error.code, error.message, error.hint)
                    return []
        # The card's own name comes before its translations.
        return sorted(filled, key=lambda each: each[0].role == "name" and each[0].stated)

    def _report_unheaded(self, spot: Spot, *, is_beyond: bool) -> None:
        message = tr("this cell's column has no heading")
        if is_beyond:
            # It may be the rest of a card's text, cut off at a comma.
            hint = tr("head the column Notes; or, if a comma has split a cell, put it in quotes")
            self.out.report(spot, "unknown-column", message, hint)
        elif not spot.text.rstrip(".").replace(".", "", 1).isdecimal():
            if (spot.tab, spot.column) not in self._unheaded:
                self._unheaded.add((spot.tab, spot.column))
                hint = tr("it is left out; head it Notes if that is what you want")
                self.out.warn(spot, "unknown-column", message, hint)

    def _read_row(self, header: Header, filled: Filled, tab: Tab) -> None:
        roles = {column.role: spot for column, spot in reversed(filled)}
        if len(filled) == 1 and plain(filled[0][1].text) in self._reader.kinds:
            self._kind = self._reader.kinds[plain(filled[0][1].text)]
            return
        if filled and plain(filled[0][1].text) in _TOTALS and "text" not in roles:
            if "kind" not in roles or roles["kind"] is filled[0][1]:
                return
        self._army = roles.get("army", self._army)
        filled = [each for each in filled if each[0].role not in ("army", "army_colour")]
        if self._army and [column.role for column, _ in filled] == ["script"]:
            self._group(self._army, tab).script += script_lines(roles["script"])
        elif "name" not in roles:
            self._report_nameless(header, filled)
        elif card := self._reader.read(header, filled, self._kind):
            group = self._group(roles["name"], tab)
            group.colour = group.colour or roles.get("army_colour")
            self._add(card, group)

    def _report_nameless(self, header: Header, filled: Filled) -> None:
        if not filled or (len(filled) == 1 and filled[0][0].role == "kind"):
            return
        column = next(each for each in header.columns if each.role == "name")
        spot = evolve(filled[0][1], column=column.number, heading=column.heading, text="")
        if any(each.role in ("kind", "text") for each, _ in filled):
            self.out.report(spot, "missing-field", tr("this card has no name"))
        else:
            message = tr("this row has no name and no type, so it is left out")
            self.out.warn(spot, "skipped-row", message)

    def _group(self, card: Spot, tab: Tab) -> _Group:
        name = self._army
        if name is None:
            by_tab = self._has_several and plain(tab.name) not in self._reader.kinds
            usual = tab.name if by_tab else self._title
            name = evolve(card, text=usual if self._vocabulary.armies else SHARED["cards"][0])
        shared = [key for key, words in SHARED.items() if plain(name.text) in map(plain, words)]
        key = shared[0] if shared else plain(name.text)
        if key not in self._groups:
            self._groups[key] = _Group(name, shared[0] if shared else None)
        return self._groups[key]

    def _add(self, card: CardRow, group: _Group) -> None:
        name = card.name.spot
        if card.copies.code == "0":
            self._loose.append(card)
        elif (first := group.cards.setdefault(name.text.casefold(), card)) is not card:
            row = first.name.spot.row
            message = tr('"{name}" is already in row {row}', name=name.text, row=row)
            hint = tr("rename one; for several of one card, use the column Copies")
            self.out.report(name, "duplicate", message, hint)

    def write(self) -> None:
        out = self.out
        out.line(1, f"expansion {quoted(self._title)} of {quoted(self._vocabulary.base)}")
        for keyword in self._reader.new_keywords:
            out.line(keyword.spot.row, "keyword ", keyword)
        for card in self._loose:
            self._write_card(card, "")
        replaced = {plain(each): each for each in self._vocabulary.armies}
        for key, group in self._groups.items():
            if not group.cards:
                continue
            name = copy_of(evolve(group.name, text=replaced.get(key, group.name.text)))
            if group.shared:
                out.line(name.spot.row, Part(group.shared, group.name), ":")
            else:
                out.line(name.spot.row, "replace army " if key in replaced else "army ", name, ":")
            for part in group.script:
                out.line(part.spot.row, "  ", part)
            for card in group.cards.values():
                self._write_card(card, "  ")
            if group.colour:
                out.line(group.colour.row, "print colours:")
                line = f"{name.code}: {quoted(group.colour.text)}"
                out.line(group.colour.row, "  ", Part(line, group.colour))
        if not (self._groups or out.diagnostics):
            message = tr("this sheet has no cards")
            out.warn(Spot("", 1, 1, "", ""), "empty-sheet", message)

    def _write_card(self, card: CardRow, margin: str) -> None:
        row = card.name.spot.row
        parts: list[str | Part] = [margin, card.copies, " x "] if margin else []
        parts += [card.kind, " ", card.name]
        for index, attribute in enumerate(card.attributes):
            parts += [", " if index else ": ", attribute]
        self.out.line(row, *parts, ":" if card.lines and not card.attributes else "")
        for line in card.lines:
            self.out.line(row, margin + "  ", *line)
