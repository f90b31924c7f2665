"""What the next word of a text leaves possible, so that a parser tries no other phrase.

A word has the same Outlook in every text, so the cost of a large phrasebook is paid once a word.
"""

from dsl.text.automata import Automata, Call, State
from dsl.text.caches import cached_by_owner
from dsl.text.phrases import Phrase


class Outlook(dict[State, bool]):
    """Says of each state whether it can go on, or end, before a token with those `keys`, which is
    a value of those `sorts`. With no keys it stands for a word still to come, which may be any.

    `starts` has the sorts of phrase that the token may begin.
    """

    def __init__(
        self, automata: Automata, keys: frozenset[str] | None, sorts: frozenset[str]
    ) -> None:
        self.automata = automata
        self.next_keys = keys
        states = (state for key in keys or () for state in automata.first.steps.get(key, ()))
        direct = sorts | {each.owner.sort for each in states if isinstance(each.owner, Phrase)}
        self.starts = direct | {
            sort
            for sort in automata.book.by_sort
            if keys is None or not direct.isdisjoint(automata.corners(sort))
        }
        self._opened: dict[str, list[Call]] = {}

    def __missing__(self, state: State) -> bool:
        exits = state.exits
        self[state] = (
            self.next_keys is None
            or exits.final
            or not self.next_keys.isdisjoint(exits.steps)
            or any(call.sort in self.starts for call in exits.calls)
            or any(self[then] for _, then in exits.free)
        )
        return self[state]

    def opened_by(self, sort: str) -> list[Call]:
        """The wordings that start with a slot of that sort, and can go on here after it."""
        if sort not in self._opened:
            calls = self.automata.opened_by.get(sort, ())
            self._opened[sort] = [call for call in calls if self[call.then]]
        return self._opened[sort]


@cached_by_owner
def outlook(automata: Automata, keys: frozenset[str] | None, sorts: frozenset[str]) -> Outlook:
    return Outlook(automata, keys, sorts)
