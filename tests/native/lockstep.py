"""Ways to compare the two back ends, for the tests and for benchmarks/agreement.py."""

import os
import random
import subprocess
import sys
from contextlib import suppress

from bulawa import RulesError, load
from bulawa.bots.player import Player
from bulawa.building import build, link_files
from bulawa.library import Shelf
from dsl.check.scenarios import settings_used
from dsl.program import Settings
from dsl.text import examples
from dsl.text.readers import Readers
from interpreter import resampling, scenarios
from interpreter.engine import Engine
from interpreter.faults import Fault
from interpreter.native.engine import Native, Table
from interpreter.native.matches import bot_seed
from interpreter.native.packing import pack
from interpreter.plan import Plan
from interpreter.state import Status

QUICK = ("-O0",)
SANITIZED = ("-O0", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")

# A process from `run_with_sanitizers` has the sanitizer by now. It would only slow the compiler.
if "libasan" in os.environ.get("LD_PRELOAD", ""):
    del os.environ["LD_PRELOAD"]


class Disagreement(Exception):
    pass


class Lockstep(Engine):
    """An Engine that repeats every step in C, and compares the whole states, legal moves included.

    C keeps its own state for as long as it is given the same game. `compared` counts the steps.
    """

    def __init__(self, native):
        super().__init__(native.program)
        self.native = native
        self.compared = 0
        self._table = Table(native)
        self._latest = None

    def begin(self, s, procedure):
        self._both(s, Engine.begin, Table.begin, procedure)

    def play(self, s, position):
        self._both(s, Engine.play, Table.play, position)

    def happen(self, s, outcome):
        self._both(s, Engine.happen, Table.happen, outcome)

    def evaluate(self, s, function, *arguments, eye, **others):
        if function not in self.native.survey.asked:
            return super().evaluate(s, function, *arguments, eye=eye, **others)
        table = self.native.table(s)
        found = table.evaluate(function, *arguments, eye=eye)
        try:
            value = super().evaluate(s, function, *arguments, eye=eye, **others)
        except Fault as fault:
            twin = table.fault()
            self._expect("fault", (None, fault.code, fault.site), (found, twin.code, twin.site))
            raise
        self._expect("value", value, found)
        return value

    def compare_deals(self, s, seat, seed):
        table, world = self.native.table(s), s.copy()
        table.deal(seat, seed)
        resampling.deal(world, seat, seed)
        world.doubt = []
        self._expect_same(world, table)

    def _both(self, s, in_python, in_c, argument):
        table = self._table
        if self._latest != pack(s, self.native.survey):
            table.load(s)
        self._latest = None
        in_c(table, argument)
        try:
            in_python(self, s, argument)
        except Fault as fault:
            twin = table.fault()
            # The status is the third number of a packed state.
            expected = (s.status, fault.code, fault.site, fault.stack)
            self._expect("fault", expected, (table.packed()[2], twin.code, twin.site, twin.stack))
            raise
        self._latest = self._expect_same(s, table)

    def _expect_same(self, s, table):
        expected, found = pack(s, self.native.survey), table.packed()
        if expected != found:
            pairs = enumerate(zip([*expected, None], [*found, None], strict=False))
            at = next(at for at, (one, other) in pairs if one != other)
            self._expect(f"state, from number {at}", expected[at:][:8], found[at:][:8])
        self.compared += 1
        return found

    def _expect(self, what, expected, found):
        self.compared += 1
        if expected != found:
            raise Disagreement(f"{what}: the interpreter has {expected}, and C has {found}")


def armies_for(program, seed):
    chance = random.Random(seed)
    choices = range(len(program.armies)) or [None]
    return [chance.choice(choices) for _ in range(program.players)]


def compare_game(lockstep, seed, armies=None, most_decisions=600):
    """Plays at random, step by step. Odd seeds play as a search does, without memory."""
    chance, program = random.Random(seed), lockstep.program
    s = lockstep.lay_out(armies or armies_for(program, seed), seed, logged=False)
    s.doubt = [] if seed % 2 else s.doubt
    with suppress(Fault):
        lockstep.begin(s, program.main)
        while s.status == Status.DECISION and s.decisions < most_decisions:
            if s.doubt and chance.random() < 0.2:
                lockstep.compare_deals(s, chance.randrange(program.players), seed + s.decisions)
            lockstep.play(s, chance.randrange(len(s.moves)))
    return s


def compare_outcome(engine, native, seats, seed, armies=None):
    """Plays a game between bots in each back end alone. Compares every choice, and the end."""
    start = engine.lay_out(armies or armies_for(engine.program, seed), seed, logged=False)
    table = native.table(start)
    table.keep_start()
    played = table.play_game(seats, seed, tally=False)
    bots = [
        Player(seat.bot, bot_seed(seed, number), seat.iterations, native=False)
        for number, seat in enumerate(seats)
    ]
    s, positions, fault = start, [], None
    s.doubt = [] if all(seat.bot == "random" for seat in seats) else s.doubt
    try:
        engine.begin(s, engine.program.main)
        while s.status == Status.DECISION:
            positions.append(bots[s.to_move].position(engine, s))
            engine.play(s, positions[-1])
    except Fault as error:
        fault = error
    if fault or played.fault:
        expected, found = (
            (each.args, each.stack) if each else None for each in (fault, played.fault)
        )
    else:
        expected = (tuple(engine.returns(s)), pack(s, native.survey))
        found = (played.returns, table.packed())
    if (tuple(positions), expected) != (played.positions, found):
        raise Disagreement(
            f"seed {seed}: the interpreter has {positions}, {fault!r}; C has {played}"
        )
    return played


def scenario_programs(names):
    linked = link_files(names, Shelf())
    groups = settings_used(linked)
    return [build(linked, Settings(), scenarios=group).engine.program for group in groups]


def compare_scenarios(programs, cache, options=QUICK):
    """Plays their scenarios in both back ends. Gives the steps that were compared."""
    compared = 0
    for program in programs:
        lockstep = Lockstep(Native(Plan.of(program), cache, options))
        for scenario in program.scenarios:
            scenarios.run(lockstep, scenario)
        compared += lockstep.compared
    return compared


def runnable(folder):
    """The language's test files that have scenarios, and no error."""
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*/*.rules"))}
    return [path for path, text in texts.items() if "\nscenario " in text and "error[" not in text]


def generated_engine(folder, seed, count):
    """Grunwald with one more army, whose cards' texts are made at random from the phrasebook."""
    readers = Readers(link_files(["grunwald"], Shelf()))
    numbers = {"Commander": "maces 6, draw 3", "Unit": "swords 2, cost 1", "Tactic": "cost 0"}
    head = ['expansion "Generated" of grunwald', 'army "Generated":']
    cards = []
    for kind, fields in numbers.items():
        texts = sorted(set(examples.random_texts(readers.reader("en", kind), seed, count)))
        for number, text in enumerate(texts):
            escaped = text.replace('"', '\\"')
            cards.append(f'  {kind} "{kind} {number}": {fields}\n    text en "{escaped}"')
    filling = ['  4 x Unit "Czeladź obozowa"', '  2 x Commander "Chief": maces 5, draw 3']
    path = folder / "generated.rules"
    while True:
        path.write_text("\n".join([*head, *cards, *filling]), encoding="utf-8")
        try:
            return load(path)._engine(2)
        except RulesError as error:
            # A sentence can be well made and yet not fit its card. Each card has two lines.
            lines = {each.line for each in error.diagnostics if each.severity == "error"}
            unfit = {(line - len(head) - 1) // 2 for line in lines}
            if not unfit <= set(range(len(cards))):
                raise
            cards = [card for at, card in enumerate(cards) if at not in unfit]


def run_with_sanitizers(*arguments, **options):
    """Runs Python with the address sanitizer, which has to be loaded before anything else."""
    asked = subprocess.run(["gcc", "-print-file-name=libasan.so"], capture_output=True, check=True)
    environment = {
        **os.environ,
        "CC": "gcc",
        "LD_PRELOAD": asked.stdout.decode().strip(),
        "ASAN_OPTIONS": "detect_leaks=0",
    }
    return subprocess.run([sys.executable, *arguments], env=environment, text=True, **options)
