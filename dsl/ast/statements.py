"""Statements and overrides, as written."""

from __future__ import annotations

from attrs import frozen

from dsl.ast.expressions import Binder, Call, Expr, Name, Node, Text


@frozen
class Statement(Node):
    """A line, with the lines indented under it."""


@frozen
class Guarded(Statement):
    statement: Statement
    condition: Expr


@frozen
class If(Statement):
    condition: Expr
    body: Block


@frozen
class Otherwise(Statement):
    condition: Expr | None
    body: Block


@frozen
class ForEach(Statement):
    binder: Binder
    body: Block


@frozen
class Repeat(Statement):
    times: Expr | None
    body: Block


@frozen
class While(Statement):
    condition: Expr
    body: Block


@frozen
class EachPlayer(Statement):
    first: Expr | None
    body: Block


@frozen
class TakeTurns(Statement):
    first: Expr | None
    until: Expr | None
    body: Block


@frozen
class As(Statement):
    player: Expr
    body: Block


@frozen
class May(Statement):
    player: Expr
    body: Block


@frozen
class Trigger(Statement):
    once: str | None
    moment: str
    event: Expr
    condition: Expr | None
    body: Block


@frozen
class Lasting(Statement):
    until: str
    phase: Name
    body: Block


@frozen
class Permanent(Statement):
    body: Block


@frozen
class Perform(Statement):
    call: Expr


@frozen
class Let(Statement):
    name: Name
    value: Expr


@frozen
class Give(Statement):
    value: Expr


@frozen
class Stop(Statement):
    word: str


@frozen
class EndPhase(Statement):
    phase: Name


@frozen
class Say(Statement):
    text: Text


@frozen
class Gain(Statement):
    holder: Expr | None
    verb: str
    amount: Expr
    variable: Name


@frozen
class Win(Statement):
    winners: Expr


@frozen
class Drawn(Statement):
    """`the game is drawn`"""


@frozen
class Score(Statement):
    amount: Expr


@frozen
class Eliminate(Statement):
    players: Expr


@frozen
class Needs(Statement):
    condition: Expr
    reason: Text | None


@frozen
class Costs(Statement):
    amount: Expr
    variable: Name


@frozen
class Quota(Statement):
    """`once per turn`, `up to 3 times per turn`"""

    times: Expr | None
    phase: Name


@frozen
class Move(Statement):
    pieces: Expr
    face_down: str | None
    position: str
    zone: Expr


@frozen
class Draw(Statement):
    count: Expr | None
    source: Expr
    zone: Expr
    name: Name | None


@frozen
class Swap(Statement):
    first: Expr
    second: Expr


@frozen
class Shuffle(Statement):
    zone: Expr


@frozen
class Flip(Statement):
    verb: str
    pieces: Expr


@frozen
class Reveal(Statement):
    pieces: Expr


@frozen
class Look(Statement):
    player: Expr | None
    pieces: Expr


@frozen
class TakeControl(Statement):
    player: Expr
    pieces: Expr


@frozen
class CopyOf(Node):
    piece: Name


@frozen
class Create(Statement):
    originals: tuple[Name | Text | CopyOf, ...]
    face_down: str | None
    zone: Expr
    owner: Expr | None
    name: Name | None


@frozen
class Remove(Statement):
    pieces: Expr


@frozen
class Choose(Statement):
    player: Expr | None
    verb: str
    binder: Binder
    automatic: str | None


@frozen
class Pick(Statement):
    binder: Binder


@frozen
class Menu(Statement):
    how_many: str
    actions: tuple[Name | Call, ...]
    automatic: str | None


@frozen
class LimitedMenu(Statement):
    times: Expr
    actions: tuple[Name | Call, ...]
    automatic: str | None


@frozen
class OptionalMenu(Statement):
    player: Expr
    actions: tuple[Name | Call, ...]


@frozen
class Set(Statement):
    """Changes a variable inside a procedure, and replaces a rule's value elsewhere."""

    target: Expr
    value: Expr


@frozen
class Add(Statement):
    amount: Expr
    target: Expr
    bound: Expr | None


@frozen
class Subtract(Statement):
    amount: Expr
    target: Expr
    bound: Expr | None


@frozen
class Scale(Statement):
    verb: str
    target: Expr
    amount: Expr


@frozen
class Keep(Statement):
    target: Expr
    side: str
    amount: Expr


@frozen
class Permit(Statement):
    verb: str
    target: Expr
    reason: Text | None


@frozen
class Grant(Statement):
    keyword: Name
    target: Expr


@frozen
class Strip(Statement):
    keyword: Name
    target: Expr


@frozen
class Blank(Statement):
    target: Expr


Block = tuple[Statement, ...]
