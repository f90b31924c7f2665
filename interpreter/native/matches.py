"""Whole games between bots: who plays, and what is reported of each game."""

from attrs import field, frozen, validators

from dsl import limits
from interpreter.faults import Fault

BOTS = ("random", "greedy", "mcts")
MOST_ITERATIONS = 100_000_000


@frozen
class Seat:
    """`bot` is one of BOTS. `iterations` is its budget for each decision."""

    bot: str = field(validator=validators.in_(BOTS))
    iterations: int = field(default=1, validator=[validators.ge(1), validators.le(MOST_ITERATIONS)])


@frozen
class Tally:
    """How often something happened to one seat's copies of one card."""

    drawn: int = 0  # left a deck
    played: int = 0  # came into play
    held: int = 0  # were in the hand at the end
    fired: int = 0  # had a clause apply
    offered: int = 0  # could be picked by a listed move of an action
    spent: int = 0  # were picked by an action, and went to a zone that is not in play


@frozen
class Played:
    """`first` made the first decision of the first `turn`, or of the game if it has no such phase.
    `positions` has each move's place among the legal ones, up to the `fault` if there was one.
    `tallies` is by seat and card."""

    seed: int
    returns: tuple[int, ...]
    decisions: int
    first: int
    fault: Fault | None
    positions: tuple[int, ...]
    tallies: dict[tuple[int, int], Tally]


def scrambled(number: int) -> int:
    """The seed of the game with that number, by SplitMix64's mixing. The games of evenly spaced
    seeds are alike enough to mislead statistics."""
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        number = (number ^ number >> shift) * multiplier & (1 << 64) - 1
    return (number ^ number >> 31) >> 16


def bot_seed(seed: int, seat: int) -> int:
    """The seed of a seat's bot, in the game with that seed."""
    return seed * limits.PLAYERS + seat
