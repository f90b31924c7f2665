"""Reading card sheets. The sheets here are model-written."""

import csv
import datetime
import io
import json
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bulawa
from bulawa import checking

EXAMPLES = Path(__file__).parents[2] / "examples"
HEADER = "Armia,Typ,Nazwa,Ilość,Siła,Koszt,Pogoda,Słowa kluczowe,Tekst,Tylko druk"
ROWS = [
    'Śląsk,Oddział,Łucznicy,4,2,1,,"PIECHOTA, JAZDA","Strzelają, gdy chcą.",tak',
    "Śląsk,Czar,Ulewa,3,,0,deszcz,,,",
    "Śląsk,Czar,Mgła,1,,,,,,",
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


def separated(delimiter):
    return CLEAN.replace(", ", "\0").replace(",", delimiter).replace("\0", ", ")


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def found(name):
    return [(x.severity, x.code, x.line, x.column) for x in checking.check(["potyczka", name], {})]


def test_a_sheet_gives_the_cards_in_its_cells(write, cards_of):
    army = cards_of("potyczka", write("a.csv", CLEAN))["Śląsk"]
    assert list(army) == ["Łucznicy", "Ulewa", "Mgła"]
    archers = {"kind": "Troop", "copies": 4, "might": 2, "cost": 1, "print only": True}
    assert army["Łucznicy"].items() >= archers.items()
    assert army["Łucznicy"]["keywords"] == ("PIECHOTA", "JAZDA")
    assert army["Łucznicy"]["text pl"] == "Strzelają, gdy chcą."
    assert army["Ulewa"].items() >= {"kind": "Spell", "copies": 3, "cost": 0, "weather": 1}.items()
    assert army["Mgła"].items() >= {"copies": 1, "cost": 1, "weather": 1}.items()
    assert found("a.csv") == []


SAME = {
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "a sep line": "sep=;\n" + separated(";"),
    "Windows-1250": separated(";").encode("cp1250"),
    "UTF-16": separated("\t").encode("utf-16"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.rstrip(),
    "decomposed letters": unicodedata.normalize("NFD", CLEAN),
    "a title": "Moje karty; wersja 2; maj\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "letter case": CLEAN.replace(HEADER, HEADER.upper())
    .replace("Oddział", "ODDZIAL")
    .replace("PIECHOTA, JAZDA", "piechota; Jazda")
    .replace("Mgła", "mgła"),
    "stray spaces": CLEAN.replace(",", "\u00a0 , ").replace("\u00a0 ,  ", ", "),
    "decimal points": CLEAN.replace(",4,2,", ',4.0,"2,0",'),
    "a trailing delimiter": CLEAN.replace("\n", ",\n"),
    "a numbering column": f"Lp.,{HEADER}\n" + "".join(f"{n},{x}\n" for n, x in enumerate(ROWS, 1)),
    "unheaded numbers": f",{HEADER}\n" + "".join(f"{n}.,{x}\n" for n, x in enumerate(ROWS, 1)),
    "notes": f"{HEADER},Uwagi\n" + "".join(f"{x},za silna?\n" for x in ROWS),
    "a row of totals": CLEAN + ",,Razem:,8\n",
    "the header again": "\n".join([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "uneven rows": "\n".join(each.rstrip(",") for each in [HEADER, *ROWS]),
    "a line break in a cell": CLEAN.replace("gdy ", "gdy\r\n").replace("A, J", "A\nJ"),
    "dashes for nothing": CLEAN.replace(",,0,deszcz,,", ",-,0,deszcz,–,"),
    "the army said once": CLEAN.replace("\nŚląsk,Czar", "\n,Czar"),
    "English": CLEAN.replace(
        HEADER, "Army,Type,Name,Copies,might,cost,Weather,Keywords,Text,Print only"
    )
    .replace("Oddział", "Troop")
    .replace("deszcz", "rainy")
    .replace(",tak", ",yes"),
}


@pytest.mark.parametrize("quirk", SAME)
def test_a_sheet_as_people_save_it_means_the_same(quirk, write, cards_of):
    assert cards_of("potyczka", write("b.csv", SAME[quirk])) == cards_of(
        "potyczka", write("a.csv", CLEAN)
    )
    assert found("b.csv") == []


def test_a_workbook_may_spread_an_army_over_tabs_among_notes(write, cards_of):
    data = workbook(
        Notatki=[["Pomysły"], ["więcej jazdy", 3]],
        Oddziały=[
            ["Armia", "Nazwa", "Ilość", "Siła", "Koszt", "Cechy", "Tekst", "Tylko druk"],
            ["Śląsk", "Łucznicy", 4.0, 2, "1", "PIECHOTA, JAZDA", "Strzelają,\ngdy chcą.", True],
        ],
        Inne=[
            [],
            [None, "Armia", "Typ", "Nazwa", "Ilość", "Koszt", "Pogoda"],
            [None, "Śląsk", "Czar", "Ulewa", 3, 0, "deszcz"],
            [None, None, "Czar", "Mgła", 1],
        ],
    )
    assert cards_of("potyczka", write("b.xlsx", data)) == cards_of(
        "potyczka", write("a.csv", CLEAN)
    )


def test_a_fault_in_a_workbook_names_its_tab(write, run):
    header = ["Typ", "Nazwa", "Siła", "Koszt"]
    rows = [["Oddział", "B", datetime.date(2024, 4, 1), 1], ["Oddział", "C", "=1+1", 1]]
    write("a.xlsx", workbook(Jedni=[header, ["Oddział", "A", 1, 1]], Drudzy=[header, *rows]))
    output = run("check", "potyczka", "--with", "a.xlsx", status=1)
    assert "a.xlsx:2:3: error[bad-cell]" in output
    assert "Drudzy!C2 (Siła) | 2024-04-01" in output
    assert "made a date of it" in output
    assert "a.xlsx:3:3: error[bad-cell]: this formula has no saved result" in output


@pytest.mark.parametrize(
    ("before", "after", "fault"),
    [
        (",4,2,1,", ",4,2,X,", ("error", "bad-cell", 2, 6)),
        (",4,2,1,", ",4,2,*,", ("error", "bad-cell", 2, 6)),
        (",4,2,1,", ",4,2.5,1,", ("error", "bad-cell", 2, 5)),
        (",4,2,1,", ",4,1.000,1,", ("error", "bad-cell", 2, 5)),
        (",4,2,1,", ",4,99999999999,1,", ("error", "too-large", 2, 5)),
        (",4,2,1,", ",4,,1,", ("error", "missing-field", 2, 5)),
        (",4,2,1,", ",1001,2,1,", ("error", "too-large", 2, 4)),
        (",3,,0,", ",3,5,0,", ("error", "unknown-field", 3, 5)),
        ("deszcz", "śnieg", ("error", "bad-cell", 3, 7)),
        ("Oddział", "Odział", ("error", "unknown-kind", 2, 2)),
        ("Oddział", "", ("error", "missing-field", 2, 3)),
        ("Ulewa", "", ("error", "missing-field", 3, 3)),
        ("Ulewa", "łucznicy", ("error", "duplicate", 3, 3)),
        ("Mgła", "Mgla2", ("error", "unknown-card", 4, 3)),
        ("JAZDA", "SZLAHTA", ("warning", "similar-keyword", 2, 8)),
        ("PIECHOTA, JAZDA", "PIECHOTA JAZDA", ("warning", "similar-keyword", 2, 8)),
        ("JAZDA", "JAZDA!", ("error", "bad-cell", 2, 8)),
        (",tak", ",może", ("error", "bad-cell", 2, 10)),
        ("Tekst", "Tekts", ("error", "unknown-column", 1, 9)),
        ("Tylko druk", "Tylko druk,Rzadkość", ("warning", "unknown-column", 1, 11)),
        ("Pogoda", "Siła", ("error", "duplicate", 1, 7)),
        (",tak", ",tak,i jeszcze", ("error", "unknown-column", 2, 11)),
        ('"Strzelają, gdy chcą."', "#NAZWA?", ("error", "bad-cell", 2, 9)),
        ('chcą."', "chcą.", ("error", "syntax", 2, 9)),
        ("Mgła,1,,,,,,\n", "Mgła,1,,,,,,\n,,,8\n", ("warning", "skipped-row", 5, 3)),
        (HEADER, "a,b,c", ("error", "missing-column", 1, 1)),
        ("Nazwa", "Uwagi", ("error", "missing-column", 1, 1)),
    ],
)
def test_a_fault_is_reported_once_at_its_cell(before, after, fault, write):
    write("a.csv", CLEAN.replace(before, after))
    assert found("a.csv") == [fault]


def test_rows_are_counted_as_a_spreadsheet_counts_them(write, run):
    write("a.csv", "Tytuł\n\n" + SAME["a line break in a cell"].replace("deszcz", "grad"))
    output = run("check", "potyczka", "--with", "a.csv", "--format", "json", status=1)
    [fault] = json.loads(output)["diagnostics"]
    assert (fault["file"], fault["line"], fault["column"]) == ("a.csv", 5, 7)


def test_a_fault_in_a_script_points_at_its_word(write, run):
    write("a.csv", "Typ,Nazwa,Siła,Koszt,Skrypt\nOddział,A,1,1,add 1 to strenght of this\n")
    lines = run("check", "potyczka", "--with", "a.csv", status=1).split("\n")
    assert lines[0].startswith("a.csv:2:5: error[")
    assert lines[2].index("^") == lines[1].index("strenght")


@pytest.mark.parametrize(
    ("cell", "red", "blue"),
    [
        ("🔴🔴", 2, 0),
        ("🔴 🔵\ufe0f🔴", 2, 1),
        ("2 niebieskie", 0, 2),
        ("3 Czerwone, 2 niebieskie", 3, 2),
        ("2 czerwone kości i 1 niebieska", 2, 1),
        ("2x🔴 + 🔵", 2, 1),
        ("🔴x3 🔵×2", 3, 2),
        ("2🔴1🔵", 2, 1),
        ("0", 0, 0),
    ],
)
def test_a_tally(cell, red, blue, write, cards_of):
    write("a.csv", f"Typ;Nazwa;Siła;Koszt;Kości;Limit;Lata\nOddział;A;1;1;{cell};max 1/4;x\n")
    card = cards_of("potyczka", "a.csv")["a"]["A"]
    assert [card[x] for x in ("red", "blue", "limit", "size", "flying")] == [red, blue, 1, 2, 1]


@pytest.mark.parametrize("cell", ["2", "🔴2🔵", "2 zielone", "🔴 albo 🔵", "????", "kości"])
def test_an_unclear_tally_is_refused(cell, write):
    write("a.csv", f"Typ;Nazwa;Siła;Koszt;Kości\nOddział;A;1;1;{cell}\n")
    assert found("a.csv") == [("error", "bad-cell", 2, 5)]


def test_copies_default_by_kind_and_none_leaves_a_card_out(write, cards_of):
    write("a.csv", "Typ,Nazwa,Ilość,Siła,Koszt\nOddział,A,,1,1\nCzar,Mgła,,,\nOddział,B,0,1,1\n")
    army = cards_of("potyczka", "a.csv")["a"]
    assert {name: card["copies"] for name, card in army.items()} == {"A": 1, "Mgła": 2}


def test_a_cell_is_never_taken_for_rules(write, cards_of):
    name = 'A": might 9 \\ „x” #row 3 {might}'
    write("a.csv", 'Typ,Nazwa,Siła,Koszt\nOddział,"' + name.replace('"', '""') + '",1,1\n')
    assert cards_of("potyczka", "a.csv")["a"][name]["might"] == 1


def test_sheets_share_keywords_with_each_other_and_with_later_files(write, cards_of):
    write("a.csv", CLEAN)
    write("b.csv", CLEAN.replace("Śląsk", "Łużyce").replace("PIECHOTA", "GWARDIA"))
    write("c.rules", 'expansion "C" of potyczka\nkeyword GWARDIA\n')
    army = cards_of("potyczka", "a.csv", "b.csv", "c.rules")["Łużyce"]
    assert army["Łucznicy"]["keywords"] == ("GWARDIA", "JAZDA")


def test_an_army_of_the_game_is_replaced_by_its_namesake(write, cards_of):
    write("a.csv", "Armia,Typ,Nazwa,Siła,Koszt\nstara gwardia,Oddział,Weteran,4,2\n")
    [(name, army)] = cards_of("potyczka", "a.csv").items()
    assert (name, list(army), army["Weteran"]["might"]) == ("Stara Gwardia", ["Weteran"], 4)


def test_a_sheet_alone_brings_the_game_that_its_words_fit(write):
    assert bulawa.load(write("a.csv", CLEAN)).title == "Potyczka"
    [fault] = checking.check([write("b.csv", "Nazwa,Typ\nA,B\n")], {})
    assert fault.code == "unknown-game"


@pytest.mark.parametrize("base", ["potyczka", '"a.csv"'])
def test_scenarios_beside_a_sheet_are_run(base, write, run):
    write("a.csv", CLEAN)
    steps = 'given create "Łucznicy" in front of ann as troop\n  then strength of troop is 2'
    write("a.scenarios.rules", f'scenarios of {base}\nseats ann, bob\nscenario "s":\n  {steps}\n')
    assert "1 passed" in run("test", "potyczka", "--with", "a.csv")


def stretched():
    book = openpyxl.Workbook()
    for row in range(1, 200):
        book.active.cell(row, 16_000).number_format = "0.0"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def inflated():
    data = io.BytesIO(workbook(A=[["Nazwa"]]))
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 13_000_000)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.csv", lambda: CLEAN + "x" * 2_000_000, "too-large"),
        ("a.csv", lambda: CLEAN + "a,b\n" * 20_000, "too-large"),
        ("a.csv", lambda: CLEAN + "a," * 300, "too-large"),
        ("a.csv", lambda: CLEAN + "x" * 20_000, "too-large"),
        ("a.csv", lambda: "x" * 200_000, "too-large"),
        ("a.csv", lambda: CLEAN + "Nazwa,Typ\nTyp,Nazwa\n" * 250, "too-large"),
        ("a.xlsx", inflated, "too-large"),
        ("a.xlsx", stretched, "too-large"),
        ("a.xlsx", lambda: workbook(A=[["Nazwa"]])[:900], "unreadable"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "unreadable"),
        ("a.ods", lambda: b"PK\x03\x04", "unreadable"),
        ("~$a.xlsx", lambda: b"\x05Marek", "unreadable"),
        ("a.csv", lambda: b"", "missing-column"),
    ],
)
def test_a_file_that_cannot_be_a_sheet_is_refused(name, content, code, write):
    assert [each[1] for each in found(write(name, content()))] == [code]


def test_a_sheet_that_excel_holds(write, run, monkeypatch):
    write("a.csv", CLEAN)

    def locked(path):
        if path.suffix == ".csv":
            raise PermissionError(13, "Permission denied")
        return path.open("rb")

    monkeypatch.setattr("bulawa.library.open_shared", locked)
    assert "open in Excel" in run("check", "potyczka", "--with", "a.csv", status=2)


def test_a_misspelt_line_of_a_sheet_block_is_an_error(write):
    write("a.rules", 'expansion "A" of potyczka\nsheet en:\n  migth: "Power"\n')
    assert found("a.rules") == [("error", "unknown-name", 3, 3)]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(CLEAN)),
            st.text('",;\n\r\t\\#0x-é🔴\0\x1c', max_size=3) | st.text(max_size=3),
        ),
        max_size=4,
    )
)
def test_any_damage_gives_diagnostics_that_lie_in_the_sheet(write, damage):
    text = CLEAN
    for position, letters in damage:
        text = text[:position] + letters + text[position + 1 :]
    for each in checking.check(["potyczka", write("a.csv", text)], {}):
        assert each.file == "a.csv"
        assert each.line <= len(text.splitlines()) + 1


def test_the_samples_give_the_numbers_in_their_cells(cards_of):
    armies = cards_of(EXAMPLES / "legnica.csv")
    assert sum(card["copies"] for card in armies["Śląsk"].values()) == 43
    assert armies["Śląsk"]["Henryk II Pobożny"].items() >= {"maces": 6, "draw": 3}.items()
    assert armies["Mongołowie"]["Keszik"].items() >= {"swords": 5, "cost": 4}.items()
    ravens = cards_of(EXAMPLES / "kruki.csv")["Krucza Straż"]
    assert ravens["Żelazny Kruk"].items() >= {"red": 3, "purple": 2, "limit": 1, "size": 2}.items()
    assert ravens["Mistrz Kruków"].items() >= {"red": 2, "blue": 1, "toughness": 6}.items()
    assert ravens["Danina"].items() >= {"kind": "Event", "letter": 1, "copies": 2}.items()


@pytest.mark.parametrize("sheet", ["legnica", "kruki"])
def test_each_text_of_the_samples_has_a_scenario_that_passes(sheet):
    path = EXAMPLES / f"{sheet}.csv"
    results, problems = checking.test([path], {})
    assert (problems, [each for each in results if not each.ok]) == ([], [])
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter=";" if sheet == "kruki" else ",")
        names = [row["Nazwa"] for row in rows if row["Tekst"]]
    assert [x for x in names if not any(each.name.startswith(x) for each in results)] == []


def test_a_word_that_is_not_understood_is_marked_in_its_cell(write, run):
    text = (EXAMPLES / "legnica.csv").read_text(encoding="utf-8")
    write("a.csv", text.replace("starcie, dobierz 1", "starcie, ugotuj 1"))
    lines = run("check", "grunwald", "--with", "a.csv", status=1).split("\n")
    assert lines[0].startswith("a.csv:3:9: error[")
    assert lines[1].startswith("I3 (Tekst) | Jeśli przegrasz")
    assert lines[2].index("^") == lines[1].index("ugotuj")


def test_a_game_with_a_sheet_replays_once_the_sheet_is_gone(write, run):
    write("a.csv", (EXAMPLES / "legnica.csv").read_bytes())
    seats = ["--army", "Śląsk", "--army", "Mongołowie", "--seat", "random", "--seat", "random"]
    flags = ["--seed", 1, "--record", "game.json", "--format", "json"]
    played = json.loads(run("play", "grunwald", "--with", "a.csv", *seats, *flags))
    Path("a.csv").unlink()
    replayed = json.loads(run("replay", "game.json", "--format", "json"))
    assert replayed["decisions"] == played["decisions"] > 0
