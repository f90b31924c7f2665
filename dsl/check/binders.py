"""Checks binders (`card in your hand where ...`) and parameters. A name can give its own type."""

from collections.abc import Sequence

from dsl import ast, limits
from dsl import code as c
from dsl.check import expressions, selectors, streams
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.values import Stream, Value
from dsl.diagnostics import Span, mistake
from dsl.program import Parameter
from dsl.types import CARD_NAME, NUMBER, PLAYER, YES_OR_NO, Piece, Type, fits
from dsl.words import tr


def named_type(game: Game, node: ast.Name | ast.YesOrNo) -> Type:
    if isinstance(node, ast.YesOrNo):
        return YES_OR_NO
    if node.text in ("number", "name"):
        return NUMBER if node.text == "number" else CARD_NAME
    if node.text.lower() not in game.types:
        known = [getattr(of, "name", name) for name, of in game.types.items()]
        raise game.unknown("type", node, ["number", "player", *known])
    return game.types[node.text.lower()]


def stated_type(game: Game, binder: ast.Binder) -> Type | None:
    if binder.type:
        return named_type(game, binder.type)
    return game.types.get(binder.name.text.lower()) or game.types.get(binder.name.stem.lower())


def is_opponent(game: Game, binder: ast.Binder) -> bool:
    return binder.name.stem == "opponent" and stated_type(game, binder) in (None, PLAYER)


def required_type(game: Game, binder: ast.Binder) -> Type:
    if of := stated_type(game, binder):
        return of
    if is_opponent(game, binder):
        return PLAYER
    error = game.unknown("type", binder.name, game.types)
    if error.diagnostic and not error.diagnostic.hint:
        name = binder.name.text
        hint = tr("name it after its type, or write {name}: number, or {name} in ...", name=name)
        raise mistake(
            "unknown-type", tr("it is not clear what {name} is", name=name), binder.name.span, hint
        )
    raise error


def parameters(game: Game, binders: Sequence[ast.Binder]) -> tuple[Parameter, ...]:
    """The parameters of a rule or a step, which its callers supply."""
    for binder in binders:
        if extra := binder.domain or binder.where:
            message = tr("only an action's parameters say where they come from")
            raise mistake("misplaced", message, extra.span)
    check_distinct(binders)
    return tuple(Parameter(each.name.text, required_type(game, each)) for each in binders)


def check_distinct(binders: Sequence[ast.Binder]) -> None:
    if len(binders) > limits.PARAMETERS:
        message = tr("there may be at most {limit} parameters", limit=limits.PARAMETERS)
        raise mistake("too-large", message, binders[limits.PARAMETERS].span)
    names = [binder.name.text for binder in binders]
    for position, binder in enumerate(binders):
        if binder.name.text in names[:position]:
            message = tr("two parameters are called {binder}", binder=binder.name.text)
            raise mistake("duplicate", message, binder.name.span)


def candidates(scope: Scope, binder: ast.Binder) -> Stream:
    """What the binder ranges over, before its `where`."""
    if binder.domain is None and is_opponent(scope.game, binder):
        return selectors.opponents(scope, scope.you(binder.span))
    if binder.domain is None:
        return selectors.every(scope, required_type(scope.game, binder), binder.span)
    stream = expressions.collection(scope, binder.domain)
    stated = stated_type(scope.game, binder)
    if stated and not fits(stream.element, stated):
        raise expressions.wrong_type(scope, binder.domain.span, stream.type, stated)
    if isinstance(stated, Piece):
        return selectors.of_kind(scope, stream, stated, binder.name.span)
    return stream


def domain(scope: Scope, binder: ast.Binder) -> Stream:
    stream = candidates(scope, binder)
    return restrict(scope, stream, binder.where, binder.name.text) if binder.where else stream


def one_of(scope: Scope, stream: Stream, name: str | None, span: Span) -> tuple[Scope, c.Local]:
    """A scope in which `it`, and `name`, is an element of the stream."""
    # A condition is repeated for each zone that it ranges over, so nested ones multiply.
    if sum("it" in each.names for each in scope.chain()) >= limits.QUANTIFIERS:
        message = tr(
            "more than {limit} filters and quantifiers are inside one another",
            limit=limits.QUANTIFIERS,
        )
        raise mistake(
            "too-deep", message, span, tr("give a part of it a name, as a rule or a step")
        )
    item = scope.locals.new()
    inner = scope.inner(it=Value(stream.element, item))
    if name:
        inner.names[name] = inner.names["it"]
    return inner, item


def restrict(scope: Scope, stream: Stream, where: ast.Expr, name: str | None) -> Stream:
    inner, item = one_of(scope, stream, name, where.span)
    return streams.where(stream, item, expressions.condition(inner, where))
