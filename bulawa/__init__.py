"""Bulawa: load a tabletop game from its rule files, and play it. See docs/python.md."""

from bulawa import adapters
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
]
