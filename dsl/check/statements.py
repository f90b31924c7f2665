"""Checks blocks and control flow, and hands every other statement to its module."""

from collections.abc import Sequence

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import (
    access,
    assembly,
    binders,
    decisions,
    expressions,
    messages,
    outcomes,
    overrides,
    pieces,
    referee,
    selectors,
    steps,
    streams,
    variables,
)
from dsl.check.scope import Scope
from dsl.check.values import Checked, Statements, Stream, Value, Visit
from dsl.diagnostics import Span, mistake
from dsl.types import PLAYER, Many, Piece, Type, definite
from dsl.words import tr


def block(scope: Scope, body: Sequence[ast.Statement], **names: Checked) -> Statements:
    return sequence(scope.inner(**names), body)


def sequence(scope: Scope, body: Sequence[ast.Statement]) -> Statements:
    """Checks statements in `scope` itself. A choice with nothing to choose skips the rest."""
    groups: list[list[ast.Statement]] = []
    for node in body:
        scope.locals.count_part(node.span)
        if isinstance(node, ast.Otherwise) and groups and _is_open_if(groups[-1][-1]):
            groups[-1].append(node)
        else:
            groups.append([node])
    parts: list[tuple[Statements, c.Expr]] = []
    for node, *alternatives in groups:
        with scope.game.attempt(_declares(node)):
            if isinstance(node, ast.Choose | ast.Pick):
                parts.append(decisions.choice(scope, node))
            elif isinstance(node, ast.If):
                parts.append((_if(scope, [node, *alternatives]), ops.YES))
            else:
                parts.append((_statement(scope, node), ops.YES))
    # Built from its end, so that a long block is not copied once for each line.
    backwards: Statements = []
    for code, going in reversed(parts):
        if going != ops.YES:
            backwards = ops.when(going, backwards[::-1])[::-1]
        backwards += reversed(code)
    return backwards[::-1]


def _is_open_if(node: ast.Statement) -> bool:
    return isinstance(node, ast.If | ast.Otherwise) and node.condition is not None


def _declares(node: ast.Statement) -> ast.Name | None:
    return node.name if isinstance(node, ast.Let | ast.Draw | ast.Create) else None


def _if(scope: Scope, branches: Sequence[ast.Statement]) -> Statements:
    result: Statements = []
    checked = []
    for node in branches:
        assert isinstance(node, ast.If | ast.Otherwise)
        checked.append((_test(scope, node.condition), block(scope, node.body)))
    for test, body in reversed(checked):
        result = ops.when(test, body, result)
    return result


def _test(scope: Scope, node: ast.Expr | None) -> c.Expr:
    """A condition whose mistake does not stop the lines under it from being checked."""
    if node is not None:
        with scope.game.attempt():
            return expressions.condition(scope, node)
    return ops.YES


def _statement(scope: Scope, node: ast.Statement) -> Statements:
    match node:
        case ast.Guarded():
            return ops.when(_test(scope, node.condition), block(scope, [node.statement]))
        case ast.Otherwise():
            if scope.game.files[node.span.file].lost_words & {"if", "otherwise"}:
                return []
            raise mistake("misplaced", tr("this 'otherwise' follows no 'if'"), node.span)
        case ast.ForEach() | ast.Repeat() | ast.While() | ast.EachPlayer() | ast.TakeTurns():
            return _loop(scope, node)
        case ast.As(player=ast.Name(text="referee") as name) if not access.is_value(scope, name):
            return referee.check(scope, node)
        case ast.As():
            before: Statements = []
            player = scope.locals.keep(expressions.player(scope, node.player, node.span), before)
            return before + block(scope, node.body, you=Value(PLAYER, player))
        case ast.Perform():
            return steps.call(scope, node.call)[0]
        case ast.Let():
            return _let(scope, node)
        case ast.Give() | ast.Stop() | ast.EndPhase():
            return _leave(scope, node)
        case ast.Say():
            return _say(scope, node)
        case ast.Win() | ast.Drawn() | ast.Score() | ast.Eliminate():
            return outcomes.check(scope, node)
        case ast.Set():
            return variables.assign(scope, node)
        case ast.Gain():
            return variables.gain(scope, node)
        case ast.May() | ast.Menu() | ast.LimitedMenu() | ast.OptionalMenu():
            return decisions.check(scope, node)
        case ast.Lasting() | ast.Permanent() | ast.Trigger(once="once"):
            return overrides.lasting(scope, node)
        case ast.Needs() | ast.Costs() | ast.Quota():
            raise mistake(
                "misplaced", tr("this belongs among the first lines of an action"), node.span
            )
    if isinstance(node, overrides.CLAUSES):
        hint = tr(
            "put it under a line such as 'until end of turn:', or for a counter write gain or lose"
        )
        raise mistake(
            "misplaced", tr("an effect made here must say how long it lasts"), node.span, hint
        )
    return pieces.check(scope, node)


def for_all(scope: Scope, checked: Checked, span: Span, visit: Visit) -> Statements:
    """Visits one value, unless it is nothing, or each of a collection as it is at the start."""
    if isinstance(checked, Value):
        one = scope.locals.new()
        present = ops.YES if checked.type == definite(checked.type) else ops.exists(one)
        return [c.Assign(one.slot, checked.code), *ops.when(present, visit(one))]
    items, item = scope.locals.new(is_list=True), scope.locals.new()
    present = ops.YES
    if isinstance(checked.element, Piece) and ast.Remove in scope.game.node_classes:
        present = ops.binary("!=", c.About(c.Fact.ZONE, item), p.GONE)
    return [
        c.Assign(items.slot, streams.stored(scope.locals, checked, scope.site(span))),
        c.For(item.slot, items, tuple(ops.when(present, visit(item)))),
    ]


def times(scope: Scope, count: c.Expr, span: Span, body: Statements) -> Statements:
    left = scope.locals.new()
    step = [
        *ops.when(ops.binary("<=", left, 0), [c.Break()]),
        c.Assign(left.slot, ops.binary("-", left, 1)),
    ]
    return [c.Assign(left.slot, count), forever(scope, span, step + body)]


def forever(scope: Scope, span: Span, body: Statements) -> c.Stmt:
    return c.Loop((c.Tick(scope.site(span)), *body))


def _loop(
    scope: Scope, node: ast.ForEach | ast.Repeat | ast.While | ast.EachPlayer | ast.TakeTurns
) -> Statements:
    if isinstance(node, ast.ForEach):
        domain = binders.domain(scope, node.binder)
        name = node.binder.name.text
        return for_all(
            scope,
            domain,
            node.span,
            lambda item: block(scope, node.body, **{name: Value(domain.element, item)}),
        )
    if isinstance(node, ast.Repeat) and node.times:
        count = expressions.number(scope, node.times)
        return times(scope, count, node.span, block(scope, node.body))
    if isinstance(node, ast.Repeat | ast.While):
        going = _test(scope, node.condition if isinstance(node, ast.While) else None)
        leave = ops.when(ops.negate(going), [c.Break()])
        return [forever(scope, node.span, leave + block(scope, node.body))]
    first = expressions.typed(scope, node.first, PLAYER).code if node.first else ops.ZERO
    seat = scope.locals.new()
    player = Value(PLAYER, seat)
    turn = block(scope, node.body, you=player, player=player)
    if isinstance(node, ast.EachPlayer):
        body = ops.when(selectors.is_in_game(scope, seat), turn)
        seats = scope.locals.new(is_list=True)
        order = c.Assign(seats.slot, selectors.seats_from(scope, first))
        return [order, c.For(seat.slot, seats, tuple(body))]
    done = _test(scope, node.until) if node.until else ops.NO
    active, outer = c.Const(p.ACTIVE_CELL), scope.locals.new()
    body = [
        *ops.when(done, [c.Break()]),
        *ops.when(selectors.is_in_game(scope, seat), [c.Store(active, seat), *turn]),
        c.Assign(seat.slot, selectors.next_player(scope, seat)),
    ]
    start = [c.Assign(outer.slot, c.Cell(active)), c.Assign(seat.slot, first)]
    return [*start, forever(scope, node.span, body), c.Store(active, outer)]


def _let(scope: Scope, node: ast.Let) -> Statements:
    if steps.is_run_by(scope, node):
        run, result = steps.call(scope, node.value)
        if result is None:
            raise mistake("wrong-type", tr("this gives no result"), node.value.span)
        return [*run, bind(scope, node.name, result, c.Result())]
    value = expressions.to_be_named(scope, node.value)
    return [bind(scope, node.name, value.type, value.code)]


def bind(scope: Scope, name: ast.Name, of: Type, code: c.Expr) -> c.Assign:
    local = scope.locals.new(is_list=isinstance(of, Many))
    scope.names[name.text] = (
        streams.over(scope.locals, of.element, local) if isinstance(of, Many) else Value(of, local)
    )
    return c.Assign(local.slot, code)


def _leave(scope: Scope, node: ast.Give | ast.Stop | ast.EndPhase) -> Statements:
    if isinstance(node, ast.EndPhase):
        phase = scope.game.phase(node.phase)
        if phase.result:
            message = tr("{phase} has a result, so it ends with give", phase=phase.name)
            raise mistake("misplaced", message, node.span)
        if phase.winding_up is None:
            phase.winding_up = scope.game.out.reserve_procedure()
        wind_up = c.Run(phase.winding_up, (), scope.site(node.span))
        return ops.when(c.Running(phase.body, None), [wind_up, c.Unwind(phase.body)])
    if isinstance(node, ast.Give):
        if scope.gives is None:
            hint = tr("say so in its heading, as in: step roll gives number:")
            raise mistake("misplaced", tr("this step has no result to give"), node.span, hint)
        return [c.Return(expressions.typed(scope, node.value, scope.gives).code)]
    return [c.Return(steps.default_result(scope.gives))] if node.word == "stop" else []


def _say(scope: Scope, node: ast.Say) -> Statements:
    parameters, arguments = [], []
    body: Statements = []
    for gap in messages.gaps(node.text):
        value = access.check(scope, gap)
        if isinstance(value, Stream):
            message = tr("{gap} is a collection, and cannot be said", gap=gap.text)
            raise mistake("wrong-type", message, gap.span)
        parameters.append(p.Parameter(gap.text, value.type))
        arguments.append(scope.locals.keep(value.code, body))
    text = messages.check(scope.game, node.text, parameters)
    assert text
    return [*body, ops.act(c.Op.SAY, assembly.add(scope.game.out.messages, text), *arguments)]
