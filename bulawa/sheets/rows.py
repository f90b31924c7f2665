"""Reads the rows under a header as cards."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import Factory, define, evolve

from bulawa.sheets import cells
from bulawa.sheets.headings import WORDINGS, Column, Header
from bulawa.sheets.transcript import BadCell, Part, Spot, Transcript, copy_of
from bulawa.sheets.vocabulary import Kind, Vocabulary, plain
from dsl import ast, limits
from dsl.diagnostics import suggestion
from dsl.words import language, tr

Filled = list[tuple[Column, Spot]]


@define
class CardRow:
    """`lines` are those under the card's heading, without their margin."""

    name: Part
    kind: Part
    copies: Part
    attributes: list[Part] = Factory(list)
    lines: list[tuple[str | Part, ...]] = Factory(list)


def script_lines(spot: Spot) -> list[Part]:
    first, *rest = filter(str.strip, spot.written.expandtabs(4).split("\n"))
    return [Part(line, evolve(spot, text=line), copied=True) for line in (first.lstrip(), *rest)]


class CardReader:
    """Reads the cards of one sheet. `new_keywords` has those that the sheet makes by using them."""

    def __init__(self, vocabulary: Vocabulary, out: Transcript) -> None:
        self.new_keywords: list[Part] = []
        self._vocabulary = vocabulary
        self._out = out
        self.kinds = vocabulary.by_spelling(vocabulary.kinds)
        self._keywords = vocabulary.by_spelling(vocabulary.keywords)
        self._readers: dict[tuple[str, ...], cells.FieldReader] = {}
        self._reported: set[tuple[str, int, str]] = set()
        self._own: dict[str, list[tuple[str, str]]] = {}

    @contextmanager
    def _at(self, spot: Spot) -> Iterator[None]:
        try:
            yield
        except BadCell as error:
            self._out.report(spot, error.code, error.message, error.hint)

    def read(self, header: Header, filled: Filled, usual_kind: str | None) -> CardRow | None:
        """`filled` has the row's cells that are not empty, and a name is among them."""
        first = {column.role: spot for column, spot in reversed(filled)}
        name = first["name"]
        details = [each for each in filled if each[0].role not in ("name", "kind", "copies")]
        is_bare = not details and sum(column.role == "name" for column, _ in filled) == 1
        earlier = self._earlier(name.text) if is_bare else []
        kind = None
        with self._at(first.get("kind", name)):
            kind = self._kind(first.get("kind"), earlier[0][1] if earlier else usual_kind)
        if kind is None:
            return None
        copies = self._copies(first.get("copies"), kind, name)
        card = CardRow(copy_of(name), Part(kind.name, first.get("kind", name)), copies)
        for known, of in earlier:
            if of == kind.name:
                card.name = copy_of(evolve(name, text=known))
                return card
        if is_bare and not all(each.has_default for each in kind.fields.values()):
            self._report_stranger(name)
            return None
        self._own.setdefault(plain(name.text), []).append((name.text, kind.name))
        self._read_fields(card, kind, header, details)
        for column, spot in filled:
            with self._at(spot):
                if spot is not name:
                    self._read_role(card, column, spot)
        return card

    def _earlier(self, name: str) -> list[tuple[str, str]]:
        """The name and kind of each card that a bare name could mean, an exact match first."""
        cards: list[ast.Card] = self._vocabulary.cards.get(plain(name), [])
        found = [(each.name.text, each.kind.text) for each in cards]
        return sorted([*found, *self._own.get(plain(name), [])], key=lambda each: each[0] != name)

    def _report_stranger(self, name: Spot) -> None:
        known = [cards[0].name.text for cards in self._vocabulary.cards.values()]
        hint = suggestion(name.text[:100], known) if len(self._out.diagnostics) < 50 else None
        message = tr("this row has only a name, and the game has no such card of that type")
        self._out.report(name, "unknown-card", message, hint or tr("fill in its numbers"))

    def _kind(self, spot: Spot | None, usual: str | None) -> Kind:
        kinds = self._vocabulary.kinds
        if not spot and (usual in kinds or len(kinds) == 1):
            return kinds[usual] if usual in kinds else next(iter(kinds.values()))
        listed = [each for each in kinds if each in self._vocabulary.words] or list(kinds)
        shown = [self._vocabulary.word(each, language()) for each in listed]
        if not spot:
            hint = tr("the column Type takes: {known}", known=", ".join(shown))
            raise BadCell("missing-field", tr("this card has no type"), hint)
        return kinds[cells.one_of(spot.text, self.kinds, shown, "unknown-kind")]

    def _copies(self, spot: Spot | None, kind: Kind, name: Spot) -> Part:
        if spot:
            with self._at(spot):
                count = cells.whole_number(spot.text.strip("xX× ") or spot.text)
                if not 0 <= count <= limits.COPIES:
                    message = tr("a card has from 0 to {most} copies", most=limits.COPIES)
                    raise BadCell("too-large", message)
                return Part(str(count), spot)
        return Part(str(self._vocabulary.usual_copies(kind.name)), spot or name)

    def _read_fields(self, card: CardRow, kind: Kind, header: Header, filled: Filled) -> None:
        given: dict[str, tuple[str, Spot]] = {}
        unread: set[str] = set()
        for column, spot in filled:
            unread.update(column.fields)
            with self._at(spot):
                for name, value in self._values(kind, column, spot).items():
                    before, other = given.setdefault(name, (value, spot))
                    if before != value:
                        message = tr("this disagrees with the column {other}", other=other.heading)
                        raise BadCell("duplicate", message)
        for field in kind.fields.values():
            if field.name not in given and not field.has_default:
                if field.name not in unread and not self._vocabulary.counted(field.name):
                    self._report_missing(field.name, header, card.name.spot)
                # Checking goes on with a stand-in, so that one run finds every mistake.
                given[field.name] = (field.values[0] if field.values else "0", card.name.spot)
        card.attributes += [Part(f"{name} {value}", spot) for name, (value, spot) in given.items()]

    def _values(self, kind: Kind, column: Column, spot: Spot) -> dict[str, str]:
        own = tuple(each for each in column.fields if each in kind.fields)
        if not own:
            if column.fields and plain(spot.text) not in ("0", "0.0", "0,0", "no", "nie"):
                message = tr(
                    "a card of the type {kind} has no {heading}",
                    kind=self._vocabulary.word(kind.name, language()),
                    heading=spot.heading,
                )
                raise BadCell("unknown-field", message, tr("leave this cell empty"))
            return {}
        if own not in self._readers:
            fields = [kind.fields[each] for each in own]
            self._readers[own] = cells.FieldReader(self._vocabulary, fields)
        return self._readers[own].read(spot.text)

    def _report_missing(self, field: str, header: Header, name: Spot) -> None:
        column = next((each for each in header.columns if field in each.fields), None)
        if column:
            spot = Spot(name.tab, name.row, column.number, column.heading, "")
            message = tr(
                '"{name}" needs a value for {heading}', name=name.text, heading=spot.heading
            )
            self._out.report(spot, "missing-field", message)
        elif (name.tab, header.row, field) not in self._reported:
            self._reported.add((name.tab, header.row, field))
            heading = self._vocabulary.word(field, language())
            message = tr(
                'there is no column {heading}, which "{name}" needs',
                heading=heading,
                name=name.text,
            )
            self._out.report(name, "missing-column", message)

    def _read_role(self, card: CardRow, column: Column, spot: Spot) -> None:
        if column.role in WORDINGS:
            card.lines.append((f"{column.role} {column.language} ", copy_of(spot)))
        elif column.role == "picture":
            card.lines.append(("picture ", copy_of(spot)))
        elif column.role == "print_only":
            # It stands if the cell cannot be read, so that the text gives no second error.
            card.lines.append((Part("print only", spot),))
            if plain(spot.text) not in ("print only", plain(spot.heading)):
                if not cells.flag(spot.text):
                    card.lines.pop()
        elif column.role == "script":
            card.lines += [(each,) for each in script_lines(spot)]
        elif column.role == "keywords":
            for keyword in cells.keywords(spot.written, self._keywords):
                keyword = self._keywords.get(plain(keyword)) or self._make(keyword, spot)
                if all(each.code != keyword for each in card.attributes):
                    card.attributes.append(Part(keyword, spot))

    def _make(self, keyword: str, spot: Spot) -> str:
        known = self._keywords
        inside = [each for each in keyword.split("_") if known.get(plain(each)) == each]
        message = tr("{new} is a new keyword, much like an old one", new=keyword)
        if inside:
            hint = tr("if {old} is meant apart, put a comma between them", old=inside[0])
            self._out.warn(spot, "similar-keyword", message, hint)
        elif len(known) < 200 and (near := suggestion(keyword, known.values())):
            self._out.warn(spot, "similar-keyword", message, near)
        self._keywords[plain(keyword)] = keyword
        self.new_keywords.append(Part(keyword, spot))
        return keyword
