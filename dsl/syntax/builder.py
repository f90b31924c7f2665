"""Builds the syntax tree of a block, by the naming rules at the top of the grammar."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from dsl import ast, limits
from dsl.diagnostics import Span
from dsl.syntax.advice import too_deep
from dsl.syntax.grammar import grammar
from dsl.syntax.reader import Lexeme
from dsl.syntax.tables import Production

# What a symbol built, the position of its first lexeme, and how many nodes deep it is.
_Built = tuple[Any, int, int]


def build(lexemes: Sequence[Lexeme]) -> ast.Node:
    states, productions, start, end, _ = grammar().tables
    stack = [start]
    built: list[_Built] = []
    for position, (terminal, text, span) in enumerate([*lexemes, ("$END", "", lexemes[-1].span)]):
        while stack[-1] != end and (action := states[stack[-1]][terminal]) < 0:
            production = productions[~action]
            kept = len(built) - production.length
            if not (production.passes and production.length == 1 and production.children == [0]):
                built[kept:] = [_reduced(production, built[kept:], lexemes, position)]
            stack[kept + 1 :] = [states[stack[kept]][production.origin]]
        if stack[-1] != end:
            stack.append(action)
            built.append((_leaf(terminal, text, span), position, 0))
    node: ast.Node = built[0][0]
    return node


def _reduced(
    production: Production, symbols: list[_Built], lexemes: Sequence[Lexeme], end: int
) -> _Built:
    children: list[Any] = []
    for position in production.children:
        if position is None:
            children.append(None)
        elif position not in production.repeats:
            children.append(symbols[position][0])
        elif children:
            children += symbols[position][0]
        else:
            children = symbols[position][0]
    first = symbols[0][1] if symbols else end
    depth = max([each[2] for each in symbols], default=0)
    name = production.name
    if name.startswith("_"):
        return children, first, depth
    if name.endswith("_word") or (production.passes and len(children) == 1):
        return children[0], first, depth
    if name.endswith("_list"):
        return tuple(children), first, depth
    if name == "no_type":
        return None, first, depth
    start, last = lexemes[first].span, lexemes[end - 1].span
    span = Span(start.file, start.line, start.column, last.end_line, last.end_column)
    if depth > limits.NESTING:
        raise too_deep(span)
    return _node_class(name)(span, *children), first, depth + 1


@cache
def _node_class(name: str) -> Any:
    return getattr(ast, name.title().replace("_", ""))


def _leaf(terminal: str, text: str, span: Span) -> ast.Expr | str:
    if terminal == "NAME":
        return ast.Name(span, text)
    if terminal == "STRING":
        return ast.Text(span, text)
    return ast.Number(span, int(text)) if terminal == "INT" else text
