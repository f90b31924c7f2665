"""Works out what the front and the back of a card show, in one language."""

import re

from attrs import frozen

from bulawa.card_sets import CardSet
from bulawa.printing.layout import NEUTRAL, SLOTS, Layout
from bulawa.printing.pictures import SUFFIXES, Album
from bulawa.sheets.vocabulary import vocabulary_of
from dsl.program import Card, Gloss, Parameter
from dsl.text.icons import with_icons
from dsl.types import NUMBER, YES_OR_NO, Values

_LONGEST_TALLY = 5


@frozen
class Stat:
    """A field as printed. Where it has no icon, a `label` says what it is."""

    value: str
    icon: str = ""
    label: str = ""


@frozen
class Face:
    """`picture` is empty if the card names none, and None if it names one that cannot be used."""

    name: str
    kind: str
    army: str
    colour: str
    left: tuple[Stat, ...]
    right: tuple[Stat, ...]
    bottom: tuple[Stat, ...]
    keywords: tuple[str, ...]
    text: str
    flavour: str
    emblem: str
    picture: str | None


@frozen
class Back:
    title: str
    kind: str
    army: str
    colour: str
    emblem: str


class Designer:
    """`drawings` has the picture that is drawn for each sign that has one."""

    def __init__(self, cards: CardSet, layout: Layout, album: Album, language: str) -> None:
        self._program = program = cards.program
        self._vocabulary = vocabulary_of(cards.linked)
        self._layout = layout
        self._album = album
        self._language = language
        self.drawings: dict[str, str] = {}
        self._icons = {
            key: self._sign(gloss, None if key.isidentifier() else key)
            for key, gloss in layout.icons.items()
        }
        shared = (*program.table_cards, *program.player_cards)
        self._shared_backs = {program.kinds[program.cards[card].kind].back for card, _ in shared}

    def _sign(self, gloss: Gloss | None, sign: str | None = None) -> str:
        """A line's sign. For a picture with no sign, its name stands in the text as one."""
        written = gloss.values[0] if gloss else ""
        if not (gloss and written.lower().endswith(SUFFIXES)):
            return written
        if picture := self._album.find(written, gloss.span):
            self.drawings[sign or picture] = picture
        return sign or picture or ""

    def _word(self, key: str) -> str:
        """A sheet's word if there is one, since it too stands alone, with its capital letter."""
        return self._vocabulary.word(key, self._language)

    def face(self, card: Card, army: str) -> Face:
        kind = self._program.kinds[card.kind]
        lines = self._layout.kinds[kind.name]
        fields = {each.name: each for each in kind.fields}
        slots = {slot: lines[slot].values if slot in lines else () for slot in SLOTS}
        placed = {name for names in slots.values() for name in names}
        defaults = self._program.cards[card.kind].fields
        # A field that the layout forgets is still printed, unless it only has its usual value.
        rest = [x for x in fields if x not in placed and card.fields[x] != defaults.get(x)]

        def stats(*names: str) -> tuple[Stat, ...]:
            return tuple(filter(None, (self._stat(card, fields[each]) for each in names)))

        tallies = [self._tally(card, name) for name in slots["tally"] if card.fields[name]]
        picture = next((each for each in card.wordings if each.what == "picture"), None)
        keywords = (self._program.word(each, self._language) or each for each in card.keywords)
        return Face(
            name=self._wording(card, "name", strictly=True) or card.name,
            kind=self._word(kind.name),
            army=self._program.word(army, self._language) or army,
            colour=self._layout.colours.get(army, NEUTRAL),
            left=stats(*slots["left"]),
            right=stats(*slots["right"]),
            bottom=(*tallies, *stats(*slots["bottom"], *rest)),
            keywords=tuple(each.replace("_", " ") for each in keywords),
            text=_signs(
                with_icons(
                    self._program, self._wording(card, "text") or self._wording(card, "means")
                )
            ),
            flavour=_signs(with_icons(self._program, self._wording(card, "flavour"))),
            emblem=self._emblem(card, lines.get("emblem"), fields),
            picture=self._album.find(picture.text, picture.span) if picture else "",
        )

    def back(self, card: Card, army: str) -> Back:
        """Cards that the rules cannot tell apart from behind get the same back."""
        back = self._program.kinds[card.kind].back
        army = "" if back in self._shared_backs else army
        kind = self._program.kinds[back].name
        lines = self._layout.kinds[kind]
        emblem = lines.get("back") or lines.get("emblem")
        shows_field = emblem and emblem.values[0] in self._vocabulary.fields
        return Back(
            title=self._program.title,
            kind=self._word(kind) if len({each.back for each in self._program.kinds}) > 1 else "",
            army=self._program.word(army, self._language) or army,
            colour=self._layout.colours.get(army, NEUTRAL),
            emblem="" if shows_field else self._sign(emblem),
        )

    def _emblem(self, card: Card, line: Gloss | None, fields: dict[str, Parameter]) -> str:
        """With no line for it, the card's only number. Of several, any one may mislead."""
        numbers = [name for name, field in fields.items() if field.type == NUMBER]
        names = line.values if line else numbers * (len(numbers) == 1)
        if not all(each in fields for each in names):
            return self._sign(line)
        return "".join(each.value for name in names if (each := self._stat(card, fields[name])))

    def _wording(self, card: Card, what: str, *, strictly: bool = False) -> str:
        found = {each.language: each.text for each in card.wordings if each.what == what}
        return found.get(self._language) or ("" if strictly else next(iter(found.values()), ""))

    def _stat(self, card: Card, field: Parameter) -> Stat | None:
        value, icon = card.fields[field.name], self._icons.get(field.name, "")
        if isinstance(field.type, Values):
            name = field.type.names[value]
            return Stat(self._icons.get(name) or self._word(name), icon)
        if field.type == YES_OR_NO:
            return Stat(icon or self._word(field.name)) if value else None
        return Stat(str(value).replace("-", "−"), icon, "" if icon else self._word(field.name))

    def _tally(self, card: Card, field: str) -> Stat:
        count, icon = card.fields[field], self._icons.get(field, "")
        if icon and 0 < count <= _LONGEST_TALLY:
            return Stat(icon * count)
        return Stat(str(count), icon, "" if icon else self._word(field))


def _signs(text: str) -> str:
    """With real minus signs, and without the marks that ask for an emoji's colours."""
    text = re.sub(r"(?<!\w)-(?=[0-9])", "−", text)
    return text.replace("\ufe0f", "").replace("\ufe0e", "")
