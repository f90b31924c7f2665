"""Readies Code for a back end: puts small functions in line, folds constants, and lifts every Do
out of its expression, so that what is left can be printed line by line."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import Factory, define, evolve

from dsl import code as c
from dsl import ops
from dsl.finish.graph import components, function_calls, nodes
from dsl.trees import rebuild, walk

# A function of up to this many nodes is put in line, unless its loops nest deeper than this.
_SMALL = 120
_LOOPS = 2
# No more is put in line once one routine, or all together, have grown by so many nodes.
_GROWTH = 5_000
_GROWTH_IN_ALL = 300_000


@define
class _Small:
    """The functions to put in line, each with its number of nodes."""

    functions: dict[int, tuple[c.Function, int]] = Factory(dict)
    room: int = _GROWTH_IN_ALL


def optimise(code: c.Code, *, traced: bool) -> c.Code:
    functions = list(code.functions)
    small = _Small()
    for group, _ in components(function_calls(code)):
        # A function that is at work in a cycle is put in line only once it is finished.
        for index in group:
            function = functions[index]
            simplifier = _Simplifier(function, small, traced)
            function = functions[index] = simplifier.finish(value=simplifier.run(function.value))
            parts = list(walk(function.value, c.Node))
            loops = sum(isinstance(each, c.For) for each in parts)
            if function.fallback is None and len(parts) <= _SMALL and loops <= _LOOPS:
                small.functions[index] = function, len(parts)
    for index, function in enumerate(functions):
        lifter = _Lifter(function)
        before: list[c.Stmt] = []
        value = lifter.lift(function.value, before)
        functions[index] = lifter.finish(value=ops.do(before, value))

    procedures = list(code.procedures)

    def improved(index: int, body: c.Body) -> c.Body:
        simplifier = _Simplifier(procedures[index], small, traced)
        body = simplifier.body(body)
        lifter = _Lifter(simplifier.finish())
        body = lifter.body(body)
        procedures[index] = lifter.finish()
        return body

    for index, procedure in enumerate(code.procedures):
        body = improved(index, procedure.body)
        procedures[index] = evolve(procedures[index], body=body)
    blocks = tuple(evolve(each, body=improved(each.procedure, each.body)) for each in code.blocks)
    return c.Code(tuple(functions), tuple(procedures), blocks)


class _Pass:
    def __init__(self, routine: Any) -> None:
        self.routine = routine
        self.slots: int = routine.slots
        self.new_lists: list[int] = []

    def new(self, *, is_list: bool = False) -> c.Local:
        if is_list:
            self.new_lists.append(self.slots)
        self.slots += 1
        return c.Local(self.slots - 1)

    def finish(self, **changes: object) -> Any:
        if self.new_lists:
            changes["lists"] = self.routine.lists.union(self.new_lists)
        return evolve(self.routine, slots=self.slots, **changes)


class _Simplifier(_Pass):
    def __init__(self, routine: c.Routine, small: _Small, traced: bool) -> None:
        super().__init__(routine)
        self.small = small
        self.room = _GROWTH
        self.traced = traced

    def body(self, body: Sequence[c.Stmt]) -> c.Body:
        result: list[c.Stmt] = []
        for statement in body:
            result += self._statement(statement)
        return tuple(result)

    def _statement(self, node: c.Stmt) -> Sequence[c.Stmt]:
        match node:
            case c.Trace() if not self.traced:
                return ()
            case c.If():
                test = self.run(node.condition)
                return ops.when(test, self.body(node.then), self.body(node.otherwise))
            case c.Switch():
                cases = tuple(c.Case(each.value, self.body(each.body)) for each in node.cases)
                return [c.Switch(self.run(node.value), cases)] if cases else ()
            case c.For():
                return [c.For(node.slot, self.run(node.source), self.body(node.body))]
            case c.Loop():
                return [c.Loop(self.body(node.body))]
            case c.Ask():
                return [evolve(node, player=self.run(node.player), listing=self.body(node.listing))]
        return [rebuild(node, c.Expr, self.run)]

    def run(self, node: c.Expr) -> c.Expr:
        if isinstance(node, c.Const | c.Local):
            return node
        if isinstance(node, c.Do):
            return _collapsed(self.body(node.body), self.run(node.value))
        node = rebuild(node, c.Expr, self.run)
        match node:
            case c.Call() if node.function in self.small.functions:
                function, size = self.small.functions[node.function]
                if size <= min(self.room, self.small.room):
                    self.room -= size
                    self.small.room -= size
                    return self._in_line(function, node.arguments)
            case c.Binary():
                return ops.binary(node.operator, node.left, node.right, node.site)
            case c.Not():
                return ops.negate(node.operand)
            case c.Logic():
                return ops.logic(node.operator, node.left, node.right)
            case c.Conditional():
                return ops.conditional(node.condition, node.then, node.otherwise)
            case c.Present(value=c.Const(value=value)) if value >= 0:
                return node.value
        return node

    def _in_line(self, function: c.Function, arguments: Sequence[c.Expr]) -> c.Expr:
        """Parameters are never assigned, so a plain argument can stand in for its parameter."""
        uses = [each.slot for each in walk(function.value, c.Node) if isinstance(each, c.Local)]
        stand_ins: dict[int, c.Expr] = {}
        before: list[c.Stmt] = []
        for slot, argument in zip(function.parameters, arguments, strict=True):
            plain = isinstance(argument, c.Const | c.Local)
            if plain or (uses.count(slot) <= 1 and isinstance(argument, c.About | c.EntryField)):
                if plain or not any(
                    isinstance(n, c.Do | c.Present) for n in walk(argument, c.Node)
                ):
                    stand_ins[slot] = argument
                    continue
            local = stand_ins[slot] = self.new()
            before.append(c.Assign(local.slot, argument))

        def renamed(node: Any) -> Any:
            slot = getattr(node, "slot", None)
            if slot is not None and slot not in stand_ins:
                stand_ins[slot] = self.new(is_list=slot in function.lists)
            if isinstance(node, c.Local):
                return stand_ins[node.slot]
            node = rebuild(node, c.Node, renamed)
            return node if slot is None else evolve(node, slot=stand_ins[slot].slot)  # type: ignore[attr-defined]

        small, self.small = self.small, _Small()
        value = self.run(renamed(function.value))
        self.small = small
        return _collapsed(tuple(before), value)


def _collapsed(body: c.Body, value: c.Expr) -> c.Expr:
    """Drops a local that is set last, only to be the value."""
    if isinstance(value, c.Do):
        body, value = body + value.body, value.value
    if body and isinstance(last := body[-1], c.Assign) and value == c.Local(last.slot):
        if not any(getattr(each, "slot", None) == last.slot for each in nodes(body[:-1])):
            return _collapsed(body[:-1], last.value)
    return ops.do(body, value)


class _Lifter(_Pass):
    def body(self, body: Sequence[c.Stmt]) -> c.Body:
        result: list[c.Stmt] = []
        for node in body:
            match node:
                case c.If():
                    result += self._if(
                        node.condition, self.body(node.then), self.body(node.otherwise)
                    )
                case c.Switch():
                    cases = tuple(c.Case(each.value, self.body(each.body)) for each in node.cases)
                    result.append(c.Switch(self.lift(node.value, result), cases))
                case c.For():
                    result.append(
                        c.For(node.slot, self.lift(node.source, result), self.body(node.body))
                    )
                case c.Loop():
                    result.append(c.Loop(self.body(node.body)))
                case c.Ask():
                    player = self.lift(node.player, result)
                    result.append(evolve(node, player=player, listing=self.body(node.listing)))
                case _:
                    result.append(rebuild(node, c.Expr, partial(self.lift, before=result)))
        return tuple(result)

    def _if(self, test: c.Expr, then: c.Body, otherwise: c.Body) -> list[c.Stmt]:
        before: list[c.Stmt] = []
        if isinstance(test, c.Logic) and test.operator == "and" and not otherwise:
            if any(isinstance(each, c.Do) for each in walk(test.right, c.Node)):
                return self._if(test.left, tuple(self._if(test.right, then, ())), ())
        test = self.lift(test, before)
        return [*before, c.If(test, then, otherwise)]

    def lift(self, node: c.Expr, before: list[c.Stmt]) -> c.Expr:
        """The expression without any Do. What those did is added to `before`."""
        if isinstance(node, c.Const | c.Local):
            return node
        if isinstance(node, c.Do):
            before += self.body(node.body)
            return self.lift(node.value, before)
        if isinstance(node, c.Logic):
            left = self.lift(node.left, before)
            lazily: list[c.Stmt] = []
            right = self.lift(node.right, lazily)
            if not lazily:
                return c.Logic(node.operator, left, right)
            result = self.new()
            test: c.Expr = result if node.operator == "and" else c.Not(result)
            before += [
                c.Assign(result.slot, left),
                c.If(test, (*lazily, c.Assign(result.slot, right))),
            ]
            return result
        if isinstance(node, c.Conditional):
            test = self.lift(node.condition, before)
            first: list[c.Stmt] = []
            second: list[c.Stmt] = []
            then, otherwise = self.lift(node.then, first), self.lift(node.otherwise, second)
            if not (first or second):
                return c.Conditional(test, then, otherwise)
            result = self.new()
            first.append(c.Assign(result.slot, then))
            second.append(c.Assign(result.slot, otherwise))
            before.append(c.If(test, tuple(first), tuple(second)))
            return result
        return rebuild(node, c.Expr, lambda each: self.lift(each, before))
