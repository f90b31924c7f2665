"""Looks into, and tidies, the statements that phrases are made of."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import Any

import attrs
from attrs import evolve

from dsl import ast
from dsl.trees import children, rebuild, walk

_DECLARING = (ast.Choose, ast.Pick, ast.Let, ast.Draw, ast.Create)


def shape(value: object) -> object:
    """The tree without its places."""
    if isinstance(value, ast.Node):
        return (type(value), *(shape(getattr(value, each.name)) for each in fields(value)))
    return tuple(map(shape, value)) if isinstance(value, tuple | list) else value


def fields(node: ast.Node) -> Sequence[Any]:
    """All but its place."""
    found: Sequence[Any] = attrs.fields(type(node))
    return found[1:]


def conjuncts(condition: ast.Expr) -> list[ast.Expr]:
    if isinstance(condition, ast.Logic) and condition.operator == "and":
        return conjuncts(condition.left) + conjuncts(condition.right)
    return [condition]


def all_of(conditions: Sequence[ast.Expr]) -> ast.Expr | None:
    if not conditions:
        return None
    return reduce(lambda left, right: ast.Logic(left.span, left, "and", right), conditions)


def _bound_by(node: ast.Node) -> Iterator[str]:
    if isinstance(node, ast.Binder | ast.Any | ast.Let | ast.Draw | ast.Create) and node.name:
        yield node.name.text


def bound_names(node: ast.Node) -> set[str]:
    return {name for each in walk(node, ast.Node) for name in _bound_by(each)}


def names_in(nodes: Sequence[ast.Node]) -> set[str]:
    found = (each for node in nodes for each in walk(node, ast.Node))
    return {each.text for each in found if isinstance(each, ast.Name)}


def declared(statements: Sequence[ast.Node]) -> set[str]:
    """The names that these statements give to the lines after them."""
    lines = (each for each in statements if isinstance(each, _DECLARING))
    return {name for line in lines for name in bound_names(line)}


def out_of_reach(block: Sequence[ast.Node], local: set[str], known: set[str]) -> ast.Name | None:
    """The first use of a `local` name where nothing has given it."""
    for statement in block:
        parts = children(statement, ast.Node)
        inner = [] if isinstance(statement, ast.Guarded) else children(statement, ast.Statement)
        heading = [part for part in parts if not any(part is each for each in inner)]
        here = known.union(_bound_by(statement), *map(bound_names, heading))
        for node in (node for part in heading for node in walk(part, ast.Node)):
            if isinstance(node, ast.Name) and node.text in local and node.text not in here:
                return node
        if found := out_of_reach(inner, local, here):
            return found
        known = known | declared([statement])
    return None


def guarded(statement: ast.Node, condition: ast.Expr | None) -> ast.Node:
    """The clause, with one more condition."""
    if condition is None:
        return statement
    if isinstance(statement, ast.Guarded | ast.Trigger):
        both = [statement.condition, condition] if statement.condition else [condition]
        return evolve(statement, condition=all_of(both) or condition)
    if isinstance(statement, ast.Action):
        return evolve(statement, body=(ast.Needs(condition.span, condition, None), *statement.body))
    assert isinstance(statement, ast.Statement)
    return ast.Guarded(statement.span, statement, condition)


def pinned(node: Any) -> Any:
    """Makes `... any card if card is this` into `... this`, so that a card's text about itself
    works from the hand, and a lasting effect is tied to its piece."""
    if isinstance(node, ast.Expr):
        return node
    node = rebuild(node, ast.Node, pinned)
    if not isinstance(node, ast.Guarded | ast.Trigger) or node.condition is None:
        return node
    head = node.event if isinstance(node, ast.Trigger) else node.statement
    open_names = {each.name.text for each in walk(head, ast.Node) if isinstance(each, ast.Any)}
    tests = conjuncts(node.condition)
    for test in tests:
        match test:
            case ast.Comparison(subject=ast.Name(text=name), verb="is", right=value) if (
                name in open_names and _is_one_thing(value) and not names_in([value]) & open_names
            ):
                bare = node.statement if isinstance(node, ast.Guarded) else _unconditional(node)
                rest = all_of([each for each in tests if each is not test])
                return pinned(_replaced(guarded(bare, rest), name, value))
    return node


def _is_one_thing(value: ast.Expr) -> bool:
    """Any other bare name may be a quality, as in `card is yours`."""
    return not isinstance(value, ast.Name) or value.text == "this" or value.stem != value.text


def _unconditional(node: ast.Trigger) -> ast.Trigger:
    return evolve(node, condition=None)


def _replaced(node: Any, name: str, value: ast.Expr) -> Any:
    named = node.name if isinstance(node, ast.Any) else node
    if isinstance(named, ast.Name):
        return value if named.text == name else node
    return rebuild(node, ast.Node, lambda child: _replaced(child, name, value))


def futile(statements: Sequence[ast.Node]) -> ast.Node | None:
    """A part that plainly can never do anything: an amount of 0, or a test and its opposite."""
    for node in (each for statement in statements for each in walk(statement, ast.Node)):
        amount = node.amount if isinstance(node, ast.Add | ast.Subtract | ast.Gain) else None
        amount = node.times if isinstance(node, ast.Repeat) else amount
        if isinstance(amount, ast.Number) and amount.value == 0:
            return amount
        if isinstance(node, ast.Logic):
            tests = [each for each in conjuncts(node) if isinstance(each, ast.Test)]
            for first, second in combinations(tests, 2):
                opposite = second.verb == first.verb + " not" or first.verb == second.verb + " not"
                if opposite and shape(evolve(first, verb=second.verb)) == shape(second):
                    return second
    return None
