"""The properties of places that lie in a row or a grid. Most become tables, made on first use."""

from collections.abc import Callable
from itertools import product

from attrs import frozen

from dsl import code as c
from dsl import ops
from dsl.check import streams
from dsl.check.built_in import offer
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.values import Statements, Stream, Value
from dsl.diagnostics import Span
from dsl.types import NONE, NUMBER, YES_OR_NO, Many, Maybe, Type, Values

EDGE = Values("Edge", ("south", "west", "north", "east"))
_STRAIGHT = ((0, 1), (1, 0), (0, -1), (-1, 0))
_DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))


@frozen
class Grid:
    columns: int
    rows: int

    @classmethod
    def of(cls, place: Values) -> "Grid":
        return cls(place.columns, len(place.names) // place.columns)

    @property
    def places(self) -> range:
        return range(self.columns * self.rows)

    @property
    def side(self) -> int:
        return max(self.columns, self.rows)

    def shifted(self, place: int, right: int, up: int) -> int:
        row, column = divmod(place, self.columns)
        inside = 0 <= column + right < self.columns and 0 <= row + up < self.rows
        return place + right + up * self.columns if inside else NONE

    def apart(self, first: int, second: int) -> tuple[int, int]:
        """How far right and up `second` is."""
        columns = self.columns
        return second % columns - first % columns, second // columns - first // columns

    def rays(self, place: int, reach: int, ways: tuple[tuple[int, int], ...]) -> list[int]:
        row, column = divmod(place, self.columns)
        across = {-1: column, 0: reach, 1: self.columns - 1 - column}
        along = {-1: row, 0: reach, 1: self.rows - 1 - row}
        return [
            place + step * (right + up * self.columns)
            for right, up in ways
            for step in range(1, min(reach, across[right], along[up]) + 1)
        ]

    def between(self, first: int, second: int) -> list[int]:
        right, up = self.apart(first, second)
        steps = max(abs(right), abs(up))
        if right and up and abs(right) != abs(up):
            return []
        return [first + (second - first) // steps * step for step in range(1, steps)]

    def block(self, place: int, size: int) -> list[int]:
        """The square of places with `place` at its lower left, or none if it would stick out."""
        if self.shifted(place, size - 1, size - 1) == NONE:
            return []
        return [place + x + y * self.columns for y in range(size) for x in range(size)]

    def seen_from(self, place: int, edge: int) -> tuple[int, int]:
        """The row, counted from `edge`, and the column, counted from the left of who sits there."""
        y, x = divmod(place, self.columns)
        far_y, far_x = self.rows - y, self.columns - x
        return ((y + 1, x + 1), (x + 1, far_y), (far_y, far_x), (far_x, y + 1))[edge]


def blocks(game: Game, place: Values) -> int:
    """The list table of blocks, at `size * number of places + place`, up to one too large."""
    grid = Grid.of(place)
    pairs = product(range(grid.side + 2), grid.places)
    return game.out.list_table(("block", place), lambda: (grid.block(at, n) for n, at in pairs))


def declare(game: Game, place: Values) -> None:
    grid = Grid.of(place)
    count = len(place.names)

    def one(name: str, result: Type, value: Callable[[int], int]) -> None:
        def build(_: Scope, _span: Span, at: Value) -> Value:
            table = game.out.table((name, place), lambda: map(value, grid.places))
            return Value(result, c.Lookup(table, at.code))

        offer(game, name, [place], build)

    def two(name: str, other: Values, result: Type, value: Callable[[int, int], int]) -> None:
        def build(_: Scope, _span: Span, first: Value, second: Value) -> Value:
            pairs = product(range(len(other.names)), grid.places)
            table = game.out.table((name, place, other), lambda: (value(a, b) for b, a in pairs))
            return Value(result, c.Lookup(table, ops.offset(first.code, second.code, count)))

        offer(game, name, [place, other], build)

    def apart(name: str, result: Type, value: Callable[[int, int], int]) -> None:
        columns = grid.columns
        two(
            name,
            place,
            result,
            lambda a, b: value(abs(a % columns - b % columns), abs(a // columns - b // columns)),
        )

    def listed(scope: Scope, table: int, at: c.Expr, row: c.Expr) -> Stream:
        return streams.over(scope.locals, place, c.Listed(table, ops.offset(at, row, count)))

    def rays(scope: Scope, at: Value, reach: c.Expr, ways: tuple[tuple[int, int], ...]) -> Stream:
        row = _clamped(scope, reach, grid.side)
        reaches = tuple(range(grid.side + 1))
        if isinstance(row, c.Const):
            # On a long row, the table of every reach would have millions of entries.
            reaches, row = (0, row.value), ops.ONE
        pairs = product(reaches, grid.places)
        table = game.out.list_table(
            (ways, reaches, place), lambda: (grid.rays(a, n, ways) for n, a in pairs)
        )
        return listed(scope, table, at.code, row)

    def between(scope: Scope, _: Span, first: Value, second: Value) -> Stream:
        pairs = product(grid.places, repeat=2)
        table = game.out.list_table(
            ("between", place), lambda: (grid.between(a, b) for b, a in pairs)
        )
        return listed(scope, table, first.code, second.code)

    def block(scope: Scope, _: Span, at: Value, size: Value) -> Stream:
        return listed(
            scope, blocks(game, place), at.code, _clamped(scope, size.code, grid.side + 1)
        )

    def shifted(scope: Scope, span: Span, at: Value, right: Value, up: Value) -> Value:
        before: Statements = []
        start, site = scope.locals.keep(at.code, before), scope.site(span)
        x, y = (
            scope.locals.keep(
                ops.binary("+", ops.binary(sign, start, grid.columns), by, site), before
            )
            for sign, by in (("%", right.code), ("/", up.code))
        )
        limits = ((">=", x, 0), ("<", x, grid.columns), (">=", y, 0), ("<", y, grid.rows))
        inside = ops.all_of(ops.binary(*limit) for limit in limits)
        reached = ops.conditional(inside, ops.offset(x, y, grid.columns), ops.NOTHING)
        return Value(Maybe(place), ops.do(before, reached))

    def whole(name: str, lines: list[range]) -> None:
        """A row from the left, or a column from the bottom. One that is off the grid is empty."""

        def build(scope: Scope, _: Span, number: Value) -> Stream:
            table = game.out.list_table(("whole", name, place), lambda: [(), *lines, ()])
            index = _clamped(scope, number.code, len(lines) + 1)
            return streams.over(scope.locals, place, c.Listed(table, index))

        offer(game, name, [NUMBER], build)

    def longest_line(scope: Scope, _: Span, at: Value, among: Stream) -> Value:
        """The longest unbroken run of `among` through a place: across, up or diagonally."""
        locals_ = scope.locals
        pairs = product(_STRAIGHT[:2] + _DIAGONAL[:2], (1, -1), grid.places)
        table = game.out.list_table(
            ("ray", place),
            lambda: (grid.rays(a, grid.side, ((x * way, y * way),)) for (x, y), way, a in pairs),
        )
        before: Statements = []
        start = locals_.keep(at.code, before)
        best, run, axis, step = (locals_.new() for _ in range(4))

        def is_among(code: c.Expr) -> c.Expr:
            return streams.contains(locals_, among, Value(place, code))

        def along(way: int) -> c.Stmt:
            ray = c.Listed(table, ops.offset(ops.offset(way * count, start), axis, 2 * count))
            longer = c.Assign(run.slot, ops.binary("+", run, 1))
            return c.For(step.slot, ray, tuple(ops.when(is_among(step), [longer], [c.Break()])))

        record = ops.when(ops.binary(">", run, best), [c.Assign(best.slot, run)])
        one_axis = (c.Assign(run.slot, ops.ONE), along(0), along(1), *record)
        search = c.For(axis.slot, c.Counting(ops.ZERO, c.Const(4)), one_axis)
        before += [c.Assign(best.slot, ops.ZERO), *ops.when(is_among(start), [search])]
        return Value(NUMBER, ops.do(before, best))

    whole("row", [range(at, at + grid.columns) for at in range(0, count, grid.columns)])
    whole("column", [range(at, count, grid.columns) for at in range(grid.columns)])
    offer(game, "longest_line", [place, Many(place)], longest_line)
    one("row", NUMBER, lambda at: grid.seen_from(at, 0)[0])
    one("column", NUMBER, lambda at: grid.seen_from(at, 0)[1])
    one("opposite", place, lambda at: count - 1 - at)
    two("row", EDGE, NUMBER, lambda at, edge: grid.seen_from(at, edge)[0])
    two("column", EDGE, NUMBER, lambda at, edge: grid.seen_from(at, edge)[1])
    apart("distance", NUMBER, lambda x, y: x + y)
    apart("steps", NUMBER, max)
    apart("adjacent", YES_OR_NO, lambda x, y: x + y == 1)
    apart("straight", YES_OR_NO, lambda x, y: (x == 0) != (y == 0))
    apart("diagonal", YES_OR_NO, lambda x, y: x == y != 0)
    offer(game, "neighbours", [place], lambda s, _, at: rays(s, at, ops.ONE, _STRAIGHT))
    offer(
        game,
        "rays",
        [place, NUMBER],
        lambda s, _, at, n: rays(s, at, n.code, _STRAIGHT + _DIAGONAL),
    )
    offer(game, "between", [place, place], between)
    offer(game, "block", [place, NUMBER], block)
    offer(game, "shifted", [place, NUMBER, NUMBER], shifted)
    if grid.rows == 1:
        level = Value(NUMBER, ops.ZERO)
        offer(game, "ahead", [place, NUMBER], lambda s, span, at, n: shifted(s, span, at, n, level))


def declare_ring(game: Game, place: Values) -> None:
    """A ring has no ends, so it has only the properties that need none."""
    count = len(place.names)

    def apart(first: int, second: int) -> int:
        return min((first - second) % count, (second - first) % count)

    def ahead(scope: Scope, span: Span, at: Value, steps: Value) -> Value:
        reached = ops.binary("+", at.code, steps.code, scope.site(span))
        return Value(place, ops.binary("%", reached, count, scope.site(span)))

    def distance(_: Scope, _span: Span, first: Value, second: Value) -> Value:
        pairs = product(range(count), repeat=2)
        table = game.out.table(("distance", place), lambda: (apart(a, b) for a, b in pairs))
        return Value(NUMBER, c.Lookup(table, ops.offset(first.code, second.code, count)))

    def adjacent(scope: Scope, span: Span, first: Value, second: Value) -> Value:
        return Value(YES_OR_NO, ops.equal(distance(scope, span, first, second).code, 1))

    def neighbours(scope: Scope, _: Span, at: Value) -> Stream:
        rows = ([b for b in range(count) if apart(a, b) == 1] for a in range(count))
        table = game.out.list_table(("neighbours", place), lambda: rows)
        return streams.over(scope.locals, place, c.Listed(table, at.code))

    offer(game, "column", [place], lambda _s, _, at: Value(NUMBER, ops.binary("+", at.code, 1)))
    offer(game, "ahead", [place, NUMBER], ahead)
    offer(game, "distance", [place, place], distance)
    offer(game, "adjacent", [place, place], adjacent)
    offer(game, "neighbours", [place], neighbours)


def declare_numbers(game: Game, place: Values) -> None:
    """`space(3)` is the third of a row of Spaces, or nothing if the row has none such."""
    count = len(place.names)

    def build(scope: Scope, _: Span, number: Value) -> Value:
        table = game.out.table(("numbered", place), lambda: [NONE, *range(count), NONE])
        return Value(Maybe(place), c.Lookup(table, _clamped(scope, number.code, count + 1)))

    offer(game, place.name.lower(), [NUMBER], build)


def _clamped(scope: Scope, number: c.Expr, most: int) -> c.Expr:
    before: Statements = []
    kept = scope.locals.keep(number, before)
    capped = ops.conditional(ops.binary(">", kept, most), c.Const(most), kept)
    return ops.do(before, ops.conditional(ops.binary("<", kept, 0), ops.ZERO, capped))
