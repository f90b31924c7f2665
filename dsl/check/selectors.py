"""Builds the collections that the table itself offers: zones, pieces in play, players."""

from collections.abc import Callable

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl.check import secrets, streams
from dsl.check.scope import Scope
from dsl.check.values import Pile, Stream, Value
from dsl.diagnostics import Span, mistake
from dsl.program import OUT_CELLS, Holder, Instance, Zone
from dsl.types import NONE, PLAYER, Piece, Type, Values
from dsl.words import tr

# Looping over this many piles is cheaper than keeping a list of all their pieces.
_FEW_PILES = 9
# A loop over the pieces in play is written out for each zone, if there are no more than this.
_FEW_ZONES = 3


def instance(zone: Zone, holder: c.Expr | None, place: c.Expr | None) -> c.Expr:
    start = ops.offset(zone.base, holder, zone.stride) if holder else c.Const(zone.base)
    return ops.offset(start, place) if place else start


def of_instance(
    scope: Scope, key: object, piece: c.Expr, fact: Callable[[Instance], int]
) -> c.Expr:
    """A fact about the pile that a piece is in. `key` tells one such fact from another."""
    game = scope.game
    table = game.out.table(("instance", key), lambda: map(fact, game.instances))
    return c.Lookup(table, c.About(c.Fact.ZONE, piece))


def in_zones(scope: Scope, piece: c.Expr, zones: frozenset[int]) -> c.Expr:
    return of_instance(scope, zones, piece, lambda each: each.zone in zones)


def holder_of(scope: Scope, piece: c.Expr) -> c.Expr:
    return of_instance(scope, "holder", piece, lambda each: each.holder)


def contents(
    scope: Scope, index: int, holder: c.Expr | None, place: c.Expr | None, span: Span
) -> Stream:
    """The pieces of a zone: of every holder and at every place, unless one is given."""
    game, locals_ = scope.game, scope.locals
    zone = game.zones[index]
    secrets.touch(scope, zone, span)
    noun = next((k.name for k in game.kinds if k.family == zone.kinds), "piece")
    element = Piece(zone.kinds, noun, secrets.secrecy_of(scope, zone, holder), zone.in_play)
    open_holders = 1 if holder else game.holders_of(zone)
    open_places = len(zone.place.names) if zone.place and not place else 1

    def member(piece: c.Expr) -> c.Expr:
        held = ops.equal(holder_of(scope, piece), holder) if holder else ops.YES
        return ops.logic("and", in_zones(scope, piece, frozenset([index])), held)

    if open_holders * open_places == 1:
        stream = streams.over(locals_, element, c.Contents(instance(zone, holder, place)))
    elif place is None and zone.gathered is not None:
        stream = streams.over(locals_, element, c.Contents(c.Const(zone.gathered)))
        if holder:
            stream = streams.filtered(
                stream, lambda each: ops.equal(holder_of(scope, each), holder)
            )
    else:
        counter = locals_.new()
        piles = streams.counting(locals_, PLAYER, ops.ZERO, c.Const(open_holders * open_places))
        pile = instance(zone, counter, place) if place else instance(zone, holder, counter)
        stream = streams.mapped(
            locals_, piles, counter, streams.over(locals_, element, c.Contents(pile))
        )
    quick = stream.member if place else member
    return evolve(stream, pile=Pile(index, holder, place), member=quick, short=True)


def needs_gathering(zone: Zone, players: int) -> bool:
    piles = (players if zone.holder is Holder.PLAYER else 1) * zone.stride
    return zone.holder is Holder.PIECE or piles > _FEW_PILES or zone.covers is not None


def is_of(scope: Scope, piece: Value, kinds: frozenset[int], span: Span) -> c.Expr:
    """Whether a piece is of one of `kinds`. Its back tells, if they are whole families."""
    game = scope.game
    assert isinstance(piece.type, Piece)
    if piece.type.kinds <= kinds:
        return ops.YES
    backs = {game.kinds[kind].back for kind in kinds}
    if all(game.kinds[back].family <= kinds for back in backs):
        back = c.About(c.Fact.BACK, piece.code)
        return ops.any_of(ops.equal(back, each) for each in sorted(backs))
    return card_is_of(scope, secrets.face(scope, piece, span), kinds)


def card_is_of(scope: Scope, card: c.Expr, kinds: frozenset[int]) -> c.Expr:
    game = scope.game
    table = game.out.table(("kind", kinds), lambda: (each.kind in kinds for each in game.cards))
    return c.Lookup(table, card)


def of_kind(scope: Scope, stream: Stream, kind: Piece, span: Span) -> Stream:
    found = stream.element
    assert isinstance(found, Piece)
    if found.kinds <= kind.kinds:
        return stream
    item = scope.locals.new()
    kept = streams.where(stream, item, is_of(scope, Value(found, item), kind.kinds, span))
    return evolve(kept, element=evolve(found, kinds=found.kinds & kind.kinds, name=kind.name))


def in_play(scope: Scope, kind: Piece, place: Value | None, span: Span) -> Stream:
    parts = [
        of_kind(
            scope, contents(scope, index, None, place.code if place else None, span), kind, span
        )
        for index, zone in enumerate(scope.game.zones)
        if zone.in_play and zone.kinds & kind.kinds and (not place or zone.place == place.type)
        if not zone.untouchable
    ]
    if not parts:
        hint = tr("say which zone is meant, as in: cards in your hand")
        raise mistake("never-in-play", tr("no zone in play holds {kind}", kind=kind), span, hint)
    kind = evolve(kind, in_play=True)
    if len(parts) > _FEW_ZONES:
        return streams.listing(scope.locals, kind, parts, c.NO_SITE)
    return streams.joined(kind, parts)


def controlled_by(stream: Stream, player: c.Expr) -> Stream:
    return streams.filtered(
        stream, lambda each: ops.equal(c.About(c.Fact.CONTROLLER, each), ops.unchecked(player))
    )


def is_in_game(scope: Scope, player: c.Expr) -> c.Expr:
    if ast.Eliminate not in scope.game.node_classes:
        return ops.YES
    return ops.negate(c.Cell(ops.offset(OUT_CELLS, player)))


def seats_from(scope: Scope, first: c.Expr) -> c.Expr:
    count = scope.game.players
    table = scope.game.out.list_table(
        "seats",
        lambda: ([(start + step) % count for step in range(count)] for start in range(count)),
    )
    return c.Listed(table, first)


def players(scope: Scope, first: c.Expr = ops.ZERO) -> Stream:
    """The players who are still in, in seat order from `first`."""
    seats = streams.over(scope.locals, PLAYER, seats_from(scope, first))
    if ast.Eliminate not in scope.game.node_classes:
        return seats
    return streams.filtered(seats, lambda seat: is_in_game(scope, seat))


def opponents(scope: Scope, player: c.Expr) -> Stream:
    others = streams.filtered(players(scope, player), lambda seat: ops.binary("!=", seat, player))
    return evolve(others, noun="opponent")


def next_player(scope: Scope, player: c.Expr) -> c.Expr:
    """The next player who is still in; the same one, if there is no other."""
    if ast.Eliminate not in scope.game.node_classes:
        return ops.binary("%", ops.binary("+", player, 1), scope.game.players)
    return streams.end_of(scope.locals, opponents(scope, player), last=False, otherwise=player)


def every(scope: Scope, of: Type, span: Span) -> Stream:
    if isinstance(of, Piece):
        return in_play(scope, of, None, span)
    if isinstance(of, Values):
        return streams.counting(scope.locals, of, ops.ZERO, c.Const(len(of.names)))
    if of == PLAYER:
        return players(scope)
    hint = tr("give a range, as in: roll from 1 to 6")
    raise mistake(
        "wrong-type", tr("there is no list of everything that is {type}", type=of), span, hint
    )


def card_name(scope: Scope, name: ast.Text) -> int:
    """A name is known by the first card that has it."""
    if name.text not in scope.game.cards_named:
        raise scope.game.unknown("card", name, scope.game.cards_named)
    return scope.game.cards_named[name.text][0]


def name_of(scope: Scope, card: c.Expr) -> c.Expr:
    game = scope.game
    table = game.out.table(
        "name",
        lambda: (game.cards_named.get(each.name, [NONE])[0] for each in game.cards),
    )
    return c.Lookup(table, card)


def named(scope: Scope, name: ast.Text, stream: Stream) -> Stream:
    wanted = card_name(scope, name)
    item = scope.locals.new()
    card = secrets.face(scope, Value(stream.element, item), name.span)
    kept = streams.where(stream, item, ops.equal(name_of(scope, card), wanted))
    return evolve(kept, single=True)


def army(scope: Scope, name: ast.Text) -> int:
    names = [each.name for each in scope.game.armies]
    if name.text not in names:
        raise scope.game.unknown("army", name, names)
    return names.index(name.text)
