"""What is kept of the games played: counts and sums, which do not grow with their number."""

from collections import Counter, defaultdict
from typing import Literal

from attrs import Factory, define, evolve, frozen

from bulawa.playtest.plan import Seating
from bulawa.playtest.statistics import Sample

Happening = Literal[
    "dealt", "drawn", "offered", "played", "stuck", "fired", "broke", "times_drawn", "times_played"
]

# In the place of an army, for the cards that belong to no player.
TABLE = -1


@frozen
class Outcome:
    """How a game ended. `winners` has a bit for each side of the pairing that came first, and
    `starter` is the side that moved first, or -1."""

    version: int
    seating: Seating
    starter: int
    winners: int


@frozen
class Worth:
    """A side's points less its points with the card blank. `beyond_peers` compares that, copy for
    copy, with the same for the army's other cards of the kind."""

    army: int | None
    card: int
    beyond_peers: bool = False


@frozen
class Change:
    """A side's points in another version less its points in the first, with the same seed."""

    version: int
    pairing: int
    side: int


@frozen
class Drift:
    """The same for whether the game was drawn, or for its length."""

    version: int
    of: Literal["draws", "length"]


@frozen
class FaultyGame:
    """The earliest game that ended in some fault, and how many `games` did."""

    number: int
    seed: int
    positions: tuple[int, ...]
    site: int
    stack: tuple[int, ...]
    games: int = 1


@define
class Totals:
    """`games` and `decisions` are those of the version under test, with its cards as they are.
    `replays` counts the games that were played to compare with them. `cards` counts the games in
    which something happened to a card, and the times that it was drawn and played. "broke" are the
    games that its blank ended in a fault."""

    games: int = 0
    decisions: int = 0
    replays: int = 0
    engines: set[str] = Factory(set)
    outcomes: Counter[Outcome] = Factory(Counter)
    lengths: Counter[tuple[int, int]] = Factory(Counter)  # by version and decisions
    cards: Counter[tuple[int | None, int, Happening]] = Factory(Counter)
    samples: defaultdict[Worth | Change | Drift, Sample] = Factory(lambda: defaultdict(Sample))
    faults: dict[tuple[int, str, int], FaultyGame] = Factory(dict)  # by version, code and site

    def merge(self, other: "Totals") -> None:
        self.games += other.games
        self.decisions += other.decisions
        self.replays += other.replays
        self.engines |= other.engines
        self.outcomes.update(other.outcomes)
        self.lengths.update(other.lengths)
        self.cards.update(other.cards)
        for key, sample in other.samples.items():
            self.samples[key].merge(sample)
        for identity, game in other.faults.items():
            self.add_fault(identity, game)

    def add_fault(self, identity: tuple[int, str, int], game: FaultyGame) -> None:
        known = self.faults.get(identity)
        if known:
            game = evolve(min(known, game, key=lambda g: g.number), games=known.games + game.games)
        self.faults[identity] = game
