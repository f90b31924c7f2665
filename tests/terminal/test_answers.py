import json

import pytest

import bulawa
from bulawa.library import bundled
from dsl.program import CLAUSE_NUMBER

OPENING = ("Lancer left", "Żniwiarz left")


def test_why_names_the_rule_with_its_place_and_sense(duel):
    answer = duel(*OPENING, "why deploy Banner left")
    assert "your side of left is taken" in answer
    assert "has room: D1 One unit to a side of a field. (duel.rules:19)" in answer


def test_why_alone_follows_up_a_refused_move(duel):
    answer = duel("deploy Giant left", "why")
    assert "you cannot pay for it" in answer
    assert "price · Giant: 9 printed" in answer
    assert "D3 A unit costs its coins." in answer


def test_why_alone_lists_what_is_refused(duel):
    answer = duel(*OPENING, "why")
    assert "is taken" in answer and "cannot pay" in answer


def test_why_names_the_card_that_forbids(duel):
    answer = duel("Lancer left", "Warden left", "why Banner right")
    assert "Warden forbids it" in answer
    assert "Warden overrides deploy: Enemy units cannot be deployed on the right." in answer


def test_why_names_the_card_that_allows(duel):
    assert "Scout overrides has room" in duel(*OPENING, "why Scout left")
    assert "overrides" not in duel(*OPENING, "why Lancer right", "why Banner right")


def test_why_names_the_card_that_requires_another_move(duel, expansion):
    extra = expansion('army "Green":\n  Unit "Zealot": might 1, cost 1\n    require deploy(this)\n')
    answer = duel("why pass", flags=f"--with {extra} --army Green")
    assert "another move must be made now" in answer and "Zealot overrides deploy" in answer


def test_why_names_the_card_that_narrows_a_choice(duel, expansion):
    extra = expansion(
        "rule camps(player) = fields\n"
        "action camp(field in your camps) alongside pass: do nothing\n"
        'army "Green":\n  Unit "Fog": might 1, cost 1\n    subtract [right] from camps(player)\n'
    )
    answer = duel("Fog left", "why camp right", flags=f"--with {extra} --army Green")
    assert "Fog overrides camps" in answer


def test_a_shortened_name_is_not_blamed_for_a_wrong_place(duel):
    answer = duel("why depl lanc nowhere")
    assert '"nowhere" is no field that can be picked now' in answer


def test_a_piece_is_known_by_a_part_of_its_name_and_its_square(run):
    start = "play warhammer --seat human --seat random --seed 3 --army Zakon --army Rój"
    output = run(start, "1", "1", "move broth d3 d8").stdout
    assert '"d8" is no square that can be picked now' in output


def test_a_slip_gets_a_suggestion(duel):
    assert "did you mean Lancer?" in duel("deploy Lnacer left")
    assert "did you mean consult?" in duel("cnosult")


def test_explain_adds_up_the_printed_value_and_each_card(duel, expansion):
    extra = expansion("multiply strength of unit by 2\n")
    lines = (*OPENING, "Banner right", "pass")
    assert "Lancer (left): 4 = 3 printed, +1 Banner" in duel(*lines, "explain Lancer")
    assert "Lancer (left): 4 = 3 printed, +1 Banner" in duel(*lines, "explain")
    answer = duel(*lines, "explain total of Red", flags=f"--with {extra}")
    assert "total · Red: 12" in answer
    assert "8 = 3 printed, +1 Banner, then 8 by extra.rules" in answer


def test_show_reads_a_card_a_zone_a_rule_and_a_clause(duel):
    assert "might 2 · cost 1 Enemy units cannot be deployed" in duel("show warden")
    assert "Blue 2× [Unit]" in duel("show hand")
    assert "Scout overrides has room" in duel("show has_room")
    assert duel("show d2").startswith("D2 A unit is as strong as its might.")
    assert "Did you mean Warden?" in duel("show wardne")


def test_polish_reaches_the_table_the_moves_the_log_and_the_answers(duel, folder):
    lines = ("wystaw ulan lewe", "zniwiarz lewe")
    table = duel(*lines, "stół", flags="--lang pl")
    assert "Red: wystawia Ułan → lewe" in duel(*lines, "dziennik", flags="--lang pl")
    assert "ręka" in table and "Twoje oddziały mają +1 do siły." in table
    assert "wystaw Banner → prawe" in table
    why = duel(*lines, "dlaczego wystaw Banner lewe", flags="--lang pl")
    assert "pole lewe jest zajęte" in why and "D1 Po jednej stronie pola" in why
    assert "siła · Ułan (lewe): 3 z karty" in duel(*lines, "wyjaśnij siła ułan", flags="--lang pl")
    assert "cofnij" in duel("pomoc", flags="--lang pl")
    steps = json.loads((folder / "duel-1.json").read_text(encoding="utf-8"))["steps"]
    assert steps[0] == 'player_1: deploy "Lancer" left'


@pytest.mark.parametrize(
    "name", [n for n, path in bundled().items() if "expan" not in path.parent.name]
)
def test_a_bundled_game_has_polish_for_its_moves_messages_and_clauses(name):
    program = bulawa.load(name)._engine(None).program
    reasons = (each.reason for each in (*program.rules, *program.clauses, *program.needs))
    keys = {each.text for each in (*program.messages, *reasons) if each}
    keys |= {each.name for each in program.rules if each.sort in ("action", "phase")}
    keys |= {number for each in program.rules for number in CLAUSE_NUMBER.findall(each.sense or "")}
    assert {key for key in keys if not program.word(key, "pl")} == set()


def test_rules_lists_what_can_be_overridden_and_by_whom(run, expansion):
    extra = expansion("fixed rule sacred = 1\nadd 1 to strength of unit\n")
    document = json.loads(run(f"rules {extra} --format json").stdout)
    rules = {each["name"]: each for each in document["rules"]}
    assert "sacred" not in rules and "sacred" in document["fixed"]
    assert rules["strength"]["sense"] == "D2 A unit is as strong as its might."
    overriders = {(each["name"], each["layer"]) for each in rules["strength"]["overridden_by"]}
    assert overriders == {("Banner", "card"), ("extra.rules", "expansion")}
    assert rules["price"]["overridden_by"] == []
    text = run("rules duel.rules scout").stdout
    assert "has_room(unit, field)" in text and "overridden (allow) by Scout" in text
    assert "strength" not in text
    assert "Po jednej stronie" in run("rules duel.rules --lang pl").stdout


def test_a_choice_out_of_range_is_not_blamed_on_another_action(duel, expansion):
    extra = expansion(
        "rule reach(unit) = 1\n"
        'rule can_dig(unit) = no otherwise "no digging"\n'
        "action dig(unit in your line) alongside pass:\n  needs can_dig(unit)\n  do nothing\n"
        "action shift(unit in your line, field in fields where distance(place of unit, field)\n"
        "    is more than reach of unit or field is left) alongside pass: do nothing\n"
    )
    answer = duel("Lancer left", "pass", "why shift Lancer right", flags=f"--with {extra}")
    assert '"right" is no field that can be picked now' in answer
    assert "digging" not in answer


def test_only_a_field_counts_as_printed(duel, expansion):
    extra = expansion("rule reach(unit) = 3\n")
    answer = duel("explain Lancer", flags=f"--with {extra}")
    assert "strength · Lancer: 3 printed" in answer
    assert "reach · Lancer: 3 Red>" in answer


def test_why_and_faults_name_the_cell_of_a_sheet(duel, folder):
    (folder / "green.csv").write_text(
        "Army,Type,Name,might,cost,Script\n"
        'Green,Unit,Coward,1,1,"forbid deploy(this, left)"\n'
        "Green,Unit,Miser,1,1,before deploy(this): gain 1 / (cost of this - 1) coins\n"
    )
    flags = "--with green.csv --army Green"
    assert "(green.csv:2, F2 (Script))" in duel("why Coward left", flags=flags)
    assert "green.csv:3, F3 (Script): error[division-by-zero]" in duel("Miser left", flags=flags)
