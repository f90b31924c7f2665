"""Cuts each procedure that can be suspended into blocks, so that a frame is plain data."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence

from attrs import evolve

from dsl import code as c
from dsl import limits, ops
from dsl.finish.graph import components, nodes, procedure_calls
from dsl.trees import children, walk

_SUSPENDING = (c.Ask, c.Pick, c.Finish, c.Unwind)
_FINAL = (c.Return, c.Finish, c.Unwind, c.Fail)


def split(code: c.Code, roots: Iterable[int]) -> c.Code:
    """`roots` are the procedures that are started from outside."""
    framed = _framed(code, roots)
    blocks: list[c.Block] = []
    procedures = [
        _Splitter(index, procedure, framed, blocks).split() if index in framed else procedure
        for index, procedure in enumerate(code.procedures)
    ]
    return c.Code(code.functions, tuple(procedures), tuple(blocks))


def _framed(code: c.Code, roots: Iterable[int]) -> set[int]:
    framed = set(roots)
    for index, procedure in enumerate(code.procedures):
        for node in nodes(procedure.body):
            if isinstance(node, c.Running):
                framed.add(node.procedure)
            elif isinstance(node, _SUSPENDING):
                framed.add(index)
    graph = procedure_calls(code)
    depths: dict[int, int] = {}
    for group, is_cycle in components(graph):
        callees = [callee for index in group for callee in graph[index]]
        depth = depths[group[0]] = 1 + max((depths.get(each, 0) for each in callees), default=0)
        # Only frames are counted as the game runs, so a long chain of plain calls gets them too.
        if is_cycle or depth > limits.DEPTH or not framed.isdisjoint(callees):
            framed.update(group)
    return framed


class _Splitter:
    def __init__(
        self, index: int, procedure: c.Procedure, framed: set[int], blocks: list[c.Block]
    ) -> None:
        self.index = index
        self.procedure = procedure
        self.framed = framed
        self.blocks = blocks
        self.slots = procedure.slots

    def split(self) -> c.Procedure:
        entry = self._reserve()
        self._fill(entry, self._sequence(self.procedure.body, (c.Return(ops.ZERO),), None))
        frame = self._frame(self.blocks[entry:])
        return evolve(self.procedure, slots=self.slots, body=(), frame=frame, entry=entry)

    def _reserve(self) -> int:
        self.blocks.append(c.Block(self.index, ()))
        return len(self.blocks) - 1

    def _fill(self, block: int, body: Sequence[c.Stmt]) -> None:
        self.blocks[block] = c.Block(self.index, tuple(body))

    def _block(self, body: c.Body) -> int:
        if len(body) == 1 and isinstance(body[0], c.Jump):
            return body[0].block
        block = self._reserve()
        self._fill(block, body)
        return block

    def _shared(self, body: c.Body) -> c.Body:
        """Code that goes on with `body`, and is small enough to repeat."""
        if len(body) == 1 and body[0] == c.Return(ops.ZERO):
            return body
        return (c.Jump(self._block(body)),)

    def _suspends(self, node: c.Node) -> bool:
        if isinstance(node, c.Run):
            return node.procedure in self.framed
        inner = [*children(node, c.Stmt), *children(node, c.Case)]
        return isinstance(node, _SUSPENDING) or any(map(self._suspends, inner))

    def _sequence(self, body: Sequence[c.Stmt], then: c.Body, leave: c.Body | None) -> c.Body:
        """`body` followed by `then`. A Break goes on with `leave`."""
        rest = deque(then)
        for statement in reversed(body):
            if isinstance(statement, _FINAL):
                rest = deque([statement])
            elif self._suspends(statement):
                rest = deque(self._suspending(statement, tuple(rest), leave))
            else:
                rest.extendleft(reversed(_without_breaks(statement, leave)))
        return tuple(rest)

    def _suspending(self, statement: c.Stmt, then: c.Body, leave: c.Body | None) -> c.Body:
        if isinstance(statement, c.Run | c.Ask | c.Pick):
            return (evolve(statement, resume=self._block(then)),)
        then = self._shared(then)
        if isinstance(statement, c.If):
            branches = (statement.then, statement.otherwise)
            return (c.If(statement.condition, *(self._sequence(b, then, leave) for b in branches)),)
        if isinstance(statement, c.Switch):
            cases = (
                c.Case(each.value, self._sequence(each.body, then, leave))
                for each in statement.cases
            )
            return (c.Switch(statement.value, tuple(cases)), *then)
        start: c.Body = ()
        if isinstance(statement, c.For):
            position = c.Local(self.slots)
            self.slots += 1
            start = (c.Assign(position.slot, ops.ZERO),)
            body: c.Body = (
                c.If(ops.binary(">=", position, c.Size(statement.source)), (c.Break(),)),
                c.Assign(statement.slot, c.Item(statement.source, position)),
                c.Assign(position.slot, ops.binary("+", position, 1)),
                *statement.body,
            )
        else:
            assert isinstance(statement, c.Loop)
            body = statement.body
        head = self._reserve()
        self._fill(head, self._sequence(body, (c.Jump(head),), then))
        return (*start, c.Jump(head))

    def _frame(self, blocks: Sequence[c.Block]) -> tuple[int, ...]:
        """The parameters, and the locals that two blocks use. A listing counts as a block."""
        uses: Counter[int] = Counter()
        for block in blocks:
            listings = [each.listing for each in nodes(block.body) if isinstance(each, c.Ask)]
            whole = Counter(_slots(block.body))
            for listing in listings:
                inside = Counter(_slots(listing))
                whole -= inside
                uses.update(inside.keys())
            uses.update(whole.keys())
        parameters = self.procedure.parameters
        shared = (slot for slot, count in uses.items() if count > 1 and slot not in parameters)
        return (*parameters, *sorted(shared))


def _slots(body: c.Body) -> list[int]:
    with_slot = c.Local | c.Assign | c.Clear | c.Append | c.For
    return [
        each.slot for line in body for each in walk(line, c.Node) if isinstance(each, with_slot)
    ]


def _without_breaks(statement: c.Stmt, leave: c.Body | None) -> c.Body:
    """Replaces the Breaks that leave a loop which has been cut into blocks."""
    if leave is None:
        return (statement,)

    def inside(body: c.Body) -> c.Body:
        return tuple(line for each in body for line in _without_breaks(each, leave))

    if isinstance(statement, c.If):
        return (c.If(statement.condition, inside(statement.then), inside(statement.otherwise)),)
    if isinstance(statement, c.Switch):
        cases = tuple(c.Case(each.value, inside(each.body)) for each in statement.cases)
        return (c.Switch(statement.value, cases),)
    return leave if isinstance(statement, c.Break) else (statement,)
