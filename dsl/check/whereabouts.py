"""Warns of a clause about pieces in play, on a rule that the game asks only of other pieces.

`price of your units` reads well, but a plural means pieces in play, which are paid for.
"""

from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import RuleSymbol, Stage, StepSymbol
from dsl.diagnostics import Span
from dsl.finish.graph import onward, reachable
from dsl.program import Layer
from dsl.types import Passed, Piece, Type
from dsl.words import tr


def note_question(scope: Scope, about: Type, to: Passed) -> None:
    """A rule is asked about something. In the midst of a step, a piece may have moved anywhere."""
    if isinstance(about, Piece) and scope.origin.layer < Layer.KEYWORD:
        if scope.in_rule and isinstance(about.secrecy, Passed):
            scope.game.questions.append((about.secrecy, to))
        elif scope.eye is not Eye.REFEREE:
            is_away = scope.eye is Eye.YOURS and about.in_play is False
            scope.game.questions.append((not is_away, to))


def note_clause(
    game: Game, target: RuleSymbol | StepSymbol, stage: Stage, position: int, span: Span
) -> None:
    """The clause's argument at `position` has only pieces in play."""
    if isinstance(target, RuleSymbol) and target.node:
        game.for_pieces_in_play.append((Passed(target.name, position), span))
    elif stage is not Stage.AFTER:
        of = target.parameters[position].type
        if isinstance(of, Piece) and of.in_play is False:
            _warn(game, target.name, span)


def check(game: Game) -> None:
    asked = onward(game.questions)
    never_in_play = {*reachable(asked, asked(False))} - {*reachable(asked, asked(True))}
    for parameter, span in game.for_pieces_in_play:
        if parameter in never_in_play:
            _warn(game, parameter.routine, span)


def _warn(game: Game, name: str, span: Span) -> None:
    message = tr("this means pieces in play, but {name} is only about pieces elsewhere", name=name)
    hint = tr("say where they are, as in: cards in your hand; or for all of them, write: any card")
    game.warn("never-acts", message, span, hint)
