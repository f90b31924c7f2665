"""What a playtest will play. A game's number alone decides its seed and who sits where, so the
result does not depend on how the games are shared out."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import combinations, combinations_with_replacement

from attrs import frozen

from dsl.program import Program
from interpreter.native.matches import Seat, scrambled


@frozen
class Side:
    """An army, if the game has any, and the bot that leads it."""

    army: int | None
    seat: Seat


Pairing = tuple[Side, ...]


@frozen
class Version:
    """The rules under test, or others to compare them with: those with one `option` changed, or
    the earlier ones."""

    program: Program
    option: tuple[str, str] | None = None


@frozen
class Seating:
    """A pairing, turned round the table by `turn` seats."""

    pairing: int
    turn: int


@frozen
class Plan:
    """The first of `versions` is the one under test. `weighed` has, for some armies, the cards to
    try against blanks. `engine` is "native", "interpreter", or "auto" for the best at hand."""

    versions: tuple[Version, ...]
    pairings: tuple[Pairing, ...]
    seed: int
    games: int
    engine: str
    counts_cards: bool
    weighed: dict[int | None, tuple[int, ...]]

    @property
    def program(self) -> Program:
        return self.versions[0].program

    @property
    def players(self) -> int:
        return self.program.players

    @property
    def round(self) -> int:
        """After so many games, every pairing has had every turn."""
        return len(self.pairings) * self.players

    def seating(self, game: int) -> Seating:
        return Seating(*divmod(game % self.round, self.players))

    def seeds(self, games: range) -> list[int]:
        return list(map(scrambled, self.numbers(games)))

    def numbers(self, games: range) -> range:
        """What the games' seeds are made from."""
        # Hashed, or the runs with seeds 1 and 2 would share all their games but one.
        first = int.from_bytes(blake2b(str(self.seed).encode(), digest_size=5).digest(), "big")
        return range(first + games.start, first + games.stop, games.step)

    def sides(self, seating: Seating) -> list[Side]:
        """In seat order. Side n of the pairing is in seat n + turn."""
        pairing = self.pairings[seating.pairing]
        return [pairing[seat - seating.turn] for seat in range(self.players)]

    def armies(self, version: int, seating: Seating) -> tuple[int | None, ...] | None:
        """In seat order, as that version numbers them; None if it lacks one of them."""
        numbers = {army.name: n for n, army in enumerate(self.versions[version].program.armies)}
        armies = [side.army for side in self.sides(seating)]
        names = [self.program.armies[each].name for each in armies if each is not None]
        if not all(name in numbers for name in names) or (numbers and not names):
            return None
        return tuple(numbers[name] for name in names) or tuple(armies)

    def studied_sides(self, pairing: int) -> dict[int | None, int]:
        """By army. Its cards are studied for one side only, so that each game counts once."""
        return {side.army: n for n, side in reversed(list(enumerate(self.pairings[pairing])))}

    def weighed_sides(self, pairing: int) -> list[int]:
        return [side for army, side in self.studied_sides(pairing).items() if army in self.weighed]

    def cards_of(self, army: int | None) -> dict[int, int]:
        """The copies of each card that a player of that army is dealt."""
        copies = dict(self.program.player_cards)
        for card, count in () if army is None else self.program.armies[army].cards:
            copies[card] = copies.get(card, 0) + count
        return copies

    def peers(self, army: int | None, card: int) -> list[int]:
        """The army's other weighed cards of the same kind."""
        cards = self.program.cards
        same_kind = (each for each in self.weighed[army] if cards[each].kind == cards[card].kind)
        return [each for each in same_kind if each != card]


def playable_kinds(program: Program) -> set[int]:
    """Those that some zone in play can hold."""
    return {kind for zone in program.zones if zone.in_play for kind in zone.kinds}


def pairings(
    armies: int, named: Sequence[int], new: Sequence[int], seats: Sequence[Seat]
) -> tuple[Pairing, ...]:
    """The named armies against all the others. With none named, every line-up that has a `new`
    army, or with none new every line-up."""
    if not armies:
        return (tuple(Side(None, seat) for seat in seats),)
    found: dict[Pairing, None] = {}
    for others in _choices(armies, named, len(seats) - len(named)):
        if named or not new or set(new) & set(others):
            # Where the bots differ, each gets to lead each of the armies that nobody named.
            for turn in range(len(others) if len(set(seats[len(named) :])) > 1 else 1):
                line_up = [*named, *others[turn:], *others[:turn]]
                found[tuple(map(Side, line_up, seats))] = None
    return tuple(found)


def _choices(armies: int, named: Sequence[int], wanted: int) -> Iterator[tuple[int, ...]]:
    free = [each for each in range(armies) if each not in named]
    if len(free) >= wanted:
        return combinations(free, wanted)
    repeated = combinations_with_replacement(range(armies), wanted - len(free))
    return ((*free, *each) for each in repeated)
