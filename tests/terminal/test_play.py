import json
import random
import re

import pytest
from rich.cells import cell_len

from bulawa import records
from bulawa.terminal.display import Display

PERSON = "--seat human --seat random --seed 1"
PEOPLE = "--seat human --seat human --seed 1"


def steps(name="duel-1.json"):
    return list(records.read(name).steps)


def test_bots_play_the_same_game_for_the_same_seed(run):
    command = "play grunwald --seat random --seat random --format json --seed"
    first, second, other = (json.loads(run(f"{command} {seed}").stdout) for seed in (1, 1, 2))
    assert first == second
    assert (first["status"], sum(first["returns"])) == ("over", 0)
    assert first["decisions"] != other["decisions"]


@pytest.mark.parametrize(
    "name", ["grunwald", "kuhn", "leduc", "goofspiel", "hearts", "tic_tac_toe", "connect_four"]
)
def test_a_person_who_always_types_1_finishes_the_game(run, name):
    seats = " --seat random" * (3 if name == "hearts" else 1)
    result = run(f"play {name} --seat human{seats} --seed 4", *["1"] * 900)
    assert result.exit_code == 0
    assert "Scores:" in result.stdout.splitlines()[-1]
    assert "\x1b" not in result.stdout


def test_four_players_fit_100_columns_and_no_list_is_long(run):
    flags = "--seat human --seat random --seat random --seat random --seed 1 --players 4"
    output = run(f"play warhammer {flags}", *["1"] * 30).stdout
    assert max(map(cell_len, output.splitlines()[:-1])) <= 100
    assert re.search(r"^ +a +b +c +d +e +f +g +h +i +j +k +l$", output, re.MULTILINE)
    assert re.search(r"^12 ", output, re.MULTILINE)
    assert not re.search(r"\b(4[1-9]|[5-9]\d) [a-l]\d", output)


def test_with_no_seats_a_person_plays_the_strongest_bot(run):
    run("play tic_tac_toe --seed 1 --record game.json", "hint", "b2")
    record = records.read("game.json")
    assert record.seats == ("human", "mcts")
    assert record.steps[0] == "player_1: claim b2"
    # Any reply to the centre but a corner loses.
    assert record.steps[1][-2:] in ("a1", "a3", "c1", "c3")


def test_a_hint_finds_the_winning_move(run):
    output = run(f"play tic_tac_toe {PEOPLE}", "a1", "a2", "b1", "b2", "hint").stdout
    assert "A bot would play: mark c1" in output
    assert re.search(r"^ 2 +O +O +\S+\n 1 +X +X", output, re.MULTILINE)


@pytest.mark.parametrize(
    "lines",
    [
        ['deploy "Lancer" right'],
        ["DEPLOY lancer right"],
        ["lan rig"],
        ["Lancer", "right"],
        ["Lancer", "2"],
        ["Banner", "lancer right"],
        ["Banner", "0", "", "\ufeff deploy Lancer → right \r"],
        ["fly", "99", "-1", "²", "deploy", "back", "deploy Giant left", "x" * 9000, "Lancer right"],
    ],
)
def test_a_move_may_be_typed_in_many_ways_and_a_wrong_one_asks_again(run, lines):
    assert run(f"play duel.rules {PEOPLE}", *lines).exit_code == 0
    assert steps() == ['player_1: deploy "Lancer" right']


def test_a_long_list_is_picked_in_steps_and_pages(run, expansion):
    extra = expansion("action wager(stake from 1 to 100, field) alongside pass: gain stake coins\n")
    output = run(f"play {extra} {PEOPLE}", "wager", "more", "77", "2").stdout
    first_page, second_page = output.split("> more")
    assert "40 stake 40" in first_page and "stake 41" not in first_page
    assert "77 stake 77" in second_page
    assert steps() == ["player_1: wager 77 right"]


def test_the_end_of_input_saves_and_resuming_ends_as_if_there_was_no_break(run):
    whole = run(f"play grunwald {PERSON} --record whole.json", *["1"] * 40)
    first = run(f"play grunwald {PERSON}", *["1"] * 3)
    assert (whole.exit_code, first.exit_code) == (0, 0)
    assert "bulawa play --resume grunwald-1.json" in first.stdout
    run("play --resume grunwald-1.json", *["1"] * 37)
    resumed, unbroken = steps("grunwald-1.json"), steps("whole.json")
    assert len(resumed) > 40
    assert resumed[:40] == unbroken[:40]


def test_ctrl_c_saves_the_game_beside_an_earlier_one(run, monkeypatch):
    run(f"play duel.rules {PEOPLE}")
    typed = iter(["Lancer left"])

    def ask(*_arguments, **_settings):
        for line in typed:
            return line
        raise KeyboardInterrupt

    monkeypatch.setattr(Display, "ask", ask)
    result = run(f"play duel.rules {PEOPLE}")
    assert (result.exit_code, "--resume duel-2.json" in result.stdout) == (0, True)
    assert (steps(), steps("duel-2.json")) == ([], ['player_1: deploy "Lancer" left'])


def test_json_stays_one_document_when_a_person_plays(run):
    result = run(f"play duel.rules {PERSON} --format json", "quit")
    document = json.loads(result.stdout)
    assert (document["status"], document["record"]) == ("unfinished", "duel-1.json")
    assert "Lancer" in result.stderr


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("", "name a GAME"),
        ("duel.rules --players 5", "2"),
        ("duel.rules --army Green", "Red, Blue"),
        ("duel.rules --players 2 --seat human --seat human --seat human", "3 seats"),
        ("duel.rules --record nowhere/game.json", "folder does not exist"),
        ("--resume missing.json", "cannot read"),
        ("--resume duel.rules", "not a record"),
    ],
)
def test_wrong_usage_is_explained(run, flags, reason):
    result = run(f"play {flags}")
    assert (result.exit_code, reason in result.stderr) == (2, True), result.stderr


def test_a_saved_game_is_not_resumed_as_another_game(run):
    run(f"play duel.rules {PERSON}")
    assert "is a game of Duel" in run("play kuhn --resume duel-1.json").stderr


def test_undo_takes_back_moves_that_showed_nothing_new(run):
    output = run("play tic_tac_toe " + PERSON, "a1", "undo", "undo", "c3").stdout
    assert "no move to take back" in output
    assert steps("tic-tac-toe-1.json")[0] == "player_1: claim c3"


@pytest.mark.parametrize("reveal", ["consult", "Scout left"])
def test_undo_stops_at_chance_and_at_a_card_seen(duel, expansion, reveal):
    extra = expansion('after deploy(unit) if unit is "Scout": look at hand of opponent\n')
    assert "cannot be taken back" in duel(reveal, "pass", "undo", flags=f"--with {extra}")
    assert steps()[0].startswith("player_1: ")


def test_a_lone_decline_is_answered_for_a_person_and_is_not_logged(run, expansion):
    extra = expansion("forbid pass if you are first_player\n")
    output = run(f"play {extra} --seat random --seat human --seed 3", "consult", "consult").stdout
    assert "player_2: decline" in steps()
    assert "decline" not in output


def test_print_only_cards_get_a_notice(run, expansion):
    army = 'army "Green":\n  Unit "Bard": might 1, cost 1\n    text en "Sing."\n    print only\n'
    notice = "print only, so their text is not in force: Bard"
    assert notice in run(f"play {expansion(army)} --army Green {PERSON}").stdout
    assert notice not in run(f"play extra.rules {PERSON}").stdout


def test_what_an_author_wrote_stays_text(run, expansion):
    army = 'army "Green":\n  Unit "[red]Imp:smile:": might 1, cost 1\n'
    output = run(f"play {expansion(army)} --army Green {PERSON}", "1", "log", "show imp").stdout
    assert "[red]Imp" in output and ":smile:" in output


def test_a_record_cannot_send_commands_to_the_terminal(run, folder):
    run(f"play duel.rules {PERSON}")
    text = (folder / "duel-1.json").read_text(encoding="utf-8")
    (folder / "duel-1.json").write_text(text.replace('"random"', r'"\u001b[2J"'), encoding="utf-8")
    output = run("replay duel-1.json").stdout
    assert "[2J" in output and "\x1b" not in output


@pytest.mark.parametrize("game", ["duel.rules", "grunwald --lang pl", "warhammer", "connect_four"])
def test_nothing_that_is_typed_stops_the_game(run, game):
    chooser = random.Random(game)
    verbs = "why explain show log undo back more table deploy move attack buy drop wystaw 1 2 3"
    words = 'left lewe 1 4 d3 e1 hand total strength dice range Lancer Knechci bastion " ( → - G12'
    lines = [
        " ".join([chooser.choice(verbs.split()), *chooser.sample(words.split(), count % 3)])
        if count % 4
        else "1"
        for count in range(100)
    ]
    result = run(f"play {game} {PERSON} --format json", *lines)
    assert (result.exit_code, json.loads(result.stdout)["decisions"] > 3) == (0, True)


def test_dice_are_shown_as_rolled(run, expansion):
    extra = expansion("after pass:\n  repeat 3 times:\n    pick roll from 1 to 6 at random\n")
    output = run(f"play {extra} {PERSON} --record game.json", "pass").stdout
    rolls = [each.removeprefix("chance: ") for each in steps("game.json")[1:4]]
    assert "[{}] [{}] [{}]".format(*rolls) in output


def test_a_named_save_stays_as_it_was_and_the_record_follows_an_undo(run):
    lines = ("a1", "save before.json", "b1", "undo", "c1")
    run(f"play tic_tac_toe {PEOPLE} --record game.json", *lines)
    assert steps("before.json") == ["player_1: claim a1"]
    assert steps("game.json") == ["player_1: claim a1", "player_2: claim c1"]


def test_a_long_track_is_a_strip_with_a_line_for_each_occupied_place(run, expansion):
    extra = expansion(
        "place Mile: row of 40\neach Mile has:\n  mud: number\n"
        "the table has:\n  zone road at each Mile: in play\n"
        'setup: create "Lancer" in road at top of miles for first_player\n'
        'rule ford(mile) = column of mile is 3\nscreen Mile:\n  show: "~{ford?}"\n'
    )
    result = run(f"play {extra} {PERSON}")
    output = result.stdout + result.stderr
    assert re.search(r"^  40  Lancer \(Red\)", output, re.MULTILINE)
    assert "\n1 2 3~ 4 " in output and "39 [40]\n" in output
    assert not re.search(r"^  (3|39) ", output, re.MULTILINE)


def test_a_supply_is_listed_and_explained_without_its_defaults(run, expansion):
    extra = expansion(
        "kind Ware: weight, spice = 0\nthe table has:\n  zone fair: starts with Ware\n"
        'cards:\n  9 x Ware "Salt": weight 2\n  9 x Ware "Pepper": weight 0, spice 1\n'
        "rule load(ware) = weight of ware\n"
    )
    result = run(f"play {extra} {PERSON}", "explain load Salt")
    output = " ".join((result.stdout + result.stderr).split())
    assert "fair 9× Salt weight 2 9× Pepper weight 0 spice 1" in output
    assert "load · Salt: 2 printed" in output


def test_a_blank_of_a_kind_with_fields_is_drawn(run, expansion):
    extra = expansion(
        "kind Rock: weight\nkind Log: girth\nthe table has:\n  zone yard: in play\n"
        "setup: create Rock, Log in yard for first_player\nscreen Log:\n  show: girth\n"
    )
    result = run(f"play {extra} {PERSON}")
    assert "yard Rock Log girth 0" in " ".join((result.stdout + result.stderr).split())


def test_an_endless_rule_stops_a_game_against_the_search_with_a_record(run, expansion):
    extra = expansion("after pass:\n  while yes: gain 0 coins\n")
    result = run(f"play {extra} --seed 1", "consult", "hint", "pass")
    assert (result.exit_code, "endless-loop" in result.stdout) == (1, True)
    assert records.read("duel-1.json").ending.detail == "endless-loop"


def test_places_that_are_swept_clean_out_of_sight_are_shown_first(run, expansion):
    extra = expansion(
        "forbid consult\nforbid pass if you are not first_player and your line is empty\n"
        "forbid deploy if you are not first_player and your line is not empty\n"
        "after pass if you are not first_player: move line to spent\n"
    )
    output = run(f"play {extra} {PERSON}", "pass").stdout
    assert re.search("│ (Warden|Żniwiarz)", output)


def test_the_log_names_the_card_behind_an_effect(run, expansion):
    extra = expansion(
        'army "Green":\n'
        '  Unit "Toll": might 1, cost 1\n'
        "    after pass:\n"
        "      choose field\n"
        "      gain 7 coins\n"
        "    after consult: gain 3 coins\n"
        "after pass: lose 2 coins\n"
    )
    flags = f"--with {extra} --army Green --seat human --seat human --seed 1"
    told = run(f"play duel.rules {flags}", "Toll left", "pass", "right", "consult").stdout
    assert "Red: pass  (coins 5 → 3)\n" in told
    assert "Green: chooses right  (Toll)\n    coins 4 → 11\n" in told
    assert "coins 10 → 13  (Toll)\n" in told
