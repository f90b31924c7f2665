"""`cards export`. The cards here are model-written."""

import csv
from pathlib import Path

import openpyxl
import pytest

FORMATS = ["csv", "xlsx", "rules"]
EXPANSION = """\
expansion "Burza" of potyczka
keyword LEKKA_JAZDA
print colours:
  "Północ": "#123456"
army "Północ":
  add 1 to strength of your troops
  3 x Troop "Smok": might -2, cost 0, red 2, blue 1, size 2, flying, LEKKA_JAZDA, SZLACHTA
    name en "Dragon"
    text pl "Zieje; „ogniem”, \\"mocno\\" \\\\ często."
    text en "It breathes fire."
    flavour pl "Stary."
    picture "art/smok.png"
    print only
  Troop "Olbrzym": might 5, cost 5, limit 3, size 3
    add 1 to strength of this
      if might of this is 5
  Troop "Pionek {might}" for each might from 1 to 2: cost 1
  Spell "Mgła"
  Spell "Susza": cost 1, weather sunny
army "Południe":
  2 x Troop "Smok"
"""
FORMULAS = ["=1+1", "+1 do siły", "-1 do siły", "@dom", "'=już z apostrofem", "'zwykły"]


@pytest.mark.parametrize("language", ["en", "pl"])
@pytest.mark.parametrize("form", FORMATS)
def test_a_round_trip_loses_nothing(form, language, write, run, cards_of):
    write("burza.rules", EXPANSION)
    output = run("cards", "export", "burza.rules", "-o", f"out.{form}", "--lang", language)
    assert len(output.splitlines()) == 1
    assert cards_of("potyczka", f"out.{form}") == cards_of("burza.rules")
    run("cards", "export", "potyczka", "--with", f"out.{form}", "-o", "again.rules")
    again = Path("again.rules").read_text(encoding="utf-8")
    for line in ("add 1 to strength of your troops", "if might of this is 5", '"#123456"'):
        assert line in again


@pytest.mark.parametrize(("game", "form"), [("grunwald", "xlsx"), ("warhammer", "csv")])
def test_a_bundled_game_comes_back_the_same(game, form, run, cards_of):
    assert len(run("cards", "export", game, "-o", f"out.{form}").splitlines()) == 1
    assert cards_of(game, f"out.{form}") == cards_of(game)


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_text_like_a_formula_stays_text(form, write, run, cards_of):
    cards = "".join(
        f'  Spell "{x}": cost 1, weather sunny\n    flavour pl "{x}"\n' for x in FORMULAS
    )
    write("a.rules", f'expansion "A" of potyczka\narmy "=A":\n{cards}')
    run("cards", "export", "a.rules", "-o", f"out.{form}")
    assert cards_of(f"out.{form}") == cards_of("a.rules")
    if form == "csv":
        rows = csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    else:
        cells = [cell for row in openpyxl.load_workbook("out.xlsx").active for cell in row]
        assert {each.data_type for each in cells if each.value == "=1+1"} == {"s"}


def test_it_says_what_a_sheet_cannot_carry(write, run):
    extra = 'rule luck = 2\narmy "A":\n  Troop "T": might 1, cost 1\n    flavour pl "a\\nb"\n'
    write("a.rules", f'expansion "A" of potyczka\n{extra}')
    output = run("cards", "export", "a.rules", "-o", "out.csv")
    assert "a sheet cannot carry a.rules:2: rule luck = 2" in output
    assert '"T" does not come back the same (Flavour)' in output
    assert "warning" not in run("cards", "export", "a.rules", "-o", "out.rules")


def test_one_army(write, run, cards_of):
    run("cards", "export", write("burza.rules", EXPANSION), "--army", "poludnie", "-o", "out.csv")
    assert cards_of("out.csv")["Południe"] == cards_of("burza.rules")["Południe"]
    assert "Północ" not in cards_of("out.csv")


def test_nothing_is_written_over_unasked_and_a_source_never(write, run):
    write("burza.rules", EXPANSION)
    write("mine.csv", "my work")
    assert "--force" in run("cards", "export", "burza.rules", "-o", "mine.csv", status=2)
    assert Path("mine.csv").read_text() == "my work"
    run("cards", "export", "burza.rules", "-o", "mine.csv", "--force")
    assert "Smok" in Path("mine.csv").read_text(encoding="utf-8")
    run("cards", "export", "burza.rules", "-o", "./burza.rules", "--force", status=2)
    assert Path("burza.rules").read_text(encoding="utf-8") == EXPANSION
    assert ".xlsx" in run("cards", "export", "burza.rules", "-o", "out.doc", status=2)
