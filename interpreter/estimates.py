"""What a search goes by in both back ends: a rule file's rough score, and a few constants."""

from dsl.program import Offer, Program
from dsl.types import NONE, NUMBER, PLAYER

# In a game with an estimate, a win adds this much to it, and a loss takes as much away.
WIN = 1_000
# The decisions after which a playout is scored: by the estimate, or else as a draw.
HORIZON = 16
LONGEST_PLAYOUT = 1_000
# The choices inside an action that `greedy` makes at random before it scores the action.
FOLLOW_UPS = 12
# The bounds of a search's tree.
TREE_DEPTH = 64
MOST_EDGES = 1 << 20


def estimate_of(program: Program) -> int | None:
    """The function of `rule estimate(player)`, if there is such a rule and it gives a number."""
    for rule in program.rules:
        if rule.name == "estimate" and rule.result == NUMBER:
            if [each.type for each in rule.parameters] == [PLAYER]:
                return rule.function
    return None


def action_of(program: Program, offer: Offer) -> int:
    """The procedure that the offer's moves run, or NONE if they are not an action's."""
    procedure = None if offer.rule is None else program.rules[offer.rule].procedure
    return NONE if procedure is None else procedure
