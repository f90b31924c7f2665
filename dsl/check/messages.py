"""Checks texts with gaps, such as "{field} is taken"."""

import re
from collections.abc import Sequence

from dsl import ast
from dsl.check.game import Game
from dsl.diagnostics import mistake
from dsl.program import GAP, Message, Parameter
from dsl.words import tr

_BRACES = re.compile(r"\{[^{}]*\}")


def gaps(text: ast.Text) -> list[ast.Name]:
    return [ast.Name(text.span, name) for name in dict.fromkeys(GAP.findall(text.text))]


def check(game: Game, text: ast.Text | None, parameters: Sequence[Parameter]) -> Message | None:
    """The message, whose gaps name `parameters`."""
    if text is None:
        return None
    if braces := _BRACES.search(GAP.sub("", text.text)):
        hint = tr("give the value a name first, with let or as a parameter")
        raise mistake(
            "syntax",
            tr("only a single name can stand in braces, and not {braces}", braces=braces[0]),
            text.span,
            hint,
        )
    names = [each.name for each in parameters]
    for gap in gaps(text):
        if gap.text not in names:
            raise game.unknown("name", gap, names)
    pieces = GAP.split(text.text)
    parts = (names.index(part) if position % 2 else part for position, part in enumerate(pieces))
    return Message(text.text, tuple(parts), tuple(each.type for each in parameters))
