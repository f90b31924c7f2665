"""The parts of the Program that grow as code is checked."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from attrs import Factory, define

from dsl import code as c
from dsl import ops
from dsl import program as p
from dsl.check.size import Size

T = TypeVar("T")


def add(items: list[T], item: T) -> int:
    items.append(item)
    return len(items) - 1


@define
class Assembly:
    size: Size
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
        return add(self.functions, c.Function((), 0, frozenset(), c.NO_SITE, ops.ZERO, False))

    def reserve_procedure(self) -> int:
        return add(self.procedures, c.Procedure((), 0, frozenset(), c.NO_SITE, ()))

    def hook(self, key: Hashable) -> int:
        return self.hooks.setdefault(key, len(self.hooks))

    def table(self, key: Hashable, values: Callable[[], Iterable[int]]) -> int:
        """The table known as `key`, which is made on first use."""
        if key not in self._known:
            self._known[key] = add(self.tables, tuple(map(int, values())))
            self.size.add_entries(len(self.tables[-1]))
        return self._known[key]

    def list_table(self, key: Hashable, rows: Callable[[], Iterable[Iterable[int]]]) -> int:
        if key not in self._known:
            self._known[key] = add(self.lists, tuple(map(self._row, rows())))
        return self._known[key]

    def _row(self, values: Iterable[int]) -> tuple[int, ...]:
        row = tuple(values)
        self.size.add_entries(2 + len(row))
        return row
