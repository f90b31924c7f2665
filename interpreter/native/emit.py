"""Prints a Program as one file of C. Only integers and fixed words reach the text: nothing that an
author wrote does.

Function n becomes `f<n>`, procedure n `p<n>`, and the listing at site n `ask<n>`. The blocks of a
framed procedure are labels in its function, which is told where to start, and returns the block to
go on at or a status.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from dsl import code as c
from dsl.finish.graph import nodes
from interpreter.native import tables
from interpreter.native.expressions import literal
from interpreter.native.statements import Statements
from interpreter.native.survey import Survey
from interpreter.plan import Plan

_RUNTIME = Path(__file__).parent / "runtime"
# The runtime's files, in the order in which they build on each other and on the game's code.
_BEFORE_CODE = ("numbers.c", "lists.c", "tallies.c", "memory.c", "effects.c", "pieces.c", "flow.c")
_AFTER_CODE = ("engine.c", "packing.c", "resampling.c", "search.c", "exports.c")


def emit(plan: Plan, survey: Survey) -> str:
    parts = [
        *tables.sizes(plan, survey),
        *_runtime(["state.h"]),
        *tables.tables(plan, survey),
        *_runtime(_BEFORE_CODE),
        *_code(survey),
        *_runtime(_AFTER_CODE),
    ]
    return "\n".join(parts)


def _runtime(names: Sequence[str]) -> list[str]:
    return [(_RUNTIME / name).read_text(encoding="utf-8") for name in names]


def _code(survey: Survey) -> Iterator[str]:
    definitions = [_function(survey, index) for index in survey.functions]
    for index in survey.bodies:
        if index in survey.frames:
            definitions += [*_listings(survey, index), _framed(survey, index)]
        else:
            definitions.append(_plain(survey, index))
    yield from (lines[0].removesuffix(" {") + ";" for lines in definitions)
    for lines in definitions:
        yield from ("", *lines)
    yield from _dispatch(survey)


def _parameters(routine: c.Routine) -> str:
    return "".join(
        f", {'List' if slot in routine.lists else 'int32_t'} v{slot}" for slot in routine.parameters
    )


def _function(survey: Survey, index: int) -> list[str]:
    function = survey.code.functions[index]
    value = function.value
    printer = Statements(survey, function, list(nodes([value])))
    of, out = ("List", ", out") if function.gives_list else ("int32_t", "")
    if function.fallback is not None:
        lists = [f"v{slot}" for slot in function.parameters if slot in function.lists]
        numbers = [f"v{slot}" for slot in function.parameters if slot not in function.lists]
        arguments = "".join(f", v{slot}" for slot in function.parameters)
        printer.line(f"const List key[] = {{{', '.join([literal(numbers), *lists])}}};")
        printer.line(f"Work work = {{s->at_work, {index}, 0, key}};")
        printer.line(f"if (is_at_work(&work, {1 + len(lists)}))")
        printer.line(f"  return f{function.fallback}(s, room{out}{arguments});")
        printer.line(f"start_work(s, &work, {function.site});")
    if isinstance(value, c.Do):
        printer.body(value.body)
        value = value.value
    result = f"copied(out, {printer.source(value)})" if out else printer.value(value)
    if function.fallback is None:
        printer.line(f"return {result};")
    else:
        printer.line(f"{of} result = {result};")
        printer.line("s->at_work = work.outer;")
        printer.line("return result;")
    head = f"State *s, int32_t *room{out and ', int32_t *out'}{_parameters(function)}"
    return printer.definition(f"static {of} f{index}({head})")


def _plain(survey: Survey, index: int) -> list[str]:
    procedure = survey.code.procedures[index]
    printer = Statements(survey, procedure, survey.bodies[index])
    for slot in procedure.parameters:
        if slot in procedure.lists and index in survey.rearranging:
            printer.line(f"v{slot} = copied({printer.room()}, v{slot});")
    printer.body(procedure.body)
    return printer.definition(
        f"static void p{index}(State *s, int32_t *room{_parameters(procedure)})"
    )


def _asks(survey: Survey, index: int) -> dict[int, c.Ask]:
    return {each.site: each for each in survey.bodies[index] if isinstance(each, c.Ask)}


def _listings(survey: Survey, index: int) -> Iterator[list[str]]:
    procedure, frame = survey.code.procedures[index], survey.frames[index]
    for site, ask in _asks(survey, index).items():
        printer = Statements(survey, procedure, list(nodes(ask.listing)), frame)
        printer.body(ask.listing)
        yield printer.definition(f"static void ask{site}(State *s, int32_t *room, int32_t *f)")


def _framed(survey: Survey, index: int) -> list[str]:
    procedure, body = survey.code.procedures[index], survey.bodies[index]
    printer = Statements(survey, procedure, body, survey.frames[index])
    resumes = {each.resume for each in body if isinstance(each, c.Run | c.Ask | c.Pick)}
    printer.line("int32_t *f = top_frame(s);")
    printer.line(f"if (block == {procedure.entry}) goto b{procedure.entry};")
    cases = "".join(f" case {block}: goto b{block};" for block in sorted(resumes) if block >= 0)
    printer.line(f"switch (block) {{{cases} }}")
    for block in survey.blocks[index]:
        printer.lines.append(f"b{block}:;")
        printer.body(survey.code.blocks[block].body)
    return printer.definition(f"static int32_t p{index}(State *s, int32_t *room, int32_t block)")


def _dispatch(survey: Survey) -> Iterator[str]:
    """The two ways into the game's code, which engine.c uses."""
    yield "\nstatic int32_t go_on(State *s, int32_t block) {\n  switch (top_frame(s)[PROCEDURE]) {"
    yield from (f"  case {n}: return p{n}(s, s->room, block);" for n in survey.frames)
    yield "  }\n  return IDLE;\n}"
    yield "\nstatic int32_t value_of(State *s, int32_t function, int32_t argument) {"
    yield "  switch (function) {"
    for index in survey.asked:
        argument = ", argument" * len(survey.code.functions[index].parameters)
        yield f"  case {index}: return f{index}(s, s->room{argument});"
    yield "  }\n  return 0;\n}\n"
