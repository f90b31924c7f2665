"""Writes the TextMate grammar, with the keywords that grammar/rules.lark has now.

Run it after a change to the keywords: python editors/textmate.py
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from dsl.syntax.grammar import grammar
from dsl.syntax.tokens import _FORMS, plain_form

PATH = Path(__file__).parent / "vscode" / "bulawa.tmLanguage.json"
NAME = r"[^\W\d]\w*"


def keywords() -> list[str]:
    """Longest first, so that "is at least" wins over "is"."""
    found = (each for each in grammar().spelling.values() if each[-1].isalpha() and each != "x")
    return sorted({each.removeprefix(", ") for each in found}, key=lambda each: (-len(each), each))


def _pattern(keyword: str) -> str:
    def forms(word: str) -> str:
        plain = plain_form(word)
        others = [form for form in _FORMS if plain_form(form) == plain]
        return f"(?:{'|'.join([plain, *others])})" if others else word

    return " +".join(map(forms, keyword.split()))


def _match(pattern: str, scope: str) -> dict[str, object]:
    return {"match": pattern, "name": f"{scope}.bulawa"}


def _captures(pattern: str, *scopes: str) -> dict[str, object]:
    named = {str(number): {"name": f"{scope}.bulawa"} for number, scope in enumerate(scopes, 1)}
    return {"match": pattern, "captures": named}


def _text(opening: str, closing: str, *inside: dict[str, object]) -> dict[str, object]:
    """An unclosed text ends with its line, as it does for the parser."""
    escape = _match(r"\\.", "constant.character.escape")
    gap = _match(r"\{\w+\}|<\w+>", "constant.other.placeholder")
    return {
        "name": "string.quoted.double.bulawa",
        "begin": opening,
        "end": f"{closing}|$",
        "patterns": [escape, gap, *inside],
    }


def textmate_grammar() -> str:
    every_keyword = "|".join(map(_pattern, keywords()))
    patterns = [
        _match(r"^\s*##.*$", "comment.line.documentation"),
        _match("#.*$", "comment.line.number-sign"),
        _text('"(?=(?:[^"\\\\]|\\\\.)*")', '"'),
        _text('["„“”«]', '["”“»]', _match('„[^„”"]*”(?=.*["”“»])', "string.quoted.other")),
        _captures(
            rf"^\s*((?:fixed +)?(?:secret +)?(?:rule|step|phase|action)) +({NAME})",
            "storage.type",
            "entity.name.function",
        ),
        _match(r"\b(?:yes(?! or no)|no(?<!or no)|nothing)\b", "constant.language"),
        _match(r"\b(?:you|this|it|opponent)\b", "variable.language"),
        # No word is reserved: these two keep `your draw` and `name of card` plain.
        _captures(rf"\b(your) +{NAME}", "keyword.control"),
        _match(r"\b(?:name|draw|place|text|kind|score) +(?=of\b)", "meta.property"),
        _match(rf"\b(?:{every_keyword})\b", "keyword.control"),
        _match(r"\b[0-9]+(?: *[x×](?= ))?", "constant.numeric"),
        _match(r"\b\p{Lu}[\p{Lu}\d_]+\b", "constant.other.keyword"),
        _match(r"\b\p{Lu}\w*", "entity.name.type"),
        _match(NAME, "meta.name"),
        _match(r"[-+*/=]", "keyword.operator"),
    ]
    document = {
        "name": "Bulawa",
        "comment": "Written by editors/textmate.py. Change that, not this.",
        "scopeName": "source.bulawa",
        "fileTypes": ["rules"],
        "patterns": patterns,
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    PATH.write_text(textmate_grammar(), encoding="utf-8", newline="\n")
