"""A game with its expansions and options, ready to be started."""

import os
import secrets
from collections.abc import Mapping, Sequence

from bulawa.building import Name, build, link_files
from bulawa.errors import RulesError, rule_fault
from bulawa.library import Shelf
from bulawa.problems import Diagnostic, present
from bulawa.seating import army_number, player_count
from bulawa.state import Start, State, whole_seed
from dsl.link import Linked
from dsl.program import Settings
from interpreter.engine import Engine
from interpreter.faults import Fault


def load(
    game: Name, expansions: Sequence[Name] = (), options: Mapping[str, str | int] | None = None
) -> "Game":
    """Loads a bundled game or expansion by name, or a rule file by path. Raises RulesError."""
    extras = [expansions] if isinstance(expansions, str | os.PathLike) else expansions
    return Game(link_files([game, *extras], Shelf()), options)


class Game:
    """Made by `load`. `players` has the allowed counts, and `options` the value of every option."""

    def __init__(self, linked: Linked, options: Mapping[str, str | int] | None = None) -> None:
        self._linked = linked
        given = (options or {}).items()
        self._given_options = tuple(sorted((name, str(value)) for name, value in given))
        self._engines: dict[int, Engine] = {}
        self.warnings: tuple[Diagnostic, ...] = ()
        program = self._engine(None).program
        self.title = program.title
        self.players = list(program.player_counts)
        self.armies = [army.name for army in program.armies]
        self.options = {option.name: option.chosen for option in program.options}

    def _engine(self, players: int | None) -> Engine:
        """Rules are compiled for each number of players, when it is first asked for."""
        if players in self._engines:
            return self._engines[players]
        built = build(self._linked, Settings(players, self._given_options))
        found = present(built.diagnostics, self._linked.sources)
        if built.engine is None:
            raise RulesError(found)
        self.warnings = tuple(dict.fromkeys((*self.warnings, *found)))
        self._engines[built.engine.program.players] = built.engine
        return built.engine

    def start(
        self,
        seed: int | None = None,
        players: int | None = None,
        armies: Sequence[str] | None = None,
        *,
        explicit_chance: bool = False,
        log: bool = True,
    ) -> State:
        """A new game. Seats that name no army take the others, in the order they are declared.

        With `explicit_chance` the caller takes the chance steps. Without a `log` play is faster,
        but the game cannot be recorded and has no `information`.
        """
        names = [armies] if isinstance(armies, str) else armies or ()
        named = [army_number(self.title, self.armies, name) for name in names]
        count = player_count(self.title, self.players, players, armies=len(named))
        others = [each for each in range(len(self.armies)) if each not in named]
        again = [seat % len(self.armies) if self.armies else None for seat in range(count)]
        seats = [*named, *others, *again][:count]
        start = Start(secrets.randbits(32) if seed is None else whole_seed(seed), tuple(seats))
        engine = self._engine(count)
        s = engine.lay_out(start.armies, start.seed, explicit_chance=explicit_chance, logged=log)
        try:
            engine.begin(s, engine.program.main)
        except Fault as fault:
            raise rule_fault(fault, engine.program) from None
        return State(self, engine, start, s)
