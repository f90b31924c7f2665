"""Grunwald against its clauses: the scenarios, and what a scenario cannot say."""

import json
import re
from collections import Counter

import pytest

import bulawa
from benchmarks import mutations
from bulawa import checking
from bulawa.building import link_files
from bulawa.library import GAMES, Shelf
from dsl.compiler import compile_game
from dsl.program import Settings

CLAUSES = {f"G{number}" for number in range(1, 37)}
# The clauses where the original is silent or unclear, and we have decided.
RULINGS = {
    f"G{n}" for n in (3, 8, 9, 10, 11, 12, 14, 15, 18, 21, 25, 28, 29, 31, 32, 33, 34, 35, 36)
}


@pytest.fixture(scope="module")
def results():
    ran, problems = checking.test(["grunwald"], {})
    assert [str(each) for each in problems] == []
    return ran


def clauses_in(text):
    return set(re.findall(r"\bG\d+\b", text))


def test_every_scenario_passes(results):
    assert [each for each in results if not each.ok] == []


def test_the_scenarios_name_every_clause_ruling_and_reading(results):
    names = "\n".join(each.name for each in results)
    assert clauses_in(names) == CLAUSES
    assert set(re.findall(r"^(G\d+) ruling:", names, re.MULTILINE)) == RULINGS
    for reading in ("majority", "more", "unopposed"):
        assert f"G20 {reading}:" in names


def test_the_rule_files_give_the_sense_of_every_clause():
    files = (GAMES / "grunwald.rules", GAMES / "grunwald" / "named_cards.rules")
    lines = [line for each in files for line in each.read_text(encoding="utf-8").splitlines()]
    assert clauses_in("\n".join(each for each in lines if each.strip()[:2] == "##")) == CLAUSES


def test_the_games_page_lists_every_ruling():
    page = (GAMES.parent / "docs" / "games" / "grunwald.md").read_text(encoding="utf-8")
    assert clauses_in(page.split("## Rulings")[1].split("\n## ")[0]) >= RULINGS


def codes_of(tmp_path, text):
    path = tmp_path / "trial.rules"
    path.write_text(f'expansion "Trial" of grunwald\n{text}\n', encoding="utf-8")
    return [each.code for each in checking.check([path], {})]


@pytest.mark.parametrize(
    "line",
    [
        "after resolve(this): move held of opponent to used_commanders",
        "after resolve(this): look at held of opponent",
        "after resolve(this): draw from your commander_deck to your held",
        "after resolve(this): refill_commanders",
        "add 1 to commanders_held of you",
    ],
)
def test_g5_a_card_that_affects_held_commanders_is_refused(tmp_path, line):
    assert codes_of(tmp_path, f'Tactic "Plot": cost 1\n  {line}') in (["untouchable"], ["fixed"])


def test_g14_a_tactic_cannot_read_a_hidden_face_to_be_legal(tmp_path):
    ban = "forbid play_tactic(this) if there is a unit in hand of opponent that has PIECHOTA"
    assert codes_of(tmp_path, f'Tactic "Plot": cost 1\n  {ban}') == ["hidden-face"]


def test_g26_no_card_lifts_the_hand_limit(tmp_path):
    card = 'Commander "Hoarder": maces 1, draw 1\n  add 1 to your hand_limit'
    assert codes_of(tmp_path, card) == ["fixed"]


@pytest.mark.parametrize(("commanders", "codes"), [(5, ["unfit-army"]), (6, [])])
def test_g3_an_army_of_fewer_than_six_commanders_is_refused(tmp_path, commanders, codes):
    army = f"""army "Few":
  {commanders} x Commander "Chief": maces 5, draw 2
  4 x Unit "Czeladź obozowa"
  Tactic "Bluf"
"""
    assert codes_of(tmp_path, army) == codes


def test_g5_the_opponent_sees_how_many_units_and_tactics_a_hand_holds(tmp_path):
    army = """expansion "Trial" of grunwald
army "Secretive":
  6 x Commander "Hidden chief": maces 5, draw 2
  9 x Unit "Hidden unit": swords 1, cost 1
  9 x Tactic "Hidden tactic": cost 1
"""
    (tmp_path / "trial.rules").write_text(army, encoding="utf-8")
    game = bulawa.load(tmp_path / "trial.rules")
    state = game.start(seed=1, armies=["Secretive", "Polska i Litwa"])
    view = state.view(1)
    (hand,) = (each for each in view["zones"] if (each["name"], each["player"]) == ("hand", 0))
    assert sorted(each["kind"] for each in hand["pieces"]) == ["Tactic", *["Unit"] * 4]
    assert "Hidden" not in json.dumps(view)


def test_a_changed_number_or_condition_makes_a_scenario_fail():
    trial = mutations.Trial("grunwald")
    mutants = mutations.sample(mutations.mutants_of(trial.root), 7, seed=0)
    verdicts = {str(each): trial.verdict(each) for each in mutants}
    assert verdicts == dict.fromkeys(verdicts, "caught")


def test_a_number_that_no_scenario_depends_on_is_found_out(tmp_path):
    (tmp_path / "tally.rules").write_text(
        """language 1
game "Tally" for 2 players
rule tested = 2
rule untested = 5
play:
  the game is drawn
scenario "two":
  given seats ann, bob
  then tested is 2
""",
        encoding="utf-8",
    )
    trial = mutations.Trial(str(tmp_path / "tally.rules"))
    verdicts = {e.replacement: trial.verdict(e) for e in mutations.mutants_of(trial.root)}
    assert [verdicts[each] for each in "1346"] == ["caught", "caught", "survived", "survived"]


@pytest.mark.parametrize("expansion", ["azincourt", "nikopolis"])
def test_a_scenario_shows_each_text_of_an_expansion_at_work(expansion):
    ran, problems = checking.test([expansion], {})
    assert (problems, [each for each in ran if not each.ok]) == ([], [])
    text = (GAMES / "expansions" / f"{expansion}.rules").read_text(encoding="utf-8")
    with_text = re.findall(r'"(.+)":.*\n +text pl .*\n +text en ', text)
    assert len(with_text) == text.count("text pl") > 20
    assert [name for name in with_text if not any(name in each.name for each in ran)] == []


def test_every_army_is_of_the_usual_size_and_the_expansions_combine():
    linked = link_files(["grunwald", "azincourt", "nikopolis"], Shelf())
    compiled = compile_game(linked, Settings())
    assert compiled.diagnostics == ()
    program = compiled.program
    assert len(program.armies) == 6
    for army in program.armies:
        sizes = Counter()
        for card, copies in army.cards:
            sizes[program.kinds[program.cards[card].kind].name] += copies
        assert sizes == {"Commander": 7, "Unit": 24, "Tactic": 12}, army.name
        assert len(army.cards) >= 20
