"""The figures are OpenSpiel 2.0.2's. benchmarks/classics.py walks tic-tac-toe's tree uncut."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache

import pyspiel
import pytest

import bulawa

RANKS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
SUITS = ["clubs", "diamonds", "hearts", "spades"]


def after(state, move):
    child = state.copy()
    child.play(move)
    return child


def whole_tree(game):
    """How many histories end, each seat's information states, and the odds of each return."""
    ends, informations, odds = 0, [set(), set()], Counter()
    pending = [(game.start(explicit_chance=True), Fraction(1))]
    while pending:
        state, reach = pending.pop()
        if state.is_over:
            assert sum(state.returns) == 0
            ends += 1
            odds[state.returns[0]] += reach
        elif not state.is_chance:
            informations[state.to_move].add(state.information(state.to_move))
        moves = state.moves()
        steps = state.outcomes() or [(move, Fraction(1, len(moves))) for move in moves]
        pending += [(after(state, move), reach * chance) for move, chance in steps]
    return ends, [len(each) for each in informations], odds


@pytest.mark.parametrize(
    ("name", "ends", "informations", "value"),
    [("kuhn", 30, [6, 6], Fraction(1, 8)), ("leduc", 5520, [468, 468], Fraction(-5, 64))],
)
def test_poker(load, name, ends, informations, value):
    *counts, odds = whole_tree(load(name))
    assert counts == [ends, informations]
    assert sum(result * chance for result, chance in odds.items()) == value


def test_goofspiel(load):
    win, draw = Fraction(29, 72), Fraction(7, 36)
    assert whole_tree(load("goofspiel", cards=4)) == (576, [81, 81], {1: win, 0: draw, -1: win})


def test_tic_tac_toe(load):
    """The future depends only on the view, so each view's subtree is walked once."""
    states = {}

    def key_of(state):
        key = str(state.view(0))
        states[key] = state
        return key

    @cache
    def subtree(key):
        state = states[key]
        if state.is_over:
            return 1, Counter(), Fraction(state.returns[0])
        ends, turns, values = zip(
            *(subtree(key_of(after(state, move))) for move in state.moves()), strict=True
        )
        return sum(ends), sum(turns, Counter([state.to_move])), sum(values) / len(values)

    root = load("tic_tac_toe").start()
    assert subtree(key_of(root)) == (255_168, {0: 180_361, 1: 114_417}, Fraction(187, 630))

    # Those turns are all different information states, as each history is remembered.
    level = [root]
    for count in (9, 72, 504, 3024):
        level = [after(state, move) for state in level for move in state.moves()]
        assert len({state.information(state.to_move) for state in level}) == count


def test_connect_four(load):
    """Sequences that put the same discs in each column are counted together."""
    level = {("",) * 7: (load("connect_four").start(log=False), 1)}
    counts = []
    for _ in range(6):
        earlier, level = level, {}
        for columns, (state, ways) in earlier.items():
            slots = [at for at in range(7) if len(columns[at]) < 6]
            for at, move in zip(slots, state.moves(), strict=True):
                key = (*columns[:at], f"{columns[at]}{state.to_move}", *columns[at + 1 :])
                child, others = level.get(key) or (after(state, move), 0)
                level[key] = child, others + ways
        counts.append(sum(ways for _, ways in level.values()))
    ends = Counter()
    for state, ways in level.values():
        for move in state.moves():
            ends[after(state, move).is_over] += ways
    assert [*counts, ends.total()] == [7, 49, 343, 2401, 16_807, 117_649, 823_536]
    assert ends[True] == 13_032


def in_lockstep(ours, peer, text_of, choose):
    while not peer.is_terminal():
        assert ours.to_move == peer.current_player()
        texts = {text_of(action): action for action in peer.legal_actions()}
        assert sorted(map(str, ours.moves())) == sorted(texts)
        text = choose(list(texts))
        ours.play(text)
        peer.apply_action(texts[text])
    assert ours.is_over
    assert ours.returns == peer.returns()
    return ours.returns


def test_connect_four_in_lockstep(load):
    game, generator = pyspiel.load_game("connect_four"), random.Random(1)

    def play(choose):
        ours, peer = load("connect_four").start(), game.new_initial_state()
        return in_lockstep(ours, peer, lambda action: f"drop {action + 1}", choose)

    assert {play(generator.choice)[0] for _ in range(200)} == {1, -1}
    drawn = iter("121212212121343434434343565656656565777777")
    assert play(lambda _: f"drop {next(drawn)}") == [0, 0]


def card(action):
    return f'"{RANKS[action // 4]} of {SUITS[action % 4]}"'


def hearts_in_lockstep(game, pack, choose, **parameters):
    peer = pyspiel.load_game("hearts", {"pass_cards": False, **parameters}).new_initial_state()
    peer.apply_action(0)
    ours = game.start(explicit_chance=True)
    for action in pack:
        peer.apply_action(action)
    # OpenSpiel deals round the table, and we deal hand by hand.
    for action in (each for seat in range(4) for each in pack[seat::4]):
        if ours.is_chance:
            ours.play(card(action))
    returns = in_lockstep(ours, peer, lambda action: f"play {card(action)}", choose)
    assert ours.decisions == 52
    return returns


def test_hearts_in_lockstep(load):
    generator = random.Random(1)
    for _ in range(40):
        hearts_in_lockstep(load("hearts"), generator.sample(range(52), 52), generator.choice)


def test_hearts_in_lockstep_when_a_hand_has_only_points(load):
    generator = random.Random(1)
    assert hearts_in_lockstep(load("hearts"), list(range(52)), generator.choice) == [26, 0, 0, 0]
    pack = list(range(52))
    pack[2], pack[43] = pack[43], pack[2]
    for _ in range(5):
        hearts_in_lockstep(load("hearts"), pack, generator.choice)


def test_an_option_out_of_range_says_what_is_allowed():
    with pytest.raises(bulawa.RulesError, match="from 2 to 13"):
        bulawa.load("goofspiel", options={"cards": 14})
