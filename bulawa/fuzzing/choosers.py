"""Who takes the decisions and the chance steps of a trial."""

from collections.abc import Iterable, Sequence
from random import Random

from attrs import frozen

from bulawa.bots.player import Player
from bulawa.fuzzing.trial import Step
from bulawa.playtest.budget import iterations
from interpreter import runtime
from interpreter.engine import Engine
from interpreter.native.matches import bot_seed
from interpreter.pieces import first_alike
from interpreter.state import RawMove, State

_LIKINGS = (1, 3, 9)


class Explorer:
    """Plays at random, in a style of its own.

    Taking every move with equal odds would seldom try an action that has one move beside one that
    has fifty. So most explorers first pick the action, and some have their favourites.
    """

    def __init__(self, seed: int, offers: int) -> None:
        self._random = Random(seed)
        style = self._random.randrange(3)
        self._by_action = style > 0
        self._likings = self._random.choices(_LIKINGS if style == 2 else (1,), k=offers)

    def move(self, s: State) -> int:
        if not self._by_action:
            return self._random.randrange(len(s.moves))
        offers = list(dict.fromkeys([move[0] for move in s.moves]))
        offer = self._random.choices(offers, [self._likings[each] for each in offers])[0]
        return self._random.choice([n for n, move in enumerate(s.moves) if move[0] == offer])

    def outcome(self, s: State) -> int:
        return runtime.roll(s)


class WithBots:
    """Lets the named bots play their seats. The explorer plays those named "random"."""

    def __init__(self, engine: Engine, names: Sequence[str], seed: int) -> None:
        self._engine = engine
        self._explorer = Explorer(seed, len(engine.program.offers))
        self._bots = {
            seat: Player(name, bot_seed(seed, seat), iterations(name, engine))
            for seat, name in enumerate(names)
            if name != "random"
        }

    def move(self, s: State) -> int:
        if s.to_move not in self._bots:
            return self._explorer.move(s)
        own = s.copy()
        own.explicit_chance = False
        return self._bots[s.to_move].position(self._engine, own)

    def outcome(self, s: State) -> int:
        return self._explorer.outcome(s)


@frozen
class Wish:
    """A step, told so that it can be recognised in another game: with cards in place of pieces.

    `who` is the seat or the chance. `what` is a move, or an outcome alone.
    """

    is_chance: bool
    who: int
    what: tuple[int, ...]
    cards: tuple[int, ...] = ()


def _told(s: State, move: RawMove) -> tuple[int, ...]:
    told = list(move)
    for at in s.plan.offer_pieces[move[0]]:
        if (piece := move[1 + at]) >= 0:
            told[1 + at] = s.card[piece]
    return tuple(told)


def _cards_picked(s: State, told: Sequence[int]) -> tuple[int, ...]:
    return tuple(told[1 + at] for at in s.plan.offer_pieces[told[0]])


class Repeater:
    """Takes the given steps again, and notes each as a wish."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = iter(steps)
        self.wishes: list[Wish] = []

    def move(self, s: State) -> int:
        position = next(self._steps).value
        told = _told(s, s.moves[position])
        self.wishes.append(Wish(False, s.to_move, told, _cards_picked(s, told)))
        return position

    def outcome(self, s: State) -> int:
        value = next(self._steps).value
        is_piece = s.plan.chance_is_piece[s.awaited]
        self.wishes.append(Wish(True, s.awaited, (s.card[value] if is_piece else value,)))
        return value


class Follower:
    """Grants the earliest wish that is possible, each once. Failing that, chance brings a card
    that a wish needs, and a player explores."""

    def __init__(self, wishes: Iterable[Wish], explorer: Explorer) -> None:
        self._explorer = explorer
        self._waiting: dict[tuple[bool, int], list[Wish]] = {}
        self._needed: list[int] = []
        for wish in wishes:
            self._waiting.setdefault((wish.is_chance, wish.who), []).append(wish)
            self._needed += wish.cards

    def move(self, s: State) -> int:
        waiting = self._waiting.get((False, s.to_move), [])
        possible = {_told(s, move): n for n, move in reversed(list(enumerate(s.moves)))}
        for at, wish in enumerate(waiting):
            if wish.what in possible:
                return possible[waiting.pop(at).what]
        return self._explorer.move(s)

    def outcome(self, s: State) -> int:
        waiting = self._waiting.get((True, s.awaited), [])
        is_piece = s.plan.chance_is_piece[s.awaited]
        possible = {s.card[each] if is_piece else each: each for each in s.options}
        granted = next((at for at, wish in enumerate(waiting) if wish.what[0] in possible), None)
        if granted is not None:
            value = possible[waiting.pop(granted).what[0]]
        elif is_piece and (needed := [card for card in self._needed if card in possible]):
            self._needed.remove(needed[-1])
            value = possible[needed[-1]]
        else:
            return self._explorer.outcome(s)
        return first_alike(s, s.options, value) if is_piece else value
