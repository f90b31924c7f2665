"""Refuses code that reads a hidden face, or that lets a card into an untouchable zone.

The engine enforces both anyway: a face that the current eye cannot see reads as a blank, and a card
cannot move an untouchable piece. These checks tell the author, instead of leaving a dead rule.
"""

from attrs import evolve

from dsl import ast
from dsl import code as c
from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.values import Checked, Stream, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.finish.graph import onward, reachable
from dsl.program import Audience, Layer, Zone
from dsl.types import Maybe, Passed, Piece, Secret, Type, definite
from dsl.words import tr

# Stands where a parameter's position would, for the hidden zones of a rule's own player.
_OWN_ZONES = -1


def secrecy_of(scope: Scope, zone: Zone, holder: c.Expr | None) -> Secret | None:
    if zone.faces is Audience.ALL:
        return None
    if holder is None or zone.faces is Audience.NOBODY:
        return Secret(zone.name, own=False)
    return Secret(zone.name, holder == scope.chooser if scope.chooser else scope.is_you(holder))


def for_others(piece: Piece) -> Piece:
    """`piece`, as those who do not hold it know it."""
    if isinstance(piece.secrecy, Secret):
        return evolve(piece, secrecy=evolve(piece.secrecy, own=False))
    return piece


def _hidden(scope: Scope, of: Type) -> Secret | Passed | None:
    piece = definite(of)
    if not isinstance(piece, Piece) or scope.eye is Eye.REFEREE:
        return None
    secrecy = piece.secrecy
    if isinstance(secrecy, Secret):
        yours = secrecy.own or secrecy.zone in scope.shown
        if scope.shown.get(secrecy.zone) or (yours and scope.eye is Eye.YOURS):
            return None
    return secrecy


def is_unseen(scope: Scope, of: Type) -> bool:
    return isinstance(_hidden(scope, of), Secret)


def face(scope: Scope, piece: Value, span: Span) -> c.Expr:
    """The piece's card, as far as this code may know it."""
    secrecy = _hidden(scope, piece.type)
    if isinstance(secrecy, Secret):
        raise _hidden_face(secrecy, span)
    if secrecy:
        scope.game.faces_read.add(secrecy)
    elif scope.in_rule and getattr(piece.type, "secrecy", None):
        scope.game.faces_read.add(Passed(scope.within, _OWN_ZONES))
    return c.About(c.Fact.FACE, piece.code)


def passing(scope: Scope, argument: Type, to: Passed, span: Span) -> None:
    if secrecy := _hidden(scope, argument):
        scope.game.pieces_passed.append((secrecy, to, span))


def consulting(scope: Scope, rule: str, span: Span) -> None:
    """A rule may look into its player's hidden zones. Then only their choices may use it."""
    to = Passed(rule, _OWN_ZONES)
    if scope.in_rule:
        scope.game.pieces_passed.append((Passed(scope.within, _OWN_ZONES), to, span))
    elif scope.eye is Eye.PUBLIC and not any(scope.shown.values()):
        scope.game.pieces_passed.append((Secret("", own=True), to, span))


def with_secrecy(of: Type, secrecy: Secret | Passed | None) -> Type:
    if isinstance(of, Maybe):
        return Maybe(with_secrecy(of.inner, secrecy))
    return evolve(of, secrecy=secrecy) if isinstance(of, Piece) else of


def disclose(scope: Scope, node: ast.Expr, pieces: Checked, *, to_all: bool) -> None:
    """Notes that from here on the faces of `pieces` are known."""
    of = definite(pieces.element if isinstance(pieces, Stream) else pieces.type)
    secrecy = of.secrecy if isinstance(of, Piece) else None
    if isinstance(pieces, Value) and isinstance(node, ast.Name):
        known = None if to_all or not isinstance(secrecy, Secret) else evolve(secrecy, own=True)
        for each in scope.chain():
            if node.text in each.names:
                each.names[node.text] = evolve(pieces, type=with_secrecy(pieces.type, known))
                break
    elif isinstance(secrecy, Secret):
        scope.shown[secrecy.zone] = to_all


def touch(scope: Scope, zone: Zone, span: Span) -> None:
    if zone.untouchable and scope.eye is not Eye.REFEREE:
        if scope.origin.layer >= Layer.KEYWORD:
            raise mistake(
                "untouchable", tr("no card may affect {zone}", zone=zone.name), span, zone.sense
            )
        scope.game.untouchables_used.setdefault(scope.within, zone.name)


def check_across_calls(game: Game) -> None:
    passers = onward((to, of) for of, to, _ in game.pieces_passed if isinstance(of, Passed))
    faces_read = reachable(passers, game.faces_read)
    for secrecy, to, span in game.pieces_passed:
        if isinstance(secrecy, Secret) and to in faces_read:
            game.note(_hidden_face(secrecy, span))

    callers = onward((callee, caller) for caller, callee, _, _ in game.calls)
    used = reachable(callers, game.untouchables_used)
    for _, callee, origin, span in game.calls:
        if origin.layer >= Layer.KEYWORD and callee in used:
            message = tr(
                "{callee} affects {other}, which no card may do",
                callee=callee,
                other=game.untouchables_used[used[callee]],
            )
            game.report("untouchable", message, span)


def _hidden_face(secrecy: Secret, span: Span) -> Mistake:
    message = tr(
        "this reads the face of a piece in {zone}, which not every player sees", zone=secrecy.zone
    )
    if not secrecy.zone:
        message = tr(
            "this rule looks at faces that only one player sees, so only their choices may use it"
        )
    hint = tr("reveal it first, look at it and then choose, or (not on a card) use 'as referee:'")
    return mistake("hidden-face", message, span, hint)
