"""What is said as a game starts and as it ends."""

from typing import Any

from rich.console import RenderableType
from rich.text import Text

from bulawa.records.recording import Recording
from bulawa.terminal.display import joined
from bulawa.terminal.match import Match
from bulawa.terminal.table import Tabletop
from dsl import program as p
from dsl.types import NONE
from dsl.words import tr


def notices(match: Match) -> list[RenderableType]:
    """Names the cards of this game whose text the rules do not enforce."""
    if match.now.state is None:
        return []
    scene = match.scene(p.PUBLIC_EYE)
    program = scene.program
    armies = scene.s.armies
    absent = {card for army in program.armies for card, _ in army.cards}
    absent -= {card for at in armies if at != NONE for card, _ in program.armies[at].cards}
    names = [
        scene.lexicon.card_name(index)
        for index, card in enumerate(program.cards)
        if card.print_only and index not in absent
    ]
    notice = tr(
        "These cards are print only, so their text is not in force: {names}", names=", ".join(names)
    )
    return [Text(notice, "yellow")] if names else []


def closing(match: Match, eye: int) -> list[RenderableType]:
    """The last table, and how the game stands."""
    now = match.now
    if now.state is None or now.fault:
        # The rules stopped halfway through a step, so there is no sound table to draw.
        return [Text(str(now.fault), "bold red")]
    table = Tabletop(match.scene(eye), match.seats, match.size).drawn()
    if now.broken:
        claim = match.style.lexicon.text(now.broken.text)
        message = tr("an invariant is broken: {claim}", claim=claim)
        return [*table, Text(f"{now.broken.span}: {tr('error')}: {message}", "bold red")]
    if not now.state.is_over:
        return [*table, Text(tr("The game is unfinished."), "bold")]
    return [*table, _result(match, eye)]


def _result(match: Match, eye: int) -> Text:
    voice, returns = match.scene(eye).voice, match.state.returns
    best = [seat for seat, each in enumerate(returns) if each == max(returns)]
    names = ", ".join(map(voice.player, best))
    if len(returns) == 1:
        verdict = tr("The game is over.")
    elif len(best) == 1:
        verdict = tr("{player} wins.", player=names)
    elif len(best) == len(returns):
        verdict = tr("The game is drawn.")
    else:
        verdict = tr("The game is drawn between {players}.", players=names)
    scores = joined((voice.coloured(n) + f": {each}" for n, each in enumerate(returns)), ", ")
    return Text("\n").join([Text(verdict, "bold"), joined([tr("Scores:"), scores])])


def summary(now: Recording) -> dict[str, Any]:
    """The JSON document of `play` and `replay`."""
    ending, fault = now.ending, None
    if now.fault:
        code, message, file, line = (
            now.fault.code,
            now.fault.message,
            now.fault.file,
            now.fault.line,
        )
        fault = {"code": code, "message": message, "file": file, "line": line}
    elif now.broken:
        span = now.broken.span
        fault = {
            "code": "invariant",
            "message": ending.detail,
            "file": span.file,
            "line": span.line,
        }
    return {
        "returns": list(ending.returns),
        "decisions": ending.decisions,
        "status": ending.status,
        "seed": now.seed,
        "players": now.players,
        "armies": list(now.armies),
        "fault": fault,
    }
