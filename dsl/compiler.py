"""The front end's entry: linked files in, a Program and sorted diagnostics out."""

from collections.abc import Iterable

from attrs import evolve, frozen

from dsl.check.driver import check
from dsl.diagnostics import Diagnostic, Span
from dsl.link import Linked
from dsl.program import Program, Settings
from dsl.text.cards import read_cards
from dsl.words import tr


@frozen
class Compiled:
    """`program` is None exactly when a diagnostic is an error."""

    program: Program | None
    diagnostics: tuple[Diagnostic, ...]


def compile_game(
    linked: Linked, settings: Settings, *, scenarios: Settings | None = None, finish: bool = True
) -> Compiled:
    """`scenarios` is one of `settings_used`. The Program then has the scenarios that use it, and is
    compiled for it, with `settings` for the options that they leave open. Unless it is to
    `finish`, it gives only the diagnostics."""
    if scenarios:
        settings = Settings(scenarios.players, (*settings.options, *scenarios.options))
    program = None
    found: list[Diagnostic] = []
    if game := linked.game:
        try:
            read = read_cards(linked)
            linked = read.linked
            program, found = check(linked, settings, scenarios, finish=finish)
            found = [read.reworded(each) for each in found]
            program = program and evolve(program, glosses=(*program.glosses, *read.icons))
        except RecursionError:
            message = tr("these rules are nested too deeply to check")
            found = [Diagnostic("too-deep", message, Span.start_of(game.span.file))]
    return Compiled(program, in_order([*linked.diagnostics, *found]))


def in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """By place, each once: a line may be checked several times."""
    return tuple(sorted(dict.fromkeys(diagnostics), key=lambda each: each.span))
