"""Lists the cards to export in a form that owes nothing to a file's format."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from attrs import evolve, frozen

from bulawa.card_sets import CardSet
from dsl import ast
from dsl.program import Army, Card, Layer, Program
from dsl.source import Source
from dsl.types import YES_OR_NO, Values

# The compiler adds wordings of its own.
_WRITTEN = ("name", "text", "means", "flavour", "picture")


@frozen
class Entry:
    """One card. `fields` are as a rule file writes them, and `usual` names those that are at their
    kind's default. A `bare` one is written as a name alone, since it is declared elsewhere."""

    name: str
    kind: str
    copies: int
    fields: dict[str, str]
    usual: frozenset[str]
    keywords: tuple[str, ...]
    wordings: dict[tuple[str, str], str]
    print_only: bool
    script: tuple[str, ...]
    bare: bool = False


@frozen
class Group:
    """`heading` is "army", "cards", "cards for each player", or empty for cards in none of them."""

    heading: str
    name: str
    entries: list[Entry]
    script: tuple[str, ...] = ()
    colour: str | None = None


def groups_of(cards: CardSet, armies: Sequence[Army], *, only_armies: bool) -> list[Group]:
    program = cards.program
    lister = _Lister(cards)
    groups = []
    if not only_armies:
        groups.append(Group("", "", lister.entries(lister.loose())))
        for heading, listed in (
            ("cards", program.table_cards),
            ("cards for each player", program.player_cards),
        ):
            own = [each for each in listed if program.cards[each[0]].span.file in lister.files]
            groups.append(Group(heading, "", lister.entries(own)))
    colours = {
        each.key: each.values[0]
        for each in program.glosses
        if (each.section, each.subject) == ("print", "colours")
    }
    for army in armies:
        entries = lister.entries(army.cards)
        groups.append(
            Group("army", army.name, entries, lister.script(army), colours.get(army.name))
        )
    return [each for each in groups if each.entries]


def block_at(node: ast.Node, source: Source) -> list[str]:
    """The lines of a declaration or a statement, with the comment above it, without its margin."""
    lines, starts = _lines(source)
    start = max(index for before, index in starts[node.span.line] if before < node.span.column)
    margin, first, end = _margin(lines[start]), start, start + 1
    while first and lines[first - 1].lstrip().startswith("# " if source.is_sheet else "#"):
        first -= 1
    for index in range(start + 1, len(lines)):
        content = lines[index].strip()
        if content and not content.startswith("#"):
            if _margin(lines[index]) <= margin and content[0] not in ")]":
                break
            end = index + 1
    return [each[min(margin, _margin(each)) :].rstrip() for each in lines[first:end]]


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


@lru_cache(maxsize=16)
def _lines(source: Source) -> tuple[list[str], dict[int, list[tuple[int, int]]]]:
    lines: list[str] = []
    starts: dict[int, list[tuple[int, int]]] = {}
    for number, before, text in source.placed_lines():
        starts.setdefault(number, []).append((before, len(lines)))
        content = text.lstrip()
        lines.append(text[: len(text) - len(content)].expandtabs(4) + content)
    return lines, starts


class _Lister:
    def __init__(self, cards: CardSet) -> None:
        added = (part for part in cards.linked.parts if part.layer is not Layer.RULEBOOK)
        self._exported = cards.files & {part.file.source.name for part in added}
        # A game's own shared cards come along with it, and a second copy would clash with them.
        self.files = self._exported if self._exported or cards.armies() else cards.files
        self._program = cards.program
        self._sources = cards.linked.sources
        self._listed: set[int] = set()
        declarations = [node for part in cards.linked.parts for node in part.file.declarations]
        self._alone = {node.span for node in declarations if isinstance(node, ast.Card)}
        blocks = [node for node in declarations if isinstance(node, ast.Army | ast.Cards)]
        self._nodes = {
            node.span: node
            for node in (*declarations, *(line for block in blocks for line in block.lines))
            if isinstance(node, ast.Card | ast.Army)
        }
        self._namesakes: dict[tuple[str, int], list[int]] = {}
        for index, card in enumerate(self._program.cards):
            self._namesakes.setdefault((card.name, card.kind), []).append(index)

    def loose(self) -> Iterator[tuple[int, int]]:
        for index, card in enumerate(self._program.cards):
            if card.span in self._alone and card.span.file in self.files:
                yield index, 0

    def entries(self, listed: Iterable[tuple[int, int]]) -> list[Entry]:
        entries = []
        for index, copies in listed:
            card = self._program.cards[index]
            entry = _entry(self._program, card, copies, self.script(card))
            stays = card.span in self._alone and card.span.file not in self._exported
            is_known = index in self._listed or (stays and copies > 0)
            is_only = self._namesakes[card.name, card.kind] == [index]
            entries.append(evolve(entry, bare=is_known and is_only))
            self._listed.add(index)
        return entries

    def script(self, owner: Card | Army) -> tuple[str, ...]:
        node = self._nodes.get(owner.span)
        lines = [
            each
            for each in (node.lines if node else ())
            if not isinstance(each, (ast.Card, *ast.DESCRIPTIONS))
        ]
        source = self._sources[owner.span.file]
        return tuple(line for each in lines for line in block_at(each, source) if line)


def _entry(program: Program, card: Card, copies: int, script: tuple[str, ...]) -> Entry:
    kind, defaults = program.kinds[card.kind], program.cards[card.kind].fields
    # A field that some kind must state is always written, so that its column has no gaps.
    stated = {
        field.name
        for each, blank in zip(program.kinds, program.cards, strict=False)
        for field in each.fields
        if field.name not in blank.fields
    }
    fields = {}
    for field in kind.fields:
        value = card.fields[field.name]
        names = field.type.names if isinstance(field.type, Values) else None
        names = ("no", "yes") if field.type == YES_OR_NO else names
        fields[field.name] = names[value] if names else str(value)
    return Entry(
        name=card.name,
        kind=kind.name,
        copies=copies,
        fields=fields,
        usual=frozenset(name for name in fields if defaults.get(name) == card.fields[name])
        - stated,
        keywords=card.keywords,
        wordings={
            (each.what, each.language): each.text for each in card.wordings if each.what in _WRITTEN
        },
        print_only=card.print_only,
        script=script,
    )
