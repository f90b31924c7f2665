"""Completion inside a card's text: the words that can come next, and whole sentences."""

import re
from collections.abc import Iterator

from bulawa.editor.analysis import Analysis
from bulawa.editor.names import is_scripted
from dsl import ast
from dsl.diagnostics import fold
from dsl.text.advice import next_words
from dsl.text.readers import Readers
from dsl.text.tongues import TONGUES

_LAST_WORD = re.compile(r"<?(?<!\w)\w*\Z")
_SENTENCE = re.compile(r"[^.\s][^.]*\.?")


def continuations(
    analysis: Analysis, file: ast.File, kind: str, language: str, typed: str
) -> Iterator[tuple[str, int]]:
    """Each with how many of the last characters typed it takes the place of."""
    readers = Readers(analysis.linked)
    if language not in TONGUES or not readers.parser(file.source.name).book.phrases:
        return
    reader = readers.reader(language, kind if kind in readers.parents else None, file.source.name)
    sentence = typed.rpartition(".")[2].lstrip()
    beginning = _LAST_WORD.sub("", sentence)
    for word in next_words(reader, beginning):
        yield word if beginning else word[0].upper() + word[1:], len(sentence) - len(beginning)
    for each in _sentences(analysis, kind, language):
        if fold(each).startswith(fold(sentence)) and each != sentence:
            yield each, len(sentence)


def _sentences(analysis: Analysis, kind: str, language: str) -> Iterator[str]:
    """Those of the game's other cards of this kind, which show what it understands."""
    for card in (each.node for each in analysis.declared):
        if isinstance(card, ast.Card) and card.kind.text == kind and not is_scripted(card):
            meaning = analysis.meanings_of(card).get(language, "")
            yield from (each for each in _SENTENCE.findall(meaning) if '"' not in each)
