"""`bulawa cards list`"""

from collections.abc import Iterator
from typing import Any

import click

from bulawa.card_sets import CardSet, load_cards
from bulawa.cli.shared import (
    format_option,
    loading_options,
    only_armies_option,
    print_aside,
    print_json,
)
from bulawa.problems import harmless
from dsl.text.icons import with_icons
from dsl.types import Values
from dsl.words import tr
from interpreter.wording import Lexicon


@click.command("list")
@click.argument("game")
@loading_options
@only_armies_option
@format_option
def command(
    game: str,
    expansions: tuple[str, ...],
    options: dict[str, str],
    armies: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show each card with its text, and how that was understood."""
    cards = load_cards([game, *expansions], options)
    print_aside(cards.warnings)
    lexicon = Lexicon(cards.program)
    entries = [_entry(lexicon, *each) for each in _listed(cards, armies)]
    if as_json:
        print_json({"cards": entries})
        return
    army = None
    for entry in entries:
        if entry["army"] != army:
            army = entry["army"]
            click.secho(harmless(f"\n{army or tr('In no army')}"), bold=True)
        click.echo(harmless("\n".join(_lines(lexicon, entry))))


def _listed(cards: CardSet, wanted: tuple[str, ...]) -> Iterator[tuple[int, str | None, int]]:
    """Each card with its army and its copies. One that is only declared has no copies."""
    program = cards.program
    for army in cards.armies(wanted):
        yield from ((card, army.name, copies) for card, copies in army.cards)
    if not wanted:
        shared = dict((*program.table_cards, *program.player_cards))
        in_armies = {card for army in program.armies for card, _ in army.cards}
        for card in range(len(program.kinds), len(program.cards)):
            is_own = program.cards[card].span.file in cards.files
            if is_own and (card in shared or card not in in_armies):
                yield card, None, shared.get(card, 0)


def _entry(lexicon: Lexicon, index: int, army: str | None, copies: int) -> dict[str, Any]:
    card = lexicon.program.cards[index]
    kind = lexicon.program.kinds[card.kind]
    numbers = ((each, card.fields[each.name]) for each in kind.fields)
    return {
        "name": card.name,
        "kind": kind.name,
        "army": army,
        "copies": copies,
        "fields": {
            each.name: each.type.names[value] if isinstance(each.type, Values) else value
            for each, value in numbers
        },
        "keywords": list(card.keywords),
        "text": lexicon.wording(index, "text"),
        "meaning": lexicon.wording(index, "meaning"),
        "print_only": card.print_only,
    }


def _lines(lexicon: Lexicon, entry: dict[str, Any]) -> Iterator[str]:
    numbers = (f"{lexicon.word(name)} {value}" for name, value in entry["fields"].items())
    details = ", ".join([lexicon.word(entry["kind"]), *numbers, *entry["keywords"]])
    yield f"  {entry['copies']} x {entry['name']} ({details})"
    if entry["text"]:
        yield "      " + " ".join(with_icons(lexicon.program, entry["text"]).split())
    if entry["meaning"]:
        yield f"    = {entry['meaning']}"
    elif entry["print_only"]:
        yield f"    = {tr('print only: this text is not in force')}"
