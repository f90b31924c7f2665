"""Waits for files to change. It polls, which works on every system and on network drives."""

import time
from collections.abc import Iterable
from pathlib import Path

_PAUSE_SECONDS = 0.25

Stamps = dict[Path, tuple[int, int] | None]


def stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def wait_for_change(before: Stamps) -> None:
    """Returns once a file differs from `before` and has stopped changing, since a spreadsheet
    saves in several steps."""
    earlier = before
    while True:
        time.sleep(_PAUSE_SECONDS)
        now = _stamps(before)
        if now == earlier != before:
            return
        earlier = now


def _stamps(paths: Iterable[Path]) -> Stamps:
    return {path: stamp(path) for path in paths}
