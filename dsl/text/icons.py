"""Icons in card text, for those who show it. The Program keeps them among its glosses."""

from dsl.diagnostics import Span
from dsl.program import Gloss, Program
from dsl.text.phrasebook import Phrasebook
from dsl.text.tokens import BRACKETED, key_of

_SECTION = "icons"


def glosses(book: Phrasebook) -> list[Gloss]:
    return [
        Gloss(_SECTION, sign, "", tuple(k for k, s in book.signs.items() if s == sign), span)
        for sign in dict.fromkeys(book.signs.values())
        for span in [Span.start_of("")]
    ]


def with_icons(program: Program, text: str) -> str:
    """The text with a sign for each icon that it spells in brackets."""
    icons = [each for each in program.glosses if each.section == _SECTION]
    signs = {key: icon.subject for icon in icons for key in icon.values}
    return BRACKETED.sub(lambda word: signs.get(key_of(word[1]), word[0]), text)
