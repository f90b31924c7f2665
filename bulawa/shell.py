"""Commands for a user to copy."""

import re
from pathlib import Path


def command_line(*words: str | Path) -> str:
    """Double quotes mean the same to every common shell."""
    texts = map(str, ("bulawa", *words))
    return " ".join(each if re.fullmatch(r"[\w./:-]+", each) else f'"{each}"' for each in texts)
