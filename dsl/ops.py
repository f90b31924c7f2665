"""Builds expressions, working out at once whatever is constant."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from dsl import code as c
from dsl import limits
from dsl.types import NONE

YES = ONE = c.Const(1)
NO = ZERO = c.Const(0)
NOTHING = c.Const(NONE)

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "<<": operator.lshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def binary(sign: str, left: c.Expr | int, right: c.Expr | int, site: int = c.NO_SITE) -> c.Expr:
    left = c.Const(left) if isinstance(left, int) else left
    right = c.Const(right) if isinstance(right, int) else right
    if isinstance(left, c.Const) and isinstance(right, c.Const):
        if right.value or sign not in ("/", "%"):
            value = int(_OPERATORS[sign](left.value, right.value))
            if limits.SMALLEST_NUMBER <= value <= limits.LARGEST_NUMBER:
                return c.Const(value)
    elif (sign in ("+", "-") and right == ZERO) or (sign in ("*", "/") and right == ONE):
        return left
    elif sign == "+" and left == ZERO:
        return right
    return c.Binary(sign, left, right, site)


def offset(base: c.Expr | int, index: c.Expr, stride: int = 1) -> c.Expr:
    return binary("+", base, binary("*", index, stride))


def equal(left: c.Expr, right: c.Expr | int) -> c.Expr:
    return binary("==", left, right)


def exists(value: c.Expr) -> c.Expr:
    return binary("!=", value, NOTHING)


def unchecked(value: c.Expr) -> c.Expr:
    """`value`, for a use in which it may be nothing after all."""
    return value.value if isinstance(value, c.Present) else value


def negate(operand: c.Expr) -> c.Expr:
    if isinstance(operand, c.Const):
        return c.Const(int(not operand.value))
    if isinstance(operand, c.Binary) and operand.operator in _OPPOSITES:
        return c.Binary(_OPPOSITES[operand.operator], operand.left, operand.right)
    return operand.operand if isinstance(operand, c.Not) else c.Not(operand)


def logic(word: str, left: c.Expr, right: c.Expr) -> c.Expr:
    neutral = YES if word == "and" else NO
    if isinstance(left, c.Const):
        return right if left == neutral else left
    return left if right == neutral else c.Logic(word, left, right)


def all_of(conditions: Iterable[c.Expr]) -> c.Expr:
    start: c.Expr = YES
    return reduce(lambda left, right: logic("and", left, right), conditions, start)


def any_of(conditions: Iterable[c.Expr]) -> c.Expr:
    start: c.Expr = NO
    return reduce(lambda left, right: logic("or", left, right), conditions, start)


def conditional(condition: c.Expr, then: c.Expr, otherwise: c.Expr) -> c.Expr:
    if isinstance(condition, c.Const):
        return then if condition.value else otherwise
    return c.Conditional(condition, then, otherwise)


def when(
    condition: c.Expr, then: Sequence[c.Stmt], otherwise: Sequence[c.Stmt] = ()
) -> list[c.Stmt]:
    if isinstance(condition, c.Const):
        return list(then if condition.value else otherwise)
    return [c.If(condition, tuple(then), tuple(otherwise))] if then or otherwise else []


def do(body: Sequence[c.Stmt], value: c.Expr) -> c.Expr:
    return c.Do(tuple(body), value) if body else value


def act(op: c.Op, *arguments: c.Expr | int, site: int = c.NO_SITE) -> c.Stmt:
    values = tuple(c.Const(each) if isinstance(each, int) else each for each in arguments)
    return c.Act(op, values, site)
