"""What each seat remembers of faces that it does not see. No rule reads this; resampling does.

`s.doubt[seat][piece]` is 0 if the seat knows that very piece's face. Otherwise it is the set of
hideouts (see Plan.hideouts) where, for all the seat knows, the piece's card may lie. Backs and
owners are public. Taken together, a seat's (card, owner, doubt) triples follow from what it saw
alone, and never from which piece is which. With `s.doubt` empty, as in a playout, nothing is kept.
"""

from collections.abc import Sequence
from itertools import compress, count

from dsl.program import ALL_EYES, PUBLIC_EYE
from dsl.types import NONE
from interpreter.state import State


def select(s: State, among: Sequence[int], chosen: int, chooser: int, is_open: bool) -> None:
    """A player, or chance, has singled out a piece of a hidden pile. The others cannot tell which
    of those with its back it is. If it is about to be shown, they keep what they have in sight."""
    back, owner = s.back, s.owner
    its_back, its_owner = back[chosen], owner[chosen]
    alike = [each for each in among if back[each] == its_back and owner[each] == its_owner]
    if not is_open:
        hide(s, alike, 0 if chooser == NONE else 1 << chooser)
    lose_track(s, alike, chooser)


def hide(s: State, pieces: Sequence[int], spared: int) -> None:
    """Ends every look at those pieces, but for the `spared` eyes."""
    piles, zone, sight = s.plan.piles, s.zone, s.sight
    for piece in pieces:
        pile = piles[zone[piece]]
        if sight[piece] != pile.sight != ALL_EYES:
            sight[piece] &= spared | pile.sight_for(s.controller[piece], 0)


def is_public(s: State, piece: int, chooser: int) -> bool:
    """Whether everybody sees which piece is chosen: one of another's, that was revealed."""
    return bool(s.sight[piece] & PUBLIC_EYE) and s.controller[piece] != chooser


def lose_track(s: State, pieces: Sequence[int], chooser: int) -> None:
    """Of those in hidden piles that it does not see, a seat now knows only the pile."""
    hideouts, zone, sight = s.plan.hideouts, s.zone, s.sight
    for seat, doubt in enumerate(s.doubt):
        eye, cleared = 1 << seat, 1
        for piece in pieces:
            if not (doubt[piece] or sight[piece] & eye) and seat != chooser:
                hideout = hideouts[zone[piece]]
                if not hideout & cleared:
                    cleared |= hideout
                    _rule_out(s, doubt, zone[piece])
                if hideout != 1:
                    doubt[piece] = hideout


def follow(s: State, piece: int, sight: int, target: int) -> None:
    """Comes just before a piece gets a new `sight`, and goes to the pile `target` or stays."""
    for seat, doubt in enumerate(s.doubt):
        if doubt[piece]:
            if sight >> seat & 1:
                _learn(s, doubt, piece)
            else:
                _spread(s, doubt, piece, target)


def _learn(s: State, doubt: list[int], piece: int) -> None:
    """The seat cannot tell which copy it sees. It crosses off the one that it knew most about."""
    cards, owner = s.card, s.owner
    card, hideout = cards[piece], s.plan.hideouts[s.zone[piece]]
    twins, at = [], -1
    for _ in range(cards.count(card)):
        at = cards.index(card, at + 1)
        if doubt[at] & hideout and owner[at] == owner[piece]:
            twins.append(at)
    if len(twins) > 1:
        surest = min(twins, key=doubt.__getitem__)
        least, doubt[surest] = doubt[surest], doubt[piece]
        for twin in twins:
            doubt[twin] |= least
    doubt[piece] = 0


def _spread(s: State, doubt: list[int], piece: int, target: int) -> None:
    """Whatever the piece may be, that may now lie in the target."""
    old, new = s.plan.hideouts[s.zone[piece]], s.plan.hideouts[target]
    if old != new:
        _rule_out(s, doubt, target)
        narrow = {hideouts for hideouts in set(doubt) if hideouts & (old | new) == old}
        if narrow:
            back, owner = s.back, s.owner
            for each in compress(count(), map(narrow.__contains__, doubt)):
                if back[each] == back[piece] and owner[each] == owner[piece]:
                    doubt[each] |= new


def _rule_out(s: State, doubt: list[int], pile: int) -> None:
    """If the pile's hideout has no unknown piece, no unknown card is there."""
    for piece in s.zones[pile]:
        if doubt[piece]:
            return
    hideouts, zone = s.plan.hideouts, s.zone
    hideout = hideouts[pile]
    maybe = [piece for piece, each in enumerate(doubt) if each & hideout]
    for piece in maybe:
        if hideouts[zone[piece]] == hideout:
            return
    for piece in maybe:
        doubt[piece] ^= hideout
