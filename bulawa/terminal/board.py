"""A grid of places, drawn from its declared geometry."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain
from string import ascii_lowercase

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bulawa.terminal.display import Size, flowed, joined
from bulawa.terminal.scene import Scene
from bulawa.terminal.voice import colour
from dsl import program as p
from dsl.types import NONE, PLAYER, Values, definite

_SIGNS = "XO△□◇☆▽+"
_MARGIN = 3
_NARROWEST_ROSTER = 30
# A square has two lines where the screen has room for them and for a roster, and otherwise one.
_TALL_SQUARE = 6
_FLAT_SQUARE = 11
_OTHER_LINES = 22


def is_grid(places: Values) -> bool:
    return 0 < places.columns < len(places.names)


def abbreviations(names: Iterable[str], length: int) -> dict[str, str]:
    """A different short form of each name: its start if that is free, or else other letters."""
    taken: dict[str, str] = {}
    for name in sorted(set(names), key=lambda each: (len(each) > length, each)):
        letters = "".join(name.split())
        last = name.split()[-1] if letters else ""
        tries = [
            name[:length].strip(),
            letters[: length // 2] + last[: length - length // 2],
            *(letters[: length - 1] + each for each in letters[length:] + "23456789"),
        ]
        taken[name] = next((each for each in tries if each not in taken.values()), tries[0])
    return taken


class Board:
    """Pieces that differ show their seat's number and name. Mere tokens show their seat's sign."""

    def __init__(self, scene: Scene, places: Values, size: Size) -> None:
        self.scene = scene
        self.places = places
        self.width, self.height = size
        self.columns = places.columns
        self.rows = len(places.names) // places.columns
        self.zones = [zone for zone in scene.program.zones if zone.place == places]
        program = scene.program
        kinds = {kind for zone in self.zones for kind in zone.kinds}
        sorts = sum(card.kind in kinds for card in program.cards[len(program.kinds) :])
        has_more = any(kinds & zone.holder_kinds for zone in program.zones)
        self.has_tokens = sorts <= 1 and len(kinds) <= 1 and not has_more
        self.is_tall = not self.has_tokens and 2 * self.rows + _OTHER_LINES <= size.height
        self.is_tall &= (
            self.width - _MARGIN - self.columns * (_TALL_SQUARE + 1) >= _NARROWEST_ROSTER
        )
        wanted = 3 if self.has_tokens else _TALL_SQUARE if self.is_tall else _FLAT_SQUARE
        self.square = min(wanted, max(2, (self.width - _MARGIN) // self.columns - 1))

    def sign(self, seat: int) -> Text:
        if seat == NONE:
            return Text("#" if self.has_tokens else "")
        sign = _SIGNS[seat] if self.has_tokens else str(seat + 1)
        return Text.assemble((sign, f"bold {colour(seat)}"))

    def drawn(self, marked: Collection[str] = ()) -> list[RenderableType]:
        if not (self.has_tokens or self._standing or marked):
            return []
        is_numbered = self.scene.screens.items(self.places.name, "columns") == ("numbers",)
        heads = [str(n + 1) if is_numbered else ascii_lowercase[n] for n in range(self.columns)]
        letters = (each.center(self.square) for each in heads)
        lines = [Text(" " * _MARGIN + " ".join(letters), "dim")]
        for row in reversed(range(self.rows)):
            first = row * self.columns
            squares = [self._square(first + at, marked) for at in range(self.columns)]
            gaps = [self._gap(first + at) for at in range(self.columns)]
            for level, parts in enumerate(zip(*squares, strict=True)):
                number = "" if level else str(row + 1)
                lines.append(
                    Text.assemble((f"{number:>2} ", "dim"), *chain(*zip(parts, gaps, strict=True)))
                )
        used = _MARGIN + self.columns * (self.square + 1)
        if self.has_tokens or not self._standing:
            return list(lines)
        if not self.is_tall or len(self._standing) > len(lines) + 4:
            is_needed = self.is_tall or self.square < _FLAT_SQUARE
            has_room = len(lines) + _OTHER_LINES <= self.height
            return [*lines, *(self._legend() if is_needed and has_room else ())]
        table = Table.grid(padding=(0, 1, 0, 0))
        table.add_column(width=used, no_wrap=True)
        table.add_column(width=self.width - used - 1, no_wrap=True, overflow="ellipsis")
        table.add_row(Group(*lines), Group(*self._roster()))
        return [table]

    def _pieces(self, place: int) -> list[int]:
        scene = self.scene
        piles = (
            zone.base + holder * zone.stride + place
            for zone in self.zones
            for holder in range(scene.program.players if zone.holder is p.Holder.PLAYER else 1)
        )
        return [piece for at in piles if scene.voice.sees_backs(at) for piece in scene.contents(at)]

    @cached_property
    def _standing(self) -> list[int]:
        """Every piece on the board, by seat."""
        found = (piece for at in range(len(self.places.names)) for piece in self._pieces(at))
        return sorted(dict.fromkeys(found), key=lambda piece: -self.scene.s.controller[piece])

    @cached_property
    def _short(self) -> dict[str, str]:
        length = self.square if self.is_tall else max(2, self.square - 4)
        return abbreviations(map(self.scene.face, self._standing), length)

    def _gap(self, place: int) -> Text:
        """To the right of a square. A piece that covers both sides of it is one block."""
        pieces = self._pieces(place)[-1:]
        is_inside = (place + 1) % self.columns and pieces and pieces == self._pieces(place + 1)[-1:]
        return Text.assemble((" ", self._paint(pieces[0]) if is_inside else ""))

    def _paint(self, piece: int) -> str:
        return f"black on {colour(self.scene.s.controller[piece]) or 'white'}"

    def _square(self, place: int, marked: Collection[str]) -> list[Text]:
        name, pieces = self.places.names[place], self._pieces(place)
        lines = self._occupied(place, pieces) if pieces else [self._bare(place), Text()]
        if not lines[0] and name in marked:
            lines[0] = Text(name, "dim" if self.has_tokens else "bold")
        elif not lines[0]:
            lines[0] = Text("·", "dim")
        paint = "reverse" if name in marked and not self.has_tokens else ""
        if pieces and not self.has_tokens:
            paint = "bold black on bright_white" if name in marked else self._paint(pieces[-1])
            if place >= self.columns and self._pieces(place - self.columns) not in ([], pieces):
                # A line tells a piece from the one below it.
                lines[self.is_tall].stylize_before("underline")
        for line in lines:
            line.truncate(self.square, overflow="crop")
            line.align("center", self.square)
            line.stylize(paint)
        return lines[: 1 + self.is_tall]

    def _occupied(self, place: int, pieces: list[int]) -> list[Text]:
        scene, piece = self.scene, pieces[-1]
        sign = self.sign(scene.s.controller[piece])
        more = f"+{len(pieces) - 1}" if len(pieces) > 1 else ""
        if self.has_tokens:
            return [sign + more, Text()]
        is_anchor = scene.s.plan.piles[scene.s.zone[piece]].place == place
        details = joined([*scene.facts.of_piece(piece, "square"), more] if is_anchor else [], "")
        name = Text(self._short[scene.face(piece)])
        if self.is_tall:
            gap = " " * max(0, self.square - sign.cell_len - details.cell_len)
            return [name, sign + gap + details]
        # A number that is cut short would mislead, so the name gives way.
        name = sign + name
        name.truncate(max(1, self.square - details.cell_len))
        gap = " " if name.cell_len + details.cell_len < self.square else ""
        return [joined([name, details], gap), Text()]

    def _bare(self, place: int) -> Text:
        """A square with no piece shows its variables, and a player in one by their sign."""
        scene, parts = self.scene, []
        if scene.screens.items(self.places.name, "show"):
            return joined(scene.facts.of_place(self.places, place), "")
        for variable in scene.program.variables:
            value = scene.s.value_of(variable, place) if variable.of == self.places else None
            if value is None or value == scene.program.layout.cells[variable.base]:
                continue
            is_player = definite(variable.type) == PLAYER
            parts.append(self.sign(value) if is_player else scene.voice.value(variable.type, value))
        return joined(parts, "")

    def _roster(self) -> list[Text]:
        scene, lines = self.scene, []
        for piece in self._standing:
            square = Text(f"{scene.voice.place(scene.s.glimpse(piece)):<3}", "dim")
            lines.append(joined([square, scene.name(piece), scene.numbers(piece)]))
        return lines

    def _legend(self) -> list[Text]:
        scene = self.scene
        seats = {scene.face(piece): scene.s.controller[piece] for piece in self._standing}
        parts = [
            Text.assemble((self._short[name], f"bold {colour(seat)}"), (f" {name}", "dim"))
            for name, seat in seats.items()
            if self._short[name] != name
        ]
        return flowed(parts, self.width, "  ", 0)
