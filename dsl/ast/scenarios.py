"""Scenarios, as written."""

from __future__ import annotations

from attrs import frozen

from dsl.ast.expressions import Expr, Name, Node, Text
from dsl.ast.statements import Statement


@frozen
class Seat(Node):
    name: Name
    army: Text | None


@frozen
class Seats(Node):
    seats: tuple[Seat, ...]


@frozen
class Given(Node):
    statement: Statement


@frozen
class GivenOption(Node):
    name: Name
    value: Expr


@frozen
class WhenBegins(Node):
    call: Expr


@frozen
class WhenGameBegins(Node):
    """Runs the set-up, and then play."""


@frozen
class WhenPlays(Node):
    player: Expr
    move: tuple[Expr, ...]


@frozen
class WhenChance(Node):
    outcomes: tuple[Expr, ...]


@frozen
class Then(Node):
    condition: Expr


@frozen
class ThenCan(Node):
    player: Expr
    move: tuple[Expr, ...]


@frozen
class ThenCannot(Node):
    player: Expr
    move: tuple[Expr, ...]
    because: Name | Text | None


@frozen
class ThenToMove(Node):
    player: Expr


@frozen
class ThenWins(Node):
    player: Expr


@frozen
class ThenScores(Node):
    player: Expr
    amount: Expr


@frozen
class ThenGame(Node):
    claim: str


@frozen
class Scenario(Node):
    title: Text
    steps: tuple[Node, ...]
