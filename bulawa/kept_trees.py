"""Keeps the syntax trees of the bundled files on disk. Every command needs them, and a phrasebook
takes five times as long to parse as to load."""

import hashlib
import io
import pickle
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import fields, frozen, has

from bulawa.errors import BulawaError
from bulawa.library import GAMES
from bulawa.saving import save
from dsl import ast, limits
from dsl.source import Source
from dsl.syntax import grammar


class _Pickler(pickle.Pickler):
    def reducer_override(self, node: Any) -> Any:
        """Nodes are loaded twice as fast by their constructors as from attrs' own pickles."""
        if not has(type(node)):
            return NotImplemented
        given = (each.name for each in fields(type(node)) if not each.kw_only)
        return type(node), tuple(getattr(node, name) for name in given)


@frozen(slots=False)
class KeptTrees:
    """One file for each rule file. It starts with a digest of the rest, and of all that the tree
    was made from, so one that is stale or damaged is never loaded."""

    folder: Path

    @cached_property
    def _parser(self) -> bytes:
        package = Path(limits.__file__).parent
        code = (path for each in (".", "ast", "syntax") for path in (package / each).glob("*.py"))
        return hashlib.sha256(
            b"".join(map(Path.read_bytes, [grammar.PATH, *sorted(code), Path(__file__)]))
        ).digest()

    def _path(self, source: Source) -> Path | None:
        if source.is_sheet or not source.name.startswith(GAMES.name + "/"):
            return None
        # Two installed copies may differ, and must not keep replacing each other's trees.
        place = bytes(GAMES.parent / source.name)
        return self.folder / f"{hashlib.sha256(place).hexdigest()[:24]}.tree"

    def _digest(self, source: Source, data: bytes) -> bytes:
        return hashlib.sha256(self._parser + source.text.encode(errors="replace") + data).digest()

    def get(self, source: Source) -> ast.File | None:
        with suppress(OSError):
            if path := self._path(source):
                digest, data = (whole := path.read_bytes())[:32], whole[32:]
                if digest == self._digest(source, data):
                    declarations, senses = pickle.loads(data)
                    return ast.File(source, declarations, senses, frozenset())
        return None

    def put(self, file: ast.File) -> None:
        with suppress(OSError, BulawaError):
            if path := self._path(file.source):
                _Pickler(written := io.BytesIO()).dump((file.declarations, file.senses))
                data = written.getvalue()
                self.folder.mkdir(exist_ok=True)
                save(path, self._digest(file.source, data) + data)
