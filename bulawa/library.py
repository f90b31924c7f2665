"""Finds rule files: bundled ones by name, and any other by its path."""

import os
from pathlib import Path

from dsl import limits
from dsl.diagnostics import Mistake, Span, mistake, nearest
from dsl.link import Reference
from dsl.source import Source, decode

SUFFIX = ".rules"
SCENARIOS = ".scenarios" + SUFFIX

# An installed copy has the games inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
GAMES = _PACKAGE / "games" if (_PACKAGE / "games").is_dir() else _PACKAGE.parent / "games"
_BUNDLED_FOLDERS = (".", "classics", "expansions")


def bundled() -> dict[str, Path]:
    """The bundled games and expansions, by name."""
    paths = (
        path for each in _BUNDLED_FOLDERS for path in sorted((GAMES / each).glob("*" + SUFFIX))
    )
    return {path.stem: path for path in paths if not path.name.endswith(SCENARIOS)}


def scenario_files(path: Path) -> list[Path]:
    """For `name.rules`: `name.scenarios.rules`, and each `*.scenarios.rules` under `name/`."""
    beside, folder = path.with_name(path.stem + SCENARIOS), path.with_suffix("")
    inside = sorted(folder.rglob("*" + SCENARIOS)) if folder.is_dir() else []
    return [beside, *inside] if beside.is_file() else inside


class Shelf:
    """A dsl.link.Library on the disk. It reads each file once, however it is reached."""

    def __init__(self) -> None:
        self.paths: dict[str, Path] = {}
        self._sources: dict[Path, Source] = {}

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
            guess = nearest(text, known)
            hint = f"did you mean {guess}?" if guess else f"bundled: {', '.join(known)}"
            message = f"there is no file or bundled game called {text}"
            raise mistake("unreadable", message, Span.start_of(text), hint)
        return self.read(path, Span.start_of(text))

    def read(self, path: Path, span: Span) -> Source:
        try:
            real = path.resolve()
            if real not in self._sources:
                if real.exists() and not real.is_file():
                    raise mistake("unreadable", f"{path} is not a file", span)
                with real.open("rb") as file:
                    data = file.read(limits.FILE_BYTES + 1)
                name = self._name(path, real)
                self._sources[real] = Source(name, decode(name, data))
                self.paths[name] = real
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise mistake("unreadable", f"cannot read {path}: {reason}", span) from None
        return self._sources[real]

    def _name(self, path: Path, real: Path) -> str:
        """A bundled file is named from its folder, so that records hold no path of a machine."""
        name = Path(os.path.normpath(path)).as_posix()
        if real.is_relative_to(GAMES) and path.is_absolute():
            name = real.relative_to(GAMES.parent).as_posix()
        return real.as_posix() if name in self.paths else name

    def find(self, reference: Reference, span: Span) -> Source:
        """A name is looked for among the files already read, near the file that asks, and then
        among the bundled ones, so that a copy of a game's folder uses the copy."""
        origin = self.paths.get(reference.origin, Path(reference.origin))
        folder = origin.parent if origin.is_relative_to(GAMES) else Path(reference.origin).parent
        try:
            if reference.sort == "name":
                return self.read(self._named(reference.text, folder, origin, span), span)
            if not reference.text.endswith(SUFFIX):
                raise mistake("unknown-file", f"the name of a rule file ends in {SUFFIX}", span)
            return self.read(folder / reference.text.replace("\\", "/"), span)
        except Mistake as error:
            if error.diagnostic and error.diagnostic.code == "unreadable":
                raise mistake("unknown-file", error.diagnostic.message, span) from None
            raise

    def _named(self, name: str, folder: Path, origin: Path, span: Span) -> Path:
        loaded = [path for path in self._sources if path.name == name + SUFFIX]
        nearby = [
            Path(os.path.normpath(folder / up / (name + SUFFIX))) for up in (".", "..", "../..")
        ]
        known = bundled()
        for path in (*loaded, *nearby, *([known[name]] if name in known else [])):
            if os.path.isfile(path) and (path.resolve() != origin or name not in known):
                return path
        guess = nearest(name, known)
        hint = f"did you mean {guess}?" if guess else f"put {name}{SUFFIX} beside this file"
        raise mistake("unknown-game", f"there is no game or expansion called {name}", span, hint)
