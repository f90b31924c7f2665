"""Linking.

In: the files that the user named, and a Library to find the ones that they name in turn.
Out: every file once, each after those that it builds on, with its layer. There is exactly one game
among them, or else `game` is None and a diagnostic says why.
"""

from collections.abc import Sequence
from typing import Literal, Protocol

from attrs import frozen

from dsl import ast, limits
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake
from dsl.program import Layer
from dsl.source import Source
from dsl.syntax.parser import parse
from dsl.words import tr

HEADINGS = (ast.Game, ast.Expansion, ast.ScenarioFile)


@frozen
class Reference:
    """What the file `origin` asks for: a game or an expansion by name, or a file by its path."""

    origin: str
    sort: Literal["name", "path"]
    text: str


class Library(Protocol):
    def find(self, reference: Reference, span: Span) -> Source:
        """Raises Mistake, at `span`, if there is no such file or it cannot be read."""
        ...


@frozen
class Part:
    file: ast.File
    layer: Layer


@frozen
class Linked:
    """`found` says which file each reference led to, so that a record can link without a disk."""

    game: ast.Game | None
    parts: tuple[Part, ...]
    found: dict[Reference, str]
    diagnostics: tuple[Diagnostic, ...]

    @property
    def player_counts(self) -> range:
        """As the game's heading gives them, within the limit."""
        if self.game is None:
            return range(0)
        most = min((self.game.most or self.game.fewest).value, limits.PLAYERS)
        return range(self.game.fewest.value, most + 1)

    @property
    def sources(self) -> dict[str, Source]:
        return {part.file.source.name: part.file.source for part in self.parts}


def link(roots: Sequence[Source], library: Library) -> Linked:
    linker = _Linker(library)
    for source in roots:
        linker.add(source, None, Span.start_of(source.name))
    game = linker.game if linker.complete else None
    return Linked(game, tuple(linker.parts), linker.found, tuple(linker.diagnostics))


class _Linker:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.game: ast.Game | None = None
        self.parts: list[Part] = []
        self.found: dict[Reference, str] = {}
        self.diagnostics: list[Diagnostic] = []
        self.open: list[str] = []
        self.seen: set[str] = set()
        # With a file missing, most names would be unknown, so checking does not go on.
        self.complete = True

    def add(self, source: Source, included_in: Layer | None, span: Span) -> None:
        if source.name in self.open:
            chain = " -> ".join([*self.open[self.open.index(source.name) :], source.name])
            self._report(
                "circular",
                tr("a file cannot include or build on itself: {chain}", chain=chain),
                span,
            )
        elif source.name not in self.seen:
            self.seen.add(source.name)
            self.open.append(source.name)
            self._add_new(source, included_in)
            self.open.pop()

    def _add_new(self, source: Source, included_in: Layer | None) -> None:
        file, faults = parse(source)
        self.diagnostics += faults
        headings = [each for each in file.declarations if isinstance(each, HEADINGS)]
        for extra in headings[included_in is None :]:
            message = tr("a file has one heading, and an included file has none")
            self._report("heading", message, extra.span)
        self._check_version(file, any(isinstance(each, ast.Game) for each in headings))
        layer = included_in
        if layer is None:
            layer = self._enter(file, headings[0] if headings else None)
        self.parts.append(Part(file, layer))
        for each in file.declarations:
            if isinstance(each, ast.Include):
                self._follow(each.path, layer)

    def _enter(self, file: ast.File, heading: ast.Node | None) -> Layer:
        if isinstance(heading, ast.Expansion | ast.ScenarioFile):
            self._follow(heading.base, None)
            return Layer.EXPANSION
        if isinstance(heading, ast.Game) and self.game is None:
            self.game = heading
            return Layer.RULEBOOK
        self.complete = False
        if isinstance(heading, ast.Game) and self.game:
            message = tr(
                '"{title}" cannot be combined with "{other}"',
                title=heading.title.text,
                other=self.game.title.text,
            )
            self._report(
                "two-games", message, heading.span, tr("an expansion fits only its own game")
            )
        elif not file.lost_words & {"game", "expansion", "scenarios"}:
            hint = tr('start it with: expansion "Name" of game_name, or: game "Name" for 2 players')
            span = Span.start_of(file.source.name)
            self._report("heading", tr("this file does not say what it is"), span, hint)
        return Layer.EXPANSION

    def _follow(self, target: ast.Name | ast.Text, included_in: Layer | None) -> None:
        sort: Literal["name", "path"] = "name" if isinstance(target, ast.Name) else "path"
        reference = Reference(target.span.file, sort, target.text)
        try:
            if len(self.seen) >= limits.FILES:
                message = tr("a game may have at most {limit} files", limit=limits.FILES)
                raise mistake("too-large", message, target.span)
            source = self.library.find(reference, target.span)
        except Mistake as error:
            self.complete = False
            self.diagnostics += [error.diagnostic] if error.diagnostic else []
            return
        self.found[reference] = source.name
        self.add(source, included_in, target.span)

    def _check_version(self, file: ast.File, required: bool) -> None:
        stated = [each for each in file.declarations if isinstance(each, ast.Language)]
        current = limits.LANGUAGE_VERSION
        if required and not stated and "language" not in file.lost_words:
            message = tr("a game states which version of the language it is written in")
            span = Span.start_of(file.source.name)
            self._report(
                "language-version",
                message,
                span,
                tr("start it with: language {current}", current=current),
            )
        for each in stated:
            if each.version.value != current:
                self.complete = False
                message = tr(
                    "this is language {version}; this Bulawa reads {current}",
                    version=each.version.value,
                    current=current,
                )
                hint = tr("a newer Bulawa may read it") if each.version.value > current else None
                self._report("language-version", message, each.span, hint)

    def _report(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        self.diagnostics.append(Diagnostic(code, message, span, hint))
