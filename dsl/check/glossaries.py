"""Gathers what a game says for people's sake: `words`, `print` and `sheet` blocks."""

from dsl import ast
from dsl import program as p
from dsl.check.game import Game


def gather(game: Game) -> tuple[p.Gloss, ...]:
    return tuple(
        p.Gloss(
            block.section,
            block.subject.text,
            line.key.text,
            tuple(
                str(each.value) if isinstance(each, ast.Number) else each.text
                for each in line.values
            ),
            line.span,
        )
        for block, _ in game.declarations(ast.Glossary)
        for line in block.lines
    )
