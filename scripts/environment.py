"""Makes the checkout's virtual environment on first use, and runs Python in it."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def requirements(extras: list[str]) -> list[str]:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    optional = project["optional-dependencies"]
    return project["dependencies"] + [each for extra in extras for each in optional[extra]]


def prepare(extras: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Bulawa needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    wanted = requirements(extras)
    stamp = FOLDER / f"installed-{hashlib.sha256(repr(wanted).encode()).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing what Bulawa needs into .venv (only this once)...", file=sys.stderr)
    try:
        if not (PYTHON.exists() and any(FOLDER.glob("installed-*"))):
            venv.create(FOLDER, clear=True, with_pip=True)
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", *wanted]
        subprocess.run([PYTHON, *install], check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("The installation failed (see above). Check the connection, and run this again.")
    stamp.touch()


def run(extras: list[str], arguments: list[str], folder: "Path | None" = None) -> int:
    """Runs the checkout's own code, whichever folder the user is in."""
    prepare(extras)
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": paths}
    command = [str(PYTHON), "-P", *arguments]
    if folder:
        os.chdir(folder)
    if os.name != "nt":
        os.execve(PYTHON, command, environment)
    # Windows cannot replace a process. Ctrl-C reaches both, and is the child's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.run(command, env=environment).returncode
