"""From what a user says of players and armies to numbers. Raises SettingError."""

from collections.abc import Sequence
from numbers import Integral

from bulawa.errors import SettingError
from dsl.diagnostics import fold, suggestion
from dsl.words import one_of, tr

HUMAN = "human"


def player_count(
    title: str, allowed: Sequence[int], asked: int | None, *, armies: int, seats: int = 0
) -> int:
    """By default the fewest for whom the named `armies` and `seats` are not too many."""
    count = max(armies, seats, allowed[0]) if asked is None else asked
    if not isinstance(count, Integral) or count not in allowed:
        message = tr(
            "{game} is for {allowed} players, not {count}",
            game=title,
            allowed=one_of(allowed),
            count=repr(count),
        )
        raise SettingError(message)
    if armies > count:
        message = tr("{named} armies are named, for {count} players", named=armies, count=count)
        raise SettingError(message)
    check_seats(seats, count)
    return count


def check_seats(seats: int, players: int) -> None:
    if seats > players:
        message = tr("{seats} seats are named, for {players} players", seats=seats, players=players)
        raise SettingError(message)


def army_number(title: str, armies: Sequence[str], name: str) -> int:
    """Any part of a name will do, in any case and without diacritics, if only one has it."""
    numbered = list(enumerate(armies))
    found = (
        [index for index, each in numbered if each == name]
        or [index for index, each in numbered if fold(each) == fold(name)]
        or [index for index, each in numbered if fold(name) in fold(each)]
    )
    if len(found) == 1:
        return found[0]
    if not armies:
        raise SettingError(tr("{game} has no armies to choose from", game=title))
    if found:
        problem = tr("more than one army is like {name}", name=name)
    else:
        problem = tr("there is no army {name}", name=name)
        if hint := suggestion(name, armies):
            problem += f" ({hint})"
    known = ", ".join(armies)
    raise SettingError(tr("{problem}; this game has: {known}", problem=problem, known=known))
