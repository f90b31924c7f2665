"""Checks the statements at which a player, or chance, decides."""

from collections.abc import Sequence

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import (
    access,
    actions,
    assembly,
    binders,
    expressions,
    secrets,
    statements,
    steps,
    streams,
)
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import StepSymbol
from dsl.check.values import Statements, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.types import Piece
from dsl.words import tr


def _plain_offer(scope: Scope, verb: str, span: Span, *parameters: p.Parameter) -> int:
    return assembly.add(scope.game.out.offers, p.Offer(verb, parameters, 0, None, False, span))


def _answer_is(offer: int) -> c.Expr:
    return ops.equal(c.Answer(0), offer)


def _pinned(scope: Scope) -> list[c.Expr]:
    """The pieces that have names here: later lines may treat them unlike their copies."""
    named = (each for inner in scope.chain() for each in inner.names.values())
    return [each.code for each in named if isinstance(each, Value) and isinstance(each.type, Piece)]


def choice(scope: Scope, node: ast.Choose | ast.Pick) -> tuple[Statements, c.Expr]:
    """The code, and the condition that something was chosen."""
    try:
        return _choose(scope, node) if isinstance(node, ast.Choose) else _pick(scope, node)
    except Mistake:
        scope.game.doubtful.add(node.binder.name.text)
        raise


def _choose(scope: Scope, node: ast.Choose) -> tuple[Statements, c.Expr]:
    body: Statements = []
    chooser = expressions.player(scope, node.player, node.span)
    player = scope.locals.keep(chooser, body)
    private = evolve(scope.inner(), eye=Eye.YOURS, chooser=chooser)
    domain = binders.domain(private, node.binder)
    if secrets.is_unseen(private, domain.element):
        hint = tr("look at them first, or write: pick ... at random")
        raise mistake(
            "hidden-face", tr("the player cannot see what they choose from"), node.span, hint
        )
    site, name = scope.site(node.span), node.binder.name.text
    offer = _plain_offer(
        scope, "choose", node.span, p.Parameter(node.binder.name.stem, domain.element)
    )
    options = streams.distinct(scope.locals, domain, _pinned(scope), site)
    listing = options.loop(lambda item: [c.Offer(offer, (item,), ops.NO)], None)
    if node.verb == "may choose":
        listing.append(c.Offer(_plain_offer(scope, "decline", node.span), (), ops.NO))
    chosen, made = scope.locals.new(), scope.locals.new()
    of = domain.element
    if isinstance(of, Piece) and not scope.is_you(chooser):
        of = secrets.for_others(of)
    scope.names[name] = Value(of, chosen)
    body += [
        c.Ask(player, tuple(listing), node.automatic is not None, site),
        c.Assign(made.slot, _answer_is(offer)),
        *ops.when(made, [c.Assign(chosen.slot, c.Answer(1))]),
    ]
    return body, made


def _pick(scope: Scope, node: ast.Pick) -> tuple[Statements, c.Expr]:
    domain = binders.domain(scope, node.binder)
    site = scope.site(node.span)
    chance = assembly.add(scope.game.out.chances, p.Chance(domain.element, site))
    options, possible = scope.locals.new(is_list=True), scope.locals.new()
    picked = statements.bind(scope, node.binder.name, domain.element, c.Result())
    body = [
        c.Assign(options.slot, streams.stored(scope.locals, domain, site)),
        c.Assign(possible.slot, ops.binary(">", c.Size(options), 0)),
        *ops.when(possible, [c.Pick(options, chance), picked]),
    ]
    return body, possible


def check(
    scope: Scope, node: ast.May | ast.Menu | ast.LimitedMenu | ast.OptionalMenu
) -> Statements:
    named = node.player if isinstance(node, ast.May | ast.OptionalMenu) else None
    body: Statements = []
    player = scope.locals.keep(expressions.player(scope, named, node.span), body)
    if isinstance(node, ast.May):
        offers = [_plain_offer(scope, verb, node.span) for verb in ("accept", "decline")]
        listing = tuple(c.Offer(offer, (), ops.NO) for offer in offers)
        ask = c.Ask(player, listing, False, scope.site(node.span))
        return [*body, ask, *ops.when(_answer_is(offers[0]), statements.block(scope, node.body))]
    if isinstance(node, ast.OptionalMenu):
        return body + _menu(scope, node, player, "decline", [])
    if isinstance(node, ast.Menu) and node.how_many == "one of":
        return body + _menu(scope, node, player, None, [])
    round_ = _menu(scope, node, player, "done", [c.Break()])
    if isinstance(node, ast.LimitedMenu):
        taken = scope.locals.new()
        enough = ops.binary(">=", taken, expressions.number(scope, node.times))
        body.append(c.Assign(taken.slot, ops.ZERO))
        counting = c.Assign(taken.slot, ops.binary("+", taken, 1))
        round_ = [*ops.when(enough, [c.Break()]), counting, *round_]
    return [*body, statements.forever(scope, node.span, round_)]


def _menu(
    scope: Scope,
    node: ast.Menu | ast.LimitedMenu | ast.OptionalMenu,
    player: c.Expr,
    way_out: str | None,
    on_way_out: Statements,
) -> Statements:
    site = scope.site(node.span)
    listing: Statements = []
    cases = []
    for action, given in _offered(scope, node.actions):
        if action.name == way_out:
            message = tr("{name} is offered twice", name=way_out)
            hint = tr("this line offers such a move by itself: give the action another name")
            raise mistake("duplicate", message, node.span, hint)
        lister, offer = actions.listing(scope.game, action, 1 + len(given))
        listing.append(c.Run(lister, (player, *given), site))
        answers = tuple(c.Answer(1 + position) for position in range(len(action.parameters)))
        cases.append(c.Case(offer, (c.Run(action.procedure, answers, site),)))
    if way_out:
        offer = _plain_offer(scope, way_out, node.span)
        listing.append(c.Offer(offer, (), ops.NO))
        cases.append(c.Case(offer, tuple(on_way_out)))
    else:
        cases.append(c.Case(-1, (c.Fail("dead-end", site),)))
    # A response window always opens, or it would tell that the player holds no answer.
    automatic = not isinstance(node, ast.OptionalMenu) and node.automatic is not None
    ask = c.Ask(player, tuple(listing), automatic, site)
    return [ask, c.Switch(c.Answer(0), tuple(cases))]


def _offered(
    scope: Scope, nodes: Sequence[ast.Name | ast.Call]
) -> list[tuple[StepSymbol, tuple[c.Expr, ...]]]:
    """The actions named, with the arguments given, and those offered alongside them."""
    game = scope.game
    offered: dict[StepSymbol, tuple[c.Expr, ...]] = {}
    for node in nodes:
        with game.attempt():
            name, arguments = (
                (node, ()) if isinstance(node, ast.Name) else (node.name, node.arguments)
            )
            action = actions.named(game, name)
            if action in offered:
                raise mistake("duplicate", tr("{name} is offered twice", name=name.text), name.span)
            if len(arguments) > actions.open_parameters(action):
                most = actions.open_parameters(action)
                message = tr(
                    "too many arguments: {name} takes {most} here, and the player picks the rest",
                    name=name.text,
                    most=most,
                )
                raise mistake("wrong-arguments", message, node.span)
            given = enumerate(access.arguments(scope, arguments), 1)
            offered[action] = tuple(steps.argument(scope, action, *each) for each in given)
            scope.note_call(action.name, node.span)
    for action in list(offered):
        for companion in action.companions:
            offered.setdefault(companion, ())
    return list(offered.items())
