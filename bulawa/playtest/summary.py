"""Turns a run's sums into rates and differences, each with its interval.

Every interval is as wide as it must be for all of the report's to hold together, so a report on a
fair game claims a difference no more often than statistics.RISK.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from attrs import frozen

from bulawa.playtest import card_summary
from bulawa.playtest import statistics as stats
from bulawa.playtest.card_summary import CardGroup
from bulawa.playtest.plan import Plan
from bulawa.playtest.statistics import POINT, Estimate, Sample
from bulawa.playtest.totals import Change, Drift, Outcome, Totals
from dsl.words import tr


@frozen
class Rate:
    """A share of the wins, in which a shared first place counts in part."""

    name: str
    games: int
    estimate: Estimate


@frozen
class PairingResult:
    """`opener` is the side that moves first more often than its turn, if one does."""

    sides: tuple[Rate, ...]
    games: int
    draws: int
    opener: str | None

    @property
    def is_mirror(self) -> bool:
        return len({side.name for side in self.sides}) == 1


@frozen
class Lengths:
    """In decisions. Nine games in ten are from `short` to `long`."""

    by_length: Counter[int]
    mean: float
    short: int
    median: int
    long: int


@frozen
class Shift:
    """One side's share under test, its share in the other version, and the other less the first."""

    name: str
    games: int
    here: float
    there: float
    change: Estimate


@frozen
class Comparison:
    """Another version against the one under test. With no `option` it is the earlier rules."""

    version: int
    option: tuple[str, str] | None
    games: int
    shifts: tuple[Shift, ...]
    draws: Estimate
    length: Estimate
    starter: Rate | None


@frozen
class Summary:
    """`starter` counts only pairings in which every side gets to move first."""

    comparisons_made: int
    fair: float
    pairings: tuple[PairingResult, ...]
    overall: tuple[Rate, ...]
    starter: Rate | None
    seats: tuple[Rate, ...]
    draws: Rate
    lengths: Lengths | None
    cards: tuple[CardGroup, ...]
    others: tuple[Comparison, ...]


def side_names(plan: Plan, pairing: int) -> list[str]:
    """Sides that are alike have the same name."""
    sides, armies = plan.pairings[pairing], plan.program.armies
    if sides[0].army is None:
        return [side.seat.bot for side in sides]
    bots_differ = len({side.seat for side in sides}) > 1
    return [
        armies[side.army or 0].name + (f" ({side.seat.bot})" if bots_differ else "")
        for side in sides
    ]


def summarise(plan: Plan, totals: Totals) -> Summary:
    return _Summariser(plan, totals).summary()


class _Summariser:
    def __init__(self, plan: Plan, totals: Totals) -> None:
        self.plan, self.totals = plan, totals
        self.names = [side_names(plan, each) for each in range(len(plan.pairings))]
        self.outcomes: defaultdict[tuple[int, int], Counter[Outcome]] = defaultdict(Counter)
        for outcome, count in totals.outcomes.items():
            self.outcomes[outcome.version, outcome.seating.pairing][outcome] = count
        # Of two shares that add up to one, the second is no new claim.
        each = 1 if plan.players == 2 else plan.players
        distinct = len({name for names in self.names for name in names})
        self.comparisons = (
            each * (len(plan.pairings) + 1)
            + (distinct if len(plan.pairings) > 1 else 0)
            + len(plan.versions)
            + (len(plan.versions) - 1) * (distinct + 2)
            + 2 * sum(map(len, plan.weighed.values()))
        )
        self.z = stats.critical_value(self.comparisons)

    def summary(self) -> Summary:
        plan, everything = self.plan, self._games(0, range(len(self.plan.pairings)))
        games = everything.total()
        # With no armies and one bot, nothing but the seats tells the players apart.
        has_sides = plan.program.armies or len(set(self.names[0])) > 1 or plan.players == 1
        pairings = range(len(plan.pairings) if has_sides else 0)
        seats = (
            self._rate(tr("seat {number}", number=seat + 1), everything, self._side_in(seat))
            for seat in range(plan.players)
        )
        return Summary(
            self.comparisons,
            1 / plan.players,
            tuple(self._pairing(n) for n in pairings if self.outcomes[0, n]),
            tuple(self._overall()),
            self._starter(0),
            tuple(seats) if games and plan.players > 1 else (),
            Rate(tr("draws"), games, stats.wilson(_draws(everything), games, self.z)),
            self._lengths(0),
            tuple(card_summary.groups(plan, self.totals, self.z)),
            tuple(self._comparison(version) for version in range(1, len(plan.versions))),
        )

    def _side_in(self, seat: int) -> Callable[[Outcome], int]:
        return lambda outcome: (seat - outcome.seating.turn) % self.plan.players

    def _games(self, version: int, pairings: Iterable[int]) -> Counter[Outcome]:
        return sum((self.outcomes[version, each] for each in pairings), Counter())

    def _rate(self, name: str, games: Counter[Outcome], side: Callable[[Outcome], int]) -> Rate:
        points = _points(games, side)
        return Rate(name, points.count, stats.win_rate(points, self.z))

    def _pairing(self, pairing: int) -> PairingResult:
        games, names = self.outcomes[0, pairing], self.names[pairing]
        sides = tuple(self._rate(name, games, _always(side)) for side, name in enumerate(names))
        opener = self._opener(games)
        name = None if opener is None else names[opener]
        return PairingResult(sides, games.total(), _draws(games), name)

    def _opener(self, games: Counter[Outcome]) -> int | None:
        starts = Counter[int]()
        for outcome, count in games.items():
            starts[outcome.starter] += count
        del starts[-1]
        for side, count in starts.most_common(1):
            only_one = len(starts) == 1 and self.plan.players > 1
            if only_one or stats.wilson(count, starts.total(), self.z).low > 1 / self.plan.players:
                return side
        return None

    def _appearances(self) -> dict[str, list[tuple[int, int]]]:
        """Each name's pairings against others, with its side. No game counts twice for a name."""
        found = defaultdict(list)
        for pairing, names in enumerate(self.names):
            for name in dict.fromkeys(names) if len(set(names)) > 1 else ():
                found[name].append((pairing, names.index(name)))
        return found

    def _overall(self) -> Iterator[Rate]:
        """Only for a side that has met all the others, since opponents differ in strength."""
        appearances = self._appearances()
        for name, places in appearances.items():
            met = {other for pairing, _ in places for other in self.names[pairing]}
            points = self._pooled(0, places)
            if len(places) > 1 and met == appearances.keys() and points.count:
                yield Rate(name, points.count, stats.win_rate(points, self.z))

    def _pooled(self, version: int, places: Sequence[tuple[int, int]]) -> Sample:
        samples = (_points(self.outcomes[version, at], _always(side)) for at, side in places)
        return Sample.of_all(samples)

    def _starter(self, version: int) -> Rate | None:
        pairings = range(len(self.plan.pairings))
        even = [each for each in pairings if self._opener(self.outcomes[version, each]) is None]
        games = Counter({o: n for o, n in self._games(version, even).items() if o.starter >= 0})
        if not games or self.plan.players == 1:
            return None
        return self._rate(tr("whoever moves first"), games, lambda outcome: outcome.starter)

    def _lengths(self, version: int) -> Lengths | None:
        counts = Counter(
            {n: c for (v, n), c in sorted(self.totals.lengths.items()) if v == version}
        )
        if not (games := counts.total()):
            return None
        running = list(zip(counts, accumulate(counts.values()), strict=True))
        short, median, long = (
            next(length for length, so_far in running if so_far >= share * games)
            for share in (0.05, 0.5, 0.95)
        )
        return Lengths(counts, sum(n * c for n, c in counts.items()) / games, short, median, long)

    def _comparison(self, version: int) -> Comparison:
        samples, shifts = self.totals.samples, []
        for name, everywhere in self._appearances().items():
            places = [each for each in everywhere if Change(version, *each) in samples]
            if changes := [samples[Change(version, *each)] for each in places]:
                change = Sample.of_all(changes)
                here, there = (
                    stats.win_rate(self._pooled(each, places), self.z).value
                    for each in (0, version)
                )
                shifts.append(Shift(name, change.count, here, there, stats.paired(change, self.z)))
        draws, length = (samples.get(Drift(version, of), Sample()) for of in ("draws", "length"))
        lengths = self._lengths(0)
        usual = max(1, lengths.median if lengths else 1)
        return Comparison(
            version,
            self.plan.versions[version].option,
            draws.count,
            tuple(shifts),
            stats.paired(draws, self.z, 1),
            stats.paired(length, self.z, usual).scaled(usual),
            self._starter(version),
        )


def _always(side: int) -> Callable[[Outcome], int]:
    return lambda _: side


def _points(games: Counter[Outcome], side_of: Callable[[Outcome], int]) -> Sample:
    points = Sample()
    for outcome, count in games.items():
        has_won = outcome.winners >> side_of(outcome) & 1
        points.add(POINT // outcome.winners.bit_count() if has_won else 0, count)
    return points


def _draws(games: Counter[Outcome]) -> int:
    return sum(count for outcome, count in games.items() if outcome.winners.bit_count() != 1)
