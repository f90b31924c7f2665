"""Puts --help, and Click's own messages, into the user's language.

Help is written as the commands are imported, and in docstrings, so it cannot go through `tr`. Its
catalogue, locale/LANGUAGE/help/, is looked up by the English text, with its spacing evened out.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import click

from bulawa import languages

_SPEAKERS = ("core", "decorators", "exceptions", "formatting", "parser", "types")


def language_in(arguments: Sequence[str]) -> str | None:
    """Click would show the help before it came to a --lang that follows."""
    words = [word for each in arguments for word in each.split("=", 1)]
    given = [value for name, value in pairwise(words) if name == "--lang"]
    return given[-1] if given and given[-1] in languages.LANGUAGES else None


def catalogue(language: str) -> Mapping[str, Sequence[str]]:
    return languages.catalogue(language, "help").forms


def described(command: click.Command) -> Iterator[Any]:
    """The command, its options and its subcommands: all that has a `help`."""
    yield command
    yield from (each for each in command.params if isinstance(each, click.Option))
    for each in getattr(command, "commands", {}).values():
        yield from described(each)


def paragraphs(text: str | None) -> list[str]:
    return [" ".join(each.split()) for each in (text or "").split("\n\n") if each.strip()]


def translate(command: click.Command, language: str) -> None:
    forms = catalogue(language)
    for each in described(command):
        if parts := [forms[part][0] for part in paragraphs(each.help) if part in forms]:
            if len(parts) == len(paragraphs(each.help)):
                each.help = "\n\n".join(parts)


def translate_click(language: str) -> None:
    """Click asks gettext, which would need compiled catalogues installed for the whole process."""
    forms = catalogue(language)

    def one(text: str) -> str:
        return forms.get(text, [text])[0]

    def counted(single: str, several: str, count: int) -> str:
        return one(single if count == 1 else several)

    for name in _SPEAKERS:
        vars(getattr(click, name)).update(_=one, ngettext=counted)
