"""Takes one of a player's cards out of a game that is laid out, to see what it was worth."""

from dsl.program import ALL_EYES, REFEREE_EYE
from interpreter import pieces
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.state import State


def blanked(engine: Engine, start: State, seat: int, card: int) -> State:
    """A copy in which the seat's copies of the card are blanks of its kind: no text, no keywords,
    and 0 for each number that the kind gives no default. The same seed then draws the same cards.

    A card that starts in plain view is rather something on offer, where a blank would be a free
    trap. So it is taken away instead, if the army can be played without it.
    """
    own = [n for n, each in enumerate(start.card) if each == card and start.owner[n] == seat]
    if all(start.sight[piece] == ALL_EYES for piece in own):
        without = start.copy()
        for piece in own:
            pieces.remove(without, piece)
        if _is_fit(engine, without, seat):
            return without
    blank = start.copy()
    pieces.swap_card(blank, seat, card, engine.program.cards[card].kind)
    return blank


def _is_fit(engine: Engine, s: State, seat: int) -> bool:
    claims = engine.program.requirements
    try:
        return all(engine.evaluate(s, each.function, seat, eye=REFEREE_EYE) for each in claims)
    except Fault:
        return False
