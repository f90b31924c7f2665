"""What can go wrong with rules that passed the check."""

from dsl import limits

MESSAGES = {
    "dead-end": "a player must move, and has no legal move",
    "division-by-zero": "this divides by zero",
    "endless-loop": f"more than {limits.STEPS:,} steps passed without a decision",
    "endless-game": f"the game has not ended after {limits.DECISIONS:,} decisions",
    "endless-events": f"steps and events are nested more than {limits.DEPTH} deep",
    "endless-rule": f"more than {limits.RULE_DEPTH} rules are being worked out at once",
    "no-result": "play ended, and no rule said who won",
    "nothing": "this is nothing, where a value is needed",
    "off-the-board": "this piece would stick out over the edge",
    "overflow": f"this number is beyond {limits.LARGEST_NUMBER:,}",
    "too-many-effects": f"more than {limits.EFFECTS:,} effects are on one rule",
    "too-many-elements": f"this collection has more than {limits.COLLECTION:,} elements",
    "too-many-moves": f"this decision has more than {limits.MOVES:,} moves",
    "too-many-pieces": f"more than {limits.CREATED_PIECES} created pieces exist at once",
}


class Fault(Exception):
    """`site` indexes `Program.sites`; `stack` has the sites of the procedures that were running."""

    def __init__(self, code: str, site: int) -> None:
        super().__init__(code, site)
        self.code = code
        self.site = site
        self.stack: tuple[int, ...] = ()
