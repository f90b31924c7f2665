"""Plays a run of game numbers, with every comparison that the plan asks for, and adds them up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from bulawa.bots.backend import native_for
from bulawa.playtest.blanks import blanked
from bulawa.playtest.interpreted import Interpreted
from bulawa.playtest.plan import Plan, Seating, playable_kinds
from bulawa.playtest.statistics import POINT
from bulawa.playtest.totals import (
    TABLE,
    Change,
    Drift,
    FaultyGame,
    Happening,
    Outcome,
    Totals,
    Worth,
)
from interpreter.engine import Engine
from interpreter.native.compiler import Unavailable
from interpreter.native.matches import Played, Seat, Tally
from interpreter.state import State

if TYPE_CHECKING:
    from interpreter.native.engine import Native

# Of a game that does not end, this many moves show how it gets there.
_MOVES_OF_AN_ENDLESS_GAME = 300


@frozen
class _Results:
    """One item for each game. The returns are by seat, and None after a fault."""

    returns: Sequence[tuple[int, ...] | None]
    decisions: Sequence[int]
    first: Sequence[int]

    @classmethod
    def of(cls, games: Sequence[Played]) -> "_Results":
        returns = [None if each.fault else each.returns for each in games]
        return cls(returns, [each.decisions for each in games], [each.first for each in games])


def winners(returns: Sequence[int]) -> list[int]:
    """The seats that came first. A lone player wins with more than nothing."""
    best = max(returns) if len(returns) > 1 else max(1, *returns)
    return [seat for seat, each in enumerate(returns) if each == best]


def _points(returns: Sequence[int], seat: int) -> int:
    first = winners(returns)
    return POINT // len(first) if seat in first else 0


class Table:
    """Plays the plan's games. Making one compiles the rules, or finds them in the cache."""

    def __init__(self, plan: Plan, engines: Sequence[Engine] = ()) -> None:
        self.plan = plan
        self._engines = engines or [Engine(each.program) for each in plan.versions]
        self._backs = [self._back_end(each) for each in self._engines]
        # A card that cannot is played by being spent. One that can is then only thrown away.
        kinds = playable_kinds(plan.program)
        self._come_into_play = {n for n, c in enumerate(plan.program.cards) if c.kind in kinds}

    def _back_end(self, engine: Engine) -> "Native | Interpreted":
        if self.plan.engine != "interpreter":
            try:
                return native_for(engine)
            except Unavailable:
                if self.plan.engine == "native":
                    raise
        return Interpreted(engine)

    def play(self, games: range) -> Totals:
        totals, step = Totals(games=len(games)), self.plan.round
        totals.engines = {
            "interpreter" if type(b) is Interpreted else "native" for b in self._backs
        }
        for first in games[:step]:
            self._play_seating(range(first, games.stop, step), totals)
        return totals

    def _play_seating(self, games: range, totals: Totals) -> None:
        plan = self.plan
        seating = plan.seating(games.start)
        start = self._lay_out(0, seating)
        assert start
        if plan.counts_cards:
            seats, seeds = self._seats(seating), plan.seeds(games)
            played = self._backs[0].play_games(start, seats, seeds, tally=True)
            self._count_cards(seating, played, totals)
            results = _Results.of(played)
        else:
            results = self._results(0, start, games)
        totals.decisions += sum(results.decisions)
        self._add_outcomes(0, start, games, results, totals)
        for version in range(1, len(plan.versions)):
            if start := self._lay_out(version, seating):
                other = self._results(version, start, games)
                totals.replays += len(games)
                self._add_outcomes(version, start, games, other, totals)
                self._add_changes(version, seating, results, other, totals)
        for side in plan.weighed_sides(seating.pairing):
            self._weigh(games, side, results, totals)

    def _seats(self, seating: Seating) -> list[Seat]:
        return [side.seat for side in self.plan.sides(seating)]

    def _lay_out(self, version: int, seating: Seating) -> State | None:
        armies = self.plan.armies(version, seating)
        return None if armies is None else self._engines[version].lay_out(armies, logged=False)

    def _results(self, version: int, start: State, games: range) -> _Results:
        back = self._backs[version]
        seats = self._seats(self.plan.seating(games.start))
        if isinstance(back, Interpreted):
            return _Results.of(back.play_games(start, seats, self.plan.seeds(games)))
        flat, decisions, first, faulted = back.play_many(start, seats, self.plan.numbers(games))
        returns: list[tuple[int, ...] | None] = list(zip(*[iter(flat)] * len(seats), strict=True))
        if any(faulted):
            returns = [None if bad else each for each, bad in zip(returns, faulted, strict=True)]
        return _Results(returns, decisions, first)

    def _add_outcomes(
        self, version: int, start: State, games: range, results: _Results, totals: Totals
    ) -> None:
        seating, players = self.plan.seating(games.start), self.plan.players
        endings = Counter(zip(results.returns, results.first, strict=True))
        for (returns, first), count in endings.items():
            if returns is not None:
                sides = sum(1 << (seat - seating.turn) % players for seat in winners(returns))
                starter = first if first < 0 else (first - seating.turn) % players
                totals.outcomes[Outcome(version, seating, starter, sides)] += count
        lengths = Counter(results.decisions)
        if any(returns is None for returns, _ in endings):
            faulty = [at for at, each in enumerate(results.returns) if each is None]
            lengths -= Counter(results.decisions[at] for at in faulty)
            self._add_faults(version, start, [games[at] for at in faulty], totals)
        totals.lengths.update({(version, length): count for length, count in lengths.items()})

    def _add_faults(self, version: int, start: State, games: list[int], totals: Totals) -> None:
        for number in games:
            seats, seeds = self._seats(self.plan.seating(number)), range(number, number + 1)
            (played,) = self._backs[version].play_games(start, seats, self.plan.seeds(seeds))
            assert played.fault
            code, site, positions = played.fault.code, played.fault.site, played.positions
            if code == "endless-game":
                site, positions = -1, positions[:_MOVES_OF_AN_ENDLESS_GAME]
            game = FaultyGame(number, played.seed, positions, played.fault.site, played.fault.stack)
            totals.add_fault((version, code, site), game)

    def _add_changes(
        self, version: int, seating: Seating, now: _Results, other: _Results, totals: Totals
    ) -> None:
        for at, (ours, theirs) in enumerate(zip(now.returns, other.returns, strict=True)):
            if ours is None or theirs is None:
                continue
            for side in range(self.plan.players):
                seat = (side + seating.turn) % self.plan.players
                change = _points(theirs, seat) - _points(ours, seat)
                totals.samples[Change(version, seating.pairing, side)].add(change)
            draws = (len(winners(theirs)) > 1) - (len(winners(ours)) > 1)
            totals.samples[Drift(version, "draws")].add(draws)
            totals.samples[Drift(version, "length")].add(other.decisions[at] - now.decisions[at])

    def _weigh(self, games: range, side: int, results: _Results, totals: Totals) -> None:
        plan = self.plan
        seating = plan.seating(games.start)
        army, seat = plan.pairings[seating.pairing][side].army, (side + seating.turn) % plan.players
        losses = {
            card: list(self._losses(games, seat, card, results)) for card in plan.weighed[army]
        }
        totals.replays += len(games) * len(losses)
        copies = plan.cards_of(army)
        for card, own in losses.items():
            peers = plan.peers(army, card)
            theirs = sum(copies[each] for each in peers)
            for at, loss in enumerate(own):
                if loss is None:
                    totals.cards[army, card, "broke"] += results.returns[at] is not None
                    continue
                totals.samples[Worth(army, card)].add(loss)
                others = [each for peer in peers if (each := losses[peer][at]) is not None]
                if peers and len(others) == len(peers):
                    # Copy for copy, with both divisors multiplied out to keep it whole.
                    excess = loss * theirs - sum(others) * copies[card]
                    totals.samples[Worth(army, card, beyond_peers=True)].add(excess)

    def _losses(self, games: range, seat: int, card: int, real: _Results) -> Iterator[int | None]:
        """For each game, the points that the seat loses when its copies of the card are blank."""
        start = self._lay_out(0, self.plan.seating(games.start))
        assert start
        start = blanked(self._engines[0], start, seat, card)
        for ours, blank in zip(real.returns, self._results(0, start, games).returns, strict=True):
            yield _points(ours, seat) - _points(blank, seat) if ours and blank else None

    def _count_cards(self, seating: Seating, games: Sequence[Played], totals: Totals) -> None:
        plan = self.plan
        studied = plan.studied_sides(seating.pairing)
        armies = {(side + seating.turn) % plan.players: army for army, side in studied.items()}
        shared = dict(plan.program.table_cards)
        finished = [each.tallies for each in games if not each.fault]
        for army, cards in [(TABLE, shared), *((each, plan.cards_of(each)) for each in studied)]:
            totals.cards.update({(army, card, "dealt"): len(finished) for card in cards})
        for tallies in finished:
            happened = set()
            for (seat, card), tally in tallies.items():
                if card in shared or seat in armies:
                    army = TABLE if card in shared else armies[seat]
                    played = tally.played if card in self._come_into_play else tally.spent
                    happened |= {(army, card, what) for what in _happenings(tally, played)}
                    totals.cards[army, card, "times_drawn"] += tally.drawn
                    totals.cards[army, card, "times_played"] += played
            totals.cards.update(happened)


def _happenings(tally: Tally, played: int) -> Iterator[Happening]:
    if tally.drawn:
        yield "drawn"
    if tally.offered or played:
        yield "offered"
    if played:
        yield "played"
    if tally.held:
        yield "stuck"
    # A card that only says from the hand when it may be played has not done anything yet.
    if tally.fired and (played or not tally.drawn):
        yield "fired"
