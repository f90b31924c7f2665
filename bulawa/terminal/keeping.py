"""Where a game in the terminal is saved."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from bulawa import records
from bulawa.errors import BulawaError
from bulawa.records.files import rewrite
from dsl.diagnostics import fold


class Keeper:
    """`path` is the file that the game is kept in, once it has one."""

    def __init__(self, path: Path | None) -> None:
        self.path = path

    def keep(self, record: records.Record) -> Path:
        """Saves to the game's own file, or to a new one here. Raises BulawaError."""
        return self._adopt(self.path or _unused(Path(), record), record)

    def rescue(self, record: records.Record) -> tuple[Path, BulawaError | None]:
        """Saves wherever that can be done. The error is why it was not where expected."""
        try:
            return self.keep(record), None
        except BulawaError as error:
            with suppress(BulawaError):
                return self._adopt(_unused(Path(), record), record), error
            with suppress(BulawaError, OSError):
                folder = user_data_path("bulawa", ensure_exists=True)
                return self._adopt(_unused(folder, record), record), error
            raise

    def _adopt(self, path: Path, record: records.Record) -> Path:
        rewrite(path, record)
        self.path = path
        return path


def _unused(folder: Path, record: records.Record) -> Path:
    words = re.findall("[a-z0-9]{2,}", fold(record.title.partition(":")[0]))
    stem = "-".join(words[:3] if len("".join(words[:2])) < 10 else words[:2])[:40] or "game"
    paths = (folder / f"{stem}-{number}.json" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
