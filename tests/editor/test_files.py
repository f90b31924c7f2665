"""The bundled rule files are formatted, and the editors' files are in step with the grammar."""

import json
import re
from pathlib import Path

from click.testing import CliRunner

from bulawa.cli import commands
from dsl.syntax.grammar import grammar
from editors import textmate

ROOT = Path(__file__).resolve().parents[2]


def test_every_bundled_rule_file_and_example_is_formatted():
    files = [str(path) for each in ("games", "examples") for path in (ROOT / each).rglob("*.rules")]
    result = CliRunner().invoke(commands, ["fmt", "--check", *files])
    assert (result.exit_code, result.output) == (0, "")


def test_the_textmate_grammar_is_up_to_date():
    written = textmate.PATH.read_text(encoding="utf-8")
    assert written == textmate.textmate_grammar(), "run: python editors/textmate.py"


def test_the_textmate_grammar_has_every_keyword():
    patterns = json.loads(textmate.PATH.read_text(encoding="utf-8"))["patterns"]
    (keywords,) = (e["match"] for e in patterns if e.get("name") == "keyword.control.bulawa")
    words = [
        each.strip(", ") for each in grammar().spelling.values() if re.search("[a-z]{2}", each)
    ]
    missing = [each for each in (*words, "gains", "are not") if not re.fullmatch(keywords, each)]
    assert missing == []


def test_the_extension_names_only_files_that_it_has():
    folder = ROOT / "editors" / "vscode"
    package = json.loads((folder / "package.json").read_text(encoding="utf-8"))
    (language,), (colours,) = (package["contributes"][key] for key in ("languages", "grammars"))
    assert (folder / package["main"]).is_file()
    assert json.loads((folder / language["configuration"]).read_text(encoding="utf-8"))
    assert (folder / colours["path"]).resolve() == textmate.PATH.resolve()
