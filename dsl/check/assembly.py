"""The parts of the Program that grow as code is checked."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from attrs import Factory, define

from dsl import code as c
from dsl import ops
from dsl import program as p
from dsl.check.values import Locals

T = TypeVar("T")


def add(items: list[T], item: T) -> int:
    items.append(item)
    return len(items) - 1


def function(
    locals_: Locals,
    parameters: Sequence[c.Local],
    site: int,
    value: c.Expr,
    *,
    gives_list: bool = False,
) -> c.Function:
    slots = tuple(each.slot for each in parameters)
    return c.Function(slots, locals_.count, frozenset(locals_.lists), site, value, gives_list)


def procedure(
    locals_: Locals, parameters: Sequence[c.Local], site: int, body: Sequence[c.Stmt]
) -> c.Procedure:
    slots = tuple(each.slot for each in parameters)
    return c.Procedure(slots, locals_.count, frozenset(locals_.lists), site, tuple(body))


@define
class Assembly:
    functions: list[c.Function] = Factory(list)
    procedures: list[c.Procedure] = Factory(list)
    tables: list[tuple[int, ...]] = Factory(list)
    lists: list[tuple[tuple[int, ...], ...]] = Factory(list)
    sites: list[p.Site] = Factory(list)
    messages: list[p.Message] = Factory(list)
    offers: list[p.Offer] = Factory(list)
    chances: list[p.Chance] = Factory(list)
    clauses: list[p.Clause] = Factory(list)
    needs: list[p.Need] = Factory(list)
    invariants: list[p.Claim] = Factory(list)
    requirements: list[p.Claim] = Factory(list)
    scenarios: list[p.Scenario] = Factory(list)
    hooks: dict[Hashable, int] = Factory(dict)
    _known: dict[Hashable, int] = Factory(dict)

    def reserve_function(self) -> int:
        """An index for a function that code may call before it is built."""
        return add(self.functions, function(Locals(), (), c.NO_SITE, ops.ZERO))

    def reserve_procedure(self) -> int:
        return add(self.procedures, procedure(Locals(), (), c.NO_SITE, ()))

    def hook(self, key: Hashable) -> int:
        return self.hooks.setdefault(key, len(self.hooks))

    def table(self, key: Hashable, values: Callable[[], Iterable[int]]) -> int:
        """The table known as `key`, which is made on first use."""
        if key not in self._known:
            self._known[key] = add(self.tables, tuple(int(each) for each in values()))
        return self._known[key]

    def list_table(self, key: Hashable, rows: Callable[[], Iterable[Iterable[int]]]) -> int:
        if key not in self._known:
            self._known[key] = add(self.lists, tuple(tuple(row) for row in rows()))
        return self._known[key]
