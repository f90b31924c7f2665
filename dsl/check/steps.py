"""Declares phases and steps, checks their bodies, and checks calls to them."""

from dsl import ast, ops
from dsl import code as c
from dsl.check import access, assembly, binders, expressions, secrets, statements
from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import Origin, StepSymbol
from dsl.check.values import Statements, Value
from dsl.diagnostics import mistake
from dsl.program import PUBLIC_EYE, REFEREE_EYE, Layer, Parameter
from dsl.trees import walk
from dsl.types import PLAYER, Passed, Piece, Type, can_be_nothing, optional
from dsl.words import tr


def add(
    game: Game,
    node: ast.Procedure | ast.Action,
    sort: str,
    parameters: tuple[Parameter, ...],
    origin: Origin,
) -> StepSymbol:
    outer, body = game.out.reserve_procedure(), game.out.reserve_procedure()
    name, index = node.name.text, len(game.named)
    step = StepSymbol(name, sort, index, parameters, origin, node.span, outer, body, node)
    game.named.append(step)
    return step


def declare(game: Game) -> None:
    for node, origin in game.declarations(ast.Procedure):
        with game.attempt(node.name):
            game.claim("rule", node.name.text, node.name.span)
            result = binders.named_type(game, node.gives) if node.gives else None
            step = add(game, node, node.sort, binders.parameters(game, node.parameters), origin)
            step.result = result and optional(result)
            game.steps[step.name] = step


def default_result(of: Type | None) -> c.Expr:
    return ops.NOTHING if of and can_be_nothing(of) else ops.ZERO


def check_body(game: Game, step: StepSymbol, body: ast.Block) -> None:
    scope = Scope(game, step.origin, step.name, step=step, gives=step.result)
    parameters = scope.take(step.parameters, step.span)
    code = statements.block(scope, body)
    if step.result:
        code.append(c.Return(default_result(step.result)))
        if not any(isinstance(each, ast.Give) for each in walk(step.node, ast.Node)):
            raise mistake(
                "no-result",
                tr("{name} never gives its result", name=step.name),
                step.node.name.span,
            )
    game.out.procedures[step.body] = scope.procedure(parameters, step.span, code)


def check_bodies(game: Game) -> None:
    for step in game.steps.values():
        if isinstance(step.node, ast.Procedure):
            with game.attempt():
                check_body(game, step, step.node.body)


def check_main(game: Game) -> int:
    """The procedure that plays a whole game: every `setup` in the files' order, then `play`."""
    assert game.linked.game
    heading = game.linked.game.span
    main = Scope(game, Origin(Layer.RULEBOOK, heading.file), "play")
    openings = sorted(game.declarations(ast.Opening), key=lambda each: each[0].name == "play")
    body: Statements = []
    for node, origin in openings:
        with game.attempt():
            if node.name == "play":
                game.claim("opening", "play", node.span)
            scope = Scope(game, origin, node.name)
            part = scope.procedure((), node.span, statements.block(scope, node.body))
            body.append(c.Run(assembly.add(game.out.procedures, part), (), part.site))
    play = game.declared.get(("opening", "play"))
    if play is None and "play" not in game.doubtful:
        game.report(
            "no-play", tr("this game does not say how it is played"), heading, tr("add play:")
        )
    body.append(c.Fail("no-result", main.site(play or heading)))
    return assembly.add(game.out.procedures, main.procedure((), heading, body))


def called(scope: Scope, node: ast.Expr) -> StepSymbol | None:
    """The phase, step or action that `node` is a call of, if any."""
    while isinstance(node, ast.At | ast.Your):
        node = node.subject
    parts = access.call_parts(node)
    return parts and scope.game.steps.get(parts[0].text)


def named_as_value(scope: Scope, node: ast.Expr) -> StepSymbol | None:
    """As `called`, but where a value may stand, so that a local name hides the step."""
    return None if isinstance(node, ast.Name) and scope.knows(node.text) else called(scope, node)


def is_run_by(scope: Scope, node: ast.Let) -> bool:
    """A step with no result leaves its name to a value, such as a variable `turn`."""
    step = named_as_value(scope, node.value)
    if step is None or step.result:
        return step is not None
    name = ast.Name(node.value.span, step.name)
    return not (access.is_property(scope, name) or access.is_value(scope, name))


def call(scope: Scope, node: ast.Expr) -> tuple[Statements, Type | None]:
    step, arguments = _resolve(scope, node)
    scope.note_call(step.name, node.span)
    if scope.eye is not Eye.REFEREE:
        return [c.Run(step.procedure, arguments, scope.site(node.span))], step.result
    # A scenario sees every face, but the rules that it runs do not.
    before: Statements = []
    kept = tuple(scope.locals.keep(each, before) for each in arguments)
    run = c.Run(step.procedure, kept, scope.site(node.span))
    eyes = [ops.act(c.Op.EYE, each) for each in (PUBLIC_EYE, REFEREE_EYE)]
    return [*before, eyes[0], run, eyes[1]], step.result


def is_allowed(scope: Scope, node: ast.Expr) -> c.Expr:
    """Whether no clause forbids this use of an action. Its needs and costs are not asked."""
    step, arguments = _resolve(scope, node)
    if step.permitted is None:
        raise mistake("wrong-type", tr("{name} is not an action", name=step.name), node.span)
    return c.Call(step.permitted.function, arguments)


def _resolve(scope: Scope, node: ast.Expr) -> tuple[StepSymbol, tuple[c.Expr, ...]]:
    game = scope.game
    parts = access.call_parts(access.plain(scope, node))
    step = called(scope, node)
    if parts and step is None and not access.is_property(scope, parts[0]):
        raise game.unknown("step", parts[0], game.steps)
    if parts is None or step is None:
        message = tr("{text} is a value, and nothing is done with it", text=game.excerpt(node.span))
        raise mistake("no-effect", message, node.span)
    given = access.arguments(scope, parts[1])
    wanted = step.parameters
    if len(given) == len(wanted) - 1 and wanted[0].type == PLAYER:
        given.insert(0, (Value(PLAYER, scope.you(node.span)), node.span))
    if len(given) != len(wanted):
        takes = access.describe([each.type for each in wanted])
        raise mistake(
            "wrong-arguments", tr("{name} takes {takes}", name=step.name, takes=takes), node.span
        )
    return step, tuple(argument(scope, step, *each) for each in enumerate(given))


def argument(scope: Scope, step: StepSymbol, position: int, given: access.Argument) -> c.Expr:
    wanted = step.parameters[position].type
    value = expressions.convert(scope, given[0], wanted, given[1])
    if isinstance(wanted, Piece) and step.sort != "action":
        secrets.passing(scope, value.type, Passed(step.name, position), given[1])
    return value.code
