"""The files that `new` writes.

A game may keep an expansion to start from in its folder, as starter.en.rules and starter.pl.rules.
For any other game, one is made from its own cards and rules.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from bulawa.card_sets import CardSet, load_cards
from bulawa.errors import BulawaError
from bulawa.exporting.as_rules import reference_to, rule_file
from bulawa.exporting.as_sheet import sheet_file, table_of
from bulawa.exporting.listing import Group, groups_of
from bulawa.library import SUFFIX, Shelf
from bulawa.sheets.vocabulary import vocabulary_of
from dsl.source import quoted
from dsl.types import NUMBER
from dsl.words import language, tr

_PLACEHOLDER = '"NAME"'
_HEADING = re.compile("^expansion .*", re.MULTILINE)


def new_game(title: str) -> str:
    template = Path(__file__).with_name(f"game.{language()}{SUFFIX}")
    return template.read_text(encoding="utf-8").replace(_PLACEHOLDER, quoted(title))


def new_expansion(title: str, game: str, path: Path) -> str:
    """The text of the file that is to be at `path`. Raises BulawaError."""
    cards = load_cards([game], {})
    base = cards.shelf.paths[cards.shelf.open(game).name]
    heading = f"expansion {quoted(title)} of {reference_to(base, path)}"
    if any(each.name.casefold() == title.casefold() for each in cards.program.armies):
        raise BulawaError(tr("{game} already has an army called {name}", game=game, name=title))
    assert cards.linked.game
    folder = cards.shelf.paths[cards.linked.game.span.file].with_suffix("")
    for each in (language(), "en", "pl"):
        if (template := folder / f"starter.{each}{SUFFIX}").is_file():
            text = cards.shelf.open(template).text.replace(_PLACEHOLDER, quoted(title))
            text = _HEADING.sub(lambda _: heading, text, count=1)
            for keyword in vocabulary_of(cards.linked).keywords:
                text = text.replace(f"\nkeyword {keyword}\n", "")
            return text
    hints = [f"# {line}" for line in _hints(cards, game)]
    return rule_file(heading, [hints], _example_army(cards, title), []) + _scenario(cards, title)


def new_sheet(title: str, game: str, path: Path) -> bytes:
    """A sheet with the cards of a new expansion. Raises BulawaError."""
    draft = path.with_suffix(SUFFIX)
    cards = load_cards([draft], {}, Shelf({draft.resolve(): new_expansion(title, game, draft)}))
    groups = groups_of(cards, cards.armies(), only_armies=True) or _example_card(cards)
    return sheet_file(table_of(groups, vocabulary_of(cards.linked), language()), path)


def _example_army(cards: CardSet, title: str) -> list[Group]:
    """The game's first army under a new name, with its cards written out so they can be changed."""
    groups = groups_of(cards, cards.program.armies[:1], only_armies=True)
    return [
        evolve(
            group,
            name=title,
            colour=None,
            entries=[x if x.bare else evolve(x, name=f"{x.name} II") for x in group.entries],
        )
        for group in groups
    ]


def _example_card(cards: CardSet) -> list[Group]:
    whole = evolve(cards, files=set(cards.linked.sources) - cards.files)
    for group in groups_of(whole, [], only_armies=False):
        last = group.entries[-1]
        return [evolve(group, entries=[evolve(last, name=f"{last.name} II", bare=False)])]
    raise BulawaError(tr("this game has no cards, so a sheet would have nothing to hold"))


def _hints(cards: CardSet, game: str) -> Iterator[str]:
    yield tr(
        "An expansion may change any named rule. To list them: bulawa rules {game}",
        game=Path(game).name,
    )
    rules = [each for each in cards.program.rules if not each.fixed]
    for rule in [each for each in rules if each.result == NUMBER and each.sort == "rule"][:1]:
        arguments = ", ".join(each.name for each in rule.parameters)
        yield tr("For example:")
        yield f"  add 1 to {rule.name}" + (f"({arguments})" if arguments else "")
    for action in [each for each in rules if each.sort == "action"][:1]:
        yield tr("It may also add something to a move:")
        yield f'  after {action.name}: say "..."'


def _scenario(cards: CardSet, title: str) -> str:
    seats = [f"player_{each + 1}" for each in range(cards.program.players)]
    seats[0] += f" {quoted(title)}" if cards.program.armies else ""
    return (
        f"\nseats {', '.join(seats)}\n\n"
        f"scenario {quoted(tr('the game can begin'))}:\n"
        "  when the game begins\n"
        "  then the game goes on\n"
    )
