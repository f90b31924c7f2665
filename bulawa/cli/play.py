"""`bulawa play`"""

import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

import click
from rich.text import Text

from bulawa import records
from bulawa.bots import BOTS, bot
from bulawa.building import link_files
from bulawa.cli.shared import (
    FAULTY,
    FINE,
    format_option,
    loading_options,
    print_json,
    starting_options,
)
from bulawa.errors import SettingError
from bulawa.game import load
from bulawa.library import Shelf
from bulawa.records.files import check_target
from bulawa.records.recording import Recording, retrace
from bulawa.seating import HUMAN, check_seats, player_count
from bulawa.shell import command_line
from bulawa.terminal import outcome
from bulawa.terminal.display import Display
from bulawa.terminal.keeping import Keeper
from bulawa.terminal.match import STRONGEST, Match
from bulawa.terminal.scene import eye_of
from bulawa.terminal.sitting import Sitting, saved
from dsl.program import PUBLIC_EYE, REFEREE_EYE
from dsl.words import tr

_LINES_RECALLED = 12


@click.command("play")
@click.argument("game", required=False)
@loading_options
@starting_options
@click.option("--record", type=Path, metavar="FILE", help="Keep the game in this file.")
@click.option("--resume", type=Path, metavar="FILE", help="Go on with a saved game.")
@format_option
def command(
    game: str | None,
    expansions: tuple[str, ...],
    options: dict[str, str],
    players: int | None,
    armies: tuple[str, ...],
    seats: tuple[str, ...],
    seed: int | None,
    record: Path | None,
    resume: Path | None,
    as_json: bool,
) -> None:
    """Play a game: against a bot, with others at this keyboard, or bot against bot."""
    display = Display.standard(stderr=as_json)
    if resume:
        match = _resumed(resume, game, seats, display, as_json)
        if expansions or options or players or armies or seed is not None:
            notice = tr("A saved game keeps its own rules, options, armies and seed.")
            display.show(Text(notice, "yellow"))
    elif game:
        loaded = load(game, expansions, options)
        count = player_count(
            loaded.title, loaded.players, players, armies=len(armies), seats=len(seats)
        )
        start = Recording.start(
            loaded, secrets.randbits(32) if seed is None else seed, count, armies
        )
        match = _match(start, _filled(seats, count), display, as_json)
    else:
        raise click.UsageError(tr("name a GAME, or a saved one with --resume"))
    keeper = Keeper(record or resume)
    if keeper.path:
        check_target(keeper.path, match.now.record())
    _sit(match, display, keeper)
    if as_json:
        print_json({**outcome.summary(match.now), "record": keeper.path and str(keeper.path)})
    sys.exit(FAULTY if match.now.fault or match.now.broken else FINE)


def _filled(seats: Sequence[str], players: int) -> list[str]:
    """With none named a person takes the first seat. Bots take those that are left."""
    return [*(seats or [HUMAN]), *[STRONGEST] * players][:players]


def _watcher(seats: Sequence[str]) -> int:
    """A lone person sees their own cards, and whoever watches only bots sees all."""
    if HUMAN not in seats:
        return REFEREE_EYE
    return eye_of(seats.index(HUMAN)) if seats.count(HUMAN) == 1 else PUBLIC_EYE


def _match(start: Recording, seats: Sequence[str], display: Display, as_json: bool) -> Match:
    people = [eye_of(seat) for seat, who in enumerate(seats) if who == HUMAN]
    eyes = [*people, _watcher(seats)] if people or not as_json else []
    return Match(start, seats, eyes, display.size)


def _resumed(
    path: Path, game: str | None, seats: Sequence[str], display: Display, as_json: bool
) -> Match:
    record = records.read(path)
    named = link_files([game], Shelf()).game if game else None
    if named and named.title.text != record.title:
        message = tr(
            "{file} is a game of {title}, not {game}", file=path, title=record.title, game=game
        )
        raise SettingError(message)
    steps = retrace(record)
    start = next(steps)
    check_seats(len(seats), record.players)
    before = [each if each in (HUMAN, *BOTS) else STRONGEST for each in record.seats]
    match = _match(start, _filled(seats or before, record.players), display, as_json)
    for step in steps:
        match.reach(step)
    for journal in match.journals.values():
        journal.read = max(0, len(journal.lines) - _LINES_RECALLED)
    return match


def _prepare_bots(match: Match) -> None:
    """The first time, this compiles the rules, which takes some seconds."""
    if match.now.is_stopped or not set(match.seats) - {HUMAN, "random"}:
        return
    aside = Display.standard(stderr=True)
    with aside.console.status(tr("The computer player is getting ready…")):
        notices = bot(STRONGEST).prepare(match.state)
    aside.show(*(Text(each, "yellow") for each in notices))


def _sit(match: Match, display: Display, keeper: Keeper) -> None:
    watcher = _watcher(match.seats)
    sitting = Sitting(match, display, keeper, watcher)
    try:
        display.show(*outcome.notices(match))
        _prepare_bots(match)
        if HUMAN in match.seats:
            display.show(Text(tr("Type a move's number, or help for the commands."), "dim"))
        if match.now.state and match.now.state.is_chance:
            match.reach(match.now.settled())
        sitting.run()
    except (EOFError, KeyboardInterrupt):
        path, trouble = keeper.rescue(match.now.record(match.seats))
        sitting.leave()
        display.show(Text(), *([Text(str(trouble), "yellow")] if trouble else []))
        display.show_whole(saved(path))
        return
    has_failed = bool(match.now.fault or match.now.broken)
    kept = keeper.rescue(match.now.record(match.seats)) if keeper.path or has_failed else None
    if sitting.takes_turns:
        sitting.leave()
        journal = match.journals[watcher]
        journal.read = max(0, len(journal.lines) - _LINES_RECALLED)
    sitting.tell()
    if match.journals or has_failed:
        display.show(Text(), *outcome.closing(match, watcher))
    if kept and (match.journals or has_failed or kept[1]):
        display.show(*([Text(str(kept[1]), "yellow")] if kept[1] else []))
        again = command_line("replay", kept[0])
        display.show_whole(Text(tr("To see the game again: {command}", command=again)))
