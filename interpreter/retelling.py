"""Rewrites a log for a state whose faces were dealt afresh, so that it holds none of the old ones.

It goes back from the end, and keeps a list of the cards in each pile. Where the seat saw a card go,
that card goes back; where it did not, any of those with the same back does.
"""

from interpreter import log, pcg
from interpreter.state import State


def retell(s: State, seat: int, seed: int) -> None:
    teller = _Teller(s, seat, seed)
    retold = [teller.event(each) for each in reversed(log.events(s.log))]
    s.log = None
    for event in reversed(retold):
        s.log = (event, s.log)


class _Teller:
    def __init__(self, s: State, seat: int, seed: int) -> None:
        self.backs = s.plan.backs
        self.seat = seat
        self.generator = pcg.seeded(~seed)
        self.faces = s.card[:]
        self.piles: dict[int, list[int]] = {}
        for card, pile in zip(s.card, s.zone, strict=True):
            self.piles.setdefault(pile, []).append(card)

    def event(self, event: log.Event) -> log.Event:
        match event:
            case log.Moved():
                return self._moved(event)
            case log.Shown():
                return log.Shown(self._glimpse(event.glimpse))
            case log.Chose() if event.seat != self.seat and event.position:
                return self.event(event._replace(position=0))
            case log.Chose() | log.Chanced() | log.Changed() | log.Said() if event.pieces:
                return event._replace(pieces=tuple(map(self._glimpse, event.pieces)))
        return event

    def _glimpse(self, glimpse: log.Glimpse) -> log.Glimpse:
        if glimpse.eyes >> self.seat & 1:
            self.faces[glimpse.piece] = glimpse.card
            return glimpse
        face, back = self.faces[glimpse.piece], self.backs[glimpse.card]
        return glimpse._replace(card=face if self.backs[face] == back else back)

    def _moved(self, event: log.Moved) -> log.Moved:
        card, there = event.card, self.piles.setdefault(event.target, [])
        if not event.eyes >> self.seat & 1:
            card = self.backs[card]
            if alike := sorted(each for each in there if self.backs[each] == card):
                self.generator, index = pcg.below(self.generator, len(alike))
                card = alike[index]
        if card in there:
            there.remove(card)
        self.piles.setdefault(event.source, []).append(card)
        self.faces[event.piece] = card
        return event._replace(card=card)
