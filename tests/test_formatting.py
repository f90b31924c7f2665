"""`bulawa fmt`"""

import os
import random
import re
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from bulawa.cli import commands
from bulawa.library import GAMES, Shelf
from dsl import formatting
from dsl.compiler import compile_game
from dsl.diagnostics import Span
from dsl.formatting import format_source
from dsl.link import link
from dsl.program import Settings
from dsl.source import Source
from dsl.syntax.tokens import split_lines

KUHN = (GAMES / "classics" / "kuhn.rules").read_text(encoding="utf-8")
GRUNWALD = (GAMES / "grunwald.rules").read_text(encoding="utf-8")


def formatted(text):
    return format_source(Source("a.rules", text)).text


def fmt(*arguments):
    return CliRunner().invoke(commands, ["fmt", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("", ""),
        ("\n\n# only this  \n\n", "# only this\n"),
        ("rule  a (x ,y)=b (x)+(1-2)* - 3", "rule a(x, y) = b(x) + (1 - 2) * -3\n"),
        ("rule a = not(b)and[ 1,2 ]is c", "rule a = not (b) and [1, 2] is c\n"),
        ("2×Unit „Jazda „lekka”” :cost –1", '2 x Unit "Jazda „lekka”": cost -1\n'),
        ('Unit "a  # \\"b\\""#  why ', 'Unit "a  # \\"b\\""  #  why\n'),
        ("play:\n\n\tif a:\n\t\t\tb\n\n\n\tc", "play:\n  if a:\n    b\n\n  c\n"),
        ("keyword A\nplay:\n b\n## c\nrule c=1", "keyword A\n\nplay:\n  b\n\n## c\nrule c = 1\n"),
        ("play:\n    a\n    # b\n# c\nkeyword C", "play:\n  a\n  # b\n\n# c\nkeyword C\n"),
        ("play:\n    a\n# b\n    c", "play:\n  a\n  # b\n  c\n"),
        ("## not a sense\n\n\nrule a = 1", "## not a sense\n\nrule a = 1\n"),
        ("play:\n if a\n  and b:\n     c", "play:\n  if a\n      and b:\n    c\n"),
        ('rule a = b\n or c\n otherwise "d"', 'rule a = b\n    or c\n  otherwise "d"\n'),
        ("rule a = [\n      1,\n 2\n   ]", "rule a = [\n  1,\n  2\n]\n"),
        ('Unit "A": b 1,\n c 2\n text en "d"', 'Unit "A": b 1,\n    c 2\n  text en "d"\n'),
    ],
)
def test_the_layout(written, expected):
    assert formatted(written) == expected
    assert formatted(expected) == expected


def roughened(text, seed):
    """The same rules, typed without care."""
    dice = random.Random(seed)
    step = dice.choice([" ", "   ", "    ", "\t"])
    source = Source("a.rules", text)
    lines = list(source.lines)
    for line in split_lines(source)[0]:
        written = lines[line.number - 1]
        typed = step * line.indent
        for word in line.words:
            piece = written[word.span.column - 1 : word.span.end_column - 1]
            if word.sort == "text" and not re.search("[„”]", piece) and dice.random() < 0.5:
                piece = f"„{piece[1:-1]}”"
            typed += piece + dice.choice([" ", "  ", " \t", "\u00a0"])
        lines[line.number - 1] = typed + written[line.words[-1].span.end_column - 1 :]
    return dice.choice(["\n", "\r\n"]).join(each or " \n" * dice.randrange(3) for each in lines)


def without_places(value):
    """The Program also quotes some of its source, where only spacing and quotes may differ."""
    if isinstance(value, Span):
        return None
    if attrs.has(type(value)):
        return type(value), without_places(attrs.astuple(value, recurse=False))
    if isinstance(value, tuple | list):
        return [without_places(each) for each in value]
    return re.sub(r'[\s„”"]', "", value) if isinstance(value, str) else value


def program_of(text, folder):
    linked = link([Source(str(folder / "a.rules"), text)], Shelf())
    program = compile_game(linked, Settings()).program
    assert program
    return without_places(program)


@settings(max_examples=4)
@given(st.sampled_from([KUHN, GRUNWALD]), st.integers())
def test_careless_typing_gives_the_same_layout_and_the_same_program(text, seed):
    rough = roughened(text, seed)
    assert formatted(rough) == formatted(text)
    folder = GAMES / "classics" if text == KUHN else GAMES
    assert program_of(formatted(rough), folder) == program_of(rough, folder)


@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(
            st.integers(0, KUHN.count("\n")),
            st.integers(0, 9),
            st.sampled_from(["", "# note", "## sense", "#", "###  x  "]),
        ),
        max_size=25,
    )
)
def test_comments_anywhere_are_kept_and_formatting_twice_changes_nothing(insertions):
    lines = KUHN.split("\n")
    for row, margin, comment in insertions:
        lines.insert(row, " " * margin + comment)
    once = formatted("\n".join(lines))
    assert formatted(once) == once
    assert once.split() == "\n".join(lines).split()


def test_a_layout_that_changed_the_meaning_is_refused(monkeypatch):
    monkeypatch.setattr(formatting, "_lay_out", lambda file: ["rule a = 2"])
    result = format_source(Source("a.rules", "rule a = 1"))
    assert (result.text, [each.code for each in result.diagnostics]) == (None, ["unformattable"])


def test_check_reports_and_fmt_mends_a_folder(tmp_path):
    path = tmp_path / "in" / "a.rules"
    path.parent.mkdir()
    path.write_bytes(b"rule a=1")
    assert (fmt("--check", tmp_path).exit_code, path.read_bytes()) == (1, b"rule a=1")
    assert (fmt(tmp_path).exit_code, path.read_bytes()) == (0, b"rule a = 1\n")
    assert fmt("--check", path).exit_code == 0
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("saved", "written"),
    [("utf-8-sig", "utf-8-sig"), ("utf-16", "utf-8"), ("windows-1250", "utf-8")],
)
def test_files_from_windows_keep_their_letters_and_line_ends(tmp_path, saved, written):
    path = tmp_path / "a.rules"
    path.write_bytes("keyword  ŻÓŁĆ\r\n".encode(saved))
    assert fmt(path).exit_code == 0
    assert path.read_bytes() == "keyword ŻÓŁĆ\r\n".encode(written)
    assert fmt("--check", path).exit_code == 0


def test_faulty_files_are_left_alone_and_the_rest_are_formatted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"a.rules": b"rule  a =\n", "b.csv": b"keyword  B\n", "c.rules": b"keyword  C\n"}
    for name, data in files.items():
        Path(name).write_bytes(data)
    result = fmt("a.rules")
    assert (result.exit_code, "a.rules:1:9: error[syntax]" in result.stderr) == (1, True)
    assert fmt("missing.rules", *files).exit_code == 2
    assert {name: Path(name).read_bytes() for name in files} == files | {"c.rules": b"keyword C\n"}


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def locked(*paths):
        raise PermissionError

    path = tmp_path / "a.rules"
    path.write_bytes(b"rule a=1")
    monkeypatch.setattr(os, "replace", locked)
    result = fmt(path)
    assert (result.exit_code, "open in another program" in result.stderr) == (2, True)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"rule a=1"]
