"""Checks actions. One piece of code both lists the legal moves and says why others are refused."""

from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import (
    assembly,
    binders,
    cards,
    expressions,
    holdings,
    messages,
    overrides,
    rules,
    secrets,
    selectors,
    steps,
    streams,
    variables,
)
from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import Origin, StepSymbol
from dsl.check.values import Statements, Stream, Value
from dsl.diagnostics import mistake
from dsl.trees import walk
from dsl.types import PLAYER, Piece, Secret
from dsl.words import tr

_TERMS = (ast.Needs, ast.Costs, ast.Quota)


def declare(game: Game) -> None:
    """An action of a card or a keyword has `this` as its first choice, and no global name."""
    found = list(game.declarations(ast.Action))
    for origin, lines, _ in cards.texts(game):
        found += [(line, origin) for line in lines if isinstance(line, ast.Action)]
    declared = []
    for node, origin in found:
        with game.attempt(node.name):
            declared.append((_declare(game, node, origin), node))
    for action, node in declared:
        with game.attempt():
            if action.origin.layer >= p.Layer.KEYWORD and not node.alongside:
                hint = tr("add to its heading, say: alongside pass")
                raise mistake(
                    "never-offered", tr("nothing offers this action"), node.name.span, hint
                )
            for name in node.alongside or ():
                named(game, name).companions.append(action)


def _declare(game: Game, node: ast.Action, origin: Origin) -> StepSymbol:
    scope = Scope(game, origin, node.name.text, Eye.YOURS)
    parameters = [p.Parameter("player", PLAYER)]
    if origin.layer >= p.Layer.KEYWORD:
        parameters.append(p.Parameter("this", overrides.this_type(game, origin)))
    else:
        game.claim("rule", node.name.text, node.name.span)
    scope.take(parameters)
    binders.check_distinct(node.parameters)
    for binder in node.parameters:
        of = binders.candidates(scope, binder).element if binder.domain else None
        if of and secrets.is_unseen(scope, of):
            message = tr("the player cannot see what they choose from")
            raise mistake("hidden-face", message, binder.span)
        of = of or binders.required_type(game, binder)
        if not (node.secret and isinstance(getattr(of, "secrecy", None), Secret)):
            of = expressions.public(of)
        domain = game.excerpt(binder.domain.span) if binder.domain else None
        parameters.append(p.Parameter(binder.name.text, of, domain))
        scope.names[binder.name.text] = Value(of, scope.locals.new())
    if node.secret and not any(getattr(each.type, "secrecy", None) for each in parameters):
        message = tr("this action picks no hidden piece, so nothing about it is secret")
        hint = tr("only faces are secret: give each player a card for each value")
        game.report("hidden-face", message, node.name.span, hint)
    action = steps.add(game, node, "action", tuple(parameters), origin)
    seen = tuple(evolve(each, type=expressions.public(each.type)) for each in parameters)
    action.permitted = rules.for_action(game, node.name, action.index, seen, ops.YES)
    action.required = rules.for_action(game, node.name, action.index, seen, ops.NO)
    if origin.layer < p.Layer.KEYWORD:
        game.steps[action.name] = action
    return action


def named(game: Game, name: ast.Name) -> StepSymbol:
    found = game.steps.get(name.text)
    if found is None:
        known = (each.name for each in game.steps.values() if each.sort == "action")
        raise game.unknown("action", name, known)
    if found.sort != "action":
        raise mistake("wrong-type", tr("{name} is not an action", name=name.text), name.span)
    return found


def open_parameters(action: StepSymbol) -> int:
    """How many of its first parameters may be given by the line that offers it."""
    return len(
        list(takewhile(lambda each: not (each.domain or each.where), action.node.parameters))
    )


def _terms(action: StepSymbol) -> list[ast.Statement]:
    return list(takewhile(lambda line: isinstance(line, _TERMS), action.node.body))


def check_all(game: Game) -> None:
    for action in game.named:
        if isinstance(action, StepSymbol) and action.sort == "action":
            with game.attempt():
                steps.check_body(game, action, action.node.body[len(_terms(action)) :])
            with game.attempt():
                _check_payment(game, action)


def check_offered(game: Game) -> None:
    """An action that nothing offers still has its conditions checked."""
    called = {callee for _, callee, _, _ in game.calls}
    for action in game.steps.values():
        if action.sort == "action" and not action.listings:
            with game.attempt():
                listing(game, action, 1 + open_parameters(action))
            if action.name not in called and not game.doubtful:
                hint = tr("name it in a line such as: one of ..., or give it: alongside ...")
                game.warn(
                    "never-offered", tr("nothing offers this action"), action.node.name.span, hint
                )


def _counter(scope: Scope, action: StepSymbol, node: ast.Quota) -> Value:
    if action.origin.layer >= p.Layer.KEYWORD:
        holder = expressions.typed(scope, ast.Name(node.span, "this"), scope.game.any_piece).code
    else:
        holder = scope.you(node.span)
    return holdings.read(scope.game, scope.game.quotas[node.span], holder)


def _check_payment(game: Game, action: StepSymbol) -> None:
    """Before its events, an action shows what was played and pays, with its player's eye."""
    scope = Scope(game, action.origin, action.name, Eye.YOURS)
    slots = scope.take(action.parameters)
    assert isinstance(action.node, ast.Action)
    showing: Statements = []
    if not action.node.secret:
        for parameter, slot in zip(action.parameters, slots, strict=True):
            if isinstance(parameter.type, Piece) and parameter.domain:
                hidden = frozenset(
                    n for n, z in enumerate(game.zones) if z.faces is not p.Audience.ALL
                )
                show = ops.act(c.Op.SHOW, slot, p.ALL_EYES)
                showing += ops.when(selectors.in_zones(scope, slot, hidden), [show])
    pricing: Statements = []
    paying: Statements = []
    for line in _terms(action):
        if isinstance(line, ast.Costs):
            amount = variables.at_least_zero(scope, expressions.number(scope, line.amount))
            now, cell = variables.counter(scope, line, None)
            left = ops.binary("-", now.code, scope.locals.keep(amount, pricing))
            paying += variables.store(scope, cell, variables.at_least_zero(scope, left))
        elif isinstance(line, ast.Quota):
            used = _counter(scope, action, line)
            assert used.cell
            paying += variables.store(scope, used.cell, ops.binary("+", used.code, 1))
    if pricing:
        own, public = ops.binary("<<", 1, slots[0]), p.PUBLIC_EYE
        pricing = [ops.act(c.Op.EYE, own), *pricing, ops.act(c.Op.EYE, public)]
    if body := pricing + showing + paying:
        payment = scope.procedure(slots, action.span, body)
        index = assembly.add(game.out.procedures, payment)
        action.prologue.append(c.Run(index, tuple(slots), payment.site))


def listing(game: Game, action: StepSymbol, given: int) -> tuple[int, int]:
    """The procedure that lists the moves, from the first `given` arguments; and their offer."""
    if given not in action.listings:
        is_open = isinstance(action.node, ast.Action) and not action.node.secret
        offer = p.Offer(action.name, action.parameters, given, action.index, is_open, action.span)
        indices = game.out.reserve_procedure(), assembly.add(game.out.offers, offer)
        action.listings[given] = indices
        game.out.procedures[indices[0]] = _lister(game, action, given, indices[1])
    return action.listings[given]


def _lister(game: Game, action: StepSymbol, given: int, offer: int) -> c.Procedure:
    """One loop for each parameter. A condition is tested as soon as all that it names is chosen,
    but never before the conditions written above it."""
    scope = Scope(game, action.origin, action.name, Eye.YOURS)
    slots = scope.take(action.parameters)
    tests: list[list[tuple[int, c.Expr]]] = [[] for _ in range(len(slots) + 1)]
    chosen = given
    for need, test in _conditions(scope, action, slots):
        named_here = {each.slot for each in walk(test, c.Node) if isinstance(each, c.Local)}
        used = [slot + 1 for slot in named_here if slot < len(slots)]
        chosen = max([chosen, *used])
        tests[chosen].append((assembly.add(game.out.needs, need), test))
    assert action.required
    body: Statements = [
        c.Offer(offer, tuple(slots), c.Call(action.required.function, tuple(slots)))
    ]
    for count in range(len(slots), given - 1, -1):
        for need_index, test in reversed(tests[count]):
            refusal = c.Trace(c.Note.REFUSE, need_index, (c.Const(offer), *slots[:count]))
            body = [c.Trace(c.Note.TRY, need_index), *ops.when(test, body, [refusal])]
        if count > given:
            body = _for_each_option(scope, action, slots[:count], body)
    return scope.procedure(slots[:given], action.span, body)


def _for_each_option(
    scope: Scope, action: StepSymbol, slots: list[c.Local], body: Statements
) -> Statements:
    position = len(slots) - 1 - (len(action.parameters) - len(action.node.parameters))
    if position < 0:
        options = _sources(scope, action)
    else:
        options = binders.domain(scope, action.node.parameters[position])
    earlier = zip(action.parameters, slots[:-1], strict=False)
    pinned = [slot for parameter, slot in earlier if isinstance(parameter.type, Piece)]
    options = streams.distinct(scope.locals, options, pinned, scope.site(action.span))
    return options.loop(lambda item: [c.Assign(slots[-1].slot, item), *body], None)


def _sources(scope: Scope, action: StepSymbol) -> Stream:
    """Your pieces in play whose text gives this action."""
    game, origin = scope.game, action.origin
    pieces = selectors.in_play(scope, overrides.this_type(game, origin), None, action.span)

    def gives_it(piece: c.Expr) -> c.Expr:
        face = c.About(c.Fact.FACE, piece)
        is_card = ops.YES if origin.card is None else ops.equal(face, origin.card)
        return ops.logic("and", is_card, overrides.text_works(game, origin, piece))

    return streams.filtered(selectors.controlled_by(pieces, scope.you(action.span)), gives_it)


def _conditions(
    scope: Scope, action: StepSymbol, slots: list[c.Local]
) -> Iterator[tuple[p.Need, c.Expr]]:
    game = scope.game
    spent: dict[int, c.Expr] = {}
    for line in _terms(action):
        span, sense = line.span, game.sense(line.span) or game.sense(action.span)
        text = game.excerpt(span)
        with game.attempt():
            if isinstance(line, ast.Needs):
                reason = messages.check(game, line.reason, action.parameters)
                yield (
                    p.Need("needs", text, reason, span, sense),
                    expressions.condition(scope, line.condition),
                )
            elif isinstance(line, ast.Costs):
                yield p.Need("costs", text, None, span, sense), _affordable(scope, line, spent)
            elif isinstance(line, ast.Quota):
                most = expressions.number(scope, line.times) if line.times else ops.ONE
                used = _counter(scope, action, line).code
                yield p.Need("quota", text, None, span, sense), ops.binary("<", used, most)
    assert action.permitted
    permission = p.Need("permission", "is forbidden", None, action.span, game.sense(action.span))
    yield permission, c.Call(action.permitted.function, tuple(slots))


def _affordable(scope: Scope, line: ast.Costs, spent: dict[int, c.Expr]) -> c.Expr:
    now, cell = variables.counter(scope, line, None)
    amount = expressions.number(evolve(scope, in_cost=True), line.amount)
    if cell.index in spent:
        parts = (variables.at_least_zero(scope, each) for each in (spent[cell.index], amount))
        amount = ops.binary("+", next(parts), next(parts), scope.site(line.span))
    spent[cell.index] = amount
    return ops.binary("<=", amount, now.code)
