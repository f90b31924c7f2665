"""How `greedy` and `mcts` choose. interpreter/native/runtime/search.c makes the same choices.

Neither looks at the true state: a sweep deals the unseen cards afresh, and tries each candidate on
that deal with the same luck, so that even a few sweeps tell the moves apart. `greedy` scores the
position just after each move. `mcts` drops the worse half of its candidates round by round
(sequential halving). Under each it grows a tree, in which a seat's moves depend only on the moves
that it has observed, and from the tree's edge it plays on at random.
"""

from collections.abc import Callable
from contextlib import suppress
from math import sqrt

from attrs import define

from dsl.types import NONE
from interpreter import estimates, pcg, resampling, runtime
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.native.matches import Seat
from interpreter.state import State, Status

_SEEDS = (1 << 32) - 1

Key = tuple[int, ...]


@define
class _Edge:
    """A seat's move, after what it has observed. `offered` counts the times that it was legal."""

    total: float = 0.0
    visits: int = 0
    offered: int = 1


def choose(engine: Engine, s: State, seat: Seat, generator: int) -> tuple[int, int]:
    """The bot's generator afterwards, and the position of its move."""
    if len(s.moves) == 1:
        return pcg.below(generator, 1)
    generator, seed = pcg.below(generator, _SEEDS)
    search = _Search(engine, s, seed)
    (search.greedily if seat.bot == "greedy" else search.by_halving)(seat.iterations)
    return generator, search.candidates[0]


class _Search:
    def __init__(self, engine: Engine, root: State, seed: int) -> None:
        self.engine = engine
        self.estimate = estimates.estimate_of(engine.program)
        self.root = root
        self.generator = pcg.seeded(seed)
        self.chooser = 0
        self.totals = [0.0] * len(root.moves)
        self.candidates = [0] * len(root.moves)
        for position in range(len(root.moves)):
            self.generator, at = pcg.below(self.generator, position + 1)
            self.candidates[position] = self.candidates[at]
            self.candidates[at] = position
        self.edges: dict[tuple[object, Key], _Edge] = {}
        self.observed: list[object] = []
        self.samples = self.sum = self.squares = 0.0

    def greedily(self, sweeps: int) -> None:
        self._round(sweeps, self._try_greedily)

    def by_halving(self, iterations: int) -> None:
        while (count := len(self.candidates)) > 1 and iterations > 0:
            sweeps = max(1, iterations // ((count - 1).bit_length() * count))
            self._round(sweeps, self._try_with_tree)
            iterations -= sweeps * count
            del self.candidates[(count + 1) // 2 :]

    def _round(self, sweeps: int, attempt: Callable[[State, int], float]) -> None:
        for _ in range(sweeps):
            self.generator, seed = pcg.below(self.generator, _SEEDS)
            world = self.root.copy()
            world.log, world.explicit_chance = None, False
            resampling.deal(world, world.to_move, seed)
            world.doubt = []
            for position in self.candidates:
                self.chooser = pcg.seeded(~seed)
                self.totals[position] += attempt(world.copy(), position)
        self.candidates.sort(key=lambda position: -self.totals[position])

    def _try_greedily(self, s: State, position: int) -> float:
        program = self.engine.program
        action = estimates.action_of(program, program.offers[s.moves[position][0]])
        self._play(s, position)
        for _ in range(estimates.FOLLOW_UPS):
            if s.status != Status.DECISION or not runtime.running(s, action, None):
                break
            self._play(s, self._any_move(s))
        return self._score(s, self.root.to_move)

    def _try_with_tree(self, s: State, position: int) -> float:
        path = self._descend(s, position)
        length = estimates.LONGEST_PLAYOUT if self.estimate is None else estimates.HORIZON
        while s.status == Status.DECISION and s.decisions < self.root.decisions + length:
            self._play(s, self._any_move(s))
        seats = {self.root.to_move, *(seat for seat, _ in path)}
        scores = {seat: self._score(s, seat) for seat in seats}
        for seat, edge in path:
            edge.total += scores[seat]
            edge.visits += 1
        own = scores[self.root.to_move]
        self.samples, self.sum, self.squares = (
            self.samples + 1,
            self.sum + own,
            self.squares + own * own,
        )
        return own

    def _descend(self, s: State, position: int) -> list[tuple[int, _Edge]]:
        """Plays that move, then follows the tree and adds one edge to it."""
        mean = self.sum / (self.samples or 1)
        spread = sqrt(max(0.0, self.squares / (self.samples or 1) - mean * mean))
        self.observed = list(range(self.engine.program.players))
        self._play_observed(s, position)
        path: list[tuple[int, _Edge]] = []
        is_new = False
        while not is_new and s.status == Status.DECISION and len(path) < estimates.TREE_DEPTH:
            position = self._select(s, spread)
            key = self.observed[s.to_move], _key_of(s, position)
            if is_new := key not in self.edges:
                if len(self.edges) == estimates.MOST_EDGES:
                    break
                self.edges[key] = _Edge()
            path.append((s.to_move, self.edges[key]))
            self._play_observed(s, position)
        return path

    def _select(self, s: State, spread: float) -> int:
        """A move that was never tried, from a random one on; failing that, the most promising.
        The number of bits stands in for a logarithm, which machines round in different ways."""
        start, bounds = self._any_move(s), {}
        for position in (*range(start, len(s.moves)), *range(start)):
            edge = self.edges.get((self.observed[s.to_move], _key_of(s, position)))
            if edge is None:
                return position
            edge.offered += 1
            doubt = sqrt(edge.offered.bit_length() / edge.visits)
            bounds[position] = edge.total / edge.visits + spread * doubt
        return max(bounds, key=bounds.__getitem__)

    def _any_move(self, s: State) -> int:
        self.chooser, position = pcg.below(self.chooser, len(s.moves))
        return position

    def _play_observed(self, s: State, position: int) -> None:
        key = _key_of(s, position)
        is_open = self.engine.program.offers[key[0]].open
        for seat, before in enumerate(self.observed):
            self.observed[seat] = before, key if is_open or seat == s.to_move else key[0]
        self._play(s, position)

    def _play(self, s: State, position: int) -> None:
        with suppress(Fault):
            self.engine.play(s, position)

    def _score(self, s: State, seat: int) -> float:
        """A line of play that faults counts as 0."""
        returns, is_over = self.engine.returns(s), s.status == Status.OVER
        if self.estimate is None or s.status == Status.BROKEN:
            return float(returns[seat] if is_over else 0)
        try:
            estimate = float(self.engine.evaluate(s, self.estimate, seat, eye=1 << seat))
        except Fault:
            return 0.0
        own = returns.pop(seat)
        rival = max(returns, default=0)
        return estimate + is_over * estimates.WIN * ((own > rival) - (own < rival))


def _key_of(s: State, position: int) -> Key:
    """Names a move in a way that holds from one deal to the next."""
    offer, *arguments = s.moves[position]
    key = [offer]
    for at, value in enumerate(arguments):
        if at in s.plan.offer_pieces[offer] and value != NONE:
            key += (
                s.card[value] if s.sight[value] >> s.to_move & 1 else s.back[value],
                s.zone[value],
            )
            value = value if s.marked[value] or s.down[value] else NONE
        key.append(value)
    return tuple(key)
