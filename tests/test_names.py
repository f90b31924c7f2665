"""Any word can be a name anywhere, but for a closed set. So new syntax breaks no file."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from lark import Lark

from bulawa.building import build
from bulawa.library import Shelf
from dsl.check.driver import built_in_names
from dsl.diagnostics import Mistake
from dsl.link import link
from dsl.program import Settings
from dsl.source import Source
from dsl.syntax.grammar import PATH, grammar
from dsl.syntax.parser import parse
from dsl.syntax.reader import Reader
from dsl.syntax.reserved import PLACE_SLOTS, RESERVED
from dsl.syntax.tokens import plain_form, split_lines
from interpreter import scenarios

ROOT = Path(__file__).parent.parent
# Version 1 fixed both of these for good. If a test here fails, word the new syntax otherwise.
CLOSED = """and any are at choose chooses every has has_text have if in is it look looks may no not
nothing of or stop that there this where win wins yes you your"""
# A name and the word after it, where the two also read as words of the language, which win.
READ_AS_KEYWORDS = {
    *("one of", "top of", "bottom of", "nobody is to move"),
    *(f"{word} {sign}" for word in ("at", "least", "most") for sign in "-("),
}
PLAIN = {"NAME": "island", "INT": "1", "STRING": '"text"', "_CALL": "("}
AFTER_A_NAME = [
    (),
    *((each, "NAME") for each in ("OF", "AT", "IN", "MINUS")),
    ("_CALL", "NAME", "RPAR"),
]


@cache
def shortest_blocks():
    """For each alternative of the grammar, the terminals of the shortest block that uses it."""
    rules = Lark(PATH.read_text(encoding="utf-8"), parser="lalr", lexer="basic").rules
    rules = [(rule.origin.name, [each.name for each in rule.expansion]) for rule in rules]
    shortest = {each: (each,) for _, symbols in rules for each in symbols if each.isupper()}
    around = {"start": ((), ())}
    in_a_step = ("SETUP", "COLON", "_INDENT"), ("_DEDENT",)

    def spelt(symbols):
        return tuple(terminal for each in symbols for terminal in shortest[each])

    def weight(terminals):
        return len(terminals), -terminals.count("NAME")

    for _ in range(25):
        for origin, symbols in rules:
            if all(each in shortest for each in symbols):
                found = spelt(symbols)
                shortest[origin] = min(shortest.get(origin, found), found, key=weight)
    for _ in range(25):
        for origin, symbols in (each for each in rules if each[0] in around):
            for at, symbol in enumerate(symbols):
                before, after = around[origin]
                found = before + spelt(symbols[:at]), spelt(symbols[at + 1 :]) + after
                found = min(around.get(symbol, found), found, key=lambda e: len(e[0] + e[1]))
                around[symbol] = in_a_step if symbol == "statement" else found
    return sorted({around[each][0] + spelt(symbols) + around[each][1] for each, symbols in rules})


def stacks(terminals):
    """The parser's stack before each terminal, or None if it cannot take them all."""
    found = [grammar().start]
    for each in terminals:
        found.append(found[-1] and grammar().after(found[-1], each))
    return found[-1] and found


def positions():
    """Each place where a name can stand, with each way in which it can go on."""
    seen = set()
    for block in shortest_blocks():
        for at in (n for n, each in enumerate(block) if each == "NAME"):
            for rest in AFTER_A_NAME:
                longer = block[: at + 1] + rest + block[at + 1 :]
                # A kind has a capital letter, and a language is en or pl.
                if longer[at + 1] != "STRING" and (found := stacks(longer)):
                    if (key := (found[at][-1], longer[at - 1 : at + 4])) not in seen:
                        seen.add(key)
                        yield longer, at


@cache
def keywords_at(stack):
    spellings = (grammar().spelling.get(each, "") for each in grammar().expected(stack))
    return [[plain_form(word) for word in each.split()] for each in spellings]


def rivals(block, at):
    """The words that, in place of that name, might be read as a keyword or as a part of one."""
    for start, stack in list(enumerate(stacks(block)))[max(0, at - 4) : at + 1]:
        written = " ".join(grammar().spelling.get(each, "?") for each in block[start:at]).split()
        for keyword in keywords_at(stack):
            if keyword[: len(written)] == list(map(plain_form, written)):
                yield from filter(str.isalpha, keyword[len(written) : len(written) + 1])


def written(block, at, name):
    text, depth = "", 0
    for position, each in enumerate(block):
        depth += {"_INDENT": 1, "_DEDENT": -1}.get(each, 0)
        if each in ("_NL", "_INDENT", "_DEDENT"):
            text = text.rstrip() + "\n" + "  " * depth
        else:
            word = name if position == at else PLAIN.get(each) or grammar().spelling[each]
            text = (text.rstrip() if each == "_CALL" else text) + word + " "
    return text


def read(text):
    try:
        lines, _ = split_lines(Source("a.rules", text))
        return tuple(each.terminal for each in Reader(lines).read().lexemes)
    except Mistake:
        return None


def test_a_keyword_can_be_a_name_in_every_position():
    misread, tried = defaultdict(list), 0
    for block, at in positions():
        for name in set(rivals(block, at)) - (RESERVED - PLACE_SLOTS):
            tried += 1
            if read(text := written(block, at, name)) != block:
                following = PLAIN.get(block[at + 1]) or grammar().spelling.get(block[at + 1])
                misread[f"{name} {following}"].append(text)
    assert tried > 1_000
    assert {pair: texts[0] for pair, texts in misread.items() if pair not in READ_AS_KEYWORDS} == {}
    assert misread.keys() == READ_AS_KEYWORDS


def test_the_reserved_words_are_those_of_version_1_and_of_the_manual():
    manual = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    listed = re.search(r"cannot be names: `([^`]+)`", manual)[1]
    assert sorted(RESERVED) == CLOSED.split() == listed.split()


DECLARING = [
    "rule @ = 1",
    "rule worth(@: number) = 1",
    "step @: do nothing",
    "phase @(player): do nothing",
    "action @: do nothing",
    "keyword FLYING, @",
    "keyword @:\n  blank this",
    "kind Thing: @",
    "kind ^: size",
    "values ^: one, two",
    "values Sort: one, @",
    "place ^: row of 3",
    "place Spot: one, @",
    "option @: 1 to 2, usually 1",
    "option length: short, @",
    "each player has:\n  @: number",
    "each player has:\n  zone @",
    "setup: let @ = 1",
    "setup: pick @ from 1 to 6 at random",
    "setup: draw from pack to hand as @",
    "setup: create Thing in hand as @",
    "forbid attack(any @)",
    "seats red, @",
]


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_a_reserved_word_is_refused_where_it_is_declared(word):
    for line in DECLARING:
        text = line.replace("@", word).replace("^", word.capitalize())
        faults = parse(Source("a.rules", text))[1]
        column = max(max(each.find("@"), each.find("^")) for each in line.splitlines()) + 1
        assert [(each.code, each.span.column) for each in faults] == [("reserved", column)], text


GAME = """\
language 1
game "Names" for 2 players
place Square: grid of 2 by 2
place Space: row of 2
kind Thing: size = 1
the table has:
  zone board at each Square: in play
play: the game is drawn
rule seven(given: number, spot: Square) = 7
seats red, blue
"""
# For each sort of name, a declaration, what a scenario is given, and what must then hold.
SORTS = {
    "rule": ("rule @ = 7", "do nothing", "@ is 7 and seven of @ at a2 is 7"),
    "rule of a place": ("rule @(square) = 7", "do nothing", "@ of a2 is 7 and @ at a2 is 7"),
    "option": ("option @: 1 to 9, usually 7", "do nothing", "seven of @ at a2 is @"),
    "value": ("values Sort: other, @", "do nothing", "top of sorts is @"),
    "variable": ("the table has:\n  @: number", "gain 7 @", "@ is 7"),
    "variable of a player": (
        "each player has:\n  @: yes or no",
        "set @ of blue to yes",
        "blue is @ and red is not @ and blue has @",
    ),
    "player": (
        "the table has:\n  @: player",
        "set @ to blue\n  given as @: do nothing",
        "@ is blue",
    ),
    "zone": ("each player has:\n  zone @", "create Thing in @ of red as thing", "thing is in @"),
    "field": ("kind Other: @ = 7", "create Other in board at a2 as one", "@ of one is 7"),
    "step": ("step @ gives number: give 7", "let given = @", "given is 7"),
    "local": ("", "let @ = 7", "@ is 7"),
}
UNDECLARED = ["allowed", "cards", "edges", "pieces", "players", "referee", "result"]


@pytest.mark.parametrize("sort", SORTS)
def test_a_built_in_name_can_be_the_games_own(sort):
    names = {*built_in_names(link([Source("a.rules", GAME)], Shelf())), *UNDECLARED}
    names = sorted(names - RESERVED - {"a2", "space", "top"})
    assert {"first_player", "north", "opponent", "row"} < set(names)
    declaration, given, claim = SORTS[sort]
    text = GAME
    for number, name in enumerate(names):
        part = f'{declaration}\nscenario "@":\n  given {given}\n  then {claim}\n'
        text += re.sub("(?i)other|sort", rf"\g<0>{number}", part).replace("@", name)
    linked = link([Source("a.rules", text)], Shelf())
    built = build(linked, Settings(), scenarios=Settings(2))
    assert built.diagnostics == ()
    run = {each.title: scenarios.run(built.engine, each) for each in built.engine.program.scenarios}
    assert run == dict.fromkeys(names)
