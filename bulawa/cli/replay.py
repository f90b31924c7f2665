"""`bulawa replay`"""

import sys
from pathlib import Path

import click
from rich.text import Text

from bulawa import records
from bulawa.cli.shared import FAULTY, FINE, format_option, language_option, print_json
from bulawa.problems import harmless
from bulawa.records.recording import Recording, retrace
from bulawa.seating import HUMAN
from bulawa.terminal import outcome
from bulawa.terminal.display import Display
from bulawa.terminal.match import Match
from bulawa.terminal.scene import eye_of
from bulawa.terminal.table import Tabletop
from dsl.program import PUBLIC_EYE, REFEREE_EYE
from dsl.words import tr, tr_count


@click.command("replay")
@click.argument("file", type=Path)
@click.option("--tables", is_flag=True, help="Draw the table at every decision.")
@click.option("--reveal", is_flag=True, help="Show the secrets even of an unfinished game.")
@language_option
@format_option
def command(file: Path, tables: bool, reveal: bool, as_json: bool) -> None:
    """Play a record again, and verify it."""
    record = records.read(file)
    try:
        now = records.replay(record) if as_json else _shown(record, tables, reveal)
    except records.ReplayError as error:
        click.echo(harmless(f"{tr('error')}: {file}: {error}"), err=True)
        sys.exit(FAULTY)
    if as_json:
        print_json({**outcome.summary(now), "record": str(file)})
    sys.exit(FAULTY if now.fault or now.broken else FINE)


def _eye(record: records.Record, reveal: bool) -> int:
    """A game that may yet go on keeps its secrets, but for those of a lone person against bots."""
    if reveal or record.ending.status != "unfinished":
        return REFEREE_EYE
    return eye_of(record.seats.index(HUMAN)) if record.seats.count(HUMAN) == 1 else PUBLIC_EYE


def _shown(record: records.Record, tables: bool, reveal: bool) -> Recording:
    display, eye = Display.standard(), _eye(record, reveal)
    steps = retrace(record)
    match = Match(next(steps), record.seats, [eye], display.size)
    journal = match.journals[eye]
    display.show(*outcome.notices(match))
    for step in steps:
        display.show(*journal.news())
        if tables and match.state.to_move is not None:
            display.show(*Tabletop(match.scene(eye), record.seats, display.size).drawn())
            journal.drawn = match.state
        match.reach(step)
    display.show(*journal.news(), Text(), *outcome.closing(match, eye))
    verified = tr_count(
        "The record is verified: {count} decision.",
        "The record is verified: {count} decisions.",
        record.ending.decisions,
    )
    display.show(Text(verified, "dim"))
    return match.now
