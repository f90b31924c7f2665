"""The properties that every game has. Those of places are in geometry.py."""

from collections.abc import Callable, Sequence
from typing import Any

from dsl import code as c
from dsl import ops
from dsl import program as p
from dsl.check import secrets, selectors, streams
from dsl.check.access import PIECES_AT
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Signature
from dsl.check.values import CellOf, Checked, Stream, Value
from dsl.diagnostics import Span, mistake
from dsl.types import (
    ANYTHING,
    ARMY,
    CARD_NAME,
    NONE,
    NOTHING,
    NUMBER,
    PLAYER,
    YES_OR_NO,
    Many,
    Maybe,
    Piece,
    Type,
    Values,
    optional,
)
from dsl.words import tr


def offer(game: Game, name: str, parameters: Sequence[Type], build: Callable[..., Checked]) -> None:
    """Adds a built-in property. `build` takes the scope, the span, and then the arguments."""
    signature = Signature(tuple(parameters), lambda scope, given, span: build(scope, span, *given))
    game.built_in.setdefault(name, []).append(signature)


def offer_constant(game: Game, name: str, value: Value) -> None:
    offer(game, name, [], lambda _scope, _span: value)


def declare_constants(game: Game) -> None:
    game.types["player"] = PLAYER
    game.constants.update(
        yes=Value(YES_OR_NO, ops.YES),
        no=Value(YES_OR_NO, ops.NO),
        nothing=Value(NOTHING, ops.NOTHING),
    )
    offer_constant(game, "first_player", Value(PLAYER, ops.ZERO))
    offer_constant(game, "player_count", Value(NUMBER, c.Const(game.players)))


def declare(game: Game) -> None:
    piece, many = game.any_piece, Many(ANYTHING)
    ordered: list[Type] = [
        NUMBER,
        *(each for each in game.types.values() if isinstance(each, Values)),
    ]
    table: list[tuple[str, list[Type], Callable[..., Checked]]] = [
        ("number", [many], lambda scope, _, of: Value(NUMBER, streams.count(scope.locals, of))),
        ("empty", [many], _empty),
        ("sum", [Many(NUMBER)], _sum),
        ("first", [many], lambda scope, span, of: _end(scope, span, of, last=False)),
        ("top", [many], lambda scope, span, of: _end(scope, span, of, last=True)),
        ("active_player", [], _active_player),
        ("opponent", [], lambda scope, span: _opponent(scope, span, scope.you(span))),
        ("opponent", [PLAYER], lambda scope, span, of: _opponent(scope, span, of.code)),
        ("opponents", [], lambda scope, span: selectors.opponents(scope, scope.you(span))),
        ("opponents", [PLAYER], lambda scope, _, of: selectors.opponents(scope, of.code)),
        ("next", [PLAYER], lambda s, _, of: Value(PLAYER, selectors.next_player(s, of.code))),
        ("out", [PLAYER], lambda s, _, of: _no(selectors.is_in_game(s, of.code))),
        (
            "army",
            [PLAYER],
            lambda _s, _, of: Value(ARMY, c.Cell(ops.offset(p.ARMY_CELLS, of.code))),
        ),
        ("sees", [PLAYER, piece], _sees),
        ("owner", [piece], lambda s, _, of: _player_of(s, c.Fact.OWNER, of)),
        ("controller", [piece], lambda s, _, of: _player_of(s, c.Fact.CONTROLLER, of)),
        ("yours", [piece], _yours),
        ("enemy", [piece], _enemy),
        ("name", [piece], _name),
        ("holder", [piece], _holder),
        ("place", [piece], _place),
        ("in_play", [piece], _in_play),
        ("remainder", [NUMBER, NUMBER], _remainder),
    ]
    for of in ordered:
        table.append(("highest", [Many(of)], lambda s, _, of: _extreme(s, of, highest=True)))
        table.append(("lowest", [Many(of)], lambda s, _, of: _extreme(s, of, highest=False)))
        if isinstance(of, Values) and of.is_place:
            table.append(
                (PIECES_AT, [of], lambda s, span, at: selectors.in_play(s, piece, at, span))
            )
    for name, parameters, build in table:
        offer(game, name, parameters, build)


def _no(condition: c.Expr) -> Value:
    return Value(YES_OR_NO, ops.negate(condition))


def _empty(scope: Scope, _: Span, of: Stream) -> Value:
    return _no(streams.occupied(scope.locals, of))


def _sum(scope: Scope, span: Span, of: Stream) -> Value:
    site = scope.site(span)
    total = streams.fold(scope.locals, of, ops.ZERO, lambda a, b: ops.binary("+", a, b, site))
    return Value(NUMBER, total)


def _end(scope: Scope, span: Span, of: Stream, *, last: bool) -> Value:
    if of.pile and scope.game.zones[of.pile.zone].is_deck:
        message = tr("a shuffled deck has no order until it is drawn from")
        raise mistake("hidden-face", message, span, tr("write: draw from ... to ... as card"))
    code = streams.end_of(scope.locals, of, last=last, otherwise=streams.of_none(of))
    return Value(optional(of.element), code)


def _extreme(scope: Scope, of: Stream, *, highest: bool) -> Value:
    return Value(optional(of.element), streams.extreme(scope.locals, of, highest=highest))


def _active_player(_: Scope, span: Span) -> Value:
    variable = p.Variable(
        "active_player", PLAYER, p.Holder.TABLE, None, p.ACTIVE_CELL, 0, span, None
    )
    return Value(PLAYER, c.Cell(c.Const(p.ACTIVE_CELL)), CellOf(NONE, variable, ops.ZERO))


def _opponent(scope: Scope, span: Span, player: c.Expr) -> Value:
    if scope.game.player_counts != range(2, 3):
        message = tr("this game is not always for two, so there is no one opponent")
        raise mistake("no-player", message, span, tr("write: opponents, or: choose opponent"))
    return Value(PLAYER, ops.binary("-", 1, player))


def _sees(_: Scope, _span: Span, player: Value, piece: Value) -> Value:
    seen = ops.binary("&", c.About(c.Fact.SIGHT, piece.code), ops.binary("<<", 1, player.code))
    return Value(YES_OR_NO, ops.binary("!=", seen, 0))


def _player_of(scope: Scope, fact: c.Fact, piece: Value) -> Value:
    of = Maybe(PLAYER) if scope.game.has_neutral_pieces else PLAYER
    return Value(of, c.About(fact, piece.code))


def _yours(scope: Scope, span: Span, piece: Value) -> Value:
    you = ops.unchecked(scope.you(span))
    return Value(YES_OR_NO, ops.equal(c.About(c.Fact.CONTROLLER, piece.code), you))


def _enemy(scope: Scope, span: Span, piece: Value) -> Value:
    controller = c.About(c.Fact.CONTROLLER, piece.code)
    other = ops.binary("!=", controller, ops.unchecked(scope.you(span)))
    return Value(YES_OR_NO, ops.logic("and", other, ops.exists(controller)))


def _name(scope: Scope, span: Span, piece: Value) -> Value:
    return Value(Maybe(CARD_NAME), selectors.name_of(scope, secrets.face(scope, piece, span)))


def _zones_of(game: Game, piece: Any, test: Callable[[p.Zone], object]) -> dict[int, p.Zone]:
    zones = enumerate(game.zones)
    return {index: zone for index, zone in zones if zone.kinds & piece.type.kinds and test(zone)}


def _holder(scope: Scope, span: Span, piece: Value) -> Value:
    zones = _zones_of(scope.game, piece, lambda zone: zone.holder is p.Holder.PIECE)
    if not zones:
        raise mistake(
            "wrong-type", tr("no piece has a zone that holds {type}", type=piece.type), span
        )
    kinds = frozenset[int]().union(*(zone.holder_kinds for zone in zones.values()))
    code = selectors.of_instance(
        scope, ("piece", *zones), piece.code, lambda at: at.holder if at.zone in zones else NONE
    )
    return Value(Maybe(Piece(kinds, "piece")), code)


def _place(scope: Scope, span: Span, piece: Value) -> Value:
    places = {zone.place for zone in _zones_of(scope.game, piece, lambda zone: zone.place).values()}
    if len(places) != 1 or (place := places.pop()) is None:
        raise mistake(
            "wrong-type", tr("{type} does not stand on one sort of place", type=piece.type), span
        )
    code = selectors.of_instance(scope, "place", piece.code, lambda at: at.place)
    return Value(Maybe(place), code)


def _in_play(scope: Scope, _: Span, piece: Value) -> Value:
    zones = frozenset(_zones_of(scope.game, piece, lambda zone: zone.in_play))
    return Value(YES_OR_NO, selectors.in_zones(scope, piece.code, zones))


def _remainder(scope: Scope, span: Span, number: Value, divisor: Value) -> Value:
    return Value(NUMBER, ops.binary("%", number.code, divisor.code, scope.site(span)))
