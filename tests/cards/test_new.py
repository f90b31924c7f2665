"""`new`, and `check --watch`."""

from pathlib import Path

import pytest

import bulawa
from bulawa import watching


@pytest.mark.parametrize(
    ("game", "language"),
    [
        ("grunwald", "en"),
        ("grunwald", "pl"),
        ("warhammer", "en"),
        ("warhammer", "pl"),
        ("kuhn", "en"),
        ("tic_tac_toe", "pl"),
    ],
)
def test_a_new_expansion_works(game, language, run):
    said = run("new", "expansion", "Moja armia", "--of", game, "--lang", language)
    army = ' --army "Moja armia"' if game in ("grunwald", "warhammer") else ""
    assert said.endswith(f'bulawa play "Moja armia.rules"{army}\n')
    output = run("test", "Moja armia.rules", "--lang", "en")
    assert output == "1 passed, 0 failed.\n"
    run("fmt", "--check", "Moja armia.rules")


def test_an_expansion_of_any_game_with_armies_has_one(write, run):
    game = Path("potyczka.rules").read_text(encoding="utf-8")
    write(
        "potyczka.rules",
        game.replace("  the game is drawn", "  each player: one of wait\naction wait: gain 1 gold"),
    )
    run("new", "expansion", "nowa", "--of", "potyczka.rules")
    assert bulawa.load("nowa.rules").armies == ["Stara Gwardia", "nowa"]
    assert run("test", "nowa.rules") == "1 passed, 0 failed.\n"


@pytest.mark.parametrize("language", ["en", "pl"])
def test_a_new_game_plays_to_its_end(language, run):
    run("new", "game", "lewy", "--lang", language)
    assert run("test", "lewy.rules", "--lang", "en") == "1 passed, 0 failed.\n"
    state = bulawa.load("lewy.rules").start(seed=1)
    for _ in range(10):
        state.play(state.moves()[0])
    assert state.is_over


@pytest.mark.parametrize(("game", "name"), [("grunwald", "moi.csv"), ("warhammer", "moi.xlsx")])
def test_a_new_sheet_is_an_army(game, name, run):
    said = run("new", "sheet", name, "--of", game, "--lang", "pl")
    assert said.endswith(f"bulawa play {game} --with {name} --army moi\n")
    loaded = bulawa.load(game, [name])
    assert (loaded.armies[-1], loaded.warnings) == ("moi", ())


@pytest.mark.parametrize("name", ["potyczka", "grunwald", "a:b", "con", "", "no/such/folder"])
def test_a_name_that_would_do_harm_is_refused(name, run, folder):
    before = Path("potyczka.rules").read_bytes()
    run("new", "game", name, status=2)
    assert [each.read_bytes() for each in folder.iterdir()] == [before]


def test_watching_checks_again_after_each_save(write, run, monkeypatch):
    header = "Typ,Nazwa,Siła,Koszt\n"
    saves = [header + "Oddział,A,X,1\n", None, header + "Oddział,A,12,1\n", None]

    def sleep(_seconds):
        if not saves:
            raise KeyboardInterrupt
        if text := saves.pop(0):
            write("a.csv", text)

    monkeypatch.setattr(watching.time, "sleep", sleep)
    reports = run("check", "potyczka", "--with", "a.csv", "--watch").split("Ctrl-C stops.")
    assert len(reports) == 4
    assert "there is no file a.csv" in reports[0]
    assert "X is not a whole number" in reports[1]
    assert "No mistakes found." in reports[2]
