"""Checks the statements that change variables: set, gain and lose."""

from dsl import ast, ops
from dsl import code as c
from dsl.check import access, expressions, holdings, statements
from dsl.check.scope import Scope
from dsl.check.values import CellOf, Checked, Statements, Stream, Value
from dsl.diagnostics import Span, mistake
from dsl.program import Holder
from dsl.types import NUMBER, PLAYER, Piece, definite
from dsl.words import tr


def store(scope: Scope, cell: CellOf, value: c.Expr) -> Statements:
    variable = cell.variable
    body: Statements = []
    holder, value = scope.locals.keep(cell.holder, body), scope.locals.keep(value, body)
    if cell.index >= 0 and variable.name:
        body.append(ops.act(c.Op.CHANGE, cell.index, holder, value))
    body.append(c.Store(ops.offset(variable.base, holder, variable.stride), value))
    if variable.holder is Holder.PIECE:
        body.append(ops.act(c.Op.MARK, holder))
    if isinstance(definite(variable.type), Piece):
        body += ops.when(ops.exists(value), [ops.act(c.Op.MARK, value)])
    return body


def clear(scope: Scope, index: int) -> Statements:
    """Gives a variable its first value again, for every holder."""
    variable = scope.game.variables[index]
    holder = scope.locals.new()
    count = c.Const(holdings.holder_count(scope.game, variable))
    holders = c.Counting(ops.ZERO, c.PieceCount() if variable.holder is Holder.PIECE else count)
    address = ops.offset(variable.base, holder, variable.stride)
    cells, position = scope.game.cells, variable.base
    if variable.holder is Holder.PIECE:
        cells, position = scope.game.piece_cells, position - len(cells)
    first = c.Const(cells[position])
    return [c.For(holder.slot, holders, (c.Store(address, first),))]


def _cell(scope: Scope, checked: Checked, span: Span) -> CellOf:
    if isinstance(checked, Value) and checked.cell:
        return checked.cell
    hint = tr("to change a rule for a while, put this under, say, until end of turn:")
    if isinstance(checked, Stream):
        hint = tr("set one at a time, inside a for each")
    raise mistake(
        "not-a-variable", tr("{text} is not a variable", text=scope.game.excerpt(span)), span, hint
    )


def assign(scope: Scope, node: ast.Set) -> Statements:
    cell = _cell(scope, expressions.check(scope, node.target), node.target.span)
    return store(scope, cell, expressions.typed(scope, node.value, cell.variable.type).code)


def counter(scope: Scope, line: ast.Gain | ast.Costs, holder: Value | None) -> tuple[Value, CellOf]:
    """The number that the line changes: the holder's, or else the table's or yours. "1 coin" is
    one of the coins."""
    name, known = line.variable, scope.game.properties
    if isinstance(line.amount, ast.Number) and line.amount.value == 1 and name.text not in known:
        plurals = (name.text + "s", name.text + "es", name.text.removesuffix("y") + "ies")
        name = ast.Name(name.span, next((each for each in plurals if each in known), name.text))
    if holder is None and not any(
        not each.parameters for each in scope.game.properties.get(name.text, ())
    ):
        holder = Value(PLAYER, scope.you(name.span))
    found = access.apply(scope, name, [(holder, name.span)] if holder else [], name.span)
    cell = _cell(scope, found, name.span)
    return expressions.convert(scope, found, NUMBER, name.span), cell


def at_least_zero(scope: Scope, amount: c.Expr) -> c.Expr:
    before: Statements = []
    kept = scope.locals.keep(amount, before)
    return ops.do(before, ops.conditional(ops.binary(">", kept, 0), kept, ops.ZERO))


def gain(scope: Scope, node: ast.Gain) -> Statements:
    """An amount below 0 counts as 0, and nobody loses more than they have."""
    if scope.game.excerpt(node.span).endswith(" the game") and not scope.knows("the"):
        hint = tr("write: {words}", words="opponents win / eliminate you")
        raise mistake(
            "not-a-variable", tr("{text} is not a variable", text="game"), node.span, hint
        )
    before: Statements = []
    amount = scope.locals.keep(at_least_zero(scope, expressions.number(scope, node.amount)), before)

    def change(holder: Value | None) -> Statements:
        now, cell = counter(scope, node, holder)
        if node.verb == "gain":
            return store(scope, cell, ops.binary("+", now.code, amount, scope.site(node.span)))
        has = ops.binary(">", now.code, 0)
        return ops.when(
            has, store(scope, cell, at_least_zero(scope, ops.binary("-", now.code, amount)))
        )

    if node.holder is None:
        return before + change(None)
    holders = expressions.narrowed(scope, expressions.check(scope, node.holder))
    of = holders.element if isinstance(holders, Stream) else definite(holders.type)
    return before + statements.for_all(scope, holders, node.span, lambda at: change(Value(of, at)))
