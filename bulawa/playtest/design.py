"""From what the user asks of `simulate` to a plan, with its rules compiled."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from attrs import evolve, frozen

from bulawa import inside
from bulawa.bots.backend import native_for
from bulawa.errors import BulawaError, SettingError
from bulawa.game import Game
from bulawa.playtest import budget, settings
from bulawa.playtest.plan import Pairing, Plan, Seating, Version, pairings
from bulawa.playtest.probes import with_card_probes
from bulawa.playtest.workers import cores
from bulawa.seating import player_count
from dsl.diagnostics import nearest
from dsl.program import Program
from dsl.words import tr
from interpreter.engine import Engine
from interpreter.estimates import estimate_of
from interpreter.native.compiler import Unavailable
from interpreter.native.matches import Seat

DEFAULT_BOT = "greedy"

# Each value of an option is compiled and played apart. More than this must be asked for.
_VALUES_UNASKED = 3
_VALUES = 30


@frozen
class Request:
    """`options` are those that the user set. `vary` has NAME or NAME=VALUE,VALUE. With
    `all_options`, the options that are not set are varied without being named. With
    `all_pairings`, an expansion's armies count for no more than the game's own."""

    options: Mapping[str, str]
    players: int | None = None
    armies: Sequence[str] = ()
    seats: Sequence[str] = ()
    iterations: int | None = None
    seed: int = 0
    games: int | None = None
    engine: str = "auto"
    cards: bool = False
    all_pairings: bool = False
    vary: Sequence[str] = ()
    all_options: bool = False
    before: Game | None = None


@frozen
class Playtest:
    """`games` and `engines` go with the plan's versions."""

    plan: Plan
    games: tuple[Game, ...]
    engines: tuple[Engine, ...]
    expected_seconds: float


def design(game: Game, request: Request, notify: Callable[[str], None]) -> Playtest:
    named = settings.army_numbers(game, request.armies)
    players = player_count(
        game.title, game.players, request.players, armies=len(named), seats=len(request.seats)
    )
    bots = settings.bot_names(request.seats, players, DEFAULT_BOT)
    others = [(settings.with_options(game, dict([each])), each) for each in _varied(game, request)]
    versions = [(game, None), *([(request.before, None)] if request.before else []), *others]
    engines = tuple(inside.engine_for(each, players) for each, _ in versions)
    if request.cards:
        engines = (Engine(with_card_probes(engines[0].program)), *engines[1:])
    program = engines[0].program
    added = set() if request.all_pairings else settings.added_files(game)
    new = [index for index, army in enumerate(program.armies) if army.span.file in added]
    efforts = {name: request.iterations or budget.iterations(name, engines[0]) for name in bots}
    seats = [Seat(name, 1 if name == "random" else efforts[name]) for name in bots]
    line_ups = pairings(len(program.armies), named, new, seats)
    plan = Plan(
        tuple(Version(e.program, option) for e, (_, option) in zip(engines, versions, strict=True)),
        line_ups,
        request.seed,
        0,
        request.engine,
        request.cards,
        _weighed(program, line_ups, named or new) if request.cards else {},
    )
    if request.before and not any(plan.armies(1, Seating(n, 0)) for n in range(len(line_ups))):
        message = tr("no pairing can be played in both versions: their armies' names differ")
        raise SettingError(message)
    if "greedy" in bots and estimate_of(program) is None:
        notify(
            tr(
                "This game has no rule called estimate, so the greedy bot plays almost at random. "
                "Add one (docs/bots.md), or use --seat mcts."
            )
        )
    plan = evolve(plan, engine=_compile(engines, request.engine, notify))
    seconds = budget.seconds_for_a_game(plan, engines[0])
    plan = evolve(plan, games=request.games or budget.default_games(plan, seconds))
    return Playtest(plan, tuple(each for each, _ in versions), engines, seconds * plan.games)


def _varied(game: Game, request: Request) -> list[tuple[str, str]]:
    asked = list(dict.fromkeys(each for text in request.vary for each in _values(game, text)))
    if len(asked) > _VALUES:
        raise SettingError(tr("--vary can compare at most {most} values", most=_VALUES))
    unasked = list(settings.other_choices(game, request.options))
    return asked or (unasked if request.all_options and len(unasked) <= _VALUES_UNASKED else [])


def _values(game: Game, text: str) -> Iterator[tuple[str, str]]:
    name, _, listed = (each.strip() for each in text.partition("="))
    options = {each.name: each for each in inside.engine_for(game).program.options}
    if name not in options:
        known = nearest(name, options) or ", ".join(options) or "-"
        message = tr("there is no option {name} to vary; try: {known}", name=name, known=known)
        raise SettingError(message)
    option = options[name]
    if not listed and len(option.values) > _VALUES:
        message = tr("say which values to compare, as in: --vary {name}=1,2,3", name=name)
        raise SettingError(message)
    values = [each.strip() for each in listed.split(",")] if listed else map(str, option.values)
    yield from ((name, each) for each in values if each != option.chosen)


def _weighed(
    program: Program, line_ups: Sequence[Pairing], chosen: Sequence[int]
) -> dict[int | None, tuple[int, ...]]:
    """The cards of the chosen armies, or else of all. With no armies, each player's own, if there
    is more than one to tell apart. The table's cards belong to no side, and so have no worth."""
    if not program.armies:
        own = tuple(card for card, _ in program.player_cards)
        return {None: own} if len(own) > 1 else {}
    armies = chosen or sorted({side.army or 0 for each in line_ups for side in each})
    return {army: tuple(card for card, _ in program.armies[army].cards) for army in armies}


def _compile(engines: Sequence[Engine], wanted: str, notify: Callable[[str], None]) -> str:
    """Compiles before any worker starts, so that each finds the result in the cache."""
    if wanted == "interpreter":
        return wanted
    try:
        with ThreadPoolExecutor(cores()) as threads:
            natives = list(threads.map(native_for, engines))
    except Unavailable as error:
        if wanted == "native":
            raise BulawaError(str(error)) from None
        notify(str(error))
        return "interpreter"
    for notice in dict.fromkeys(notice for each in natives for notice in each.notices):
        notify(notice)
    return wanted
