"""The files that are open in the editor, and what is known of their games."""

import os
from pathlib import Path
from urllib.parse import quote, urlparse

from pygls import uris
from pygls.workspace import PositionCodec

from bulawa.editor.analysis import Analysis, root_of
from bulawa.editor.positions import Positions
from bulawa.library import SUFFIX
from dsl import ast, limits
from dsl.diagnostics import Mistake
from dsl.source import decode


def path_of(uri: str) -> Path:
    """A buffer that was never saved is taken to lie in the current folder."""
    path = uris.to_fs_path(uri) if urlparse(uri).scheme == "file" else None
    return Path(os.path.realpath(path or quote(uri, safe="") + SUFFIX))


class Workspace:
    def __init__(self) -> None:
        self.codec = PositionCodec()
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        self._uris: dict[Path, str] = {}
        self._roots: dict[Path, Path] = {}
        self._analyses: dict[Path, Analysis] = {}

    def change(self, uri: str, text: str, version: int) -> Path:
        path = path_of(uri)
        self.texts[path], self.versions[path], self._uris[path] = text, version, uri
        self._roots.clear()
        # A game that lacks a file may have found it now.
        self._analyses = {
            root: each
            for root, each in self._analyses.items()
            if each.linked.game and path not in each.paths.values()
        }
        return path

    def close(self, uri: str) -> None:
        path = path_of(uri)
        for known in (self.texts, self.versions):
            known.pop(path, None)
        self.forget()

    def forget(self) -> None:
        """Something may have changed on the disk."""
        self._roots.clear()
        self._analyses.clear()

    def root_of(self, path: Path) -> Path:
        if path not in self._roots:
            self._roots[path] = root_of(path, self.texts)
        return self._roots[path]

    def analysis_of(self, path: Path) -> Analysis:
        root = self.root_of(path)
        if root not in self._analyses:
            self._analyses[root] = Analysis(root, dict(self.texts))
        return self._analyses[root]

    def file_of(self, path: Path) -> ast.File | None:
        return self.analysis_of(path).file_at(path) if path in self.texts else None

    def uri_of(self, path: Path) -> str:
        """As the editor spelt it, which on Windows or through a link is not as we would."""
        return self._uris.get(path) or path.as_uri()

    def positions_in(self, path: Path) -> Positions:
        return Positions(self.texts[path] if path in self.texts else _on_disk(path), self.codec)


def _on_disk(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(path.name, file.read(limits.FILE_BYTES + 1)).removeprefix("\ufeff")
    except (OSError, Mistake):
        return ""
