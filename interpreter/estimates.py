"""What a search goes by in both back ends: a rule file's rough score, and a few constants."""

from dsl.program import Offer, Program
from dsl.types import NONE, NUMBER, PLAYER

# In a game with an estimate, a win adds this much to it, and a loss takes as much away.
WIN = 1_000
# The most decisions in a playout: with an estimate, and without one.
HORIZON = 40
LONGEST_PLAYOUT = 1_000
# A playout takes as many turns as make up FEW_MOVES, if the budget is enough to find that out.
FEW_MOVES = 8
GAUGED_FROM = 64
# At each decision of a playout with an estimate, up to this many moves are tried.
GLANCES = 8
# The most choices inside an action that are made at random before the action is scored.
FOLLOW_UPS = 12
# With an estimate, the tree grows under a move only after this many playouts through it.
RIPE = 32
TREE_DEPTH = 64
MOST_EDGES = 1 << 20
# After this many decisions a game is most likely in a loop that pays. From then on a bot only
# glances at each move, so that the game reaches the limit on decisions in seconds, not in hours.
LONG_GAME = 3_000


def estimate_of(program: Program) -> int | None:
    """The function of `rule estimate(player)`, if there is such a rule and it gives a number."""
    for rule in program.rules:
        if rule.name == "estimate" and rule.result == NUMBER:
            if [each.type for each in rule.parameters] == [PLAYER]:
                return rule.function
    return None


def turn_of(program: Program) -> int:
    """The procedure of the phase called `turn`, or NONE."""
    for rule in program.rules:
        if (rule.sort, rule.name) == ("phase", "turn") and rule.procedure is not None:
            return rule.procedure
    return NONE


def action_of(program: Program, offer: Offer) -> int:
    """The procedure that the offer's moves run, or NONE if they are not an action's."""
    procedure = None if offer.rule is None else program.rules[offer.rule].procedure
    return NONE if procedure is None else procedure
