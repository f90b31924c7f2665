"""Keeps track of the cards and rules that have taken effect, over all the Programs of a hunt."""

from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from bulawa.playtest import probes
from bulawa.playtest.plan import playable_kinds
from dsl import code as c
from dsl.diagnostics import Span
from dsl.finish.graph import function_calls, nodes
from dsl.program import Program
from interpreter.engine import Engine
from interpreter.log import Moved, events
from interpreter.state import State

# So many reports of what is already known cost about as much as taking their probes out does.
_REPORTS = 500_000


@frozen
class Part:
    """A card that may be played, a clause that may take effect, or a rule that may be used. It is
    known by its place, since its number differs between numbers of players. A card
    `is_only_kept` if no zone in play can hold it, and is then used by being moved at all."""

    sort: Literal["card", "card text", "clause", "rule"]
    name: str
    span: Span
    is_only_kept: bool = False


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
        playable = playable_kinds(program)
        self._cards = {
            n: Part("card", each.name, each.span, is_only_kept=each.kind not in playable)
            for n, each in enumerate(program.cards)
            if n in present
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
        self._fired: set[int] = set()
        self._used: set[int] = set()
        self._reports = 0
        self.engine = self._probing_engine()

    @property
    def parts(self) -> list[Part]:
        return [*self._cards.values(), *self._clauses.values(), *self._rules.values()]

    def _probing_engine(self) -> Engine:
        rules = {n for n, part in self._rules.items() if part not in self._seen}
        clauses = {n for n, part in self._clauses.items() if part not in self._seen}
        return Engine(probes.with_probes(self._program, rules, clauses), traced=True)

    def lay_out(self, armies: tuple[int | None, ...], seed: int) -> State:
        if self._reports > _REPORTS:
            self.engine, self._reports = self._probing_engine(), 0
        logged = not self._seen.issuperset(self._cards.values())
        s = self.engine.lay_out(armies, seed, explicit_chance=True, logged=logged)
        s.observer = self._observe
        return s

    def take_stock(self, s: State) -> None:
        """Called after each game."""
        self._seen.update(self._rules[n] for n in self._used & self._rules.keys())
        self._seen.update(self._clauses[n] for n in self._fired & self._clauses.keys())
        self._seen.update(self._cards[n] for n in self._cards.keys() & set(self._cards_used(s)))

    def _cards_used(self, s: State) -> Iterator[int]:
        piles, kept = s.plan.piles, {n for n, part in self._cards.items() if part.is_only_kept}
        for event in events(s.log):
            if isinstance(event, Moved) and (piles[event.target].in_play or event.card in kept):
                yield event.card
        yield from (card for card, zone in zip(s.card, s.zone, strict=True) if piles[zone].in_play)

    def _observe(self, note: c.Note, index: int, _arguments: tuple[int, ...]) -> None:
        self._reports += 1
        (self._used if note is c.Note.ENTER else self._fired).add(index)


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
