"""The cards of the files that a user names, for printing and for export."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from bulawa.building import Name, link_files, with_includes
from bulawa.errors import RulesError, SettingError
from bulawa.library import Shelf
from bulawa.problems import Diagnostic, present
from dsl.compiler import compile_game
from dsl.diagnostics import fold
from dsl.link import Linked
from dsl.program import Army, Program, Settings
from dsl.words import tr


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
        return list({army.name: army for army in map(self._army, wanted)}.values())

    def own(self, cards: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Those of the cards, each with its copies, that are declared in `files`."""
        return [each for each in cards if self.program.cards[each[0]].span.file in self.files]

    def _army(self, name: str) -> Army:
        armies = self.program.armies
        found = [each for each in armies if fold(each.name) == fold(name)]
        found = found or [each for each in armies if fold(name) in fold(each.name)]
        if len(found) != 1:
            known = ", ".join(each.name for each in armies) or "-"
            raise SettingError(
                tr("{name} does not name one of the armies: {known}", name=name, known=known)
            )
        return found[0]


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
