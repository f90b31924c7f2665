"""The names that a file declares, and which of them a word means."""

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import frozen

from bulawa.editor.positions import Place
from dsl import ast
from dsl.diagnostics import Span
from dsl.trees import children, walk

Sort = Literal["rule", "step", "keyword", "type", "value", "field", "zone", "card", "army", "local"]
_SORTS: dict[type, Sort] = {
    ast.Rule: "rule",
    ast.Procedure: "step",
    ast.Action: "step",
    ast.Keyword: "keyword",
    ast.Kind: "type",
    ast.Enumeration: "type",
    ast.NamedPlaces: "type",
    ast.Grid: "type",
    ast.Track: "type",
    ast.ChoiceOption: "value",
    ast.NumberOption: "value",
    ast.Field: "field",
    ast.Variable: "field",
    ast.Zone: "zone",
    ast.Card: "card",
    ast.Army: "army",
}
_NAMING_A_LOCAL = (ast.Binder, ast.Let, ast.Draw, ast.Create, ast.Slot)


@frozen
class Declared:
    """`span` is the name's, and `node` the whole declaration."""

    name: str
    sort: Sort
    span: Span
    node: ast.Node
    file: ast.File

    @property
    def is_quoted(self) -> bool:
        return self.sort in ("card", "army")

    @property
    def sense(self) -> str | None:
        return self.file.senses.get(self.node.span.line)

    @property
    def heading(self) -> str:
        """Its first line; but a rule's whole clause, since that is its value."""
        source, span = self.file.source, self.node.span
        if isinstance(self.node, ast.Rule):
            return "\n".join(source.lines[span.line - 1 : span.end_line])
        return source.line(span.line).strip()

    @property
    def borrows(self) -> bool:
        """Whether it is a card given by its name alone, which another file or line may define."""
        return isinstance(self.node, ast.Card) and self.node.is_bare


def declared_in(file: ast.File) -> Iterator[Declared]:
    for declaration in file.declarations:
        for node in walk(declaration, ast.Node):
            names: list[tuple[ast.Name | ast.Text, Sort]] = []
            if sort := _SORTS.get(type(node)):
                names.append((node.name, sort))  # type: ignore[attr-defined]
            if isinstance(node, ast.PlainKeywords):
                names += [(each, "keyword") for each in node.names]
            if isinstance(node, ast.Enumeration | ast.NamedPlaces | ast.ChoiceOption):
                names += [(each, "value") for each in node.values]
            yield from (Declared(name.text, of, name.span, node, file) for name, of in names)


def is_scripted(card: ast.Card | ast.Keyword) -> bool:
    return any(isinstance(each, ast.Statement | ast.Action | ast.WhileIn) for each in card.lines)


def covers(span: Span, place: Place) -> bool:
    """A cursor just after a word still counts as on it."""
    return (span.line, span.column) <= place <= (span.end_line, span.end_column)


def nodes_at(file: ast.File, place: Place) -> list[ast.Node]:
    """The nodes around a place, outermost first."""
    found: list[ast.Node] = []
    among: Sequence[ast.Node] = file.declarations
    while around := [each for each in among if covers(each.span, place)]:
        found.append(around[-1])
        among = children(around[-1], ast.Node)
    return found


def locals_at(file: ast.File, line: int) -> list[Declared]:
    """The names given on this line or above it in the same block, the latest first."""
    above = [each for each in file.declarations if each.span.line <= line]
    found = []
    seats = [each for each in above if isinstance(each, ast.Seats)]
    for block in [*seats[-1:], *above[-1:]]:
        if isinstance(block, ast.Army | ast.Cards):
            block = [block, *(each for each in block.lines if each.span.line <= line)][-1]
        for node in walk(block, ast.Node):
            if isinstance(node, (*_NAMING_A_LOCAL, ast.Seat)) and node.name:
                if node.span.line <= line:
                    found.append(Declared(node.name.text, "local", node.name.span, node, file))
    return found[::-1]


def meant(
    file: ast.File, nodes: Sequence[ast.Node], declared: Sequence[Declared]
) -> list[Declared]:
    """The declarations of the innermost of `nodes`. A field and a variable may share a name."""
    word = nodes[-1] if nodes else None
    if not isinstance(word, ast.Name | ast.Text):
        return []
    own = [each for each in declared if each.span == word.span and not each.borrows]
    if own:
        return own
    if isinstance(word, ast.Text):
        named = [each for each in declared if each.is_quoted and each.name == word.text]
        return [each for each in named if not each.borrows] or named[:1]
    if len(nodes) < 2 or not _is_property(word, nodes[-2]):
        local = [each for each in locals_at(file, word.span.line) if each.name == word.text]
        if local and local[0].span != word.span:
            return local[:1]
    plain = [each for each in declared if not each.is_quoted]
    return [each for each in plain if each.name == word.text] or [
        each for each in plain if each.sort == "type" and word.stem in forms_of_type(each.name)
    ]


def _is_property(word: ast.Name, parent: ast.Node) -> bool:
    if isinstance(parent, ast.Of | ast.Call):
        return parent.name is word
    return isinstance(parent, ast.Your | ast.Attribute)


def forms_of_type(name: str) -> tuple[str, str]:
    """What rules call one of a kind, and all of them."""
    one = name.lower()
    if one.endswith("y") and one[-2:-1] not in "aeiou":
        return one, one[:-1] + "ies"
    return one, one + ("es" if one.endswith(("s", "x", "z", "ch", "sh")) else "s")
