"""Finds the rough score of a position that a rule file may offer to the bots."""

from dsl.program import Program
from dsl.types import NUMBER, PLAYER


def estimate_of(program: Program) -> int | None:
    """The function of `rule estimate(player)`, if there is such a rule and it gives a number."""
    for rule in program.rules:
        if rule.name == "estimate" and rule.result == NUMBER:
            if [each.type for each in rule.parameters] == [PLAYER]:
                return rule.function
    return None
