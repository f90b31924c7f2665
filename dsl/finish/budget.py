"""Makes everything end, at no cost to code that plainly does."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from dsl import code as c
from dsl.finish.graph import components, function_calls, procedure_calls
from dsl.trees import children, rebuild

# Work is estimated in instructions, with this many passes to a loop. A stretch of code that may do
# more than _WORK_PER_TICK spends a step, so that the budget bounds even loops inside loops.
_PASSES = 20
_WORK_PER_TICK = 3_000


def bounded(code: c.Code, bases: Mapping[int, int]) -> c.Code:
    """Adds Ticks, and gives each overridden rule that may be asked for while it is worked out its
    base, from `bases`, as a fallback."""
    functions, procedures = list(code.functions), list(code.procedures)
    meter = _Meter()
    for group, is_cycle in components(function_calls(code)):
        for index in group:
            function = functions[index]
            if is_cycle and index in bases:
                function = evolve(function, fallback=bases[index])
            value, work = meter.measure(function.value, function.site)
            if work > _WORK_PER_TICK or function.fallback is not None:
                value, work = c.Do((c.Tick(function.site),), value), 1
            functions[index], meter.functions[index] = evolve(function, value=value), work
    for group, is_cycle in components(procedure_calls(code)):
        for index in group:
            procedure = procedures[index]
            whole, work = meter.measure(c.Case(0, procedure.body), procedure.site)
            body = whole.body
            if work > _WORK_PER_TICK or is_cycle:
                body, work = (c.Tick(procedure.site), *body), 1
            procedures[index], meter.procedures[index] = evolve(procedure, body=body), work
    return c.Code(tuple(functions), tuple(procedures))


class _Meter:
    def __init__(self) -> None:
        self.functions: dict[int, int] = {}
        self.procedures: dict[int, int] = {}

    def measure(self, node: Any, site: int) -> tuple[Any, int]:
        """The node with Ticks in its costly loops, and the work that it may do between Ticks."""
        if type(node) in (c.Const, c.Local):
            return node, 1
        inner = children(node, c.Node)
        measured = [self.measure(child, site) for child in inner]
        if any(new is not old for (new, _), old in zip(measured, inner, strict=True)):
            replacements = iter(measured)
            node = rebuild(node, c.Node, lambda _: next(replacements)[0])
        works = [work for _, work in measured]
        work = 1 + (max(works) if isinstance(node, c.Switch) else sum(works))
        if isinstance(node, c.Call):
            work += self.functions.get(node.function, 0)
        elif isinstance(node, c.Run):
            work += self.procedures.get(node.procedure, 0)
        elif isinstance(node, c.For):
            passes = _passes(node.source)
            if passes is None or work * passes > _WORK_PER_TICK:
                return evolve(node, body=(c.Tick(site), *node.body)), 1
            work *= passes
        return node, work


def _passes(source: c.Expr) -> int | None:
    """How often a loop is taken to run, or None if the rules may make that any number."""
    if not isinstance(source, c.Counting) or isinstance(source.stop, c.PieceCount):
        return _PASSES
    start, stop = source.start, source.stop
    if isinstance(start, c.Const) and isinstance(stop, c.Const):
        return max(1, stop.value - start.value)
    return None
