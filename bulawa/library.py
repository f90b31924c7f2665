"""Finds rule files and card sheets: bundled ones by name, and any other by its path."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from bulawa import sheets
from bulawa.opening import open_shared
from bulawa.watching import Stamps, stamp
from dsl import limits
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake, nearest, suggestion
from dsl.link import Linked, Reference, link
from dsl.program import Layer
from dsl.source import Source, decode
from dsl.words import tr

SUFFIX = ".rules"
SCENARIOS = ".scenarios" + SUFFIX

# An installed copy has the games inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
GAMES = _PACKAGE / "games" if (_PACKAGE / "games").is_dir() else _PACKAGE.parent / "games"
_BUNDLED_FOLDERS = (".", "classics", "expansions")
# Merely to ask about such a path makes Windows sign in to the machine that it names.
_NETWORK_PATH = re.compile(r"/(\?\?)?/")


def bundled() -> dict[str, Path]:
    """The bundled games and expansions, by name."""
    paths = (
        path for each in _BUNDLED_FOLDERS for path in sorted((GAMES / each).glob("*" + SUFFIX))
    )
    return {path.stem: path for path in paths if not path.name.endswith(SCENARIOS)}


def scenario_files(path: Path) -> list[Path]:
    """For `name.rules` or `name.csv`: `name.scenarios.rules`, and each `*.scenarios.rules` under
    `name/`."""
    beside, folder = path.with_name(path.stem + SCENARIOS), path.with_suffix("")
    inside = sorted(folder.rglob("*" + SCENARIOS)) if folder.is_dir() else []
    return [beside, *inside] if beside.is_file() else inside


def is_sheet(name: str | os.PathLike[str]) -> bool:
    return os.fspath(name).lower().endswith(sheets.SUFFIXES + sheets.OTHER_SPREADSHEETS)


def _misnamed(path: Path) -> str | None:
    """Windows hides the endings of names, so an editor may add or change one unnoticed."""
    if os.path.isfile(f"{path}.txt"):
        return tr("it was saved as {file}; rename it, without the .txt", file=f"{path.name}.txt")
    stems = (str(path), os.path.splitext(path)[0]) if is_sheet(path) else (str(path),)
    others = (stem + each for stem in stems for each in (SUFFIX, *sheets.SUFFIXES))
    found = next(filter(os.path.isfile, others), None)
    return found and tr("did you mean {guess}?", guess=found)


class Shelf:
    """A dsl.link.Library on the disk. It reads each file once, however it is reached.

    `unsaved` has, by resolved path, contents that take the place of what the disk has or lacks.
    `stamps` says how each path that it tried stood just before, for those who watch for changes.
    """

    def __init__(self, unsaved: Mapping[Path, str | bytes] | None = None) -> None:
        self._unsaved = unsaved or {}
        self.paths: dict[str, Path] = {}
        self.stamps: Stamps = {}
        self._sources: dict[Path, Source] = {}
        # The files in whose words a sheet is written, and what reading each sheet has found.
        self._context: list[Source] = []
        self._remarks: dict[str, tuple[Diagnostic, ...]] = {}
        self._being_read: set[Path] = set()

    def link(self, names: Sequence[str | os.PathLike[str]]) -> Linked:
        """Sheets are read last, so that they know the keywords of every rule file named."""
        opened: dict[int, Source] = {}
        faults: list[Diagnostic] = []
        self._context = []
        for index, name in sorted(enumerate(names), key=lambda each: is_sheet(each[1])):
            if faults and is_sheet(name) and not self._context:
                break
            try:
                opened[index] = self.open(name)
            except Mistake as error:
                faults += [error.diagnostic] if error.diagnostic else []
                continue
            if any(map(is_sheet, names)):
                # A sheet that this file builds on is read now, before the file is its context.
                link([*self._context, opened[index]], self)
            self._context.append(opened[index])
        if faults:
            return Linked(None, (), {}, tuple(faults))
        linked = link([opened[index] for index in sorted(opened)], self)
        remarks = [each for name in linked.sources for each in self._remarks.get(name, ())]
        return evolve(linked, diagnostics=(*linked.diagnostics, *remarks))

    def open(self, game: str | os.PathLike[str]) -> Source:
        """What a user means by a GAME: a bundled name, or a path."""
        text = os.fspath(game)
        known = bundled()
        if isinstance(game, str) and text in known:
            return self.read(known[text], Span.start_of(text))
        path = Path(text)
        if not os.path.isfile(path) and os.path.isfile(text + SUFFIX):
            path = Path(text + SUFFIX)
        if not os.path.exists(path) and not path.suffix:
            self.stamps[Path(text + SUFFIX)] = None
            guess = nearest(text, known)
            found = [text + each for each in sheets.SUFFIXES if os.path.isfile(text + each)]
            hint = tr("bundled: {names}", names=", ".join(known))
            if found or guess:
                hint = tr("did you mean {guess}?", guess=found[0] if found else guess)
            message = tr("there is no file or bundled game called {name}", name=text)
            raise mistake("unreadable", message, Span.start_of(text), hint)
        return self.read(path, Span.start_of(text))

    def read(self, path: Path, span: Span) -> Source:
        self.stamps.setdefault(path, stamp(path))
        try:
            real = path.resolve()
            if real in self._sources:
                return self._sources[real]
            data = self._bytes(path, real, span)
        except PermissionError:
            message = tr(
                "cannot read {file}: another program holds it, or it is not yours", file=path
            )
            hint = tr("if it is open in Excel, close it there") if is_sheet(path) else None
            raise mistake("unreadable", message, span, hint) from None
        except FileNotFoundError:
            message = tr("there is no file {file}", file=path)
            raise mistake("unreadable", message, span, _misnamed(path)) from None
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or error
            message = tr("cannot read {file}: {reason}", file=path, reason=reason)
            raise mistake("unreadable", message, span) from None
        name = self._name(path, real)
        source = (
            self._sheet(name, real, data) if is_sheet(path) else Source(name, decode(name, data))
        )
        self._sources[real], self.paths[name] = source, real
        return source

    def _bytes(self, path: Path, real: Path, span: Span) -> bytes:
        if (given := self._unsaved.get(real)) is not None:
            return given.encode("utf-8-sig", "replace") if isinstance(given, str) else given
        if real.exists() and not real.is_file():
            raise mistake("unreadable", tr("{file} is not a file", file=path), span)
        with open_shared(real) as file:
            return file.read((sheets.WORKBOOK_BYTES if is_sheet(path) else limits.FILE_BYTES) + 1)

    def _sheet(self, name: str, path: Path, data: bytes) -> Source:
        from bulawa.sheets.convert import convert, likeness
        from bulawa.sheets.vocabulary import vocabulary_of

        start = Span.start_of(name)
        if path.suffix.lower() in sheets.OTHER_SPREADSHEETS:
            message = tr("a {suffix} file cannot be read", suffix=path.suffix)
            raise mistake("unreadable", message, start, tr("save it as .xlsx or as CSV UTF-8"))
        if path.name.startswith("~$"):
            message = tr("this is Excel's note that a workbook is open, not the workbook")
            raise mistake(
                "unreadable", message, start, tr("did you mean {guess}?", guess=path.name[2:])
            )
        if path in self._being_read:
            raise mistake("circular", tr("a game cannot include or build on its own sheet"), start)
        self._being_read.add(path)
        try:
            games = [x for x in map(vocabulary_of, self._games_for(path)) if x.base]
        finally:
            self._being_read.remove(path)
        if len(games) != 1:
            # Of two games that fit as well, the one beside the sheet is meant.
            scores = [
                (likeness(name, data, each), self.paths[each.base].parent == path.parent)
                for each in games
            ]
            best = max(scores, default=(0, False))
            if best[0] < 2 or scores.count(best) > 1:
                message = tr("its columns do not tell which game this sheet is for")
                hint = tr("name the game, and add: --with {file}", file=name)
                raise mistake("unknown-game", message, start, hint)
            games = [games[scores.index(best)]]
        converted = convert(name, data, games[0])
        self._remarks[name] = converted.diagnostics
        return converted.source

    def _games_for(self, sheet: Path) -> Iterator[Linked]:
        """The game that is being loaded; failing that, each one that is bundled or lies beside."""
        loading = link(self._context, self)
        if any(part.layer is Layer.RULEBOOK for part in loading.parts):
            yield loading
            return
        beside = sorted(sheet.parent.glob("*" + SUFFIX))[: limits.FILES]
        for path in {**bundled(), **{each.stem: each for each in beside}}.values():
            with suppress(Mistake):
                source = self.read(path, Span.start_of(path.name))
                if any(line.startswith("game ") for line in source.lines):
                    yield link([source], self)

    def _name(self, path: Path, real: Path) -> str:
        """A bundled file is named from its folder, so that records hold no path of a machine."""
        name = Path(os.path.normpath(path)).as_posix()
        if real.is_relative_to(GAMES) and path.is_absolute():
            name = real.relative_to(GAMES.parent).as_posix()
        return real.as_posix() if name in self.paths else name

    def find(self, reference: Reference, span: Span) -> Source:
        """A name is looked for among the files already read, near the file that asks, and then
        among the bundled ones, so that a copy of a game's folder uses the copy."""
        if reference.origin in self._remarks:
            return self._sources[self.paths[reference.text]]
        origin = self.paths.get(reference.origin, Path(reference.origin))
        folder = origin.parent if origin.is_relative_to(GAMES) else Path(reference.origin).parent
        try:
            if reference.sort == "name":
                return self.read(self._named(reference.text, folder, origin, span), span)
            if not (reference.text.endswith(SUFFIX) or is_sheet(reference.text)):
                message = tr("a rule file's name ends in .rules, and a sheet's in .csv or .xlsx")
                raise mistake("unknown-file", message, span)
            if _NETWORK_PATH.match(path := reference.text.replace("\\", "/")):
                message = tr("a rule file cannot name a network path")
                hint = tr("put {file} beside this file", file=path.rpartition("/")[2])
                raise mistake("unknown-file", message, span, hint)
            return self.read(folder / path, span)
        except Mistake as error:
            if (found := error.diagnostic) and found.code == "unreadable":
                raise mistake("unknown-file", found.message, span, found.hint) from None
            raise

    def _named(self, name: str, folder: Path, origin: Path, span: Span) -> Path:
        loaded = [path for path in self._sources if path.name == name + SUFFIX]
        nearby = [
            Path(os.path.normpath(folder / up / (name + SUFFIX))) for up in (".", "..", "../..")
        ]
        known = bundled()
        for path in (*loaded, *nearby, *([known[name]] if name in known else [])):
            exists = os.path.isfile(path) or Path(os.path.realpath(path)) in self._unsaved
            if exists and (path.resolve() != origin or name not in known):
                return path
        self.stamps.setdefault(nearby[0], stamp(nearby[0]))
        hint = suggestion(name, known) or tr("put {file} beside this file", file=name + SUFFIX)
        message = tr("there is no game or expansion called {name}", name=name)
        raise mistake("unknown-game", message, span, hint)
