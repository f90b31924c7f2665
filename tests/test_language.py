"""Each file under language/ shows one behaviour.

A line that should be reported ends in `# error[code]` or `# warning[code]`, perhaps followed by
words that the message or its hint must contain. A missing diagnostic and an extra one both fail.
A file with no error must have scenarios, and they must pass; a step that should stop the game
ends in `# fault[code]`.
"""

import re
from pathlib import Path

import pytest

from bulawa import checking
from bulawa.building import build, link_files
from bulawa.library import Shelf
from dsl.check.scenarios import settings_used
from dsl.program import Settings
from interpreter import scenarios

FOLDER = Path(__file__).parent / "language"
FILES = sorted(FOLDER.glob("*/*.rules"))
EXPECTATION = re.compile(r"# (error|warning|fault)\[([a-z-]+)\] ?([^#]*)")


def expectations(path, *sorts):
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    found = (
        (number, *match.groups()) for number, line in lines for match in EXPECTATION.finditer(line)
    )
    return [
        (number, sort, code, words.strip()) for number, sort, code, words in found if sort in sorts
    ]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_file(path):
    expected = expectations(path, "error", "warning")
    found = checking.check([path], {})
    report = "\n".join(map(str, found))
    assert sorted((each.line, each.severity, each.code) for each in found) == sorted(
        each[:3] for each in expected
    ), report
    for line, _, code, words in expected:
        said = [
            f"{each.message} {each.hint}"
            for each in found
            if (each.line, each.code) == (line, code)
        ]
        assert any(words in each for each in said), report
    if any(sort == "error" for _, sort, _, _ in expected):
        return

    linked = link_files([path], Shelf())
    engines = [build(linked, Settings(), scenarios=group).engine for group in settings_used(linked)]
    assert engines or expected, "this file expects nothing"
    failures = [
        scenarios.run(engine, each) for engine in engines for each in engine.program.scenarios
    ]
    failed = sorted((each.span.line, each.fault or each.found) for each in failures if each)
    assert failed == [(line, code) for line, _, code, _ in expectations(path, "fault")]
