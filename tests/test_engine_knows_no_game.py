"""No Python outside tests and benchmarks names a bundled game's cards, armies or own words."""

import re
from pathlib import Path

from bulawa.library import GAMES
from dsl import ast
from dsl.diagnostics import fold
from dsl.source import Source
from dsl.syntax.parser import parse
from dsl.trees import walk

ROOT = Path(__file__).parent.parent
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for folder in ("bulawa", "dsl", "interpreter")
    for path in (ROOT / folder).rglob("*.py")
}
GAME_WORDS = (
    "grunwald warhammer azincourt nikopolis kuhn leduc goofspiel tic_tac_toe connect_four "
    "maces? troph(y|ies) commanders? tactics? ambush swords? squads? fortifications? miecz"
)


def bundled_names():
    """Keywords, and the names of cards and armies that are no ordinary word."""
    for path in GAMES.rglob("*.rules"):
        if "scenario" in path.name:
            continue
        file, _ = parse(Source(path.name, path.read_text(encoding="utf-8")))
        for node in (each for top in file.declarations for each in walk(top, ast.Node)):
            if isinstance(node, ast.Card | ast.Army):
                if " " in node.name.text or not node.name.text.isascii():
                    yield node.name.text
            elif isinstance(node, ast.Keyword):
                yield node.name.text
            elif isinstance(node, ast.PlainKeywords):
                yield from (each.text for each in node.names)


def test_no_source_has_a_games_words():
    pattern = re.compile(rf"(?<![a-z])({GAME_WORDS.replace(' ', '|')})(?![a-z])")
    found = {
        name: match[0] for name, text in SOURCES.items() if (match := pattern.search(fold(text)))
    }
    assert found == {}


def test_no_source_names_a_bundled_card_army_or_keyword():
    names = set(bundled_names())
    assert {"PIECHOTA", "Zakon Krzyżacki"} <= names
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    assert {
        name: match[0] for name, text in SOURCES.items() if (match := pattern.search(text))
    } == {}
