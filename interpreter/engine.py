"""Runs a Program: starts games, and takes them from one decision or chance step to the next."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from dsl import limits
from dsl import program as p
from dsl.code import Note
from dsl.finish.optimise import optimise
from dsl.types import NONE
from interpreter import effects, pcg, pieces, runtime
from interpreter.emit import emit
from interpreter.faults import Fault
from interpreter.log import Started
from interpreter.plan import Plan
from interpreter.state import Frame, Observer, State, Status


class Engine:
    """A traced engine also reports to a state's observer. Both sorts can run the same state."""

    def __init__(self, program: p.Program, *, traced: bool = False) -> None:
        self.program = program
        self.plan = Plan.of(program)
        self._names: dict[str, Any] = {note.name: note for note in Note}
        for module in (pieces, effects, runtime):
            self._names.update(vars(module))
        self._names.update({f"T{n}": table for n, table in enumerate(program.tables)})
        self._names.update({f"L{n}": table for n, table in enumerate(program.lists)})
        code = optimise(program.code, traced=traced)
        # One function at a time, since Python needs a hundred times the size of what it compiles.
        for function in re.split("\n(?=def )", emit(code)):
            exec(compile(function, "<rules>", "exec"), self._names)
        self._blocks: list[Callable[[State, Frame], int]] = [
            self._names[f"b{index}"] for index in range(len(code.blocks))
        ]

    @cached_property
    def traced(self) -> "Engine":
        return Engine(self.program, traced=True)

    def lay_out(
        self,
        armies: Sequence[int | None],
        seed: int = 0,
        *,
        explicit_chance: bool = False,
        logged: bool = True,
    ) -> State:
        """A state with every card in the zone that it starts in, and nothing running."""
        program, layout = self.program, self.program.layout
        s = State(
            self.plan,
            list(layout.cells),
            [()] * layout.zones,
            [()] * layout.hooks,
            pcg.seeded(seed),
            explicit_chance,
            (Started(), None) if logged else None,
        )
        s.doubt = [[] for _ in range(program.players)]
        self._deal(s, program.table_cards, NONE)
        for seat, index in enumerate(armies):
            s.cells[p.ARMY_CELLS + seat] = NONE if index is None else index
            self._deal(s, program.player_cards, seat)
            if index is not None:
                self._deal(s, program.armies[index].cards, seat)
                for each in program.armies[index].standing:
                    effects.attach(s, NONE, each.hook, each.clause, NONE, seat, p.NEVER, NONE)
        return s

    def _deal(self, s: State, cards: Sequence[tuple[int, int]], owner: int) -> None:
        program = self.program
        by_zone: dict[int | None, list[int]] = {}
        for card, copies in cards:
            kind = program.kinds[program.cards[card].kind]
            start = kind.shared_starts_in if owner == NONE else kind.starts_in
            by_zone.setdefault(start, []).extend([card] * copies)
        for index, dealt in by_zone.items():
            assert index is not None
            zone = program.zones[index]
            pile = zone.base + (owner if zone.holder is p.Holder.PLAYER else 0)
            for piece in pieces.add_rows(s, dealt, owner, pile):
                if self.plan.standing[s.card[piece]]:
                    effects.refresh(s, piece)

    def begin(self, s: State, procedure: int) -> None:
        """Starts a procedure that has no parameters, on top of whatever is suspended."""
        started = self.program.code.procedures[procedure]
        assert started.frame is not None
        s.stack.append([procedure, Status.IDLE, *[0] * len(started.frame)])
        s.steps = limits.STEPS
        self._run(s, started.entry)

    def play(self, s: State, position: int) -> None:
        """Plays the legal move at that position of `s.moves`."""
        runtime.answer(s, s.to_move, s.moves[position], position)
        s.decisions += 1
        s.steps = limits.STEPS
        self._run(s, s.resume)

    def outcomes(self, s: State) -> list[tuple[int, Fraction]]:
        """Of the awaited chance step."""
        options = s.options
        if self.plan.chance_is_piece[s.awaited]:
            options = [pieces.first_alike(s, options, each) for each in options]
        return [(each, Fraction(count, len(options))) for each, count in Counter(options).items()]

    def happen(self, s: State, outcome: int) -> None:
        """Takes the awaited chance step. `runtime.roll` gives the generator's own outcome."""
        runtime.happen(s, outcome)
        self._run(s, s.resume)

    def lister(self, s: State) -> runtime.Lister:
        """The listing of the awaited decision."""
        found: runtime.Lister = self._names[f"ask{s.awaited}"]
        return found

    def list_again(self, s: State) -> bool:
        """Lists the awaited decision's moves anew, and says whether there are any."""
        s.steps = limits.STEPS
        try:
            s.moves = runtime.offered(s, self.lister(s), s.to_move)
        except Fault:
            s.moves, s.required, s.at_work, s.eye = [], [], [], p.PUBLIC_EYE
        return bool(s.moves)

    def ask_again(self, s: State) -> None:
        """Lists the awaited decision's moves anew, after the state was changed from outside."""
        self._run(s, runtime.ask(s, self.lister(s), s.to_move, 0, s.awaited, s.resume))

    def evaluate(
        self, s: State, function: int, *arguments: int, eye: int, observer: Observer | None = None
    ) -> Any:
        """A function's value, which is an integer or a list. The state is left as it was."""
        before = s.eye, s.steps, s.observer
        s.eye, s.steps, s.observer = eye, limits.STEPS, observer
        try:
            return self._names[f"f{function}"](s, *arguments)
        except RecursionError:
            raise Fault("endless-rule", self.program.code.functions[function].site) from None
        finally:
            s.eye, s.steps, s.observer = before
            s.at_work.clear()

    def broken_invariants(self, s: State) -> list[p.Claim]:
        claims = self.program.invariants
        return [each for each in claims if not self.evaluate(s, each.function, eye=p.REFEREE_EYE)]

    def returns(self, s: State) -> list[int]:
        return s.cells[p.RETURN_CELLS : p.RETURN_CELLS + self.program.players]

    def _run(self, s: State, block: int) -> None:
        blocks, stack = self._blocks, s.stack
        try:
            while block >= 0:
                block = blocks[block](s, stack[-1])
        except (Fault, RecursionError) as error:
            s.status = Status.BROKEN
            sites = tuple(self.program.code.procedures[frame[0]].site for frame in stack)
            fault = error if isinstance(error, Fault) else Fault("endless-rule", sites[-1])
            fault.stack = sites
            raise fault from None
        s.status = block
