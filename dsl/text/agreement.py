"""Finds a noun in the form that goes with some other number: "2 kart"."""

from dsl.text.chart import Count
from dsl.text.misreadings import Misreading
from dsl.text.rendering import Renderer
from dsl.text.tokens import Token, key_of
from dsl.text.tongues import COUNT_FORMS
from dsl.words import tr


def slip(renderer: Renderer, count: Count, token: Token) -> Misreading | None:
    """A synonym is none of the term's standard forms, and is never a slip."""
    number, term = count.number.value, count.term
    if not isinstance(number, int) or "few" not in term.forms.get(renderer.language, {}):
        return None
    spelt = {label: " ".join(renderer.spelling(term, label)) for label in COUNT_FORMS}
    right = spelt[renderer.tongue.count_form(number)]
    if token.key == key_of(right) or token.key not in map(key_of, spelt.values()):
        return None
    message = tr('after {number} it is "{word}"', number=number, word=right)
    return Misreading("grammar", message, token.start, token.end, replacement=right)
