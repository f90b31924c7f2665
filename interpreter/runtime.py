"""What emitted code calls, besides the primitives of pieces.py and effects.py."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from dsl import limits
from dsl.program import PUBLIC_EYE, Holder
from dsl.types import NONE
from interpreter import memory, pcg
from interpreter.faults import Fault
from interpreter.log import Began, Chanced, Changed, Chose, Cited, Said
from interpreter.pieces import first_alike
from interpreter.plan import is_piece
from interpreter.state import Frame, RawMove, State, Status

Lister = Callable[[State, Frame], None]

_NO_ANSWER = (NONE,)
_DECISION, _CHANCE = int(Status.DECISION), int(Status.CHANCE)


def fail(code: str, site: int) -> NoReturn:
    raise Fault(code, site)


def divide(left: int, right: int, site: int) -> int:
    if right == 0:
        raise Fault("division-by-zero", site)
    if left == limits.SMALLEST_NUMBER and right == -1:
        raise Fault("overflow", site)
    return left // right


def running(s: State, procedure: int, first: int | None) -> bool:
    return any(f[0] == procedure and (first is None or f[2] == first) for f in s.stack)


def unwind(s: State, procedure: int) -> int:
    while (frame := s.stack.pop())[0] != procedure:
        pass
    s.result = NONE
    resume: int = frame[1]
    return resume


def offered(s: State, lister: Lister, seat: int) -> list[RawMove]:
    """Runs a listing. The moves that are not required stay in `s.moves`."""
    s.eye = 1 << seat
    s.moves = []
    lister(s, s.stack[-1])
    s.eye = PUBLIC_EYE
    if not s.required:
        return s.moves
    required, s.required = s.required, []
    return required


def ask(s: State, lister: Lister, seat: int, automatic: int, site: int, resume: int) -> int:
    moves = offered(s, lister, seat)
    if not moves:
        s.answer = _NO_ANSWER
        return resume
    if automatic and len(moves) == 1:
        answer(s, seat, moves[0], None)
        return resume
    if len(moves) > limits.MOVES:
        raise Fault("too-many-moves", site)
    if s.decisions >= limits.DECISIONS:
        raise Fault("endless-game", site)
    s.moves, s.to_move, s.awaited, s.resume = moves, seat, site, resume
    return _DECISION


def answer(s: State, seat: int, move: RawMove, position: int | None) -> None:
    s.answer = move
    pieces = s.plan.offer_pieces[move[0]]
    if pieces:
        offer = s.plan.program.offers[move[0]]
        for at in pieces:
            piece = move[1 + at]
            if at >= offer.given and s.plan.hideouts[s.zone[piece]] != 1:
                is_open = offer.open or memory.is_public(s, piece, seat)
                memory.select(s, s.zones[s.zone[piece]], piece, seat, is_open)
    if s.log:
        s.log = (Chose(seat, move, position, s.glimpses(move[1:], pieces) if pieces else ()), s.log)


def pick(s: State, options: Sequence[int], chance: int, resume: int) -> int:
    if len(options) == 1:
        s.result = options[0]
        return resume
    s.options, s.awaited, s.resume = options, chance, resume
    if s.explicit_chance:
        return _CHANCE
    happen(s, roll(s))
    return resume


def roll(s: State) -> int:
    """The outcome that the state's generator gives to the awaited chance step."""
    options = s.options
    s.generator, index = pcg.below(s.generator, len(options))
    if s.plan.chance_is_piece[s.awaited]:
        return first_alike(s, options, options[index])
    return options[index]


def happen(s: State, outcome: int) -> None:
    s.result = outcome
    of_piece = s.plan.chance_is_piece[s.awaited]
    if of_piece and s.plan.hideouts[s.zone[outcome]] != 1:
        memory.select(s, s.options, outcome, NONE, False)
    if s.log:
        s.log = (Chanced(s.awaited, outcome, (s.glimpse(outcome),) if of_piece else ()), s.log)


def note_say(s: State, message: int, *arguments: int) -> None:
    s.log = (Said(message, arguments, s.glimpses(arguments, s.plan.message_pieces[message])), s.log)


def note_begin(s: State, rule: int, seat: int) -> None:
    s.log = (Began(rule, seat), s.log)


def note_cite(s: State, clause: int, source: int) -> None:
    if source == NONE or s.sight[source] & PUBLIC_EYE:
        s.log = (Cited(clause), s.log)


def note_change(s: State, index: int, holder: int, value: int) -> None:
    variable = s.plan.program.variables[index]
    before = s.cells[variable.base + holder * variable.stride]
    if before != value:
        pieces = [s.glimpse(holder)] if variable.holder is Holder.PIECE else []
        if value != NONE and is_piece(variable.type):
            pieces.append(s.glimpse(value))
        s.log = (Changed(index, holder, before, value, tuple(pieces)), s.log)
