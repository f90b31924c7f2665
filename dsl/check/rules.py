"""Declares named rules and checks their rulebook values. A rule is checked when first used."""

from collections.abc import Sequence

from dsl import ast, limits, ops
from dsl import code as c
from dsl.check import binders, expressions, messages, secrets, streams, table, whereabouts
from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import KeywordSymbol, Origin, RuleSymbol, Signature
from dsl.check.values import Checked, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.program import Layer, Parameter
from dsl.types import YES_OR_NO, Many, Passed, Type
from dsl.words import tr

HAS_TEXT = "has_text"


def _symbol(
    game: Game, name: str, parameters: tuple[Parameter, ...], origin: Origin, span: Span, index: int
) -> RuleSymbol:
    function, base = game.out.reserve_function(), game.out.reserve_function()
    return RuleSymbol(name, index, parameters, origin, span, function, base)


def _named(
    game: Game, name: str, parameters: tuple[Parameter, ...], origin: Origin, span: Span
) -> RuleSymbol:
    rule = _symbol(game, name, parameters, origin, span, len(game.named))
    game.named.append(rule)
    game.rules[name] = rule
    return rule


def _signature(rule: RuleSymbol) -> Signature:
    types = tuple(each.type for each in rule.parameters)
    return Signature(types, lambda scope, given, span: use(scope, rule, given, span), rule.span)


def _settle(game: Game, rule: RuleSymbol, value: c.Expr) -> RuleSymbol:
    """Gives a yes-or-no rule of the language's own its base, which speaks of slot 0 and up."""
    scope = Scope(game, rule.origin, rule.name)
    game.out.functions[rule.base] = scope.function(scope.take(rule.parameters), rule.span, value)
    rule.result = YES_OR_NO
    return rule


def for_keyword(game: Game, name: ast.Name, origin: Origin) -> RuleSymbol:
    """Having a keyword is a rule, so that granting it is an override like any other."""
    return _named(game, name.text, (Parameter("piece", game.any_piece),), origin, name.span)


def for_action(
    game: Game, name: ast.Name, index: int, parameters: tuple[Parameter, ...], base: c.Expr
) -> RuleSymbol:
    origin = Origin(Layer.RULEBOOK, name.span.file)
    return _settle(game, _symbol(game, name.text, parameters, origin, name.span, index), base)


def declare(game: Game) -> None:
    assert game.linked.game
    heading = game.linked.game.span
    piece = (Parameter("piece", game.any_piece),)
    has_text = _named(game, HAS_TEXT, piece, Origin(Layer.RULEBOOK, heading.file), heading)
    game.declared["rule", HAS_TEXT] = heading
    game.built_in[HAS_TEXT] = [_signature(_settle(game, has_text, ops.YES))]
    for name, keyword in game.keywords.items():
        game.out.size.place = keyword.rule.span
        printed = [name in card.keywords for card in game.cards]
        lookup = game.out.table(("keyword", name), printed.__iter__)
        _settle(game, keyword.rule, c.Lookup(lookup, c.About(c.Fact.FACE, c.Local(0))))
    for node, origin in game.declarations(ast.Rule):
        with game.attempt(node.name):
            game.claim("rule", node.name.text, node.name.span)
            parameters = binders.parameters(game, node.parameters)
            rule = _named(game, node.name.text, parameters, origin, node.span)
            rule.node, rule.fixed = node, node.fixed is not None
            table.add_property(game, rule.name, _signature(rule))


def check_all(game: Game) -> None:
    for rule in game.rules.values():
        with game.attempt():
            result_of(game, rule, rule.span)


def result_of(game: Game, rule: RuleSymbol, used_at: Span) -> Type:
    if rule.result:
        return rule.result
    if rule.broken:
        raise Mistake
    at_work = game.at_work
    if rule.name in at_work:
        message = tr(
            "this rule is endless: {names} would be worked out for ever",
            names=", ".join(at_work[at_work.index(rule.name) :]),
        )
        raise mistake("endless-rule", message, used_at)
    if len(at_work) >= limits.RULE_DEPTH:
        raise _too_deep(used_at)
    try:
        at_work.append(rule.name)
        rule.result = _check_base(game, rule)
    finally:
        at_work.pop()
        rule.broken = rule.result is None
    return rule.result


def _too_deep(span: Span) -> Mistake:
    message = tr("more than {limit} rules depend on one another here", limit=limits.RULE_DEPTH)
    return mistake("too-deep", message, span)


def _check_base(game: Game, rule: RuleSymbol) -> Type:
    node = rule.node
    assert node
    scope = Scope(game, rule.origin, rule.name, Eye.YOURS, in_rule=True)
    parameters = scope.take(rule.parameters, rule.span)
    value = expressions.to_be_named(scope, node.value)
    is_list = isinstance(value.type, Many)
    game.out.functions[rule.base] = scope.function(
        parameters, node.span, value.code, gives_list=is_list
    )
    with game.attempt():
        if node.reason and value.type != YES_OR_NO:
            message = tr("only a rule that is yes or no gives a reason for its no")
            raise mistake("misplaced", message, node.reason.span)
        rule.reason = messages.check(game, node.reason, rule.parameters)
    return expressions.public(value.type)


def use(scope: Scope, rule: RuleSymbol, given: Sequence[Checked], span: Span) -> Checked:
    result = result_of(scope.game, rule, span)
    if scope.in_rule:
        user = scope.game.rules[scope.within]
        user.depth = max(user.depth, rule.depth + 1)
        if user.depth > limits.RULE_DEPTH:
            raise _too_deep(span)
    arguments = []
    for position, each in enumerate(given):
        assert isinstance(each, Value)
        secrets.passing(scope, each.type, Passed(rule.name, position), span)
        whereabouts.note_question(scope, each.type, Passed(rule.name, position))
        arguments.append(each.code)
    secrets.consulting(scope, rule.name, span)
    scope.note_call(rule.name, span)
    call = c.Call(rule.function, tuple(arguments))
    if isinstance(result, Many):
        return streams.over(scope.locals, result.element, call)
    return Value(result, call)


def has(scope: Scope, keyword: KeywordSymbol, piece: Value, span: Span) -> c.Expr:
    secrets.face(scope, piece, span)
    return c.Call(keyword.rule.function, (piece.code,))
