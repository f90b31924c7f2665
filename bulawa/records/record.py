"""What a record holds."""

from typing import Literal

from attrs import frozen

from bulawa.errors import BulawaError
from dsl import ast
from dsl.diagnostics import Span, mistake
from dsl.link import HEADINGS, Linked, Reference, link
from dsl.source import Source
from dsl.words import tr

CHANCE = "chance"


class RecordError(BulawaError):
    """A file is not a record that can be read, or may not be written over."""


class ReplayError(RecordError):
    """A record can be read, but its steps do not lead to the game that it tells of."""


@frozen
class Rulebook:
    """Every rule file of a game. It is the dsl.link.Library that a replay links from."""

    sources: tuple[Source, ...]
    roots: tuple[str, ...]
    links: tuple[tuple[Reference, str], ...]

    @classmethod
    def of(cls, linked: Linked) -> "Rulebook":
        files = [part.file for part in linked.parts]
        return cls(
            tuple(file.source for file in files),
            tuple(file.source.name for file in files if _has_heading(file)),
            tuple(linked.found.items()),
        )

    def linked(self) -> Linked:
        named = {source.name: source for source in self.sources}
        return link([named[name] for name in self.roots], self)

    def find(self, reference: Reference, span: Span) -> Source:
        name = dict(self.links).get(reference)
        for source in self.sources:
            if source.name == name:
                return source
        raise mistake("unknown-file", tr("the record lacks {file}", file=reference.text), span)


def _has_heading(file: ast.File) -> bool:
    return any(isinstance(each, HEADINGS) for each in file.declarations)


@frozen
class Ending:
    """How a game stands after its last step. `detail` is a fault's code or an invariant's text."""

    status: Literal["unfinished", "over", "fault", "invariant"]
    decisions: int
    returns: tuple[int, ...]
    detail: str | None = None


@frozen
class Record:
    """Each step is "player_1: " or "chance: ", and then the text of a move or an outcome.

    `seats` says who played, if that is known: "human" or a bot's name.
    """

    title: str
    rulebook: Rulebook
    options: tuple[tuple[str, str], ...]
    players: int
    armies: tuple[str, ...]
    seats: tuple[str, ...]
    seed: int
    steps: tuple[str, ...]
    ending: Ending
