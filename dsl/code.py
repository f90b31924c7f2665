"""The Program's instructions: all that a back end has to understand.

Every value is a 32-bit integer or a list of them. Expressions change nothing. A node that can
fault has a `site`, an index into `Program.sites`, which holds its place in the source.
"""

from __future__ import annotations

from enum import Enum, IntEnum, auto

from attrs import frozen

NO_SITE = -1


class Fact(Enum):
    """What the engine keeps about each piece."""

    CARD = auto()
    FACE = auto()  # its card if the current eye sees the piece, and otherwise its back
    BACK = auto()  # the blank card of its topmost kind
    OWNER = auto()
    CONTROLLER = auto()
    ZONE = auto()
    DOWN = auto()
    SIGHT = auto()  # one bit for each eye that sees its face
    ARRIVAL = auto()


class Slot(IntEnum):
    """The fields of an entry: a clause in force. Its captured values follow them."""

    ARRIVAL = 0
    CLAUSE = 1
    SOURCE = 2
    YOU = 3
    ENDS = 4
    BOUND = 5  # the piece whose change of zone drops it, or nothing
    CAPTURED = 6


class Op(Enum):
    """The engine's primitive changes, with their arguments."""

    MOVE = auto()  # piece, zone, to the bottom?, face down?
    FLIP = auto()  # piece, face down?
    SHUFFLE = auto()  # zone
    SHOW = auto()  # piece, eyes
    CREATE = auto()  # card, owner, zone, face down?; the Result is the piece
    REMOVE = auto()  # piece
    RELEASE = auto()  # lets removed pieces that nothing refers to be created anew
    CONTROL = auto()  # piece, player
    MARK = auto()  # piece: it is no longer interchangeable with its copies
    ATTACH = auto()  # hook, clause, source, you, ends, bound, captured...
    DETACH = auto()  # hook, arrival
    EXPIRE = auto()  # ends, the ends that those entries get instead (or nothing, to drop them)
    EYE = auto()  # the eye that faces are read with from now on
    SAY = auto()  # message, arguments...; this one and those below only write to the log
    BEGIN = auto()  # procedure, player
    CHANGE = auto()  # variable, holder, new value; comes before the Store
    CITE = auto()  # clause, source: its event starts; with nothing for both, it has ended


ONLY_LOGGED = (Op.SAY, Op.BEGIN, Op.CHANGE, Op.CITE)


class Note(Enum):
    """What a Trace reports, with its index and arguments."""

    ENTER = auto()  # rule: its arguments
    BASE = auto()  # rule: the rulebook's value
    APPLY = auto()  # clause: source, and for an override the value so far
    LEAVE = auto()  # rule: its value
    TRY = auto()  # need
    REFUSE = auto()  # need: the offer, and its arguments as far as they were chosen


@frozen
class Node:
    pass


@frozen
class Expr(Node):
    pass


@frozen
class Stmt(Node):
    pass


@frozen
class Const(Expr):
    value: int


@frozen
class Local(Expr):
    slot: int


@frozen
class Cell(Expr):
    address: Expr


@frozen
class Lookup(Expr):
    """`Program.tables[table][index]`."""

    table: int
    index: Expr


@frozen
class About(Expr):
    fact: Fact
    piece: Expr


@frozen
class PieceCount(Expr):
    """Pieces are numbered below this, removed ones too."""


@frozen
class Not(Expr):
    operand: Expr


@frozen
class Binary(Expr):
    """One of + - * / % & << == != < <= > >=. Division rounds down. With a site, it is checked."""

    operator: str
    left: Expr
    right: Expr
    site: int = NO_SITE


@frozen
class Logic(Expr):
    """`and` or `or`, which skips `right` when it can."""

    operator: str
    left: Expr
    right: Expr


@frozen
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen
class Call(Expr):
    function: int
    arguments: tuple[Expr, ...]


@frozen
class Present(Expr):
    """`value`, or a fault if it is nothing."""

    value: Expr
    site: int


@frozen
class Do(Expr):
    """Runs statements that touch only locals, then gives `value`. Optimised code has none."""

    body: Body
    value: Expr


@frozen
class Size(Expr):
    source: Expr


@frozen
class Item(Expr):
    """An element that is known to exist. The constant -1 means the last."""

    source: Expr
    index: Expr


@frozen
class Contains(Expr):
    source: Expr
    value: Expr


@frozen
class EntryField(Expr):
    """A field of the entry that a For over Entries has put in `entry`."""

    entry: Expr
    field: int


@frozen
class Running(Expr):
    """Whether a frame of `procedure` is on the stack, with `first` as first argument if given."""

    procedure: int
    first: Expr | None


@frozen
class Result(Expr):
    """What the Run, Pick or Act just before gave."""


@frozen
class Answer(Expr):
    """The move that answered the last Ask: its offer at 0 (nothing if none), then its arguments."""

    index: int


# Sources: expressions whose value is a list. So is a Local or a Call of a list.


@frozen
class Contents(Expr):
    """A zone's pieces, from the bottom (or the earliest) up."""

    zone: Expr


@frozen
class Drawable(Expr):
    """The pieces that may be a zone's top: its known top, else its pool, else its known bottom."""

    zone: Expr


@frozen
class Listed(Expr):
    """`Program.lists[table][index]`."""

    table: int
    index: Expr


@frozen
class Counting(Expr):
    """From `start` up to, but not including, `stop`. Only a For reads one."""

    start: Expr
    stop: Expr


@frozen
class Entries(Expr):
    """A hook's entries, in order of arrival."""

    hook: int


@frozen
class Distinct(Expr):
    """The first of each set of interchangeable pieces. A `pinned` piece is like no other."""

    source: Expr
    pinned: tuple[Expr, ...]


@frozen
class Assign(Stmt):
    """A list is assigned by value."""

    slot: int
    value: Expr


@frozen
class Store(Stmt):
    address: Expr
    value: Expr


@frozen
class Clear(Stmt):
    """Makes a local an empty list."""

    slot: int


@frozen
class Append(Stmt):
    """With a site, it faults when the list grows past limits.COLLECTION."""

    slot: int
    value: Expr
    site: int = NO_SITE


@frozen
class If(Stmt):
    condition: Expr
    then: Body
    otherwise: Body = ()


@frozen
class Case(Node):
    value: int
    body: Body


@frozen
class Switch(Stmt):
    """A Break inside it leaves the loop around it."""

    value: Expr
    cases: tuple[Case, ...]


@frozen
class For(Stmt):
    """The body never changes the source: a loop that might takes a copy first."""

    slot: int
    source: Expr
    body: Body


@frozen
class Loop(Stmt):
    body: Body


@frozen
class Break(Stmt):
    pass


@frozen
class Return(Stmt):
    value: Expr


@frozen
class Jump(Stmt):
    block: int


@frozen
class Run(Stmt):
    """Calls a procedure. If that one has a frame, the caller goes on at the block `resume`."""

    procedure: int
    arguments: tuple[Expr, ...]
    site: int
    resume: int = -1


@frozen
class Act(Stmt):
    op: Op
    arguments: tuple[Expr, ...]
    site: int = NO_SITE


@frozen
class Offer(Stmt):
    """Adds a legal move. If any move is `required`, the others are dropped."""

    offer: int
    arguments: tuple[Expr, ...]
    required: Expr


@frozen
class Ask(Stmt):
    """A decision. `listing` runs with the player's eye and Offers the moves. The game goes on at
    `resume` at once if there is none, or if there is just one and `automatic` is set."""

    player: Expr
    listing: Body
    automatic: bool
    site: int
    resume: int = -1


@frozen
class Pick(Stmt):
    """A chance step: each element of a list that is not empty is equally likely. Among
    interchangeable pieces the first is taken. A list of one is no step."""

    source: Expr
    chance: int
    resume: int = -1


@frozen
class Unwind(Stmt):
    """Returns from the innermost frame of a procedure that is Running."""

    procedure: int


@frozen
class Finish(Stmt):
    """Ends the game."""


@frozen
class Fail(Stmt):
    code: str
    site: int


@frozen
class Tick(Stmt):
    """Spends one of the limits.STEPS that are allowed between two decisions."""

    site: int


@frozen
class Trace(Stmt):
    """Reports to an observer, for explanations. Fast code has none."""

    note: Note
    index: int
    arguments: tuple[Expr, ...] = ()


Body = tuple[Stmt, ...]


@frozen
class Routine:
    """Locals are numbered below `slots`; those in `lists` hold lists."""

    parameters: tuple[int, ...]
    slots: int
    lists: frozenset[int]
    site: int


@frozen
class Function(Routine):
    """If it is asked again for the same arguments while at work, `fallback` answers instead."""

    value: Expr
    gives_list: bool = False
    fallback: int | None = None


@frozen
class Procedure(Routine):
    """One that can be suspended has a `frame`: the locals that outlive a block, parameters first.
    It starts at the block `entry`. Any other has a `body`."""

    body: Body
    frame: tuple[int, ...] | None = None
    entry: int = -1


@frozen
class Block:
    """Straight-line code of a framed procedure. Every path ends in a Jump, a Return, an Unwind, a
    Finish, a Fail or a statement with a `resume`."""

    procedure: int
    body: Body


@frozen
class Code:
    functions: tuple[Function, ...]
    procedures: tuple[Procedure, ...]
    blocks: tuple[Block, ...] = ()
