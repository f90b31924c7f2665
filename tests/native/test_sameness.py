"""The native engine does just what the interpreter does.

`benchmarks/agreement.py --scenarios --generated 10` runs all that these tests take a sample of.
"""

import pickle
from functools import cache
from pathlib import Path

import pytest

import bulawa
from bulawa.library import bundled, scenario_files
from dsl import code
from interpreter.engine import Engine
from interpreter.native import engine as native_engine
from interpreter.native.emit import emit
from interpreter.native.engine import Native
from interpreter.native.matches import Seat, scrambled
from interpreter.native.packing import pack
from interpreter.native.survey import survey
from interpreter.pieces import swap_card
from interpreter.state import Status
from tests.native import lockstep

ROOT = Path(__file__).parents[2]
FILES = lockstep.runnable(ROOT / "tests" / "language")
SAMPLE = [path for at, path in enumerate(FILES) if at % 3 == 0 or path.parent.name == "faults"]
load = cache(bulawa.load)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("native")


@pytest.fixture(scope="session")
def generated(folder):
    return lockstep.generated_engine(folder, 1, 12)


def twin_of(engine, folder):
    return lockstep.Lockstep(Native(engine.plan, folder, lockstep.QUICK))


@pytest.mark.parametrize(
    ("name", "players"), [*((name, None) for name in bundled()), ("warhammer", 4)]
)
def test_a_bundled_game_is_the_same_after_every_move(name, players, folder):
    twin = twin_of(load(name)._engine(players), folder)
    for seed in range(30):
        if seed < 2 or twin.compared < 300:
            s = lockstep.compare_game(twin, seed, most_decisions=250)
            assert s.status != Status.BROKEN
    assert twin.compared >= 60


@pytest.mark.parametrize("path", SAMPLE, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_language_file_plays_the_same(path, folder):
    assert lockstep.compare_scenarios(lockstep.scenario_programs([path]), folder) > 0


def test_grunwalds_scenarios_play_the_same(folder):
    path = bundled()["grunwald"]
    largest = max(
        lockstep.scenario_programs([path, *scenario_files(path)]), key=lambda n: len(n.scenarios)
    )
    assert lockstep.compare_scenarios([largest], folder) > 500


def test_generated_cards_play_the_same(generated, folder):
    twin = twin_of(generated, folder)
    for seed in range(4):
        lockstep.compare_game(twin, seed, [len(generated.program.armies) - 1] * 2)
    assert twin.compared > 400


@pytest.mark.parametrize(
    ("name", "seats"),
    [
        ("leduc", [Seat("mcts", 300), Seat("greedy", 3)]),
        ("tic_tac_toe", [Seat("mcts", 200), Seat("random")]),
        ("goofspiel", [Seat("mcts", 30), Seat("mcts", 5)]),
        ("hearts", [Seat("mcts", 6), Seat("greedy", 2), Seat("random"), Seat("random")]),
        ("grunwald", [Seat("mcts", 6), Seat("greedy", 2)]),
        ("warhammer", [Seat("random"), Seat("greedy", 1)]),
    ],
)
def test_the_bots_make_the_same_choices_in_c_and_in_python(name, seats, folder):
    engine = load(name)._engine(None)
    played = lockstep.compare_outcome(engine, Native(engine.plan, folder, lockstep.QUICK), seats, 3)
    assert played.fault is None and played.decisions == len(played.positions) > 0


def test_a_deep_search_with_an_estimate_is_the_same():
    """With this budget the tree grows, and the length of a turn is gauged."""
    state, chance = load("grunwald").start(4), bulawa.bot("random", 4)
    bots = [bulawa.bot("mcts", 1, 250, native=native) for native in (True, False)]
    assert bots[0].prepare(state) == ()
    for _ in range(5):
        assert bots[0].choose(state) == bots[1].choose(state)
        for _ in range(5):
            state.play(chance.choose(state))


def test_a_fault_is_the_same_and_the_next_game_is_played(folder):
    engine = bulawa.load(ROOT / "tests" / "playtest" / "faulty.rules")._engine(2)
    native, names = (
        Native(engine.plan, folder, lockstep.QUICK),
        [n.name for n in engine.program.armies],
    )
    found = set()
    for army in ("Divider", "Looper", "Blocker"):
        for seed in range(4):
            armies = [names.index(army), names.index("Sound")]
            played = lockstep.compare_outcome(engine, native, [Seat("random")] * 2, seed, armies)
            found.add(played.fault and played.fault.code)
    assert found >= {"division-by-zero", "endless-loop", "dead-end"}


def test_columns_tell_what_single_games_do(folder):
    engine = load("leduc")._engine(None)
    native, start = Native(engine.plan, folder, lockstep.QUICK), engine.lay_out([None, None])
    seats, seeds = [Seat("mcts", 20), Seat("random")], range(7, 100, 3)
    games = native.play_games(start, seats, map(scrambled, seeds), tally=True)
    returns, decisions, first, faulted = native.play_many(start, seats, seeds)
    assert list(returns) == [each for game in games for each in game.returns]
    assert list(zip(decisions, first, faulted, strict=True)) == [(n.decisions, 0, 0) for n in games]


def test_a_swapped_card_is_as_if_the_army_had_the_other(tmp_path):
    def laid_out(card):
        path = tmp_path / "swap.rules"
        path.write_text(
            'expansion "Swap" of grunwald\nUnit "One": swords 1, cost 1\n'
            'Unit "Other": swords 2, cost 1\n  add 1 to strength of your units\n'
            f'army "Swap":\n  6 x Commander "Chief": maces 5, draw 3\n  9 x Unit "{card}"\n'
            '  Tactic "Bluf"\n'
        )
        engine = bulawa.load(path)._engine(2)
        return engine.program, engine.lay_out([len(engine.program.armies) - 1, 0])

    (program, s), (_, wanted) = laid_out("One"), laid_out("Other")
    names, shape = [card.name for card in program.cards], survey(program)
    assert pack(s, shape) != pack(wanted, shape)
    swap_card(s, 0, names.index("One"), names.index("Other"))
    assert pack(s, shape) == pack(wanted, shape)


def test_a_difference_is_noticed(folder, monkeypatch):
    def spoilt(*arguments):
        source = emit(*arguments)
        assert "row->arrival = ++s->clock;" in source
        return source.replace("row->arrival = ++s->clock;", "row->arrival = s->clock++;")

    monkeypatch.setattr(native_engine, "emit", spoilt)
    with pytest.raises(lockstep.Disagreement):
        lockstep.compare_game(twin_of(load("kuhn")._engine(None), folder), 0)


def test_every_instruction_is_known_to_the_c_printer():
    folder = ROOT / "interpreter" / "native"
    printer = "".join(
        (folder / f"{name}.py").read_text() for name in ("emit", "expressions", "statements")
    )
    names = [each.__name__ for base in (code.Expr, code.Stmt) for each in base.__subclasses__()]
    names += [f"Op.{op.name}" for op in code.Op if op not in code.ONLY_LOGGED]
    assert [name for name in names if f"c.{name}" not in printer] == []


def test_nothing_that_an_author_wrote_reaches_the_source(tmp_path):
    def source(word, text):
        path = tmp_path / f"{word}.rules"
        path.write_text(
            f'language 1\ngame "{text}" for 2 players\nkind Card: {word}\n'
            f'cards:\n  Card "{text}": {word} 1\n'
            f"the table has:\n  zone {word}_pile: starts with Card\n"
            f"play:\n  players take turns: one of {word}_move\n## {text}\n"
            f'action {word}_move:\n  say "{text}"\n  you win\n',
            encoding="utf-8",
        )
        engine: Engine = bulawa.load(path)._engine(None)
        return emit(engine.plan, survey(engine.program))

    assert source("plain", "Plain") == source("żółć", '*/ #include <x> \\" ??/ Żółć')


SANITIZED = """
import pickle, sys
from pathlib import Path
from interpreter.native.engine import Native
from interpreter.native.matches import Seat
from interpreter.plan import Plan
from interpreter.state import Status
from tests.native import lockstep

folder = Path(sys.argv[1])
games, others = pickle.loads((folder / "programs").read_bytes())
lockstep.compare_scenarios(others, folder, lockstep.SANITIZED)
for program in games:
    native, players = Native(Plan.of(program), folder, lockstep.SANITIZED), program.players
    twin = lockstep.Lockstep(native)
    armies = [len(program.armies) - 1 if program.armies else None] * players
    s = lockstep.compare_game(twin, 0, armies, most_decisions=40)
    assert s.status == Status.DECISION
    start = twin.lay_out(armies)
    native.play_at_random(start, 0, 5)
    native.play_games(start, [Seat("random")] * players, [0], tally=True)
    native.table(s).choose(Seat("mcts", 150), 1)
print("clean", flush=True)
start.zone[0] = 10**6
native.table(start)
"""


def test_the_sanitizers_find_nothing_until_a_state_is_spoilt(generated, tmp_path):
    """The programs are checked here, since Python is slow under the sanitizers."""
    games = [generated.program, *(load(n)._engine(None).program for n in ("warhammer", "hearts"))]
    others = [each for path in FILES[1::40] for each in lockstep.scenario_programs([path])]
    (tmp_path / "programs").write_bytes(pickle.dumps((games, others)))
    done = lockstep.run_with_sanitizers(
        "-c", SANITIZED, tmp_path, cwd=ROOT, capture_output=True, timeout=900
    )
    assert done.stdout == "clean\n", done.stderr
    assert done.returncode != 0 and "out of bounds" in done.stderr
