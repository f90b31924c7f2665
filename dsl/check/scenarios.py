"""Checks invariants, requirements on armies, and scenarios: the code that sees everything."""

from collections.abc import Iterator

from dsl import ast, limits, ops
from dsl import code as c
from dsl import program as p
from dsl.check import assembly, decisions, expressions, selectors, statements, steps
from dsl.check.game import Game
from dsl.check.scope import Eye, Scope
from dsl.check.symbols import Origin
from dsl.check.values import Checked, Statements, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.link import Linked
from dsl.types import NUMBER, PLAYER, Many, Maybe
from dsl.words import tr


def check_claims(game: Game) -> None:
    def claim(text: str, node: ast.Expr, origin: Origin, *parameters: p.Parameter) -> p.Claim:
        scope = Scope(game, origin, text, Eye.REFEREE)
        slots = scope.take(parameters)
        function = scope.function(slots, node.span, expressions.condition(scope, node))
        return p.Claim(text, assembly.add(game.out.functions, function), node.span)

    for invariant, origin in game.declarations(ast.Invariant):
        with game.attempt():
            game.out.invariants.append(claim(invariant.title.text, invariant.condition, origin))
    for needs, origin in game.declarations(ast.Requirement):
        with game.attempt():
            player = p.Parameter("player", PLAYER)
            game.out.requirements.append(claim(needs.reason.text, needs.condition, origin, player))


def _scenarios(linked: Linked) -> Iterator[tuple[ast.Scenario, ast.Seats | None, p.Settings]]:
    """Each scenario, with its own seats or else the last ones above it in its file."""
    for part in linked.parts:
        usual = None
        for node in part.file.declarations:
            if isinstance(node, ast.Seats):
                usual = node
            elif isinstance(node, ast.Scenario):
                seats = next((each for each in node.steps if isinstance(each, ast.Seats)), usual)
                given = (each for each in node.steps if isinstance(each, ast.GivenOption))
                options = tuple(sorted((each.name.text, _word(each.value)) for each in given))
                yield node, seats, p.Settings(len(seats.seats) if seats else None, options)


def _first_uses(linked: Linked) -> dict[p.Settings, Span]:
    found: dict[p.Settings, Span] = {}
    for node, _, settings in _scenarios(linked):
        found.setdefault(settings, node.title.span)
    return found


def settings_used(linked: Linked) -> list[p.Settings]:
    """A scenario is compiled only with its own number of players and options. If there are too
    many such settings, the game is refused with any of them, so none is given."""
    found = list(_first_uses(linked))
    return found if len(found) <= limits.SETTINGS else []


def check_settings(linked: Linked) -> None:
    """Each one takes a check of the whole game."""
    if len(spans := list(_first_uses(linked).values())) > limits.SETTINGS:
        message = tr(
            "the scenarios may use at most {limit} different sets of options", limit=limits.SETTINGS
        )
        raise mistake("too-large", message, spans[limits.SETTINGS])


def _word(node: ast.Expr) -> str:
    if isinstance(node, ast.Negative):
        return "-" + _word(node.operand)
    if isinstance(node, ast.Text):
        return f'"{node.text}"'
    return node.text if isinstance(node, ast.Name) else str(getattr(node, "value", ""))


def check_scenarios(game: Game, wanted: p.Settings) -> None:
    for node, seats, settings in _scenarios(game.linked):
        if settings == wanted:
            with game.attempt():
                if seats is None:
                    hint = tr('above it, write, say: seats red "Army", blue "Army"')
                    raise mistake(
                        "no-player", tr("this scenario has no seats"), node.title.span, hint
                    )
                game.out.scenarios.append(_Scenario(game, node, seats).check())


class _Scenario:
    """Each step is a routine of its own. The names that steps give are kept in cells."""

    def __init__(self, game: Game, node: ast.Scenario, seats: ast.Seats) -> None:
        self.game = game
        self.node = node
        self.seats = seats.seats
        self.names: dict[str, Checked] = {
            seat.name.text: Value(PLAYER, c.Const(number)) for number, seat in enumerate(self.seats)
        }
        self.cells = iter(game.scenario_cells)

    def check(self) -> p.Scenario:
        node = self.node
        for position, seat in enumerate(self.seats):
            for earlier in self.seats[:position]:
                if earlier.name.text == seat.name.text:
                    raise self.game.duplicate(seat.name.text, earlier.span, seat.name.span)
        armies = tuple(
            selectors.army(self._scope(), seat.army) if seat.army else None for seat in self.seats
        )
        checked = []
        for step in node.steps:
            if not isinstance(step, ast.Seats | ast.GivenOption):
                with self.game.attempt():
                    checked.append(self._step(step))
        if not any(type(step).__name__.startswith("Then") for step in node.steps):
            if "then" in self.game.doubtful:
                raise Mistake
            raise mistake("no-claim", tr("this scenario has no 'then' line"), node.title.span)
        names = tuple(seat.name.text for seat in self.seats)
        return p.Scenario(node.title.text, names, armies, tuple(checked), node.span)

    def _scope(self) -> Scope:
        origin = Origin(p.Layer.EXPANSION, self.node.span.file)
        return Scope(self.game, origin, self.node.title.text, Eye.REFEREE, names=dict(self.names))

    def _seat(self, node: ast.Expr) -> int:
        return expressions.constant(self._scope(), node, PLAYER)

    def _step(self, node: ast.Node) -> p.ScenarioStep:
        span = node.span
        match node:
            case ast.Given():
                return self._given(node)
            case ast.WhenBegins():
                scope = self._scope()
                return self._run(scope, span, steps.call(scope, node.call)[0])
            case ast.WhenGameBegins():
                return p.ScenarioStep("run", span, self.game.main)
            case ast.WhenChance():
                return p.ScenarioStep("chance", span, words=tuple(map(_word, node.outcomes)))
            case ast.Then():
                return self._then(node)
            case ast.ThenGame():
                return p.ScenarioStep("game", span, detail=node.claim)
            case ast.ThenToMove():
                return p.ScenarioStep("to move", span, seat=self._seat(node.player))
            case ast.ThenWins():
                return p.ScenarioStep("wins", span, seat=self._seat(node.player))
            case ast.ThenScores():
                amount = expressions.constant(self._scope(), node.amount, NUMBER)
                return p.ScenarioStep(
                    "scores", span, seat=self._seat(node.player), detail=str(amount)
                )
        assert isinstance(node, ast.WhenPlays | ast.ThenCan | ast.ThenCannot)
        seat, words = self._seat(node.player), tuple(map(_word, node.move))
        if isinstance(node, ast.ThenCannot):
            because = node.because.text if node.because else None
            return p.ScenarioStep("cannot", span, seat=seat, words=words, detail=because)
        is_played = isinstance(node, ast.WhenPlays)
        return p.ScenarioStep("plays" if is_played else "can", span, seat=seat, words=words)

    def _run(self, scope: Scope, span: Span, body: Statements) -> p.ScenarioStep:
        body = [ops.act(c.Op.EYE, p.REFEREE_EYE), *body]
        procedure = assembly.add(self.game.out.procedures, scope.procedure((), span, body))
        return p.ScenarioStep("run", span, procedure)

    def _given(self, node: ast.Given) -> p.ScenarioStep:
        scope = self._scope()
        if isinstance(node.statement, ast.Choose | ast.Pick):
            # No block ends here, so the later lines cannot be skipped for lack of a choice.
            body, made = decisions.choice(scope, node.statement)
            body += ops.when(ops.negate(made), [c.Fail("nothing", scope.site(node.span))])
        else:
            body = statements.sequence(scope, [node.statement])
        for name, value in scope.names.items():
            if self.names.get(name) is not value:
                cell = next(self.cells, None)
                if cell is None or not isinstance(value, Value):
                    message = tr(
                        "a scenario can name up to {scenario_cells} single values",
                        scenario_cells=len(self.game.scenario_cells),
                    )
                    raise mistake("too-large", message, node.span)
                if isinstance(value.type, Maybe):
                    # Later lines may read it while this one waits for a decision.
                    body.insert(0, c.Store(c.Const(cell), ops.NOTHING))
                body.append(c.Store(c.Const(cell), value.code))
                self.names[name] = Value(value.type, c.Cell(c.Const(cell)))
        return self._run(scope, node.span, body)

    def _function(self, scope: Scope, span: Span, value: Value) -> int:
        function = scope.function((), span, value.code, gives_list=isinstance(value.type, Many))
        return assembly.add(self.game.out.functions, function)

    def _then(self, node: ast.Then) -> p.ScenarioStep:
        scope = self._scope()
        test = expressions.condition(scope, node.condition)
        function = self._function(scope, node.span, Value(NUMBER, test))
        return p.ScenarioStep(
            "holds", node.span, function, probes=tuple(self._probes(node.condition))
        )

    def _probes(self, node: ast.Expr) -> Iterator[p.Probe]:
        if isinstance(node, ast.Logic):
            yield from self._probes(node.left)
            yield from self._probes(node.right)
        elif isinstance(node, ast.Not):
            yield from self._probes(node.operand)
        elif isinstance(node, ast.Test) and node.subject:
            if steps.named_as_value(self._scope(), node.subject):
                return
            part = (
                node.right
                if isinstance(node, ast.Comparison) and "in" in node.verb.split()
                else node.subject
            )
            scope = self._scope()
            checked = expressions.check(scope, part)
            value = expressions.convert(scope, checked, checked.type, part.span)
            function = self._function(scope, part.span, value)
            yield p.Probe(self.game.excerpt(part.span), value.type, function)
