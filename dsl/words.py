"""Messages in the user's language. The caller supplies the catalogue; English needs none.

Write `tr("there is no {name}", name=name)` with a literal template, so that the tests can find it.
"""

from collections.abc import Callable, Mapping, Sequence

from attrs import Factory, frozen


@frozen
class Catalogue:
    """`forms` has each English template's translations; `form_for` says which one a count takes."""

    language: str = "en"
    forms: Mapping[str, Sequence[str]] = Factory(dict)
    form_for: Callable[[int], int] = lambda count: int(count != 1)


_catalogue = Catalogue()


def use(catalogue: Catalogue) -> None:
    global _catalogue
    _catalogue = catalogue


def language() -> str:
    return _catalogue.language


def tr(template: str, /, **values: object) -> str:
    return _catalogue.forms.get(template, (template,))[0].format(**values)


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The form for `count`, which the templates know as {count}."""
    forms = _catalogue.forms.get(one)
    template = forms[_catalogue.form_for(count)] if forms else (one if count == 1 else many)
    return template.format(count=count, **values)


def figure(number: int) -> str:
    """A large number, with its digits grouped as the language groups them."""
    return f"{number:,}".replace(",", "," if language() == "en" else " ")


def all_of(items: Sequence[object]) -> str:
    """As in "a, b and c"."""
    if len(items) < 2:
        return "".join(map(str, items))
    return tr("{some} and {last}", some=", ".join(map(str, items[:-1])), last=items[-1])


def one_of(items: Sequence[object]) -> str:
    """As in "a, b or c"."""
    if len(items) < 2:
        return "".join(map(str, items))
    return tr("{some} or {last}", some=", ".join(map(str, items[:-1])), last=items[-1])
