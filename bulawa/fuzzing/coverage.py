"""Keeps track of the cards and rules that have taken effect, over all the Programs of a hunt."""

import time
from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from bulawa.fuzzing import probes, trial
from bulawa.fuzzing.probes import Probe
from dsl import code as c
from dsl.diagnostics import Span
from dsl.finish.graph import function_calls, nodes
from dsl.program import Program
from interpreter.engine import Engine
from interpreter.log import Moved, events
from interpreter.state import State

# Reading the clock costs as much as many ticks do.
_TICKS_TO_A_LOOK = 500


@frozen
class Part:
    """A card that may be played, a clause that may take effect, or a rule that may be used. It is
    known by its place, since its number differs between numbers of players."""

    sort: Literal["card", "card text", "clause", "rule"]
    name: str
    span: Span


class Watcher:
    """Observes the games of one Program. `seen` is shared with the hunt's other watchers."""

    def __init__(self, program: Program, armies: set[int | None], seen: set[Part]) -> None:
        self._program, self._seen = program, seen
        dealt = [*program.table_cards, *program.player_cards]
        in_armies = {card for army in program.armies for card, _ in army.cards}
        dealt += [each for n in armies if n is not None for each in program.armies[n].cards]
        present = {card for card, _ in dealt}
        absent = in_armies - present
        absent_armies = {f'"{a.name}"' for n, a in enumerate(program.armies) if n not in armies}
        self._cards = {
            n: Part("card", program.cards[n].name, program.cards[n].span) for n in sorted(present)
        }
        self._clauses = {
            n: Part("clause" if each.card is None else "card text", each.origin, each.span)
            for n, each in enumerate(program.clauses)
            if each.card not in absent and (each.card or each.origin not in absent_armies)
        }
        self._rules = {
            n: Part("rule", program.rules[n].name, program.rules[n].span)
            for n in _rules_of_play(program)
        }
        self._known_by_deed = set(probes.events_with_deeds(program).values())
        self._fired: set[int] = set()
        self._used: set[int] = set()
        self._values: list[int | None] = []
        self._games = self._ticks = 0
        self._until = 0.0
        self.engine = self._probing_engine()

    @property
    def parts(self) -> list[Part]:
        return [*self._cards.values(), *self._clauses.values(), *self._rules.values()]

    def _probing_engine(self) -> Engine:
        rules = {n for n, part in self._rules.items() if part not in self._seen}
        clauses = {n for n, part in self._clauses.items() if part not in self._seen}
        return Engine(probes.with_probes(self._program, rules, clauses), traced=True)

    def lay_out(self, armies: tuple[int | None, ...], seed: int) -> State:
        self._games += 1
        if self._games in (20, 300):
            # Most parts have been seen by now, and the game is much faster without their probes.
            self.engine = self._probing_engine()
        logged = not self._seen.issuperset(self._cards.values())
        s = self.engine.lay_out(armies, seed, explicit_chance=True, logged=logged)
        s.observer, self._until = self._observe, trial.deadline()
        self._values.clear()
        return s

    def take_stock(self, s: State) -> None:
        """Called after each game."""
        self._seen.update(self._rules[n] for n in self._used & self._rules.keys())
        self._seen.update(self._clauses[n] for n in self._fired & self._clauses.keys())
        self._seen.update(self._cards[n] for n in self._cards.keys() & set(self._cards_used(s)))

    def _cards_used(self, s: State) -> Iterator[int]:
        """Those that came into play. A game with no such zone uses a card by moving it at all."""
        piles = s.plan.piles
        anywhere = not any(zone.in_play for zone in self._program.zones)
        playable = {kind for zone in self._program.zones if zone.in_play for kind in zone.kinds}
        for event in events(s.log):
            if isinstance(event, Moved):
                kind = self._program.cards[event.card].kind
                if anywhere or piles[event.target].in_play or kind not in playable:
                    yield event.card
        yield from (card for card, zone in zip(s.card, s.zone, strict=True) if piles[zone].in_play)

    def _observe(self, note: c.Note, index: int, arguments: tuple[int, ...]) -> None:
        if note is c.Note.ENTER:
            self._used.add(index)
            self._values.append(None)
        elif note is c.Note.BASE:
            self._values[-1] = arguments[0] if arguments else None
        elif note is c.Note.LEAVE:
            self._values.pop()
        elif note is c.Note.APPLY:
            self._applied(index, arguments[1:])
        elif index == Probe.TICK:
            self._ticks += 1
            if not self._ticks % _TICKS_TO_A_LOOK and time.process_time() > self._until:
                raise trial.TimeIsUp(arguments[0])
        else:
            (self._used if index == Probe.RULE else self._fired).add(arguments[0])

    def _applied(self, clause: int, value: tuple[int, ...]) -> None:
        """An override counts once it has changed the value."""
        if not value:
            if clause not in self._known_by_deed:
                self._fired.add(clause)
        elif value[0] != self._values[-1]:
            self._values[-1] = value[0]
            self._fired.add(clause)


def _rules_of_play(program: Program) -> Iterator[int]:
    """Those that an author wrote, but for the ones that only invariants, bots and so on ask for."""
    code, calls = program.code, function_calls(program.code)
    bodies = [each.body for each in code.procedures] + [each.body for each in code.blocks]
    in_play = {each.function for body in bodies for each in nodes(body) if type(each) is c.Call}
    aside = {each.function for each in (*program.invariants, *program.requirements)}
    aside |= {r.function for r in program.rules if r.name == "estimate" and r.function is not None}
    for reached in (in_play, aside):
        pending = list(reached)
        while pending:
            fresh = set(calls[pending.pop()]) - reached
            reached |= fresh
            pending += fresh
    for index, rule in enumerate(program.rules):
        if rule.sort == "rule":
            is_used = rule.function in in_play or rule.function not in aside
            if is_used and rule.name != "has_text":
                yield index
        elif rule.sort != "keyword":
            yield index
