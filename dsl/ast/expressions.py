"""Expressions, as written."""

from __future__ import annotations

from attrs import frozen

from dsl.diagnostics import Span


@frozen
class Node:
    span: Span


@frozen
class Expr(Node):
    """Anything that has a value."""


@frozen
class Name(Expr):
    text: str

    @property
    def stem(self) -> str:
        """Without a number at its end: `card_2` is a card, as `card` is."""
        stem, _, number = self.text.rpartition("_")
        return stem if stem and number.isdigit() else self.text


@frozen
class Number(Expr):
    value: int


@frozen
class Text(Expr):
    """Words in quotes: a message, or the name of a card or an army."""

    text: str


@frozen
class YesOrNo(Node):
    """The type `yes or no`."""


@frozen
class Binder(Node):
    """Names one of many: `unit in your hand where ...`."""

    name: Name
    type: Name | YesOrNo | None
    domain: Expr | None
    where: Expr | None


@frozen
class Range(Expr):
    low: Expr
    high: Expr


@frozen
class Group(Expr):
    inner: Expr


@frozen
class Listing(Expr):
    items: tuple[Expr, ...]


@frozen
class Call(Expr):
    name: Name
    arguments: tuple[Expr, ...]


@frozen
class Of(Expr):
    name: Name
    subject: Expr


@frozen
class At(Expr):
    subject: Expr
    place: Expr


@frozen
class Your(Expr):
    subject: Name | Call


@frozen
class Any(Expr):
    name: Name


@frozen
class Among(Expr):
    """`units in your hand`"""

    sort: Name | Text
    collection: Expr


@frozen
class Filtered(Expr):
    collection: Expr
    where: Expr


@frozen
class Extreme(Expr):
    """`players with the highest score`"""

    collection: Expr
    end: str
    measure: Name


@frozen
class Negative(Expr):
    operand: Expr


@frozen
class Arithmetic(Expr):
    left: Expr
    operator: str
    right: Expr


@frozen
class Logic(Expr):
    left: Expr
    operator: str
    right: Expr


@frozen
class Not(Expr):
    operand: Expr


@frozen
class Test(Expr):
    """A statement about a subject. With none written, it is about the one before."""

    subject: Expr | None
    verb: str


@frozen
class Comparison(Test):
    right: Expr


@frozen
class FaceTest(Test):
    """`is face up`"""


@frozen
class TraitTest(Test):
    """`is a Card`, `has FLYING`"""

    trait: Name


@frozen
class Exists(Expr):
    quantifier: str
    binder: Binder


@frozen
class ExistsNamed(Expr):
    """`there is no "Wolf" in your hand`"""

    quantifier: str
    card: Text
    collection: Expr | None


@frozen
class Every(Expr):
    binder: Binder
    condition: Expr


@frozen
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr
