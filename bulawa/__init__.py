"""Bulawa: load a tabletop game from its rule files, and play it. See docs/python.md.

Each name is imported when it is first used, so that a process that only plays compiled rules, as a
worker of `simulate` does, never loads the compiler.
"""

import importlib
import typing

if typing.TYPE_CHECKING:
    from bulawa import adapters, records
    from bulawa.bots import Bot, bot
    from bulawa.errors import BulawaError, IllegalMove, RuleFault, RulesError, SettingError
    from bulawa.game import Game, load
    from bulawa.moves import Move
    from bulawa.problems import Diagnostic
    from bulawa.state import State

__version__ = "0.1.0"

__all__ = [
    "Bot",
    "BulawaError",
    "Diagnostic",
    "Game",
    "IllegalMove",
    "Move",
    "RuleFault",
    "RulesError",
    "SettingError",
    "State",
    "adapters",
    "bot",
    "load",
    "records",
]

_NAMES_BY_MODULE = {
    "bots": ("Bot", "bot"),
    "errors": ("BulawaError", "IllegalMove", "RuleFault", "RulesError", "SettingError"),
    "game": ("Game", "load"),
    "moves": ("Move",),
    "problems": ("Diagnostic",),
    "state": ("State",),
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


# Hidden from type checkers, which would otherwise take any misspelt name for one of these.
if not typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("adapters", "records"):
            return importlib.import_module(f"bulawa.{name}")
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"bulawa.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'bulawa' has no attribute {name!r}")
