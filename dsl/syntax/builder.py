"""Turns Lark's tree into the syntax tree, by the naming rules at the top of the grammar."""

from typing import Any

from lark import Token, Tree

from dsl import ast, limits
from dsl.diagnostics import Span
from dsl.syntax.advice import too_deep


def build(tree: Tree[Token], file: str) -> ast.Node:
    node: ast.Node = _convert(tree, file, 0)
    return node


def _convert(item: Any, file: str, depth: int) -> Any:
    if item is None:
        return None
    if isinstance(item, Token):
        return _leaf(item, _span(item, file))
    name = str(item.data)
    if name == "no_type":
        return None
    if name.endswith("_word"):
        return str(item.children[0])
    if name.endswith("_list"):
        return tuple(_convert(child, file, depth) for child in item.children)
    span = _span(item.meta, file)
    if depth > limits.NESTING:
        raise too_deep(span)
    node_class = getattr(ast, name.title().replace("_", ""))
    return node_class(span, *(_convert(child, file, depth + 1) for child in item.children))


def _span(place: Any, file: str) -> Span:
    return Span(file, place.line, place.column, place.end_line, place.end_column)


def _leaf(token: Token, span: Span) -> ast.Expr:
    if token.type == "INT":
        return ast.Number(span, int(token))
    return ast.Text(span, str(token)) if token.type == "STRING" else ast.Name(span, str(token))
