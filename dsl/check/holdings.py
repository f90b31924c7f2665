"""Declares zones and variables, and lays them out in the state's tables."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from attrs import evolve, frozen

from dsl import ast, limits, ops
from dsl import code as c
from dsl import program as p
from dsl.check import assembly, binders, expressions, geometry, selectors, table
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Origin, Signature
from dsl.check.values import CellOf, Checked, Value
from dsl.diagnostics import Span, mistake
from dsl.trees import walk
from dsl.types import CARD_NAME, NONE, NUMBER, PLAYER, Maybe, Piece, Type, Values, optional
from dsl.words import figure, tr

_NAMES_IN_A_SCENARIO = 64
_NOWHERE = p.Instance(NONE, NONE, NONE)


@frozen
class _Holding:
    node: ast.Variable | ast.Zone | ast.Quota
    holder: p.Holder
    of: Type | None
    origin: Origin


def declare(game: Game) -> None:
    """What pieces hold comes last in each table, so that it can grow as pieces are created."""
    holdings = [*_declared(game), *_quotas(game)]
    game.cells += [0] * p.FIRST_FREE_CELL
    game.instances.append(_NOWHERE)
    if ast.Scenario in game.node_classes:
        game.scenario_cells = range(len(game.cells), len(game.cells) + _NAMES_IN_A_SCENARIO)
        game.cells += [0] * _NAMES_IN_A_SCENARIO
    for holding in sorted(holdings, key=lambda each: each.holder is p.Holder.PIECE):
        node = holding.node
        with game.attempt(getattr(node, "name", None)):
            if isinstance(node, ast.Zone):
                _zone(game, node, holding)
            else:
                _variable(game, node, holding)
    held = [index for index, zone in enumerate(game.zones) if zone.holder is p.Holder.PIECE]
    for position, index in enumerate(held):
        base = len(game.instances) + position
        game.zones[index] = evolve(game.zones[index], base=base, stride=len(held))
    game.instances += [p.Instance(z, piece, NONE) for piece in range(game.capacity) for z in held]
    for index, variable in enumerate(game.variables):
        if variable.holder is p.Holder.PIECE:
            game.variables[index] = evolve(variable, stride=len(game.piece_cells))


def _declared(game: Game) -> Iterator[_Holding]:
    for shared, origin in game.declarations(ast.TableHoldings):
        yield from (_Holding(item, p.Holder.TABLE, None, origin) for item in shared.items)
    for node, origin in game.declarations(ast.Holdings):
        with game.attempt(*(item.name for item in node.items)):
            of = binders.named_type(game, node.holder)
            holder = p.Holder.PIECE if isinstance(of, Piece) else p.Holder.PLACE
            if of in (NUMBER, CARD_NAME):
                raise mistake(
                    "wrong-type", tr("{type} cannot have anything", type=of), node.holder.span
                )
            holder = p.Holder.PLAYER if of == PLAYER else holder
            yield from (_Holding(item, holder, of, origin) for item in node.items)


def _quotas(game: Game) -> Iterator[_Holding]:
    """A quota counts for each player; in the action of a card or a keyword, for each piece."""
    if ast.Quota not in game.node_classes:
        return
    for node, origin in game.declarations(ast.Node):
        for quota in walk(node, ast.Node):
            if isinstance(quota, ast.Quota) and isinstance(node, ast.Action):
                yield _Holding(quota, p.Holder.PLAYER, PLAYER, origin)
            elif isinstance(quota, ast.Quota):
                yield _Holding(quota, p.Holder.PIECE, game.any_piece, origin)


def _first_value(game: Game, node: ast.Variable | ast.Quota, of: Type, origin: Origin) -> int:
    if isinstance(node, ast.Variable) and node.start:
        with game.attempt():
            return expressions.constant(Scope(game, origin, node.name.text), node.start, of)
    return NONE if isinstance(of, Maybe) else 0


def holder_count(game: Game, variable: p.Variable) -> int:
    if isinstance(variable.of, Values):
        return len(variable.of.names)
    return game.players if variable.holder is p.Holder.PLAYER else 1


def _variable(game: Game, node: ast.Variable | ast.Quota, holding: _Holding) -> None:
    of = binders.named_type(game, node.type) if isinstance(node, ast.Variable) else NUMBER
    if of in (PLAYER, CARD_NAME) or isinstance(of, Piece) or getattr(of, "is_place", False):
        of = optional(of)
    name = node.name.text if isinstance(node, ast.Variable) else ""
    base, sense = len(game.cells), game.sense(node.span)
    variable = p.Variable(name, of, holding.holder, holding.of, base, 1, node.span, sense)
    first = _first_value(game, node, of, holding.origin)
    if holding.holder is p.Holder.PIECE:
        variable = evolve(variable, base=base + len(game.piece_cells))
        game.piece_cells.append(first)
    else:
        game.cells += [first] * holder_count(game, variable)
    index = assembly.add(game.variables, variable)
    if isinstance(node, ast.Quota):
        game.quotas[node.span] = index
        return

    def build(_: Scope, given: Sequence[Any], _span: Span) -> Value:
        return read(game, index, given[0].code if given else ops.ZERO)

    table.add_property(game, name, Signature((holding.of,) if holding.of else (), build, node.span))


def read(game: Game, index: int, holder: c.Expr) -> Value:
    variable = game.variables[index]
    address = ops.offset(variable.base, holder, variable.stride)
    return Value(variable.type, c.Cell(address), CellOf(index, variable, holder))


def link_phases(game: Game) -> None:
    """Tells each phase which variables it clears."""
    by_span = {variable.span: index for index, variable in enumerate(game.variables)}
    for declaration, _ in game.declarations(ast.Node):
        if isinstance(declaration, ast.Scenario):
            continue
        for node in walk(declaration, ast.Node):
            if isinstance(node, ast.Variable | ast.Quota) and node.span in by_span:
                phase = node.cleared_each if isinstance(node, ast.Variable) else node.phase
                with game.attempt():
                    if phase:
                        game.phase(phase).clears.append(by_span[node.span])


def _zone(game: Game, node: ast.Zone, holding: _Holding) -> None:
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
    piles = {p.Holder.TABLE: 1, p.Holder.PLAYER: game.players}.get(zone.holder, game.capacity)
    game.out.size.add(3 * piles * zone.stride, node.span)
    if holding.holder is not p.Holder.PIECE:
        holders = range(game.players) if holding.of else [NONE]
        places = range(zone.stride) if place else [NONE]
        game.instances += [p.Instance(index, *where) for where in product(holders, places)]
    if selectors.needs_gathering(zone, game.players):
        zone = evolve(zone, gathered=assembly.add(game.instances, _NOWHERE))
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


def check_limits(game: Game) -> None:
    """Checks each zone's `at most`, as a function of its holder."""
    by_span = {zone.span: index for index, zone in enumerate(game.zones)}
    for holding in _declared(game):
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


def check_starting_zones(game: Game) -> None:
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
