"""One game under watch: it is played step by step until it ends or something goes wrong."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen

from bulawa.errors import RuleFault, rule_fault
from bulawa.fuzzing.watchdog import Watchdog
from dsl import limits
from dsl.program import Program
from dsl.words import tr
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.state import State, Status

BROKEN_INVARIANT, ENDLESS_GAME, SLOW_GAME = "broken-invariant", "endless-game", "slow-game"


class Chooser(Protocol):
    def move(self, s: State) -> int:
        """A position in `s.moves`."""
        ...

    def outcome(self, s: State) -> int:
        """One of the awaited chance step's outcomes."""
        ...


@frozen
class Step:
    """A decision's position among its moves, or the outcome of a chance step. `awaited` is the
    decision's site, or the chance."""

    is_chance: bool
    awaited: int
    value: int


@frozen
class Trial:
    """`state` is where the steps led."""

    steps: tuple[Step, ...]
    fault: RuleFault | None
    state: State

    @property
    def length(self) -> tuple[int, int]:
        return self.state.decisions, len(self.steps)


def identity(fault: RuleFault) -> tuple[str, str, int]:
    """Faults that share this are reported once. A game that does not end is stopped at whichever
    rule it happens to have reached, so there the place tells nothing."""
    if fault.code in (ENDLESS_GAME, SLOW_GAME):
        return fault.code, "", 0
    return fault.code, fault.file, fault.line


def play(
    engine: Engine,
    start: State,
    chooser: Chooser,
    watchdog: Watchdog,
    most_decisions: int = limits.DECISIONS,
) -> Trial:
    """Plays on from a state that is laid out for explicit chance. Past `most_decisions` the game
    counts as endless, and past the watchdog's time as too slow."""
    program, s = engine.program, start
    steps: list[Step] = []
    watchdog.watch(s)
    try:
        engine.begin(s, program.main)
        while True:
            if s.status == Status.CHANCE:
                steps.append(Step(True, s.awaited, chooser.outcome(s)))
                engine.happen(s, steps[-1].value)
                continue
            fault = _broken_invariant(engine, s)
            if fault or s.status != Status.DECISION:
                return Trial(tuple(steps), fault, s)
            if s.decisions >= most_decisions or watchdog.is_late:
                raise Fault(ENDLESS_GAME, s.awaited)
            steps.append(Step(False, s.awaited, chooser.move(s)))
            engine.play(s, steps[-1].value)
    except Fault as error:
        error.stack = error.stack or _running(program, s)
        fault = rule_fault(error, program)
        if watchdog.is_late:
            message = tr("one game took more than {seconds} seconds", seconds=watchdog.seconds)
            fault = RuleFault(SLOW_GAME, message, fault.file, fault.line, fault.rules)
        return Trial(tuple(steps), fault, s)


def _running(program: Program, s: State) -> tuple[int, ...]:
    return tuple(program.code.procedures[frame[0]].site for frame in s.stack)


def _broken_invariant(engine: Engine, s: State) -> RuleFault | None:
    for claim in engine.broken_invariants(s):
        message = tr('the invariant "{name}" does not hold', name=claim.text)
        program = engine.program
        rules = dict.fromkeys(program.sites[each].within for each in _running(program, s))
        return RuleFault(BROKEN_INVARIANT, message, claim.span.file, claim.span.line, list(rules))
    return None


def into_the_loop(steps: Sequence[Step], shown: int = 12) -> tuple[Step, ...]:
    """The start of a game that does not end: up to the last decision that it does not keep coming
    back to, and `shown` more."""
    decisions = [at for at, step in enumerate(steps) if not step.is_chance]
    recurring = {steps[at].awaited for at in decisions[len(decisions) // 2 :]}
    others = (n for n, at in enumerate(decisions) if steps[at].awaited not in recurring)
    later = decisions[max(others, default=-1) + 1 + shown :]
    return tuple(steps[: later[0]] if later else steps)
