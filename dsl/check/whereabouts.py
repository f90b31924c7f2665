"""Warns of a clause about pieces in play, on a rule that the game asks of other pieces.

`price of your units` reads well, but a plural means pieces in play, which are paid for.
"""

from dsl import ast
from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import RuleSymbol, Stage, StepSymbol, Where
from dsl.diagnostics import Span
from dsl.finish.graph import onward, reachable
from dsl.program import Layer
from dsl.trees import walk
from dsl.types import Passed, Piece, Type
from dsl.words import tr


def note_question(scope: Scope, about: Type, to: Passed) -> None:
    """A rule is asked about something. In the midst of a step, a piece may have moved anywhere."""
    if isinstance(about, Piece) and scope.origin.layer < Layer.KEYWORD:
        if scope.in_rule and isinstance(about.secrecy, Passed):
            scope.game.questions.append((about.secrecy, to))
        elif scope.eye is not Eye.REFEREE:
            scope.game.questions.append((_where(scope, about), to))


def _where(scope: Scope, piece: Piece) -> Where:
    if piece.in_play is False and scope.eye is Eye.YOURS:
        return Where.PAID_ELSEWHERE if scope.in_cost else Where.ELSEWHERE
    return Where.PAID_ANYWHERE if scope.in_cost else Where.ANYWHERE


def note_clause(
    game: Game, target: RuleSymbol | StepSymbol, stage: Stage, position: int, argument: ast.Expr
) -> None:
    """The clause's argument at `position` has only pieces in play. If it names their zone, its
    author knows that."""
    names = {each.text for each in walk(argument, ast.Node) if isinstance(each, ast.Name)}
    if any(zone.name in names for zone in game.zones):
        return
    span = argument.span
    if isinstance(target, RuleSymbol) and target.node:
        game.for_pieces_in_play.append((Passed(target.name, position), span))
    elif stage is not Stage.AFTER:
        of = target.parameters[position].type
        if isinstance(of, Piece) and of.in_play is False:
            _warn(game, target.name, span)


def check(game: Game) -> None:
    asked = onward(game.questions)
    about = {where: {*reachable(asked, asked(where))} for where in Where}
    # A price stays one, though some other line may also ask it of a piece in play.
    prices, others = about[Where.PAID_ELSEWHERE], about[Where.ELSEWHERE] - about[Where.ANYWHERE]
    not_in_play = (prices | others) - about[Where.PAID_ANYWHERE]
    for parameter, span in game.for_pieces_in_play:
        if parameter in not_in_play:
            _warn(game, parameter.routine, span)


def _warn(game: Game, name: str, span: Span) -> None:
    message = tr("this means pieces in play, but the game asks {name} of other pieces", name=name)
    hint = tr("say where they are, as in: cards in your hand; or for all of them, write: any card")
    game.warn("never-acts", message, span, hint)
