"""Makes a Program report which of its parts are at work, and stop reporting those already seen."""

from collections.abc import Callable, Collection, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import cast

from attrs import astuple, evolve

from dsl import code as c
from dsl.finish.graph import nodes
from dsl.program import Program

# The probes borrow the note that explains refusals, for which fuzzing has no use.
PROBE = c.Note.TRY
_DEEDS = (c.Act, c.Store, c.Run, c.Ask, c.Pick, c.Unwind, c.Finish)
_FRAMING = (c.Note.ENTER, c.Note.BASE, c.Note.LEAVE)


class Probe(IntEnum):
    """The index of a probe's Trace. Its one argument is the rule, the clause or the site."""

    RULE = 0  # a step, phase or action begins
    DEED = 1  # an event gets past its conditions, and does something
    TICK = 2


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
    """The same game, tracing only the given rules and clauses, and its Ticks."""
    code = program.code
    watched = {*rules, *(program.clauses[each].rule for each in clauses)}
    events = {key: each for key, each in events_with_deeds(program).items() if each in clauses}
    begun = {program.rules[each].procedure: each for each in rules}

    def is_wanted(trace: c.Trace) -> bool:
        if trace.note is c.Note.APPLY:
            return program.clauses[trace.index].rule in watched
        return trace.note in _FRAMING and trace.index in watched

    def probed(owner: int, body: c.Body, *, is_entry: bool) -> c.Body:
        def change(statement: c.Stmt) -> c.Body:
            if isinstance(statement, c.Trace):
                return (statement,) if is_wanted(statement) else ()
            if isinstance(statement, c.Tick):
                return statement, _probe(Probe.TICK, statement.site)
            if owner in events and isinstance(statement, _DEEDS):
                return _probe(Probe.DEED, events[owner]), statement
            return (statement,)

        opening = (_probe(Probe.RULE, begun[owner]),) if is_entry and owner in begun else ()
        return opening + _rewritten(body, change)

    def function(each: c.Function) -> c.Function:
        (returned,) = probed(-1, (c.Return(each.value),), is_entry=False)
        return evolve(each, value=cast(c.Return, returned).value)

    entries = {each.entry for each in code.procedures}
    procedures = tuple(
        evolve(each, body=probed(index, each.body, is_entry=each.frame is None))
        for index, each in enumerate(code.procedures)
    )
    blocks = tuple(
        evolve(each, body=probed(each.procedure, each.body, is_entry=index in entries))
        for index, each in enumerate(code.blocks)
    )
    functions = tuple(map(function, code.functions))
    return evolve(
        program, code=evolve(code, functions=functions, procedures=procedures, blocks=blocks)
    )


def _probe(probe: Probe, subject: int) -> c.Trace:
    return c.Trace(PROBE, int(probe), (c.Const(subject),))


def _rewritten(body: c.Body, change: Callable[[c.Stmt], c.Body]) -> c.Body:
    """With each statement, however deep, replaced by what `change` makes of it."""

    def inside(value: object) -> object:
        if isinstance(value, tuple):
            if value and isinstance(value[0], c.Stmt):
                return _rewritten(value, change)
            return tuple(map(inside, value))
        if isinstance(value, c.Node) and not isinstance(value, c.Const | c.Local):
            return type(value)(*map(inside, astuple(value, recurse=False)))
        return value

    return tuple(new for each in body for new in change(cast(c.Stmt, inside(each))))
