"""Turns a player's view into a row of numbers, laid out by the game's zones and variables.

It reads nothing but the view, so it cannot hold a secret.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsl import program as p
from dsl.types import NONE, NUMBER, PLAYER, YES_OR_NO, Values, definite

# What one number of the row tells, as a path: ("hand", 0, None, "Card", "King").
Label = tuple[object, ...]
_Readings = Iterator[tuple[Label, float]]


class Observations:
    """`labels` says what each number of a row means."""

    def __init__(self, program: p.Program) -> None:
        self._program = program
        counted = [each for each in program.variables if each.type in (NUMBER, YES_OR_NO)]
        self._counted = {
            sort: {each.name for each in counted if each.holder is sort} for sort in p.Holder
        }
        self.labels = list(dict.fromkeys(self._labels()))
        self._columns = {label: column for column, label in enumerate(self.labels)}

    def of(self, view: dict[str, Any]) -> NDArray[np.float32]:
        row = np.zeros(len(self.labels), np.float32)
        for label, amount in self._readings(view):
            if amount and (column := self._columns.get(label)) is not None:
                row[column] += amount
        return row

    def _labels(self) -> Iterator[Label]:
        program, seats = self._program, range(self._program.players)
        yield from ((what, seat) for what in ("seat", "to_move", "out") for seat in seats)
        yield from (("army", seat, army.name) for seat in seats for army in program.armies)
        yield from (("phase", rule.name) for rule in program.rules if rule.sort == "phase")
        for variable in program.variables:
            if variable.name and variable.holder is not p.Holder.PIECE:
                holders: Any = variable.of.names if isinstance(variable.of, Values) else seats
                for holder in holders if variable.of else [None]:
                    yield from self._variable_labels(variable, holder)
        for pile in program.layout.instances[: program.layout.zones]:
            if pile.zone != NONE:
                zone = program.zones[pile.zone]
                place = zone.place.names[pile.place] if zone.place else None
                at = (zone.name, None if pile.holder == NONE else pile.holder, place)
                yield from ((*at, *rest) for rest in self._pile_labels(zone, is_held=False))

    def _variable_labels(self, variable: p.Variable, holder: object) -> Iterator[Label]:
        of = definite(variable.type)
        if isinstance(of, Values) or of == PLAYER:
            values = of.names if isinstance(of, Values) else range(self._program.players)
            yield from ((variable.name, holder, value) for value in values)
        elif of in (NUMBER, YES_OR_NO):
            yield variable.name, holder

    def _pile_labels(self, zone: p.Zone, *, is_held: bool) -> Iterator[Label]:
        program = self._program
        for index, card in enumerate(program.cards):
            if card.kind in zone.kinds:
                kind = program.kinds[card.kind]
                yield program.kinds[kind.back].name, None
                yield kind.name, card.name if index >= len(program.kinds) else None
        if zone.faces is p.Audience.ALL:
            yield ("face_down",)
            if zone.holder is p.Holder.TABLE:
                yield from (("controller", seat) for seat in range(program.players))
        for variable in program.variables:
            if variable.name and variable.type in (NUMBER, YES_OR_NO):
                if zone.kinds & getattr(variable.of, "kinds", frozenset()):
                    yield (variable.name,)
        for held in () if is_held else program.zones:
            if held.holder_kinds & zone.kinds:
                yield from ((held.name, *rest) for rest in self._pile_labels(held, is_held=True))

    def _readings(self, view: dict[str, Any]) -> _Readings:
        yield ("seat", view["seat"]), 1
        yield ("to_move", view["to_move"]), 1
        yield from ((("phase", name), 1) for name in view["phases"])
        yield from self._variables(view["variables"], p.Holder.TABLE, None)
        for seat, player in enumerate(view["players"]):
            yield ("out", seat), player["out"]
            yield ("army", seat, player["army"]), 1
            yield from self._variables(player["variables"], p.Holder.PLAYER, seat)
        for place, variables in view["places"].items():
            yield from self._variables(variables, p.Holder.PLACE, place)
        for pile in view["zones"]:
            if pile["pieces"]:
                yield from self._pieces((pile["name"], pile["player"], pile["place"]), pile)

    def _variables(self, variables: dict[str, Any], sort: p.Holder, holder: object) -> _Readings:
        for name, value in variables.items():
            is_amount = name in self._counted[sort]
            yield ((name, holder), value) if is_amount else ((name, holder, value), 1)

    def _pieces(self, at: Label, pile: dict[str, Any]) -> _Readings:
        counted = self._counted[p.Holder.PIECE]
        for piece in pile["pieces"] or ():
            kind, name = piece["kind"], piece["name"]
            is_named = (*at, kind, name) in self._columns
            yield (*at, kind, name if is_named else None), 1
            yield (*at, "face_down"), piece.get("face_down", 0)
            yield (*at, "controller", piece.get("controller")), 1
            for variable, value in piece.get("variables", {}).items():
                if value and variable in counted:
                    yield (*at, variable), value
            for held in piece.get("zones", ()):
                yield from self._pieces((*at, held["name"]), held)
