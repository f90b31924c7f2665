"""Makes up a past for a state whose faces were dealt afresh. It holds none of the old faces.

It goes back through the true log, and keeps which piece of the new state plays the part of each
piece there. Pieces that the seat has lost track of in one pile may exchange their parts: so that
the right card goes where the seat saw one go, and at random where it did not see.
"""

from collections.abc import Sequence

from attrs import frozen

from dsl.program import Holder
from dsl.types import NONE
from interpreter import log, pcg
from interpreter.plan import is_piece
from interpreter.state import State


@frozen
class Tale:
    """The seat observes in `events` just what it did in truth.

    `cast` lists the pieces in an order that the seat knows. It never saw those in `unseen`, which
    maps each to the pile that it began in. Unless `is_coherent`, some piece changes its face.
    """

    events: list[log.Event]
    cast: list[int]
    unseen: dict[int, int]
    is_coherent: bool


def retell(s: State, seat: int, seed: int) -> Tale:
    teller = _Teller(s, seat, seed)
    events = [teller.event(each) for each in reversed(log.events(s.log))][::-1]
    began = dict(zip(teller.actors, teller.zone, strict=True))
    unseen = {each: began[each] for each in teller.rank if each in teller.unseen}
    return Tale(events, list(teller.rank), unseen, teller.is_coherent)


class _Teller:
    """A `part` is a piece as the true log numbers it, and its `actor` a piece of the new state."""

    def __init__(self, s: State, seat: int, seed: int) -> None:
        self.s = s
        self.seat = seat
        self.generator = pcg.seeded(~seed)
        self.actors = list(range(len(s.card)))
        self.zone = s.zone[:]
        placed = [each for at, pile in enumerate(s.zones) for each in pile if s.zone[each] == at]
        self.rank = {piece: rank for rank, piece in enumerate([*placed, *s.released])}
        self.unseen = {piece for piece, doubt in enumerate(s.doubt[seat]) if doubt}
        self.mixed = {part for part in self.unseen if s.plan.hideouts[s.zone[part]] != 1}
        self.is_coherent = True

    def event(self, event: log.Event) -> log.Event:
        plan = self.s.plan
        match event:
            case log.Moved():
                return self._moved(event)
            case log.Shown() | log.Handed():
                return type(event)(self._glimpse(event.glimpse))
            case log.Shuffled():
                self._mix(event.zone)
                return log.Shuffled(self._pile(event.zone))
            case log.Chose():
                offer, *arguments = event.move
                pieces = self._selected(event.pieces)
                move = (offer, *self._values(arguments, plan.offer_pieces[offer]))
                # Its place in another's list would tell what else was in it.
                position = event.position if event.seat == self.seat else event.position and 0
                return log.Chose(event.seat, move, position, pieces)
            case log.Chanced() if event.pieces:
                pieces = self._selected(event.pieces)
                return log.Chanced(event.chance, pieces[0].piece, pieces)
            case log.Said() if event.pieces:
                pieces = tuple(map(self._glimpse, event.pieces))
                values = self._values(event.arguments, plan.message_pieces[event.message])
                return log.Said(event.message, tuple(values), pieces)
            case log.Changed():
                variable = plan.program.variables[event.variable]
                pieces = tuple(map(self._glimpse, event.pieces))
                at = [0] * (variable.holder is Holder.PIECE) + [1, 2] * is_piece(variable.type)
                holder, before, after = self._values(event[1:4], at)
                return log.Changed(event.variable, holder, before, after, pieces)
        return event

    def _values(self, values: Sequence[int], pieces_at: Sequence[int]) -> list[int]:
        return [
            self.actors[value] if at in pieces_at and value != NONE else value
            for at, value in enumerate(values)
        ]

    def _pile(self, index: int) -> int:
        holder, step = self.s.plan.piles[index].piece, self.s.plan.program.layout.piece_zones
        return index if holder == NONE else index + (self.actors[holder] - holder) * step

    def _selected(self, glimpses: Sequence[log.Glimpse]) -> tuple[log.Glimpse, ...]:
        retold = tuple(map(self._glimpse, glimpses))
        for glimpse in glimpses:
            if not glimpse.eyes >> self.seat & 1:
                self._mix(glimpse.zone, glimpse.piece)
        return retold

    def _mix(self, pile: int, like: int = NONE) -> None:
        if self.s.plan.hideouts[pile] != 1:
            there = (part for part, zone in enumerate(self.zone) if zone == pile)
            self.mixed.update(each for each in there if like == NONE or self._alike(each, like))

    def _alike(self, first: int, second: int) -> bool:
        s = self.s
        return s.back[first] == s.back[second] and s.owner[first] == s.owner[second]

    def _glimpse(self, glimpse: log.Glimpse) -> log.Glimpse:
        card = self._face(glimpse.piece, glimpse.card, glimpse.eyes)
        return log.Glimpse(self.actors[glimpse.piece], card, self._pile(glimpse.zone), *glimpse[3:])

    def _moved(self, event: log.Moved) -> log.Moved:
        part = event.piece
        if not event.eyes >> self.seat & 1:
            self._recast(part, None)
        card = self._face(part, event.card, event.eyes)
        self.zone[part] = event.source
        piles = self._pile(event.source), self._pile(event.target)
        return log.Moved(self.actors[part], card, *piles, *event[4:])

    def _face(self, part: int, card: int, eyes: int) -> int:
        s = self.s
        if eyes >> self.seat & 1:
            self._recast(part, card)
            self.unseen.discard(self.actors[part])
            self.is_coherent &= s.card[self.actors[part]] == card
            return card
        back = s.plan.backs[card]
        return s.card[self.actors[part]] if s.back[part] == back else back

    def _recast(self, part: int, card: int | None) -> None:
        """Settles who plays the part: one with that card if there is one, and otherwise any."""
        if part not in self.mixed:
            return
        actors, zone = self.actors, self.zone
        others = [
            each for each in self.mixed if zone[each] == zone[part] and self._alike(each, part)
        ]
        others = [each for each in others if self.s.card[actors[each]] == card] or others
        others.sort(key=lambda each: self.rank[actors[each]])
        self.generator, index = pcg.below(self.generator, len(others))
        actors[part], actors[others[index]] = actors[others[index]], actors[part]
        self.mixed.remove(part)
