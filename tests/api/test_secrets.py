"""The view, the information, and the terminal keep the same secrets."""

import io
import random

import pytest
from rich.console import Console

from bulawa import inside
from bulawa.terminal.display import Display
from bulawa.terminal.scene import Scene, Style, eye_of
from bulawa.terminal.story import Story
from interpreter import log
from interpreter.native.engine import Native
from tests.native import lockstep

# Seat 1 has a wagon, and draws a Coin or a Gem, whose backs differ, where nobody sees even that.
TABLE = """
kind Coin
kind Gem
kind Wagon
cards:
  Coin "Penny"
  Gem "Ruby"
the table has:
  zone bag: deck, starts with Coin and Gem, backs seen by nobody
  zone road
  latest: piece
each player has:
  zone yard
  zone vault: seen by owner, backs seen by owner
  zone hand: seen by owner
each Wagon has:
  zone load: seen by nobody, backs seen by owner
  zone cab: seen by owner
action wait: do nothing
secret action stow(card in your vault, depth from 1 to 2): move card to bag
play:
  as next of first_player:
    create Wagon in your yard as wagon
"""


@pytest.fixture
def both(written):
    """The games in which chance first gives the Penny and the Ruby, after seat 1 does the lines."""

    def play(lines, *moves):
        steps = "".join(f"    {line}\n" for line in lines.split("; "))
        game = written(TABLE + steps + "    repeat: first_player may wait")
        states = [game.start(explicit_chance=True) for _ in range(2)]
        for state, name in zip(states, ("Penny", "Ruby"), strict=True):
            state.play(f'"{name}"')
            for move in moves:
                state.play(move.replace("CARD", name))
        return states

    return play


def story(state, seat):
    scene, page = Scene(state, Style(inside.engine(state).program), eye_of(seat)), io.StringIO()
    lines = Story().told(scene, log.events(inside.position(state).log))
    Display(Console(file=page, width=100)).show(*lines)
    return page.getvalue()


def tells_apart(states, seat):
    """Whether the seat's view does, and whether its information does."""
    first, second = states
    return first.view(seat) != second.view(seat), first.information(seat) != second.information(
        seat
    )


def test_only_its_controller_sees_the_backs_in_a_pieces_zone(both):
    states = both("draw from bag to load of wagon")
    assert tells_apart(states, 1) == (True, True)
    assert tells_apart(states, 0) == (False, False)
    assert ["Gem" in story(states[1], seat) for seat in (0, 1)] == [False, True]


@pytest.mark.parametrize("zone", ["load", "cab"])
@pytest.mark.parametrize(
    "handover", ["opponent takes control of wagon", "move wagon to yard of opponent"]
)
def test_whoever_gets_a_piece_sees_into_it_from_then_on(both, zone, handover):
    states = both(f"draw from bag to your vault; move your vault to {zone} of wagon; {handover}")
    assert tells_apart(states, 0) == (True, True)
    [wagon] = next(x for x in states[1].view(0)["zones"] if x["name"] == "yard")["pieces"]
    [held] = next(each for each in wagon["zones"] if each["name"] == zone)["pieces"]
    assert (held["kind"], held["name"]) == ("Gem", "Ruby" if zone == "cab" else None)


def test_whoever_gets_a_piece_is_not_told_what_it_held_before(both):
    lines = "draw from bag to load of wagon; move load of wagon to your vault"
    states = both(lines + "; opponent takes control of wagon")
    assert tells_apart(states, 0) == (False, False)
    assert story(states[0], 0) == story(states[1], 0)


def test_whoever_takes_a_face_down_piece_remembers_its_face(written):
    game = written(
        'kind Card\ncards:\n  Card "A"\n  Card "B"\naction wait: do nothing\n'
        "the table has:\n  zone pack: deck, starts with Card\n  zone road\n"
        "play:\n  pick card in pack at random\n  move card face down to road\n"
        "  first_player takes control of card\n  repeat: first_player may wait"
    )
    states = [game.start(explicit_chance=True) for _ in range(2)]
    for state, name in zip(states, ('"A"', '"B"'), strict=True):
        state.play(name)
    assert [tells_apart(states, seat) for seat in (0, 1)] == [(True, True), (False, False)]


def test_a_piece_that_is_removed_where_no_back_is_seen_stays_unseen(both):
    states = both("draw from bag to your vault as card; remove card")
    assert tells_apart(states, 0) == (False, False)
    assert tells_apart(states, 1) == (False, True)


def test_a_secret_action_hides_its_piece_and_shows_its_number(both):
    lines = "draw from bag to your vault; one of stow"
    shallow, deep = (both(lines, f"stow CARD {depth}") for depth in (1, 2))
    assert tells_apart(deep, 0) == (False, False)
    assert story(deep[0], 0) == story(deep[1], 0)
    assert tells_apart([shallow[0], deep[0]], 0) == (False, True)
    assert "depth 2" in story(deep[0], 0)


def test_a_piece_that_is_named_does_not_show_a_back_that_is_unseen(both):
    states = both('draw from bag to your vault as card; set latest to card; say "It is {card}."')
    assert [each.view(0)["variables"]["latest"] for each in states] == ["piece"] * 2
    assert tells_apart(states, 0) == (False, False)
    assert story(states[0], 0) == story(states[1], 0)


SWAPS = """
action fill(wagon in your yard): draw from bag to load of wagon
action seat(wagon in your yard): draw from bag to cab of wagon
action hitch(wagon in your yard):
  create Wagon in your yard as trailer
  move wagon to cab of trailer
action lend(wagon in your yard): move wagon to yard of opponent
action yield(wagon in your yard): opponent takes control of wagon
action park(wagon in your yard): move wagon to road
action claim(wagon in road): move wagon to your yard
action empty(wagon in your yard): move [load of wagon, cab of wagon] to bag
"""


@pytest.fixture
def swaps(written):
    turns = "players take turns: one of wait, fill, seat, hitch, lend, yield, park, claim, empty"
    table = TABLE.replace("  Gem ", '  Coin "Groat"\n  Gem ')
    return written(f"{SWAPS}{table}  {turns}")


def test_a_seat_that_cannot_tell_games_apart_has_one_view_of_them(swaps):
    views, pairs = {}, 0
    for seed in range(300):
        state, chooser = swaps.start(seed), random.Random(seed % 60)
        for _ in range(10):
            state.play(chooser.choice(state.moves()))
            for seat in (0, 1):
                pairs += (key := state.information(seat)) in views
                assert views.setdefault(key, state.view(seat)) == state.view(seat)
        twin = state.resample(0, seed)
        assert (twin.view(0), twin.information(0)) == (state.view(0), state.information(0))
    assert pairs > 1000


def test_pieces_change_hands_alike_in_both_back_ends(swaps, tmp_path):
    twin = lockstep.Lockstep(Native(inside.engine_for(swaps).plan, tmp_path, lockstep.QUICK))
    for seed in range(10):
        assert lockstep.compare_game(twin, seed, most_decisions=60).decisions == 60
