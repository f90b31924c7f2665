"""Declares zones, with their traits and limits, and checks where the pieces start."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from attrs import evolve

from dsl import ast, limits
from dsl import program as p
from dsl.check import assembly, binders, expressions, geometry, selectors, table
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Holding, Signature
from dsl.check.values import Checked
from dsl.diagnostics import Span, mistake
from dsl.types import NONE, NUMBER, PLAYER, Piece, Type, Values
from dsl.words import figure, tr

NOWHERE = p.Instance(NONE, NONE, NONE)
_INSTRUCTIONS_A_PILE = 3


def declare(game: Game, node: ast.Zone, holding: Holding) -> None:
    place = binders.named_type(game, node.place) if node.place else None
    if holding.holder is p.Holder.PLACE or (place and holding.holder is p.Holder.PIECE):
        hint = tr("write, under the table or each player: zone name at each Place")
        raise mistake("misplaced", tr("this cannot have a zone of this sort"), node.span, hint)
    if place is not None and not (isinstance(place, Values) and place.is_place):
        raise mistake("wrong-type", tr("{place} is not a place", place=place), node.span)
    index = len(game.zones)
    zone = p.Zone(
        name=node.name.text,
        holder=holding.holder,
        place=place,
        base=len(game.instances),
        stride=len(place.names) if place else 1,
        faces=p.Audience.ALL,
        backs=p.Audience.ALL,
        in_play=False,
        is_deck=False,
        untouchable=False,
        kinds=frozenset(),
        holder_kinds=holding.of.kinds if isinstance(holding.of, Piece) else frozenset(),
        span=node.span,
        sense=game.sense(node.span),
    )
    for trait in node.traits:
        with game.attempt():
            zone = _with_trait(game, index, zone, trait)
    zone = evolve(zone, kinds=zone.kinds or game.any_piece.kinds)
    game.out.size.add(_INSTRUCTIONS_A_PILE * game.holders_of(zone) * zone.stride, node.span)
    if holding.holder is not p.Holder.PIECE:
        holders = range(game.players) if holding.of else [NONE]
        places = range(zone.stride) if place else [NONE]
        game.instances += [p.Instance(index, *where) for where in product(holders, places)]
    if selectors.needs_gathering(zone, game.players):
        zone = evolve(zone, gathered=assembly.add(game.instances, NOWHERE))
    game.zones.append(zone)
    for by_holder, by_place in dict.fromkeys(product((None, holding.of), (None, place))):
        _zone_property(game, index, by_holder, by_place)
    if zone.in_play and zone.faces is not p.Audience.ALL:
        raise mistake("hidden-face", tr("a zone in play is seen by all"), node.span)
    widest_first = list(p.Audience)
    if widest_first.index(zone.faces) < widest_first.index(zone.backs):
        raise mistake("hidden-face", tr("whoever sees the faces sees the backs too"), node.span)
    if zone.holder is p.Holder.TABLE and p.Audience.OWNER in (zone.faces, zone.backs):
        hint = tr("declare it under: each player has:")
        raise mistake("no-player", tr("a zone of the table has no owner"), node.span, hint)


def _zone_property(game: Game, index: int, holder: Type | None, place: Type | None) -> None:
    def build(scope: Scope, given: Sequence[Any], span: Span) -> Checked:
        whose, where = given[0].code if holder else None, given[-1].code if place else None
        return selectors.contents(scope, index, whose, where, span)

    zone = game.zones[index]
    parameters = tuple(each for each in (holder, place) if each)
    table.add_property(game, zone.name, Signature(parameters, build, zone.span))


def _with_trait(game: Game, index: int, zone: p.Zone, trait: ast.Node) -> p.Zone:
    match trait:
        case ast.ZoneFlag(flag="in play"):
            return evolve(zone, in_play=True)
        case ast.ZoneFlag(flag="deck"):
            return evolve(zone, is_deck=True, faces=p.Audience.NOBODY)
        case ast.ZoneFlag():
            return evolve(zone, untouchable=True)
        case ast.ZoneSight():
            audiences = {each.value: each for each in p.Audience}
            if trait.who.text not in audiences:
                message = tr("a zone is seen by all, by owner, or by nobody")
                raise mistake("unknown-name", message, trait.who.span)
            who = audiences[trait.who.text]
            return evolve(zone, faces=who) if trait.what == "seen by" else evolve(zone, backs=who)
        case ast.ZoneContents():
            kinds = frozenset(kind for name in trait.kinds for kind in game.kind(name).family)
            if trait.verb == "starts with":
                _start_in(game, index, zone, kinds, trait.span)
            return evolve(zone, kinds=zone.kinds | kinds)
        case ast.ZoneCovering():
            return _covering(game, zone, trait.field)
    game.zone_limits[index] = game.out.reserve_function()
    return zone


def _start_in(game: Game, index: int, zone: p.Zone, kinds: frozenset[int], span: Span) -> None:
    if zone.place or zone.holder is p.Holder.PIECE:
        raise mistake("misplaced", tr("cards start in a zone of the table or of a player"), span)
    for kind in (game.kinds[each] for each in sorted(kinds)):
        if kind.starts_in.setdefault(zone.holder, index) != index:
            raise mistake(
                "duplicate", tr("{kind} already starts in another zone", kind=kind.name), span
            )


def _covering(game: Game, zone: p.Zone, field: ast.Name) -> p.Zone:
    fields = {name for kind in game.kinds for name in kind.fields}
    if field.text not in fields:
        raise game.unknown("field", field, fields)
    if zone.place is None or not zone.place.columns:
        raise mistake("misplaced", tr("only pieces on a grid can cover several places"), field.span)
    most = geometry.Grid.of(zone.place).side + 1
    sizes = game.out.table(
        ("size", field.text, most),
        lambda: (min(max(card.fields.get(field.text, 1), 1), most) for card in game.cards),
    )
    return evolve(zone, covers=geometry.blocks(game, zone.place), sizes=sizes)


def check_limits(game: Game, holdings: Iterable[Holding]) -> None:
    """Checks each zone's `at most`, as a function of its holder."""
    by_span = {zone.span: index for index, zone in enumerate(game.zones)}
    for holding in holdings:
        if not isinstance(holding.node, ast.Zone) or holding.node.span not in by_span:
            continue
        for trait in holding.node.traits:
            if isinstance(trait, ast.ZoneLimit):
                with game.attempt():
                    scope = Scope(game, holding.origin, holding.node.name.text)
                    name = "player" if holding.of == PLAYER else "holder"
                    holder = scope.take([p.Parameter(name, holding.of or NUMBER)], trait.span)
                    most = expressions.number(scope, trait.most)
                    function = game.zone_limits[by_span[holding.node.span]]
                    game.out.functions[function] = scope.function(holder, trait.span, most)


def check_starts(game: Game) -> None:
    owned = [card for army in game.armies for card in army.cards] + list(game.player_cards)
    reported = set()
    for index in owned + list(game.table_cards):
        card = game.cards[index]
        kind = game.kinds[card.kind]
        if kind.name in reported or "zone" in game.doubtful:
            continue
        with game.attempt():
            if not kind.starts_in:
                reported.add(kind.name)
                hint = tr("add to a zone: starts with {kind}", kind=kind.name)
                raise mistake(
                    "no-start", tr("no zone starts with {kind}", kind=kind.name), card.span, hint
                )
            if index in game.table_cards and p.Holder.TABLE not in kind.starts_in:
                reported.add(kind.name)
                hint = tr("list it under: cards for each player")
                message = tr("this card is nobody's, but starts in a player's zone")
                raise mistake("no-start", message, card.span, hint)


def count_pieces(game: Game) -> None:
    largest = max((sum(army.cards.values()) for army in game.armies), default=0)
    each = largest + sum(game.player_cards.values())
    starting = each * game.players + sum(game.table_cards.values())
    created = limits.CREATED_PIECES if ast.Create in game.node_classes else 0
    game.capacity = min(starting, limits.STARTING_PIECES) + created
    if starting > limits.STARTING_PIECES:
        assert game.linked.game
        message = tr(
            "a game may start with at most {limit} pieces", limit=figure(limits.STARTING_PIECES)
        )
        raise mistake(
            "too-large",
            message,
            game.linked.game.span,
            tr("this one has {starting}", starting=figure(starting)),
        )
