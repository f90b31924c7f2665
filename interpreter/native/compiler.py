"""Builds C into a library, and keeps the result in a cache.

A library's name has the digest of its source and that of its own bytes. So damage is seen before
anything is loaded, and no file is ever written in place, or over one that another process uses.
"""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from dsl.words import tr

OPTIMISED = ("-O3",)
# A bot's sums have to round as Python's do, and no unchecked sum may be undefined.
_FLAGS = ("-std=gnu11", "-shared", "-w", "-fwrapv", "-ffp-contract=off", "-fno-math-errno")
_POSIX_FLAGS = ("-fPIC", "-fvisibility=hidden", "-U_FORTIFY_SOURCE", "-lm")
_SUFFIX = ".dll" if sys.platform == "win32" else ".so"
_SECONDS = 600
_MOST_KEPT = 200


class Unavailable(Exception):
    """No library could be built. The message says why, and how to get one."""


@frozen
class Library:
    """`notices` tell of whatever went wrong on the way to it."""

    handle: ctypes.CDLL
    path: Path
    notices: tuple[str, ...]


def compilers() -> Iterator[list[str]]:
    """The commands to try, best first. `CC` names the system's compiler, as it does for make."""
    named = os.environ.get("CC", "").strip()
    if named:
        found = shutil.which(named)
        yield [os.path.abspath(found)] if found else named.split()
    elif found := next(filter(None, map(_on_path, ("cc", "gcc", "clang"))), None):
        yield [found]
    if importlib.util.find_spec("ziglang"):
        # Without these, zig builds for this very processor, and stops at the least overflow.
        yield [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline", "-fno-sanitize=undefined"]


def _on_path(name: str) -> str | None:
    """Not in the current folder, where Windows looks first: that may be a stranger's expansion."""
    # A Windows program's name has an ending, which `which` adds to a path only from Python 3.12.
    name += ".exe" if sys.platform == "win32" else ""
    paths = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next(filter(None, map(shutil.which, paths)), None)


def load(source: str, cache: Path, options: Sequence[str] = OPTIMISED) -> Library:
    """Raises Unavailable."""
    flags = [*_FLAGS, *options, *(() if sys.platform == "win32" else _POSIX_FLAGS)]
    key = _digest(" ".join([sysconfig.get_platform(), *flags, source]).encode())
    notices = []
    for path in _cached(cache, key):
        with suppress(OSError):
            if path.stem == f"{key}-{_digest(path.read_bytes())}":
                library = Library(ctypes.CDLL(str(path)), path, ())
                with suppress(OSError):
                    path.touch()
                return library
        notices = [
            tr("the compiled rules in {folder} were damaged, and are built again", folder=cache)
        ]
        with suppress(OSError):
            path.unlink()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        workshop = tempfile.TemporaryDirectory(dir=cache, ignore_cleanup_errors=True)
        folder = cache
    except OSError:
        notices.append(tr("cannot write to {folder}, so compiled rules are not kept", folder=cache))
        workshop = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(workshop.name)
    with workshop:
        for command in compilers():
            try:
                path = _install(_build(command, flags, source, Path(workshop.name)), folder, key)
                library = Library(_open(path), path, tuple(notices))
            except (OSError, subprocess.SubprocessError) as error:
                notices.append(_failure(command, error))
            else:
                _prune(folder)
                return library
    remedy = tr(
        "For the fast engine, install the extra `native`, which is a C compiler: {command}",
        command=subprocess.list2cmdline([_python(), "-m", "pip", "install", "ziglang"]),
    )
    raise Unavailable(f"{'; '.join(notices) or tr('no C compiler was found')}. {remedy}")


def _python() -> str:
    """By its bare name if that finds it, since PowerShell does not run a path in quotes."""
    return "python" if _on_path("python") == sys.executable else sys.executable


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _cached(cache: Path, prefix: str) -> list[Path]:
    try:
        return sorted(cache.glob(f"{prefix}*{_SUFFIX}"))
    except OSError:
        return []


def _build(command: Sequence[str], flags: Sequence[str], source: str, folder: Path) -> Path:
    (folder / "game.c").write_text(source, encoding="utf-8")
    subprocess.run(
        [*command, "game.c", "-o", f"game{_SUFFIX}", *flags],
        cwd=folder,
        check=True,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_SECONDS,
    )
    return folder / f"game{_SUFFIX}"


def _install(built: Path, folder: Path, key: str) -> Path:
    path = folder / f"{key}-{_digest(built.read_bytes())}{_SUFFIX}"
    try:
        built.replace(path)
    except PermissionError:
        # Windows does not replace a library that another process has just built and loaded.
        if not path.exists():
            raise
    return path


def _open(path: Path) -> ctypes.CDLL:
    """A library that does not load, such as one for another processor, is not kept."""
    try:
        return ctypes.CDLL(str(path))
    except OSError:
        path.unlink()
        raise


def _failure(command: Sequence[str], error: Exception) -> str:
    lines = (getattr(error, "stderr", None) or b"").decode(errors="replace").splitlines()
    telling = [line for line in lines if "error" in line] or lines or [_summary(error)]
    name = "ziglang" if "ziglang" in command else Path(command[0]).name
    return tr("the C compiler {name} failed: {reason}", name=name, reason=telling[0][:200].strip())


def _summary(error: Exception) -> str:
    if isinstance(error, subprocess.CalledProcessError):
        return tr("it stopped with the status {status}", status=error.returncode)
    if isinstance(error, subprocess.TimeoutExpired):
        return tr("it had not finished after {seconds} seconds", seconds=_SECONDS)
    return str(error)


def _prune(cache: Path) -> None:
    """Each edit of a card makes a new library. Those that were used longest ago are dropped."""
    with suppress(OSError):
        for path in sorted(_cached(cache, ""), key=os.path.getmtime)[:-_MOST_KEPT]:
            # Windows does not delete one that is loaded.
            with suppress(PermissionError):
                path.unlink()
