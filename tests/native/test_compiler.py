"""Finding a compiler, and the cache."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bulawa
from bulawa.bots import backend
from interpreter.native import compiler

SOURCE = '__attribute__((visibility("default"))) int answer(void) { return 42; }'
LOAD = (
    "import sys, pathlib; from interpreter.native import compiler;"
    "library = compiler.load(sys.argv[1], pathlib.Path(sys.argv[2]));"
    "print(library.handle.answer(), *library.notices)"
)


def load_elsewhere(cache):
    """In a process of its own, since a library that is loaded must not be changed."""
    command = [sys.executable, "-c", LOAD, SOURCE, cache]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def no_compiler(monkeypatch):
    monkeypatch.setattr(compiler, "compilers", lambda: iter(()))


def test_a_build_is_kept_by_its_content(tmp_path, monkeypatch):
    first = compiler.load(SOURCE, tmp_path)
    assert compiler.load(SOURCE.replace("42", "43"), tmp_path).handle.answer() == 43
    monkeypatch.setattr(compiler, "compilers", lambda: iter(()))
    again = compiler.load(SOURCE, tmp_path)
    assert (again.path, again.notices, again.handle.answer()) == (first.path, (), 42)


def test_several_processes_build_at_once(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load_elsewhere, [tmp_path] * 4)) == ["42\n"] * 4
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:999], lambda data: data[:-50] + b"!" + data[-49:]],
    ids=["emptied", "cut", "one byte"],
)
def test_a_damaged_build_is_made_again_with_a_notice(tmp_path, damage):
    load_elsewhere(tmp_path)
    [path] = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert load_elsewhere(tmp_path).startswith("42 the compiled rules in ")
    assert load_elsewhere(tmp_path) == "42\n"


def test_a_cache_that_cannot_be_written_only_costs_a_notice(tmp_path):
    (tmp_path / "file").touch()
    library = compiler.load(SOURCE, tmp_path / "file" / "cache")
    assert library.handle.answer() == 42
    assert "compiled rules are not kept" in library.notices[0]


def test_a_cache_may_have_any_name(tmp_path):
    assert compiler.load(SOURCE, tmp_path / "Żółć [1] *").handle.answer() == 42


def test_the_builds_that_were_used_longest_ago_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "_MOST_KEPT", 2)
    sources = [SOURCE.replace("42", number) for number in "123"]
    paths = [compiler.load(source, tmp_path).path for source in sources[:2]]
    for seconds, path in enumerate(paths):
        os.utime(path, (seconds, seconds))
    compiler.load(sources[0], tmp_path)
    newest = compiler.load(sources[2], tmp_path).path
    assert set(tmp_path.iterdir()) == {paths[0], newest}


def test_after_a_compiler_fails_the_next_is_tried(tmp_path, monkeypatch):
    failing = [sys.executable, "-c", "raise SystemExit('error: out of order')"]
    commands = [
        failing,
        ["no-such-compiler"],
        [sys.executable, "-c", "exit(3)"],
        *compiler.compilers(),
    ]
    monkeypatch.setattr(compiler, "compilers", lambda: iter(commands))
    library = compiler.load(SOURCE, tmp_path)
    assert library.handle.answer() == 42
    assert "failed: error: out of order" in library.notices[0]
    assert "no-such-compiler failed" in library.notices[1]
    assert library.notices[2].endswith("failed: it stopped with the status 3")


def test_a_build_that_fails_says_why_and_leaves_nothing(tmp_path):
    with pytest.raises(compiler.Unavailable, match=r"failed: .*error.*pip install ziglang"):
        compiler.load("not C", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_library_that_does_not_load_is_not_kept(tmp_path, monkeypatch):
    foreign = [sys.executable, "-c", "import sys; open(sys.argv[3], 'w').write('not a library')"]
    monkeypatch.setattr(compiler, "compilers", lambda: iter([foreign]))
    with pytest.raises(compiler.Unavailable, match="failed"):
        compiler.load(SOURCE, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_ziglang_is_the_way_where_the_system_has_no_compiler(tmp_path, monkeypatch):
    (tmp_path / "ziglang.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    assert [each[:4] for each in compiler.compilers()] == [[sys.executable, "-m", "ziglang", "cc"]]


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The current folder has programs with the names of a compiler and of Python."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CC", raising=False)
    ending = ".exe" if sys.platform == "win32" else ""
    paths = {name: tmp_path / (name + ending) for name in ("cc", "python")}
    for path in paths.values():
        path.touch(0o755)
    return paths


def test_a_compiler_in_the_current_folder_is_run_only_if_it_is_named(programs, monkeypatch):
    here = [str(programs["cc"])]
    monkeypatch.setenv("PATH", os.curdir)
    assert [each for each in compiler.compilers() if "ziglang" not in each] == []
    monkeypatch.setenv("PATH", os.getcwd())
    assert next(compiler.compilers()) == here
    monkeypatch.setenv("CC", os.path.join(os.curdir, programs["cc"].name))
    assert next(compiler.compilers()) == here


def test_the_remedy_names_python_as_shortly_as_it_can(programs, monkeypatch, no_compiler):
    monkeypatch.setattr(sys, "executable", str(programs["python"]))
    with pytest.raises(compiler.Unavailable, match=re.escape(sys.executable)):
        compiler.load(SOURCE, Path("cache"))
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(compiler.Unavailable, match=": python -m pip install ziglang"):
        compiler.load(SOURCE, Path("cache"))


def test_without_a_compiler_a_bot_plays_in_python_and_says_so(tmp_path, monkeypatch, no_compiler):
    monkeypatch.setattr(backend, "user_cache_path", lambda name: tmp_path)
    state, bot = bulawa.load("tic_tac_toe").start(0), bulawa.bot("mcts")
    [notice] = bot.prepare(state)
    assert "no C compiler was found" in notice and "pip install ziglang" in notice
    assert bot.choose(state) in state.moves()
