"""`bulawa rules`"""

from typing import Any

import click
from rich.padding import Padding
from rich.text import Text

from bulawa import inside
from bulawa.cli.shared import format_option, loading_options, print_json
from bulawa.game import load
from bulawa.terminal.display import Display, joined
from dsl import program as p
from dsl.diagnostics import fold
from dsl.words import tr
from interpreter.wording import Lexicon


@click.command("rules")
@click.argument("game")
@click.argument("word", required=False)
@loading_options
@format_option
def command(
    game: str, word: str | None, expansions: tuple[str, ...], options: dict[str, str], as_json: bool
) -> None:
    """List the rules that can be overridden, and what overrides them. WORD narrows the list."""
    lexicon = Lexicon(inside.engine_for(load(game, expansions, options)).program)
    entries = [_entry(lexicon, index) for index in _listed(lexicon.program)]
    entries = [each for each in entries if not word or fold(word) in fold(_searched(each))]
    rules = [each for each in entries if not each["fixed"]]
    fixed = [each["name"] for each in entries if each["fixed"]]
    if as_json:
        print_json({"rules": rules, "fixed": fixed})
        return
    display = Display.standard()
    headings = {
        "rule": tr("Rules: set, add, subtract, keep, allow or forbid"),
        "action": tr("Actions: allow, forbid or require; before, after or instead of"),
        "phase": tr("Phases: before, after or instead of"),
        "step": tr("Steps: before, after or instead of"),
        "keyword": tr("Keywords: grant or strip"),
    }
    for sort, heading in headings.items():
        if chosen := [each for each in rules if each["sort"] == sort]:
            display.show(Text(heading, "bold underline"), Text())
            for each in chosen:
                _show(display, each)
            display.show(Text())
    if fixed:
        display.show(
            Text(tr("Fixed, so that nothing overrides them: {names}", names=", ".join(fixed)))
        )
    if not entries:
        display.show(Text(tr("No rule mentions {word}.", word=word or game)))


def _listed(program: p.Program) -> list[int]:
    """A card's own action has no name that another could use."""
    return [
        n
        for n, rule in enumerate(program.rules)
        if rule.sort != "action" or rule.layer < p.Layer.KEYWORD
    ]


def _entry(lexicon: Lexicon, index: int) -> dict[str, Any]:
    rule = lexicon.program.rules[index]
    return {
        "name": rule.name,
        "sort": rule.sort,
        "parameters": [each.name for each in rule.parameters],
        "fixed": rule.fixed,
        "sense": lexicon.sense(rule.sense, rule.name),
        "file": rule.span.file,
        "line": rule.span.line,
        "overridden_by": [
            {
                "name": lexicon.origin(clause),
                "layer": clause.layer.name.lower(),
                "how": clause.verb,
                "file": clause.span.file,
                "line": clause.span.line,
            }
            for clause in lexicon.program.clauses
            if clause.rule == index and clause.layer > p.Layer.RULEBOOK
        ],
    }


def _searched(entry: dict[str, Any]) -> str:
    names = (each["name"] for each in entry["overridden_by"])
    return " ".join([entry["name"], entry["sense"] or "", *names])


def _show(display: Display, entry: dict[str, Any]) -> None:
    has_parameters = entry["parameters"] and entry["sort"] != "keyword"
    name = Text.assemble(
        (entry["name"], "bold cyan"),
        f"({', '.join(entry['parameters'])})" if has_parameters else "",
    )
    display.show(joined([name, Text(f"{entry['file']}:{entry['line']}", "dim")], "  "))
    ways: dict[str, dict[str, None]] = {}
    for each in entry["overridden_by"]:
        ways.setdefault(each["how"], {})[each["name"]] = None
    lines = [Text(entry["sense"])] if entry["sense"] else []
    for how, names in ways.items():
        lines.append(
            Text.assemble((tr("overridden ({how}) by", how=how), "yellow"), " ", ", ".join(names))
        )
    display.show(*(Padding(each, (0, 0, 0, 4)) for each in lines))
