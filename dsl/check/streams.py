"""Combines Streams, and boils them down to plain code."""

from collections.abc import Callable, Sequence

from attrs import evolve

from dsl import code as c
from dsl import ops
from dsl.check.values import Checked, Locals, Statements, Stream, Value, Visit
from dsl.types import Maybe, Piece, Type, can_be_nothing, definite


def over(locals_: Locals, element: Type, source: c.Expr) -> Stream:
    def loop(visit: Visit, _stop: c.Expr | None) -> Statements:
        locals_.count_part()
        item = locals_.new()
        return [c.For(item.slot, source, tuple(visit(item)))]

    unique = isinstance(source, c.Listed | c.Counting | c.Contents)
    return Stream(element, loop, source, lambda value: c.Contains(source, value), unique=unique)


def counting(locals_: Locals, element: Type, start: c.Expr, stop: c.Expr) -> Stream:
    def member(value: c.Expr) -> c.Expr:
        return ops.all_of([ops.binary(">=", value, start), ops.binary("<", value, stop)])

    return evolve(over(locals_, element, c.Counting(start, stop)), source=None, member=member)


def listing(locals_: Locals, element: Type, items: Sequence[Checked], site: int) -> Stream:
    result = locals_.new(is_list=True)
    body: Statements = [c.Clear(result.slot)]
    for item in items:
        if isinstance(item, Stream):
            body += item.loop(lambda each: [c.Append(result.slot, each, site)], None)
        else:
            value = locals_.keep(item.code, body)
            present = ops.exists(value) if isinstance(item.type, Maybe) else ops.YES
            body += ops.when(present, [c.Append(result.slot, value)])
    return over(locals_, element, ops.do(body, result))


def filtered(stream: Stream, test: Callable[[c.Expr], c.Expr]) -> Stream:
    def loop(visit: Visit, stop: c.Expr | None) -> Statements:
        return stream.loop(lambda item: ops.when(test(item), visit(item)), stop)

    inner = stream.member
    member = inner and (lambda value: ops.logic("and", inner(value), test(value)))
    return evolve(stream, loop=loop, source=None, member=member, pile=None)


def where(stream: Stream, item: c.Local, condition: c.Expr) -> Stream:
    """Keeps the elements for which `condition`, which speaks of `item`, holds."""
    return filtered(stream, lambda each: ops.do([c.Assign(item.slot, each)], condition))


def mapped(locals_: Locals, stream: Stream, item: c.Local, result: Checked) -> Stream:
    """Each `result`, which speaks of `item`. Collections are joined, and nothing is left out."""
    if isinstance(result, Stream):
        inner = result

        def nested(visit: Visit, stop: c.Expr | None) -> Statements:
            leave = ops.when(stop, [c.Break()]) if stop else []
            return stream.loop(
                lambda each: [c.Assign(item.slot, each), *inner.loop(visit, stop), *leave], stop
            )

        return Stream(inner.element, nested, short=False)
    value: Value = result

    def loop(visit: Visit, stop: c.Expr | None) -> Statements:
        def one(each: c.Expr) -> Statements:
            body: Statements = [c.Assign(item.slot, each)]
            kept = locals_.keep(value.code, body)
            skips = isinstance(value.type, Maybe)
            return body + ops.when(ops.exists(kept) if skips else ops.YES, visit(kept))

        return stream.loop(one, stop)

    return Stream(definite(value.type), loop, short=stream.short)


def joined(element: Type, parts: Sequence[Stream]) -> Stream:
    if len(parts) == 1:
        return evolve(parts[0], element=element, pile=None)

    def loop(visit: Visit, stop: c.Expr | None) -> Statements:
        going = ops.negate(stop) if stop else ops.YES
        return [each for part in parts for each in ops.when(going, part.loop(visit, stop))]

    return Stream(element, loop, short=all(part.short for part in parts))


def only_if(stream: Stream, before: Sequence[c.Stmt], condition: c.Expr) -> Stream:
    """`stream` if, after `before`, the condition holds, and otherwise an empty one."""

    def loop(visit: Visit, stop: c.Expr | None) -> Statements:
        return [*before, *ops.when(condition, stream.loop(visit, stop))]

    inner = stream.member
    member = inner and (lambda value: ops.do(before, ops.logic("and", condition, inner(value))))
    return evolve(stream, loop=loop, source=None, member=member)


def stored(locals_: Locals, stream: Stream, site: int) -> c.Expr:
    """The stream as a list."""
    if stream.source is not None:
        return stream.source
    result = locals_.new(is_list=True)
    site = c.NO_SITE if stream.short else site
    fill = stream.loop(lambda item: [c.Append(result.slot, item, site)], None)
    return ops.do([c.Clear(result.slot), *fill], result)


def distinct(locals_: Locals, stream: Stream, pinned: Sequence[c.Expr], site: int) -> Stream:
    """One of each set of equal values or of interchangeable pieces."""
    if isinstance(stream.element, Piece):
        source = c.Distinct(stored(locals_, stream, site), tuple(pinned))
        return over(locals_, stream.element, source)
    if stream.unique:
        return stream
    result = locals_.new(is_list=True)
    fill = stream.loop(
        lambda item: ops.when(c.Not(c.Contains(result, item)), [c.Append(result.slot, item, site)]),
        None,
    )
    return over(locals_, stream.element, ops.do([c.Clear(result.slot), *fill], result))


def count(locals_: Locals, stream: Stream) -> c.Expr:
    if stream.source is not None:
        return c.Size(stream.source)
    return fold(locals_, stream, ops.ZERO, lambda total, _: ops.binary("+", total, 1))


def fold(
    locals_: Locals, stream: Stream, start: c.Expr, step: Callable[[c.Expr, c.Expr], c.Expr]
) -> c.Expr:
    total = locals_.new()
    body = stream.loop(lambda item: [c.Assign(total.slot, step(total, item))], None)
    return ops.do([c.Assign(total.slot, start), *body], total)


def of_none(stream: Stream) -> c.Expr:
    """What stands for a member of an empty stream."""
    return ops.NOTHING if can_be_nothing(stream.element) else ops.ZERO


def extreme(locals_: Locals, stream: Stream, *, highest: bool) -> c.Expr:
    best, seen = locals_.new(), locals_.new()

    def visit(item: c.Expr) -> Statements:
        better = ops.logic("or", ops.negate(seen), ops.binary(">" if highest else "<", item, best))
        return ops.when(better, [c.Assign(best.slot, item), c.Assign(seen.slot, ops.YES)])

    start = [c.Assign(best.slot, of_none(stream)), c.Assign(seen.slot, ops.NO)]
    return ops.do([*start, *stream.loop(visit, None)], best)


def occupied(locals_: Locals, stream: Stream) -> c.Expr:
    if stream.source is not None:
        return ops.binary(">", c.Size(stream.source), 0)
    found = locals_.new()
    body = stream.loop(lambda _: [c.Assign(found.slot, ops.YES), c.Break()], found)
    return ops.do([c.Assign(found.slot, ops.NO), *body], found)


def end_of(locals_: Locals, stream: Stream, *, last: bool, otherwise: c.Expr) -> c.Expr:
    """The first or the last element."""
    if isinstance(stream.source, c.Contents | c.Listed | c.Local):
        item = c.Item(stream.source, c.Const(-1 if last else 0))
        return ops.conditional(occupied(locals_, stream), item, otherwise)
    if last:
        return fold(locals_, stream, otherwise, lambda _, item: item)
    result, found = locals_.new(), locals_.new()
    body = stream.loop(
        lambda item: [c.Assign(result.slot, item), c.Assign(found.slot, ops.YES), c.Break()], found
    )
    return ops.do([c.Assign(result.slot, otherwise), c.Assign(found.slot, ops.NO), *body], result)


def contains(locals_: Locals, stream: Stream, value: Value) -> c.Expr:
    before: Statements = []
    kept = locals_.keep(value.code, before)
    if stream.member:
        test = stream.member(kept)
    else:
        test = occupied(locals_, filtered(stream, lambda item: ops.equal(item, kept)))
    present = ops.exists(kept) if isinstance(value.type, Maybe) else ops.YES
    return ops.do(before, ops.logic("and", present, test))
