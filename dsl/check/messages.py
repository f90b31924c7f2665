"""Checks texts with gaps, such as "{field} is taken"."""

import re
from collections.abc import Sequence

from dsl import ast
from dsl.check.game import Game
from dsl.program import Message, Parameter

_GAP = re.compile(r"\{(\w+)\}")


def gaps(text: ast.Text) -> list[ast.Name]:
    return [ast.Name(text.span, name) for name in dict.fromkeys(_GAP.findall(text.text))]


def check(game: Game, text: ast.Text | None, parameters: Sequence[Parameter]) -> Message | None:
    """The message, whose gaps name `parameters`."""
    if text is None:
        return None
    names = [each.name for each in parameters]
    for gap in gaps(text):
        if gap.text not in names:
            raise game.unknown("name", gap, names)
    pieces = _GAP.split(text.text)
    parts = (names.index(part) if position % 2 else part for position, part in enumerate(pieces))
    return Message(text.text, tuple(parts), tuple(each.type for each in parameters))
