"""`bulawa cards`"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from bulawa.card_sets import CardSet, load_cards
from bulawa.cli import cards_list
from bulawa.cli.shared import loading_options, only_armies_option, print_aside, status_of
from bulawa.errors import BulawaError
from bulawa.problems import harmless, present
from bulawa.saving import save
from dsl.compiler import in_order
from dsl.words import language, tr, tr_count


@click.group("cards")
def command() -> None:
    """List, export and print a game's cards."""


command.add_command(cards_list.command)


@command.command("export")
@click.argument("game")
@loading_options
@click.option("-o", "--output", required=True, type=Path, help="An .xlsx, .csv or .rules file.")
@only_armies_option
@click.option("--force", is_flag=True, help="Write over the file if it exists.")
def export_cards(
    game: str,
    expansions: tuple[str, ...],
    options: dict[str, str],
    output: Path,
    armies: tuple[str, ...],
    force: bool,
) -> None:
    """Write the cards as a sheet or a rule file, and say what it cannot carry.

    These are the cards of the files that you name: an expansion alone gives only its own.
    """
    from bulawa.exporting.export import FORMATS, export

    _require_suffix(output, FORMATS)
    cards = _load([game, *expansions], options)
    _spare(output, cards.shelf.paths.values())
    if output.exists() and not force:
        raise BulawaError(tr("{file} exists; to write over it, add --force", file=output))
    made = export(cards, output, armies, options)
    save(output, made.data)
    for loss in made.losses:
        click.echo(harmless(f"{tr('warning')}: {loss}"), err=True)
    _announce(made.cards, [output])


@command.command("print")
@click.argument("game")
@loading_options
@click.option("-o", "--output", required=True, type=Path, help="A .pdf, or .png for tabletops.")
@only_armies_option
@click.option(
    "--since",
    metavar="FILE",
    help="Only the cards that differ from this earlier version of the last file named.",
)
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
@click.option("--low-ink", is_flag=True, help="Outlines, with no coloured areas.")
@click.option("--backs/--no-backs", default=True, help="Follow each page with its backs.")
def print_cards(
    game: str,
    expansions: tuple[str, ...],
    options: dict[str, str],
    output: Path,
    armies: tuple[str, ...],
    since: str | None,
    paper: str,
    low_ink: bool,
    backs: bool,
) -> None:
    """Make print-and-play sheets: nine cards of 63 by 88 mm to a page.

    These are the cards of the files that you name: an expansion alone gives only its own. Print at
    100%, and for backs, on both sides, flipping on the long edge.
    """
    from bulawa.printing.decks import changed_since, deck_of
    from bulawa.printing.typesetting import Style, typeset

    _require_suffix(output, (".pdf", ".png"))
    names = [game, *expansions]
    cards = _load(names, options)
    deck = deck_of(cards, armies, language())
    if not deck.stacks:
        raise BulawaError(tr("these files have no cards of their own"))
    if since:
        earlier = load_cards([*names[:-1], since], options)
        deck = changed_since(deck, deck_of(earlier, (), language()).stacks)
        if not deck.stacks:
            click.echo(
                harmless(tr("No card has changed since {file}, so nothing is written.", file=since))
            )
            return
    as_pictures = output.suffix.lower() == ".png"
    made = typeset(deck, Style(language(), paper, low_ink, backs), as_pictures=as_pictures)
    paths = _picture_paths(output, len(made.files), backs) if as_pictures else [output]
    for path in paths:
        _spare(path, (each.path for each in deck.album.pictures.values()))
    for path, data in zip(paths, made.files, strict=True):
        save(path, data)
    found = present(in_order(made.diagnostics), cards.linked.sources)
    print_aside(found)
    _announce(sum(each.copies for each in deck.stacks), paths)
    sys.exit(status_of(found))


def _load(names: Sequence[str], options: dict[str, str]) -> CardSet:
    cards = load_cards(names, options)
    print_aside(cards.warnings)
    return cards


def _require_suffix(output: Path, suffixes: Sequence[str]) -> None:
    if output.suffix.lower() not in suffixes:
        known = ", ".join(suffixes)
        raise BulawaError(
            tr("the name {file} must end in one of: {known}", file=output, known=known)
        )


def _spare(output: Path, sources: Iterable[Path]) -> None:
    if output.exists() and any(each.exists() and output.samefile(each) for each in sources):
        raise BulawaError(tr("these cards are made from {file}; give another name", file=output))


def _picture_paths(output: Path, count: int, backs: bool) -> list[Path]:
    """cards.png, cards-backs.png, cards-2.png, cards-2-backs.png, and so on."""
    sides = ["", "-backs"] if backs else [""]
    numbers = ["", *(f"-{each}" for each in range(2, count // len(sides) + 1))]
    return [output.with_stem(output.stem + number + side) for number in numbers for side in sides]


def _announce(count: int, paths: Sequence[Path]) -> None:
    files = ", ".join(map(str, paths))
    click.echo(
        harmless(
            tr_count(
                "Wrote {count} card to {files}.",
                "Wrote {count} cards to {files}.",
                count,
                files=files,
            )
        )
    )
