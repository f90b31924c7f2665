"""How many games to play when the user does not say.

The cost is reckoned from the rules, not read off a clock, so that the same command plays the same
games on every machine. The rates are rough, and only their order of size matters.
"""

from random import Random

from bulawa.playtest.plan import Plan
from interpreter.engine import Engine
from interpreter.estimates import estimate_of
from interpreter.faults import Fault
from interpreter.state import Status

# The iterations of mcts for one decision. They are fewer than against a person, since many games
# tell more. Where the rules give no estimate of a position, an iteration tells far less, and there
# are as many as keep a game's work the same: iterations times the moves listed in a game.
_GUIDED = 12
_UNGUIDED_WORK, _FEWEST_UNGUIDED, _MOST_UNGUIDED = 400_000, 100, 10_000

# In processor seconds: with two cores, and after compiling, a run ends within about a minute.
_SECONDS_WITH_COMPARISONS = 70
_SECONDS_WITHOUT = 20
_FEWEST_GAMES, _MOST_GAMES = 20, 10_000

_SECONDS_FOR_A_LISTED_MOVE = {"native": 0.2e-6, "interpreter": 12e-6}
# How many times the cost of a game at random each of a bot's iterations adds.
_EFFORT = {"random": 0, "greedy": 8, "mcts": 10}
_PILOT_GAMES, _PILOT_DECISIONS = 4, 3_000


def iterations(bot: str, engine: Engine) -> int:
    if bot != "mcts":
        return 1
    if estimate_of(engine.program) is not None:
        return _GUIDED
    fitting = _rounded(_UNGUIDED_WORK / _moves_listed(engine))
    return max(_FEWEST_UNGUIDED, min(_MOST_UNGUIDED, fitting))


def seconds_for_a_game(plan: Plan, engine: Engine) -> float:
    """With its replays."""
    seats = [side.seat for side in plan.pairings[0]]
    effort = sum(1 + seat.iterations * _EFFORT[seat.bot] for seat in seats) / len(seats)
    weighed = sum(
        len(plan.weighed[pairing[side].army])
        for number, pairing in enumerate(plan.pairings)
        for side in plan.weighed_sides(number)
    )
    plays = len(plan.versions) + weighed / len(plan.pairings)
    rate = _SECONDS_FOR_A_LISTED_MOVE["interpreter" if plan.engine == "interpreter" else "native"]
    return plays * effort * _moves_listed(engine) * rate


def default_games(plan: Plan, seconds_each: float) -> int:
    """Whole rounds, so that every side sits in every seat equally often."""
    compares = plan.weighed or len(plan.versions) > 1
    affordable = (_SECONDS_WITH_COMPARISONS if compares else _SECONDS_WITHOUT) / seconds_each
    games = max(_FEWEST_GAMES, min(_MOST_GAMES, _rounded(affordable)))
    return -(-games // plan.round) * plan.round


def _rounded(value: float) -> int:
    """To two significant digits."""
    return int(float(f"{value:.1e}"))


def _moves_listed(engine: Engine) -> float:
    """In all the decisions of a game at random."""
    program, random, moves = engine.program, Random(0), 1
    count = len(program.armies)
    for seed in range(_PILOT_GAMES):
        armies = [(seed + seat) % count if count else None for seat in range(program.players)]
        s = engine.lay_out(armies, seed, logged=False)
        try:
            engine.begin(s, engine.program.main)
            while s.status == Status.DECISION and s.decisions < _PILOT_DECISIONS:
                moves += len(s.moves)
                engine.play(s, random.randrange(len(s.moves)))
        except Fault:
            continue
    return moves / _PILOT_GAMES
