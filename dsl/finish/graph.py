"""Who calls whom."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from dsl import code as c
from dsl.trees import walk

T = TypeVar("T")
Graph = Sequence[Sequence[int]]


def nodes(body: Iterable[c.Node]) -> Iterator[c.Node]:
    for statement in body:
        yield from walk(statement, c.Node)


def function_calls(code: c.Code) -> Graph:
    return [
        [each.function for each in walk(function.value, c.Node) if isinstance(each, c.Call)]
        for function in code.functions
    ]


def procedure_calls(code: c.Code) -> Graph:
    return [
        [each.procedure for each in nodes(procedure.body) if isinstance(each, c.Run)]
        for procedure in code.procedures
    ]


def onward(edges: Iterable[tuple[T, T]]) -> Callable[[T], Iterable[T]]:
    """Where the edges lead from each node."""
    ends: defaultdict[T, list[T]] = defaultdict(list)
    for start, end in edges:
        ends[start].append(end)
    return ends.__getitem__


def reachable(following: Callable[[T], Iterable[T]], roots: Iterable[T]) -> dict[T, T]:
    """The roots and all that they lead to, each with the root that is nearest to it."""
    found = {root: root for root in roots}
    pending = deque(found)
    while pending:
        for each in following(node := pending.popleft()):
            if each not in found:
                found[each] = found[node]
                pending.append(each)
    return found


def components(graph: Graph) -> Iterator[tuple[list[int], bool]]:
    """Tarjan's strongly connected components, callees first, and whether each is a cycle."""
    order: dict[int, int] = {}
    lowest: dict[int, int] = {}
    pending: list[int] = []
    for root in range(len(graph)):
        path = [] if root in order else [(root, iter(graph[root]))]
        while path:
            node, callees = path[-1]
            if node not in order:
                order[node] = lowest[node] = len(order)
                pending.append(node)
            for callee in callees:
                if callee not in order:
                    path.append((callee, iter(graph[callee])))
                    break
                lowest[node] = min(lowest[node], lowest.get(callee, lowest[node]))
            else:
                path.pop()
                if path:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
                if lowest[node] == order[node]:
                    group = [pending.pop()]
                    while group[-1] != node:
                        group.append(pending.pop())
                    for member in group:
                        del lowest[member]
                    yield group, len(group) > 1 or node in graph[node]
