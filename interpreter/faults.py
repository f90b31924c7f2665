"""What can go wrong with rules that passed the check."""

from collections.abc import Iterator, Mapping

from dsl import limits
from dsl.words import figure, tr


def _messages() -> dict[str, str]:
    return {
        "dead-end": tr("a player must move, and has no legal move"),
        "division-by-zero": tr("this divides by zero"),
        "endless-loop": tr(
            "more than {limit} steps passed without a decision", limit=figure(limits.STEPS)
        ),
        "endless-game": tr(
            "the game has not ended after {limit} decisions", limit=figure(limits.DECISIONS)
        ),
        "endless-events": tr(
            "steps and events are nested more than {limit} deep", limit=limits.DEPTH
        ),
        "endless-rule": tr(
            "more than {limit} rules are being worked out at once", limit=limits.RULE_DEPTH
        ),
        "no-result": tr("play ended, and no rule said who won"),
        "nothing": tr("this is nothing, where a value is needed"),
        "off-the-board": tr("this piece would stick out over the edge"),
        "overflow": tr("this number is beyond {limit}", limit=figure(limits.LARGEST_NUMBER)),
        "too-many-effects": tr(
            "more than {limit} effects are on one rule", limit=figure(limits.EFFECTS)
        ),
        "too-many-elements": tr(
            "this collection has more than {limit} elements", limit=figure(limits.COLLECTION)
        ),
        "too-many-moves": tr(
            "this decision has more than {limit} moves", limit=figure(limits.MOVES)
        ),
        "too-many-pieces": tr(
            "more than {limit} created pieces exist at once", limit=limits.CREATED_PIECES
        ),
    }


class _Messages(Mapping[str, str]):
    """Each fault's message, by its code, in the language of the moment."""

    def __getitem__(self, code: str) -> str:
        return _messages()[code]

    def __iter__(self) -> Iterator[str]:
        return iter(_messages())

    def __len__(self) -> int:
        return len(_messages())


MESSAGES: Mapping[str, str] = _Messages()


class Fault(Exception):
    """`site` indexes `Program.sites`; `stack` has the sites of the procedures that were running."""

    def __init__(self, code: str, site: int) -> None:
        super().__init__(code, site)
        self.code = code
        self.site = site
        self.stack: tuple[int, ...] = ()
