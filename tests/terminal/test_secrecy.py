import io
import random

import pytest
from rich.console import Console

import bulawa
from bulawa import records
from bulawa.terminal import reading
from bulawa.terminal.display import Display
from bulawa.terminal.menu import Menu
from bulawa.terminal.reasons import Reasons
from bulawa.terminal.scene import Scene, Style, eye_of
from bulawa.terminal.story import Story
from bulawa.terminal.table import Tabletop
from bulawa.terminal.workings import Workings
from interpreter import log

PEOPLE = "--seat human --seat human --seed 1"
RED, BLUE = ("Banner", "Scout", "Giant", "Comet", "Raven"), ("Warden", "Eclipse", "Owl")


def all_that_is_shown(state, seat, since):
    program = state._engine.program
    scene, page = Scene(state, Style(program), eye_of(seat)), io.StringIO()
    display = Display(Console(file=page, width=100, height=50))
    display.show(*Story().told(scene, log.events(state._s.log)[since:]))
    display.show(*Tabletop(scene, (), display.size).drawn(), *Workings(scene).answer(""))
    for zone in program.zones:
        display.show(*(reading.read(scene, zone.name) if zone.faces.value != "all" else ()))
    if state.to_move == seat:
        display.show(*Menu(scene, scene.s.moves).drawn(100, set()), *Reasons(scene).answer("", []))
    return page.getvalue()


@pytest.mark.parametrize("name", ["grunwald", "warhammer", "kuhn", "leduc", "goofspiel", "hearts"])
def test_nothing_on_the_screen_depends_on_unseen_faces(name):
    state, chooser, since = bulawa.load(name).start(2), random.Random(2), 0
    while not state.is_over and state.decisions < 100:
        if state.decisions % 9 == 1:
            seat = chooser.choice([state.to_move, 0])
            other = state.resample(seat, state.decisions)
            assert all_that_is_shown(other, seat, since) == all_that_is_shown(state, seat, since)
            since = len(log.events(state._s.log))
        state.play(chooser.choice(state.moves()))
    assert since > 0


def test_two_people_never_see_each_others_hands(run):
    lines = ("consult", "log", "consult", "log", "explain", "Lancer left", "why", "show hand")
    output = run(f"play duel.rules {PEOPLE}", *lines).stdout
    _, *turns = output.split("Pass the keyboard to ")
    assert [each.partition(",")[0] for each in turns] == ["Red", "Blue", "Red", "Blue"]
    for turn in turns:
        own, others = (RED, BLUE) if turn.startswith("Red") else (BLUE, RED)
        assert own[0] in turn
        assert not [card for card in others if card in turn]
        # The screen is emptied before the keyboard changes hands, and at the end.
        assert "\n" * 50 in turn


def test_the_keyboard_changes_hands_whether_or_not_there_is_an_answer(run, expansion):
    seen = []
    for card in ('Trick "Feint"', 'Omen "Crow"'):
        extra = expansion(f'army "Green":\n  Unit "Imp": might 1, cost 1\n  {card}\n')
        output = run(f"play {extra} --army Red --army Green {PEOPLE}", "Lancer left").stdout
        seen.append(output.partition("> Lancer left")[2].partition("press Enter")[0])
    assert seen[0] == seen[1]
    assert "Pass the keyboard to Green" in seen[0]


def test_a_shown_unfinished_record_keeps_its_secrets(run):
    run(f"play duel.rules {PEOPLE} --record both.json", "consult", "consult")
    run("play duel.rules --seat random --seat human --seed 3 --record one.json")
    assert not [card for card in RED + BLUE if card in run("replay both.json --tables").stdout]
    assert "Giant" in run("replay both.json --reveal").stdout
    own = run("replay one.json").stdout
    assert "Warden" in own and "Giant" not in own


def test_undo_does_not_show_whether_another_could_have_answered(run, expansion):
    extra = expansion('army "Green":\n  Unit "Imp": might 1, cost 1\n  Trick "Feint"\n')
    lines = ("Lancer left", "decline", "pass", "undo", "Scout right")
    run(f"play {extra} --army Red --army Green {PEOPLE}", *lines)
    assert records.read("duel-1.json").steps == ('player_1: deploy "Scout" right',)
