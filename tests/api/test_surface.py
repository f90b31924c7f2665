"""What the API offers is what docs/python.md promises: no more, and no less."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import bulawa

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


def promised(heading):
    """The names in the first column of the table with that heading."""
    rows = PAGE.partition(f"| `{heading}` | |\n")[2].partition("\n\n")[0].splitlines()
    return {name for row in rows for name in re.findall(r"`(\w+)", row.split("|")[1])}


def members(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_each_class_has_just_the_members_that_the_page_lists(load):
    game = load("kuhn")
    assert members(game) == promised("Game")
    assert members(game.start()) == promised("State")
    assert members(bulawa.bot("random")) == promised("Bot")
    assert members(game.start().moves()[0]) == set()


@pytest.mark.parametrize("module", [bulawa, bulawa.records])
def test_every_exported_name_exists_and_is_on_the_page(module):
    for name in module.__all__:
        assert getattr(module, name) and re.search(rf"\b{name}\b", PAGE), name
    assert not hasattr(module, "Engine")


@pytest.mark.parametrize("module", ["bulawa", "bulawa.cli", "bulawa.playtest.workers"])
def test_the_compiler_is_loaded_only_for_rules(module):
    script = f"import sys, {module}; sys.exit('dsl.compiler' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_a_bots_seed_is_a_whole_number():
    with pytest.raises(bulawa.SettingError, match="a seed is a whole number"):
        bulawa.bot("random", "x")
