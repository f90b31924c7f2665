"""Works out what can be promised of a game's returns and length before it is played."""

from attrs import frozen

from bulawa import inside
from bulawa.state import State
from dsl import ast, limits
from dsl.trees import walk

# A tree of up to this many states, and this depth, is walked whole.
_STATES = 10_000
_DEPTH = 30


@frozen
class Payoffs:
    """`total` is the sum of every game's returns, if that is known to be constant."""

    least: int
    most: int
    total: int | None
    decisions: int = limits.DECISIONS


def payoffs(root: State) -> Payoffs:
    """`root` leaves chance to its caller."""
    if exact := _walked(root):
        return exact
    files = (part.file for part in inside.linked(root.game).parts)
    if any(isinstance(node, ast.Score) for file in files for node in walk(file, ast.Node)):
        return Payoffs(limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER, None)
    return Payoffs(-1, 1, 0 if root.players == 2 else None)


def _walked(root: State) -> Payoffs | None:
    results = set()
    pending, longest = [(root, 0)], 0
    for _ in range(_STATES):
        state, depth = pending.pop()
        if depth > _DEPTH:
            break
        if state.is_over:
            results.add(tuple(state.returns))
            longest = max(longest, state.decisions)
        for move in state.moves() or [each for each, _ in state.outcomes()]:
            child = state.copy()
            child.play(move)
            pending.append((child, depth + 1))
        if not pending:
            totals = set(map(sum, results))
            total = totals.pop() if len(totals) == 1 else None
            return Payoffs(min(map(min, results)), max(map(max, results)), total, longest)
        if len(pending) > _STATES // 10:
            break
    return None
