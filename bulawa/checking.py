"""The work of `check` and `test`."""

from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from bulawa.building import Built, Name, build, link_files, with_includes
from bulawa.library import Shelf, scenario_files
from bulawa.printing.layout import layout_of
from bulawa.problems import Diagnostic, present
from bulawa.sheets.headings import ROLES
from bulawa.sheets.vocabulary import faults_in, vocabulary_of
from dsl import diagnostics
from dsl.check.scenarios import settings_used
from dsl.compiler import compile_game, in_order
from dsl.link import Linked
from dsl.program import Settings
from interpreter import scenarios


@frozen
class Result:
    """One scenario. If it failed, `line` and `step` are those of the step that did."""

    name: str
    ok: bool
    file: str
    line: int
    step: str | None = None
    found: str | None = None


def check(
    names: Sequence[Name], options: Mapping[str, str], shelf: Shelf | None = None
) -> tuple[Diagnostic, ...]:
    """Checks a game and its expansions, with any scenarios that are written in those files."""
    linked = link_files(names, shelf or Shelf())
    settings = Settings(None, tuple(options.items()))
    return present(diagnose(linked, settings, build(linked, settings)), linked.sources)


def diagnose(
    linked: Linked, settings: Settings, built: Built
) -> tuple[diagnostics.Diagnostic, ...]:
    """The mistakes of `built`, and those that show only with other players, in scenarios, or in
    how the game's cards are laid out in sheets and in print."""
    found = list(built.diagnostics)
    for players in linked.player_counts[1:]:
        found += compile_game(linked, evolve(settings, players=players), finish=False).diagnostics
    for group in settings_used(linked):
        found += compile_game(linked, settings, scenarios=group, finish=False).diagnostics
    if built.engine:
        found += faults_in(vocabulary_of(linked), ROLES)
        found += layout_of(built.engine.program, linked).faults
    return in_order(found)


def test(
    names: Sequence[Name], options: Mapping[str, str]
) -> tuple[list[Result], list[Diagnostic]]:
    """Runs the scenarios in and beside each file. Each file of scenarios is compiled apart, so
    that it can have cards and overrides of its own."""
    shelf = Shelf()
    linked = link_files(names, shelf)
    built = build(linked, Settings(None, tuple(options.items())))
    problems = list(present(built.diagnostics, linked.sources))
    if built.engine is None:
        return [], problems
    roots = list(dict.fromkeys(shelf.open(name).name for name in names))
    inside = with_includes(linked, roots)
    results = _run(linked, inside, options, problems)
    beside = (path for root in roots for path in scenario_files(shelf.paths[root]))
    for path in dict.fromkeys(beside):
        extended = link_files([*names, path], shelf)
        own = extended.sources.keys() - linked.sources.keys()
        problems += present(extended.diagnostics, extended.sources)
        results += _run(extended, own, options, problems)
    return results, list(dict.fromkeys(problems))


def _run(
    linked: Linked, files: set[str], options: Mapping[str, str], problems: list[Diagnostic]
) -> list[Result]:
    results = []
    for settings in settings_used(linked):
        built = build(linked, Settings(None, tuple(options.items())), scenarios=settings)
        problems += present(built.diagnostics, linked.sources)
        for scenario in built.engine.program.scenarios if built.engine else ():
            if built.engine and scenario.span.file in files:
                result = Result(scenario.title, True, scenario.span.file, scenario.span.line)
                if failure := scenarios.run(built.engine, scenario):
                    step = linked.sources[failure.span.file].excerpt(failure.span)
                    result = evolve(
                        result, ok=False, line=failure.span.line, step=step, found=failure.found
                    )
                results.append(result)
    return sorted(results, key=lambda each: (each.file, each.line))
