"""Makes a Program report which of its parts are at work."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import cast

from attrs import astuple, evolve

from dsl import code as c
from dsl.finish.graph import nodes
from dsl.program import Program
from dsl.types import NONE

_DEEDS = (c.Act, c.Store, c.Run, c.Ask, c.Pick, c.Unwind, c.Finish)


def events_with_deeds(program: Program) -> dict[int, int]:
    """The procedure of each `before` or `after` clause that can do something, with that clause."""
    code, found = program.code, {}
    doers = {owner for owner, body in _bodies(code) if _has_deed(body)}
    for _, outermost in _bodies(code):
        for body in [outermost, *(each.then for each in nodes(outermost) if type(each) is c.If)]:
            marks = [each for each in body if isinstance(each, c.Trace | c.Run)]
            for first, second in pairwise(marks):
                if isinstance(first, c.Trace) and isinstance(second, c.Run):
                    if first.note is c.Note.APPLY and second.procedure in doers:
                        if program.clauses[first.index].verb in ("before", "after"):
                            found[second.procedure] = first.index
    return found


def _has_deed(body: c.Body) -> bool:
    return any(isinstance(each, _DEEDS) for each in nodes(body))


def _bodies(code: c.Code) -> Iterator[tuple[int, c.Body]]:
    yield from ((index, each.body) for index, each in enumerate(code.procedures))
    yield from ((each.procedure, each.body) for each in code.blocks)


def with_probes(
    program: Program, rules: Collection[int], clauses: Collection[int], quiet: Collection[c.Op] = ()
) -> Program:
    """The same game with only these Traces: ENTER when one of the rules is asked or begins, and
    APPLY with the source when one of the clauses has an effect. An override has one if it changes
    the value, and an event if it gets past its conditions to a deed that is not `quiet`."""
    code, doers = program.code, events_with_deeds(program)
    begun = {program.rules[each].procedure: each for each in rules}

    def marked(trace: c.Trace, spare: int) -> c.Body:
        if trace.note is c.Note.ENTER and trace.index in rules:
            return (c.Trace(c.Note.ENTER, trace.index),)
        if trace.note is not c.Note.APPLY or trace.index not in clauses:
            return ()
        probe = evolve(trace, arguments=trace.arguments[:1])
        if value := _value_overridden(trace):
            return (c.If(c.Binary("!=", value, c.Local(spare)), (probe,)),)
        return () if trace.index in doers.values() else (probe,)

    def probed(owner: int, body: c.Body, spare: int) -> c.Body:
        """An override's work and its Trace share a body, so the value before it is noted first."""

        def change(statements: c.Body) -> Iterator[c.Stmt]:
            for each in statements:
                if isinstance(each, c.Trace) and (value := _value_overridden(each)):
                    if each.index in clauses:
                        yield c.Assign(spare, value)
            for each in statements:
                if isinstance(each, _DEEDS) and doers.get(owner) in clauses:
                    if not (isinstance(each, c.Act) and each.op in quiet):
                        source = c.Local(code.procedures[owner].parameters[0])
                        yield c.Trace(c.Note.APPLY, doers[owner], (source,))
                yield from marked(each, spare) if isinstance(each, c.Trace) else (each,)

        return _rewritten(body, change)

    def function(each: c.Function) -> c.Function:
        (returned,) = probed(NONE, (c.Return(each.value),), each.slots)
        return evolve(each, value=cast(c.Return, returned).value, slots=each.slots + 1)

    def of_procedure(owner: int, body: c.Body, *, is_entry: bool) -> c.Body:
        opening = (c.Trace(c.Note.ENTER, begun[owner]),) if is_entry and owner in begun else ()
        return opening + probed(owner, body, NONE)

    entries = {each.entry for each in code.procedures}
    procedures = tuple(
        evolve(each, body=of_procedure(index, each.body, is_entry=each.frame is None))
        for index, each in enumerate(code.procedures)
    )
    blocks = tuple(
        evolve(each, body=of_procedure(each.procedure, each.body, is_entry=index in entries))
        for index, each in enumerate(code.blocks)
    )
    functions = tuple(map(function, code.functions))
    return evolve(
        program, code=evolve(code, functions=functions, procedures=procedures, blocks=blocks)
    )


def with_card_probes(program: Program) -> Program:
    """The same game, in which a Trace means that a card's text did something.

    So making a lasting effect is not traced, but only what that effect then does. Nor is what a
    card with events says about itself, such as when it may be played.
    """
    clauses = program.clauses
    with_events = {clauses[each].card for each in events_with_deeds(program).values()}
    hooked = {each.clause for card in program.cards for each in card.standing}
    for _, body in _bodies(program.code):
        for node in nodes(body):
            if isinstance(node, c.Act) and node.op is c.Op.ATTACH:
                hooked.add(cast(c.Const, node.arguments[1]).value)
    traced = {
        index
        for index, each in enumerate(clauses)
        if each.card is not None
        and (each.card not in with_events or index in hooked or each.verb not in ("set", "allow"))
    }
    return with_probes(program, (), traced, quiet=(c.Op.ATTACH, c.Op.MARK))


def _value_overridden(trace: c.Trace) -> c.Expr | None:
    """Events, and overrides of collections, report none."""
    is_override = trace.note is c.Note.APPLY and len(trace.arguments) > 1
    return trace.arguments[1] if is_override else None


def _rewritten(body: c.Body, change: Callable[[c.Body], Iterator[c.Stmt]]) -> c.Body:
    """With each body, however deep, replaced by what `change` makes of it."""

    def inside(value: object) -> object:
        if isinstance(value, tuple):
            if value and isinstance(value[0], c.Stmt):
                return _rewritten(value, change)
            return tuple(map(inside, value))
        if isinstance(value, c.Node) and not isinstance(value, c.Const | c.Local):
            return type(value)(*map(inside, astuple(value, recurse=False)))
        return value

    return tuple(change(tuple(cast(c.Stmt, inside(each)) for each in body)))
