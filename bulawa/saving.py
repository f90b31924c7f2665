"""Writes a file whole or not at all."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from bulawa.errors import BulawaError
from dsl.words import tr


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
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
