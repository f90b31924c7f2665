"""`simulate`: who plays whom, what is counted, and what a fault or a wrong setting leads to."""

from pathlib import Path

import pytest

from bulawa import records
from bulawa.playtest import design
from interpreter.native.compiler import Unavailable

DUEL = Path(__file__).parent / "duel.rules"
JSON = ("--format", "json")
ALONE = ("--jobs", 1, *JSON)


def holds(estimate, value):
    return estimate["low"] <= value <= estimate["high"]


def expansion(name, cards, army="New"):
    lines = "".join(f"  {line}\n" for line in cards)
    Path("duel.rules").write_bytes(DUEL.read_bytes())
    Path(name).write_text(f'expansion "E" of duel\narmy "{army}":\n{lines}', encoding="utf-8")
    return name


def test_random_tic_tac_toe_has_its_known_odds(run):
    result = run("simulate", "tic_tac_toe", "--seat", "random", "--games", 40_000, *ALONE).json
    assert sum(result["wins"]) + result["draws"] == result["games"] == 40_000
    assert result["wins"][0] / 40_000 == pytest.approx(737 / 1260, abs=0.01)
    assert result["draws"] / 40_000 == pytest.approx(160 / 1260, abs=0.01)
    assert holds(result["first_to_move"]["estimate"], (737 + 160 / 2) / 1260)
    assert [each["code"] for each in result["findings"]] == ["first-move"]


def test_a_pairing_and_each_card_have_the_figures_worked_out_by_hand(run):
    result = run("simulate", DUEL, "--army", "Plain", "--cards", "--games", 6000, *ALONE).json
    # Of Plain's six hands, three have the Four and win, and two have the Three and draw.
    ((plain, rival),) = (each["sides"] for each in result["pairings"])
    assert holds(plain["estimate"], 4 / 6) and holds(rival["estimate"], 2 / 6)
    assert plain["estimate"]["high"] - plain["estimate"]["low"] < 0.04
    cards = {each["name"]: each for each in result["cards"] if each["army"] == "Plain"}
    # Without the Four, one of its hands draws and two lose. Without the Three, two draws are lost.
    for name, worth, played in [("Four", 2.5, 3), ("Three", 1, 2), ("Two", 0, 1), ("One", 0, 0)]:
        counts = cards[name]["counts"]
        assert holds(cards[name]["worth"], worth / 6)
        assert counts["drawn"] / 6000 == pytest.approx(1 / 2, abs=0.03)
        assert counts["played"] / 6000 == pytest.approx(played / 6, abs=0.03)
        assert counts["stuck"] == counts["drawn"] - counts["played"]
    assert result["replays"] == 4 * 6000
    headlines = [each["headline"] for each in result["findings"]]
    assert 'The bots never played: "One" (Plain)' in headlines
    assert "Some cards of Plain show no worth" in headlines


def test_wins_follow_the_named_players_round_the_table(run):
    armies = ("--army", "Rival", "--army", "Plain", "--option", "favour=rival")
    result = run("simulate", DUEL, *armies, "--games", 50, *ALONE).json
    assert result["wins"] == [50, 0]
    assert [seat["estimate"]["value"] for seat in result["seats"]] == [0.5, 0.5]


def test_each_bot_leads_each_army_that_nobody_named(run):
    seats = ("--seat", "greedy", "--seat", "random")
    result = run("simulate", DUEL, *seats, "--games", 8, *ALONE).json
    assert [[side["name"] for side in each["sides"]] for each in result["pairings"]] == [
        ["Plain (greedy)", "Rival (random)"],
        ["Rival (greedy)", "Plain (random)"],
    ]


def test_an_expansion_meets_the_others_and_they_meet_each_other_on_request(run):
    game = expansion("new.rules", ['4 x Card "Pawn": power 3'])
    few = ("--games", 12, "--cards", "--engine", "interpreter")

    def played(*more):
        result = run("simulate", game, *few, *more, *ALONE).json
        pairings = [" ".join(side["name"] for side in each["sides"]) for each in result["pairings"]]
        return pairings, {each["army"] for each in result["cards"] if each["worth"]}

    assert played() == (["Plain New", "Rival New"], {"New"})
    everyone = ["Plain Rival", "Plain New", "Rival New"]
    assert played("--all-pairings") == (everyone, {"Plain", "Rival", "New"})
    assert "New against Plain" in run("simulate", game, *few, "--jobs", 1).stdout


@pytest.mark.parametrize(
    ("games", "tone", "words"),
    [(4, "note", "too few games"), (60, "note", "not ruled out"), (2000, "fine", "")],
)
def test_a_game_is_called_fair_only_when_a_problem_is_ruled_out(run, games, tone, words):
    mirror = ("--army", "Plain", "--army", "Plain", "--seat", "random")
    found = run("simulate", DUEL, *mirror, "--games", games, *ALONE).json["findings"]
    said = {each["code"]: (each["tone"], words in each["headline"]) for each in found}
    assert said["no-imbalance"] == said["no-first-move"] == (tone, True)


@pytest.mark.parametrize("players", [3, 4])
def test_more_players_share_the_wins(run, players):
    armies = ("--army", "Rival") * players
    result = run("simulate", DUEL, *armies, "--games", 12, "--engine", "interpreter", *ALONE).json
    assert (result["wins"], result["draws"]) == ([0] * players, 12)
    shares = [side["estimate"]["value"] for side in result["pairings"][0]["sides"]]
    assert shares == pytest.approx([1 / players] * players)


@pytest.mark.parametrize(("game", "games"), [(DUEL, 60), ("hearts", 8), ("warhammer", 2)])
def test_both_engines_give_the_same_report(run, game, games):
    cards = ("--cards", "--seat", "random", "--games", games)
    if game == "warhammer":
        cards += ("--army", "Zakon Popiołu", "--army", "Zakon Popiołu")
    reports = [
        run("simulate", game, *cards, "--engine", engine, *ALONE).json
        for engine in ("native", "interpreter")
    ]
    assert [(each.pop("engine"), each.pop("seconds") > 0) for each in reports] == [
        ("native", True),
        ("interpreter", True),
    ]
    assert reports[0] == reports[1]
    assert any(card["counts"]["drawn"] for card in reports[0]["cards"])


def test_a_card_is_played_by_coming_into_play_or_else_by_being_spent(run):
    Path("market.rules").write_text(
        """language 1
game "Market" for 2 players
kind Beast
kind Coin
cards for each player:
  Beast "Summoned"
  Beast "Sold"
  Coin "Paid"
each player has:
  zone hand: seen by owner, starts with Beast and Coin
  zone pen: holds Beast, in play
  zone bin
play:
  each player: one of trade
  the game is drawn
action trade(coin in your hand, beast in your hand):
  needs name of beast is "Sold"
  move coin to your bin
  move beast to your bin
  create "Summoned" in your pen
""",
        encoding="utf-8",
    )
    for engine in ("native", "interpreter"):
        result = run(
            "simulate", "market.rules", "--cards", "--games", 2, "--engine", engine, *ALONE
        )
        played = {each["name"]: each["counts"]["times_played"] for each in result.json["cards"]}
        assert played == {"Summoned": 2, "Sold": 0, "Paid": 2}


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_a_text_has_worked_only_if_it_did_something(run, engine):
    cards = """Card "Acts": power 1
  after lay(this): draw from your deck to your hand
Card "Boosts": power 1
  after lay(this):
    until end of turn: add 1 to might(this)
    draw from your deck to your hand if might(this) is 9
Card "Waits": power 1
  set might(this) to 2
  after lay(this):
    if power of this is 9: draw from your deck to your hand
Card "Promises": power 1
  after lay(this):
    until end of turn: add 1 to might(this) if power of this is 9
Card "Repeats": power 1
  keep might(this) at least 1"""
    game = expansion("texts.rules", cards.splitlines())
    more = ("--seat", "random", "--games", 40, "--engine", engine)
    result = run("simulate", game, "--cards", *more, *ALONE).json
    counts = {each["name"]: each["counts"] for each in result["cards"] if each["army"] == "New"}
    assert all(each["played"] for each in counts.values())
    worked = {name: each["fired"] / each["played"] for name, each in counts.items()}
    assert worked == {"Acts": 1, "Boosts": 1, "Waits": 0, "Promises": 0, "Repeats": 0}


def test_an_option_is_compared_on_the_same_seeds(run):
    result = run("simulate", DUEL, "--vary", "favour", "--games", 600, *ALONE).json
    (comparison,) = result["comparisons"]
    plain, rival = comparison["shifts"]
    assert comparison["option"] == ["favour", "rival"]
    assert (plain["there"], rival["there"]) == (0, 1)
    assert holds(rival["change"], 4 / 6) and holds(comparison["draws"], -2 / 6)
    assert ("option-shift", "favour=rival") in [
        (f["code"], f["subject"]) for f in result["findings"]
    ]


def test_before_and_after_tells_the_change_and_the_cards_that_made_it(run):
    old = expansion("old.rules", ['4 x Card "Pawn": power 3'])
    new = expansion("new.rules", ['4 x Card "Pawn": power 5'])
    armies = ("--army", "New", "--army", "Rival", "--games", 100, "--engine", "interpreter")
    result = run("simulate", new, "--before", old, *armies, *ALONE).json
    (finding,) = (each for each in result["findings"] if each["code"] == "version-shift")
    assert finding["detail"].startswith("New goes from 50.0% to 100.0% of the wins: +50.0 points")
    (change,) = result["changes"]
    assert "power 3" in change["before"] and "power 5" in change["after"]
    same = run("simulate", new, "--before", new, *armies, *ALONE).json
    assert "version-no-shift" in [each["code"] for each in same["findings"]]
    other = expansion("other.rules", ['4 x Card "Pawn": power 5'], army="Renamed")
    assert "names differ" in run("simulate", new, "--before", other, *armies).stderr


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_a_fault_is_told_with_its_seed_and_record_and_the_run_goes_on(run, engine):
    cards = [
        '3 x Card "Pawn": power 1',
        'Card "Bomb": power 2',
        "  add 1 / cost of this to might(this)",
    ]
    game = expansion("bomb.rules", cards)
    result = run("simulate", game, "--seat", "random", "--games", 200, "--engine", engine, *ALONE)
    report = result.json
    (fault,) = report["faults"]
    assert (result.exit_code, fault["code"], fault["line"]) == (1, "division-by-zero", 5)
    assert 25 < fault["games"] < 75
    assert sum(report["wins"]) + report["draws"] + fault["games"] == report["games"] == 200
    record = records.read(fault["record"])
    assert (record.seed, records.replay(record).fault.line) == (fault["seed"], 5)


def test_with_no_compiler_auto_falls_back_and_native_fails(run, monkeypatch):
    def no_compiler(_engine):
        raise Unavailable("there is no C compiler")

    monkeypatch.setattr(design, "native_for", no_compiler)
    result = run("simulate", DUEL, "--games", 4, *ALONE)
    assert (result.json["engine"], result.stderr) == ("interpreter", "there is no C compiler\n")
    result = run("simulate", DUEL, "--games", 4, "--engine", "native", *ALONE)
    assert result.exit_code == 2 and "no C compiler" in result.stderr
    assert result.json == {"error": "there is no C compiler", "diagnostics": []}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--players", 5], "is for 2, 3 or 4 players, not 5"),
        (["--players", 2, *["--seat", "random"] * 3], "3 seats are named, for 2"),
        (["--army", "Plian"], "Plain"),
        (["--army", "Plain", "--all-pairings"], "leave out --army"),
        (["--seat", "human"], "only bots"),
        (["--vary", "favor"], "try: favour"),
        (["--vary", "favour=all"], "nobody"),
        (["--before", "missing.rules"], "missing.rules"),
        (["--report", "cards.csv"], "must end in .html"),
        (["--report", "nowhere/report.html"], "folder does not exist"),
        (["--report", "mine.html"], "is not a report"),
    ],
)
def test_wrong_settings_are_refused_before_play(run, arguments, words):
    Path("mine.html").write_text("my page")
    result = run("simulate", DUEL, *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr
    assert Path("mine.html").read_text() == "my page"
