"""Gives each move a number that depends on what the move is, and not on its place in a list."""

import operator
from collections.abc import Iterable, Sequence
from math import prod

from attrs import frozen

from bulawa import inside
from bulawa.errors import IllegalMove, SettingError
from bulawa.moves import Move
from bulawa.state import State
from dsl import program as p
from dsl.types import ARMY, CARD_NAME, NONE, NUMBER, PLAYER, Piece, Type, Values, definite
from dsl.words import tr
from interpreter import state as core
from interpreter.plan import Plan, is_piece

SPARE = 512
_NUMBERS = 32
# A zone of at most this many piles, such as a few fields, is expected to stack its pieces.
_FEW_PILES = 9
_STACKED = 4

_Form = tuple[str, Sequence[Type]]


@frozen
class _Argument:
    """The numbers of one parameter's values. A piece on a place goes by its pile and its position
    there, and any other by its face."""

    size: int
    faces: dict[int, int] | None = None
    spots: dict[tuple[int, int], int] | None = None

    @classmethod
    def of(cls, plan: Plan, types: Sequence[Type]) -> "_Argument":
        program, of = plan.program, types[0]
        if isinstance(of, Values):
            return cls(len(of.names))
        if not isinstance(of, Piece):
            named: dict[Type, int] = {ARMY: len(program.armies), CARD_NAME: len(program.cards)}
            return cls((named | {NUMBER: _NUMBERS, PLAYER: program.players}).get(of, 2))
        kinds = {kind for each in types if isinstance(each, Piece) for kind in each.kinds}
        faces = [index for index, card in enumerate(program.cards) if card.kind in kinds]
        spots = []
        for index, zone in enumerate(program.zones):
            if zone.place and zone.kinds & kinds:
                piles = [at for at, pile in enumerate(plan.piles) if pile.zone == index]
                depth = _STACKED if len(piles) <= _FEW_PILES else 1
                spots += [(pile, position) for pile in piles for position in range(depth)]
        return cls(
            len(faces) + len(spots),
            {face: number for number, face in enumerate(faces)},
            {spot: number for number, spot in enumerate(spots, len(faces))},
        )

    def number(self, s: core.State, value: int, eye: int) -> int | None:
        if self.faces is None or self.spots is None:
            return value if 0 <= value < self.size else None
        pile = s.zone[value]
        if s.plan.piles[pile].place != NONE:
            return self.spots.get((pile, s.zones[pile].index(value)))
        return self.faces.get(s.card[value] if s.sight[value] & eye else s.back[value])


class _Table:
    """Each verb has a block of numbers, one for each choice of its arguments. The `spare` numbers
    at the end go, in order, to moves that no block tells apart."""

    def __init__(self, plan: Plan, forms: Sequence[_Form], spare: int) -> None:
        keys = [
            (verb, *(None if is_piece(of) else definite(of) for of in types))
            for verb, types in forms
        ]
        self.size = 0
        blocks = {}
        for key in dict.fromkeys(keys):
            alike = (form[1] for form, other in zip(forms, keys, strict=True) if other == key)
            columns = zip(*alike, strict=True)
            arguments = [_Argument.of(plan, [*map(definite, types)]) for types in columns]
            blocks[key] = self.size, arguments
            self.size += prod(each.size for each in arguments)
        self._blocks = [blocks[key] for key in keys]
        self._first_spare = self.size
        if len(blocks) < len(keys) or any(None in key or NUMBER in key for key in keys):
            self.size += spare

    def numbers(
        self, s: core.State, choices: Iterable[tuple[int, Sequence[int]]], eye: int
    ) -> list[int]:
        """`choices` pairs the index of a form with its arguments."""
        taken: dict[int, None] = {}
        spare = self._first_spare
        for form, values in choices:
            number = self._number(s, form, values, eye)
            if number is None or number in taken:
                number, spare = spare, spare + 1
            taken[number] = None
        if spare > self.size:
            needed = spare - self._first_spare
            raise SettingError(tr("this game needs spare={needed} or more", needed=needed))
        return list(taken)

    def _number(self, s: core.State, form: int, values: Sequence[int], eye: int) -> int | None:
        start, arguments = self._blocks[form]
        offset = 0
        for argument, value in zip(arguments, values, strict=True):
            digit = argument.number(s, value, eye)
            if digit is None:
                return None
            offset = offset * argument.size + digit
        return start + offset


class Actions:
    """The numbers of one game's moves, below `moves`, and of its chance's, below `outcomes`."""

    def __init__(self, plan: Plan, spare: int = SPARE) -> None:
        program = plan.program
        self._given = [offer.given for offer in program.offers]
        offers = [
            (offer.verb, [each.type for each in offer.parameters[offer.given :]])
            for offer in program.offers
        ]
        self._moves = _Table(plan, offers, spare)
        self._outcomes = _Table(plan, [("", [each.type]) for each in program.chances], spare)
        self.moves, self.outcomes = self._moves.size, self._outcomes.size

    def of(self, state: State) -> dict[int, Move]:
        """The legal moves, or the outcomes of a chance step, in the state's own order."""
        s = inside.position(state)
        if state.is_chance:
            choices = [(s.awaited, (value,)) for value, _ in inside.engine(state).outcomes(s)]
            numbers = self._outcomes.numbers(s, choices, p.REFEREE_EYE)
            return dict(zip(numbers, (move for move, _ in state.outcomes()), strict=True))
        if state.is_over:
            return {}
        chosen = ((move[0], move[1 + self._given[move[0]] :]) for move in s.moves)
        return dict(zip(self._moves.numbers(s, chosen, 1 << s.to_move), state.moves(), strict=True))


def look_up(legal: dict[int, Move], action: object) -> Move:
    if not legal:
        raise IllegalMove(tr("the game is over"))
    try:
        return legal[operator.index(action)]  # type: ignore[arg-type]
    except (KeyError, TypeError):
        listed = [f"{number} ({move})" for number, move in sorted(legal.items())]
        some = ", ".join(listed[:10] + ["..."] * (len(listed) > 10))
        message = tr(
            "action {action} is not legal here; these are: {some}", action=action, some=some
        )
        raise IllegalMove(message) from None
