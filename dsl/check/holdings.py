"""Lays out in the state's tables what the table, players, places and pieces have."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import assembly, binders, expressions, table, zones
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Holding, Origin, Signature
from dsl.check.values import CellOf, Value
from dsl.diagnostics import Span, mistake
from dsl.trees import walk
from dsl.types import CARD_NAME, NONE, NUMBER, PLAYER, Maybe, Piece, Type, Values, optional
from dsl.words import tr

_NAMES_IN_A_SCENARIO = 64


def declare(game: Game) -> None:
    """What pieces hold comes last in each table, so that it can grow as pieces are created."""
    holdings = [*declared(game), *_quotas(game)]
    game.cells += [0] * p.FIRST_FREE_CELL
    game.instances.append(zones.NOWHERE)
    if ast.Scenario in game.node_classes:
        game.scenario_cells = range(len(game.cells), len(game.cells) + _NAMES_IN_A_SCENARIO)
        game.cells += [0] * _NAMES_IN_A_SCENARIO
    for holding in sorted(holdings, key=lambda each: each.holder is p.Holder.PIECE):
        node = holding.node
        with game.attempt(getattr(node, "name", None)):
            if isinstance(node, ast.Zone):
                zones.declare(game, node, holding)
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


def declared(game: Game) -> Iterator[Holding]:
    for shared, origin in game.declarations(ast.TableHoldings):
        yield from (Holding(item, p.Holder.TABLE, None, origin) for item in shared.items)
    for node, origin in game.declarations(ast.Holdings):
        with game.attempt(*(item.name for item in node.items)):
            of = binders.named_type(game, node.holder)
            holder = p.Holder.PIECE if isinstance(of, Piece) else p.Holder.PLACE
            if of in (NUMBER, CARD_NAME):
                raise mistake(
                    "wrong-type", tr("{type} cannot have anything", type=of), node.holder.span
                )
            holder = p.Holder.PLAYER if of == PLAYER else holder
            yield from (Holding(item, holder, of, origin) for item in node.items)


def _quotas(game: Game) -> Iterator[Holding]:
    """A quota counts for each player; in the action of a card or a keyword, for each piece."""
    if ast.Quota not in game.node_classes:
        return
    for node, origin in game.declarations(ast.Node):
        for quota in walk(node, ast.Node):
            if isinstance(quota, ast.Quota) and isinstance(node, ast.Action):
                yield Holding(quota, p.Holder.PLAYER, PLAYER, origin)
            elif isinstance(quota, ast.Quota):
                yield Holding(quota, p.Holder.PIECE, game.any_piece, origin)


def _first_value(game: Game, node: ast.Variable | ast.Quota, of: Type, origin: Origin) -> int:
    if isinstance(node, ast.Variable) and node.start:
        with game.attempt():
            return expressions.constant(Scope(game, origin, node.name.text), node.start, of)
    return NONE if isinstance(of, Maybe) else 0


def holder_count(game: Game, variable: p.Variable) -> int:
    if isinstance(variable.of, Values):
        return len(variable.of.names)
    return game.players if variable.holder is p.Holder.PLAYER else 1


def _variable(game: Game, node: ast.Variable | ast.Quota, holding: Holding) -> None:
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
