"""Checks what is yes or no: comparisons, tests, `and`, `or`, `not` and the quantifiers."""

from collections.abc import Callable

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl.check import access, binders, expressions, rules, selectors, steps, streams
from dsl.check.scope import Scope
from dsl.check.secrets import face
from dsl.check.values import Checked, Statements, Stream, Value
from dsl.diagnostics import mistake
from dsl.types import (
    ARMY,
    CARD_NAME,
    NUMBER,
    YES_OR_NO,
    Maybe,
    Piece,
    Values,
    common,
    definite,
    fits,
)
from dsl.words import tr

_ORDERINGS = {"is at least": ">=", "is at most": "<=", "is more than": ">", "is less than": "<"}


def check(scope: Scope, node: ast.Expr) -> c.Expr:
    match node:
        case ast.Logic():
            left, right = expressions.both(
                scope, node.left, _about(node.right, _last_subject(node.left)), YES_OR_NO
            )
            return ops.logic(node.operator, left, right)
        case ast.Not():
            return ops.negate(expressions.condition(scope, node.operand))
        case ast.Exists():
            found = streams.occupied(scope.locals, binders.domain(scope, node.binder))
            return found if node.quantifier == "there is a" else ops.negate(found)
        case ast.ExistsNamed():
            named = ast.Among(node.span, node.card, node.collection) if node.collection else None
            found = streams.occupied(
                scope.locals, expressions.collection(scope, named or node.card)
            )
            return found if node.quantifier == "there is a" else ops.negate(found)
        case ast.Every():
            domain = binders.domain(scope, node.binder)
            inner, item = binders.one_of(scope, domain, node.binder.name.text, node.span)
            broken = ops.negate(expressions.condition(inner, node.condition))
            return ops.negate(streams.occupied(scope.locals, streams.where(domain, item, broken)))
    assert isinstance(node, ast.Test)
    subject = node.subject or ast.Name(node.span, "it")
    if node.subject is None and not scope.knows("it"):
        raise mistake(
            "syntax", tr("it is not clear what '{verb}' speaks of", verb=node.verb), node.span
        )
    test = _test(scope, node, subject)
    return ops.negate(test) if {"not", "no"} & set(node.verb.split()) else test


def _last_subject(node: ast.Expr) -> ast.Expr | None:
    if isinstance(node, ast.Logic):
        return _last_subject(node.right) or _last_subject(node.left)
    return node.subject if isinstance(node, ast.Test) else None


def _about(node: ast.Expr, subject: ast.Expr | None) -> ast.Expr:
    """`node`, with `subject` put in if it starts with a test that has none."""
    if isinstance(node, ast.Logic):
        return evolve(node, left=_about(node.left, subject))
    if isinstance(node, ast.Test) and node.subject is None:
        return evolve(node, subject=subject)
    return node


def _test(scope: Scope, node: ast.Test, subject: ast.Expr) -> c.Expr:
    if isinstance(node, ast.Comparison) and steps.named_as_value(scope, subject):
        if node.verb in ("is", "is not") and getattr(node.right, "text", None) == "allowed":
            return steps.is_allowed(scope, subject)
    checked = expressions.check(scope, subject)
    if isinstance(node, ast.Comparison):
        return _comparison(scope, node, subject, checked)
    if isinstance(node, ast.FaceTest):
        down = int(node.verb == "is face down")
        return _of_piece(
            scope, subject, checked, lambda piece: ops.equal(c.About(c.Fact.DOWN, piece.code), down)
        )
    assert isinstance(node, ast.TraitTest)
    trait = node.trait
    if node.verb.startswith("is"):
        family = frozenset(scope.game.kind(trait).family)
        return _of_piece(
            scope, subject, checked, lambda piece: selectors.is_of(scope, piece, family, node.span)
        )
    if keyword := scope.game.keywords.get(trait.text):
        return _of_piece(
            scope, subject, checked, lambda piece: rules.has(scope, keyword, piece, node.span)
        )
    if not access.is_property(scope, trait) and trait.text.isupper():
        raise scope.game.unknown("keyword", trait, scope.game.keywords)
    return _predicate(scope, trait, [(checked, subject)])


def _of_piece(
    scope: Scope, node: ast.Expr, checked: Checked, test: Callable[[Value], c.Expr]
) -> c.Expr:
    """A test of one piece, which nothing does not pass."""
    piece = expressions.convert(scope, checked, Maybe(scope.game.any_piece), node.span)
    before: Statements = []
    kept = scope.locals.keep(piece.code, before)
    present = ops.exists(kept) if isinstance(piece.type, Maybe) else ops.YES
    return ops.do(before, ops.logic("and", present, test(Value(definite(piece.type), kept))))


def _predicate(scope: Scope, name: ast.Name, arguments: list[tuple[Checked, ast.Expr]]) -> c.Expr:
    result = access.apply(scope, name, [(each, node.span) for each, node in arguments], name.span)
    return expressions.convert(scope, result, YES_OR_NO, name.span).code


def _comparison(scope: Scope, node: ast.Comparison, subject: ast.Expr, left: Checked) -> c.Expr:
    verb, right = node.verb.replace(" not", ""), node.right
    if verb == "is" and isinstance(right, ast.Name) and access.is_predicate(scope, right):
        return _predicate(scope, right, [(left, subject)])
    if verb == "is adjacent to":
        other = expressions.check(scope, right)
        return _predicate(scope, ast.Name(node.span, "adjacent"), [(left, subject), (other, right)])
    if verb == "is in":
        return _membership(scope, subject, left, right)
    if verb == "is at":
        return _membership(scope, subject, left, access.pieces_at(right))
    value = expressions.narrowed(scope, left)
    if isinstance(value, Stream):
        hint = tr("write: every ... is ..., or: there is a ... where ..., or: number of ...")
        message = tr(
            "{text} is a collection, and cannot be compared", text=scope.game.excerpt(subject.span)
        )
        raise mistake("wrong-type", message, subject.span, hint)
    if verb in _ORDERINGS:
        of = definite(value.type)
        wanted = of if isinstance(of, Values) else NUMBER
        first = expressions.convert(scope, value, wanted, subject.span).code
        return ops.binary(_ORDERINGS[verb], first, expressions.typed(scope, right, wanted).code)
    if isinstance(right, ast.Text):
        return _is_named(scope, subject, value, right)
    other = expressions.narrowed(scope, expressions.check(scope, right))
    if isinstance(other, Stream) or common(value.type, other.type) is None:
        raise expressions.wrong_type(scope, right.span, other.type, definite(value.type))
    return ops.equal(ops.unchecked(value.code), ops.unchecked(other.code))


def _membership(scope: Scope, subject: ast.Expr, left: Checked, right: ast.Expr) -> c.Expr:
    stream = expressions.collection(scope, right)
    if isinstance(subject, ast.Text):
        return streams.occupied(scope.locals, selectors.named(scope, subject, stream))
    value = expressions.narrowed(scope, left)
    if isinstance(value, Stream) or not fits(value.type, stream.element):
        raise expressions.wrong_type(scope, subject.span, value.type, stream.element)
    return streams.contains(scope.locals, stream, value)


def _is_named(scope: Scope, subject: ast.Expr, value: Value, name: ast.Text) -> c.Expr:
    of = definite(value.type)
    if of == ARMY:
        return ops.equal(value.code, selectors.army(scope, name))
    if of != CARD_NAME and not isinstance(of, Piece):
        raise expressions.wrong_type(scope, subject.span, value.type, tr("a piece or an army"))
    wanted = selectors.card_name(scope, name)
    if of == CARD_NAME:
        return ops.equal(value.code, wanted)
    return _of_piece(
        scope,
        subject,
        value,
        lambda piece: ops.equal(selectors.name_of(scope, face(scope, piece, name.span)), wanted),
    )
