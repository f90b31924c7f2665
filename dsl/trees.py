"""Walks and rebuilds trees of attrs classes: the syntax tree and the Program's code alike."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import attrs

T = TypeVar("T")


class _FieldNames(dict[type, tuple[str, ...]]):
    def __missing__(self, node_class: type) -> tuple[str, ...]:
        self[node_class] = tuple(each.name for each in attrs.fields(node_class))
        return self[node_class]


class _Branches(dict[type, tuple[str, ...]]):
    """The fields that may hold nodes."""

    def __missing__(self, node_class: type) -> tuple[str, ...]:
        fields = attrs.fields(node_class)
        self[node_class] = tuple(each.name for each in fields if each.type not in _PLAIN_TYPES)
        return self[node_class]


_PLAIN_TYPES = ("int", "str", "bool", "str | None", "Span", "Fact", "Op", "Note")
_FIELD_NAMES = _FieldNames()
_BRANCHES = _Branches()


def children(node: object, base: type[T]) -> list[T]:
    """The nodes of class `base` that `node` holds, directly or in tuples, in order."""
    found = []
    for name in _BRANCHES[node.__class__]:
        value = getattr(node, name)
        if isinstance(value, base):
            found.append(value)
        elif isinstance(value, tuple):
            found += [item for item in value if isinstance(item, base)]
    return found


def walk(node: T, base: type[T]) -> Iterator[T]:
    """`node` and everything under it, parents first."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if _BRANCHES[current.__class__]:
            pending += reversed(children(current, base))


def count(roots: Iterable[T], base: type[T], *, most: int) -> int:
    """The nodes under `roots`, up to `most`. One that is shared counts each time."""
    pending, found = list(roots), 0
    while pending and found < most:
        found += 1
        if _BRANCHES[(current := pending.pop()).__class__]:
            pending += children(current, base)
    return found


def rebuild(node: T, base: type, change: Callable[[Any], Any]) -> T:
    """A copy of `node` with `change` applied to each of its children."""
    values = []
    for name in _FIELD_NAMES[node.__class__]:
        value = getattr(node, name)
        if isinstance(value, base):
            value = change(value)
        elif isinstance(value, tuple):
            value = tuple(change(item) if isinstance(item, base) else item for item in value)
        values.append(value)
    return node.__class__(*values)
