"""Terms and phrases, as written."""

from __future__ import annotations

from attrs import frozen

from dsl.ast.expressions import Expr, Name, Node, Number, Text


@frozen
class Form(Node):
    label: Name | None
    pattern: Text


@frozen
class Spelling(Node):
    language: Name
    forms: tuple[Form, ...]


@frozen
class Term(Node):
    name: Name
    spellings: tuple[Spelling, ...]


@frozen
class Icon(Node):
    """`stands_for` are the names by which a script speaks of the same thing."""

    name: Name
    sign: Text
    stands_for: tuple[Name, ...] | None
    spellings: tuple[Spelling, ...]


@frozen
class Inclusion(Node):
    sort: Name
    members: tuple[Name, ...]


@frozen
class Slot(Node):
    name: Name
    sort: Name
    default: Number | Text | None


@frozen
class Phrase(Node):
    sort: Name
    slots: tuple[Slot, ...]
    about: tuple[Name, ...] | None
    kinds: tuple[Name, ...] | None
    last_resort: str | None
    lines: tuple[Node, ...]


@frozen
class Mention(Node):
    value: Expr
    noun: Name


@frozen
class Reference(Node):
    nouns: tuple[Name, ...]


@frozen
class Introduction(Node):
    slot: Name
