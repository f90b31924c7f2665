"""The language's static types. At run time a value is an integer, or a list of integers."""

from attrs import field, frozen

from dsl.words import tr

# The integer that stands for `nothing`. Numbers and yes/no never are nothing.
NONE = -1


@frozen
class Simple:
    name: str

    def __str__(self) -> str:
        return {
            "a number": tr("a number"),
            "yes or no": tr("a yes or no"),
            "a player": tr("a player"),
            "an army": tr("an army"),
            "a card's name": tr("a card's name"),
            "nothing": "nothing",
            "anything": tr("any value"),
        }[self.name]


@frozen
class Values:
    """An enumeration, numbered from 0. Places are one too: row by row if they have `columns`."""

    name: str
    names: tuple[str, ...] = field(hash=False)
    is_place: bool = False
    columns: int = 0

    def __str__(self) -> str:
        return _one(self.name)


@frozen
class Secret:
    """Marks a piece from a hidden zone. `own` if `you` may see it."""

    zone: str
    own: bool


@frozen
class Passed:
    """Marks a parameter, whose face is as hidden as what each caller passes."""

    routine: str
    position: int


@frozen
class Piece:
    """`in_play` is that of the zone that it was taken from, if that is known."""

    kinds: frozenset[int]
    name: str = field(eq=False)
    secrecy: Secret | Passed | None = field(default=None, eq=False)
    in_play: bool | None = field(default=None, eq=False)

    def __str__(self) -> str:
        return _one(self.name)


@frozen
class Maybe:
    inner: "Type"

    def __str__(self) -> str:
        return tr("{type} or nothing", type=self.inner)


@frozen
class Many:
    element: "Type"

    def __str__(self) -> str:
        if self.element == ANYTHING:
            return tr("a collection")
        return tr("a collection (each {type})", type=self.element)


def _one(name: str) -> str:
    if name == "piece":
        return tr("a game piece")
    vowel = name[:1].upper() in "AEIO"
    return tr("an {type}", type=name) if vowel else tr("a {type}", type=name)


Type = Simple | Values | Piece | Maybe | Many

NUMBER = Simple("a number")
YES_OR_NO = Simple("yes or no")
PLAYER = Simple("a player")
ARMY = Simple("an army")
CARD_NAME = Simple("a card's name")
NOTHING = Simple("nothing")
ANYTHING = Simple("anything")


def definite(of: Type) -> Type:
    return of.inner if isinstance(of, Maybe) else of


def can_be_nothing(of: Type) -> bool:
    return not isinstance(of, Many) and of not in (NUMBER, YES_OR_NO)


def optional(of: Type) -> Type:
    return Maybe(definite(of)) if can_be_nothing(of) and of != NOTHING else of


def fits(found: Type, wanted: Type) -> bool:
    """Whether a `found` may stand for a `wanted`. Being nothing is checked when the game runs."""
    if found == NOTHING:
        return isinstance(wanted, Maybe) or wanted == NOTHING
    found, wanted = definite(found), definite(wanted)
    if isinstance(found, Many) and isinstance(wanted, Many):
        return fits(found.element, wanted.element)
    if isinstance(found, Piece) and isinstance(wanted, Piece):
        return bool(found.kinds & wanted.kinds)
    return found == wanted or (wanted == ANYTHING and not isinstance(found, Many))


def common(first: Type, second: Type) -> Type | None:
    """The type that holds both, if there is one."""
    if NOTHING in (first, second):
        other = second if first == NOTHING else first
        return optional(other) if can_be_nothing(other) else None
    if isinstance(first, Maybe) or isinstance(second, Maybe):
        inner = common(definite(first), definite(second))
        return inner and Maybe(inner)
    if isinstance(first, Many) and isinstance(second, Many):
        element = common(first.element, second.element)
        return element and Many(element)
    if isinstance(first, Piece) and isinstance(second, Piece):
        name = first.name if first == second else "piece"
        return Piece(first.kinds | second.kinds, name, first.secrecy or second.secrecy)
    return first if first == second else None
