"""The table, from the declared zones: the others at the top, the shared places, then one's own."""

from collections.abc import Collection, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from bulawa.seating import HUMAN
from bulawa.terminal.board import Board, is_grid
from bulawa.terminal.display import Size, aligned, flowed, joined
from bulawa.terminal.scene import Scene, tallied
from bulawa.terminal.voice import colour
from dsl import program as p
from dsl.types import NONE, Values
from dsl.words import tr
from interpreter import views

_LONGEST_LISTED = 48
_LARGEST_SUPPLY = 16  # different cards
_NARROWEST_COLUMN = 16
_CELL_FRAME = 6  # the line, the padding and a total


class Tabletop:
    """`detailed` gathers the pieces whose text is drawn, so that a menu need not repeat it."""

    def __init__(self, scene: Scene, seats: Sequence[str], size: Size) -> None:
        self.scene = scene
        self.seats = seats
        self.size = size
        self.width = size.width
        self.detailed: set[int] = set()

    def drawn(self, marked: Collection[str] = ()) -> list[RenderableType]:
        """`marked` names the squares that can be picked."""
        scene = self.scene
        *others, nearest = self._order()
        parts: list[RenderableType] = [self._heading()]
        for seat in others:
            parts += self._player(seat)
        for places in self.places():
            parts += self.area(places, marked)
        parts += self._holdings(joined(scene.facts.of_table(), " · "), p.Holder.TABLE, NONE)
        return [*parts, *self._player(nearest), Rule(style="dim")]

    def places(self) -> list[Values]:
        """The sorts of place that have a zone or a variable."""
        program = self.scene.program
        found = [zone.place for zone in program.zones] + [each.of for each in program.variables]
        sorts = [each for each in dict.fromkeys(found) if isinstance(each, Values)]
        return [each for each in sorts if not self.scene.screens.hides(each.name)]

    def area(self, places: Values, marked: Collection[str] = ()) -> list[RenderableType]:
        if is_grid(places):
            return Board(self.scene, places, self.size).drawn(marked)
        if len(places.names) * _NARROWEST_COLUMN <= self.width:
            return [self._columns(places)]
        return self._track(places)

    def _order(self) -> list[int]:
        """The seats, with the viewer's last."""
        count, own = self.scene.program.players, self.scene.seat
        return [(seat + (0 if own is None else own + 1)) % count for seat in range(count)]

    def _heading(self) -> Rule:
        lexicon = self.scene.lexicon
        phases = [lexicon.word(each, "phase") for each in views.phases(self.scene.s)[-1:]]
        title = joined([Text(lexicon.text(self.scene.program.title), "bold"), *phases], " · ")
        return Rule(title, style="dim", align="left")

    def _player(self, seat: int) -> list[RenderableType]:
        scene = self.scene
        who = self.seats[seat] if seat < len(self.seats) and self.seats[seat] != HUMAN else ""
        who = tr("you") if seat == scene.seat else who
        name = Text.assemble((scene.voice.player(seat), f"bold {colour(seat)}"))
        if grids := [each for each in self.places() if is_grid(each)]:
            name = joined([Board(scene, grids[0], self.size).sign(seat), name])
        name.append(f" ({who})" if who else "", "dim")
        if scene.s.cells[p.OUT_CELLS + seat]:
            return [joined([name, tr("out of the game")], " · ")]
        heading = joined([name, *scene.facts.of_player(seat)], " · ")
        return self._holdings(heading, p.Holder.PLAYER, seat)

    def _holdings(self, heading: Text, holder: p.Holder, seat: int) -> list[RenderableType]:
        """One line with a word on each pile, and then the cards that are worth reading."""
        scene = self.scene
        summaries: list[Text] = [heading]
        rows: list[list[Text]] = []
        piles = scene.piles(holder, seat)
        private = [zone for zone, _ in piles if zone.faces is p.Audience.OWNER]
        own_hand = private[0] if private and seat == scene.seat else None
        for zone, index in sorted(piles, key=lambda pile: pile[0] is own_hand):
            pieces = scene.contents(index)
            if not pieces or scene.screens.hides(zone.name) or not scene.voice.sees_backs(index):
                continue
            label = Text(scene.lexicon.word(zone.name, "zone"), "dim")
            is_listed = scene.screens.lists(zone.name) and seat in (scene.seat, NONE)
            is_listed |= self._is_supply(zone, pieces)
            if not (zone.in_play or zone is own_hand or is_listed):
                summaries.append(joined([label, self._summary(zone, pieces)], ""))
                continue
            # Cards with nothing but a name share a line.
            read = scene.rows(pieces)
            plain = joined((name for name, *more in read if not any(more)), "  ")
            read = [[plain]] * bool(plain) + [row for row in read if any(row[1:])]
            rows += [[Text() if at else label, *row] for at, row in enumerate(read)]
            self.detailed.update(pieces)
        return [*flowed(summaries, self.width), aligned(rows)]

    def _is_supply(self, zone: p.Zone, pieces: Sequence[int]) -> bool:
        """Cards that start face up on the table are there to be picked, so they must be read."""
        program = self.scene.program
        starts = {kind.shared_starts_in for kind in program.kinds} - {None}
        is_open = zone.faces is p.Audience.ALL and program.zones.index(zone) in starts
        return is_open and len(set(map(self.scene.card, pieces))) <= _LARGEST_SUPPLY

    def _summary(self, zone: p.Zone, pieces: Sequence[int]) -> str:
        """The faces if they are few, else the backs if they differ in a hand, else the count."""
        scene = self.scene
        listed = tallied(scene.face(each) for each in pieces)
        is_seen = any(scene.card(each) is not None for each in pieces)
        if zone.faces is p.Audience.NOBODY:
            is_listed = is_seen and scene.eye != p.REFEREE_EYE
        elif zone.faces is p.Audience.ALL:
            is_listed = len(listed) <= _LONGEST_LISTED or scene.screens.lists(zone.name)
        else:
            is_listed = is_seen or len({scene.program.kinds[n].back for n in zone.kinds}) > 1
        return f": {listed}" if is_listed else f" {len(pieces)}"

    def _zones_at(self, places: Values) -> list[tuple[p.Zone, int]]:
        """Each zone at those places with its holder, in the order of the seats."""
        scene = self.scene
        zones = [zone for zone in scene.program.zones if zone.place == places]
        zones = [zone for zone in zones if not scene.screens.hides(zone.name)]
        *others, nearest = self._order()
        return [
            (zone, seat)
            for seat in (*others, NONE, nearest)
            for zone in zones
            if (zone.holder is p.Holder.PLAYER) == (seat != NONE)
        ]

    def _columns(self, places: Values) -> Table:
        scene = self.scene
        table = Table(box=box.ROUNDED, border_style="dim", width=self.width, show_lines=True)
        for place in range(len(places.names)):
            name = Text(scene.voice.value(places, place), "bold")
            heading = joined([name, *scene.facts.of_place(places, place)], " · ")
            table.add_column(heading, ratio=1, overflow="fold", header_style="")
        room = self.width // len(places.names) - _CELL_FRAME
        for zone, seat in self._zones_at(places):
            first = zone.base + max(seat, 0) * zone.stride
            table.add_row(*(self._cell(first + at, room) for at in range(len(places.names))))
        table.expand = True
        return table

    def _cell(self, index: int, room: int) -> RenderableType:
        scene = self.scene
        pieces = scene.contents(index) if scene.voice.sees_backs(index) else ()
        if not pieces:
            return Text("·", "dim")
        self.detailed.update(pieces)
        lines: list[Text] = []
        for row in scene.rows(pieces):
            fits = joined(row).cell_len <= room
            lines += [joined(row)] if fits else filter(None, [joined(row[:2]), row[2]])
        total = joined(scene.facts.of_pile(index))
        if not total:
            return Group(*lines)
        cell = Table.grid(expand=True, padding=(0, 0, 0, 1))
        cell.add_column(ratio=1, overflow="fold")
        cell.add_column(justify="right", style="bold", no_wrap=True)
        cell.add_row(Group(*lines), total)
        return cell

    def _track(self, places: Values) -> list[RenderableType]:
        """Too many places for columns: a strip of them all, then a line for each that has anything.
        What a `screen` block shows of a place stands in the strip."""
        scene, strip, rows = self.scene, [], []
        is_in_strip = bool(scene.screens.items(places.name, "show"))
        for place in range(len(places.names)):
            piles = [z.base + max(n, 0) * z.stride + place for z, n in self._zones_at(places)]
            pieces = [n for at in piles if scene.voice.sees_backs(at) for n in scene.contents(at)]
            parts = [joined([self._owned(each), scene.numbers(each)]) for each in pieces]
            name, facts = scene.voice.value(places, place), scene.facts.of_place(places, place)
            mark = Text(name + (" ".join(facts) if is_in_strip else ""))
            style = f"bold {colour(scene.s.controller[pieces[-1]])}" if pieces else "dim"
            strip.append(Text.assemble(*(("[", mark, "]") if pieces else (mark,)), style=style))
            is_told = not is_in_strip and self._is_altered(places, place)
            if found := joined([*parts, *(facts if is_told else ())], ", "):
                rows.append([Text(name, "dim"), found])
        return [*flowed(strip, self.width, " ", 0), *([aligned(rows)] if rows else [])]

    def _is_altered(self, places: Values, place: int) -> bool:
        """Whether a place has more to show than the values that every place starts with."""
        s, program = self.scene.s, self.scene.program
        return any(
            s.value_of(each, place) != program.layout.cells[each.base]
            for each in program.variables
            if each.of == places
        )

    def _owned(self, piece: int) -> Text:
        seat = self.scene.s.controller[piece]
        owner = "" if seat == NONE else f" ({self.scene.voice.player(seat)})"
        return self.scene.name(piece) + owner
