"""Loads the Lark grammar, and answers what its parser can take next."""

from functools import cache, lru_cache
from pathlib import Path

from dsl.syntax.tables import Tables, tables_for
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
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.start: Stack = (tables.start,)
        # Most lines start as some earlier line did.
        self.after = lru_cache(maxsize=50_000)(self._after)
        self.spelling = {**tables.spelling, "_FROM": "from"}
        # For each first word, the keywords that start with it, longest first.
        self.keywords: dict[str, list[tuple[list[str], str]]] = {}
        for terminal, text in sorted(self.spelling.items(), key=lambda pair: -len(pair[1])):
            words = [plain_form(word) for word in text.split()]
            self.keywords.setdefault(words[0], []).append((words, terminal))

    def _after(self, stack: Stack, terminal: str) -> Stack | None:
        """The parser's stack once it has taken `terminal`, or None if it cannot take it."""
        states, productions = self.tables.states, self.tables.productions
        while (action := states[stack[-1]].get(terminal)) is not None:
            if action >= 0:
                return (*stack, action)
            production = productions[~action]
            stack = stack[: len(stack) - production.length]
            stack += (states[stack[-1]][production.origin],)
        return None

    def expected(self, stack: Stack) -> set[str]:
        names = (
            name for name in self.tables.states[stack[-1]] if name.isupper() and name != "$END"
        )
        return {name for name in names if self.after(stack, name)}


@cache
def grammar() -> Grammar:
    return Grammar(tables_for(PATH.read_text(encoding="utf-8"), _table_folder))
