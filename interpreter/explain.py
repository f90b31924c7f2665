"""How a value came about, and why a move is refused. Both come from running the traced code."""

from collections.abc import Iterator, Sequence

from attrs import Factory, define, frozen

from dsl import limits
from dsl import program as p
from dsl.code import Note
from dsl.diagnostics import Span, nearest
from dsl.types import YES_OR_NO
from interpreter import runtime
from interpreter.engine import Engine
from interpreter.naming import Namer
from interpreter.state import RawMove, State


@frozen
class Applied:
    """A clause that took effect, its source (or NONE), and the value after it."""

    clause: int
    source: int
    value: int | None


@define
class Derivation:
    """One rule being worked out. `parts` are the rules that its base asked for. A collection has
    None for its values."""

    rule: int
    arguments: tuple[int, ...]
    base: int | None = None
    value: int | None = None
    parts: list["Derivation"] = Factory(list)
    applied: list[Applied] = Factory(list)
    in_base: bool = True


@frozen
class Cause:
    """A rule, a line of an action or a card that has a part in a refusal."""

    name: str
    span: Span
    sense: str | None


@frozen
class Refusal:
    message: str
    causes: tuple[Cause, ...] = ()


@frozen
class _Refused:
    need: int
    move: RawMove
    derivations: tuple[Derivation, ...]


class _Recorder:
    def __init__(self) -> None:
        self.open: list[Derivation] = []
        self.finished: list[Derivation] = []
        self.refused: list[_Refused] = []
        self.clauses: list[Applied] = []

    def __call__(self, note: Note, index: int, arguments: tuple[int, ...]) -> None:
        value = int(arguments[-1]) if arguments else None
        if note is Note.ENTER:
            self.open.append(Derivation(index, arguments))
        elif note is Note.BASE:
            self.open[-1].base, self.open[-1].in_base = value, False
        elif note is Note.APPLY:
            self.clauses.append(Applied(index, arguments[0], value if len(arguments) > 1 else None))
            self.open[-1].applied.append(self.clauses[-1])
        elif note is Note.LEAVE:
            done = self.open.pop()
            done.value = value
            if not self.open:
                self.finished.append(done)
            elif self.open[-1].in_base:
                self.open[-1].parts.append(done)
        elif note is Note.TRY:
            self.finished = []
        else:
            self.refused.append(_Refused(index, arguments, tuple(self.finished)))


def derive(engine: Engine, s: State, rule: int, arguments: Sequence[int], eye: int) -> Derivation:
    """Works out a rule of `Program.rules` that has a function, with what `eye` sees."""
    function = engine.program.rules[rule].function
    assert function is not None
    recorder = _Recorder()
    value = engine.traced.evaluate(s, function, *arguments, eye=eye, observer=recorder)
    return (
        recorder.finished[-1]
        if recorder.finished
        else Derivation(rule, tuple(arguments), value, value)
    )


def refusal(engine: Engine, s: State, words: Sequence[str], namer: Namer) -> Refusal:
    """Why the words are no legal move at the awaited decision."""
    program, recorder = engine.program, _Recorder()
    trial = s.copy()
    trial.observer, trial.steps = recorder, limits.STEPS
    runtime.offered(trial, engine.traced.lister(s), s.to_move)
    for each in recorder.refused:
        offer = program.offers[each.move[0]]
        whole = len(each.move) == len(offer.parameters) + 1
        trail = namer.matched(words, each.move)
        if namer.spells(words, each.move) or (
            not whole and len(trail) == len(each.move) - offer.given
        ):
            return _refusal(program, each, namer)
    if any(namer.spells(words, move) for move in trial.moves):
        demands = [
            each for each in recorder.clauses if program.clauses[each.clause].verb == "require"
        ]
        causes = dict.fromkeys(_clause_cause(program, each) for each in demands)
        return Refusal("another move must be made now", tuple(causes))
    return _unrecognised(
        program, words, [*trial.moves, *(each.move for each in recorder.refused)], namer
    )


def _unrecognised(
    program: p.Program, words: Sequence[str], tried: Sequence[RawMove], namer: Namer
) -> Refusal:
    verb = words[0] if words else ""
    trail, move = max(
        ((namer.matched(words, each), each) for each in tried), key=lambda pair: len(pair[0])
    )
    if not trail:
        verbs = list(dict.fromkeys(program.offers[each[0]].verb for each in tried))
        action = next((r for r in program.rules if r.name == verb and r.sort == "action"), None)
        if action:
            return Refusal(f"{verb} is not possible now", (Cause(verb, action.span, action.sense),))
        guess = nearest(verb, verbs)
        hint = f"did you mean {guess}?" if guess else f"a move starts with {' or '.join(verbs)}"
        return Refusal(f"there is no such move; {hint}")
    offer = program.offers[move[0]]
    wanted = offer.parameters[offer.given :]
    causes = (
        () if offer.rule is None else (Cause(verb, offer.span, program.rules[offer.rule].sense),)
    )
    rest = " ".join(words[max(trail[-1]) :])
    if len(trail) > len(wanted):
        return Refusal(f"{rest} is more than {offer.verb} takes", causes)
    missing = wanted[len(trail) - 1]
    what = f"a {missing.name}" + (
        f" in {missing.domain}" if missing.domain else " that can be chosen"
    )
    return Refusal(
        f"{rest} does not name {what}" if rest else f"{offer.verb} also needs {what}", causes
    )


def _clause_cause(program: p.Program, applied: Applied) -> Cause:
    clause = program.clauses[applied.clause]
    return Cause(clause.origin, clause.span, clause.sense)


def _blamed(program: p.Program, derivations: Sequence[Derivation]) -> Iterator[Derivation]:
    """The rules that said no or gave a value, outermost first."""
    for each in derivations:
        rule = program.rules[each.rule]
        if not (each.value and (rule.result == YES_OR_NO or rule.sort == "action")):
            yield each
            if not each.applied or rule.result != YES_OR_NO:
                yield from _blamed(program, each.parts)


def _refusal(program: p.Program, refused: _Refused, namer: Namer) -> Refusal:
    need, arguments = program.needs[refused.need], refused.move[1:]
    reasons, causes = [], []
    for each in _blamed(program, refused.derivations):
        rule = program.rules[each.rule]
        forbids = each.applied and program.clauses[each.applied[-1].clause].verb == "forbid"
        if forbids:
            clause = program.clauses[each.applied[-1].clause]
            said = clause.reason and namer.message(clause.reason, each.arguments)
            reasons.append(said or f"{clause.origin} forbids it")
        elif rule.reason:
            reasons.append(namer.message(rule.reason, each.arguments))
        causes += [_clause_cause(program, applied) for applied in each.applied]
        causes.append(Cause(rule.name, rule.span, rule.sense))
    if need.reason and all(isinstance(n, str) or n < len(arguments) for n in need.reason.parts):
        reasons.append(namer.message(need.reason, arguments))
    reasons.append(_USUAL_REASONS.get(need.sort, f"it {need.text}"))
    causes.append(Cause(need.sort, need.span, need.sense))
    return Refusal(reasons[0], tuple(dict.fromkeys(causes)))


_USUAL_REASONS = {
    "costs": "you cannot pay for it",
    "quota": "it has been done as often as is allowed",
}
