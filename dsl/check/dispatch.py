"""The golden rule as code: builds each rule's function from its base and its overrides.

A value takes the strongest replacement, then all additions (bounded ones last), then scaling,
floors and caps. A permission goes to the strongest layer, where "forbid" beats "allow". Other ties
go to the latest arrival. A rule that nothing overrides is just its base.
"""

from collections.abc import Callable, Sequence

from attrs import frozen

from dsl import code as c
from dsl import ops
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Override, RuleSymbol, Stage
from dsl.check.values import Statements
from dsl.types import Many

# Arrivals stay below this, so that layer and arrival make one rank.
_LAYER_WEIGHT = 1 << 28


@frozen
class Bearer:
    """What puts a clause in force this time."""

    source: c.Expr = ops.NOTHING
    you: c.Expr = ops.NOTHING
    arrival: c.Expr = ops.ZERO
    captured: tuple[c.Expr, ...] = ()

    def passes(self, override: Override, arguments: Sequence[c.Expr]) -> tuple[c.Expr, ...]:
        return (self.source, self.you, *arguments, *self.captured[: override.captured])


Use = Callable[[Override, Bearer], Statements]


def always(overrides: Sequence[Override], use: Use) -> Statements:
    """Uses the clauses of the rulebook and of expansions, in the files' order."""
    chosen = (each for each in overrides if each.own is None and each.hook is None)
    return [line for each in chosen for line in use(each, Bearer())]


def own(
    overrides: Sequence[Override],
    arguments: Sequence[c.Expr],
    use: Use,
    card_of: Callable[[c.Expr], c.Expr],
) -> Statements:
    """Uses the clauses that the arguments' keywords and cards have about themselves."""
    body: Statements = []
    for position, piece in enumerate(arguments):
        bearer = Bearer(piece, c.About(c.Fact.CONTROLLER, piece), c.About(c.Fact.ARRIVAL, piece))
        by_card: dict[int, Statements] = {}
        for each in overrides:
            if each.own == position and each.origin.card is None:
                body += use(each, bearer)
            elif each.own == position and each.origin.card is not None:
                by_card.setdefault(each.origin.card, []).extend(use(each, bearer))
        if by_card:
            cases = tuple(c.Case(card, tuple(lines)) for card, lines in by_card.items())
            body.append(c.Switch(card_of(piece), cases))
    return body


def by_clause(overrides: Sequence[Override], clause: c.Expr, bearer: Bearer, use: Use) -> c.Stmt:
    return c.Switch(
        clause, tuple(c.Case(each.index, tuple(use(each, bearer))) for each in overrides)
    )


def entry_fields(entry: c.Expr, overrides: Sequence[Override]) -> Bearer:
    most = max(each.captured for each in overrides)
    source, you, arrival = (
        c.EntryField(entry, n) for n in (c.Slot.SOURCE, c.Slot.YOU, c.Slot.ARRIVAL)
    )
    captured = tuple(c.EntryField(entry, c.Slot.CAPTURED + n) for n in range(most))
    return Bearer(source, you, arrival, captured)


def _standing(scope: Scope, overrides: Sequence[Override], use: Use) -> Statements:
    hooked = [each for each in overrides if each.hook is not None]
    if not hooked or hooked[0].hook is None:
        return []
    entry = scope.locals.new()
    body = by_clause(hooked, c.EntryField(entry, c.Slot.CLAUSE), entry_fields(entry, hooked), use)
    return [c.For(entry.slot, c.Entries(hooked[0].hook), (body,))]


def build(game: Game, rule: RuleSymbol) -> None:
    scope = Scope(game, rule.origin, rule.name)
    arguments = scope.take(rule.parameters)
    is_list = isinstance(rule.result, Many)
    value = scope.locals.new(is_list=is_list)
    shown = () if is_list else (value,)
    body: Statements = [
        c.Trace(c.Note.ENTER, rule.index, tuple(arguments)),
        c.Assign(value.slot, c.Call(rule.base, tuple(arguments))),
        c.Trace(c.Note.BASE, rule.index, shown),
    ]
    for stage in Stage:
        if overrides := [each for each in rule.overrides if each.stage is stage]:
            body += _stage(scope, overrides, arguments, value)
    body.append(c.Trace(c.Note.LEAVE, rule.index, shown))
    if rule.node is None and not rule.overrides:
        body = [line for line in body if not isinstance(line, c.Trace)]
    result = ops.do(body, value)
    game.out.functions[rule.function] = scope.function(
        arguments, rule.span, result, gives_list=is_list
    )


def _stage(
    scope: Scope, overrides: Sequence[Override], arguments: Sequence[c.Expr], value: c.Local
) -> Statements:
    stage = overrides[0].stage
    shown = () if value.slot in scope.locals.lists else (value,)
    ranked = stage in (Stage.REPLACE, Stage.PERMIT) and (
        len(overrides) > 1 or overrides[0].hook is not None
    )
    best = scope.locals.new()

    def use(override: Override, bearer: Bearer) -> Statements:
        passed = bearer.passes(override, arguments)
        change = _change(scope, override, passed, value)
        change.append(c.Trace(c.Note.APPLY, override.index, (bearer.source, *shown)))
        applies: c.Expr = c.Call(override.applies, passed)
        if ranked:
            rank = _rank(override, bearer)
            applies = ops.logic("and", ops.binary(">=", rank, best), applies)
            change.append(c.Assign(best.slot, rank))
        return ops.when(applies, change)

    return [
        *([c.Assign(best.slot, ops.ZERO)] if ranked else []),
        *always(overrides, use),
        *own(overrides, arguments, use, lambda piece: c.About(c.Fact.FACE, piece)),
        *_standing(scope, overrides, use),
    ]


def _rank(override: Override, bearer: Bearer) -> c.Expr:
    if override.stage is Stage.PERMIT:
        return c.Const(2 * override.origin.layer + (override.verb == "forbid"))
    return ops.binary("+", override.origin.layer * _LAYER_WEIGHT, bearer.arrival)


def _change(
    scope: Scope, override: Override, passed: tuple[c.Expr, ...], value: c.Local
) -> Statements:
    if override.action is None:
        return [c.Assign(value.slot, c.Const(int(override.verb != "forbid")))]
    amount: c.Expr = c.Call(override.action, passed)
    site = scope.site(override.span)
    if override.stage is Stage.REPLACE:
        return [c.Assign(value.slot, amount)]
    if value.slot in scope.locals.lists:
        return _change_members(scope, override.verb == "add", amount, value, site)
    body: Statements = []
    if override.stage in (Stage.FLOOR, Stage.CAP):
        amount = scope.locals.keep(amount, body)
        beyond = ops.binary("<" if override.stage is Stage.FLOOR else ">", value, amount)
        return body + ops.when(beyond, [c.Assign(value.slot, amount)])
    sign = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}[override.verb]
    body.append(c.Assign(value.slot, ops.binary(sign, value, amount, site)))
    if override.bound is None:
        return body
    # "1 less, but not below 1" stops at 1, and leaves a value that is already lower as it is.
    before: Statements = []
    bound = scope.locals.keep(c.Call(override.bound, passed), before)
    inside, beyond_sign = ("<", ">") if sign == "+" else (">", "<")
    body += ops.when(ops.binary(beyond_sign, value, bound), [c.Assign(value.slot, bound)])
    return before + ops.when(ops.binary(inside, value, bound), body)


def _change_members(
    scope: Scope, adds: bool, members: c.Expr, value: c.Local, site: int
) -> Statements:
    others, result = scope.locals.new(is_list=True), scope.locals.new(is_list=True)
    item = scope.locals.new()

    def copy(source: c.Expr, unless_in: c.Expr | None) -> c.Stmt:
        wanted = c.Not(c.Contains(unless_in, item)) if unless_in else ops.YES
        return c.For(
            item.slot, source, tuple(ops.when(wanted, [c.Append(result.slot, item, site)]))
        )

    fill = [copy(value, None), copy(others, result)] if adds else [copy(value, others)]
    return [
        c.Assign(others.slot, members),
        c.Clear(result.slot),
        *fill,
        c.Assign(value.slot, result),
    ]
