"""What one player sees of a state. It has no piece's number, and no order that they cannot know."""

from collections.abc import Callable
from typing import Any

from dsl import program as p
from dsl.types import NONE, NUMBER, PLAYER, YES_OR_NO, Values, definite
from interpreter.naming import Namer
from interpreter.state import State, Status

Json = dict[str, Any]


def phases(s: State) -> list[str]:
    """The phases under way, outermost first."""
    names = {rule.procedure: rule.name for rule in s.plan.program.rules if rule.sort == "phase"}
    return [names[frame[0]] for frame in s.stack if frame[0] in names]


def view(s: State, seat: int) -> Json:
    return _Viewer(s, seat).view()


class _Viewer:
    def __init__(self, s: State, seat: int) -> None:
        self.s = s
        self.seat = seat
        self.program = s.plan.program
        self.namer = Namer(s.plan, s.glimpse, 1 << seat)
        self.readers: dict[object, list[tuple[str, int, int, Callable[[int], Any]]]] = {}

    def view(self) -> Json:
        s, program = self.s, self.program
        armies = s.armies
        players = [
            {
                "army": None if armies[seat] == NONE else program.armies[armies[seat]].name,
                "out": bool(s.cells[p.OUT_CELLS + seat]),
                "variables": self._variables(p.Holder.PLAYER, seat),
            }
            for seat in range(program.players)
        ]
        places: dict[str, Json] = {}
        for variable in program.variables:
            if isinstance(variable.of, Values):
                read = self._reader(variable)
                for holder, name in enumerate(variable.of.names):
                    places.setdefault(name, {})[variable.name] = read(s.value_of(variable, holder))
        instances = enumerate(program.layout.instances[: program.layout.zones])
        return {
            "seat": self.seat,
            "to_move": s.to_move if s.status == Status.DECISION else None,
            "phases": phases(s),
            "variables": self._variables(p.Holder.TABLE, 0),
            "players": players,
            "places": places,
            "zones": [self._pile(index) for index, each in instances if each.zone != NONE],
        }

    def _variables(self, sort: p.Holder, holder: int, kind: int = NONE) -> Json:
        if (key := (sort is p.Holder.PLAYER, kind)) not in self.readers:
            self.readers[key] = [
                (each.name, each.base, each.stride, self._reader(each))
                for each in self.program.variables
                if each.holder is sort and each.name and kind in getattr(each.of, "kinds", [NONE])
            ]
        cells = self.s.cells
        return {
            name: read(cells[base + holder * stride])
            for name, base, stride, read in self.readers[key]
        }

    def _reader(self, variable: p.Variable) -> Callable[[int], Any]:
        of = definite(variable.type)
        if of in (NUMBER, YES_OR_NO):
            return int if of == NUMBER else bool
        if of == PLAYER:
            return lambda value: None if value == NONE else value
        return lambda value: None if value == NONE else self.namer.value(of, value)

    def _pile(self, index: int) -> Json:
        s, instance = self.s, self.program.layout.instances[index]
        zone = self.program.zones[instance.zone]
        holder = s.controller[instance.holder] if zone.holder is p.Holder.PIECE else instance.holder
        pieces = None
        if s.watchers(index) & self.namer.eye:
            in_order = zone.faces is p.Audience.ALL or (
                zone.faces is p.Audience.OWNER and holder == self.seat
            )
            pieces = [self._piece(piece, in_order) for piece in s.zones[index]]
            if not in_order:
                pieces.sort(key=lambda each: (each["kind"], each["name"] or ""))
        return {
            "name": zone.name,
            "player": None if holder == NONE else holder,
            "place": zone.place.names[instance.place] if zone.place else None,
            "pieces": pieces,
        }

    def _piece(self, piece: int, is_tracked: bool) -> Json:
        s, program = self.s, self.program
        seen = s.sight[piece] & self.namer.eye
        card = program.cards[s.card[piece] if seen else s.back[piece]]
        result: Json = {"kind": program.kinds[card.kind].name, "name": card.name if seen else None}
        if is_tracked:
            held = [
                self._pile(index)
                for index in s.piles_of(piece)
                if card.kind in program.zones[s.plan.piles[index].zone].holder_kinds
            ]
            result.update(
                controller=None if s.controller[piece] == NONE else s.controller[piece],
                face_down=bool(s.down[piece]),
                variables=self._variables(p.Holder.PIECE, piece, card.kind),
                zones=held,
            )
        return result
