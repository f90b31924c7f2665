"""What is said of a name under the pointer: a rule's sense, or a card's meaning."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from bulawa.editor.analysis import Analysis
from bulawa.editor.names import Declared, is_scripted
from dsl import ast
from dsl.words import language, tr
from interpreter.wording import Lexicon

_MARKUP = re.compile(r"[\\`*\[\]<>&~|#]|\b_|_\b")


@frozen
class Note:
    code: str
    paragraphs: tuple[str, ...]


def note_on(analysis: Analysis, declared: Declared) -> Note:
    sense = declared.sense
    # A game's own translations are known only while it has no errors.
    if language() != "en" and sense and (engine := analysis.built.engine):
        sense = Lexicon(engine.program).sense(sense, declared.name)
    said = [sense] if sense else []
    if isinstance(declared.node, ast.Card | ast.Keyword):
        said += _about_card(analysis, declared.node)
    return Note(declared.heading, tuple(said))


def _about_card(analysis: Analysis, node: ast.Card | ast.Keyword) -> Iterator[str]:
    texts = {
        each.language.text: each.text.text
        for each in node.lines
        if isinstance(each, ast.Wording) and each.what == "text"
    }
    if texts:
        yield _preferred(texts)
    if any(isinstance(each, ast.PrintOnly) for each in node.lines):
        yield tr("This text is only printed: it is not in force.")
    elif is_scripted(node):
        yield tr("Its rule: {script}", script=_preferred(analysis.meanings_of(node)))
    elif meanings := analysis.meanings_of(node):
        yield tr("Understood as: {meaning}", meaning=_preferred(meanings))


def _preferred(by_language: dict[str, str]) -> str:
    return by_language.get(language()) or next(iter(by_language.values()))


def as_plain_text(notes: Sequence[Note]) -> str:
    return "\n\n".join(part for note in notes for part in (note.code, *note.paragraphs))


def as_markdown(notes: Sequence[Note]) -> str:
    """An author's words stay words: no link or picture in them takes effect."""
    parts = []
    for note in notes:
        fence = "`" * (1 + max(map(len, re.findall("``+", note.code)), default=2))
        parts.append(f"{fence}bulawa\n{note.code}\n{fence}")
        parts += [_MARKUP.sub(r"\\\g<0>", " ".join(each.split())) for each in note.paragraphs]
    return "\n\n".join(parts)
