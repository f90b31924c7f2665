"""Writes a file whole or not at all."""

import errno
import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from bulawa.errors import BulawaError
from dsl.words import tr

# On Windows a virus scanner, the indexer or OneDrive holds each new file for a moment.
_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4)


def save(path: Path, data: bytes) -> None:
    """Follows a link, and keeps the permissions of a file that exists. Raises BulawaError."""
    try:
        _replace(Path(os.path.realpath(path)), data)
    except PermissionError:
        message = tr(
            "cannot write {file}: it is read-only, or open in another program that must close it",
            file=path,
        )
        raise BulawaError(message) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BulawaError(tr("cannot write {file}: {reason}", file=path, reason=reason)) from None


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        raise ValueError(tr("it is not an ordinary file"))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES)
    draft = path.with_name(f".bulawa-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        _rename(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _rename(draft: Path, path: Path) -> None:
    for seconds in _PAUSES_SECONDS:
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(seconds)
    return os.replace(draft, path)
