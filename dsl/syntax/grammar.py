"""Loads the Lark grammar, and answers what its parser can take next."""

import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift
from lark.parsers.lalr_interactive_parser import InteractiveParser

from dsl.syntax.tokens import plain_form

# An installed copy has the grammar inside the package; a checkout has it beside the package.
_PACKAGE = Path(__file__).parent.parent
_FOLDER = _PACKAGE / "grammar" if (_PACKAGE / "grammar").is_dir() else _PACKAGE.parent / "grammar"
PATH = _FOLDER / "rules.lark"

Stack = tuple[int, ...]  # the parser's states

_table_folder: Path | None = None


def keep_tables_in(folder: Path) -> None:
    """Names a folder for the parse tables, which take longer to build than a game to check."""
    global _table_folder
    _table_folder = folder


class Grammar:
    def __init__(self, lark: Lark) -> None:
        self._lark = lark
        state = self.begin().parser_state
        self._states: Any = state.parse_conf.states
        self.start: Stack = tuple(state.state_stack)
        # Most lines start as some earlier line did.
        self.after = lru_cache(maxsize=50_000)(self._after)
        self.spelling = {each.name: each.pattern.value for each in lark.terminals}
        self.spelling["_FROM"] = "from"
        # For each first word, the keywords that start with it, longest first.
        self.keywords: dict[str, list[tuple[list[str], str]]] = {}
        for terminal, text in sorted(self.spelling.items(), key=lambda pair: -len(pair[1])):
            words = [plain_form(word) for word in text.split()]
            self.keywords.setdefault(words[0], []).append((words, terminal))

    def begin(self) -> InteractiveParser:
        return self._lark.parse_interactive("")

    def _after(self, stack: Stack, terminal: str) -> Stack | None:
        """The parser's stack once it has taken `terminal`, or None if it cannot take it."""
        if terminal not in self._states[stack[-1]]:
            return None
        result = list(stack)
        while step := self._states[result[-1]].get(terminal):
            action, argument = step
            if action is Shift:
                return (*result, argument)
            del result[len(result) - len(argument.expansion) :]
            result.append(self._states[result[-1]][argument.origin.name][1])
        return None

    def expected(self, stack: Stack) -> set[str]:
        names = (name for name in self._states[stack[-1]] if name.isupper() and name != "$END")
        return {name for name in names if self.after(stack, name)}


@cache
def grammar() -> Grammar:
    text = PATH.read_text(encoding="utf-8")
    options: dict[str, Any] = {"parser": "lalr", "lexer": "basic", "propagate_positions": True}
    name = f"grammar-{zlib.crc32(text.encode()):08x}.cache"
    try:
        return Grammar(
            Lark(text, cache=str(_table_folder / name) if _table_folder else False, **options)
        )
    except OSError:
        return Grammar(Lark(text, **options))
