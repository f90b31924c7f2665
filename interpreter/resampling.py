"""Deals afresh the faces that one seat does not know, within what it remembers (see memory.py).

Each step first puts what it works on in an order that the seat knows, so the result depends only
on the seat's knowledge and the seed.
"""

from typing import NamedTuple

from dsl.program import ALL_EYES, Audience
from dsl.types import NONE
from interpreter import log, pcg
from interpreter.engine import Engine
from interpreter.inference import relived
from interpreter.matching import Matching
from interpreter.retelling import retell
from interpreter.state import State, Status

ANYWHERE = (1 << 31) - 1
_ATTEMPTS = 1000


class _Face(NamedTuple):
    """An unknown card. Sorted, those that fit in fewer places come first."""

    hideouts: int
    card: int
    owner: int


def resample(engine: Engine, s: State, seat: int, seed: int) -> State:
    """A new state, whole: with a log, and with the moves of whoever is to move.

    That another player is being asked shows that they have a move, so a deal that leaves them none
    is tried again. If all do, the game goes on as it would have without one.
    """
    is_others_turn = s.status == Status.DECISION and s.to_move != seat
    for attempt in range(_ATTEMPTS):
        twin = s.copy()
        deal(twin, seat, seed + (attempt << 48))
        if not is_others_turn or engine.list_again(twin):
            break
    if s.log:
        tale = retell(twin, seat, seed)
        if real := relived(engine, twin, seat, tale):
            return real
        twin.log = log.extended(None, tale.events)
    if is_others_turn and not twin.moves:
        engine.ask_again(twin)
    elif s.status == Status.CHANCE and s.plan.chance_is_piece[s.awaited]:
        zones, zone = twin.zones, twin.zone
        twin.options = sorted(s.options, key=lambda at: (zone[at], zones[zone[at]].index(at)))
    return twin


def deal(s: State, seat: int, seed: int) -> None:
    """Changes `s`, but for its log and its list of moves. The generator starts from `seed`."""
    s.generator = pcg.seeded(seed)
    doubt = s.doubt[seat]
    slots = []
    for index, pile in enumerate(s.zones):
        if pile and s.plan.piles[s.zone[pile[0]]].gathered != index:
            _tidy(s, index, seat)
            slots += [each for each in s.zones[index] if doubt[each] and s.zone[each] == index]
    faces = sorted(_Face(doubt[piece], s.card[piece], s.owner[piece]) for piece in slots)
    alike: dict[tuple[int, int], list[int]] = {}
    for piece in slots:
        alike.setdefault((s.back[piece], s.owner[piece]), []).append(piece)
    fitting = {
        face: [each for each in alike[s.plan.backs[face.card], face.owner] if _fits(s, face, each)]
        for face in set(faces)
    }
    # The true state is one such matching, so there always is one.
    matching = Matching([fitting[face] for face in faces], s.generator)
    matching.complete()
    s.generator = matching.generator
    for piece, index in matching.filled.items():
        face = faces[index]
        s.marked[piece] |= s.plan.unique[face.card]
        doubt[piece], s.card[piece] = face.hideouts, face.card
    # What the others had worked out went by the old faces.
    for other in s.doubt:
        if other is not doubt:
            other[:] = [ANYWHERE if each else 0 for each in other]


def _tidy(s: State, index: int, seat: int) -> None:
    """Sorts a deck's pool, or another player's hand: the seat does not know their order."""
    pile, pieces, doubt = s.plan.piles[index], s.zones[index], s.doubt[seat]
    if pile.sight == ALL_EYES:
        return
    is_hand = s.plan.program.zones[pile.zone].faces is Audience.OWNER
    if (is_hand and s.controller[pieces[0]] != seat) or (pile.is_deck and not is_hand):
        below, above = s.ordered.get(index, (0, 0))
        end = len(pieces) - above

        def order(piece: int) -> tuple[int, ...]:
            face = NONE if doubt[piece] else s.card[piece]
            return face, s.back[piece], s.owner[piece], s.sight[piece], s.marked[piece]

        s.zones[index] = (*pieces[:below], *sorted(pieces[below:end], key=order), *pieces[end:])


def _fits(s: State, face: _Face, piece: int) -> bool:
    plan = s.plan
    if not face.hideouts & plan.hideouts[s.zone[piece]]:
        return False
    pile = plan.piles[s.zone[piece]]
    if pile.sizes and pile.sizes[face.card] != pile.sizes[s.card[piece]]:
        return False
    # A swap can put a piece where its kind does not belong, so the back may have to do.
    return (
        pile.zone == NONE
        or plan.program.cards[face.card].kind in (kinds := plan.program.zones[pile.zone].kinds)
        or plan.program.cards[s.card[piece]].kind not in kinds
    )
