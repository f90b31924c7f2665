"""Bounds the code that a game becomes. Limits on its text cannot: a short line may be repeated for
every card of a series, for every zone, and again for each collection that it is nested in."""

from collections.abc import Iterable

from attrs import define

from dsl import code as c
from dsl import limits
from dsl.diagnostics import Diagnostic, Span
from dsl.trees import count
from dsl.words import figure, tr

# So many entries of a table cost as much as one instruction.
_ENTRIES = 5


class Overgrown(Exception):
    """Abandons the whole check, since to go on would be the very work that the limit bounds."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


@define
class Size:
    """`place` is what is being checked, to blame for the instruction that is one too many."""

    place: Span
    entries: int = 0

    def add_entries(self, entries: int, span: Span | None = None) -> None:
        self.entries += entries
        if self.entries > _ENTRIES * limits.INSTRUCTIONS:
            message = tr(
                "by this point the game has grown past {limit} instructions",
                limit=figure(limits.INSTRUCTIONS),
            )
            hint = tr("use fewer cards, places or zones, or give repeated lines a name as a step")
            raise Overgrown(Diagnostic("too-large", message, span or self.place, hint))

    def add(self, instructions: int, span: Span | None = None) -> None:
        self.add_entries(_ENTRIES * instructions, span)

    def add_routine(self, code: Iterable[c.Node], span: Span) -> None:
        instructions = count(code, c.Node, most=limits.INSTRUCTIONS_IN_A_RULE + 1)
        if instructions > limits.INSTRUCTIONS_IN_A_RULE:
            raise too_large_a_routine(span)
        self.add(instructions, span)


def too_large_a_routine(span: Span) -> Overgrown:
    message = tr(
        "this one rule or step comes to more than {limit} instructions",
        limit=figure(limits.INSTRUCTIONS_IN_A_RULE),
    )
    hint = tr("give a part of it a name, as a rule or a step")
    return Overgrown(Diagnostic("too-large", message, span, hint))
