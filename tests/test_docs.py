"""The examples in the README and the docs work.

A `rules` block that starts with `language`, `expansion` or `scenarios of` must check clean, and its
scenarios must pass. If its first line is `# name.rules`, the page's other blocks can use it by that
name. The `python` blocks of a page run in order, as one script. All run in an empty folder that has
a copy of examples/.
"""

import re
import shutil
from pathlib import Path

import pytest

from bulawa import checking
from dsl import limits
from interpreter.faults import MESSAGES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LANGUAGE = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
WHOLE_FILE = re.compile(r"(#.*\n|\n)*(language|expansion|scenarios of) ")


def blocks(page, sort):
    found = re.findall(rf"(?ms)^( *)```{sort}\n(.*?)^\1```", page.read_text(encoding="utf-8"))
    return [re.sub(rf"(?m)^{margin}", "", text) for margin, text in found]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def write_rules(page):
    """The page's whole rule files."""
    paths = []
    for number, text in enumerate(blocks(page, "rules"), 1):
        named = re.match(r"# ([\w.-]+\.rules)\n", text)
        path = Path(named[1] if named else f"example_{number}.rules")
        path.write_text(text, encoding="utf-8")
        if WHOLE_FILE.match(text):
            paths.append(path)
    return paths


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(map(WHOLE_FILE.match, blocks(page, "rules")))],
    ids=name_of,
)
def test_rule_files_check_clean_and_pass_their_scenarios(page, folder):
    for path in dict.fromkeys(write_rules(page)):
        results, problems = checking.test([path], {})
        assert "\n".join(map(str, problems)) == ""
        assert [each for each in results if not each.ok] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=name_of)
def test_python_runs(page, folder):
    write_rules(page)
    names = {"__name__": "example"}
    for text in blocks(page, "python"):
        exec(compile(text, name_of(page), "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [each for each in targets if not (page.parent / each).exists()] == []


def test_the_language_page_states_every_limit():
    stated = re.findall(r"(?m)^\| .* \| ([0-9,]+) \|$", LANGUAGE.partition("## Limits")[2])
    real = [
        value
        for name, value in vars(limits).items()
        if name.isupper() and name not in ("LANGUAGE_VERSION", "SMALLEST_NUMBER")
    ]
    assert sorted(int(each.replace(",", "")) for each in stated) == sorted(real)


def test_the_language_page_lists_every_code_and_each_has_a_test():
    listed = set(re.findall(r"`([a-z-]+)`", LANGUAGE.partition("## Codes")[2]))
    sources = [
        path for path in (ROOT / "dsl").rglob("*.py") if "text" not in path.parent.parts[-1:]
    ]
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    used = set(re.findall(r'(?:mistake|Diagnostic|warn|report)\(\s*"([a-z-]+)"', code))
    used |= {f"unknown-{what}" for what in re.findall(r'\.unknown\(\s*"([a-z]+)"', code)}
    used |= set(MESSAGES)
    assert used - listed == set()
    tests = (path for path in (ROOT / "tests").rglob("*") if path.suffix in (".rules", ".py"))
    tested = "".join(path.read_text(encoding="utf-8") for path in tests)
    assert [each for each in used if f"[{each}]" not in tested and f'"{each}"' not in tested] == []
