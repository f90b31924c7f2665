"""How `greedy` and `mcts` choose. interpreter/native/runtime/search.c makes the same choices.

Neither looks at the true state: a sweep deals the unseen cards afresh, and tries each candidate on
that deal with the same luck, so that even a few sweeps tell the moves apart. `greedy` scores the
position just after each move. `mcts` drops the worse half of its candidates round by round
(sequential halving). Under each it grows a tree, in which a seat's moves depend only on the moves
that it has observed, and from the tree's edge it plays on.
"""

from collections.abc import Callable
from itertools import chain
from math import sqrt

from attrs import define

from bulawa.bots.playouts import Horizon, Playout
from dsl.types import NONE
from interpreter import estimates, pcg, resampling
from interpreter.engine import Engine
from interpreter.native.matches import Seat
from interpreter.state import State

_SEEDS = (1 << 32) - 1

Key = tuple[int, ...]


@define
class _Edge:
    """A seat's move, after what it has observed. `offered` counts the times that it was legal."""

    total: float = 0.0
    visits: int = 0
    offered: int = 1


def choose(engine: Engine, s: State, seat: Seat, generator: int) -> tuple[int, int]:
    """The bot's generator afterwards, and the position of its move, which is one of several."""
    generator, seed = pcg.below(generator, _SEEDS)
    search = _Search(engine, s, seed)
    if s.decisions >= estimates.LONG_GAME:
        search.sweep(1, Playout.try_greedily)
    elif seat.bot == "greedy":
        search.sweep(seat.iterations, Playout.try_greedily)
    else:
        search.halve(seat.iterations)
    return generator, search.candidates[0]


class _Search:
    def __init__(self, engine: Engine, root: State, seed: int) -> None:
        self.engine = engine
        self.estimate = estimates.estimate_of(engine.program)
        self.turn = NONE if self.estimate is None else estimates.turn_of(engine.program)
        self.turns = 1
        self.root = root
        self.generator = pcg.seeded(seed)
        self.totals = [0.0] * len(root.moves)
        self.visits = [0] * len(root.moves)
        self.candidates = [0] * len(root.moves)
        for position in range(len(root.moves)):
            self.generator, at = pcg.below(self.generator, position + 1)
            self.candidates[position] = self.candidates[at]
            self.candidates[at] = position
        self.edges: dict[tuple[object, Key], _Edge] = {}
        self.observed: list[object] = []
        self.samples = self.sum = self.squares = 0.0

    def halve(self, iterations: int) -> None:
        if self.estimate is not None:
            if self.turn != NONE and iterations >= estimates.GAUGED_FROM:
                self.turns = self._turns_to_look()
            # A first glance breaks ties, and leaves out the moves that the budget cannot cover.
            self.sweep(1, Playout.try_greedily)
            del self.candidates[2 + iterations // 3 :]
        while (count := len(self.candidates)) > 1 and iterations > 0:
            sweeps = max(1, iterations // ((count - 1).bit_length() * count))
            self.sweep(sweeps, self._try_deeply)
            iterations -= sweeps * count
            del self.candidates[(count + 1) // 2 :]

    def sweep(self, times: int, attempt: Callable[[Playout, int], float]) -> None:
        """Leaves the best candidate first. Equals keep their order, which is random."""
        for _ in range(times):
            world = self._deal()
            for position in self.candidates:
                self.totals[position] += attempt(world.copy(), position)
        self.candidates.sort(key=lambda position: -self.totals[position])

    def _deal(self) -> Playout:
        self.generator, seed = pcg.below(self.generator, _SEEDS)
        s = self.root.copy()
        s.log, s.explicit_chance = None, False
        resampling.deal(s, s.to_move, seed)
        s.doubt = []
        return Playout(self.engine, self.estimate, s, pcg.seeded(~seed))

    def _turns_to_look(self) -> int:
        """How many turns a playout has to take, to see a few moves ahead."""
        playout = self._deal()
        horizon = Horizon(playout.s, self.turn, estimates.HORIZON, 3 * estimates.FEW_MOVES)
        playout.play(playout.good_move())
        while horizon.goes_on():
            playout.play(playout.good_move())
        turns, decisions = estimates.HORIZON - horizon.turns_left, playout.s.decisions
        return max(1, turns * estimates.FEW_MOVES // (decisions - self.root.decisions))

    def _try_deeply(self, playout: Playout, position: int) -> float:
        s, is_guided = playout.s, self.estimate is not None
        length = estimates.HORIZON if is_guided else estimates.LONGEST_PLAYOUT
        horizon = Horizon(s, self.turn, self.turns, length)
        visits, ripe = self.visits[position], estimates.RIPE if is_guided else 1
        self.visits[position] += 1
        self.observed = list(range(self.engine.program.players))
        self._play_observed(playout, position)
        path: list[tuple[int, _Edge]] = []
        while horizon.goes_on():
            if visits < ripe or len(path) == estimates.TREE_DEPTH:
                playout.play(playout.good_move())
                continue
            position = self._select(playout)
            key = self.observed[s.to_move], _key_of(s, position)
            if key not in self.edges and len(self.edges) == estimates.MOST_EDGES:
                visits = 0
                playout.play(playout.good_move())
                continue
            edge = self.edges.setdefault(key, _Edge())
            visits = edge.visits
            path.append((s.to_move, edge))
            self._play_observed(playout, position)
        return self._learn(playout, path)

    def _learn(self, playout: Playout, path: list[tuple[int, _Edge]]) -> float:
        seats = {self.root.to_move, *(seat for seat, _ in path)}
        scores = {seat: playout.score(seat) for seat in seats}
        for seat, edge in path:
            edge.total += scores[seat]
            edge.visits += 1
        own = scores[self.root.to_move]
        self.samples += 1
        self.sum += own
        self.squares += own * own
        return own

    def _select(self, playout: Playout) -> int:
        """A move that was never tried, from a random one on; failing that, the most promising.
        The number of bits stands in for a logarithm, which machines round in different ways."""
        s, start = playout.s, playout.any_move()
        bounds: dict[int, float] = {}
        mean = self.sum / self.samples
        spread = sqrt(max(0.0, self.squares / self.samples - mean * mean))
        for position in chain(range(start, len(s.moves)), range(start)):
            edge = self.edges.get((self.observed[s.to_move], _key_of(s, position)))
            if edge is None:
                return position
            edge.offered += 1
            doubt = sqrt(edge.offered.bit_length() / edge.visits)
            bounds[position] = edge.total / edge.visits + spread * doubt
        return max(bounds, key=bounds.__getitem__)

    def _play_observed(self, playout: Playout, position: int) -> None:
        key = _key_of(playout.s, position)
        is_open = self.engine.program.offers[key[0]].open
        for seat, before in enumerate(self.observed):
            self.observed[seat] = before, key if is_open or seat == playout.s.to_move else key[0]
        playout.play(position)


def _key_of(s: State, position: int) -> Key:
    """Names a move in a way that holds from one deal to the next."""
    offer, *arguments = s.moves[position]
    key = [offer]
    for at, value in enumerate(arguments):
        if at in s.plan.offer_pieces[offer] and value != NONE:
            is_seen = s.sight[value] >> s.to_move & 1
            key += s.card[value] if is_seen else s.back[value], s.zone[value]
            value = value if s.marked[value] or s.down[value] else NONE
        key.append(value)
    return tuple(key)
