"""Tables that the engine works out from a Program once, so that no move has to search it."""

from collections.abc import Sequence
from itertools import cycle

from attrs import frozen

from dsl import program as p
from dsl.types import NONE, Piece, Type, definite


@frozen
class Pile:
    """A zone's instance. `seat` or `piece` holds it; `sight` is who sees a face that is up there.

    `backs` is who sees the backs, or 0 for whoever controls the piece that holds the pile.
    `covered` gives, for each size of piece, the instances that one placed here is in.
    """

    zone: int
    seat: int = NONE
    piece: int = NONE
    place: int = NONE
    sight: int = p.ALL_EYES
    backs: int = p.ALL_EYES
    in_play: bool = False
    # Whether any card's text can be in force here.
    bears_text: bool = False
    is_deck: bool = False
    gathered: int | None = None
    covered: tuple[tuple[int, ...], ...] | None = None
    sizes: tuple[int, ...] = ()

    def sight_for(self, controller: int, down: int) -> int:
        """Who sees the face of a piece that lies here, without being shown it."""
        if self.sight and not down:
            return self.sight
        return _own_eyes(controller)

    def watchers(self, controllers: Sequence[int]) -> int:
        """Who sees the backs of the pieces here, and so their number. `controllers` is by piece."""
        return self.backs or _own_eyes(controllers[self.piece])


def _own_eyes(seat: int) -> int:
    return p.REFEREE_EYE | (0 if seat == NONE else 1 << seat)


@frozen
class Plan:
    program: p.Program
    piles: tuple[Pile, ...]
    # For each pile, a bit that stands for it in a seat's memory. All the open piles share bit 0.
    hideouts: tuple[int, ...]
    backs: tuple[int, ...]
    standing: tuple[tuple[p.Standing, ...], ...]
    # A piece that has zones of its own is never interchangeable with another.
    unique: tuple[int, ...]
    # For each offer, and each message, which arguments are pieces.
    offer_pieces: tuple[tuple[int, ...], ...]
    message_pieces: tuple[tuple[int, ...], ...]
    chance_is_piece: tuple[bool, ...]

    @property
    def any_piece(self) -> Piece:
        return Piece(frozenset(range(len(self.program.kinds))), "piece")

    @classmethod
    def of(cls, program: p.Program) -> "Plan":
        holders = frozenset[int]().union(*(zone.holder_kinds for zone in program.zones))
        named = {each.zone for card in program.cards for each in card.standing}
        piles = tuple(_pile(program, *each, named) for each in enumerate(program.layout.instances))
        bits = cycle(2 << number for number in range(30))
        return cls(
            program,
            piles,
            tuple(1 if pile.sight == p.ALL_EYES else next(bits) for pile in piles),
            tuple(program.kinds[card.kind].back for card in program.cards),
            tuple(card.standing for card in program.cards),
            tuple(int(card.kind in holders) for card in program.cards),
            tuple(_pieces([each.type for each in offer.parameters]) for offer in program.offers),
            tuple(_pieces(list(message.types)) for message in program.messages),
            tuple(is_piece(chance.type) for chance in program.chances),
        )


def is_piece(of: Type | None) -> bool:
    return of is not None and isinstance(definite(of), Piece)


def _pieces(types: list[Type]) -> tuple[int, ...]:
    return tuple(position for position, of in enumerate(types) if is_piece(of))


def _pile(program: p.Program, index: int, instance: p.Instance, named: set[int | None]) -> Pile:
    if instance.zone == NONE:
        return Pile(NONE, backs=p.REFEREE_EYE)
    zone = program.zones[instance.zone]
    covered = None
    if zone.covers is not None:
        blocks = program.lists[zone.covers][instance.place :: zone.stride]
        covered = tuple(tuple(index - instance.place + at for at in block) for block in blocks)
    seat = instance.holder if zone.holder is p.Holder.PLAYER else NONE
    piece = instance.holder if zone.holder is p.Holder.PIECE else NONE
    owners = _own_eyes(seat) if piece == NONE else 0
    return Pile(
        instance.zone,
        seat,
        piece,
        instance.place,
        # A face that only its owner sees is given to its controller's eye as it arrives.
        {p.Audience.ALL: p.ALL_EYES, p.Audience.OWNER: 0}.get(zone.faces, p.REFEREE_EYE),
        {p.Audience.ALL: p.ALL_EYES, p.Audience.OWNER: owners}.get(zone.backs, p.REFEREE_EYE),
        zone.in_play,
        zone.in_play or instance.zone in named,
        zone.is_deck,
        zone.gathered,
        covered,
        () if zone.sizes is None else program.tables[zone.sizes],
    )
