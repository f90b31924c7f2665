"""A checked game, for one number of players and one choice of options.

Names are indices into the tuples of `Program`. Spans, senses and texts are there for people: no
back end needs them to play.
"""

import re
from enum import Enum, IntEnum
from functools import cached_property
from typing import Literal

from attrs import frozen

from dsl import limits
from dsl.code import Code
from dsl.diagnostics import Span
from dsl.types import Type, Values

# Eyes are bits: one for each seat, one for what everybody sees, and one that sees all.
PUBLIC_EYE = 1 << limits.PLAYERS
REFEREE_EYE = PUBLIC_EYE << 1
ALL_EYES = 2 * REFEREE_EYE - 1

# The engine's own cells. Each of the last three starts a run with one cell for each seat.
ACTIVE_CELL = 0
OUT_CELLS = 1
RETURN_CELLS = OUT_CELLS + limits.PLAYERS
ARMY_CELLS = RETURN_CELLS + limits.PLAYERS
FIRST_FREE_CELL = ARMY_CELLS + limits.PLAYERS

# The zone of removed pieces. No rule can name it.
GONE = 0

# In a message, a name in braces; in a sense, the number of a rulebook's clause.
GAP = re.compile(r"\{(\w+)\}")
CLAUSE_NUMBER = re.compile(r"\b[A-Z]\d+\b")

# An entry's `ends`: with its source's stay in a zone, or never. Larger values name a phase.
WITH_SOURCE = 0
NEVER = 1


class Layer(IntEnum):
    RULEBOOK = 0
    EXPANSION = 1
    KEYWORD = 2
    CARD = 3


class Holder(Enum):
    TABLE = "table"
    PLAYER = "player"
    PIECE = "piece"
    PLACE = "place"


class Audience(Enum):
    ALL = "all"
    OWNER = "owner"
    NOBODY = "nobody"


@frozen
class Settings:
    """What a Program is compiled for. With no `players`, it is the fewest that the game allows."""

    players: int | None = None
    options: tuple[tuple[str, str], ...] = ()


@frozen
class Option:
    """`values` is a range for a number; the value in force is `chosen`."""

    name: str
    values: tuple[str, ...] | range
    default: str
    chosen: str
    span: Span
    sense: str | None


@frozen
class Site:
    """A place in the source, and the rule, procedure or card that it is in."""

    span: Span
    within: str


@frozen
class Parameter:
    """`domain` is the source text that says where an action's argument comes from."""

    name: str
    type: Type
    domain: str | None = None


@frozen
class Message:
    """Text with gaps. `parts` is `text` cut up, with a position in place of each gap's name."""

    text: str
    parts: tuple[str | int, ...]
    types: tuple[Type, ...]


@frozen
class Kind:
    """The card with the same index is the kind's blank. `back` is its topmost kind."""

    name: str
    back: int
    fields: tuple[Parameter, ...]
    starts_in: int | None  # the zone for a player's cards
    shared_starts_in: int | None  # the zone for nobody's
    span: Span
    parent: int | None


@frozen
class Standing:
    """A clause that is in force while its card is in play, or else in the zone named."""

    hook: int
    clause: int
    zone: int | None


@frozen
class Wording:
    what: str
    language: str
    text: str
    span: Span


@frozen
class Card:
    name: str
    kind: int
    fields: dict[str, int]
    keywords: tuple[str, ...]
    wordings: tuple[Wording, ...]
    print_only: bool
    standing: tuple[Standing, ...]
    span: Span


@frozen
class Army:
    """`cards` pairs each card with its copies."""

    name: str
    cards: tuple[tuple[int, int], ...]
    standing: tuple[Standing, ...]
    span: Span
    sense: str | None


@frozen
class Zone:
    """A declared zone. Its instance for a holder and a place is `base + holder * stride + place`.

    The instance `gathered`, if any, has the pieces of all the others, each once. A piece is in the
    instance of every place that it covers: `covers` is the list table of those, at
    `size * number of places + place`, and `sizes` the table of each card's size.
    """

    name: str
    holder: Holder
    place: Values | None
    base: int
    stride: int
    faces: Audience
    backs: Audience
    in_play: bool
    is_deck: bool
    untouchable: bool
    kinds: frozenset[int]
    holder_kinds: frozenset[int]
    span: Span
    sense: str | None
    gathered: int | None = None
    covers: int | None = None
    sizes: int | None = None


@frozen
class Instance:
    """One pile. Each field is NONE where it does not apply."""

    zone: int
    holder: int
    place: int


@frozen
class Variable:
    """Its cell for a holder is `base + holder * stride`. `of` is the type of the holders."""

    name: str
    type: Type
    holder: Holder
    of: Type | None
    base: int
    stride: int
    span: Span
    sense: str | None


@frozen
class Layout:
    """The sizes of a state's tables.

    Each piece adds `piece_cells` (their first values, restored when it changes zone) to the end of
    `cells`, and `piece_zones` instances after the first `zones`. `instances` has room for all.
    """

    cells: tuple[int, ...]
    piece_cells: tuple[int, ...]
    zones: int
    piece_zones: int
    pieces: int
    hooks: int
    instances: tuple[Instance, ...]


@frozen
class Rule:
    """Anything with a name that can be overridden. `function` gives its value, if it has one."""

    name: str
    sort: Literal["rule", "keyword", "action", "step", "phase"]
    parameters: tuple[Parameter, ...]
    result: Type | None
    function: int | None
    procedure: int | None
    fixed: bool
    reason: Message | None
    layer: Layer
    span: Span
    sense: str | None


@frozen
class Clause:
    """An override of, or an event on, `rule`. `origin` names the card, keyword or file it is in."""

    rule: int
    verb: str
    layer: Layer
    origin: str
    card: int | None
    reason: Message | None
    span: Span
    sense: str | None


@frozen
class Need:
    """A condition of an action, with its line's text. The reason's arguments are the action's."""

    sort: Literal["needs", "costs", "quota", "permission"]
    text: str
    reason: Message | None
    span: Span
    sense: str | None


@frozen
class Offer:
    """A family of moves. The player picks the parameters from `given` on; `rule` is the action.

    Playing an `open` one shows everybody the pieces picked, unless they lie face down.
    """

    verb: str
    parameters: tuple[Parameter, ...]
    given: int
    rule: int | None
    open: bool
    span: Span


@frozen
class Chance:
    type: Type
    site: int


@frozen
class Claim:
    """An invariant or a requirement on armies: a function, of the player for the latter."""

    text: str
    function: int
    span: Span


@frozen
class Probe:
    """A function for one part of a scenario's claim, to say what was found."""

    text: str
    type: Type
    function: int


@frozen
class ScenarioStep:
    """`code` is a procedure for "run", and for "holds" a function. `words` are a move's."""

    sort: Literal[
        "run", "plays", "chance", "holds", "can", "cannot", "to move", "wins", "scores", "game"
    ]
    span: Span
    code: int = -1
    seat: int = -1
    words: tuple[str, ...] = ()
    detail: str | None = None
    probes: tuple[Probe, ...] = ()


@frozen
class Scenario:
    title: str
    seats: tuple[str, ...]
    armies: tuple[int | None, ...]
    steps: tuple[ScenarioStep, ...]
    span: Span


@frozen
class Gloss:
    """The line `key: values` of the block `section subject:`."""

    section: str
    subject: str
    key: str
    values: tuple[str, ...]
    span: Span


@frozen
class Program:
    title: str
    player_counts: range
    players: int
    options: tuple[Option, ...]
    kinds: tuple[Kind, ...]
    cards: tuple[Card, ...]
    armies: tuple[Army, ...]
    table_cards: tuple[tuple[int, int], ...]
    player_cards: tuple[tuple[int, int], ...]
    zones: tuple[Zone, ...]
    variables: tuple[Variable, ...]
    layout: Layout
    code: Code
    main: int
    tables: tuple[tuple[int, ...], ...]
    lists: tuple[tuple[tuple[int, ...], ...], ...]
    sites: tuple[Site, ...]
    messages: tuple[Message, ...]
    offers: tuple[Offer, ...]
    chances: tuple[Chance, ...]
    rules: tuple[Rule, ...]
    clauses: tuple[Clause, ...]
    needs: tuple[Need, ...]
    invariants: tuple[Claim, ...]
    requirements: tuple[Claim, ...]
    scenarios: tuple[Scenario, ...]
    glosses: tuple[Gloss, ...]

    @cached_property
    def _words(self) -> dict[tuple[str, str], str]:
        words = (each for each in self.glosses if each.section == "words")
        return {(each.subject, each.key): each.values[0] for each in words}

    def word(self, key: str, language: str) -> str | None:
        """What the game calls a name, a message or a numbered clause in that language."""
        return self._words.get((language, key))
