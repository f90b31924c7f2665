"""The text of moves and values. It depends only on what the player sees, and on no language."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from dsl import program as p
from dsl.diagnostics import fold
from dsl.source import quoted
from dsl.types import (
    ARMY,
    CARD_NAME,
    NONE,
    NUMBER,
    PLAYER,
    YES_OR_NO,
    Piece,
    Type,
    Values,
    definite,
)
from interpreter.log import Glimpse
from interpreter.plan import Plan, is_piece
from interpreter.state import RawMove, State

Glance = Callable[[int], Glimpse]

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s",]+')


def seat_name(seat: int) -> str:
    return f"player_{seat + 1}"


def words_of(text: str) -> list[str]:
    return _WORD.findall(re.sub("[„“”]", '"', text))


def _bare(word: str) -> str:
    return fold(word.strip('"').replace("\\", ""))


def nameable(s: State, of: Type, eye: int) -> Sequence[int]:
    """The values of a type that a player can point at. They see such a piece, or it is in play."""
    of, plan = definite(of), s.plan
    if isinstance(of, Piece):
        # In the order in which they lie, since the order of their numbers would give faces away.
        lying = (each for at, pile in enumerate(s.zones) for each in pile if s.zone[each] == at)
        return [
            piece
            for piece in lying
            if s.zone[piece] != p.GONE
            and (s.sight[piece] & eye or plan.piles[s.zone[piece]].in_play)
            and plan.program.cards[(s.card if s.sight[piece] & eye else s.back)[piece]].kind
            in of.kinds
        ]
    if isinstance(of, Values):
        return range(len(of.names))
    return range(plan.program.players) if of == PLAYER else ()


class Namer:
    """Names things for one eye. `glance` tells where each piece is and who sees it."""

    def __init__(self, plan: Plan, glance: Glance, eye: int) -> None:
        self.plan = plan
        self.program = plan.program
        self.glance = glance
        self.eye = eye

    def term(self, name: str) -> str:
        return name

    def verb(self, name: str) -> str:
        return name

    def origin(self, clause: p.Clause) -> str:
        return clause.origin

    def face(self, glimpse: Glimpse) -> str:
        """A card's name in quotes; or else, as for an unseen piece, its kind, if its back shows."""
        if not glimpse.watchers & self.eye:
            return "piece"
        card = glimpse.card if glimpse.eyes & self.eye else self.plan.backs[glimpse.card]
        name = self.program.cards[card].name
        return name if card < len(self.program.kinds) else quoted(name)

    def place(self, glimpse: Glimpse) -> str | None:
        """Where the piece stands, or the piece that holds it does."""
        pile = self.plan.piles[glimpse.zone]
        if pile.piece != NONE:
            pile = self.plan.piles[self.glance(pile.piece).zone]
        places = self.program.zones[pile.zone].place if pile.zone != NONE else None
        return places.names[pile.place] if places else None

    def value(self, of: Type, value: int) -> str:
        if of == NUMBER:
            return str(int(value))
        if of == YES_OR_NO:
            return "yes" if value else "no"
        of = definite(of)
        if value == NONE:
            return "nothing"
        if isinstance(of, Values):
            return of.names[value]
        if of == PLAYER:
            return seat_name(value)
        if of in (ARMY, CARD_NAME):
            return quoted((self.program.armies if of == ARMY else self.program.cards)[value].name)
        glimpse = self.glance(value)
        place = self.place(glimpse)
        return self.face(glimpse) + (f" at {place}" if place else "")

    def message(self, message: p.Message, arguments: Sequence[int]) -> str:
        return "".join(
            part if isinstance(part, str) else self.value(message.types[part], arguments[part])
            for part in message.parts
        )

    def _qualifiers(self, piece: int) -> tuple[str, str]:
        glimpse = self.glance(piece)
        zone = self.plan.piles[glimpse.zone].zone
        return (
            f"of {seat_name(glimpse.controller)}" if glimpse.controller != NONE else "of nobody",
            f"in {self.program.zones[zone].name}" if zone != NONE else "in nothing",
        )

    def _copy(self, number: int) -> str:
        return f"copy {number}"

    def pieces(self, pieces: Sequence[int]) -> dict[int, str]:
        """A different text for each piece: its controller, zone and number are added as needed."""
        of = self.plan.any_piece
        texts = {piece: self.value(of, piece) for piece in pieces}
        for level in range(3):
            alike: dict[str, list[int]] = {}
            for piece, text in texts.items():
                alike.setdefault(text, []).append(piece)
            for group in (each for each in alike.values() if len(each) > 1):
                extras = [
                    self._qualifiers(piece)[level] if level < 2 else self._copy(number)
                    for number, piece in enumerate(group, 1)
                ]
                if len(set(extras)) > 1:
                    for piece, extra in zip(group, extras, strict=True):
                        texts[piece] += " " + extra
        return texts

    def moves(self, moves: Sequence[RawMove]) -> list[str]:
        chosen = [list(self._chosen(move)) for move in moves]
        names = self.pieces([value for each in chosen for of, value in each if is_piece(of)])
        texts = []
        seen: Counter[str] = Counter()
        for move, arguments in zip(moves, chosen, strict=True):
            words = (names[v] if is_piece(of) else self.value(of, v) for of, v in arguments)
            text = " ".join([self.program.offers[move[0]].verb, *words])
            seen[text] += 1
            texts.append(text if seen[text] == 1 else f"{text} option {seen[text]}")
        return texts

    def outcomes(self, of: Type, values: Sequence[int]) -> list[str]:
        if is_piece(of):
            return list(self.pieces(values).values())
        return [self.value(of, value) for value in values]

    def _chosen(self, move: RawMove) -> Iterator[tuple[Type, int]]:
        offer = self.program.offers[move[0]]
        pairs = zip((each.type for each in offer.parameters), move[1:], strict=False)
        return iter(list(pairs)[offer.given :])

    def spell(self, words: Sequence[str], start: int, of: Type, value: int) -> set[int]:
        """Where a spelling of the value may end. A piece may be given by its face, its place, or
        both, with any of its qualifiers. Case, diacritics and quotation marks do not count."""

        def after(starts: set[int], text: str) -> set[int]:
            wanted = [_bare(word) for word in words_of(text)]
            ends = {
                at + len(wanted)
                for at in starts
                if [*map(_bare, words[at : at + len(wanted)])] == wanted
            }
            if text.startswith('"') and " " in text:
                ends |= after(starts, text.strip('"'))
            return ends

        if not is_piece(of) or value == NONE:
            return after({start}, self.value(of, value))
        glimpse = self.glance(value)
        ends = after({start}, self.face(glimpse))
        if place := self.place(glimpse):
            ends |= after(ends, f"at {place}") | after({start}, place)
        for qualifier in self._qualifiers(value):
            ends |= after(ends, qualifier)
        return ends

    def matched(self, words: Sequence[str], move: RawMove) -> list[set[int]]:
        """After the verb, and after each argument, where the words that spell them may end. The
        list stops at the first that is not spelt."""
        if not words or _bare(words[0]) != fold(self.program.offers[move[0]].verb):
            return []
        trail = [{1}]
        for of, value in self._chosen(move):
            ends = {end for start in trail[-1] for end in self.spell(words, start, of, value)}
            if not ends:
                break
            trail.append(ends)
        return trail

    def spells(self, words: Sequence[str], move: RawMove) -> bool:
        trail = self.matched(words, move)
        return (
            len(trail) == len(move) - self.program.offers[move[0]].given and len(words) in trail[-1]
        )

    def find(self, words: Sequence[str], moves: Sequence[RawMove]) -> list[int]:
        """The positions of the moves that the words may mean. A move's own text means only it."""
        exact = [n for n, text in enumerate(self.moves(moves)) if words_of(text) == list(words)]
        return exact or [n for n, move in enumerate(moves) if self.spells(words, move)]
