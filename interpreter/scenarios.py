"""Plays scenarios. Chance that one does not dictate comes from the generator, with seed 0."""

from collections.abc import Sequence

from attrs import frozen

from dsl import program as p
from dsl.diagnostics import Span
from dsl.types import Many
from dsl.words import tr
from interpreter import explain, runtime
from interpreter.engine import Engine
from interpreter.faults import MESSAGES, Fault
from interpreter.naming import Namer, seat_name, words_of
from interpreter.state import Observer, State, Status

_MOVES_SHOWN = 8


@frozen
class Failure:
    """The step that failed says what was expected; `found` says what was there instead."""

    span: Span
    found: str
    fault: str | None = None


class _Failed(Exception):
    pass


def run(engine: Engine, scenario: p.Scenario, observer: Observer | None = None) -> Failure | None:
    player = _Player(engine, scenario)
    player.s.observer = observer
    for step in scenario.steps:
        try:
            if step.sort != "chance" and (broken := player.settle()):
                return broken
            player.take(step)
        except _Failed as failed:
            return Failure(step.span, str(failed))
        except Fault as fault:
            where = f" ({engine.program.sites[fault.site].span})" if fault.site >= 0 else ""
            return Failure(step.span, MESSAGES[fault.code] + where, fault.code)
    return None


class _Player:
    def __init__(self, engine: Engine, scenario: p.Scenario) -> None:
        self.engine = engine
        self.program = engine.program
        self.seats = scenario.seats
        self.s: State = engine.lay_out(scenario.armies, explicit_chance=True)
        # The decisions that a `given` has interrupted, to be asked again when it is done.
        self.interrupted: list[tuple[int, int, int] | None] = []
        # The move being played, and the invariants that were broken before it.
        self.watched: tuple[p.ScenarioStep, list[p.Claim]] | None = None

    def take(self, step: p.ScenarioStep) -> None:
        s = self.s
        if step.sort == "chance":
            for word in step.words:
                self._dictate(word)
            return
        if step.sort == "run":
            if s.status == Status.OVER:
                raise _Failed(tr("the game is over"))
            waiting = s.status == Status.DECISION
            self.interrupted.append((s.awaited, s.resume, s.to_move) if waiting else None)
            self.engine.begin(s, step.code)
            self._resume()
        elif step.sort == "plays":
            self.watched = step, self.engine.broken_invariants(s)
            self.engine.play(s, self._position(step))
            self._resume()
        elif step.sort == "can":
            self._position(step)
        elif step.sort == "cannot":
            self._check_refused(step)
        elif step.sort == "holds":
            if not self.engine.evaluate(s, step.code, eye=p.REFEREE_EYE):
                raise _Failed("; ".join(map(self._probe, step.probes)) or tr("it does not hold"))
        elif not self._is_so(step):
            raise _Failed(self._situation())

    def _resume(self) -> None:
        s = self.s
        while s.status == Status.IDLE and self.interrupted:
            s.eye = p.PUBLIC_EYE
            if decision := self.interrupted.pop():
                s.awaited, s.resume, s.to_move = decision
                self.engine.ask_again(s)

    def settle(self) -> Failure | None:
        """Lets chance take its course, and checks the last move. A `given` may set up a position
        that no game reaches, so only the invariants that held before the move count."""
        while self.s.status == Status.CHANCE:
            self.engine.happen(self.s, runtime.roll(self.s))
            self._resume()
        if self.watched:
            (step, before), self.watched = self.watched, None
            for claim in self.engine.broken_invariants(self.s):
                if claim not in before:
                    found = tr(
                        'this breaks the invariant "{text}" ({place})',
                        text=claim.text,
                        place=claim.span,
                    )
                    return Failure(step.span, found, "invariant")
        return None

    def _dictate(self, word: str) -> None:
        s = self.s
        if s.status != Status.CHANCE:
            now = self._situation()
            raise _Failed(
                tr("nothing is left to chance when {word} is due: {now}", word=word, now=now)
            )
        namer, of = self._namer(p.REFEREE_EYE), self.program.chances[s.awaited].type
        values = [value for value, _ in self.engine.outcomes(s)]
        words = self._spelt([word])
        found = [value for value in values if 1 in namer.spell(words, 0, of, value)]
        if not found:
            outcomes = self._some(namer.outcomes(of, values))
            raise _Failed(tr("chance can give: {outcomes}", outcomes=outcomes))
        self.engine.happen(s, found[0])
        self._resume()

    def _namer(self, eye: int) -> Namer:
        return Namer(self.s.plan, self.s.glimpse, eye)

    def _spelt(self, words: Sequence[str]) -> list[str]:
        named = (seat_name(self.seats.index(w)) if w in self.seats else w for w in words)
        return words_of(" ".join(named))

    def _readable(self, text: str) -> str:
        for seat, name in enumerate(self.seats):
            text = text.replace(seat_name(seat), name)
        return text

    def _some(self, texts: Sequence[str]) -> str:
        some, rest = self._readable(", ".join(texts[:_MOVES_SHOWN])), len(texts) - _MOVES_SHOWN
        return tr("{some}, and {rest} more", some=some, rest=rest) if rest > 0 else some

    def _situation(self) -> str:
        s = self.s
        if s.status == Status.OVER:
            results = zip(self.seats, self.engine.returns(s), strict=True)
            scores = ", ".join(f"{name} {score}" for name, score in results)
            return tr("the game is over: {scores}", scores=scores)
        if s.status != Status.DECISION:
            return tr("nobody is to move")
        moves = self._namer(1 << s.to_move).moves(s.moves)
        seat = self.seats[s.to_move]
        return tr("{seat} is to move, and can play: {moves}", seat=seat, moves=self._some(moves))

    def _matches(self, step: p.ScenarioStep) -> list[int]:
        if self.s.status != Status.DECISION or self.s.to_move != step.seat:
            raise _Failed(self._situation())
        return self._namer(1 << step.seat).find(self._spelt(step.words), self.s.moves)

    def _refusal(self, step: p.ScenarioStep) -> explain.Refusal:
        return explain.refusal(
            self.engine, self.s, self._spelt(step.words), self._namer(1 << step.seat)
        )

    def _position(self, step: p.ScenarioStep) -> int:
        found = self._matches(step)
        if not found:
            reason = self._readable(self._refusal(step).message)
            raise _Failed("; ".join([reason, self._situation()]))
        if len(found) > 1:
            moves = self._namer(1 << step.seat).moves(self.s.moves)
            meanings = self._some([moves[each] for each in found])
            raise _Failed(tr("it could mean: {meanings}", meanings=meanings))
        return found[0]

    def _check_refused(self, step: p.ScenarioStep) -> None:
        """A move that is merely misspelt must not pass for one that the rules forbid."""
        if self._matches(step):
            raise _Failed(tr("it is a legal move"))
        known = {f'"{card.name}"' for card in self.program.cards}
        if strange := [word for word in step.words if word.startswith('"') and word not in known]:
            raise _Failed(tr("there is no card {name}", name=strange[0]))
        if all(offer.verb != step.words[0] for offer in self.program.offers):
            raise _Failed(tr("no move of this game starts with {word}", word=step.words[0]))
        if step.detail:
            refusal = self._refusal(step)
            names = [cause.name.strip('"') for cause in refusal.causes]
            if step.detail not in names and step.detail != self._readable(refusal.message):
                causes = f" ({', '.join(names)})" if names else ""
                reason = refusal.message + causes
                raise _Failed(tr("it is refused for another reason: {reason}", reason=reason))

    def _is_so(self, step: p.ScenarioStep) -> bool:
        s, returns = self.s, self.engine.returns(self.s)
        over = s.status == Status.OVER
        if step.sort == "to move":
            return s.status == Status.DECISION and s.to_move == step.seat
        if step.sort == "wins":
            others = returns[: step.seat] + returns[step.seat + 1 :]
            return over and returns[step.seat] > max(others, default=0)
        if step.sort == "scores":
            return over and str(returns[step.seat]) == step.detail
        if step.detail == "the game is drawn":
            return over and (returns.count(max(returns)) > 1 or returns == [0])
        return not over if step.detail == "the game goes on" else s.status == Status.IDLE

    def _probe(self, probe: p.Probe) -> str:
        namer = self._namer(p.REFEREE_EYE)
        value = self.engine.evaluate(self.s, probe.function, eye=p.REFEREE_EYE)
        if isinstance(probe.type, Many):
            shown = f"[{self._some([namer.value(probe.type.element, each) for each in value])}]"
        else:
            shown = self._readable(namer.value(probe.type, value))
        return tr("{subject} is {value}", subject=probe.text, value=shown)
