"""The grammar has no conflicts, and all its words but the reserved ones can be names."""

import logging

import pytest
from lark import Lark, logger

from dsl import ast
from dsl.source import Source
from dsl.syntax.grammar import PATH, grammar
from dsl.syntax.parser import parse
from dsl.syntax.reserved import RESERVED
from dsl.syntax.tables import tables_for
from dsl.trees import walk

TEXT = PATH.read_text(encoding="utf-8")
# test_names.py holds the reserved words to their closed list, and sees each one refused.
WORDS = sorted(
    {word for text in grammar().spelling.values() for word in text.split() if word.isalpha()}
    - RESERVED
)
# Each place where a name can stand.
USES = """\
option @: @, other
values @: first, @
place Spot: @, other, in a row
kind Thing is a @: @, size = 1
keyword @
Thing "Rock": @ 1, size 2
each player has:
  @: number
  zone @: holds @
rule @(@, other) = @ + @ of other + your @ + @(other) + size of @ at @
rule test = @ is @ and other has @ and @ is at least @ or @ is in @
rule count = number of (@ where @) + (if @ then @ otherwise @)
rule all = every @ in @, there is a @ in @ where @
action @(@ in your @) alongside @:
  needs @
  costs @ @
  once per @
step @(@):
  @
  @(@)
  @ if other
  @ gains @ @
  let @ = @
  set @ to @
  set @ of @ to @
  move @ to your @
  draw @ from @ to @ as @
  choose @ in @
  one of @, other
  for each @ in @:
    if @:
      @
  until end of @:
    add @ to @ of @
    forbid @(@)
after @(@): @
"""


def conflicts(text, caplog):
    """Lark refuses a reduce/reduce conflict, but only logs a shift/reduce one."""
    with caplog.at_level(logging.DEBUG, logger.name):
        Lark(text, parser="lalr", lexer="basic", debug=True)
    return [each for each in caplog.messages if "conflict" in each]


def test_the_grammar_has_no_conflicts(caplog):
    assert conflicts(TEXT, caplog) == []


def test_a_conflict_would_be_seen(caplog):
    assert conflicts('start: sum\nsum: "1" | sum "+" sum', caplog)


def test_damaged_tables_are_made_anew(tmp_path):
    small = 'start: "a" NAME\n%declare NAME'
    fresh = tables_for(small, tmp_path)
    [kept] = tmp_path.iterdir()
    assert tables_for(small, tmp_path) == fresh
    for damaged in (b"", kept.read_bytes()[:-9], b"?" + kept.read_bytes()):
        kept.write_bytes(damaged)
        assert tables_for(small, tmp_path).productions == fresh.productions
    assert tables_for(small, tmp_path / "missing").productions == fresh.productions


def shape(word):
    file, faults = parse(Source("a.rules", USES.replace("@", word)))
    nodes = [node for each in file.declarations for node in walk(each, ast.Node)]
    return [(node.span.line, type(node).__name__) for node in nodes], faults


PLAIN_SHAPE = shape("island")[0]


@pytest.mark.parametrize("word", WORDS)
def test_a_word_of_the_grammar_can_be_a_name(word):
    """So a keyword that is added later breaks no file that has it as a name."""
    assert shape(word) == (PLAIN_SHAPE, ())
