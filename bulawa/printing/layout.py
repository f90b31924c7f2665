"""Reads the `print` blocks: where each kind shows its fields, the icons, and armies' colours."""

import re
from collections.abc import Iterable

from attrs import Factory, define

from dsl import ast
from dsl.diagnostics import Diagnostic, fold, suggestion
from dsl.link import Linked
from dsl.program import Gloss, Program
from dsl.types import Values
from dsl.words import tr

SLOTS = ("left", "right", "bottom", "tally", "hidden")
_PICTURES = ("emblem", "back")
_NAMED_COLOURS = {
    "#8c2323": ("red", "czerwony"),
    "#24497a": ("blue", "niebieski"),
    "#2f6136": ("green", "zielony"),
    "#5d3580": ("purple", "fioletowy"),
    "#b4560f": ("orange", "pomaranczowy"),
    "#19696e": ("teal", "turkusowy"),
    "#6b4a2b": ("brown", "brazowy"),
    "#d9ad26": ("yellow", "zolty"),
    "#2b2b30": ("black", "czarny"),
    "#5c6168": ("grey", "gray", "szary"),
    "#e8e4da": ("white", "bialy"),
}
NEUTRAL = "#5c6168"
PALETTE = tuple(_NAMED_COLOURS)[:8]


@define
class Layout:
    """`kinds` has each kind's lines by key, with those that it takes from the kinds above it."""

    kinds: dict[str, dict[str, Gloss]] = Factory(dict)
    icons: dict[str, Gloss] = Factory(dict)
    colours: dict[str, str] = Factory(dict)
    faults: list[Diagnostic] = Factory(list)


def layout_of(program: Program, linked: Linked) -> Layout:
    layout = Layout()
    own: dict[str, dict[str, Gloss]] = {kind.name: {} for kind in program.kinds}
    for gloss in program.glosses:
        if gloss.section != "print":
            continue
        if gloss.subject in own:
            _add_slot(layout, program, gloss, own[gloss.subject])
        elif gloss.subject == "icons":
            _add_icon(layout, program, gloss)
        elif gloss.subject == "colours":
            _add_colour(layout, program, gloss)
        else:
            _report(layout, gloss, gloss.subject, [*own, "icons", "colours"])
    for node in (each for part in linked.parts for each in part.file.declarations):
        if isinstance(node, ast.Kind):
            above = layout.kinds.get(node.parent.text, {}) if node.parent else {}
            layout.kinds[node.name.text] = above | own[node.name.text]
    # The palette's first colours go round the armies that have none, skipping those that are taken.
    palette = list(PALETTE[:7])
    free = [each for each in palette if each not in layout.colours.values()] or palette
    plain = [each.name for each in program.armies if each.name not in layout.colours]
    layout.colours |= {name: free[index % len(free)] for index, name in enumerate(plain)}
    return layout


def _add_slot(layout: Layout, program: Program, gloss: Gloss, lines: dict[str, Gloss]) -> None:
    kind = next(each for each in program.kinds if each.name == gloss.subject)
    fields = [each.name for each in kind.fields]
    if gloss.key not in (*SLOTS, *_PICTURES):
        _report(layout, gloss, gloss.key, (*SLOTS, *_PICTURES))
    elif gloss.key in SLOTS and (strangers := [x for x in gloss.values if x not in fields]):
        _report(layout, gloss, strangers[0], fields)
    else:
        lines[gloss.key] = gloss


def _add_icon(layout: Layout, program: Program, gloss: Gloss) -> None:
    fields = [field for kind in program.kinds for field in kind.fields]
    values = [name for each in fields if isinstance(each.type, Values) for name in each.type.names]
    known = list(dict.fromkeys([*(each.name for each in fields), *values]))
    if gloss.key in known or (gloss.key and not gloss.key.isidentifier()):
        layout.icons[gloss.key] = gloss
    else:
        _report(layout, gloss, gloss.key, known)


def _add_colour(layout: Layout, program: Program, gloss: Gloss) -> None:
    armies = [each.name for each in program.armies]
    named = {name: code for code, names in _NAMED_COLOURS.items() for name in names}
    colour = named.get(fold(gloss.values[0]), gloss.values[0])
    if gloss.key not in armies:
        _report(layout, gloss, gloss.key, armies)
    elif re.fullmatch("#[0-9a-fA-F]{6}", colour):
        layout.colours[gloss.key] = colour
    else:
        message = tr("{text} is not a colour", text=colour)
        hint = tr("write a plain colour's name, such as red, or a code such as #8c2323")
        layout.faults.append(Diagnostic("bad-layout", message, gloss.span, hint))


def _report(layout: Layout, gloss: Gloss, word: str, known: Iterable[str]) -> None:
    known = list(known)
    message = tr("{text} is not one of: {known}", text=word, known=", ".join(known[:30]))
    hint = suggestion(word, known)
    layout.faults.append(Diagnostic("bad-layout", message, gloss.span, hint))
