"""A script against the Python API of version 1."""

import json
from fractions import Fraction
from pathlib import Path

import bulawa
from bulawa import records
from bulawa.adapters.openspiel import as_game
from bulawa.adapters.pettingzoo import as_env


def refusal(sort, attempt):
    try:
        attempt()
    except sort as error:
        assert isinstance(error, bulawa.BulawaError)
        return error
    raise AssertionError(f"no {sort.__name__}")


game = bulawa.load("grunwald", expansions=["azincourt"], options={"clash": "more"})
assert (list(game.players), game.options["clash"]) == ([2], "more")
assert game.title and not game.warnings
state = game.start(seed=7, players=2, armies=game.armies[:2])
player = bulawa.bot("random", seed=0)
while not state.is_over:
    assert len(set(map(str, state.moves()))) == len(state.moves()) > 0
    state.play(player.choose(state))
assert (sum(state.returns), state.to_move, state.players, state.game) == (0, None, 2, game)

kuhn = bulawa.load("kuhn")
state = kuhn.start(explicit_chance=True)
assert state.is_chance and not state.moves()
assert [odds for _, odds in state.outcomes()] == [Fraction(1, 3)] * 3
state.play('"King"')
state.play('"Jack"')
assert (state.to_move, sorted(map(str, state.moves()))) == (0, ["bet", "pass"])
assert isinstance(state.moves()[0], bulawa.Move)

view = json.loads(json.dumps(state.view(0)))
assert {"seat", "to_move", "phases", "variables", "players", "places", "zones"} <= view.keys()
assert {"army", "out", "variables"} <= view["players"][0].keys()
assert {"name", "player", "place", "pieces"} <= view["zones"][0].keys()
assert {piece["name"] for zone in view["zones"] for piece in zone["pieces"]} == {"King", None}

twins = [state.resample(0, seed) for seed in range(40)]
assert {each.information(0) for each in twins} == {state.information(0)}
assert len({each.information(1) for each in twins}) == 2
for name in ("greedy", "mcts"):
    assert bulawa.bot(name, seed=1, iterations=10).choose(state) in state.moves()

copy = state.copy()
assert refusal(bulawa.IllegalMove, lambda: state.play("fly")).causes == ()
state.play("bet")
state.play("bet")
assert (list(state.returns), state.decisions, copy.decisions) == ([2, -2], 2, 0)
records.write("kuhn.json", records.of_state(state))
assert list(records.replay(records.read("kuhn.json")).state.returns) == [2, -2]

refusal(bulawa.SettingError, lambda: kuhn.start(players=3))
[found] = refusal(bulawa.RulesError, lambda: bulawa.load("missing.rules")).diagnostics
assert (found.severity, found.code, found.file) == ("error", "unreadable", "missing.rules")
assert (found.line, found.column, found.hint) == (1, 1, None) and found.message

path = Path("short.rules")
path.write_text('language 1\ngame "Short" for 1 player\nplay:\n  do nothing\n', encoding="utf-8")
fault = refusal(bulawa.RuleFault, lambda: bulawa.load(path).start(log=False))
assert (fault.code, fault.file) == ("no-result", "short.rules")
assert fault.message and fault.line and fault.rules

assert as_game(kuhn).new_initial_state().is_chance_node()
environment = as_env(kuhn)
environment.reset(seed=1)
assert sum(environment.last()[0]["action_mask"]) == 2
