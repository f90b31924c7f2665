"""The primitive changes to pieces, and the sources that list them (see dsl.code.Op)."""

from collections.abc import Iterable, Sequence

from dsl.code import Slot
from dsl.program import ALL_EYES, GONE, REFEREE_EYE
from dsl.types import NONE
from interpreter import effects, memory
from interpreter.faults import Fault
from interpreter.log import Handed, Moved, Shown, Shuffled
from interpreter.plan import Pile, is_piece
from interpreter.state import State


def move(s: State, site: int, piece: int, target: int, bottom: int, down: int) -> None:
    """A removed piece stays removed. One that is put in a removed piece's zone is removed too."""
    if s.zone[piece] != GONE:
        holder = s.plan.piles[target].piece
        if holder != NONE and s.zone[holder] == GONE:
            remove(s, piece)
        else:
            controller = s.controller[piece]
            _relocate(s, site, piece, target, bottom, down)
            if s.controller[piece] != controller:
                _hand_over(s, s.held(piece), s.controller[piece])


def _relocate(s: State, site: int, piece: int, target: int, bottom: int, down: int) -> None:
    plan, zones = s.plan, s.zones
    source, card = s.zone[piece], s.card[piece]
    old, new = plan.piles[source], plan.piles[target]
    if new.covered and not new.covered[new.sizes[card]]:
        raise Fault("off-the-board", site)

    controller = was_controller = s.controller[piece]
    changes_zone = old.zone != new.zone
    if new.seat != NONE:
        controller = new.seat
    elif new.piece != NONE:
        controller = s.controller[new.piece]
    elif changes_zone and target != GONE:
        controller = s.owner[piece]
    s.controller[piece] = controller

    # Only where faces are seen does lying face down mean anything.
    was_down, was_seen = s.down[piece], s.sight[piece]
    down = s.down[piece] = down if new.sight == ALL_EYES else 0
    sight = was_seen if target == GONE else new.sight_for(controller, down)
    s.sight[piece] = sight
    if was_seen != ALL_EYES:
        memory.follow(s, piece, sight, target)

    if old.is_deck and source in s.ordered:
        _leave_order(s, source, zones[source].index(piece))
    for each in old.covered[old.sizes[card]] if old.covered else (source,):
        _take_out(zones, each, piece)
    for each in new.covered[new.sizes[card]] if new.covered else (target,):
        zones[each] = (piece, *zones[each]) if bottom else (*zones[each], piece)
    if new.is_deck:
        below, above = s.ordered.get(target, (0, 0))
        s.ordered[target] = (below + 1, above) if bottom else (below, above + 1)
    s.zone[piece] = target
    if changes_zone:
        _arrive(s, piece, old, new)
    if plan.standing[card] and (old.bears_text or new.bears_text):
        if changes_zone or controller != was_controller or down != was_down:
            effects.refresh(s, piece)
    if s.log:
        eyes = sight if source == GONE else was_seen | sight
        watchers = eyes if eyes == ALL_EYES else eyes | s.watchers(source) | s.watchers(target)
        s.log = (Moved(piece, card, source, target, eyes, watchers, down), s.log)


def _take_out(zones: list[tuple[int, ...]], zone: int, piece: int) -> None:
    pile = zones[zone]
    at = pile.index(piece)
    zones[zone] = pile[:at] + pile[at + 1 :]


def _leave_order(s: State, deck: int, position: int) -> None:
    below, above = s.ordered.pop(deck)
    if position < below:
        below -= 1
    elif position >= len(s.zones[deck]) - above:
        above -= 1
    if below or above:
        s.ordered[deck] = below, above


def _arrive(s: State, piece: int, old: Pile, new: Pile) -> None:
    """A piece that changes zone comes fresh. A removed one keeps its counters."""
    if old.gathered is not None:
        _take_out(s.zones, old.gathered, piece)
    if new.gathered is not None:
        s.zones[new.gathered] += (piece,)
    s.clock = s.arrival[piece] = s.clock + 1
    if s.marked[piece]:
        effects.drop_bound(s, piece)
        if new.zone != NONE:
            layout = s.plan.program.layout
            start = len(layout.cells) + piece * len(layout.piece_cells)
            s.cells[start : start + len(layout.piece_cells)] = layout.piece_cells
            s.marked[piece] = s.plan.unique[s.card[piece]]


def flip(s: State, piece: int, down: int) -> None:
    pile = s.plan.piles[s.zone[piece]]
    if s.down[piece] != down and pile.sight == ALL_EYES and pile.zone != NONE:
        s.down[piece] = down
        s.sight[piece] = pile.sight_for(s.controller[piece], down)
        memory.follow(s, piece, s.sight[piece], s.zone[piece])
        effects.refresh(s, piece)
        if s.log and down:
            here = s.zone[piece]
            s.log = (Moved(piece, s.card[piece], here, here, ALL_EYES, ALL_EYES, 1), s.log)
        elif s.log:
            s.log = (Shown(s.glimpse(piece)), s.log)


def show(s: State, piece: int, eyes: int) -> None:
    if eyes & ~s.sight[piece]:
        s.sight[piece] |= eyes
        memory.follow(s, piece, eyes, s.zone[piece])
        if s.log:
            s.log = (Shown(s.glimpse(piece)._replace(eyes=eyes | REFEREE_EYE)), s.log)


def shuffle(s: State, deck: int) -> None:
    s.ordered.pop(deck, None)
    memory.hide(s, s.zones[deck], 0)
    memory.lose_track(s, s.zones[deck], NONE)
    if s.log:
        s.log = (Shuffled(deck), s.log)


def control(s: State, piece: int, player: int) -> None:
    _hand_over(s, [piece], player)


def _hand_over(s: State, pieces: Sequence[int], player: int) -> None:
    """What a piece holds changes hands with it. In a player's zone, control goes with the zone: the
    piece crosses to theirs."""
    pending = [*reversed(pieces)]
    while pending:
        pile = s.plan.piles[s.zone[piece := pending.pop()]]
        if s.controller[piece] == player or pile.zone == NONE:
            continue
        if pile.seat != NONE:
            target = s.zone[piece] + (player - pile.seat) * s.plan.program.zones[pile.zone].stride
            _relocate(s, NONE, piece, target, 0, s.down[piece])
        else:
            s.controller[piece] = player
            s.sight[piece] |= pile.sight_for(player, s.down[piece])
            memory.follow(s, piece, s.sight[piece], s.zone[piece])
            s.marked[piece] = 1
            effects.refresh(s, piece)
            if s.log and s.sight[piece] != ALL_EYES:
                s.log = (Handed(s.glimpse(piece)), s.log)
        pending += reversed(s.held(piece))


def add_rows(s: State, cards: Sequence[int], owner: int, zone: int) -> range:
    """Adds new pieces to the tables, and to a zone that has no place."""
    plan, first, count = s.plan, len(s.card), len(cards)
    layout, pile = plan.program.layout, plan.piles[zone]
    s.card += cards
    s.back += [plan.backs[card] for card in cards]
    s.marked += [plan.unique[card] for card in cards]
    s.owner += [owner] * count
    s.controller += [owner] * count
    s.zone += [zone] * count
    s.down += [0] * count
    s.sight += [sight := pile.sight_for(owner, 0)] * count
    for seat, doubt in enumerate(s.doubt):
        doubt += [plan.hideouts[zone] if pile.is_deck and not sight >> seat & 1 else 0] * count
    s.arrival += [0] * count
    s.cells += layout.piece_cells * count
    s.zones += [()] * (layout.piece_zones * count)
    added = range(first, first + count)
    s.zones[zone] += tuple(added)
    return added


def swap_card(s: State, seat: int, card: int, other: int) -> None:
    """Turns the seat's copies of a card into another, in a state that is only laid out."""
    for piece, (owner, found) in enumerate(zip(s.owner, s.card, strict=True)):
        if (owner, found) == (seat, card):
            # A face-down piece has no clause in force.
            s.down[piece] = 1
            effects.refresh(s, piece)
            s.card[piece], s.back[piece] = other, s.plan.backs[other]
            s.marked[piece], s.down[piece] = s.plan.unique[other], 0
            effects.refresh(s, piece)


def create(s: State, site: int, card: int, owner: int, target: int, down: int) -> None:
    if s.released:
        piece, s.released = s.released[0], s.released[1:]
        s.zones[GONE] += (piece,)
        s.card[piece], s.back[piece], s.marked[piece] = card, s.plan.backs[card], 1
        s.owner[piece] = s.controller[piece] = owner
        for doubt in s.doubt:
            doubt[piece] = 0
    elif len(s.card) < s.plan.program.layout.pieces:
        piece = add_rows(s, (card,), owner, GONE)[0]
    else:
        raise Fault("too-many-pieces", site)
    holder = s.plan.piles[target].piece
    if holder == NONE or s.zone[holder] != GONE:
        _relocate(s, site, piece, target, 0, down)
    s.result = piece


def remove(s: State, piece: int) -> None:
    """What a removed piece holds goes with it."""
    pending = [piece]
    while pending:
        if s.zone[piece := pending.pop()] != GONE:
            _relocate(s, NONE, piece, GONE, 0, 0)
            pending += reversed(s.held(piece))


def release(s: State) -> None:
    if not s.zones[GONE]:
        return
    used = {value for entries in s.entries for each in entries for value in each[Slot.SOURCE :]}
    for variable in s.plan.program.variables:
        if is_piece(variable.type):
            used.update(s.value_of(variable, holder) for holder in s.holders(variable))
    s.released += tuple(piece for piece in s.zones[GONE] if piece not in used)
    s.zones[GONE] = tuple(piece for piece in s.zones[GONE] if piece in used)


def drawable(s: State, zone: int) -> Sequence[int]:
    pile = s.zones[zone]
    if zone not in s.ordered:
        return pile
    below, above = s.ordered[zone]
    return pile[-1:] if above or below == len(pile) else pile[below:]


def distinct(s: State, pieces: Sequence[int], pinned: tuple[int, ...]) -> Iterable[int]:
    if len(pieces) < 2:
        return pieces
    card, zone, marked, down, owner = s.card, s.zone, s.marked, s.down, s.owner
    first: dict[object, int] = {}
    for piece in pieces:
        if marked[piece] or down[piece] or piece in pinned:
            first[piece] = piece
        elif (key := (card[piece], zone[piece], owner[piece])) not in first:
            first[key] = piece
    return first.values()


def first_alike(s: State, pieces: Sequence[int], piece: int) -> int:
    """The first of `pieces` that is interchangeable with `piece`."""
    card, marked, down = s.card, s.marked, s.down
    if marked[piece] or down[piece]:
        return piece
    wanted = card[piece]
    for each in pieces:
        if card[each] == wanted and not (marked[each] or down[each]):
            if s.zone[each] == s.zone[piece] and s.owner[each] == s.owner[piece]:
                return each
    return piece
