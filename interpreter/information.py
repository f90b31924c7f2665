"""Sums up all that one seat has observed, as a digest of the log with the unseen left out."""

from collections.abc import Sequence
from hashlib import blake2b

from attrs import Factory, define

from dsl import program as p
from dsl.types import NONE
from interpreter import log
from interpreter.plan import Plan, is_piece
from interpreter.state import State


@define
class Witness:
    """One seat's reading of a log, as far as `read`. It is never changed once it is handed out.

    A piece's number would tell which copy it is, so one on the open table goes by an alias: the
    count of the events before it came there.
    """

    plan: Plan
    seat: int
    digest: blake2b
    read: log.Log | None = None
    count: int = 0
    aliases: dict[int, int] = Factory(dict)

    @classmethod
    def of(cls, s: State, seat: int) -> "Witness":
        return cls(s.plan, seat, blake2b(repr((seat, s.armies)).encode(), digest_size=16))

    def after(self, latest: log.Log) -> "Witness":
        """Reads on, to the end of a log that continues the one read so far."""
        if latest is self.read:
            return self
        new = Witness(
            self.plan, self.seat, self.digest.copy(), latest, self.count, self.aliases.copy()
        )
        for event in log.events(latest, self.read):
            if seen := new._observed(event):
                new.count += 1
                new.digest.update(repr(seen).encode())
        return new

    def _observed(self, event: log.Event) -> tuple[object, ...] | None:
        plan = self.plan
        match event:
            case log.Chose():
                at = plan.offer_pieces[event.move[0]]
                arguments = self._values(event.move[1:], at, event.pieces)
                return "chose", event.seat, event.move[0], arguments
            case log.Changed():
                variable = plan.program.variables[event.variable]
                are_pieces = (variable.holder is p.Holder.PIECE, is_piece(variable.type))
                at = tuple(position for position in (0, 1) if are_pieces[position])
                values = self._values((event.holder, event.after), at, event.pieces)
                return "changed", event.variable, values
            case log.Moved():
                return self._moved(event)
            case log.Chanced():
                at = (0,) if event.pieces else ()
                return "chanced", event.chance, self._values((event.value,), at, event.pieces)
            case log.Shown() if event.glimpse.eyes >> self.seat & 1:
                return "shown", self._piece(event.glimpse)
            case log.Handed() if event.glimpse.watchers >> self.seat & 1:
                return "handed", self._piece(event.glimpse), event.glimpse.controller
            case log.Said():
                at = plan.message_pieces[event.message]
                return "said", event.message, self._values(event.arguments, at, event.pieces)
            case log.Shuffled():
                return "shuffled", self._pile(event.zone)
            case log.Began():
                return "began", event.rule, event.seat
        return None

    def _values(
        self, values: Sequence[int], pieces_at: Sequence[int], pieces: Sequence[log.Glimpse]
    ) -> list[object]:
        glimpses = iter(pieces)
        return [
            self._piece(next(glimpses)) if at in pieces_at and value != NONE else int(value)
            for at, value in enumerate(values)
        ]

    def _piece(self, glimpse: log.Glimpse) -> tuple[object, ...]:
        if not glimpse.watchers >> self.seat & 1:
            return ()
        face = glimpse.card if glimpse.eyes >> self.seat & 1 else self.plan.backs[glimpse.card]
        return face, self._pile(glimpse.zone), self._alias(glimpse.piece, glimpse.zone)

    def _moved(self, event: log.Moved) -> tuple[object, ...] | None:
        if not event.watchers >> self.seat & 1:
            return None
        face = event.card if event.eyes >> self.seat & 1 else self.plan.backs[event.card]
        alias = NONE if event.source == p.GONE else self._alias(event.piece, event.source)
        if alias == NONE:
            self.aliases[event.piece] = self.count
        piles = self._pile(event.source), self._pile(event.target)
        return "moved", face, alias, piles, event.face_down

    def _alias(self, piece: int, pile: int) -> int:
        """One that has been on the table from the start may go by its number."""
        return self.aliases.get(piece, -2 - piece) if self.plan.hideouts[pile] == 1 else NONE

    def _pile(self, index: int) -> object:
        pile = self.plan.piles[index]
        return index if pile.piece == NONE else (pile.zone, self._alias(pile.piece, p.GONE))
