"""Names things for people: in their language, with the game's own words, and as one eye sees."""

import re
from collections.abc import Sequence

from rich.text import Text

from dsl import program as p
from dsl.text.icons import with_icons
from dsl.types import ARMY, CARD_NAME, NONE, NUMBER, PLAYER, YES_OR_NO, Type, Values, definite
from dsl.words import tr
from interpreter.log import Glimpse
from interpreter.naming import Glance, Namer
from interpreter.plan import is_piece
from interpreter.state import RawMove, State
from interpreter.wording import Lexicon

ARROW = " → "
SEAT_COLOURS = (
    "cyan",
    "bright_red",
    "green",
    "yellow",
    "magenta",
    "bright_blue",
    "bright_cyan",
    "red",
)


def colour(seat: int) -> str:
    return "" if seat == NONE else SEAT_COLOURS[seat]


class Voice(Namer):
    def __init__(self, s: State, lexicon: Lexicon, eye: int, glance: Glance | None = None) -> None:
        super().__init__(s.plan, glance or s.glimpse, eye)
        self.s = s
        self.lexicon = lexicon

    def then(self, glimpses: Sequence[Glimpse]) -> "Voice":
        """The voice for a moment in the past, when those pieces were as glimpsed."""
        known = {each.piece: each for each in glimpses}
        return Voice(self.s, self.lexicon, self.eye, lambda n: known.get(n) or self.glance(n))

    def player(self, seat: int) -> str:
        """A player goes by their army, unless another has the same."""
        armies = self.s.armies
        if armies[seat] == NONE:
            return tr("Player {number}", number=seat + 1)
        name = self.lexicon.text(self.program.armies[armies[seat]].name)
        return name if armies.count(armies[seat]) == 1 else f"{name} {seat + 1}"

    def coloured(self, seat: int) -> Text:
        return Text.assemble((self.player(seat), colour(seat)))

    def term(self, name: str) -> str:
        return self.lexicon.word(name)

    def verb(self, name: str) -> str:
        forms = self.lexicon.forms(name, "action")
        built_in = {
            "choose": tr("choose"),
            "accept": tr("accept"),
            "decline": tr("decline"),
            "done": tr("done"),
        }
        return forms[0] if forms else built_in.get(name, name.replace("_", " "))

    def deed(self, name: str) -> str:
        """The verb as the log tells it of a player."""
        forms = self.lexicon.forms(name, "action")
        built_in = {"choose": tr("chooses"), "accept": tr("accepts")}
        return forms[-1] if forms else built_in.get(name) or self.verb(name)

    def origin(self, clause: p.Clause) -> str:
        return self.lexicon.origin(clause)

    def zone(self, index: int) -> str:
        return self.lexicon.word(self.program.zones[index].name, "zone")

    def with_icons(self, text: str) -> str:
        return with_icons(self.program, text)

    def sees_backs(self, index: int) -> bool:
        """Whether this eye sees how many pieces a pile has, and of which kinds."""
        return bool(self.s.watchers(index) & self.eye)

    def card(self, glimpse: Glimpse) -> int | None:
        return glimpse.card if glimpse.eyes & self.eye else None

    def face(self, glimpse: Glimpse) -> str:
        if glimpse.eyes & self.eye:
            return self.lexicon.card_name(glimpse.card)
        if not glimpse.watchers & self.eye:
            return "[?]"
        return f"[{self.lexicon.card_name(self.plan.backs[glimpse.card])}]"

    def place(self, glimpse: Glimpse) -> str | None:
        name = super().place(glimpse)
        return name and self.lexicon.word(name, "value")

    def value(self, of: Type, value: int) -> str:
        if of == NUMBER:
            return str(int(value))
        if of == YES_OR_NO:
            return tr("yes") if value else tr("no")
        of = definite(of)
        if value == NONE:
            return tr("nobody") if of == PLAYER else tr("nothing")
        if isinstance(of, Values):
            return self.lexicon.word(of.names[value], "value")
        if of == PLAYER:
            return self.player(value)
        if of == ARMY:
            return self.lexicon.text(self.program.armies[value].name)
        if of == CARD_NAME:
            return self.lexicon.card_name(value)
        glimpse = self.glance(value)
        words = [self.face(glimpse), self.place(glimpse) or ""]
        holder = self.plan.piles[glimpse.zone].piece
        if holder != NONE and glimpse.card < len(self.program.kinds):
            # A plain token is known by the piece that holds it.
            words.insert(0, self.face(self.glance(holder)))
        name, *rest = filter(None, words)
        return f"{name} ({', '.join(rest)})" if rest else name

    def message(self, message: p.Message, arguments: Sequence[int]) -> str:
        positions = (part for part in message.parts if not isinstance(part, str))
        gaps = dict(zip(p.GAP.findall(message.text), positions, strict=False))

        def fill(gap: re.Match[str]) -> str:
            at = gaps.get(gap[1])
            return gap[0] if at is None else self.value(message.types[at], arguments[at])

        return p.GAP.sub(fill, self.lexicon.text(message.text))

    def arguments(self, move: RawMove, names: dict[int, str] | None = None) -> list[str]:
        """What the player picked. `names` tells apart pieces that would be named alike."""
        offer = self.program.offers[move[0]]
        picked = offer.parameters[offer.given :]
        texts = []
        for parameter, value in zip(picked, move[1 + offer.given :], strict=False):
            text = self.value(parameter.type, value)
            if is_piece(parameter.type):
                text = (names or {}).get(value, text)
            elif parameter.type in (NUMBER, YES_OR_NO) and len(picked) > 1:
                text = f"{self.term(parameter.name)} {text}"
            texts.append(text)
        return texts

    def move(self, move: RawMove, names: dict[int, str] | None = None) -> str:
        verb = self.verb(self.program.offers[move[0]].verb)
        return f"{verb} {ARROW.join(self.arguments(move, names))}".rstrip()

    def _qualifiers(self, piece: int) -> tuple[str, str]:
        glimpse = self.glance(piece)
        zone = self.plan.piles[glimpse.zone].zone
        return (
            f"({self.value(PLAYER, glimpse.controller)})",
            f"({tr('nothing') if zone == NONE else self.zone(zone)})",
        )

    def _copy(self, number: int) -> str:
        return f"#{number}"
