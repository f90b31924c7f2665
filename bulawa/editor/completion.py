"""What could be typed at the cursor: the grammar's words, the game's names, or a card's phrases."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from bulawa.editor.analysis import Analysis
from bulawa.editor.names import Declared, forms_of_type, locals_at
from bulawa.editor.outlook import enclosing_lines, outlook
from bulawa.editor.phrases import continuations
from bulawa.editor.positions import Place
from bulawa.library import SCENARIOS, SUFFIX, bundled
from dsl import ast
from dsl.source import Source
from dsl.syntax.tokens import plain_form, split_lines

# As in "until start of your next".
_WORDS_IN_A_KEYWORD = 5
_LAST_WORD = re.compile(r"(?<!\w)\w*\Z")
_CLOSING_QUOTES = ('"', "”", "“", "»")
_GIVING_A_TITLE = (
    "game",
    "expansion",
    "scenario",
    "invariant",
    "army",
    "name",
    "flavour",
    "picture",
)
_FULL_OF_TEXTS = ("phrase", "term", "icon", "words", "print", "sheet", "screen")
_CARD_HEADING = re.compile(r'\s*(?:\d+ *[x×] +)?(\w+) +["„“«]')


@frozen
class Suggestion:
    """`text` takes the place of what was typed from `column` up to the cursor."""

    text: str
    sort: str
    column: int
    declared: Declared | None = None


def suggestions(analysis: Analysis, file: ast.File, place: Place) -> list[Suggestion]:
    """The likeliest first. The editor narrows them down by the letters typed."""
    line, column = place
    before = file.source.line(line)[: column - 1]
    lines, _ = split_lines(Source("", before + "_"))
    words = lines[0].words if lines else ()
    if not words or words[-1].span.end_column <= len(before) + 1:
        return []  # in a comment
    last = words[-1]
    if last.sort == "sign" and len(last.text) > 1:
        lead = [each.text for each in words[:-1]]
        found = _in_quotes(analysis, file, place, lead, last.span.column + 1)
    else:
        found = _in_a_clause(analysis, file, line, before)
    first: dict[str, Suggestion] = {}
    for each in found:
        first.setdefault(each.text, each)
    return list(first.values())


def _in_quotes(
    analysis: Analysis, file: ast.File, place: Place, lead: list[str], start: int
) -> Iterator[Suggestion]:
    after = file.source.line(place[0])[place[1] - 1 :]
    closing = "" if any(each in after for each in _CLOSING_QUOTES) else '"'
    before = file.source.line(place[0])[: place[1] - 1]
    around = [each.split() for each in enclosing_lines(file.source, place[0], before)]
    if around and around[0][0] in _FULL_OF_TEXTS:
        return
    if len(lead) == 2 and lead[0] in ("text", "means"):
        heading = _CARD_HEADING.match(" ".join(around[-1])) if around else None
        found = continuations(
            analysis, file, heading[1] if heading else "", lead[1], before[start - 1 :]
        )
        yield from (Suggestion(text, "phrase", place[1] - typed) for text, typed in found)
    elif lead == ["include"]:
        for path in _files_near(analysis.paths[file.source.name]):
            yield Suggestion(path + closing, "file", start)
    elif lead and lead[0] not in _GIVING_A_TITLE and lead[-1] not in ("otherwise", "say"):
        for each in _cards_or_armies(analysis.declared, lead):
            if each.span.line != place[0] or each.file is not file:
                written = each.name.replace("\\", "\\\\").replace('"', '\\"')
                yield Suggestion(written + closing, each.sort, start, each)


def _cards_or_armies(declared: list[Declared], lead: list[str]) -> list[Declared]:
    if "seats" in lead or "army" in lead:
        return [each for each in declared if each.sort == "army"]
    cards = [(each, each.node) for each in declared if isinstance(each.node, ast.Card)]
    of_kind = [each for each, node in cards if node.kind.text == lead[-1]]
    return [each for each in of_kind or (each for each, _ in cards) if not each.borrows]


def _files_near(path: Path) -> list[str]:
    with suppress(OSError):
        found = [*path.parent.glob("*" + SUFFIX), *path.parent.glob("*/*" + SUFFIX)]
        wanted = (each for each in found if each != path and not each.name.endswith(SCENARIOS))
        return sorted(each.relative_to(path.parent).as_posix() for each in wanted)
    return []


def _in_a_clause(
    analysis: Analysis, file: ast.File, line: int, before: str
) -> Iterator[Suggestion]:
    head = _LAST_WORD.sub("", before)
    enclosing = enclosing_lines(file.source, line, before)
    yield from _rest_of_keywords(enclosing, head)
    column, ahead = len(head) + 1, outlook(enclosing, head)
    if re.fullmatch(r"(expansion .*|scenarios) of +", head):
        yield from (Suggestion(name, "file", column) for name in bundled())
    elif ahead and ahead.takes_name:
        yield from _names(analysis, file, line, head)
    if ahead:
        yield from (Suggestion(each, "word", column) for each in sorted(ahead.keywords))


def _rest_of_keywords(enclosing: list[str], head: str) -> Iterator[Suggestion]:
    """Keywords of several words, such as "is at least", whose first words are already typed."""
    for word in list(re.finditer(r"\S+", head))[-_WORDS_IN_A_KEYWORD + 1 :]:
        typed = [plain_form(each) for each in head[word.start() :].split()]
        ahead = outlook(enclosing, head[: word.start()])
        for keyword in sorted(ahead.keywords) if ahead else ():
            words = keyword.split()
            if len(words) > len(typed) and list(map(plain_form, words[: len(typed)])) == typed:
                yield Suggestion(" ".join(words[len(typed) :]), "word", len(head) + 1)


def _names(analysis: Analysis, file: ast.File, line: int, head: str) -> Iterator[Suggestion]:
    column = len(head) + 1
    declared = [each for each in analysis.declared if not each.is_quoted]
    if head.rstrip().endswith((":", ",")) and (card := _CARD_HEADING.match(head)):
        if fields := _fields_of(card[1], declared):
            keywords = [each for each in declared if each.sort == "keyword"]
            yield from (Suggestion(e.name, e.sort, column, e) for e in (*fields, *keywords))
            return
    for each in (*locals_at(file, line), *declared):
        yield Suggestion(each.name, each.sort, column, each)
        if each.sort == "type":
            yield from (Suggestion(form, "type", column, each) for form in forms_of_type(each.name))
    yield from (Suggestion(name, "built in", column) for name in analysis.built_in)


def _fields_of(kind: str, declared: list[Declared]) -> list[Declared]:
    kinds = {each.name: each.node for each in declared if isinstance(each.node, ast.Kind)}
    fields: list[ast.Field] = []
    while node := kinds.pop(kind, None):
        fields += node.fields
        kind = node.parent.text if node.parent else ""
    return [each for each in declared if each.sort == "field" and each.node in fields]
