"""What checking an expression gives: one Value, or a Stream of many."""

from collections.abc import Callable, Sequence

from attrs import Factory, define, frozen

from dsl import code as c
from dsl import limits
from dsl.check.size import Size, too_large_a_routine
from dsl.diagnostics import Span
from dsl.program import Variable
from dsl.types import Many, Type

Statements = list[c.Stmt]
# Gives the statements for one element. It may be called several times, so it checks nothing.
Visit = Callable[[c.Expr], Sequence[c.Stmt]]
# A line, a value or a loop is taken to become about ten instructions.
_MOST_PARTS = limits.INSTRUCTIONS_IN_A_RULE // 10


@define
class Locals:
    """The local slots of the function or procedure being built."""

    size: Size
    count: int = 0
    lists: set[int] = Factory(set)
    parts: int = 0

    def count_part(self, span: Span | None = None) -> None:
        """Notes a line, a value or a loop, so that code that multiplies is stopped early."""
        self.size.place = span or self.size.place
        self.size.add(1)
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise too_large_a_routine(self.size.place)

    def new(self, *, is_list: bool = False) -> c.Local:
        self.count += 1
        if is_list:
            self.lists.add(self.count - 1)
        return c.Local(self.count - 1)

    def keep(self, value: c.Expr, before: Statements) -> c.Expr:
        """A cheap stand-in for `value`, to use more than once. Its setting is added to `before`."""
        if isinstance(value, c.Const | c.Local):
            return value
        local = self.new()
        before.append(c.Assign(local.slot, value))
        return local


@frozen
class CellOf:
    """The variable that a Value was read from, so that it can also be set."""

    index: int
    variable: Variable
    holder: c.Expr


@frozen
class Pile:
    """The zone that a Stream lists, as far as the expression pins it down."""

    zone: int
    holder: c.Expr | None
    place: c.Expr | None


@frozen
class Value:
    type: Type
    code: c.Expr
    cell: CellOf | None = None


@frozen
class Stream:
    """A collection, as a way to build loops over it, so that none is stored needlessly.

    `loop(visit, stop)` runs `visit` inside a loop. If `visit` may Break, `stop` is the condition
    that tells outer loops so. `source` is the list itself, where there is one. `member` tests a
    cheap expression faster than a loop would. A `single` stream may stand for its first element,
    and a `short` one cannot outgrow limits.COLLECTION. A `unique` one never repeats itself.
    `noun` is what a `where` calls each one.
    """

    element: Type
    loop: Callable[[Visit, c.Expr | None], Statements]
    source: c.Expr | None = None
    member: Callable[[c.Expr], c.Expr] | None = None
    pile: Pile | None = None
    single: bool = False
    short: bool = True
    unique: bool = False
    noun: str | None = None

    @property
    def type(self) -> Type:
        return Many(self.element)


Checked = Value | Stream
