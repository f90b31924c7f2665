"""Plays a game while writing down its steps, and plays a record's steps again."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Optional

from attrs import evolve, frozen

from bulawa import inside
from bulawa.building import keep_parse_tables
from bulawa.errors import IllegalMove, RuleFault, RulesError, SettingError, rule_fault
from bulawa.game import Game
from bulawa.moves import Move
from bulawa.records.record import CHANCE, Ending, Record, RecordError, ReplayError, Rulebook
from bulawa.state import State
from dsl.program import Claim
from dsl.words import tr
from interpreter import log, runtime
from interpreter.faults import Fault
from interpreter.naming import seat_name

# The latest step, and those before it: earlier recordings share the chain.
_Steps = tuple[str, Optional["_Steps"]]


@frozen(eq=False)
class Recording:
    """A game and its steps so far. It never changes, so an interruption cannot leave half a move.

    The game stops at a rule `fault`, or where an invariant is `broken`. `state` is None only if the
    fault came before the first step.
    """

    game: Game
    seed: int
    players: int
    armies: tuple[str, ...]
    state: State | None
    fault: RuleFault | None = None
    broken: Claim | None = None
    _steps: _Steps | None = None

    @classmethod
    def start(
        cls, game: Game, seed: int, players: int | None = None, armies: Sequence[str] | None = None
    ) -> "Recording":
        """Before the first step, which may be chance's."""
        try:
            state = game.start(seed, players, armies, explicit_chance=True)
        except RuleFault as fault:
            count = players or max(len(armies or ()), game.players[0])
            return cls(game, seed, count, tuple(armies or ()), None, fault)
        names = tuple(game.armies[each] for each in inside.start(state).armies if each is not None)
        return _checked(cls(game, seed, state.players, names, state))

    @property
    def is_stopped(self) -> bool:
        return self.state is None or self.state.is_over or bool(self.fault or self.broken)

    @property
    def ending(self) -> Ending:
        state, nothing = self.state, (0,) * self.players
        decisions = state.decisions if state else 0
        if self.fault:
            return Ending("fault", decisions, nothing, self.fault.code)
        if self.broken:
            return Ending("invariant", decisions, nothing, self.broken.text)
        assert state
        return Ending("over" if state.is_over else "unfinished", decisions, tuple(state.returns))

    def after(self, move: Move | str) -> "Recording":
        """One step later: a move, or an outcome of chance. Raises IllegalMove."""
        if self.state is None or self.is_stopped:
            raise IllegalMove(tr("the game is over"))
        state = self.state.copy()
        offered = state.moves() or [each for each, _ in state.outcomes()]
        chosen = next((each for each in offered if str(each) == str(move)), None)
        if chosen is None:
            chosen = offered[inside.find(state, str(move))]
        steps = (f"{_actor(state)}: {chosen}", self._steps)
        if state.is_chance:
            # The generator keeps pace, so that a resumed game goes on as the first would have.
            runtime.roll(inside.position(state))
        inside.position(state).explicit_chance = True
        try:
            state.play(chosen)
        except RuleFault as fault:
            return evolve(self, state=state, fault=fault, steps=steps)
        return _checked(evolve(self, state=state, steps=steps))

    def after_outcome(self, value: int) -> "Recording":
        """After the chance step that is due gives this value of the interpreter's."""
        state = self.state
        assert state
        values = [each for each, _ in inside.engine(state).outcomes(inside.position(state))]
        return self.after(state.outcomes()[values.index(value)][0])

    def settled(self) -> "Recording":
        """After every chance step that is due, as the game's own generator takes them."""
        now = self
        while now.state and now.state.is_chance and not now.is_stopped:
            now = now.after_outcome(runtime.roll(inside.position(now.state).copy()))
        return now

    def record(self, seats: Sequence[str] = ()) -> Record:
        steps, chain = [], self._steps
        while chain:
            step, chain = chain
            steps.append(step)
        return Record(
            self.game.title,
            Rulebook.of(inside.linked(self.game)),
            inside.given_options(self.game),
            self.players,
            self.armies,
            tuple(seats),
            self.seed,
            tuple(reversed(steps)),
            self.ending,
        )


def _checked(now: Recording) -> Recording:
    """At a decision or the end, it stops if an invariant does not hold."""
    assert now.state
    if now.state.is_chance:
        return now
    engine, s = inside.engine(now.state), inside.position(now.state)
    # Whoever copies the state at a decision, as a bot does, gets an ordinary game.
    s.explicit_chance = False
    try:
        broken = engine.broken_invariants(s)
    except Fault as fault:
        return evolve(now, fault=rule_fault(fault, engine.program))
    return evolve(now, broken=broken[0]) if broken else now


def _actor(state: State) -> str:
    return CHANCE if state.to_move is None else seat_name(state.to_move)


def of_positions(
    game: Game,
    seed: int,
    positions: Iterable[int],
    players: int | None = None,
    armies: Sequence[str] | None = None,
    seats: Sequence[str] = (),
) -> Record:
    """The game in which each decision takes the move at that position of its list, and chance comes
    from the seed. It is cut short at a fault or a broken invariant."""
    now = Recording.start(game, seed, players, armies).settled()
    for position in positions:
        if now.state is None or now.is_stopped:
            break
        now = now.after(now.state.moves()[position]).settled()
    return now.record(seats)


def of_state(state: State, seats: Sequence[str] = ()) -> Record:
    """The game so far, from its log. It is cut short at a fault or a broken invariant."""
    if inside.position(state).log is None:
        raise RecordError(tr("a game that was started without a log cannot be recorded"))
    if inside.start(state).resampled:
        raise RecordError(tr("this state did not come about by play, so it cannot be recorded"))
    game, start = state.game, inside.start(state)
    armies = [game.armies[each] for each in start.armies if each is not None]
    now = Recording.start(game, start.seed, state.players, armies)
    for event in log.events(inside.position(state).log):
        reached = now.state
        if reached is None or now.is_stopped:
            break
        if isinstance(event, log.Chanced):
            now = now.after_outcome(event.value)
        elif isinstance(event, log.Chose) and event.position is not None:
            now = now.after(reached.moves()[event.position])
    return now.record(seats)


def game_of(record: Record) -> Game:
    """The game as it was when the record was made."""
    keep_parse_tables()
    try:
        return Game(record.rulebook.linked(), dict(record.options))
    except RulesError as error:
        message = tr("the rules in the record cannot be loaded:\n{errors}", errors=error)
        raise ReplayError(message) from None


def retrace(record: Record) -> Iterator[Recording]:
    """The game at its start and after each step. Raises ReplayError where the record is wrong."""
    try:
        now = Recording.start(game_of(record), record.seed, record.players, record.armies)
    except (SettingError, RulesError) as error:
        raise ReplayError(tr("the record is damaged: {reason}", reason=error)) from None
    yield now
    for number, step in enumerate(record.steps, 1):
        actor, _, text = step.partition(": ")
        try:
            if now.state and not now.is_stopped and actor != _actor(now.state):
                raise IllegalMove(tr("the next step belongs to {actor}", actor=_actor(now.state)))
            now = now.after(text)
        except IllegalMove as error:
            message = tr(
                "the record is damaged: step {number} ({step}) cannot be taken: {reason}",
                number=number,
                step=step,
                reason=error,
            )
            raise ReplayError(message) from None
        yield now
    if now.ending != record.ending:
        message = tr(
            "the record is damaged: it claims {claimed}, but its steps lead to {found}",
            claimed=_described(record.ending),
            found=_described(now.ending),
        )
        raise ReplayError(message)


def replay(record: Record) -> Recording:
    """The game after the record's last step, verified. Raises ReplayError."""
    return deque(retrace(record), maxlen=1)[0]


def _described(ending: Ending) -> str:
    status = f"{ending.status} {ending.detail}" if ending.detail else ending.status
    return f"({status}, decisions {ending.decisions}, returns {list(ending.returns)})"
