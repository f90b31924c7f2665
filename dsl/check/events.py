"""Builds the procedure that runs a phase, step or action among its events.

The first `instead of` that applies replaces it, `before` and `after` included, but not inside its
own replacement. Events happen in this order: those of the rulebook and expansions; those that the
pieces concerned have about themselves; the others, the active player's first, and by arrival.
Replacements are tried with cards first.
"""

from collections.abc import Sequence

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import dispatch, overrides, selectors, steps, variables
from dsl.check.dispatch import Bearer
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Origin, Override, Stage, StepSymbol
from dsl.check.values import Statements
from dsl.finish.graph import procedure_calls, reachable
from dsl.types import PLAYER


def build(game: Game, step: StepSymbol) -> None:
    scope = Scope(game, step.origin, step.name)
    arguments = scope.take(step.parameters)
    body = game.out.procedures[step.body]
    opening, closing = step.prologue + _opening(scope, step, arguments), _closing(game, step)
    if not (
        step.overrides
        or closing
        or step.winding_up is not None
        or scope.locals.count > len(arguments)
    ):
        # Parameters have the same slots in every procedure, so the body can go in line.
        merged = (*opening, *body.body)
        game.out.procedures[step.procedure] = c.Procedure(
            body.parameters, body.slots, body.lists, body.site, merged
        )
        game.out.procedures[step.body] = c.Procedure((), 0, frozenset(), body.site, ())
        return
    result, replaced = scope.locals.new(), scope.locals.new()
    seen_after = [*arguments, result] if step.result else arguments
    code = [
        *_events(scope, step, Stage.BEFORE, arguments),
        c.Run(step.body, tuple(arguments), body.site),
        *([c.Assign(result.slot, c.Result())] if step.result else []),
        *_events(scope, step, Stage.AFTER, seen_after),
    ]
    if instead := _events(scope, step, Stage.INSTEAD, arguments, (replaced, result)):
        code = [c.Assign(replaced.slot, ops.NO), *instead, *ops.when(c.Not(replaced), code)]
    leave = c.Return(result if step.result else steps.default_result(None))
    whole = [*opening, *code, *closing, leave]
    game.out.procedures[step.procedure] = scope.procedure(arguments, step.span, whole)


def build_endings(game: Game) -> None:
    """A phase that is ended early takes with it the effects that last until the end of those that
    are under way inside it."""
    ended = [step for step in game.steps.values() if step.winding_up is not None]
    graph = procedure_calls(c.Code((), tuple(game.out.procedures))) if ended else []
    for step in ended:
        inside = reachable(graph.__getitem__, [step.body])
        body: Statements = []
        for inner in game.steps.values():
            if inner is not step and inner.procedure in inside:
                body += ops.when(c.Running(inner.procedure, None), _expiry(inner))
        assert step.winding_up is not None
        scope = Scope(game, step.origin, step.name)
        game.out.procedures[step.winding_up] = scope.procedure((), step.span, body)


def build_going_out(game: Game) -> None:
    """A player who is out has no next turn, so what would last until then ends at once."""
    if game.going_out is None or game.linked.game is None:
        return
    heading = game.linked.game.span
    scope = Scope(game, Origin(p.Layer.RULEBOOK, heading.file), "eliminate")
    seat = scope.locals.new()
    body: Statements = [c.Store(ops.offset(p.OUT_CELLS, seat), ops.YES)]
    body += [
        ops.act(c.Op.EXPIRE, overrides.ending(step, until, seat), ops.NOTHING)
        for step in game.steps.values()
        for until in sorted(step.endings)
        if "your" in until
    ]
    game.out.procedures[game.going_out] = scope.procedure([seat], heading, body)


def _expiry(step: StepSymbol) -> Statements:
    if not any("end" in until for until in step.endings):
        return []
    return [ops.act(c.Op.EXPIRE, overrides.ending(step, "until end of"), ops.NOTHING)]


def _opening(scope: Scope, step: StepSymbol, arguments: Sequence[c.Expr]) -> Statements:
    player = arguments[0] if arguments and step.parameters[0].type == PLAYER else ops.NOTHING
    body: Statements = [ops.act(c.Op.BEGIN, step.index, player)] if step.sort == "phase" else []
    for until in sorted(step.endings - {"until end of"}):
        ends = overrides.ending(step, until, player)
        then = overrides.ending(step, "until end of") if "end" in until else ops.NOTHING
        body.append(ops.act(c.Op.EXPIRE, ends, then))
    return body + [line for index in step.clears for line in variables.clear(scope, index)]


def _closing(game: Game, step: StepSymbol) -> Statements:
    body = _expiry(step)
    if step.name == "turn" and {ast.Create, ast.Remove} <= game.node_classes:
        body.append(ops.act(c.Op.RELEASE))
    return body


def _events(
    scope: Scope,
    step: StepSymbol,
    stage: Stage,
    arguments: Sequence[c.Expr],
    outcome: tuple[c.Local, c.Local] | None = None,
) -> Statements:
    """For replacements, `outcome` has the locals that say whether one ran, and with what result."""
    events = [each for each in step.overrides if each.stage is stage]

    def use(event: Override, bearer: Bearer) -> Statements:
        assert event.action is not None
        passed = bearer.passes(event, arguments)
        applies: c.Expr = c.Call(event.applies, passed)
        body: Statements = [c.Trace(c.Note.APPLY, event.index, (bearer.source,))]
        if event.once and event.hook is not None:
            body.append(ops.act(c.Op.DETACH, event.hook, bearer.arrival))
        body.append(c.Run(event.action, passed, scope.site(event.span)))
        if outcome:
            free = ops.negate(c.Running(event.action, bearer.source))
            applies = ops.all_of([ops.negate(outcome[0]), free, applies])
            body += [c.Assign(outcome[1].slot, c.Result()), c.Assign(outcome[0].slot, ops.YES)]
        if event.origin.layer >= p.Layer.KEYWORD:
            body.insert(0, ops.act(c.Op.CITE, event.index, bearer.source))
            body.append(ops.act(c.Op.CITE, ops.NOTHING, ops.NOTHING))
        return ops.when(applies, body)

    def card_of(piece: c.Expr) -> c.Expr:
        back, card = c.About(c.Fact.BACK, piece), c.About(c.Fact.CARD, piece)
        return ops.conditional(c.About(c.Fact.DOWN, piece), back, card)

    of_cards = dispatch.own(events, arguments, use, card_of) + _queued(scope, events, use)
    if outcome:
        return of_cards + dispatch.always(events[::-1], use)
    return dispatch.always(events, use) + of_cards


def _queued(scope: Scope, events: Sequence[Override], use: dispatch.Use) -> Statements:
    """Lists the entries first, since one event may end another or bring in a new one."""
    hooked = [each for each in events if each.hook is not None]
    if not hooked or hooked[0].hook is None:
        return []
    locals_, entries = scope.locals, c.Entries(hooked[0].hook)
    queue = locals_.new(is_list=True)
    entry, seat, arrival, clause = (locals_.new() for _ in range(4))
    fields = dispatch.entry_fields(entry, hooked)

    def enqueue(player: c.Expr) -> c.Stmt:
        add = ops.when(ops.equal(fields.you, player), [c.Append(queue.slot, fields.arrival)])
        return c.For(entry.slot, entries, tuple(add))

    source, you = locals_.new(), locals_.new()
    captured = tuple(locals_.new() for _ in fields.captured)

    def remember(event: Override, _: Bearer) -> Statements:
        pairs = zip(captured[: event.captured], fields.captured, strict=False)
        return [c.Assign(local.slot, field) for local, field in pairs]

    found = [
        c.Assign(clause.slot, c.EntryField(entry, c.Slot.CLAUSE)),
        c.Assign(source.slot, fields.source),
        c.Assign(you.slot, fields.you),
        dispatch.by_clause([each for each in hooked if each.captured], clause, fields, remember),
    ]
    one = (
        c.Assign(clause.slot, ops.NOTHING),
        c.For(entry.slot, entries, tuple(ops.when(ops.equal(fields.arrival, arrival), found))),
        dispatch.by_clause(hooked, clause, Bearer(source, you, arrival, captured), use),
    )
    seats = selectors.seats_from(scope, c.Cell(c.Const(p.ACTIVE_CELL)))
    body = [
        c.Clear(queue.slot),
        c.For(seat.slot, seats, (enqueue(seat),)),
        enqueue(ops.NOTHING),
        c.For(arrival.slot, queue, one),
    ]
    return ops.when(ops.binary(">", c.Size(entries), 0), body)
