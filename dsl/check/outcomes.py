"""Checks the statements that end a game, or one player's part in it."""

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import (
    expressions,
    selectors,
    statements,
)
from dsl.check.scope import Scope
from dsl.check.values import Statements, Value
from dsl.types import NUMBER, PLAYER


def check(scope: Scope, node: ast.Win | ast.Drawn | ast.Score | ast.Eliminate) -> Statements:
    if isinstance(node, ast.Eliminate):
        game = scope.game
        if game.going_out is None:
            game.going_out = game.out.reserve_procedure()
        checked = expressions.one_or_many(scope, node.players, PLAYER)
        procedure, site = game.going_out, scope.site(node.span)
        return statements.for_all(
            scope, checked, node.span, lambda at: [c.Run(procedure, (at,), site)]
        )
    seat = scope.locals.new()
    lost: c.Expr = c.Const(-1)
    if isinstance(node, ast.Score):
        player = Value(PLAYER, seat)
        result = expressions.typed(scope.inner(you=player, player=player), node.amount, NUMBER).code
    elif isinstance(node, ast.Drawn):
        result = ops.conditional(selectors.is_in_game(scope, seat), ops.ZERO, lost)
    else:
        result = lost
    seats = c.Counting(ops.ZERO, c.Const(scope.game.players))
    everybody = c.For(seat.slot, seats, (_store(p.RETURN_CELLS, seat, result),))
    if not isinstance(node, ast.Win):
        return [everybody, c.Finish()]
    winners = expressions.one_or_many(scope, node.winners, PLAYER)
    reward = statements.for_all(
        scope, winners, node.span, lambda at: [_store(p.RETURN_CELLS, at, ops.ONE)]
    )
    return [everybody, *reward, c.Finish()]


def _store(cells: int, seat: c.Expr, value: c.Expr) -> c.Stmt:
    return c.Store(ops.offset(cells, seat), value)
