"""The work of `fuzz`: goes round the numbers of players, the options and the armies."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from attrs import Factory, define, evolve, frozen

from bulawa import inside
from bulawa.errors import RuleFault
from bulawa.fuzzing import trial
from bulawa.fuzzing.choosers import WithBots
from bulawa.fuzzing.coverage import Part, Watcher
from bulawa.fuzzing.shrinking import shrink
from bulawa.fuzzing.trial import Step, Trial
from bulawa.fuzzing.watchdog import Watchdog, on_guard
from bulawa.game import Game
from bulawa.playtest import settings
from bulawa.playtest.fault_reports import FaultReport
from bulawa.records.recording import Recording
from bulawa.seating import player_count
from dsl import limits

_SECONDS_FOR_A_GAME = 30
# Some faults take seconds to reach. Once this much has gone on them, more games would add little.
_SECONDS_ON_FAULTS = 40
# Once a game is known not to end, the others are given up after this many decisions.
_PATIENCE = 3_000


@frozen
class Found:
    """A fault, and the shortest game that was found to show it. `seed` is that of the first game
    that had it."""

    fault: RuleFault
    game: Game
    armies: tuple[int | None, ...]
    seed: int
    steps: tuple[Step, ...]
    games: int = 1

    def report(self, folder: Path) -> FaultReport:
        """Saves the record in the folder."""
        game, fault = self.game, self.fault
        armies = [game.armies[each] for each in self.armies if each is not None]
        now = Recording.start(game, self.seed, len(self.armies), armies)
        for step in self.steps:
            state = now.state
            if state is None or now.is_stopped:
                break
            if step.is_chance:
                now = now.after_outcome(step.value)
            else:
                now = now.after(state.moves()[step.value])
        line = settings.source_line(game, fault.file, fault.line)
        return FaultReport.saved(fault, self.games, now.record(), line, folder)


@define
class Findings:
    games: int = 0
    decisions: int = 0
    faults: dict[tuple[str, str, int], Found] = Factory(dict)
    gave_up: bool = False
    parts: dict[Part, None] = Factory(dict)
    seen: set[Part] = Factory(set)

    @property
    def idle(self) -> list[Part]:
        """What never took effect. A card that was never played stands for its text too."""
        missed = [part for part in self.parts if part not in self.seen]
        unplayed = {f'"{part.name}"' for part in missed if part.sort == "card"}
        kept = (p for p in missed if p.sort != "card text" or p.name not in unplayed)
        return sorted(kept, key=lambda part: part.span)


class Hunt:
    """`findings` is up to date after each game, so an interrupted hunt keeps them."""

    def __init__(
        self,
        game: Game,
        given_options: Mapping[str, str],
        players: int | None,
        armies: Sequence[str],
        seats: Sequence[str],
        seed: int,
    ) -> None:
        self.findings = Findings()
        self._named = settings.army_numbers(game, armies)
        self._random = Random(seed)
        count = player_count(
            game.title, game.players, players, armies=len(armies), seats=len(seats)
        )
        is_open = players is None and max(len(armies), len(seats)) < 2
        counts = game.players if is_open else [count]
        self._bots = settings.bot_names(seats, max(counts), "random")
        self._tables = [(game, count) for count in counts]
        for change in settings.other_choices(game, given_options):
            self._tables.append((settings.with_options(game, dict([change])), counts[0]))
        self._watchers: dict[tuple[Game, int], Watcher] = {}
        self._longest = 0
        self._seconds_on_faults = 0.0

    def run(self, games: int, advance: Callable[[int], None]) -> None:
        with on_guard(_SECONDS_FOR_A_GAME) as watchdog:
            for number in range(games):
                self.findings.gave_up = self._seconds_on_faults > _SECONDS_ON_FAULTS
                if self.findings.gave_up:
                    return
                round_, position = divmod(number, len(self._tables))
                game, players = self._tables[position]
                self._play(game, tuple(self._armies(game, players, round_)), watchdog)
                advance(1)

    def _armies(self, game: Game, players: int, round_: int) -> Iterator[int | None]:
        """The named armies, then each army in turn, then any: in any order of seats."""
        count = len(game.armies)
        if not count:
            return iter([None] * players)
        drawn = self._random.choices(range(count), k=players)
        armies = [*self._named, round_ % count, *drawn][:players]
        return iter(self._random.sample(armies, players))

    def _watcher(self, game: Game, players: int) -> Watcher:
        if (game, players) not in self._watchers:
            everyone = len(self._named) < players
            armies: set[int | None] = set(range(len(game.armies)) if everyone else self._named)
            watcher = Watcher(inside.engine_for(game, players).program, armies, self.findings.seen)
            self._watchers[game, players] = watcher
            self.findings.parts.update(dict.fromkeys(watcher.parts))
        return self._watchers[game, players]

    def _play(self, game: Game, armies: tuple[int | None, ...], watchdog: Watchdog) -> None:
        findings, seed = self.findings, self._random.getrandbits(32)
        watcher = self._watcher(game, len(armies))
        start = watcher.lay_out(armies, seed)
        chooser = WithBots(inside.engine_for(game, len(armies)), self._bots, seed)
        is_known = any(key[0] == trial.ENDLESS_GAME for key in findings.faults)
        most = max(_PATIENCE, 3 * self._longest) if is_known else limits.DECISIONS
        began = time.process_time()
        played = trial.play(watcher.engine, start, chooser, watchdog, most)
        watcher.take_stock(played.state)
        findings.games += 1
        findings.decisions += played.state.decisions
        if played.fault is None:
            self._longest = max(self._longest, played.state.decisions)
            return
        if played.fault.code.startswith(("endless", "slow", "too-many")):
            self._seconds_on_faults += time.process_time() - began
        self._note(played, Found(played.fault, game, armies, seed, played.steps), watchdog)

    def _note(self, played: Trial, found: Found, watchdog: Watchdog) -> None:
        key, faults = trial.identity(found.fault), self.findings.faults
        if key in faults:
            faults[key] = evolve(faults[key], games=faults[key].games + 1)
        elif found.fault.code in (trial.ENDLESS_GAME, trial.SLOW_GAME):
            faults[key] = evolve(found, steps=trial.into_the_loop(played.steps))
        else:
            faults[key] = found  # in case shrinking is interrupted
            engine = inside.engine_for(found.game, len(found.armies))
            short = shrink(engine, found.armies, played, watchdog)
            faults[key] = evolve(found, steps=short.steps, fault=short.fault or found.fault)
