"""Every message in the source has a Polish translation with the same gaps, and none is stale."""

import ast
from pathlib import Path
from string import Formatter

import polib

ROOT = Path(__file__).parent.parent
ENTRIES = [
    entry
    for path in sorted(ROOT.glob("bulawa/locale/pl/*.po"))
    for entry in polib.pofile(str(path))
]


def templates():
    for package in ("bulawa", "dsl", "interpreter"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                    "tr",
                    "tr_count",
                ):
                    assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno}"
                    yield node.args[0].value


def gaps(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_message_is_translated_and_none_is_stale():
    assert {entry.msgid for entry in ENTRIES if entry.translated()} == set(templates())


def test_translations_have_the_same_gaps():
    for entry in ENTRIES:
        assert len(entry.msgstr_plural) in (0, 3), entry.msgid
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert gaps(text) - {"count"} == gaps(entry.msgid) - {"count"}, entry.msgid
