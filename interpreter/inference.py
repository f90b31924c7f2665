"""Makes a new deal agree with what the seat can deduce, such as that a player who did not follow
suit has none of it.

A made-up past is played from the start. Where the rules forbid one of its steps, or the seat would
have observed something else, each unseen card is tried in turn to learn which cannot have been
there. The unseen cards are then dealt again without those, until the whole past holds.
"""

from collections.abc import Iterator, Sequence

from attrs import frozen

from dsl.types import NONE
from interpreter import log
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.information import Witness
from interpreter.matching import Matching
from interpreter.retelling import Tale
from interpreter.state import State, Status

# Each round plays the game again, so a past of more steps than this is not looked into.
LONGEST_PAST = 200
_ROUNDS = 60
_BLIND_ROUNDS = 20  # in which nothing is learnt


@frozen
class _Step:
    """A move or an outcome of chance, and the seat's digest once all that it led to is done."""

    event: log.Chose | log.Chanced
    digest: bytes


def relived(engine: Engine, s: State, seat: int, tale: Tale) -> State | None:
    """A state that play can reach, and that the seat cannot tell from `s`, if one is found."""
    starts = [at for at, event in enumerate(tale.events) if _is_step(event)]
    if not (tale.is_coherent and tale.unseen and 0 < len(starts) <= LONGEST_PAST):
        return None
    steps, witness, chain = [], Witness.of(s, seat), None
    for start, stop in zip([0, *starts], [*starts, len(tale.events)], strict=True):
        witness = witness.after(chain := log.extended(chain, tale.events[start:stop]))
        if isinstance(event := tale.events[start], log.Chose | log.Chanced):
            steps.append(_Step(event, witness.digest.digest()))
    return _Inquiry(engine, s, seat, tale).solve(steps)


def _is_step(event: log.Event) -> bool:
    is_move = isinstance(event, log.Chose) and event.position is not None
    return is_move or isinstance(event, log.Chanced)


class _Inquiry:
    """An `actor` is a piece of the tale. Each round casts it as the piece that has its face."""

    def __init__(self, engine: Engine, s: State, seat: int, tale: Tale) -> None:
        self.engine = engine
        self.goal = s
        self.seat = seat
        self.tale = tale
        self.generator = s.generator
        self.faces = s.card[:]
        self.pieces: dict[int, int] = {}
        self.excluded: dict[int, set[int]] = {actor: set() for actor in tale.unseen}

    def solve(self, steps: Sequence[_Step]) -> State | None:
        blind = 0
        for _ in range(_ROUNDS):
            if not (s := self._start()):
                return None
            witness = Witness.of(s, self.seat)
            for step in steps:
                if not (taken := self._take(s.copy(), witness, step)):
                    blind += not self._learn(s, witness, step)
                    break
                s, witness = taken
            else:
                if (s.status, s.to_move) == (self.goal.status, self.goal.to_move):
                    s.generator, s.explicit_chance = self.generator, self.goal.explicit_chance
                    return s
                blind += 1
            if blind == _BLIND_ROUNDS or not self._deal_again():
                return None
        return None

    def _start(self) -> State | None:
        goal, program = self.goal, self.engine.program
        armies = [None if each == NONE else each for each in goal.armies]
        s = self.engine.lay_out(armies, explicit_chance=True)
        copies: dict[tuple[int, int], list[int]] = {}
        for piece, key in enumerate(zip(s.card, s.owner, strict=True)):
            copies.setdefault(key, []).append(piece)
        self.pieces = {}
        for actor in self.tale.cast:
            if actor < len(s.card):
                if not (left := copies.get((self.faces[actor], goal.owner[actor]))):
                    return None
                self.pieces[actor] = left.pop()
        self.engine.begin(s, program.main)
        return s

    def _take(self, s: State, witness: Witness, step: _Step) -> tuple[State, Witness] | None:
        """None if the step cannot be taken, or looks otherwise to the seat than it did."""
        event = step.event
        try:
            if isinstance(event, log.Chanced):
                value = self.pieces.get(event.value, event.value) if event.pieces else event.value
                if s.status != Status.CHANCE or value not in s.options:
                    return None
                self.engine.happen(s, value)
            elif not self._play(s, event):
                return None
        except Fault:
            return None
        assert s.log
        witness = witness.after(s.log)
        return (s, witness) if witness.digest.digest() == step.digest else None

    def _play(self, s: State, event: log.Chose) -> bool:
        if s.status != Status.DECISION or s.to_move != event.seat:
            return False
        at = {1 + each for each in s.plan.offer_pieces[event.move[0]]}
        wanted = tuple(self.pieces.get(v, v) if n in at else v for n, v in enumerate(event.move))

        def looks(move: Sequence[int]) -> list[object]:
            return [(s.card[v], s.zone[v]) if n in at else v for n, v in enumerate(move)]

        if wanted not in s.moves:
            # One move stands for all the copies of a card, and may name another of them.
            moves = [each for each in s.moves if each[0] == wanted[0]]
            twins = [each for each in moves if looks(each) == looks(wanted)]
            if not twins:
                return False
            s.moves = [wanted if each == twins[0] else each for each in s.moves]
        self.engine.play(s, s.moves.index(wanted))
        return True

    def _learn(self, s: State, witness: Witness, step: _Step) -> bool:
        """Finds pieces whose faces decide whether the step holds, and rules out the wrong ones."""
        for actors in self._suspects(s, step):
            cards = {self.faces[each] for each in self._peers(actors[0])}
            wrong = {card for card in cards if not self._holds(s, witness, step, actors, card)}
            if wrong and wrong != cards:
                for actor in actors:
                    self.excluded[actor] |= wrong
                return True
        return False

    def _suspects(self, s: State, step: _Step) -> Iterator[list[int]]:
        """Each unseen piece that the step names; then those of each pile, the mover's first."""
        named = [each.piece for each in step.event.pieces if each.piece in self.excluded]
        yield from ([actor] for actor in named)
        piles: dict[tuple[int, ...], list[int]] = {}
        for actor in self.excluded:
            if actor in self.pieces and actor not in named:
                piece = self.pieces[actor]
                key = s.controller[piece] != s.to_move, s.zone[piece], *self._sort(actor)
                piles.setdefault(key, []).append(actor)
        yield from (piles[key] for key in sorted(piles))

    def _holds(self, s: State, witness: Witness, step: _Step, actors: list[int], card: int) -> bool:
        s = s.copy()
        for actor in actors:
            s.card[self.pieces[actor]] = card
        if s.status == Status.DECISION and not self.engine.list_again(s):
            return False
        return self._take(s, witness, step) is not None

    def _sort(self, actor: int) -> tuple[int, int, int]:
        return self.goal.back[actor], self.goal.owner[actor], self.tale.unseen[actor]

    def _peers(self, actor: int) -> list[int]:
        """The pieces whose faces it could have had from the start."""
        return [each for each in self.excluded if self._sort(each) == self._sort(actor)]

    def _deal_again(self) -> bool:
        for first in {self._sort(actor): actor for actor in self.excluded}.values():
            peers = self._peers(first)
            places = [
                (card, [each for each in peers if card not in self.excluded[each]])
                for card in sorted(self.faces[each] for each in peers)
            ]
            places.sort(key=lambda each: len(each[1]))
            matching = Matching([slots for _, slots in places], self.generator)
            if not matching.complete():
                return False
            self.generator = matching.generator
            for actor, index in matching.filled.items():
                self.faces[actor] = places[index][0]
        return True
