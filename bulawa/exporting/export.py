"""Writes the cards, reads them back, and says what was lost on the way."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from bulawa.building import link_files, with_includes
from bulawa.card_sets import CardSet, load_cards
from bulawa.errors import BulawaError, RulesError
from bulawa.exporting.as_rules import reference_to, rule_file
from bulawa.exporting.as_sheet import sheet_file, table_of
from bulawa.exporting.listing import Group, block_at, groups_of
from bulawa.library import SUFFIX, Shelf
from bulawa.sheets.headings import heading_for
from bulawa.sheets.vocabulary import vocabulary_of
from dsl import ast
from dsl.link import HEADINGS
from dsl.program import Layer
from dsl.source import quoted
from dsl.words import language, tr

FORMATS = (".xlsx", ".csv", SUFFIX)
_LISTED = (ast.Army, ast.Cards, ast.Card, ast.Include, ast.Language, *HEADINGS)


@frozen
class Export:
    """`losses` says, a sentence each, what the file cannot carry."""

    data: bytes
    cards: int
    losses: list[str]


def export(cards: CardSet, path: Path, armies: Sequence[str], options: Mapping[str, str]) -> Export:
    """Writes nothing to the disk. Raises BulawaError."""
    groups = groups_of(cards, cards.armies(armies), only_armies=bool(armies))
    if not groups:
        raise BulawaError(tr("these files have no cards of their own"))
    bases = _bases(cards)
    base = vocabulary_of(link_files(bases, Shelf()))
    others = list(_other_declarations(cards))
    sources = cards.linked.sources
    losses = []
    if path.suffix.lower() == SUFFIX:
        heading = f"expansion {quoted(_title(cards, path))} of {reference_to(bases[-1], path)}"
        blocks = [block_at(each, sources[each.span.file]) for each in others]
        data = rule_file(heading, blocks, groups, base.armies).encode()
    else:
        table = table_of(groups, vocabulary_of(cards.linked), language())
        data = sheet_file(table, path)
        for node in others:
            if not _is_in_sheet(node, groups):
                line = next(x for x in block_at(node, sources[node.span.file]) if x[0] != "#")
                losses.append(
                    tr("a sheet cannot carry {place}: {line}", place=node.span, line=line)
                )
    losses += _lost_pictures(cards, groups, path)
    losses += _differences(groups, bases, path, data, options)
    return Export(data, sum(len(each.entries) for each in groups), losses)


def _bases(cards: CardSet) -> list[Path]:
    """The game, and the expansions that are built on but not exported."""
    headings = [
        node
        for part in cards.linked.parts
        for node in part.file.declarations
        if isinstance(node, ast.Game)
        or (isinstance(node, ast.Expansion) and node.span.file not in cards.files)
    ]
    return [cards.shelf.paths[each.span.file] for each in headings]


def _other_declarations(cards: CardSet) -> Iterator[ast.Node]:
    for part in cards.linked.parts:
        if part.layer is not Layer.RULEBOOK and part.file.source.name in cards.files:
            yield from (each for each in part.file.declarations if not isinstance(each, _LISTED))


def _is_in_sheet(node: ast.Node, groups: Sequence[Group]) -> bool:
    if isinstance(node, ast.PlainKeywords):
        used = {word for group in groups for entry in group.entries for word in entry.keywords}
        return all(each.text in used for each in node.names)
    return isinstance(node, ast.Glossary) and (node.section, node.subject.text) == (
        "print",
        "colours",
    )


def _title(cards: CardSet, path: Path) -> str:
    titles = [
        node.title.text
        for part in cards.linked.parts
        for node in part.file.declarations
        if isinstance(node, ast.Expansion) and node.span.file in cards.files
    ]
    return titles[0] if len(titles) == 1 else path.stem


def _lost_pictures(cards: CardSet, groups: Sequence[Group], path: Path) -> Iterator[str]:
    names = {entry.name for group in groups for entry in group.entries}
    folders = {
        cards.shelf.paths[card.span.file].parent
        for card in cards.program.cards
        if card.name in names and any(each.what == "picture" for each in card.wordings)
    }
    for folder in sorted(folders - {path.resolve().parent}):
        yield tr("the pictures stay in {folder}; copy them beside the new file", folder=folder)


def _differences(
    groups: Sequence[Group], bases: list[Path], path: Path, data: bytes, options: Mapping[str, str]
) -> Iterator[str]:
    shelf = Shelf({path.resolve(): data})
    try:
        again = load_cards([*bases, path], options, shelf)
    except RulesError as error:
        first = next(each for each in error.diagnostics if each.severity == "error")
        yield tr(
            "it cannot be added to its game as it is: {place}: {reason}",
            place=f"{first.file}:{first.line}",
            reason=first.message,
        )
        return
    again = evolve(again, files=with_includes(again.linked, [shelf.open(path).name]))
    found = {
        (group.heading, group.name, entry.name): evolve(entry, bare=False)
        for group in groups_of(again, again.armies(), only_armies=False)
        for entry in group.entries
    }
    for group in groups:
        for entry in group.entries:
            other = found.get((group.heading, group.name, entry.name))
            if other != evolve(entry, bare=False):
                keys = entry.wordings.keys() | other.wordings.keys() if other else ()
                changed = {
                    heading_for(key[0], language())
                    for key in keys
                    if other and entry.wordings.get(key) != other.wordings.get(key)
                }
                message = tr('"{name}" does not come back the same', name=entry.name)
                yield f"{message} ({', '.join(sorted(changed))})" if changed else message
