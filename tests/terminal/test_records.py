import json
import random

import pytest
from attrs import evolve

import bulawa
from bulawa import records
from bulawa.library import bundled

BOTS = "--seat random --seat random --seed 1"


def played(game, seed, decisions, **settings):
    state, chooser = game.start(seed, **settings), random.Random(seed)
    while not state.is_over and state.decisions < decisions:
        state.play(chooser.choice(state.moves() or [each for each, _ in state.outcomes()]))
    return state


def edited(path, change):
    document = json.loads(path.read_text(encoding="utf-8"))
    change(document)
    path.write_text(json.dumps(document), encoding="utf-8")


@pytest.mark.parametrize("name", bundled())
def test_a_record_replays_to_the_same_state_and_goes_on_alike(name):
    state = played(bulawa.load(name), 5, 40)
    records.write("game.json", records.of_state(state))
    again = records.replay(records.read("game.json")).state
    for _ in range(30):
        for seat in range(state.players):
            assert again.information(seat) == state.information(seat)
        if not state.is_over:
            again.play(str(state.moves()[0]))
            state.play(state.moves()[0])
    assert again.returns == state.returns


def test_dictated_chance_is_replayed_whatever_the_seed_would_give():
    for card in ('"Jack"', '"King"'):
        state = bulawa.load("kuhn").start(0, explicit_chance=True)
        for step in (card, '"Queen"', "pass", "pass"):
            state.play(step)
        record = records.of_state(state)
        assert record.steps == (
            f"chance: {card}",
            'chance: "Queen"',
            "player_1: pass",
            "player_2: pass",
        )
        assert records.replay(record).state.returns == ([1, -1] if card == '"King"' else [-1, 1])


def test_a_resampled_or_unlogged_state_is_refused():
    game = bulawa.load("kuhn")
    for state in (game.start(1).resample(0, 2), game.start(1, log=False)):
        with pytest.raises(records.RecordError):
            records.of_state(state)


def test_a_record_replays_after_its_rule_files_are_gone(run, folder, expansion):
    extra = expansion("add 7 to strength of unit\n")
    first = run(f"play duel.rules --with {extra} {BOTS} --record game.json --format json")
    (folder / "duel.rules").write_text("nonsense", encoding="utf-8")
    (folder / extra).unlink()
    again = run("replay game.json --format json")
    assert (first.exit_code, again.exit_code) == (0, 0)
    assert json.loads(again.stdout) == json.loads(first.stdout)
    assert json.loads(again.stdout)["status"] == "over"


def test_a_record_keeps_its_options_and_its_sheet(run, folder):
    rows = "Armia,Typ,Nazwa,Miecze,Buławy,Karty,Sztuk\n"
    rows += "Test,Dowódca,Wódz,,5,3,6\nTest,Oddział,Pikinierzy,2,1,,9\nTest,Taktyka,Bluf,,,,2\n"
    (folder / "army.csv").write_text(rows, encoding="utf-8")
    flags = f"--with army.csv --army Test --option clash=more {BOTS} --record game.json"
    first = run(f"play grunwald {flags} --format json")
    (folder / "army.csv").unlink()
    assert json.loads(run("replay game.json --format json").stdout) == json.loads(first.stdout)
    assert records.replay(records.read("game.json")).state.game.options["clash"] == "more"


@pytest.mark.parametrize(
    ("change", "status", "reason"),
    [
        (lambda d: d.update(version=2), 2, "newer Bulawa"),
        (lambda d: d.update(language=2), 2, "newer Bulawa"),
        (lambda d: d.update(format="other"), 2, "not a record"),
        (lambda d: d.pop("steps"), 2, '"steps" is missing'),
        (lambda d: d.update(seed="1"), 2, '"seed" is missing or wrong'),
        (lambda d: d.update(roots=["other.rules"]), 2, '"roots"'),
        (lambda d: d["files"][0]["lines"].pop(), 2, "rules have been changed"),
        (lambda d: d["steps"].insert(0, "player_1: fly"), 1, "step 1 (player_1: fly)"),
        (lambda d: d["steps"].insert(0, "player_2: pass"), 1, "belongs to player_1"),
        (lambda d: d["steps"].append("player_1: pass"), 1, "the game is over"),
        (lambda d: d["steps"].pop(), 1, "its steps lead to (unfinished"),
        (lambda d: d["ending"].update(returns=[7, 7]), 1, "returns [7, 7]"),
        (lambda d: d.update(armies=["Green"]), 1, "Green"),
    ],
)
def test_a_damaged_or_newer_record_is_refused_with_the_reason(run, folder, change, status, reason):
    run(f"play duel.rules {BOTS} --record game.json")
    edited(folder / "game.json", change)
    result = run("replay game.json")
    assert (result.exit_code, reason in result.stderr) == (status, True), result.stderr


def test_any_wrong_field_gives_a_refusal_or_the_same_game(run, folder):
    run(f"play duel.rules {BOTS} --record game.json")
    sound, path = records.read("game.json"), folder / "game.json"
    text = path.read_text(encoding="utf-8")
    for key in json.loads(text):
        for value in (None, -1, 10**30, "x", [[]], ["x"], {"x": "y"}, [{"name": 1}]):
            path.write_text(json.dumps({**json.loads(text), key: value}), encoding="utf-8")
            try:
                ending = records.replay(records.read(path)).ending
            except records.RecordError:
                continue
            assert ending == sound.ending


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_a_record_that_windows_saved_again_is_read(run, folder, encoding):
    run(f"play duel.rules {BOTS} --record game.json")
    text = (folder / "game.json").read_text(encoding="utf-8")
    (folder / "copy.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert records.read("copy.json") == records.read("game.json")


def test_a_truncated_record_says_so(run, folder):
    run(f"play duel.rules {BOTS} --record game.json")
    (folder / "game.json").write_bytes((folder / "game.json").read_bytes()[:900])
    assert "cut short" in run("replay game.json").stderr


def test_a_record_never_replaces_another_file_or_an_unfinished_game(run, folder):
    run("play duel.rules --seat human --seat random --seed 2 --record saved.json")
    run("play duel.rules --seat human --seat random --seed 1 --record begun.json", "consult")
    for name in ("duel.rules", "saved.json", "begun.json"):
        before = (folder / name).read_bytes()
        result = run(f"play duel.rules {BOTS} --record {name}")
        assert (result.exit_code, result.stdout) == (2, "")
        assert (folder / name).read_bytes() == before


def test_a_failed_write_leaves_the_old_record_whole(run, folder, monkeypatch):
    run(f"play duel.rules {BOTS} --record game.json")
    before = (folder / "game.json").read_bytes()

    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(bulawa.BulawaError, match="No space"):
        records.write("game.json", records.of_state(bulawa.load("kuhn").start(1)))
    assert (folder / "game.json").read_bytes() == before
    assert sorted(each.name for each in folder.iterdir()) == ["duel.rules", "game.json"]


@pytest.mark.parametrize(
    ("fault", "shown", "decisions"),
    [
        ("after pass: gain 1 / (your coins - 5) coins\n", "division-by-zero", 1),
        ("setup: first_player gains 1 / (coins of first_player - 5) coins\n", "division", 0),
        ('invariant "nobody passes": every player has not passed\n', "nobody passes", 1),
    ],
)
def test_a_fault_is_saved_and_replayed(run, expansion, fault, shown, decisions):
    extra = expansion(fault)
    result = run(f"play {extra} --seat human --seat random --seed 1", "pass")
    again = run("replay duel-1.json")
    for each in (result, again):
        assert (each.exit_code, shown in each.stdout, "extra.rules:2" in each.stdout) == (1, 1, 1)
    assert json.loads(run("replay duel-1.json --format json").stdout)["decisions"] == decisions


@pytest.mark.parametrize("value", ["[]", '{"a":0}', '"\U0001f40e"'])
def test_a_record_of_countless_small_values_is_refused_before_they_take_memory(folder, value):
    steps = ",".join([value] * 1_100_000)
    (folder / "many.json").write_text(f'{{"format": "bulawa record", "steps": [{steps}]}}', "utf-8")
    with pytest.raises(records.RecordError, match="larger than a record may be"):
        records.read("many.json")


def test_signs_inside_texts_do_not_count_as_values():
    record = evolve(records.of_state(bulawa.load("kuhn").start(1)), title='\\",[:' * 400_000)
    records.write("game.json", record)
    assert records.read("game.json") == record


def test_a_record_that_could_not_be_read_back_is_not_written(folder):
    record = evolve(records.of_state(bulawa.load("kuhn").start(1)), title="x" * 20_000_000)
    with pytest.raises(records.RecordError, match="larger than a record may be"):
        records.write("game.json", record)
    assert not (folder / "game.json").exists()


def test_rules_that_are_too_long_are_refused_before_they_are_parsed(run, folder):
    run(f"play duel.rules {BOTS} --record game.json")
    edited(folder / "game.json", lambda d: d["files"][0]["lines"].extend(["x" * 99] * 50_000))
    assert "larger than a record may be" in run("replay game.json").stderr
