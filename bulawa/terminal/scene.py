"""One position as one eye sees it, and the text of its cards and piles."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rich.text import Text

from bulawa import inside
from bulawa.state import State
from bulawa.terminal.display import joined
from bulawa.terminal.facts import Facts, Screens
from bulawa.terminal.voice import Voice, colour
from dsl import program as p
from dsl.types import NONE
from interpreter.naming import nameable
from interpreter.wording import Lexicon


class Style:
    """What a game says of how it is shown. It is read once for a whole game."""

    def __init__(self, program: p.Program) -> None:
        self.lexicon = Lexicon(program)
        self.screens = Screens(program)


def eye_of(seat: int | None) -> int:
    return p.PUBLIC_EYE if seat is None else 1 << seat


def tallied(names: Iterable[str]) -> str:
    counted = Counter(names).items()
    return ", ".join(name if count == 1 else f"{count}× {name}" for name, count in counted)


class Scene:
    """`seat` is whose eye it is, if a player's."""

    def __init__(self, state: State, style: Style, eye: int) -> None:
        self.engine = inside.engine(state)
        self.program = self.engine.program
        self.s = inside.position(state)
        self.eye = eye
        self.seat = eye.bit_length() - 1 if eye < p.PUBLIC_EYE else None
        self.lexicon = style.lexicon
        self.screens = style.screens
        self.voice = Voice(self.s, style.lexicon, eye)
        self.facts = Facts(self.engine, self.voice, style.screens)

    def card(self, piece: int) -> int | None:
        return self.voice.card(self.s.glimpse(piece))

    def face(self, piece: int) -> str:
        return self.voice.face(self.s.glimpse(piece))

    def name(self, piece: int) -> Text:
        """In its controller's colour. A face that only this eye sees is in brackets."""
        name = self.face(piece)
        if self.s.down[piece] and self.card(piece) is not None:
            name = f"[{name}]"
        return Text.assemble((name, f"bold {colour(self.s.controller[piece])}"))

    def numbers(self, piece: int) -> Text:
        """With the cards that it holds, but not its plain tokens."""
        held = (n for n in self.s.held(piece) if (self.card(n) or 0) >= len(self.program.kinds))
        return joined([*self.facts.of_piece(piece), *(f"+{self.face(each)}" for each in held)])

    def rules_text(self, card: int | None) -> Text:
        """A card's keywords and what it says."""
        if card is None:
            return Text()
        own = self.program.cards[card]
        keywords = " ".join(self.lexicon.word(each, "keyword") for each in own.keywords)
        text = " ".join(self.voice.with_icons(self.lexicon.wording(card, "text") or "").split())
        style = "strike dim" if own.print_only else "italic"
        return joined([Text(keywords, "dim"), Text(text, style)], " · ")

    def row(self, piece: int, copies: int = 1) -> list[Text]:
        """A piece's name, numbers and text, for a table with those three columns."""
        name = joined([f"{copies}×" if copies > 1 else "", self.name(piece)])
        return [name, self.numbers(piece), self.rules_text(self.card(piece))]

    def rows(self, pieces: Iterable[int]) -> list[list[Text]]:
        """Pieces that would read alike share a row."""
        alike: dict[tuple[str, ...], list[int]] = {}
        for piece in pieces:
            alike.setdefault(tuple(each.plain for each in self.row(piece)), []).append(piece)
        return [self.row(group[0], len(group)) for group in alike.values()]

    def contents(self, index: int) -> Sequence[int]:
        """A pile in the order in which it lies if all see that, and otherwise sorted."""
        pieces, pile = self.s.zones[index], self.s.plan.piles[index]
        if pile.sight == p.ALL_EYES and not pile.is_deck:
            return pieces
        s = self.s
        return sorted(
            pieces, key=lambda n: (s.back[n], NONE if self.card(n) is None else s.card[n])
        )

    def piles(self, holder: p.Holder, seat: int = NONE) -> list[tuple[p.Zone, int]]:
        """The zones of the table or of a player that are not at places, each with its pile."""
        return [
            (zone, zone.base + max(seat, 0) * zone.stride)
            for zone in self.program.zones
            if zone.holder is holder and zone.place is None
        ]

    def in_sight(self) -> list[int]:
        """The pieces whose faces this eye sees."""
        pieces = nameable(self.s, self.s.plan.any_piece, self.eye)
        return [piece for piece in pieces if self.card(piece) is not None]
