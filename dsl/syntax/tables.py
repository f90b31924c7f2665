"""The parse tables that Lark makes from the grammar, as plain data that is quick to load again."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

# Part of a kept file's name, to be raised when Tables or Production change.
_LAYOUT = 1


class Production(NamedTuple):
    """One alternative of a rule. It builds `name`, unless it `passes` a lone child through.

    Each of its `children` is the position of a symbol, or None for an optional part that is absent.
    The symbols at the positions in `repeats` are lists of children.
    """

    origin: str
    length: int
    name: str
    passes: bool
    children: list[int | None]
    repeats: list[int]


class Tables(NamedTuple):
    """A state gives, for a symbol, the next state; or `~n`, to reduce by production n."""

    states: list[dict[str, int]]
    productions: list[Production]
    start: int
    end: int
    spelling: dict[str, str]


def tables_for(grammar: str, folder: Path | None) -> Tables:
    """They are kept in `folder` if it can be written. A damaged file is made anew."""
    if folder is None:
        return _made(grammar)
    path = folder / f"grammar-{_LAYOUT}-{zlib.crc32(grammar.encode()):08x}.tables"
    with suppress(OSError, zlib.error):
        states, productions, *rest = json.loads(zlib.decompress(path.read_bytes()))
        return Tables(states, [Production(*each) for each in productions], *rest)
    tables = _made(grammar)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    with suppress(OSError):
        draft.write_bytes(zlib.compress(json.dumps(tables).encode()))
        os.replace(draft, path)
    return tables


def _made(grammar: str) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic")
    parser: Any = lark.parse_interactive("").parser_state.parse_conf
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    states = [
        {
            str(symbol): argument if action is Shift else ~numbers[argument]
            for symbol, (action, argument) in parser.states[state].items()
        }
        for state in range(len(parser.states))
    ]
    spelling = {each.name: each.pattern.value for each in lark.terminals}
    productions = [_production(rule) for rule in lark.rules]
    return Tables(states, productions, parser.start_state, parser.end_state, spelling)


def _production(rule: Any) -> Production:
    options, symbols = rule.options, enumerate(rule.expansion)
    children: list[int | None] = []
    repeats = []
    for is_absent in options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            children.append(None)
            continue
        position, symbol = next(symbols)
        if options.keep_all_tokens or not (symbol.is_term and symbol.filter_out):
            children.append(position)
        if not symbol.is_term and symbol.name.startswith("_"):
            repeats.append(position)
    origin = str(rule.origin.name)
    name = str(rule.alias or options.template_source or origin)
    passes = options.expand1 and not rule.alias
    return Production(origin, len(rule.expansion), name, passes, children, repeats)
