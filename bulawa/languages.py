"""Chooses the language of messages, and loads its gettext catalogues from locale/."""

import gettext
import locale
import os
from functools import cache
from pathlib import Path

from dsl import words

LANGUAGES = ("en", "pl")
FOLDER = Path(__file__).parent / "locale"
_PLURAL_RULES = {"pl": "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"}


def of_system() -> str:
    """Windows has none of these variables, and calls its locale Polish_Poland."""
    names = (os.environ.get(each) for each in ("LC_ALL", "LC_MESSAGES", "LANG"))
    try:
        name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    except ValueError:
        name = ""
    return "pl" if name.lower().startswith(("pl", "polish")) else "en"


def speak(language: str) -> None:
    words.use(catalogue(language))


@cache
def catalogue(language: str, folder: str = "") -> words.Catalogue:
    if language == "en":
        return words.Catalogue()
    import polib

    forms = {
        entry.msgid: [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        for path in sorted((FOLDER / language / folder).glob("*.po"))
        for entry in polib.pofile(str(path)).translated_entries()
    }
    return words.Catalogue(language, forms, gettext.c2py(_PLURAL_RULES[language]))
