"""Finds the pictures that cards and layouts name, and lets through only their own."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from attrs import frozen

from dsl.diagnostics import Diagnostic, Span
from dsl.words import tr

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
BYTES = 20_000_000
PIXELS = 40_000_000

# By its first bytes, since a picture's name often lies.
_FORMATS = {
    "png": re.compile(b"\x89PNG"),
    "jpg": re.compile(b"\xff\xd8"),
    "gif": re.compile(b"GIF8"),
    "webp": re.compile(b"RIFF....WEBP", re.DOTALL),
    "svg": re.compile(b".{0,2000}?<svg", re.DOTALL),
}


@frozen
class Picture:
    """`written` is how its card names it."""

    path: Path
    written: str
    span: Span


class Album:
    """`pictures` are by a name made from their contents, which is all that Typst is told."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self.pictures: dict[str, Picture] = {}
        self.warnings: list[Diagnostic] = []
        self._paths = paths
        self._found: dict[tuple[str, str], str | None] = {}

    def find(self, written: str, span: Span) -> str | None:
        """The name of the picture that a file names at `span`. If there is none, it warns."""
        key = (span.file, written)
        if key not in self._found:
            try:
                self._found[key] = self._add(written, span)
            except (OSError, RuntimeError, ValueError) as error:
                reason = str(error) if type(error) is _Unfit else tr("it cannot be read")
                self.warn(written, span, reason)
                self._found[key] = None
        return self._found[key]

    def warn(self, written: str, span: Span, reason: str) -> None:
        message = tr("the picture {file} is left out: {reason}", file=written, reason=reason)
        self.warnings.append(Diagnostic("bad-picture", message, span, severity="warning"))

    def _add(self, written: str, span: Span) -> str:
        folder = self._paths[span.file].parent
        outside = _Unfit(tr("it must be in the folder of the file that names it, or below"))
        # Asked before the disk is, since Windows would go to the network for \\host\share.
        if PureWindowsPath(written).anchor:
            raise outside
        path = (folder / written.replace("\\", "/")).resolve()
        if not path.is_relative_to(folder):
            raise outside
        if not path.is_file():
            raise _Unfit(tr("there is no such file"))
        with path.open("rb") as file:
            data = file.read(BYTES + 1)
        form = next((name for name, start in _FORMATS.items() if start.match(data)), None)
        if form is None:
            raise _Unfit(tr("it is not a PNG, JPEG, GIF, WebP or SVG picture"))
        pixels = int.from_bytes(data[16:20]) * int.from_bytes(data[20:24]) if form == "png" else 0
        if len(data) > BYTES or pixels > PIXELS:
            raise _Unfit(
                tr(
                    "it is over the limit of {size} bytes or {pixels} pixels",
                    size=BYTES,
                    pixels=PIXELS,
                )
            )
        name = f"{hashlib.sha256(data).hexdigest()[:24]}.{form}"
        self.pictures.setdefault(name, Picture(path, written, span))
        return name


class _Unfit(ValueError):
    pass
