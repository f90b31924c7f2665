"""The cards of the files that a user names, for printing and for export."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from bulawa.building import Name, link_files, with_includes
from bulawa.errors import RulesError
from bulawa.library import Shelf
from bulawa.problems import Diagnostic, present
from bulawa.seating import army_number
from dsl.compiler import compile_game
from dsl.link import Linked
from dsl.program import Army, Program, Settings


@frozen
class CardSet:
    """`files` are the named ones and what they include. What they only build on is left out, so
    that an expansion stands for its own cards."""

    shelf: Shelf
    linked: Linked
    program: Program
    files: set[str]
    warnings: tuple[Diagnostic, ...]

    def armies(self, wanted: Sequence[str] = ()) -> list[Army]:
        """Those that are `wanted`, from any file; by default, those of `files`."""
        if not wanted:
            return [each for each in self.program.armies if each.span.file in self.files]
        names = [each.name for each in self.program.armies]
        numbers = (army_number(self.program.title, names, name) for name in wanted)
        return [self.program.armies[each] for each in dict.fromkeys(numbers)]

    def own(self, cards: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Those of the cards, each with its copies, that are declared in `files`."""
        return [each for each in cards if self.program.cards[each[0]].span.file in self.files]


def load_cards(
    names: Sequence[Name], options: Mapping[str, str], shelf: Shelf | None = None
) -> CardSet:
    """An army need not be complete enough to play. Raises RulesError."""
    shelf = shelf or Shelf()
    linked = link_files(names, shelf)
    compiled = compile_game(linked, Settings(None, tuple(options.items())))
    found = present(compiled.diagnostics, linked.sources)
    if compiled.program is None:
        raise RulesError(found)
    files = with_includes(linked, (shelf.open(each).name for each in names))
    return CardSet(shelf, linked, compiled.program, files, found)
