"""What a seat has seen stays true in a resampled state, and nothing else does."""

import random
from collections import Counter

import pytest

TABLE = """
kind Card
cards:
  Card "A"
  Card "B"
  Card "C"
  Card "D"
  Card "E"
  Card "F"
the table has:
  zone pack: deck, starts with Card
  zone pile: seen by nobody
  zone board
each player has:
  zone hand: seen by owner
  zone den
action wait: do nothing
action lay(card in your hand): move card to board
secret action hide(card in your hand): move card face down to your den
play:
  as next of first_player:
"""
END = "\n    repeat: first_player may wait"


@pytest.fixture
def played(written):
    """Seat 1 does the lines; then seat 0 is asked."""

    def play(lines, *steps, table=TABLE, players=2):
        text = table + "\n".join("    " + line for line in lines.split("; ")) + END
        state = written(text, players).start(explicit_chance=True)
        for step in steps:
            state.play(step if " " in step else f'"{step}"')
        assert state.to_move == 0
        return state

    return play


def names(state, zone, seat=1):
    piles = (each for each in state.view(seat)["zones"] if each["name"] == zone)
    pile = next(each for each in piles if each["player"] in (seat, None))
    return "".join(sorted(each["name"] for each in pile["pieces"]))


def samples(state, count=50, seat=0):
    twins = [state.resample(seat, seed) for seed in range(count)]
    assert {each.information(seat) for each in twins} == {state.information(seat)}
    assert all(each.view(seat) == state.view(seat) for each in twins)
    return twins


def hands(state):
    return {names(each, "hand") for each in samples(state)}


def test_an_unseen_hand_is_dealt_evenly(played):
    state = played("draw from pack to board; draw from pack to your hand", "A", "B")
    counts = Counter(names(each, "hand") for each in samples(state, 500))
    assert sorted(counts) == list("BCDEF")
    assert all(70 < count < 130 for count in counts.values())


@pytest.mark.parametrize("look", ["reveal your hand", "first_player looks at your hand"])
def test_a_shown_hand_stays_and_a_later_draw_does_not(played, look):
    state = played(f"draw 2 from pack to your hand; {look}; draw from pack to your hand", *"ABC")
    assert hands(state) == {"ABC", "ABD", "ABE", "ABF"}


def test_a_shown_hand_stays_after_a_card_is_played_from_it(played):
    state = played("draw 3 from pack to your hand; reveal your hand; one of lay", *"ABC", "lay B")
    assert hands(state) == {"AC"}


def test_a_card_hidden_from_a_shown_hand_is_one_of_those_shown(played):
    lines = "draw 3 from pack to your hand; reveal your hand; one of hide"
    state = played(lines, *"ABC", "hide B")
    found = {(names(each, "hand"), names(each, "den")) for each in samples(state)}
    assert found == {("AB", "C"), ("AC", "B"), ("BC", "A")}
    other = played(lines, *"ABC", "hide C")
    assert (other.view(0), other.information(0)) == (state.view(0), state.information(0))
    assert other.information(1) != state.information(1)


def test_a_card_seen_going_into_a_hand_stays_there(played):
    lines = "draw from pack to board; move board to your hand; draw 2 from pack to your hand"
    assert hands(played(lines + "; one of lay", *"ABC", "lay B")) == {"AC", "AD", "AE", "AF"}


def test_a_card_seen_going_into_a_face_down_pile_is_in_no_hand(played):
    state = played(
        "draw from pack to board; move board to pile; draw from pack to your hand", *"AB"
    )
    assert hands(state) == set("BCDEF")


@pytest.mark.parametrize(
    ("then", "expected"),
    [("do nothing", set("A")), ("shuffle pack", set("ABCDEF"))],
)
def test_a_card_put_on_top_is_drawn_next_unless_the_deck_is_shuffled(played, then, expected):
    lines = f"draw from pack to board; move board to top of pack; {then}; first_player may wait"
    state = played(lines + "; draw from pack to your hand", "A")
    drawn = set()
    for twin in samples(state):
        twin.play("wait")
        drawn |= {str(move).strip('"') for move, _ in twin.outcomes()} or {names(twin, "hand")}
    assert drawn == expected


def test_a_card_put_at_the_bottom_is_not_drawn(played):
    lines = "draw from pack to board; move board to bottom of pack; draw from pack to your hand"
    assert hands(played(lines, *"AB")) == set("BCDEF")


def test_a_deck_rebuilt_from_seen_cards_tells_what_the_hand_had(played):
    lines = (
        "draw 2 from pack to your hand; draw 4 from pack to board; move board to pack; "
        "shuffle pack; draw from pack to your hand"
    )
    assert hands(played(lines, *"ABCDE", "C")) == {"ABC", "ABD", "ABE", "ABF"}


def test_a_look_at_a_deck_does_not_show_what_is_drawn_from_it(played):
    lines = "first_player looks at pack; draw from pack to your hand"
    first, second = played(lines, "A"), played(lines, "B")
    assert (first.view(0), first.information(0)) == (second.view(0), second.information(0))
    assert hands(first) == set("ABCDEF")


def test_a_look_by_one_player_tells_a_third_nothing(played):
    lines = "draw from pack to your hand; next of you looks at your hand"
    state = played(lines, "A", players=3)
    assert hands(state) == set("ABCDEF")
    assert {names(each, "hand") for each in samples(state, seat=2)} == {"A"}


def test_playing_a_copy_of_a_known_card_does_not_tell_which_copy(played):
    """The hand is a seen A and an unseen card. After A is played, the other could be anything."""
    table = TABLE.replace('Card "A"', '2 x Card "A"')
    lines = (
        "draw from pack to your hand; draw from pack to board; move board to your hand; one of lay"
    )
    twin, other = (played(lines, first, "A", "lay A", table=table) for first in "AB")
    assert twin.information(0) == other.information(0)
    assert hands(twin) == set("ABCDEF")
    for one, two in zip(samples(twin), samples(other), strict=True):
        assert (one.view(1), one.information(1)) == (two.view(1), two.information(1))


def test_whoever_is_asked_still_has_a_move(written):
    lines = '    draw from pack to your hand\n    choose card in your hand where card is "C"'
    state = written(TABLE + lines + END).start(explicit_chance=True)
    state.play('"C"')
    assert {str(*each.moves()) for each in samples(state, 5)} == {'choose "C"'}


def test_a_secret_commander_is_drawn_again(load):
    state = load("grunwald").start(seed=1)
    leader = state.to_move
    state.play(state.moves()[0])
    twins = samples(state, 30, seat=1 - leader)
    assert len({names(each, "command", leader) for each in twins}) > 3
    assert all(each.moves() == state.moves() for each in twins)


@pytest.mark.parametrize("name", ["kuhn", "leduc", "goofspiel"])
@pytest.mark.parametrize("seat", [0, 1])
def test_resampling_gives_exactly_the_histories_that_a_seat_cannot_tell_apart(load, name, seat):
    game = load(name, cards=4) if name == "goofspiel" else load(name)
    pending, alike = [game.start(explicit_chance=True)], {}
    while pending:
        state = pending.pop()
        alike.setdefault(state.information(seat), []).append(state)
        for move in state.moves() or [each for each, _ in state.outcomes()]:
            pending.append(state.copy())
            pending[-1].play(move)
    for group in list(alike.values())[:: len(alike) // 8 + 1]:
        real = {each.information(1 - seat) for each in group}
        twins = (group[0].resample(seat, seed) for seed in range(10 * len(group)))
        assert {each.information(1 - seat) for each in twins} == real


def test_a_player_who_did_not_follow_suit_is_dealt_none_of_it(load):
    state, generator, played, voids = load("hearts").start(seed=2), random.Random(1), [], set()
    for _ in range(40):
        move = generator.choice(state.moves())
        played.append(str(move).split()[-1].strip('"'))
        if played[-1] != (led := played[(len(played) - 1) // 4 * 4]):
            voids.add((state.to_move, led))
        state.play(move)
    assert len({seat for seat, _ in voids} - {0}) > 1
    twins = samples(state, 10)
    assert not any(suit in names(each, "hand", seat) for each in twins for seat, suit in voids)
    assert len({names(each, "hand") for each in twins}) > 1


def test_an_ambush_is_drawn_again(load):
    generator = random.Random(1)
    for seed in range(50):
        state = load("grunwald").start(seed)
        while not state.is_over:
            state.play(generator.choice(state.moves()))
            for at, pile in enumerate(state.view(0)["zones"]):
                if pile["name"] == "line" and None in [each["name"] for each in pile["pieces"]]:
                    piles = (twin.view(1)["zones"][at] for twin in samples(state, 12))
                    assert len({each["pieces"][0]["name"] for each in piles}) > 2
                    return
    pytest.fail("no ambush was laid")


SLEIGHTS = """
kind Card
kind Gem
cards:
  2 x Card "A"
  Card "B"
  Card "C"
  Gem "G"
the table has:
  zone pack: deck, starts with Card and Gem
  zone board
each player has:
  zone hand: seen by owner
  zone den
action take: draw from pack to your hand
action lay(card in your hand): move card to board
secret action hide(card in your hand): move card face down to your den
secret action stack(card in your hand): move card to top of pack
action show: reveal your hand
action flash:
  pick card in your hand at random
  reveal card
action collect:
  move board to your hand
  move your den to your hand
action recycle:
  move board to pack
  shuffle pack
action wait: do nothing
play:
  as next of first_player:
    draw 2 from pack to your hand
    repeat 3 times: one of take, lay, hide, stack, show, flash, collect, recycle
  first_player may wait
  the game is drawn
"""


def test_histories_that_look_alike_to_a_seat_resample_alike(written):
    """With copies of a card, two backs, and every way to show, hide and mix them."""
    game, generator, alike = written(SLEIGHTS), random.Random(1), {}
    for _ in range(1500):
        state = game.start(explicit_chance=True)
        while state.to_move != 0:
            state.play(generator.choice(state.moves() or [each for each, _ in state.outcomes()]))
        alike.setdefault(state.information(0), {})[state.information(1)] = state
    pairs = [list(group.values())[:2] for group in alike.values() if len(group) > 1]
    assert len(pairs) > 100
    for first, second in pairs:
        assert first.view(0) == second.view(0)
        one, two = first.resample(0, 5), second.resample(0, 5)
        assert (one.view(0), one.information(0)) == (first.view(0), first.information(0))
        assert (one.view(1), one.information(1)) == (two.view(1), two.information(1))
