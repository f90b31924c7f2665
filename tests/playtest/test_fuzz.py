"""`fuzz` finds the faults planted in faulty.rules, shrinks them, and ends whatever the rules do."""

from pathlib import Path

import pytest

from bulawa import records
from bulawa.fuzzing import hunt
from dsl import limits

FAULTY = Path(__file__).parent / "faulty.rules"
TABLE = """language 1
game "Table" for 2 to 4 players
option mode: calm, wild
each player has:
  coins: number
action wait:
  gain 1 coins
action rest:
  do nothing
"""


def fuzz(run, army, games=10):
    armies = ["--army", army, "--army", "Sound", "--option", "clash=majority"]
    return run("fuzz", FAULTY, *armies, "--games", games, "--seed", 1, "--format", "json")


def fuzz_table(run, rules, *arguments):
    Path("table.rules").write_text(TABLE + rules, encoding="utf-8")
    return run("fuzz", "table.rules", "--seed", 1, "--format", "json", *arguments)


def line_of(text):
    lines = FAULTY.read_text(encoding="utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


# Both players pick a commander, and then the card can be played: three moves at the least. The
# dead end needs six units out, and a move for each player's tactic: ten. The division needs two
# trophies first, and a turn with one takes eight moves.
@pytest.mark.parametrize(
    ("army", "code", "text", "most_moves"),
    [
        ("Hoarder", "broken-invariant", "nobody is rich", 5),
        ("Looper", "endless-loop", "while your maces", 5),
        ("Blocker", "dead-end", None, 12),
        ("Divider", "division-by-zero", "gain 6 /", 25),
    ],
)
def test_a_planted_fault_is_shrunk_to_a_record_that_shows_it(run, army, code, text, most_moves):
    result = fuzz(run, army)
    (fault,) = result.json["faults"]
    assert (result.exit_code, result.json["games"], fault["code"]) == (1, 10, code)
    assert text is None or fault["line"] == line_of(text)
    replayed = records.replay(records.read(fault["record"]))
    assert (replayed.fault.code if replayed.fault else replayed.broken.text) in (code, text)
    assert replayed.state.decisions == fault["decisions"] <= most_moves


def test_a_game_without_end_is_cut_where_it_starts_to_go_round(run):
    (fault,) = fuzz(run, "Staller", 3).json["faults"]
    assert fault["code"] == "endless-game"
    assert '"Filibuster"' in fault["rules"]
    steps = records.read(fault["record"]).steps
    assert [step.split(": ")[1] for step in steps[-12:]] == ["dawdle"] * 12
    assert "dawdle" not in steps[-13]


def test_cards_that_never_take_effect_are_listed_and_no_others(run):
    result = fuzz(run, "Idle", 25)
    assert (result.exit_code, result.json["faults"]) == (0, [])
    own = [each for each in result.json["never_took_effect"] if "faulty" in each["file"]]
    assert [(each["sort"], each["name"]) for each in own] == [
        ("card", "Colossus"),
        ("card text", "Hunter"),
        ("card text", "Braggart"),
        ("card text", "Prayer"),
        ("rule", "dawdle"),
    ]
    assert not Path("faults").exists()


def test_a_card_that_is_only_owned_is_not_expected_to_come_into_play(run):
    market = (Path(__file__).parents[2] / "examples" / "market.rules").read_text(encoding="utf-8")
    dear = market.replace('"Manor": cost 8', '"Manor": cost 800').replace("cost 6,", "cost 600,")
    Path("dear.rules").write_text(dear, encoding="utf-8")
    said = run("fuzz", "dear.rules", "--games", 6, "--players", 2, "--seed", 1).stdout
    assert [line.split(": ")[1] for line in said.splitlines() if "the card" in line] == [
        'the card "Ducat" never came into play',
        'the card "Manor" never left the place where it starts',
    ]


def test_every_count_of_players_and_every_option_is_tried_unless_named(run):
    rules = """play:
  each player: one of wait, rest
  if player_count is 4: set coins of first_player to 1 / (coins of first_player)
  if mode is wild: set coins of first_player to 2 / (coins of first_player)
  the game is drawn
"""
    faults = fuzz_table(run, rules, "--games", 40).json["faults"]
    found = sorted((each["players"], each["options"].get("mode")) for each in faults)
    assert found == [(2, "wild"), (4, None)]
    assert fuzz_table(run, rules, "--players", 3, "--option", "mode=calm").json["faults"] == []


def test_a_fault_before_the_first_move_has_a_record_too(run):
    rules = "play:\n  each player: gain 1 / your coins coins\n  the game is drawn\n"
    (fault,) = fuzz_table(run, rules, "--games", 3).json["faults"]
    assert (fault["games"], fault["decisions"]) == (3, 0)
    assert records.replay(records.read(fault["record"])).fault.code == "division-by-zero"


def test_rules_that_stay_within_every_limit_but_take_for_ever_are_given_up(run, monkeypatch):
    monkeypatch.setattr(hunt, "_SECONDS_FOR_A_GAME", 0.2)
    monkeypatch.setattr(hunt, "_SECONDS_ON_FAULTS", 0.3)
    rules = f"""play:
  repeat:
    each player: one of wait, rest
    repeat {limits.STEPS // 2} times:
      set coins of first_player to 0
"""
    result = fuzz_table(run, rules, "--games", 1000).json
    assert [each["code"] for each in result["faults"]] == ["slow-game"]
    assert result["games"] <= 2 and not result["complete"]


def test_an_interrupted_hunt_tells_what_it_found(run, monkeypatch):
    play = hunt.Hunt._play

    def interrupted(self, *arguments):
        if self.findings.games == 4:
            raise KeyboardInterrupt
        play(self, *arguments)

    monkeypatch.setattr(hunt.Hunt, "_play", interrupted)
    result = fuzz(run, "Hoarder", 100).json
    assert (result["games"], result["complete"], len(result["faults"])) == (4, False, 1)


def test_a_fault_is_told_even_if_its_record_cannot_be_saved(run):
    Path("faults").write_text("my notes")
    rules = "play:\n  one of wait, rest\n"
    Path("table.rules").write_text(TABLE + rules.replace("one", "each player: one"))
    result = run("fuzz", "table.rules", "--games", 1)
    assert "error[no-result]" in result.stdout and "could not be saved" in result.stdout
    assert (result.exit_code, Path("faults").read_text()) == (1, "my notes")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--players", 5], "is for 2 players, not 5"),
        (["--army", "Nobody"], "no armies"),
        (["--seat", "human"], "only bots"),
        (["--games", 0], "--games"),
    ],
)
def test_wrong_settings_say_what_is_allowed(run, arguments, words):
    result = run("fuzz", "kuhn", *arguments)
    assert result.exit_code == 2 and words in result.stderr
