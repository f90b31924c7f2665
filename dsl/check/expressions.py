"""Checks expressions, and converts their values to the types that their places call for."""

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl.check import access, conditions, streams
from dsl.check.scope import Scope
from dsl.check.secrets import with_secrecy
from dsl.check.values import Checked, Stream, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.types import (
    NOTHING,
    NUMBER,
    PLAYER,
    YES_OR_NO,
    Many,
    Maybe,
    Piece,
    Type,
    common,
    definite,
    fits,
    optional,
)
from dsl.words import tr


def check(scope: Scope, node: ast.Expr) -> Checked:
    scope.locals.count_part(node.span)
    match node:
        case ast.Number():
            return Value(NUMBER, c.Const(node.value))
        case ast.Group():
            return check(scope, node.inner)
        case ast.Negative():
            negated = ops.binary("-", 0, number(scope, node.operand), scope.site(node.span))
            return Value(NUMBER, negated)
        case ast.Arithmetic():
            left, right = both(scope, node.left, node.right, NUMBER)
            if node.operator == "/" and right == ops.ZERO:
                raise mistake("division-by-zero", tr("this divides by zero"), node.span)
            return Value(NUMBER, ops.binary(node.operator, left, right, scope.site(node.span)))
        case ast.Range():
            low, high = both(scope, node.low, node.high, NUMBER)
            stop = ops.binary("+", high, 1, scope.site(node.span))
            return evolve(streams.counting(scope.locals, NUMBER, low, stop), short=False)
        case ast.Listing():
            return _listing(scope, node)
        case ast.Conditional():
            return _conditional(scope, node)
        case ast.Logic() | ast.Not() | ast.Test() | ast.Exists() | ast.ExistsNamed() | ast.Every():
            return Value(YES_OR_NO, conditions.check(scope, node))
    return access.check(scope, node)


def wrong_type(scope: Scope, span: Span, found: Type, wanted: Type | str) -> Mistake:
    hint = None
    if isinstance(found, Many) and isinstance(wanted, Type):
        if wanted == NUMBER:
            hint = tr("write sum of ..., or number of ...")
        elif fits(found.element, wanted):
            hint = tr("choose one, or write first of ...")
        elif wanted == YES_OR_NO:
            hint = tr("to join collections, write [one, other]; to test one: ... is not empty")
    elif wanted == NUMBER and getattr(definite(found), "columns", False):
        hint = tr("write: {words}", words="ahead(space, 3) / column of space")
    elif wanted == YES_OR_NO:
        hint = tr("compare it with something; for one of several values, write: ... is in [1, 2]")
    text = scope.game.excerpt(span)
    return mistake(
        "wrong-type",
        tr("{text} is {found}, where {wanted} is needed", text=text, found=found, wanted=wanted),
        span,
        hint,
    )


def narrowed(scope: Scope, checked: Checked) -> Checked:
    """The one piece that a card's name stands for. Anything else is left as it is."""
    if isinstance(checked, Stream) and checked.single:
        first = streams.end_of(scope.locals, checked, last=False, otherwise=ops.NOTHING)
        return Value(optional(checked.element), first)
    return checked


def convert(scope: Scope, checked: Checked, wanted: Type, span: Span) -> Value:
    """`checked` as a `wanted`. A collection is stored as a list."""
    if isinstance(wanted, Many):
        stream = as_stream(scope, checked, span)
        if not fits(stream.type, wanted):
            raise wrong_type(scope, span, checked.type, wanted)
        return Value(stream.type, streams.stored(scope.locals, stream, scope.site(span)))
    value = narrowed(scope, checked)
    if isinstance(value, Stream) or not fits(value.type, wanted):
        raise wrong_type(scope, span, value.type, wanted)
    if isinstance(value.type, Maybe) and not isinstance(wanted, Maybe):
        return Value(value.type.inner, c.Present(value.code, scope.site(span)))
    return value


def as_stream(scope: Scope, checked: Checked, span: Span) -> Stream:
    """One value is a collection of one, or of none if it is nothing."""
    if isinstance(checked, Stream):
        return checked
    if checked.type == NOTHING:
        raise wrong_type(scope, span, NOTHING, tr("a collection"))
    return streams.listing(scope.locals, definite(checked.type), [checked], c.NO_SITE)


def typed(scope: Scope, node: ast.Expr, wanted: Type) -> Value:
    return convert(scope, check(scope, node), wanted, node.span)


def to_be_named(scope: Scope, node: ast.Expr) -> Value:
    """A value of whatever type it has, to be given a name. A bare `nothing` has no type."""
    checked = narrowed(scope, check(scope, node))
    if checked.type == NOTHING:
        raise wrong_type(scope, node.span, NOTHING, tr("a value"))
    return convert(scope, checked, checked.type, node.span)


def number(scope: Scope, node: ast.Expr) -> c.Expr:
    return typed(scope, node, NUMBER).code


def condition(scope: Scope, node: ast.Expr) -> c.Expr:
    return typed(scope, node, YES_OR_NO).code


def player(scope: Scope, node: ast.Expr | None, span: Span) -> c.Expr:
    """The player named, or else `you`."""
    return scope.you(span) if node is None else typed(scope, node, PLAYER).code


def collection(scope: Scope, node: ast.Expr) -> Stream:
    checked = check(scope, node)
    if not isinstance(checked, Stream):
        raise wrong_type(scope, node.span, checked.type, tr("a collection"))
    return checked


def one_or_many(scope: Scope, node: ast.Expr, wanted: Type) -> Checked:
    checked = narrowed(scope, check(scope, node))
    if not fits(checked.element if isinstance(checked, Stream) else checked.type, wanted):
        raise wrong_type(scope, node.span, checked.type, wanted)
    return checked


def both(scope: Scope, first: ast.Expr, second: ast.Expr, wanted: Type) -> tuple[c.Expr, c.Expr]:
    """Checks two operands, so that a mistake in the first does not hide one in the second."""
    codes = []
    for node in (first, second):
        with scope.game.attempt():
            codes.append(typed(scope, node, wanted).code)
    if len(codes) < 2:
        raise Mistake
    return codes[0], codes[1]


def constant(scope: Scope, node: ast.Expr, wanted: Type) -> int:
    code = typed(scope, node, wanted).code
    if not isinstance(code, c.Const):
        raise mistake("not-constant", tr("this must be known before the game starts"), node.span)
    return code.value


def public(of: Type) -> Type:
    """`of`, without what it says of one routine's parameters."""
    if isinstance(of, Many):
        return Many(public(of.element))
    return with_secrecy(of, None) if isinstance(definite(of), Piece) else of


def _listing(scope: Scope, node: ast.Listing) -> Stream:
    items = [narrowed(scope, check(scope, item)) for item in node.items]
    types = [item.element if isinstance(item, Stream) else definite(item.type) for item in items]
    element = types[0]
    for of, item in zip(types, node.items, strict=True):
        shared = common(element, of)
        if shared is None or of == NOTHING:
            raise wrong_type(scope, item.span, of, tr("a value like the others in the list"))
        element = shared
    return streams.listing(scope.locals, element, items, scope.site(node.span))


def _conditional(scope: Scope, node: ast.Conditional) -> Checked:
    test = condition(scope, node.condition)
    then = narrowed(scope, check(scope, node.then))
    otherwise = narrowed(scope, check(scope, node.otherwise))
    shared = common(then.type, otherwise.type)
    if shared is None:
        raise wrong_type(scope, node.otherwise.span, otherwise.type, then.type)
    first = convert(scope, then, shared, node.then.span).code
    second = convert(scope, otherwise, shared, node.otherwise.span).code
    if not isinstance(shared, Many):
        return Value(shared, ops.conditional(test, first, second))
    result = scope.locals.new(is_list=True)
    fill = ops.when(test, [c.Assign(result.slot, first)], [c.Assign(result.slot, second)])
    return streams.over(scope.locals, shared.element, ops.do(fill, result))
