"""Runs the checker's passes in order."""

from collections import defaultdict
from contextlib import suppress

from dsl import ast, limits
from dsl import program as p
from dsl.check import (
    actions,
    built_in,
    cards,
    holdings,
    overrides,
    product,
    rules,
    scenarios,
    secrets,
    steps,
    table,
    ties,
    whereabouts,
    wordings,
    zones,
)
from dsl.check.assembly import Assembly
from dsl.check.game import Game
from dsl.check.size import Overgrown, Size
from dsl.check.symbols import RuleSymbol, StepSymbol
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake
from dsl.link import Linked
from dsl.words import tr

_MOST: dict[type, int] = {
    **dict.fromkeys((ast.Kind, ast.Zone, ast.Enumeration), limits.TYPES),
    **dict.fromkeys((ast.Grid, ast.Track, ast.NamedPlaces), limits.TYPES),
    **dict.fromkeys((ast.Rule, ast.Procedure, ast.Action, ast.Variable), limits.DECLARATIONS),
    **dict.fromkeys((ast.Keyword, ast.Army), limits.DECLARATIONS),
    **dict.fromkeys((ast.ChoiceOption, ast.NumberOption), limits.DECLARATIONS),
}


def check(
    linked: Linked, settings: p.Settings, scenario_group: p.Settings | None, *, finish: bool = True
) -> tuple[p.Program | None, list[Diagnostic]]:
    """The Program is None if there is any error, or with `finish` off, which is quicker."""
    assert linked.game
    try:
        game = _new_game(linked, linked.game, settings)
    except Mistake as error:
        return None, [error.diagnostic] if error.diagnostic else []
    try:
        _declare(game, settings)
        _check_code(game)
        _check_whole(game, scenario_group)
        found = (*linked.diagnostics, *game.diagnostics)
        if finish and not any(each.severity == "error" for each in found):
            return product.program_of(game, linked.game), game.diagnostics
    except Overgrown as error:
        game.diagnostics.append(error.diagnostic)
    return None, game.diagnostics


def _check_whole(game: Game, scenario_group: p.Settings | None) -> None:
    """The scenarios, and then what can be judged only once all code is seen."""
    if scenario_group:
        scenarios.check_scenarios(game, scenario_group)
    actions.check_offered(game)
    secrets.check_across_calls(game)
    whereabouts.check(game)
    wordings.check(game)
    overridable: list[RuleSymbol | StepSymbol] = [*game.overridable_values(), *game.steps.values()]
    for symbol in overridable:
        ties.warn(game, symbol.name, symbol.overrides)


def built_in_names(linked: Linked) -> list[str]:
    """The names that the language itself gives this game, for an editor to offer."""
    game = Game(linked, range(2, 3), 2, Assembly(Size(Span.start_of(""))))
    with suppress(Mistake, Overgrown):
        _check_counts(game)
        _declare_types(game, p.Settings())
    names = {*game.built_in, *game.constants, rules.HAS_TEXT, "you", "this"}
    return sorted(filter(str.isidentifier, names))


def _new_game(linked: Linked, heading: ast.Game, settings: p.Settings) -> Game:
    counts = range(heading.fewest.value, (heading.most or heading.fewest).value + 1)
    if not counts or counts[0] < 1 or counts[-1] > limits.PLAYERS:
        raise mistake(
            "too-large",
            tr("a game is for 1 to {limit} players", limit=limits.PLAYERS),
            heading.span,
        )
    players = counts[0] if settings.players is None else settings.players
    if players not in counts:
        allowed = f"{counts[0]}–{counts[-1]}" if len(counts) > 1 else str(counts[0])
        message = tr(
            "this game is for {allowed} players, not {players}", allowed=allowed, players=players
        )
        raise mistake("bad-setting", message, heading.span)
    game = Game(linked, counts, players, Assembly(Size(heading.span)))
    _check_counts(game)
    return game


def _check_counts(game: Game) -> None:
    """Tables grow with the products of these counts, so they are refused before any is built."""
    found: defaultdict[type, list[ast.Node]] = defaultdict(list)
    for node, _ in game.declarations(ast.Node):
        found[type(node)].append(node)
        if isinstance(node, ast.Holdings | ast.TableHoldings):
            for item in node.items:
                found[type(item)].append(item)
        elif isinstance(node, ast.PlainKeywords):
            found[ast.Keyword] += node.names
    for sort, limit in _MOST.items():
        if len(found[sort]) > limit:
            message = tr("a game may have at most {limit} declarations of this sort", limit=limit)
            raise mistake("too-large", message, found[sort][limit].span)
    scenarios.check_settings(game.linked)


def _declare_types(game: Game, settings: p.Settings) -> None:
    built_in.declare_constants(game)
    table.declare_options(game, dict(settings.options))
    table.declare_values(game)
    table.declare_kinds(game)
    built_in.declare(game)


def _declare(game: Game, settings: p.Settings) -> None:
    _declare_types(game, settings)
    cards.declare_keywords(game)
    cards.declare_cards(game)
    with game.attempt():
        zones.count_pieces(game)
    holdings.declare(game)
    zones.check_starts(game)
    rules.declare(game)
    steps.declare(game)
    actions.declare(game)
    rules.check_all(game)
    holdings.link_phases(game)


def _check_code(game: Game) -> None:
    zones.check_limits(game, holdings.declared(game))
    steps.check_bodies(game)
    actions.check_all(game)
    game.main = steps.check_main(game)
    overrides.check_top_level(game)
    cards.check_texts(game)
    scenarios.check_claims(game)
