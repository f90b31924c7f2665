"""Checks clauses: overrides of a rule, and events on a procedure. dispatch.py applies them."""

from attrs import evolve, frozen

from dsl import ast, limits, ops
from dsl import code as c
from dsl import program as p
from dsl.check import (
    assembly,
    expressions,
    messages,
    patterns,
    rules,
    statements,
    steps,
    whereabouts,
)
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import Origin, Override, RuleSymbol, Stage, StepSymbol
from dsl.check.values import Statements, Value
from dsl.diagnostics import Span, mistake
from dsl.finish.graph import nodes
from dsl.types import NUMBER, PLAYER, YES_OR_NO, Many, Piece, Type
from dsl.words import tr

CLAUSES = (
    ast.Set,
    ast.Add,
    ast.Subtract,
    ast.Scale,
    ast.Keep,
    ast.Permit,
    ast.Grant,
    ast.Strip,
    ast.Blank,
    ast.Trigger,
)
_UNTIL = {
    "until end of": 0,
    "until start of your next": 1,
    "until end of your next": 1 + limits.PLAYERS,
}


def ending(phase: StepSymbol, until: str, player: c.Expr = ops.ZERO) -> c.Expr:
    """The `ends` of the entries that last until then."""
    return ops.offset(p.NEVER + 1 + phase.index * (1 + 2 * limits.PLAYERS) + _UNTIL[until], player)


def this_type(game: Game, origin: Origin) -> Piece:
    if origin.card is None:
        return game.any_piece
    kind = game.cards[origin.card].kind
    return Piece(frozenset([kind]), game.kinds[kind].name)


def text_works(game: Game, origin: Origin, piece: c.Expr) -> c.Expr:
    """Whether a card's text is not blanked, or a piece has the keyword."""
    if origin.card is None and origin.keyword is None:
        return ops.YES
    return c.Call(game.rules[origin.keyword or rules.HAS_TEXT].function, (piece,))


def check_top_level(game: Game) -> None:
    for node, origin in game.declarations(ast.Statement):
        with game.attempt():
            _clause(Scope(game, origin, origin.label), node, stands=False)


def standing(game: Game, origin: Origin, node: ast.Node, zone: int | None) -> list[p.Standing]:
    """Checks a line of a card, a keyword or an army."""
    scope = Scope(game, origin, origin.label)
    override, _ = _clause(scope, node, stands=True, anywhere=zone is None)
    return [] if override.hook is None else [p.Standing(override.hook, override.index, zone)]


def lasting(scope: Scope, node: ast.Lasting | ast.Permanent | ast.Trigger) -> Statements:
    game = scope.game
    ends: c.Expr = c.Const(p.NEVER)
    if isinstance(node, ast.Lasting):
        phase = game.phase(node.phase)
        yours = "your" in node.until
        if yours and not (phase.parameters and phase.parameters[0].type == PLAYER):
            raise mistake(
                "no-player", tr("{phase} is not one player's", phase=phase.name), node.phase.span
            )
        phase.endings.add(node.until)
        ends = ending(phase, node.until, scope.you(node.span) if yours else ops.ZERO)
    you = ops.unchecked(scope.you(node.span)) if scope.knows("you") else ops.NOTHING
    this = scope.find(ast.Name(node.span, "this"))
    source = this.code if isinstance(this, Value) else ops.NOTHING
    body: Statements = []
    for line in [node] if isinstance(node, ast.Trigger) else node.body:
        with game.attempt():
            inner = Scope(game, scope.origin, scope.within, outer=scope)
            override, bound = _clause(inner, line, stands=True)
            assert override.hook is not None
            captured = [code for code, _ in inner.captured]
            entry: tuple[c.Expr | int, ...] = (
                override.hook,
                override.index,
                source,
                you,
                ends,
                bound,
                *captured,
            )
            body.append(ops.act(c.Op.ATTACH, *entry, site=scope.site(line.span)))
    return body


@frozen
class _Head:
    """A clause, boiled down to what it does and to which uses of what."""

    verb: str
    stage: Stage
    name: ast.Name
    arguments: tuple[ast.Expr, ...]
    amount: ast.Expr | None = None
    bound: ast.Expr | None = None
    reason: ast.Text | None = None


def _head(scope: Scope, node: ast.Node) -> _Head:
    match node:
        case ast.Trigger():
            return _Head(node.moment, Stage(node.moment), *patterns.split(scope, node.event))
        case ast.Set():
            return _Head("set", Stage.REPLACE, *patterns.split(scope, node.target), node.value)
        case ast.Add() | ast.Subtract():
            verb = "add" if isinstance(node, ast.Add) else "subtract"
            stage = Stage.ADD_BOUNDED if node.bound else Stage.ADD
            return _Head(verb, stage, *patterns.split(scope, node.target), node.amount, node.bound)
        case ast.Scale():
            return _Head(node.verb, Stage.SCALE, *patterns.split(scope, node.target), node.amount)
        case ast.Keep():
            stage = Stage.FLOOR if node.side == "at least" else Stage.CAP
            return _Head(node.side, stage, *patterns.split(scope, node.target), node.amount)
        case ast.Permit():
            name, arguments = patterns.split(scope, node.target)
            return _Head(node.verb, Stage.PERMIT, name, arguments, reason=node.reason)
        case ast.Grant() | ast.Strip():
            if node.keyword.text not in scope.game.keywords:
                raise scope.game.unknown("keyword", node.keyword, scope.game.keywords)
            verb = "allow" if isinstance(node, ast.Grant) else "forbid"
            return _Head(verb, Stage.PERMIT, node.keyword, (node.target,))
        case ast.Blank():
            return _Head(
                "forbid", Stage.PERMIT, ast.Name(node.span, rules.HAS_TEXT), (node.target,)
            )
    if isinstance(node, ast.Perform) and isinstance(node.call, ast.Name):
        if not steps.called(scope, node.call):
            raise mistake(
                "syntax", tr("{call} means nothing on its own", call=node.call.text), node.span
            )
    hint = tr("say when it happens, by putting it under before ...:, after ...: or setup:")
    raise mistake("misplaced", tr("only overrides and events can stand here"), node.span, hint)


def _target(scope: Scope, head: _Head, span: Span) -> RuleSymbol | StepSymbol:
    game, name = scope.game, head.name
    step, rule = game.steps.get(name.text), game.rules.get(name.text)
    is_event = head.stage in (Stage.INSTEAD, Stage.BEFORE, Stage.AFTER)
    found = step or rule
    if found is None and name.text in game.properties:
        hint = tr(
            "let the game read it through a rule, such as 'rule price(card) = cost of card', "
            "and override that rule"
        )
        raise mistake("not-a-rule", tr("{name} is not a rule", name=name.text), name.span, hint)
    if found is None:
        known = game.steps if is_event else [*game.rules, *game.steps]
        raise game.unknown("step" if is_event else "rule", name, known)
    watches = head.stage in (Stage.BEFORE, Stage.AFTER)
    if found.fixed and not watches and scope.origin.layer > p.Layer.RULEBOOK:
        message = tr(
            "{name} is fixed ({place}), and cannot be overridden", name=name.text, place=found.span
        )
        raise mistake("fixed", message, name.span, game.sense(found.span))
    if step and is_event:
        if not watches:
            scope.note_call(step.name, name.span)
        return step
    if step and step.permitted and step.required and head.stage is Stage.PERMIT:
        return step.required if head.verb == "require" else step.permitted
    if rule is None or is_event or head.verb == "require":
        hint = (
            tr("write before, after or instead of")
            if step
            else tr("write set, add, allow or forbid")
        )
        if step and step.sort == "action":
            hint = tr("write forbid, require, before, after or instead of")
        message = tr("'{verb}' does not apply to {name}", verb=head.verb, name=name.text)
        raise mistake("wrong-override", message, span, hint)
    result = rules.result_of(game, rule, name.span)
    suits = {Stage.REPLACE: True, Stage.PERMIT: result == YES_OR_NO}.get(
        head.stage, result == NUMBER
    )
    if not suits and not (head.stage is Stage.ADD and isinstance(result, Many)):
        hint = tr("write allow or forbid") if result == YES_OR_NO else tr("write set ... to ...")
        message = tr(
            "{name} is {result}, so '{verb}' does not apply to it",
            name=name.text,
            result=result,
            verb=head.verb,
        )
        raise mistake("wrong-override", message, span, hint)
    return rule


def _clause(
    scope: Scope, node: ast.Node, *, stands: bool, anywhere: bool = False
) -> tuple[Override, c.Expr]:
    """Checks a clause, and gives the piece that it is bound to as well.

    One that `stands` is in force through entries. But if it may work from `anywhere`, and speaks of
    its own card, it is found through that card instead.
    """
    game, origin, span = scope.game, scope.origin, node.span
    condition = node.condition if isinstance(node, ast.Guarded | ast.Trigger) else None
    node = node.statement if isinstance(node, ast.Guarded) else node
    once = isinstance(node, ast.Trigger) and node.once is not None
    if once and scope.outer is None:
        raise mistake("misplaced", tr("'once' delays an effect, so it belongs inside one"), span)
    source, you = scope.locals.new(), scope.locals.new()
    if stands and scope.outer is None:
        scope.names["you"] = Value(PLAYER, you)
        if origin.army is None:
            scope.names["this"] = Value(this_type(game, origin), source)
    head = _head(scope, node)
    target = _target(scope, head, span)
    probe = scope.inner()
    slots = probe.take(target.parameters, span)
    if stands and scope.outer is None and origin.army is None and game.has_neutral_pieces:
        scope.names["you"] = Value(PLAYER, _you_of_a_card(scope, you, target, slots, span))
    if not stands and "you" in probe.names:
        scope.names["you"] = probe.names["you"]
    pattern = patterns.match(scope, head.name, head.arguments, target.parameters, slots)
    for position, argument in pattern.in_play.items():
        whereabouts.note_clause(game, target, head.stage, position, argument)
    if head.stage is Stage.AFTER and target.result:
        slots.append(scope.locals.new())
        scope.names.setdefault("result", Value(target.result, slots[-1]))
    tests = list(pattern.tests)
    if scope.outer is None:
        tests.append(text_works(game, origin, source))
    with game.attempt():
        tests += [expressions.condition(scope, condition)] if condition else []
    effect = _effect(scope, node, head, target)
    bound = expressions.number(scope, head.bound) if head.bound else None
    if stands and scope.outer is None and _needs_you(scope, you, [*tests, bound], effect):
        tests.insert(0, ops.exists(you))
    parameters = [source, you, *slots, *(local for _, local in scope.captured)]

    def function(value: c.Expr, *, gives_list: bool = False) -> int:
        built = scope.function(parameters, span, value, gives_list=gives_list)
        return assembly.add(game.out.functions, built)

    action = None
    if isinstance(effect, list):
        action = assembly.add(game.out.procedures, scope.procedure(parameters, span, effect))
    elif effect:
        action = function(effect.code, gives_list=isinstance(effect.type, Many))
    own = pattern.own if anywhere else None
    narrowing = sum(test != ops.YES for test in pattern.tests)
    reason = messages.check(game, head.reason, target.parameters)
    described = p.Clause(
        target.index,
        head.verb,
        origin.layer,
        origin.label,
        origin.card,
        reason,
        span,
        game.sense(span),
    )
    override = Override(
        index=assembly.add(game.out.clauses, described),
        verb=head.verb,
        stage=head.stage,
        origin=origin,
        applies=function(ops.all_of(tests)),
        action=action,
        bound=function(bound) if bound else None,
        own=own,
        hook=game.out.hook((target, head.stage)) if stands and own is None else None,
        captured=len(scope.captured),
        once=once,
        unconditional=not condition and narrowing == (own is not None) and not scope.outer,
        span=span,
    )
    target.overrides.append(override)
    return override, pattern.bound or ops.NOTHING


def _you_of_a_card(
    scope: Scope, you: c.Local, target: RuleSymbol | StepSymbol, slots: list[c.Local], span: Span
) -> c.Expr:
    """On a card that is nobody's, `you` is the player whom the rule or the event is about."""
    if target.parameters and target.parameters[0].type == PLAYER:
        return ops.conditional(ops.exists(you), you, slots[0])
    return scope.somebody(you, span)


def _needs_you(
    scope: Scope, you: c.Local, parts: list[c.Expr | None], effect: Statements | Value | None
) -> bool:
    """Whether a clause makes no sense without a controller, and so must wait for one."""
    code = [*parts, *([effect.code] if isinstance(effect, Value) else effect or ())]
    found = nodes(each for each in code if each and scope.game.has_neutral_pieces)
    return any(isinstance(each, c.Present) and each.value == you for each in found)


def _effect(
    scope: Scope, node: ast.Node, head: _Head, target: RuleSymbol | StepSymbol
) -> Statements | Value | None:
    if isinstance(node, ast.Trigger):
        gives: Type | None = target.result if head.stage is Stage.INSTEAD else None
        body = statements.block(evolve(scope, gives=gives), node.body)
        return [*body, c.Return(steps.default_result(gives))]
    if head.amount is None:
        return None
    assert target.result
    wanted = target.result
    if head.verb == "divide" and expressions.number(scope, head.amount) == ops.ZERO:
        raise mistake("division-by-zero", tr("this divides by zero"), head.amount.span)
    return expressions.typed(scope, head.amount, wanted)
