"""Has Lark parse a block, and turns its tree into the syntax tree by the grammar's naming rules."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from lark import Token

from dsl import ast, limits
from dsl.diagnostics import Span
from dsl.syntax.advice import too_deep
from dsl.syntax.grammar import grammar
from dsl.syntax.reader import Lexeme


def build(lexemes: Sequence[Lexeme]) -> ast.Node:
    feed = grammar().begin().parser_state.feed_token
    for terminal, text, span in lexemes:
        feed(Token(terminal, text, 0, span.line, span.column, span.end_line, span.end_column, 0))
    node: ast.Node = _convert(feed(Token("$END", ""), True), lexemes[0].span.file, 0)
    return node


@cache
def _node_class(name: str) -> Any:
    return getattr(ast, name.title().replace("_", ""))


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
    return _node_class(name)(span, *[_convert(child, file, depth + 1) for child in item.children])


def _span(place: Any, file: str) -> Span:
    return Span(file, place.line, place.column, place.end_line, place.end_column)


def _leaf(token: Token, span: Span) -> ast.Expr:
    if token.type == "INT":
        return ast.Number(span, int(token))
    return ast.Text(span, str(token)) if token.type == "STRING" else ast.Name(span, str(token))
