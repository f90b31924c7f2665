"""Checks a file as the editor has it, together with the game that it belongs to."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from bulawa.building import Built, build, link_files
from bulawa.checking import diagnose
from bulawa.editor.names import Declared, declared_in
from bulawa.library import SUFFIX, Shelf
from dsl import ast
from dsl.check.driver import built_in_names
from dsl.check.scenarios import settings_used
from dsl.compiler import compile_game
from dsl.diagnostics import Diagnostic, Mistake, Span
from dsl.link import HEADINGS
from dsl.program import Settings
from dsl.syntax.parser import parse
from dsl.text.cards import read_cards

Unsaved = Mapping[Path, str]

_FOLDERS_UP = 3


class Analysis:
    """One game at one moment. `root` is the file with the heading."""

    def __init__(self, root: Path, unsaved: Unsaved) -> None:
        self.root = root
        shelf = Shelf(unsaved)
        self.linked = link_files([root], shelf)
        self.paths = shelf.paths

    def file_at(self, path: Path) -> ast.File | None:
        files = (part.file for part in self.linked.parts)
        return next((each for each in files if self.paths.get(each.source.name) == path), None)

    @cached_property
    def declared(self) -> list[Declared]:
        """From the syntax trees alone, so that a game with mistakes still has its names."""
        return [each for part in self.linked.parts for each in declared_in(part.file)]

    @cached_property
    def built_in(self) -> list[str]:
        return built_in_names(self.linked)

    def meanings_of(self, node: ast.Card | ast.Keyword) -> dict[str, str]:
        """By language. A card has them whatever mistakes the other cards have."""
        return self._meanings.get(node.name.span, {})

    @cached_property
    def _meanings(self) -> dict[Span, dict[str, str]]:
        found: dict[Span, dict[str, str]] = {}
        for part in read_cards(self.linked).linked.parts:
            for node in part.file.declarations:
                for card in node.lines if isinstance(node, ast.Army | ast.Cards) else (node,):
                    for line in card.lines if isinstance(card, ast.Card | ast.Keyword) else ():
                        if isinstance(line, ast.Wording) and line.what == "meaning":
                            found.setdefault(line.span, {})[line.language.text] = line.text.text
        return found

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Most mistakes, found quickly."""
        usual = next(iter(settings_used(self.linked)), None)
        return compile_game(self.linked, Settings(), scenarios=usual, finish=False).diagnostics

    @cached_property
    def built(self) -> Built:
        return build(self.linked, Settings())

    @cached_property
    def all_diagnostics(self) -> tuple[Diagnostic, ...]:
        """All that `check` finds, which takes several times as long."""
        return diagnose(self.linked, Settings(), self.built)


def root_of(path: Path, unsaved: Unsaved) -> Path:
    """The file itself if it has a heading, or else the nearest with one that includes it."""
    shelf = Shelf(unsaved)
    reached = [path]
    for each in reached:
        if any(isinstance(node, HEADINGS) for node in _declarations(each, shelf)):
            return each
        reached += [found for found in _includers(each, unsaved, shelf) if found not in reached]
    return path


def _includers(path: Path, unsaved: Unsaved, shelf: Shelf) -> Iterator[Path]:
    nearby: list[Path] = []
    for folder in path.parents[:_FOLDERS_UP]:
        with suppress(OSError):
            nearby += sorted(folder.glob("*" + SUFFIX))
    for candidate in dict.fromkeys([*unsaved, *nearby]):
        for node in _declarations(candidate, shelf, naming=path.name):
            if isinstance(node, ast.Include):
                with suppress(OSError, ValueError, RuntimeError):
                    if (candidate.parent / node.path.text.replace("\\", "/")).resolve() == path:
                        yield candidate


def _declarations(path: Path, shelf: Shelf, naming: str = "") -> tuple[ast.Node, ...]:
    try:
        source = shelf.read(path, Span.start_of(str(path)))
    except Mistake:
        return ()
    return parse(source)[0].declarations if naming.lower() in source.text.lower() else ()
