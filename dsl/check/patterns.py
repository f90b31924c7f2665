"""Checks which uses of a rule, or which events, a clause speaks of.

In `power of this`, `attack(piece, enemy pieces)` and the like, an argument is one of: a fresh name,
which stands for anything of its type; one value; or a collection, for any of its members. The
arguments left out stand for anything, under the names that the rule gave them.
"""

from collections.abc import Sequence

from attrs import Factory, define, evolve

from dsl import ast, ops
from dsl import code as c
from dsl.check import access, expressions, selectors, streams
from dsl.check.scope import Scope
from dsl.check.values import Stream, Value
from dsl.diagnostics import mistake
from dsl.program import Parameter
from dsl.types import PLAYER, Maybe, Piece, definite, fits
from dsl.words import tr


@define
class Pattern:
    """`own` is the position of `this`; `bound`, the one piece that a lasting effect is on.
    `in_play` has the arguments that are collections of pieces in play, by position."""

    tests: list[c.Expr] = Factory(list)
    own: int | None = None
    bound: c.Expr | None = None
    in_play: dict[int, ast.Expr] = Factory(dict)


def split(scope: Scope, node: ast.Expr) -> tuple[ast.Name, tuple[ast.Expr, ...]]:
    """The rule or procedure named, and the arguments. A `where` belongs to the last but a place."""
    subject = node.collection if isinstance(node, ast.Filtered) else node
    parts = access.call_parts(access.plain(scope, subject))
    if parts is None or (isinstance(node, ast.Filtered) and not parts[1]):
        raise mistake(
            "not-a-rule", tr("a rule, an action or a phase must be named here"), node.span
        )
    name, arguments = parts
    if isinstance(node, ast.Filtered):
        arguments = (ast.Filtered(node.span, arguments[0], node.where), *arguments[1:])
    return name, arguments


def match(
    scope: Scope,
    name: ast.Name,
    nodes: Sequence[ast.Expr],
    parameters: Sequence[Parameter],
    slots: Sequence[c.Local],
) -> Pattern:
    """Binds the pattern's names in `scope`. A leading player may be left out."""
    if len(nodes) > len(parameters):
        takes = access.describe([each.type for each in parameters])
        raise mistake(
            "wrong-arguments", tr("{name} takes {takes}", name=name.text, takes=takes), name.span
        )
    skipped = int(
        0 < len(nodes) < len(parameters)
        and parameters[0].type == PLAYER
        and not _is_player(scope, nodes[0], parameters)
    )
    given = dict(enumerate(nodes, skipped))
    pattern = Pattern()
    for position, node in given.items():
        _argument(scope, pattern, node, parameters, position, slots[position])
    for position, (parameter, slot) in enumerate(zip(parameters, slots, strict=True)):
        if position not in given and parameter.name != "this":
            scope.names.setdefault(parameter.name, Value(parameter.type, slot))
    return pattern


def _fresh(scope: Scope, node: ast.Expr, parameters: Sequence[Parameter]) -> ast.Name | None:
    if isinstance(node, ast.Any):
        return node.name
    if isinstance(node, ast.Name) and not access.is_value(scope, node):
        if node.stem in scope.game.types or any(
            each.name in (node.text, node.stem) for each in parameters
        ):
            return node
    return None


def _is_player(scope: Scope, node: ast.Expr, parameters: Sequence[Parameter]) -> bool:
    if fresh := _fresh(scope, node, parameters):
        return (
            parameters[0].name in (fresh.text, fresh.stem)
            or scope.game.types.get(fresh.stem) == PLAYER
        )
    checked = expressions.check(scope, node)
    return fits(checked.element if isinstance(checked, Stream) else checked.type, PLAYER)


def _argument(
    scope: Scope,
    pattern: Pattern,
    node: ast.Expr,
    parameters: Sequence[Parameter],
    position: int,
    slot: c.Local,
) -> None:
    wanted = parameters[position].type
    if fresh := _fresh(scope, node, parameters):
        stated = scope.game.types.get(fresh.stem, wanted)
        if not fits(stated, wanted):
            raise expressions.wrong_type(scope, node.span, stated, wanted)
        if isinstance(stated, Piece) and isinstance(wanted, Piece):
            pattern.tests.append(
                selectors.is_of(scope, Value(wanted, slot), stated.kinds, node.span)
            )
            wanted = evolve(wanted, kinds=stated.kinds & wanted.kinds, name=stated.name)
        scope.names[fresh.text] = Value(wanted, slot)
        return
    # A lasting effect settles a single argument as it is made; a collection stays live.
    maker = scope.outer or scope
    checked = expressions.check(maker, node)
    if isinstance(checked, Stream):
        members = expressions.collection(scope, node) if scope.outer else checked
        if not fits(members.element, wanted):
            raise expressions.wrong_type(scope, node.span, members.type, wanted)
        if isinstance(members.element, Piece) and members.element.in_play:
            pattern.in_play[position] = node
        pattern.tests.append(streams.contains(scope.locals, members, Value(wanted, slot)))
        scope.names.setdefault(members.noun or parameters[position].name, Value(wanted, slot))
        return
    maybe = Maybe(wanted) if isinstance(checked.type, Maybe) else wanted
    code = expressions.convert(maker, checked, maybe, node.span).code
    if scope.outer and not isinstance(code, c.Const):
        if isinstance(definite(wanted), Piece) and pattern.bound is None:
            pattern.bound = code
        scope.captured.append((code, scope.locals.new()))
        code = scope.captured[-1][1]
    elif isinstance(node, ast.Name) and node.text == "this" and pattern.own is None:
        pattern.own = position
    pattern.tests.append(ops.equal(slot, code))
