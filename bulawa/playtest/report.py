"""Everything that `simulate` has to tell, whether as text, as JSON or as a page."""

from collections.abc import Iterator
from pathlib import Path

import attrs
from attrs import frozen

from bulawa.errors import rule_fault
from bulawa.playtest import settings
from bulawa.playtest.card_summary import text_of
from bulawa.playtest.design import Playtest
from bulawa.playtest.fault_reports import FaultReport
from bulawa.playtest.figures import number, percent_within
from bulawa.playtest.findings import Finding, findings
from bulawa.playtest.plan import Plan
from bulawa.playtest.running import Run
from bulawa.playtest.summary import Summary, summarise
from bulawa.records.recording import of_positions
from dsl.program import Program
from dsl.types import Values, definite
from dsl.words import tr, tr_count
from interpreter.faults import Fault
from interpreter.wording import Lexicon


@frozen
class CardChange:
    """A card as two versions have it. It is None in one that lacks it."""

    army: str
    name: str
    before: str | None
    after: str | None


@frozen
class Report:
    """`wins` counts games won alone. It goes by the order of --seat and --army where those make the
    players differ, wherever each was seated, and otherwise by the seat at the table."""

    run: Run
    summary: Summary
    findings: list[Finding]
    wins: list[int]
    draws: int
    faults: list[FaultReport]
    print_only: list[str]
    changes: list[CardChange]
    files: list[str]

    @classmethod
    def of(cls, playtest: Playtest, run: Run, named_armies: int, folder: Path) -> "Report":
        plan, game = run.plan, playtest.games[0]
        summary = summarise(plan, run.totals)
        wins, draws = _wins(run, named_armies)
        earlier = [each.program for each in plan.versions[1:] if each.option is None]
        faults = list(_faults(playtest, run, folder))
        return cls(
            run,
            summary,
            [*_fault_findings(faults), *findings(summary)],
            wins,
            draws,
            faults,
            settings.print_only_cards(game),
            list(_changes(earlier[0], plan.program)) if earlier else [],
            sorted(Path(each).name for each in settings.added_files(game)),
        )

    @property
    def engine(self) -> str:
        """Workers that have no compiler play in the interpreter, with the same result."""
        plan, engines = self.run.plan, self.run.totals.engines
        uses_interpreter = plan.engine == "interpreter" or "interpreter" in engines
        return "interpreter" if uses_interpreter else "native"

    @property
    def bots(self) -> str:
        seats = dict.fromkeys(side.seat for side in self.run.plan.pairings[0])
        return ", ".join(
            tr_count(
                "{bot} ({count} iteration a move)",
                "{bot} ({count} iterations a move)",
                seat.iterations,
                bot=seat.bot,
            )
            if seat.iterations > 1
            else seat.bot
            for seat in seats
        )

    @property
    def what_was_played(self) -> str:
        totals = self.run.totals
        text = tr(
            "Games: {games}. Bots: {bots}. Seed: {seed}.",
            games=number(totals.games),
            bots=self.bots,
            seed=self.run.plan.seed,
        )
        if totals.replays:
            text += " " + tr("Replays for comparison: {games}.", games=number(totals.replays))
        return text

    @property
    def draws_and_length(self) -> str:
        lengths = self.summary.lengths
        text = tr("Draws: {figure}.", figure=percent_within(self.summary.draws.estimate))
        if lengths and lengths.short < lengths.long:
            text += " " + tr(
                "Moves in a game: about {median}. Nine games in ten take from {short} to {long}.",
                median=lengths.median,
                short=lengths.short,
                long=lengths.long,
            )
        elif lengths:
            text += " " + tr("Moves in a game: {figure}.", figure=lengths.median)
        return text

    @property
    def cut_short(self) -> str | None:
        done, planned = self.run.totals.games, self.run.plan.games
        if done == planned:
            return None
        return tr(
            "The run was stopped early. Games played: {done} of {planned}.",
            done=number(done),
            planned=number(planned),
        )

    def as_json(self) -> dict[str, object]:
        run, summary, plan = self.run, self.summary, self.run.plan
        lengths = summary.lengths
        return {
            "games": run.totals.games,
            "wins": self.wins,
            "draws": self.draws,
            "decisions": run.totals.decisions,
            "engine": self.engine,
            "seconds": round(run.seconds, 6),
            "complete": run.totals.games == plan.games,
            "replays": run.totals.replays,
            "seed": plan.seed,
            "bots": [_plain(side.seat) for side in plan.pairings[0]],
            "options": {each.name: each.chosen for each in plan.program.options},
            "findings": [_plain(each) for each in self.findings],
            "pairings": [_plain(each) for each in summary.pairings],
            "overall": [_plain(each) for each in summary.overall],
            "first_to_move": summary.starter and _plain(summary.starter),
            "seats": [_plain(each) for each in summary.seats],
            "length": lengths and _plain(lengths),
            "cards": [
                {"army": group.army, **_plain(card)}
                for group in summary.cards
                for card in group.cards
            ],
            "comparisons": [_plain(each) for each in summary.others],
            "changes": [_plain(each) for each in self.changes],
            "print_only": self.print_only,
            "faults": [each.as_json() for each in self.faults],
        }


def _plain(item: attrs.AttrsInstance) -> dict[str, object]:
    return attrs.asdict(item, filter=lambda field, _: field.name not in ("by_length", "version"))


def _wins(run: Run, named_armies: int) -> tuple[list[int], int]:
    plan = run.plan
    entries = {
        (side.seat, side.army if position < named_armies else None)
        for position, side in enumerate(plan.pairings[0])
    }
    wins, draws = [0] * plan.players, 0
    for outcome, count in run.totals.outcomes.items():
        if outcome.version == 0 and outcome.winners.bit_count() == 1:
            turn = 0 if len(entries) > 1 else outcome.seating.turn
            wins[(outcome.winners.bit_length() - 1 + turn) % plan.players] += count
        elif outcome.version == 0 and outcome.winners:
            draws += count
    return wins, draws


def _faults(playtest: Playtest, run: Run, folder: Path) -> Iterator[FaultReport]:
    """A fault that other versions share is told once, as the first of them has it."""
    plan: Plan = run.plan
    told = set()
    for (version, code, _), first in sorted(run.totals.faults.items()):
        game, seating = playtest.games[version], plan.seating(first.number)
        raised = Fault(code, first.site)
        raised.stack = first.stack
        fault = rule_fault(raised, plan.versions[version].program)
        if (code, fault.file, fault.line) not in told:
            told.add((code, fault.file, fault.line))
            names = [game.armies[n] for n in plan.armies(version, seating) or () if n is not None]
            bots = [side.seat.bot for side in plan.sides(seating)]
            record = of_positions(game, first.seed, first.positions, plan.players, names, bots)
            line = settings.source_line(game, fault.file, fault.line)
            yield FaultReport.saved(fault, first.games, record, line, folder)


def _fault_findings(faults: list[FaultReport]) -> Iterator[Finding]:
    if games := sum(each.games for each in faults):
        headline = tr_count(
            "The rules failed in {count} game", "The rules failed in {count} games", games
        )
        detail = tr("Those games are left out of the figures. bulawa fuzz finds shorter examples.")
        yield Finding("rule-fault", "problem", None, headline, detail)


def _changes(before: Program, after: Program) -> Iterator[CardChange]:
    old, new = _described(before), _described(after)
    for key in {**new, **old}:
        if old.get(key) != new.get(key):
            yield CardChange(*key, old.get(key), new.get(key))


def _described(program: Program) -> dict[tuple[str, str], str]:
    groups = [(army.name, army.cards) for army in program.armies]
    groups.append(("", (*program.player_cards, *program.table_cards)))
    found, lexicon = {}, Lexicon(program)
    for army, cards in groups:
        for index, copies in cards:
            card, facts = program.cards[index], [f"{copies}×"]
            for field in program.kinds[card.kind].fields:
                of, value = definite(field.type), card.fields[field.name]
                shown = of.names[value] if isinstance(of, Values) else value
                facts.append(f"{lexicon.word(field.name)} {shown}")
            found[army, card.name] = ", ".join(
                filter(None, [*facts, *card.keywords, text_of(lexicon, index)])
            )
    return found
