"""Top-level declarations and their parts, as written."""

from __future__ import annotations

from attrs import frozen

from dsl.ast.expressions import Binder, Expr, Name, Node, Number, Text, YesOrNo
from dsl.ast.statements import Block
from dsl.source import Source


@frozen
class Language(Node):
    version: Number


@frozen
class Game(Node):
    title: Text
    fewest: Number
    most: Number | None


@frozen
class Expansion(Node):
    title: Text
    base: Name | Text


@frozen
class ScenarioFile(Node):
    base: Name | Text


@frozen
class Include(Node):
    path: Text


@frozen
class ChoiceOption(Node):
    name: Name
    values: tuple[Name, ...]


@frozen
class NumberOption(Node):
    name: Name
    low: Number
    high: Number
    usual: Number


@frozen
class Enumeration(Node):
    name: Name
    values: tuple[Name, ...]


@frozen
class NamedPlaces(Node):
    name: Name
    values: tuple[Name, ...]
    in_a_row: str | None


@frozen
class Grid(Node):
    name: Name
    columns: Expr
    rows: Expr


@frozen
class Track(Node):
    """Numbered places. `shape` is "row of" or "ring of"."""

    name: Name
    shape: str
    length: Expr


@frozen
class Field(Node):
    name: Name
    type: Name | YesOrNo | None
    default: Expr | None


@frozen
class Kind(Node):
    name: Name
    parent: Name | None
    fields: tuple[Field, ...]


@frozen
class Variable(Node):
    name: Name
    type: Name | YesOrNo
    start: Expr | None
    cleared_each: Name | None


@frozen
class ZoneFlag(Node):
    flag: str


@frozen
class ZoneSight(Node):
    what: str
    who: Name


@frozen
class ZoneContents(Node):
    verb: str
    kinds: tuple[Name, ...]


@frozen
class ZoneLimit(Node):
    most: Expr


@frozen
class ZoneCovering(Node):
    field: Name


@frozen
class Zone(Node):
    name: Name
    place: Name | None
    traits: tuple[Node, ...]


@frozen
class Holdings(Node):
    holder: Name
    items: tuple[Variable | Zone, ...]


@frozen
class TableHoldings(Node):
    items: tuple[Variable | Zone, ...]


@frozen
class Rule(Node):
    fixed: str | None
    name: Name
    parameters: tuple[Binder, ...]
    value: Expr
    reason: Text | None


@frozen
class Procedure(Node):
    fixed: str | None
    sort: str
    name: Name
    parameters: tuple[Binder, ...]
    gives: Name | YesOrNo | None
    body: Block


@frozen
class Action(Node):
    fixed: str | None
    secret: str | None
    name: Name
    parameters: tuple[Binder, ...]
    alongside: tuple[Name, ...] | None
    body: Block


@frozen
class Opening(Node):
    """`setup:` or `play:`"""

    name: str
    body: Block


@frozen
class Invariant(Node):
    title: Text
    condition: Expr


@frozen
class Requirement(Node):
    condition: Expr
    reason: Text


@frozen
class PlainKeywords(Node):
    names: tuple[Name, ...]


@frozen
class Keyword(Node):
    name: Name
    lines: tuple[Node, ...]


@frozen
class Series(Node):
    field: Name
    low: Expr | None
    high: Expr | None


@frozen
class Attribute(Node):
    name: Name
    value: Expr | None


@frozen
class Wording(Node):
    """A card's text, name or flavour in one language."""

    what: str
    language: Name
    text: Text


@frozen
class Picture(Node):
    path: Text


@frozen
class PrintOnly(Node):
    """The card's text is not in force."""


@frozen
class WhileIn(Node):
    zone: Name
    body: Block


@frozen
class Card(Node):
    copies: Number | None
    kind: Name
    name: Text
    series: tuple[Series, ...]
    attributes: tuple[Attribute, ...]
    lines: tuple[Node, ...]

    @property
    def is_bare(self) -> bool:
        """With nothing but its name, it stands for an earlier card of that name."""
        return not (self.attributes or self.lines or self.series)


@frozen
class Army(Node):
    replace: str | None
    name: Text
    lines: tuple[Node, ...]


@frozen
class Cards(Node):
    heading: str
    lines: tuple[Node, ...]


@frozen
class Gloss(Node):
    key: Name | Text
    values: tuple[Name | Text | Number, ...]

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(str(e.value) if isinstance(e, Number) else e.text for e in self.values)


@frozen
class Glossary(Node):
    """`words pl:`, `print Card:`, `screen Card:` or `sheet pl:`"""

    section: str
    subject: Name
    lines: tuple[Gloss, ...]


@frozen
class File:
    """`senses` has the `##` comment above a line; `lost_words` those of unreadable lines."""

    source: Source
    declarations: tuple[Node, ...]
    senses: dict[int, str]
    lost_words: frozenset[str]


# The lines under a card that are no part of its script.
DESCRIPTIONS = (Wording, Picture, PrintOnly)
