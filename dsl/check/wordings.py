"""Checks the keys of `words` and `screen` blocks, so that a misspelt one is never ignored."""

import re
from collections.abc import Collection, Iterator

from dsl import ast
from dsl.check.game import Game
from dsl.diagnostics import Span, mistake, suggestion
from dsl.program import CLAUSE_NUMBER
from dsl.trees import children, walk
from dsl.types import Values
from dsl.words import tr

_LANGUAGES = ("en", "pl")
_SORTS = ("action", "keyword", "kind", "phase", "sense", "step", "value", "variable", "zone")
_BUILT_IN = ("accept", "choose", "decline", "done", "player", "this")
_SCREEN_KEYS = ("card", "columns", "hide", "list", "log", "show", "square")
_GAP = re.compile(r"\{(\w+)\??\}")


def check(game: Game) -> None:
    blocks = [block for block, _ in game.declarations(ast.Glossary)]
    # With a faulty declaration its names are lost, and their words would only add to the noise.
    if game.doubtful or not any(block.section in ("words", "screen") for block in blocks):
        return
    known, subjects = set(_mentioned(game)), _subjects(game)
    shown = {*game.properties, *game.rules, *subjects}
    for block in blocks:
        with game.attempt():
            if block.section == "words":
                _expect(game, block.subject.text, _LANGUAGES, block.subject.span)
            elif block.section == "screen":
                _expect(game, block.subject.text, subjects, block.subject.span)
        for line in block.lines:
            with game.attempt():
                if block.section == "words":
                    _check_word(game, line, known)
                elif block.section == "screen":
                    _check_screen(game, line, shown)


def _mentioned(game: Game) -> Iterator[str]:
    """Every name, text and clause number of the rule files, and each value and card made."""
    yield from (*_BUILT_IN, *game.constants, *game.keywords, *game.cards_named)
    yield from (name for of in game.types.values() if isinstance(of, Values) for name in of.names)
    for file in game.files.values():
        for sense in file.senses.values():
            yield from (sense, *CLAUSE_NUMBER.findall(sense))
    for declaration, _ in game.declarations(ast.Node):
        if isinstance(declaration, ast.Glossary):
            lines = declaration.lines if declaration.section == "screen" else ()
            parts = (each for line in lines for each in children(line, ast.Text))
            yield from (each.text for each in parts)
        elif not isinstance(declaration, ast.Scenario):
            nodes = walk(declaration, ast.Node)
            yield from (each.text for each in nodes if isinstance(each, ast.Name | ast.Text))


def _subjects(game: Game) -> list[str]:
    places = (each.name for each in game.types.values() if isinstance(each, Values))
    named = (each.name for family in (game.kinds, game.zones) for each in family)
    return ["table", "player", *places, *named]


def _expect(game: Game, word: str, known: Collection[str], span: Span) -> None:
    if word not in known:
        message = tr("this game has nothing called {word}", word=word)
        raise mistake("unknown-key", message, span, suggestion(word, game.to_suggest(known)))


def _check_word(game: Game, line: ast.Gloss, known: set[str]) -> None:
    key = line.key.text
    sort, _, name = key.partition(" ")
    if sort in _SORTS and name.isidentifier() and key not in known:
        if name not in known:
            _expect(game, key, [f"{sort} {e}" for e in game.to_suggest(known)], line.key.span)
    else:
        _expect(game, key, known, line.key.span)
    for value in children(line, ast.Text)[isinstance(line.key, ast.Text) :]:
        for gap in _GAP.findall(value.text):
            if gap not in _GAP.findall(key):
                message = tr("the text that this translates has no gap {gap}", gap=f"{{{gap}}}")
                raise mistake("unknown-key", message, value.span)


def _check_screen(game: Game, line: ast.Gloss, names: set[str]) -> None:
    _expect(game, line.key.text, _SCREEN_KEYS, line.key.span)
    for value, text in zip(line.values, line.texts, strict=True):
        if line.key.text == "columns":
            _expect(game, text, ("letters", "numbers"), value.span)
            continue
        for name in _GAP.findall(text) if isinstance(value, ast.Text) else [text]:
            _expect(game, name, names, value.span)
