"""The numbers of players, armies and options that a run of many games goes through."""

from collections.abc import Iterator, Mapping, Sequence

from bulawa import inside
from bulawa.errors import SettingError
from bulawa.game import Game
from bulawa.seating import HUMAN, army_number
from dsl.program import Layer
from dsl.words import tr


def army_numbers(game: Game, names: Sequence[str]) -> list[int]:
    return [army_number(game.title, game.armies, name) for name in names]


def with_options(game: Game, changes: Mapping[str, str]) -> Game:
    return Game(inside.linked(game), {**dict(inside.given_options(game)), **changes})


def other_choices(game: Game, given: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The other values of each option that lists its values, unless the user has set it."""
    for option in inside.engine_for(game).program.options:
        if isinstance(option.values, tuple) and option.name not in given:
            yield from ((option.name, each) for each in option.values if each != option.chosen)


def source_line(game: Game, file: str, line: int) -> str:
    source = inside.linked(game).sources.get(file)
    return source.line(line) if source else ""


def bot_names(seats: Sequence[str], players: int, default: str) -> list[str]:
    """The last bot named plays the remaining seats too."""
    if HUMAN in seats:
        raise SettingError(tr("only bots play here; to play yourself, use: bulawa play"))
    return [*seats, *[seats[-1] if seats else default] * (players - len(seats))]


def print_only_cards(game: Game) -> list[str]:
    cards = inside.engine_for(game).program.cards
    return list(dict.fromkeys(card.name for card in cards if card.print_only))


def print_only_notice(cards: Sequence[str]) -> str:
    return tr(
        "These cards are marked print only, and played without their text: {cards}.",
        cards=", ".join(cards),
    )


def added_files(game: Game) -> set[str]:
    """The files of the expansions."""
    parts = inside.linked(game).parts
    return {part.file.source.name for part in parts if part.layer is not Layer.RULEBOOK}
