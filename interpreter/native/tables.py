"""Prints a Program's sizes and tables as C. runtime/state.h says what each row means."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from dsl import limits
from dsl import program as p
from dsl.code import Slot
from dsl.types import NONE, Piece, Values
from interpreter import estimates
from interpreter.faults import MESSAGES
from interpreter.native.statements import fault_name
from interpreter.native.survey import FRAME_HEAD, Survey
from interpreter.plan import Plan, is_piece
from interpreter.state import Status

FAULTS = tuple(MESSAGES)

_LIMITS = "PLAYERS COLLECTION EFFECTS MOVES STEPS DECISIONS DEPTH RULE_DEPTH".split()  # noqa: SIM905
_SHARED = ("PUBLIC_EYE", "REFEREE_EYE", "ALL_EYES", "RETURN_CELLS", "GONE", "WITH_SOURCE")
_OF_SEARCH = (
    *("WIN", "HORIZON", "LONGEST_PLAYOUT", "FEW_MOVES", "GAUGED_FROM", "GLANCES", "FOLLOW_UPS"),
    *("RIPE", "TREE_DEPTH", "MOST_EDGES", "LONG_GAME"),
)

# No table of a state holds more numbers than this. Memory that is not used is never touched.
_MOST_NUMBERS = 1 << 22
# A Vector doubles as it grows, and leaves its old places behind.
_GROWTH = 4
_FIRST_CAPACITY = 8


def sizes(plan: Plan, survey: Survey) -> Iterator[str]:
    program, layout = plan.program, plan.program.layout
    estimate = estimates.estimate_of(program)
    values = {
        **{f"MOST_{name}": getattr(limits, name) for name in _LIMITS},
        **{name: getattr(p, name) for name in _SHARED},
        **{name: getattr(estimates, name) for name in _OF_SEARCH},
        **{status.name: status.value for status in Status},
        **{f"ENTRY_{slot.name}": slot.value for slot in Slot},
        **{fault_name(code): index for index, code in enumerate(FAULTS)},
        "NONE": NONE,
        "FRAME_HEAD": FRAME_HEAD,
        "PLAYERS": program.players,
        "CARDS": len(program.cards),
        "KINDS": len(program.kinds),
        "PIECES": layout.pieces,
        "FIXED_CELLS": len(layout.cells),
        "PIECE_CELLS": len(layout.piece_cells),
        "FIXED_ZONES": layout.zones,
        "PIECE_ZONES": layout.piece_zones,
        "HOOKS": layout.hooks,
        "MOVE_WIDTH": survey.move_width,
        "POOL_ROOM": _pool_room(plan, survey),
        "STACK_ROOM": _stack_room(survey),
        "MAIN": program.main,
        "TURN": estimates.turn_of(program),
        "ESTIMATE": NONE if estimate is None else estimate,
        "PIECE_VARIABLES": sum(is_piece(each.type) for each in program.variables),
        # The C compiler drops the runtime's code for what the game does not have.
        "ANY_CREATED": survey.creates,
        "ANY_REQUIRED": survey.requires,
        "ANY_COVERING": any(pile.covered for pile in plan.piles),
        "ANY_GATHERED": any(pile.gathered is not None for pile in plan.piles),
        "ANY_HIDDEN": any(pile.sight != p.ALL_EYES for pile in plan.piles),
        "ANY_STANDING": any(plan.standing),
    }
    yield "enum {"
    yield from (f"  {name} = {int(value)}," for name, value in values.items())
    yield "};"


def _pool_room(plan: Plan, survey: Survey) -> int:
    pieces = plan.program.layout.pieces + _FIRST_CAPACITY
    standing = max(map(len, plan.standing), default=0)
    entries = sum(survey.entry_widths) * (limits.EFFECTS + pieces * standing)
    return min(_MOST_NUMBERS, _GROWTH * ((len(plan.piles) + 1) * pieces + entries))


def _stack_room(survey: Survey) -> int:
    largest = 0
    for index, shape in survey.frames.items():
        lists = len(shape.places.keys() & survey.code.procedures[index].lists)
        largest = max(largest, shape.size + lists * _GROWTH * limits.COLLECTION)
    return min(_MOST_NUMBERS, (limits.DEPTH + 1) * largest)


def _array(name: str, values: Iterable[int]) -> str:
    """C has no empty arrays, so each has a last element that is never read."""
    return f"static const int32_t {name}[] = {{{''.join(f'{int(n)},' for n in values)} 0}};"


def _rows(of: str, name: str, rows: Iterable[Sequence[int | str]]) -> str:
    def text(row: Sequence[int | str]) -> str:
        return ", ".join(each if isinstance(each, str) else str(int(each)) for each in row)

    lines = "".join(f"  {{{text(row)}}},\n" for row in rows)
    return f"static const {of} {name}[] = {{\n{lines}  {{0}}}};"


def _ragged(items: str, starts: str, rows: Sequence[Sequence[int]]) -> Iterator[str]:
    """Rows of uneven length, end to end, as `row` in lists.c reads them."""
    yield _array(items, (each for row in rows for each in row))
    yield _array(starts, accumulate(map(len, rows), initial=0))


def tables(plan: Plan, survey: Survey) -> Iterator[str]:
    program = plan.program
    for index, table in enumerate(program.tables):
        yield _array(f"T{index}", table)
    for index, rows in enumerate(program.lists):
        yield from _ragged(f"L{index}", f"S{index}", rows)
    yield _array("FIRST_PIECE_CELLS", program.layout.piece_cells)
    yield _array("ENTRY_WIDTHS", survey.entry_widths)
    yield _array("CHANCE_IS_PIECE", plan.chance_is_piece)
    yield from _piles(plan)
    yield from _cards(plan)
    yield from _offers(plan)
    yield from _procedures(survey)
    yield from _piece_variables(program)


def _piles(plan: Plan) -> Iterator[str]:
    covered: list[Sequence[int]] = []
    rows: list[Sequence[int | str]] = []
    for pile, hideout in zip(plan.piles, plan.hideouts, strict=True):
        zone = plan.program.zones[pile.zone] if pile.zone != NONE else None
        gathered = NONE if pile.gathered is None else pile.gathered
        numbers = (pile.zone, pile.seat, pile.piece, pile.sight, pile.in_play, pile.bears_text)
        stride = zone.stride if zone else 0
        sizes = f"T{zone.sizes}" if zone and pile.covered else "0"
        rows.append((*numbers, pile.is_deck, gathered, stride, hideout, len(covered), sizes))
        covered += pile.covered or ()
    yield from _ragged("COVERED", "COVERED_STARTS", covered)
    yield _rows("Pile", "PILES", rows)
    kinds = range(len(plan.program.kinds))
    yield _array("HOLDS", (kind in zone.kinds for zone in plan.program.zones for kind in kinds))


def _cards(plan: Plan) -> Iterator[str]:
    starts = accumulate(map(len, plan.standing), initial=0)
    kinds = (card.kind for card in plan.program.cards)
    counts = map(len, plan.standing)
    yield _rows("Card", "CARD_FACTS", zip(kinds, plan.backs, plan.unique, starts, counts))  # noqa: B905
    standing = (each for clauses in plan.standing for each in clauses)
    rows = ((n.hook, n.clause, NONE if n.zone is None else n.zone) for n in standing)
    yield _rows("Standing", "STANDING", rows)


def _offers(plan: Plan) -> Iterator[str]:
    offers = plan.program.offers
    rows = (
        (len(each.parameters), each.given, each.open, estimates.action_of(plan.program, each))
        for each in offers
    )
    yield _rows("Offer", "OFFERS", rows)
    marks = (
        [at in pieces for at in range(len(offer.parameters))]
        for offer, pieces in zip(offers, plan.offer_pieces, strict=True)
    )
    yield from _ragged("IS_PIECE", "IS_PIECE_STARTS", list(marks))


def _procedures(survey: Survey) -> Iterator[str]:
    procedures = survey.code.procedures
    yield _array("FIRST_BLOCKS", (each.entry for each in procedures))
    lists = [[slot in each.lists for slot in each.frame or ()] for each in procedures]
    yield from _ragged("IS_LIST", "IS_LIST_STARTS", lists)


def _piece_variables(program: p.Program) -> Iterator[str]:
    rows: list[Sequence[int | str]] = []
    for index, each in enumerate(program.variables):
        if not is_piece(each.type):
            continue
        if isinstance(each.of, Piece):
            yield _array(f"K{index}", (n in each.of.kinds for n in range(len(program.kinds))))
            rows.append((each.base, each.stride, 0, f"K{index}"))
        elif isinstance(each.of, Values):
            rows.append((each.base, each.stride, len(each.of.names), 0))
        else:
            rows.append((each.base, each.stride, program.players if each.of else 1, 0))
    yield _rows("Variable", "VARIABLES", rows)
