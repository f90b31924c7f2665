"""Properties of every bundled game, at each number of players, and of every expansion."""

import json
import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

import bulawa
from bulawa.library import bundled
from dsl.program import GONE
from interpreter import log

load = cache(bulawa.load)
every_game = pytest.mark.parametrize("name", bundled())


def player_counts(name):
    """An expansion is tried with the fewest players only: each count is compiled apart."""
    counts = load(name).players
    return counts[:1] if bundled()[name].parent.name == "expansions" else counts


def steps(state):
    return state.moves() or [move for move, _ in state.outcomes()]


def seen(state, seat):
    moves = list(map(str, state.moves())) if seat == state.to_move else None
    return json.dumps(state.view(seat)), state.information(seat), moves


def everything(state):
    return [seen(state, seat) for seat in range(state.players)], list(map(str, steps(state)))


def refusal(state, text):
    try:
        state.copy().play(text)
    except bulawa.IllegalMove as error:
        return str(error), error.causes
    return None


def check_tables(state):
    """Each piece is in the pile that it says it is in, and every declared invariant holds."""
    s = state._s
    placed = Counter(
        piece for index, pile in enumerate(s.zones) for piece in pile if s.zone[piece] == index
    )
    assert placed + Counter(s.released) == Counter(range(len(s.card)))
    for seat, doubt in enumerate(s.doubt):
        for piece, hideouts in enumerate(doubt):
            assert not hideouts or hideouts & s.plan.hideouts[s.zone[piece]]
            assert not (hideouts and s.sight[piece] >> seat & 1)
    if not state.is_chance:
        assert [each.text for each in state._engine.broken_invariants(s)] == []


def pieces(state):
    s = state._s
    rows = zip(s.card, s.zone, strict=True)
    return Counter(card for card, zone in rows if zone != GONE)


class Table(RuleBasedStateMachine):
    def __init__(self, game, players):
        super().__init__()
        self.game, self.players = game, players

    @initialize(seed=st.integers(), explicit=st.booleans())
    def start(self, seed, explicit):
        generator = random.Random(seed)
        armies = generator.choices(self.game.armies, k=self.players) if self.game.armies else None
        self.begin = lambda: self.game.start(seed, self.players, armies, explicit_chance=explicit)
        self.state, self.texts = self.begin(), []
        self.accounted, self.read = pieces(self.state), self.state._s.log
        self.play(seed, generator.choice([0, 3, 30, 150]))

    @rule(seed=st.integers(0, 999), count=st.integers(1, 20))
    def play(self, seed, count):
        generator = random.Random(seed)
        for _ in range(count):
            if moves := steps(self.state):
                move = generator.choice(moves)
                self.texts.append(move)
                self.state.play(move)

    @rule(choice=st.integers(0, 999))
    def play_a_copy(self, choice):
        before, twin = everything(self.state), self.state.copy()
        assert everything(twin) == before
        for _ in range(5):
            if moves := steps(twin):
                twin.play(str(moves[choice % len(moves)]))
        assert everything(self.state) == before

    @rule(choice=st.integers(0, 999), noise=st.text(max_size=8))
    def try_an_illegal_move(self, choice, noise):
        before = everything(self.state)
        earlier = str(self.texts[choice % len(self.texts)]) if self.texts else ""
        for text in (earlier, noise, f"{earlier} {noise}"):
            if refusal(self.state, text):
                with pytest.raises(bulawa.IllegalMove):
                    self.state.play(text)
        with pytest.raises(bulawa.IllegalMove):
            self.state.play(f"{earlier} no_such_word")
        assert everything(self.state) == before

    @invariant()
    def is_sound(self):
        state = self.state
        check_tables(state)
        texts = list(map(str, steps(state)))
        assert len(set(texts)) == len(texts)
        assert bool(texts) != state.is_over
        assert sum(odds for _, odds in state.outcomes()) == state.is_chance
        assert (state.to_move is None) == (state.is_over or state.is_chance)

    @invariant()
    def no_piece_comes_or_goes_unannounced(self):
        for event in log.events(self.state._s.log, self.read):
            if isinstance(event, log.Moved):
                self.accounted[event.card] += (event.source == GONE) - (event.target == GONE)
        self.read = self.state._s.log
        assert +self.accounted == pieces(self.state)

    def teardown(self):
        """The same seed and moves give the same game, and it ends."""
        if hasattr(self, "state"):
            again = self.begin()
            for move in self.texts:
                again.play(str(move))
            assert everything(again) == everything(self.state)
            self.play(1, 100_000)
            assert self.state.is_over
            assert len(self.state.returns) == self.players


@every_game
def test_any_use_of_a_state_keeps_it_sound(name):
    for players in player_counts(name):
        quick = settings(
            max_examples=3 if players == player_counts(name)[0] else 1,
            stateful_step_count=5,
            suppress_health_check=list(HealthCheck),
        )
        run_state_machine_as_test(lambda n=players: Table(load(name), n), settings=quick)


def faces_in_log(state, seat):
    """The faces of a log's events that the seat saw, and those that it did not."""
    faces = {True: [], False: []}
    for event in log.events(state._s.log):
        glimpses = [event] if isinstance(event, log.Moved) else getattr(event, "pieces", [])
        for each in [event.glimpse] if isinstance(event, log.Shown) else glimpses:
            faces[bool(each.eyes >> seat & 1)].append(each.card)
    return faces[True], faces[False]


def moments(game, players, generator, count):
    """Some states of one random game, and the moves that were offered in it."""
    armies = generator.choices(game.armies, k=players) if game.armies else None
    state = game.start(generator.getrandbits(32), players, armies, explicit_chance=True)
    states, offered = [], []
    while not state.is_over:
        states.append(state.copy())
        state.play(move := generator.choice(steps(state)))
        offered.append(move)
    return [*generator.sample(states, min(count, len(states))), state], offered


@every_game
def test_resampling_changes_nothing_that_the_seat_knows_and_keeps_nothing_else(name):
    game, generator = load(name), random.Random(name)
    for players in player_counts(name):
        states, offered = moments(game, players, generator, 6 // len(player_counts(name)))
        for state in states:
            seat = generator.choice([state.to_move or 0, generator.randrange(players)])
            before, twin = everything(state), state.resample(seat, 1)
            assert everything(state) == before
            assert seen(twin, seat) == seen(state, seat)
            assert (twin.to_move, twin.returns) == (state.to_move, state.returns)
            assert faces_in_log(twin, seat)[0] == faces_in_log(state, seat)[0]
            assert Counter(twin._s.card) == Counter(state._s.card)
            if seat == state.to_move:
                for text in map(str, generator.choices(offered, k=4)):
                    assert refusal(twin, text) == refusal(state, text)

            # The seat cannot tell these two apart, so a seed must deal the same from both.
            first, second = state.resample(seat, 2), twin.resample(seat, 2)
            assert faces_in_log(first, seat) == faces_in_log(second, seat)
            for _ in range(2):
                check_tables(first)
                assert everything(first) == everything(second)
                for _ in range(25):
                    if moves := steps(first):
                        first.play(move := generator.choice(moves))
                        second.play(move)
