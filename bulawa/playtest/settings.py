"""The numbers of players, armies and options that a run of many games goes through."""

from collections.abc import Iterator, Mapping, Sequence

from bulawa.errors import SettingError
from bulawa.game import Game
from bulawa.seating import HUMAN, army_number
from dsl.program import Layer
from dsl.words import tr
from interpreter.engine import Engine


def engine(game: Game, players: int) -> Engine:
    return game._engine(players)


def army_numbers(game: Game, names: Sequence[str]) -> list[int]:
    return [army_number(game.title, game.armies, name) for name in names]


def with_options(game: Game, changes: Mapping[str, str]) -> Game:
    return Game(game._linked, {**dict(game._chosen), **changes})


def other_choices(game: Game, given: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The other values of each option that lists its values, unless the user has set it."""
    for option in engine(game, game.players[0]).program.options:
        if isinstance(option.values, tuple) and option.name not in given:
            yield from ((option.name, each) for each in option.values if each != option.chosen)


def source_line(game: Game, file: str, line: int) -> str:
    source = game._linked.sources.get(file)
    return source.line(line) if source else ""


def bot_names(seats: Sequence[str], players: int, default: str) -> list[str]:
    """The last bot named plays the remaining seats too."""
    if HUMAN in seats:
        raise SettingError(tr("only bots play here; to play yourself, use: bulawa play"))
    return [*seats, *[seats[-1] if seats else default] * (players - len(seats))]


def print_only_cards(game: Game) -> list[str]:
    cards = engine(game, game.players[0]).program.cards
    return list(dict.fromkeys(card.name for card in cards if card.print_only))


def print_only_notice(cards: Sequence[str]) -> str:
    return tr(
        "These cards are marked print only, and played without their text: {cards}.",
        cards=", ".join(cards),
    )


def added_files(game: Game) -> set[str]:
    """The files of the expansions."""
    parts = game._linked.parts
    return {part.file.source.name for part in parts if part.layer is not Layer.RULEBOOK}
