"""What the names of a game stand for while it is being checked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import TYPE_CHECKING

from attrs import Factory, define, frozen

from dsl import ast
from dsl import code as c
from dsl.check.values import Checked
from dsl.diagnostics import Span
from dsl.program import Holder, Layer, Message, Parameter, Standing, Wording
from dsl.types import Type

if TYPE_CHECKING:
    from dsl.check.scope import Scope


@frozen
class Signature:
    """One way to use a property: `name(a, b)`, `name of a at b` and `your name` all look here.

    Fields, variables, zones, rules and the built-in properties are all Signatures.
    """

    parameters: tuple[Type, ...]
    build: Callable[[Scope, Sequence[Checked], Span], Checked]
    declared: Span | None = None


@frozen
class Origin:
    """Whose text is being checked. At most one of `card`, `keyword` and `army` is set."""

    layer: Layer
    label: str
    card: int | None = None
    keyword: str | None = None
    army: int | None = None


@frozen
class Holding:
    """A variable, a zone or a quota's counter, which each `of` has, or else the table."""

    node: ast.Variable | ast.Zone | ast.Quota
    holder: Holder
    of: Type | None
    origin: Origin


class Where(Enum):
    """What is known of the piece that a rule is asked about."""

    ELSEWHERE = "out of play"
    ANYWHERE = "perhaps in play"
    PAID_ELSEWHERE = "out of play, and the answer is an action's cost"
    PAID_ANYWHERE = "perhaps in play, and the answer is an action's cost"


class Stage(Enum):
    """The steps by which overrides make a value, and the moments of an event, each in order."""

    REPLACE = "replace"
    ADD = "add"
    ADD_BOUNDED = "add bounded"
    SCALE = "scale"
    FLOOR = "floor"
    CAP = "cap"
    PERMIT = "permit"
    INSTEAD = "instead of"
    BEFORE = "before"
    AFTER = "after"


@frozen
class Override:
    """A checked clause. Its routines take (source, you, the rule's arguments, what it captured).

    It is found through the argument at `own` if it speaks of `this`, through the entries of `hook`
    if it has one, and otherwise it always stands. `action` is a function for the amount, or the
    procedure of an event.
    """

    index: int
    verb: str
    stage: Stage
    origin: Origin
    applies: int
    action: int | None
    bound: int | None
    own: int | None
    hook: int | None
    captured: int
    once: bool
    unconditional: bool
    span: Span


@define(eq=False)
class RuleSymbol:
    """A value that can be overridden. `function` applies the overrides to `base`.
    `depth` counts the longest chain of rules that starts with this one."""

    name: str
    index: int
    parameters: tuple[Parameter, ...]
    origin: Origin
    span: Span
    function: int
    base: int
    fixed: bool = False
    node: ast.Rule | None = None
    result: Type | None = None
    reason: Message | None = None
    broken: bool = False
    depth: int = 1
    overrides: list[Override] = Factory(list)


@define(eq=False)
class StepSymbol:
    """A phase, step or action. `procedure` runs `prologue`, then `body` among its events."""

    name: str
    sort: str
    index: int
    parameters: tuple[Parameter, ...]
    origin: Origin
    span: Span
    procedure: int
    body: int
    node: ast.Procedure | ast.Action
    result: Type | None = None
    prologue: list[c.Stmt] = Factory(list)
    overrides: list[Override] = Factory(list)
    # What a phase does as it starts and ends, besides its events.
    clears: list[int] = Factory(list)
    endings: set[str] = Factory(set)
    # If it can be ended early: the procedure that winds up the phases under way inside it.
    winding_up: int | None = None
    # An action's permission and compulsion, the actions offered with it, and for each number of
    # given arguments, the procedure that lists its moves and their offer.
    permitted: RuleSymbol | None = None
    required: RuleSymbol | None = None
    companions: list[StepSymbol] = Factory(list)
    listings: dict[int, tuple[int, int]] = Factory(dict)

    @property
    def fixed(self) -> bool:
        return self.node.fixed is not None


@define(eq=False)
class KindSymbol:
    """`family` is this kind with all that are a sort of it."""

    name: str
    index: int
    back: int
    span: Span
    parent: KindSymbol | None
    family: set[int]
    fields: dict[str, Parameter] = Factory(dict)
    defaults: dict[str, int] = Factory(dict)
    starts_in: dict[Holder, int] = Factory(dict)


@define(eq=False)
class CardSymbol:
    name: str
    kind: int
    span: Span
    fields: dict[str, int] = Factory(dict)
    keywords: list[str] = Factory(list)
    lines: tuple[ast.Node, ...] = ()
    wordings: list[Wording] = Factory(list)
    print_only: bool = False
    standing: list[Standing] = Factory(list)


@define(eq=False)
class KeywordSymbol:
    rule: RuleSymbol
    lines: tuple[ast.Node, ...]
    standing: list[Standing] = Factory(list)


@define(eq=False)
class ArmySymbol:
    name: str
    span: Span
    cards: dict[int, int] = Factory(dict)
    lines: list[ast.Node] = Factory(list)
    standing: list[Standing] = Factory(list)
