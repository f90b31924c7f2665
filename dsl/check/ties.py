"""Warns of clauses that plainly contradict each other, where only their order would decide."""

from collections.abc import Sequence
from itertools import pairwise

from dsl.check.game import Game
from dsl.check.symbols import Override, Stage
from dsl.program import Layer
from dsl.words import tr


def warn(game: Game, name: str, overrides: Sequence[Override]) -> None:
    groups: dict[object, list[Override]] = {}
    for each in overrides:
        if each.unconditional and each.stage in (Stage.REPLACE, Stage.PERMIT, Stage.INSTEAD):
            whose = None if each.own is None else each.origin
            groups.setdefault((each.stage, each.origin.layer, each.own, whose), []).append(each)
    for group in groups.values():
        for first, second in pairwise(group):
            if first.span != second.span and (message := _clash(game, name, first, second)):
                game.warn("tie", message, second.span)


def _clash(game: Game, name: str, first: Override, second: Override) -> str | None:
    """Between cards, a permission or a replaced step is ordinary play, and no clash."""
    between_expansions = first.origin.layer is Layer.EXPANSION and game.rivals(
        first.span, second.span
    )
    label = f'"{between_expansions[0]}"' if between_expansions else first.origin.label
    facts = {"label": label, "place": first.span, "name": name}
    if first.stage is Stage.REPLACE:
        return tr("{label} ({place}) sets {name} too: the later one wins", **facts)
    if between_expansions and first.stage is Stage.INSTEAD:
        return tr("{label} ({place}) replaces {name} too: the later one wins", **facts)
    if between_expansions and (first.verb == "forbid") != (second.verb == "forbid"):
        return tr("{label} ({place}) says the opposite about {name}: forbid wins", **facts)
    return None
