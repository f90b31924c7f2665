"""Why a move is refused or allowed, from running the traced code that lists the moves."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import field, frozen

from dsl import limits
from dsl import program as p
from dsl.diagnostics import Span, fold, nearest
from dsl.types import PLAYER, YES_OR_NO, Type, definite, fits
from dsl.words import tr
from interpreter import runtime
from interpreter.derivations import Derivation, Recorder, Refused
from interpreter.engine import Engine
from interpreter.naming import Namer, nameable
from interpreter.plan import is_piece
from interpreter.state import RawMove, State


@frozen
class Cause:
    """A rule, a line of an action or a card that has a part in a refusal.

    For an override, `clause` is its index in `Program.clauses`.
    """

    name: str
    span: Span
    sense: str | None
    clause: int | None = None


@frozen
class Refusal:
    """`derivations` are of the rules that were asked."""

    message: str
    causes: tuple[Cause, ...] = ()
    derivations: tuple[Derivation, ...] = field(default=(), eq=False)


def refusal(engine: Engine, s: State, words: Sequence[str], namer: Namer) -> Refusal:
    """Why the words are no legal move at the awaited decision."""
    return Hearing(engine, s, namer).refusal(words)


class Hearing:
    """Lists the awaited decision again, and notes all that the rules said on the way.

    `namer` reads the words of a move; `voice`, if given, words the answers.
    """

    def __init__(self, engine: Engine, s: State, namer: Namer, voice: Namer | None = None) -> None:
        self.program = engine.program
        self.s = s
        self.namer = namer
        self.voice = voice or namer
        trial, recorder = s.copy(), Recorder()
        trial.observer, trial.steps = recorder, limits.STEPS
        runtime.offered(trial, engine.traced.lister(s), s.to_move)
        self.refused = recorder.refused
        self._asked = recorder.asked
        self._needed = {id(each) for refused in self.refused for each in refused.derivations}
        # These pass their own needs, though a card may require another move.
        self._possible = trial.moves

    def refusal(self, words: Sequence[str]) -> Refusal:
        for each in self.refused:
            offer = self.program.offers[each.move[0]]
            is_partial = len(each.move) <= len(offer.parameters)
            spelt = len(self.namer.matched(words, each.move))
            if self.namer.spells(words, each.move) or (
                is_partial and spelt == len(each.move) - offer.given
            ):
                return self.reason(each)
        if any(self.namer.spells(words, move) for move in self._possible):
            return self.demand()
        return self._unrecognised(words)

    @property
    def set_aside(self) -> list[RawMove]:
        """The moves that are barred only because another is required."""
        return [move for move in self._possible if move not in self.s.moves]

    def demand(self) -> Refusal:
        applied = (each.clause for asked in self._asked for each in asked.applied)
        demands = [index for index in applied if self.program.clauses[index].verb == "require"]
        causes = dict.fromkeys(map(self._clause_cause, demands))
        return Refusal(tr("another move must be made now"), tuple(causes))

    def reason(self, refused: Refused) -> Refusal:
        need, arguments = self.program.needs[refused.need], refused.move[1:]
        reasons, causes = self._blame(refused.derivations)
        own = need.reason
        if own and all(isinstance(part, str) or part < len(arguments) for part in own.parts):
            # The line's own words speak of the move, so only a card's ban comes before them.
            banned = any(self._ban(each) for each in self._blamed(refused.derivations))
            reasons.insert(len(reasons) if banned else 0, self.voice.message(own, arguments))
        if need.sort == "costs":
            reasons.insert(0, tr("you cannot pay for it"))
        elif need.sort == "quota":
            reasons.insert(0, tr("it has been done as often as is allowed"))
        reasons.append(tr("the rules do not allow it: {condition}", condition=need.text))
        causes.append(Cause(need.sort, need.span, need.sense))
        return Refusal(reasons[0], tuple(dict.fromkeys(causes)), refused.derivations)

    def about(self, move: RawMove) -> list[Derivation]:
        """The rules that the move's action asked about its arguments, and about no other choice."""
        offer = self.program.offers[move[0]]
        given = list(zip((each.type for each in offer.parameters), move[1:], strict=False))
        texts = [each.domain for each in offer.parameters]
        texts += [need.text for need in self.program.needs if _within(need.span, offer.span)]
        named = {name for text in texts for name in _names_in(text)}
        found: dict[tuple[int, ...], Derivation] = {}
        for each in self._asked:
            rule = self.program.rules[each.rule]
            asked = zip((one.type for one in rule.parameters), each.arguments, strict=False)
            chosen = [(of, value) for of, value in asked if of != PLAYER]
            # The Program has no text of a `where`, whose rule is about all that was chosen.
            is_filter = rule.sort != "action" and [v for _, v in chosen][-1:] == [move[-1]]
            is_filter &= each.value == 0 and id(each) not in self._needed
            is_own = each.rule == offer.rule or (rule.sort != "action" and rule.name in named)
            if (is_own or is_filter) and all(_agrees(*one, offer, given) for one in chosen):
                found.setdefault((each.rule, *each.arguments), each)
        return list(found.values())

    def _unrecognised(self, words: Sequence[str]) -> Refusal:
        tried = [*self._possible, *(each.move for each in self.refused)]
        trail, move = max(
            ((self.namer.matched(words, each), each) for each in tried),
            key=lambda pair: len(pair[0]),
        )
        if not trail:
            return self._unknown_verb(words[0] if words else "")
        offer = self.program.offers[move[0]]
        wanted, verb = offer.parameters[offer.given :], self.voice.verb(offer.verb)
        causes = [] if offer.rule is None else [self._rule_cause(offer.rule)]
        rest = " ".join(words[max(trail[-1]) :])
        if len(trail) > len(wanted):
            message = tr("{rest} is more than {verb} takes", rest=rest, verb=verb)
            return Refusal(message, tuple(causes))
        missing = wanted[len(trail) - 1]
        what = self.voice.term(missing.name)
        if not rest:
            return Refusal(tr("{verb} also needs: {what}", verb=verb, what=what), tuple(causes))
        meant = self._completed(words, move[: offer.given + len(trail)])
        named = _names_in(missing.domain)
        asked = [
            each
            for each in self.about(meant)
            if self.program.rules[each.rule].name in named or each.value == 0
        ]
        reasons, blamed = self._blame(asked)
        reasons.append(self._not_offered(rest, what, move[: offer.given + len(trail)]))
        return Refusal(reasons[0], tuple(dict.fromkeys(blamed + causes)), tuple(asked))

    def _not_offered(self, rest: str, what: str, start: RawMove) -> str:
        of = self.program.offers[start[0]].parameters[len(start) - 1].type
        values = dict.fromkeys(m[len(start)] for m in self.s.moves if m[: len(start)] == start)
        offered = [self.voice.value(of, each) for each in values]
        rest = rest.replace('"', "")
        message = tr('"{rest}" is no {what} that can be picked now', rest=rest, what=what)
        if guess := nearest(rest, offered) or nearest(rest.partition(" ")[0], offered):
            return f"{message}; {tr('did you mean {guess}?', guess=guess)}"
        return message

    def _completed(self, words: Sequence[str], move: RawMove) -> RawMove:
        """The move, with as many more arguments as the words spell, offered or not."""
        offer = self.program.offers[move[0]]
        for parameter in offer.parameters[len(move) - 1 :]:
            longer = ((*move, each) for each in nameable(self.s, parameter.type, self.namer.eye))
            spelt = len(move) + 1 - offer.given
            found = next((m for m in longer if len(self.namer.matched(words, m)) == spelt), None)
            if found is None:
                break
            move = found
        return move

    def _unknown_verb(self, verb: str) -> Refusal:
        for index, rule in enumerate(self.program.rules):
            if rule.sort == "action" and fold(rule.name) == fold(verb):
                message = tr("{verb} is not possible now", verb=self.voice.verb(rule.name))
                return Refusal(message, (self._rule_cause(index),))
        offered = (self.program.offers[move[0]].verb for move in self.s.moves)
        verbs = list(dict.fromkeys(map(self.voice.verb, offered)))
        if guess := nearest(verb, verbs):
            return Refusal(tr("there is no such move; did you mean {guess}?", guess=guess))
        return Refusal(tr("there is no such move; you can: {verbs}", verbs=", ".join(verbs)))

    def _blame(self, derivations: Iterable[Derivation]) -> tuple[list[str], list[Cause]]:
        reasons, causes = [], []
        for each in self._blamed(derivations):
            rule = self.program.rules[each.rule]
            if (ban := self._ban(each)) and ban.reason:
                reasons.append(self.voice.message(ban.reason, each.arguments))
            elif ban:
                reasons.append(tr("{origin} forbids it", origin=self.voice.origin(ban)))
            elif rule.reason:
                reasons.append(self.voice.message(rule.reason, each.arguments))
            causes += [self._clause_cause(applied.clause) for applied in each.applied]
            causes.append(self._rule_cause(each.rule))
        return reasons, causes

    def _blamed(self, derivations: Iterable[Derivation]) -> Iterator[Derivation]:
        """The rules that said no or gave a value, outermost first."""
        for each in derivations:
            rule = self.program.rules[each.rule]
            if not (each.value and (rule.result == YES_OR_NO or rule.sort == "action")):
                yield each
                if each.value is not None and (not each.applied or rule.result != YES_OR_NO):
                    yield from self._blamed(each.parts)

    def _ban(self, derivation: Derivation) -> p.Clause | None:
        last = [self.program.clauses[each.clause] for each in derivation.applied[-1:]]
        return last[0] if last and last[0].verb == "forbid" else None

    def _rule_cause(self, index: int) -> Cause:
        rule = self.program.rules[index]
        return Cause(rule.name, rule.span, rule.sense)

    def _clause_cause(self, index: int) -> Cause:
        clause = self.program.clauses[index]
        return Cause(clause.origin, clause.span, clause.sense, index)


def _within(inner: Span, outer: Span) -> bool:
    return inner.file == outer.file and outer.line <= inner.line <= outer.end_line


def _names_in(domain: str | None) -> list[str]:
    return re.findall(r"\w+", domain or "")


def _agrees(of: Type, value: int, offer: p.Offer, given: Sequence[tuple[Type, int]]) -> bool:
    """A value of a sort that the move does not choose agrees with any move."""
    if not is_piece(of) and not any(definite(each.type) == of for each in offer.parameters):
        return True
    return any(value == own and fits(own_type, of) for own_type, own in given)
