"""Which values the screen shows of a piece, a player, a place or the table.

A `screen` block lists them. Without one they are the fields, variables and held pieces.
"""

import re
from collections.abc import Sequence

from attrs import frozen

from bulawa.terminal.voice import Voice
from dsl import program as p
from dsl.types import NONE, NUMBER, PLAYER, YES_OR_NO, Many, Piece, Type, Values, fits
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.naming import Namer
from interpreter.plan import is_piece

Subject = Sequence[tuple[Type, int]]

_GAP = re.compile(r"\{(\w+)(\??)\}")


@frozen
class Fact:
    type: Type
    value: int

    @property
    def is_empty(self) -> bool:
        return self.value == (0 if self.type in (NUMBER, YES_OR_NO) else NONE)


class Screens:
    """The `screen` blocks of a game. A later line takes the place of an earlier one."""

    def __init__(self, program: p.Program) -> None:
        self.program = program
        self._lines = {
            (each.subject, each.key): each.values
            for each in program.glosses
            if each.section == "screen"
        }

    def items(self, subject: str, *keys: str) -> tuple[str, ...] | None:
        """The line with the first of those keys that the subject's block has."""
        return next((self._lines[subject, k] for k in keys if (subject, k) in self._lines), None)

    def of_kind(self, kind: int, *keys: str) -> tuple[str, ...] | None:
        """From the kind's own block, or else from that of the kind which it is."""
        own = self.program.kinds[kind]
        found = self.items(own.name, *keys)
        return found if found or own.parent is None else self.of_kind(own.parent, *keys)

    def hides(self, name: str) -> bool:
        """Whether the table leaves out that zone, or that sort of place."""
        return self._mentions("hide", name)

    def lists(self, name: str) -> bool:
        """Whether that zone's cards are given in full, though they are not in play."""
        return self._mentions("list", name)

    def _mentions(self, key: str, name: str) -> bool:
        return any(name in (self.items(subject, key) or ()) for subject in ("table", "player"))

    def logs(self, variable: p.Variable) -> bool:
        """The log tells of the numbers that the screen shows, unless a `log` line says which."""
        if isinstance(variable.of, Values) and self.hides(variable.of.name):
            return False
        if isinstance(variable.of, Piece):
            lines = [self.of_kind(kind, "log", "show") for kind in sorted(variable.of.kinds)]
        else:
            subject = variable.of.name if isinstance(variable.of, Values) else variable.holder.value
            lines = [self.items(subject, "log", "show")]
        if not any(lines):
            return variable.type == NUMBER
        items = [item for line in lines for item in line or ()]
        names = {*items, *(gap[0] for item in items for gap in _GAP.findall(item))}
        return variable.type == NUMBER and variable.name in names


class Facts:
    """Works them out for the state and the eye of a Voice."""

    def __init__(self, engine: Engine, voice: Voice, screens: Screens) -> None:
        self.engine = engine
        self.program = engine.program
        self.voice = voice
        self.screens = screens
        self.s = voice.s

    def of_table(self) -> list[str]:
        return self._shown(self.screens.items("table", "show") or self._variables(None), [])

    def of_player(self, seat: int) -> list[str]:
        items = self.screens.items("player", "show") or self._variables(PLAYER)
        return self._shown(items, [(PLAYER, seat)])

    def of_place(self, places: Values, place: int) -> list[str]:
        items = self.screens.items(places.name, "show") or self._variables(places)
        return self._shown(items, [(places, place)])

    def of_pile(self, index: int) -> list[str]:
        pile = self.s.plan.piles[index]
        zone = self.program.zones[pile.zone]
        subject: list[tuple[Type, int]] = [] if pile.seat == NONE else [(PLAYER, pile.seat)]
        subject += [(zone.place, pile.place)] if zone.place else []
        return self._shown(self.screens.items(zone.name, "show") or (), subject)

    def of_piece(self, piece: int, key: str | None = None) -> list[str]:
        """`key` is "square" on a board. Otherwise it goes by whether the piece is in play."""
        card = self.voice.card(self.s.glimpse(piece))
        if card is None:
            return []
        kind = self.program.cards[card].kind
        of, pile = Piece(frozenset([kind]), "piece"), self.s.plan.piles[self.s.zone[piece]]
        key = key or ("show" if pile.in_play else "card")
        items = self.screens.of_kind(kind, key, *(["show"] if key == "card" else []))
        if items is None and key == "square":
            items = tuple(f"×{{{zone.name}?}}" for zone in self._held_zones(kind))
        elif items is None:
            held = [zone.name for zone in self._held_zones(kind)]
            items = (*self._telling_fields(card), *held, *self._variables(of))
        return self._shown(items, [(of, piece)])

    def printed(self, card: int) -> list[str]:
        """Every field of a card, whether or not it is on the table."""
        own = self.program.cards[card]
        return [
            self._labelled(each.name, Fact(each.type, own.fields.get(each.name, 0)))
            for each in self.program.kinds[own.kind].fields
        ]

    def _held_zones(self, kind: int) -> list[p.Zone]:
        return [zone for zone in self.program.zones if kind in zone.holder_kinds]

    def _telling_fields(self, card: int) -> list[str]:
        """Leaves out the fields that the card's name spells, as in "7 of hearts", and those that
        only have their default."""
        own = self.program.cards[card]
        usual = self.program.cards[own.kind].fields
        spelt = own.name.split()
        return [
            each.name
            for each in self.program.kinds[own.kind].fields
            if own.fields.get(each.name) != usual.get(each.name)
            if Namer(self.s.plan, self.s.glimpse, 0).value(each.type, own.fields[each.name])
            not in spelt
        ]

    def _variables(self, of: Type | None) -> tuple[str, ...]:
        return tuple(each.name for each in self.program.variables if each.name and _has(of, each))

    def _shown(self, items: Sequence[str], subject: Subject) -> list[str]:
        return [text for item in items if (text := self._item(item, subject))]

    def _item(self, item: str, subject: Subject) -> str:
        """A name gives its word and value. Of texts divided by |, the first that holds is shown."""
        if item.isidentifier():
            fact = self._fact(item, subject)
            is_blank = fact is None or (fact.is_empty and fact.type != NUMBER)
            return "" if fact is None or is_blank else self._labelled(item, fact)
        filled = (self._filled(each, subject) for each in self.voice.lexicon.text(item).split("|"))
        return next(filter(None, filled), "")

    def _filled(self, text: str, subject: Subject) -> str:
        """An empty `{gap?}` drops the whole text."""
        for name, optional in _GAP.findall(text):
            fact = self._fact(name, subject)
            if fact is None or (optional and fact.is_empty):
                return ""
            is_flag = optional and fact.type == YES_OR_NO
            value = "" if is_flag else self.voice.value(fact.type, fact.value)
            text = text.replace(f"{{{name}{optional}}}", value)
        return self.voice.with_icons(text)

    def _labelled(self, name: str, fact: Fact) -> str:
        word = self.voice.lexicon.word(name, "variable")
        if fact.type == YES_OR_NO and fact.value:
            return word
        value = self.voice.value(fact.type, fact.value)
        return f"{word} {value}" if fact.type == NUMBER else f"{word}: {value}"

    def _fact(self, name: str, subject: Subject) -> Fact | None:
        return (
            self._ruled(name, subject)
            or self._stored(name, subject)
            or self._counted(name, subject)
        )

    def _ruled(self, name: str, subject: Subject) -> Fact | None:
        for rule in self.program.rules:
            wanted = [each.type for each in rule.parameters]
            if rule.name != name or rule.function is None or len(wanted) != len(subject):
                continue
            if rule.result and all(map(fits, (of for of, _ in subject), wanted)):
                arguments = (value for _, value in subject)
                try:
                    got = self.engine.evaluate(
                        self.s, rule.function, *arguments, eye=self.voice.eye
                    )
                except Fault:
                    # A rule need make sense only where the game asks it.
                    return None
                is_list = isinstance(rule.result, Many)
                return Fact(NUMBER, len(got)) if is_list else Fact(rule.result, int(got))
        return None

    def _stored(self, name: str, subject: Subject) -> Fact | None:
        of, holder = subject[0] if subject else (None, 0)
        for variable in self.program.variables:
            if variable.name == name and _has(of, variable):
                # A piece's counters include those on the pieces that it holds.
                is_total = isinstance(of, Piece) and variable.type == NUMBER
                holders = [holder, *(self.s.held(holder) if is_total else ())]
                return Fact(variable.type, sum(self.s.value_of(variable, n) for n in holders))
            if variable.name == name and isinstance(of, Piece) and is_piece(variable.type):
                values = (self.s.value_of(variable, n) for n in self.s.holders(variable))
                return Fact(YES_OR_NO, holder in values)
        if isinstance(of, Piece):
            card = self.program.cards[self.s.card[holder]]
            for field in self.program.kinds[card.kind].fields:
                if field.name == name:
                    return Fact(field.type, card.fields.get(name, 0))
        return None

    def _counted(self, name: str, subject: Subject) -> Fact | None:
        of, holder = subject[0] if subject else (None, 0)
        sort = p.Holder.PIECE if isinstance(of, Piece) else p.Holder.PLAYER
        for zone in self.program.zones:
            if zone.name == name and zone.holder is (sort if of else p.Holder.TABLE):
                start = zone.base + holder * zone.stride
                if self.voice.sees_backs(start):
                    piles = self.s.zones[start : start + (zone.stride if zone.place else 1)]
                    return Fact(NUMBER, len({piece for pile in piles for piece in pile}))
        return None


def _has(of: Type | None, variable: p.Variable) -> bool:
    """Whether things of that type have the variable. The table has no type."""
    return fits(of, variable.of) if of and variable.of else of is variable.of
