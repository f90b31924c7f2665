"""Whole games between bots, in the interpreter: game for game what the native back end plays."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bulawa.bots.player import Player
from dsl.code import Note
from dsl.program import Audience
from dsl.types import NONE
from interpreter import pcg
from interpreter.engine import Engine
from interpreter.estimates import turn_of
from interpreter.faults import Fault
from interpreter.log import Chose, Moved, Started, events
from interpreter.native.matches import Played, Seat, Tally, bot_seed
from interpreter.state import RawMove, State, Status


class Interpreted:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._turn = turn_of(engine.program)

    def play_games(
        self, start: State, seats: Sequence[Seat], seeds: Iterable[int], *, tally: bool = False
    ) -> list[Played]:
        return [self._play(start.copy(), seats, seed, tally) for seed in seeds]

    def _play(self, s: State, seats: Sequence[Seat], seed: int, tally: bool) -> Played:
        engine = self._engine.traced if tally else self._engine
        bots = [
            Player(each.bot, bot_seed(seed, seat), each.iterations, native=False)
            for seat, each in enumerate(seats)
        ]
        s.generator = pcg.seeded(seed)
        counter = _CardCounter(s) if tally else None
        positions: list[int] = []
        first, fault = NONE, None
        try:
            engine.begin(s, engine.program.main)
            while s.status == Status.DECISION:
                if first == NONE and self._is_in_a_turn(s):
                    first = s.to_move
                if counter:
                    counter.note_decision()
                positions.append(bots[s.to_move].position(self._engine, s))
                engine.play(s, positions[-1])
        except Fault as error:
            fault = error
        tallies = counter.tallies() if counter else {}
        returns = tuple(engine.returns(s))
        return Played(seed, returns, s.decisions, first, fault, tuple(positions), tallies)

    def _is_in_a_turn(self, s: State) -> bool:
        return self._turn == NONE or any(frame[0] == self._turn for frame in s.stack)


class _CardCounter:
    """Counts from a state's log and from its traces, as matches.Tally defines."""

    def __init__(self, s: State) -> None:
        self._s, self._program = s, s.plan.program
        self._counts: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        self._picked: set[int] = set()
        s.log, s.observer = (Started(), None), self._observe

    def note_decision(self) -> None:
        self._read_log()
        for piece in {piece for move in self._s.moves for piece in self._picks(move)}:
            self._count("offered", piece)

    def tallies(self) -> dict[tuple[int, int], Tally]:
        s = self._s
        self._read_log()
        for piece, zone in enumerate(s.zone if s.status == Status.OVER else ()):
            pile = s.plan.piles[zone]
            if pile.zone != NONE and not pile.is_deck:
                if self._program.zones[pile.zone].faces is Audience.OWNER:
                    self._count("held", piece)
        return {key: Tally(**counts) for key, counts in self._counts.items()}

    def _picks(self, move: RawMove) -> list[int]:
        offer = self._program.offers[move[0]]
        positions = () if offer.rule is None else self._s.plan.offer_pieces[move[0]]
        return [move[1 + at] for at in positions if at >= offer.given and move[1 + at] != NONE]

    def _read_log(self) -> None:
        s = self._s
        for event in events(s.log):
            if isinstance(event, Chose):
                self._picked = set(self._picks(event.move))
            elif isinstance(event, Moved):
                self._moved(event)
        s.log = (Started(), None)

    def _moved(self, event: Moved) -> None:
        old, new = self._s.plan.piles[event.source], self._s.plan.piles[event.target]
        if new.zone in (NONE, old.zone):
            return
        if old.is_deck and not new.is_deck:
            self._count("drawn", event.piece, event.card)
        if not old.in_play and (new.in_play or event.piece in self._picked):
            self._picked.discard(event.piece)
            self._count("played" if new.in_play else "spent", event.piece, event.card, old.seat)

    def _observe(self, note: Note, _index: int, arguments: tuple[int, ...]) -> None:
        if note is Note.APPLY and arguments[0] != NONE:
            self._count("fired", arguments[0])

    def _count(self, what: str, piece: int, card: int | None = None, holder: int = NONE) -> None:
        s = self._s
        seats = [each for each in (s.owner[piece], s.controller[piece], holder) if each != NONE]
        if seats:
            self._counts[seats[0], s.card[piece] if card is None else card][what] += 1
