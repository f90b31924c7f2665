"""Makes a Program report which of its parts are at work."""

from collections.abc import Callable, Collection, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import cast

from attrs import astuple, evolve

from dsl import code as c
from dsl.finish.graph import nodes
from dsl.program import Program
from dsl.types import NONE

_DEEDS = (c.Act, c.Store, c.Run, c.Ask, c.Pick, c.Unwind, c.Finish)


class Probe(IntEnum):
    """The index of a probe's Trace. Its one argument is the rule or the clause."""

    RULE = 0  # a rule is asked, or a step, phase or action begins
    CLAUSE = 1  # an override changes a value, or an event gets past its conditions and acts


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


def with_probes(program: Program, rules: Collection[int], clauses: Collection[int]) -> Program:
    """The same game, with a probe for each of the given rules and clauses, and no other Trace."""
    code, doers = program.code, events_with_deeds(program)
    begun = {program.rules[each].procedure: each for each in rules}

    def marked(trace: c.Trace, spare: int) -> c.Body:
        if trace.note is c.Note.ENTER and trace.index in rules:
            return (_probe(Probe.RULE, trace.index),)
        if trace.note is not c.Note.APPLY or trace.index not in clauses:
            return ()
        probe = _probe(Probe.CLAUSE, trace.index)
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
                    yield _probe(Probe.CLAUSE, doers[owner])
                yield from marked(each, spare) if isinstance(each, c.Trace) else (each,)

        return _rewritten(body, change)

    def function(each: c.Function) -> c.Function:
        (returned,) = probed(NONE, (c.Return(each.value),), each.slots)
        return evolve(each, value=cast(c.Return, returned).value, slots=each.slots + 1)

    def of_procedure(owner: int, body: c.Body, *, is_entry: bool) -> c.Body:
        opening = (_probe(Probe.RULE, begun[owner]),) if is_entry and owner in begun else ()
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


def _probe(probe: Probe, subject: int) -> c.Trace:
    # Any note would do, since no other Trace is left.
    return c.Trace(c.Note.TRY, int(probe), (c.Const(subject),))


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
