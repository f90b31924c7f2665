"""From the names that a user gives to linked files, and from those to an Engine that is checked."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from attrs import evolve, frozen
from platformdirs import user_cache_path

from bulawa.kept_trees import KeptTrees
from bulawa.library import Shelf
from dsl import ast
from dsl.compiler import compile_game, in_order
from dsl.diagnostics import Diagnostic, Span
from dsl.link import Linked, Reference
from dsl.program import REFEREE_EYE, Program, Settings
from dsl.syntax import grammar, parser
from dsl.words import language, tr
from interpreter.engine import Engine
from interpreter.faults import MESSAGES, Fault

Name = str | os.PathLike[str]


@frozen
class Built:
    """`engine` is None exactly when a diagnostic is an error."""

    engine: Engine | None
    diagnostics: tuple[Diagnostic, ...]


@cache
def keep_parse_tables() -> None:
    with suppress(OSError):
        folder = user_cache_path("bulawa", ensure_exists=True)
        grammar.keep_tables_in(folder)
        parser.keep_trees_with(KeptTrees(folder / "trees"))


def link_files(names: Sequence[Name], shelf: Shelf) -> Linked:
    keep_parse_tables()
    return shelf.link(names)


def with_includes(linked: Linked, roots: Iterable[str]) -> set[str]:
    """The names of those files and of all that they include, but not of what they build on."""
    own = set(roots)
    for file in (part.file for part in linked.parts):
        if file.source.name in own:
            paths = [each.path.text for each in file.declarations if isinstance(each, ast.Include)]
            references = (Reference(file.source.name, "path", each) for each in paths)
            own |= {linked.found[each] for each in references if each in linked.found}
    return own


def build(linked: Linked, settings: Settings, *, scenarios: Settings | None = None) -> Built:
    compiled = compile_game(linked, settings, scenarios=scenarios)
    if compiled.program is None or linked.game is None:
        return Built(None, compiled.diagnostics)
    try:
        engine = Engine(_with_cells(compiled.program, linked))
    except (RecursionError, SyntaxError, MemoryError):
        # Python compiles only so many loops and conditions inside one another.
        message = tr("these rules are nested too deeply to run")
        faults = [Diagnostic("too-deep", message, Span.start_of(linked.game.span.file))]
    else:
        faults = [] if scenarios else _unfit_armies(engine, compiled.program)
    return Built(None if faults else engine, in_order([*compiled.diagnostics, *faults]))


def _with_cells(program: Program, linked: Linked) -> Program:
    """So that faults and explanations name the cell of a sheet that a line came from."""
    sheets = {name: source for name, source in linked.sources.items() if source.cells}

    def placed(span: Span) -> Span:
        cell = sheets[span.file].cell_at(span) if span.file in sheets else None
        return evolve(span, cell=cell.label) if cell else span

    if not sheets:
        return program
    return evolve(
        program,
        sites=tuple(evolve(each, span=placed(each.span)) for each in program.sites),
        clauses=tuple(evolve(each, span=placed(each.span)) for each in program.clauses),
    )


def _unfit_armies(engine: Engine, program: Program) -> list[Diagnostic]:
    faults = []
    for index, army in enumerate(program.armies if program.requirements else ()):
        s = engine.lay_out([index, *[None] * (program.players - 1)], logged=False)
        heading = Span(army.span.file, army.span.line, army.span.column, army.span.line + 1, 1)
        for each in program.requirements:
            try:
                if not engine.evaluate(s, each.function, 0, eye=REFEREE_EYE):
                    message = tr(
                        '"{army}" cannot be played: {reason}',
                        army=army.name,
                        reason=program.word(each.text, language()) or each.text,
                    )
                    hint = tr("the rule is at {place}", place=each.span)
                    faults.append(Diagnostic("unfit-army", message, heading, hint))
            except Fault as fault:
                span = program.sites[fault.site].span
                faults.append(Diagnostic(fault.code, MESSAGES[fault.code], span))
    return faults
