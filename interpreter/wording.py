"""A game's own words, from its `words` blocks, in the language of the moment."""

from dsl import program as p
from dsl.program import CLAUSE_NUMBER, GAP
from dsl.types import Values
from dsl.words import language


class Lexicon:
    """What a game has no word for is called by its name."""

    def __init__(self, program: p.Program) -> None:
        self.program = program
        self.language = language()
        self._entries = {
            each.key: each.values
            for each in program.glosses
            if each.section == "words" and each.subject == self.language
        }
        self._patterns = [key for key in self._entries if GAP.search(key)]

    def forms(self, name: str, sort: str = "") -> tuple[str, ...]:
        """The key "zone hand" comes before the key `hand`, for a name that two things share."""
        return self._entries.get(f"{sort} {name}") or self._entries.get(name, ())

    def word(self, name: str, sort: str = "") -> str:
        forms = self.forms(name, sort)
        return forms[0] if forms else name.replace("_", " ")

    def text(self, text: str) -> str:
        """A message of the rule file, with its gaps still open."""
        return self._entries.get(text, (text,))[0]

    def sense(self, sense: str | None, name: str = "") -> str | None:
        """A `##` comment: as given for that name, or else for each clause that it numbers."""
        if own := self._entries.get(f"sense {name}"):
            return own[0]
        numbers = dict.fromkeys(CLAUSE_NUMBER.findall(sense or ""))
        if numbers and all(each in self._entries for each in numbers):
            return " ".join(f"{each} {self._entries[each][0]}" for each in numbers)
        return sense and self.text(sense)

    def card_name(self, card: int) -> str:
        """A kind's blank card goes by the word for the kind."""
        name = self.program.cards[card].name
        if card < len(self.program.kinds):
            return self.word(name, "kind")
        return self.wording(card, "name", strict=True) or self._of_series(card) or self.text(name)

    def _of_series(self, card: int) -> str | None:
        """The key "{rank} of {suit}" words a whole series, with the word for each value."""
        own = self.program.cards[card]
        values = {}
        for field in self.program.kinds[own.kind].fields if self._patterns else ():
            value = own.fields.get(field.name, 0)
            is_named = isinstance(field.type, Values) and value >= 0
            values[field.name] = getattr(field.type, "names", ())[value] if is_named else str(value)
        for key in self._patterns:
            if GAP.sub(lambda gap: values.get(gap[1], gap[0]), key) == own.name:
                return GAP.sub(
                    lambda gap: self.word(values.get(gap[1], gap[0]), "value"), self.text(key)
                )
        return None

    def wording(self, card: int, what: str, *, strict: bool = False) -> str | None:
        """A card's "name", "text" or "flavour". Unless `strict`, another language will do."""
        found = [each for each in self.program.cards[card].wordings if each.what == what]
        own = [each for each in found if each.language == self.language]
        return next((each.text for each in (own if strict else own + found)), None)

    def origin(self, clause: p.Clause) -> str:
        """The card, keyword, army or file that a clause is written in."""
        if clause.card is not None:
            return self.card_name(clause.card)
        if clause.layer >= p.Layer.KEYWORD:
            return self.text(clause.origin.strip('"'))
        return clause.origin.rpartition("/")[2]
