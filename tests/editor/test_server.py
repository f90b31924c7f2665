"""`bulawa lsp`, as an editor uses it."""

import random
import re
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from bulawa import checking
from bulawa.library import GAMES
from tests.editor.client import Editor, edited, marked

HEADING = 'expansion "Próba" of grunwald\n'
GAME = """language 1
game "Żetony" for 2 players
include "parts/cards.rules"
kind Card: power
each player has:
  ## Coins buy cards.
  coins: number
## How hard a card hits.
rule might(card) = power of card
play:
  the game is drawn
"""


@pytest.fixture(scope="module")
def started():
    editor = Editor("--stdio")
    yield editor
    assert editor.quit() == (0, "")


@pytest.fixture
def editor(started):
    yield started
    started.close_files()
    assert started.complaints == []


@pytest.fixture
def typed(editor, tmp_path):
    """Types an expansion of Grunwald that is not on the disk."""
    return lambda text: editor.type(tmp_path / "próba 1.rules", HEADING + text)


@pytest.fixture
def game(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "cards.rules").write_text('Card "Ace": power 1\n', encoding="utf-8")
    (tmp_path / "game.rules").write_text(GAME, encoding="utf-8")
    return tmp_path / "game.rules"


def text_at(location):
    return marked(Path(to_fs_path(location.uri)).read_text(encoding="utf-8"), location.range)


def plain(hover):
    return re.sub(r"\\(.)", r"\1", hover.contents.value)


# Diagnostics


@pytest.mark.parametrize(
    ("name", "line_end"),
    [("🏹 Łucznicy 🐎🐎", "\r\n"), ("Z\u0307o\u0301łwie", "\n"), ("a\u200b\u00ad\u00a0b", "\r")],
    ids=["emoji", "decomposed", "invisible"],
)
def test_a_mistake_is_marked_and_mended_at_its_own_letters(editor, tmp_path, name, line_end):
    text = f'\ufeff{HEADING}# \f\u2028# \nUnit "{name}": swords 1, cost 1, PIECH‸TA\n'
    editor.type(tmp_path / "a.rules", text.replace("\n", line_end))
    (found,) = editor.diagnostics()
    assert (found.code, found.severity) == ("unknown-keyword", lsp.DiagnosticSeverity.Error)
    assert marked(editor.text, found.range) == "PIECHTA"
    (fix,) = editor.fixes()
    mended = edited(editor.text, *fix.edit.changes[editor.uri])
    assert mended == editor.text.replace("PIECHTA", "PIECHOTA")
    assert editor.type(tmp_path / "a.rules", mended).diagnostics() == []


def test_the_diagnostics_are_those_of_check(typed, tmp_path):
    text = 'Unit "A": swords 1\nadd 1 to strenght of any unit\nrule x = (1 +\naction wait: stop\n'
    found = typed(text).diagnostics()
    (tmp_path / "saved.rules").write_text(HEADING + text, encoding="utf-8")
    expected = checking.check([tmp_path / "saved.rules"], {})
    assert len(expected) >= 3
    assert [(e.code, e.range.start.line + 1, e.range.start.character + 1) for e in found] == [
        (each.code, each.line, each.column) for each in expected
    ]


def test_an_army_too_small_to_play_is_reported_when_typing_pauses(typed):
    editor = typed('army "Garstka":\n  4 x Unit "Czeladź obozowa"\n  Tactic "Bluf"\n')
    (found,) = editor.until(editor.uri, lambda sent: sent.diagnostics)
    assert (found.code, found.range.start.line) == ("unfit-army", 1)
    typed("").until(editor.uri, lambda sent: not sent.diagnostics)


def test_a_mistake_with_more_players_is_reported_when_typing_pauses(editor, tmp_path):
    text = 'language 1\ngame "G" for 2 to 3 players\nrule r = 6 / (3 - player_count)\nplay: stop\n'
    editor.type(tmp_path / "three.rules", text)
    (found,) = editor.until(editor.uri, lambda sent: sent.diagnostics)
    assert (found.code, found.range.start.line) == ("division-by-zero", 2)


def test_the_steps_of_a_scenario_are_checked(editor, tmp_path):
    text = 'scenarios of grunwald\nseats red, blue\nscenario "s":\n  then macs of red is 0\n'
    (found,) = editor.type(tmp_path / "a.scenarios.rules", text).diagnostics()
    assert marked(text, found.range) == "macs"


def test_an_included_file_is_checked_through_its_game(editor, game):
    cards = game.parent / "parts" / "cards.rules"
    assert editor.type(cards, 'Card "Ace": power 2\n').diagnostics() == []
    (found,) = editor.type(cards, 'Card "Ace": pwoer 2\n').diagnostics()
    assert found.code == "unknown-field"


def test_a_bundled_included_file_is_checked_through_its_game(editor):
    path = GAMES / "grunwald" / "named_cards.rules"
    text = path.read_text(encoding="utf-8") + "rule odd(unit) = sowrds of unit\n"
    assert [marked(text, e.range) for e in editor.type(path, text).diagnostics()] == ["sowrds"]


def test_an_unsaved_change_shows_in_the_files_that_build_on_it_until_it_is_closed(editor, game):
    extra = game.with_name("extra.rules")
    text = 'expansion "Extra" of game\nadd 1 to might of any card\n'
    assert editor.type(extra, text).diagnostics() == []
    editor.type(game, GAME.replace("might", "force"))
    (found,) = editor.until(extra.as_uri(), lambda sent: sent.diagnostics)
    assert marked(text, found.range) == "might"
    closing = lsp.DidCloseTextDocumentParams(editor.document)
    editor.notify(editor.client.text_document_did_close, closing)
    del editor.texts[game.as_uri()]
    editor.until(extra.as_uri(), lambda sent: not sent.diagnostics)


def test_a_mistake_in_a_file_that_is_not_open_follows_the_disk(editor, game):
    cards = game.parent / "parts" / "cards.rules"
    cards.write_bytes('Card "Żuraw": pwoer 1\n'.encode("windows-1250"))
    editor.type(game, GAME)
    (found,) = editor.until(cards.as_uri(), lambda sent: sent.diagnostics)
    assert found.range.start == lsp.Position(0, 14)
    cards.write_text('Card "Żuraw": power 1\n', encoding="utf-8")
    event = lsp.FileEvent(cards.as_uri(), lsp.FileChangeType.Changed)
    changed = lsp.DidChangeWatchedFilesParams([event])
    editor.notify(editor.client.workspace_did_change_watched_files, changed)
    editor.until(cards.as_uri(), lambda sent: not sent.diagnostics)


def test_a_mistake_in_a_sheet_is_shown_on_the_file_that_builds_on_it(editor, tmp_path):
    sheet = (GAMES.parent / "examples" / "legnica.csv").read_bytes()
    (tmp_path / "talia.csv").write_bytes(sheet[: sheet.index(b"\n") + 1] + b"\0\0")
    found = editor.type(tmp_path / "a.rules", 'scenarios of "talia.csv"\n').diagnostics()
    assert "talia.csv" in found[0].message


def test_closing_a_file_takes_its_diagnostics_away(typed):
    editor = typed("rule x = nonsense\n")
    assert editor.diagnostics()
    editor.close_files()
    editor.until(editor.uri, lambda sent: not sent.diagnostics)


def test_a_buffer_that_has_no_file_is_checked_too(editor):
    editor.type("untitled:Untitled-1", HEADING + "rule x = quiet_turn\n")
    assert [marked(editor.text, each.range) for each in editor.diagnostics()] == ["quiet_turn"]


# Completion


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        ("‸", ["army", "rule", "Unit"], ["is at least"]),
        ("rule x(unit) = stre‸", ["strength", "unit", "number", "left"], ["scenario"]),
        ("rule x(unit) = swords of unit ‸", ["is at least", "and"], ["strength", "rule"]),
        ("rule x(unit) = swords of unit is at ‸", ["least", "most"], ["is at least"]),
        ('Unit "🏹 Łucznicy": swords 1, ‸', ["cost", "PIECHOTA"], ["maces", "strength"]),
        ('army "A":\n  Unit "B": oops ) (\n  2 x Tactic "‸', ["Bluf", "Zasadzka"], ["Harcownicy"]),
        ('army "A":\n  Unit "B": cost 1\n    ‸', ["text", "after", "print only"], ["rule"]),
        ("step s(player):\n  let łup = 1\n  gain ‸\n", ["łup", "your"], ["kind"]),
        ("keyword ŁUCZNICY\nrule x(unit) = unit has Ł‸", ["ŁUCZNICY"], []),
        ('seats red "‸"', ["Zakon Krzyżacki"], ["Bluf"]),
    ],
)
def test_completion_offers_what_fits(typed, text, offered, not_offered):
    found = typed(text).completions()
    assert [each for each in offered if each not in found] == []
    assert [each for each in not_offered if each in found] == []


@pytest.mark.parametrize(
    ("text", "label", "result"),
    [
        ('Unit "🐎 Żmudź": PIE‸, cost 1', "PIECHOTA", 'Unit "🐎 Żmudź": PIECHOTA, cost 1'),
        ('Unit "Czeladź o‸', "Czeladź obozowa", 'Unit "Czeladź obozowa"'),
        ('Unit "Czeladź o‸"', "Czeladź obozowa", 'Unit "Czeladź obozowa"'),
    ],
)
def test_a_completion_replaces_what_was_typed_of_it(typed, text, label, result):
    editor = typed(text)
    assert edited(editor.text, editor.completions()[label].text_edit) == HEADING + result


def test_a_completion_carries_the_sense(typed):
    assert "G12" in typed("forbid has_‸").completions()["has_room"].documentation


def test_completion_works_while_the_game_is_missing(editor, tmp_path):
    text = 'expansion "X" of no_such_game\nrule own = 1\nrule other = ‸'
    assert {"own", "number", "has_text"} <= set(
        editor.type(tmp_path / "x.rules", text).completions()
    )


def test_nothing_is_offered_in_a_comment(typed):
    assert typed("# the stre‸").completions() == {}


def test_games_and_files_are_offered_by_name(editor, game):
    assert "grunwald" in editor.type(game.with_name("a.rules"), 'expansion "A" of ‸').completions()
    assert list(editor.type(game, GAME + 'include "‸').completions()) == ["parts/cards.rules"]


# Hover and definitions


def test_hover_gives_a_rules_clause_and_sense(typed):
    editor = typed('Unit "🐎 Żmudź": swords 1, cost 1\n  forbid has_‸room(this, left)\n')
    hover = editor.hover()
    assert "rule has_room(unit, field) =" in plain(hover)
    assert "G12 One unit to a side of a field." in plain(hover)
    assert marked(editor.text, hover.range) == "has_room"


def test_hover_leaves_an_authors_markup_as_text(typed):
    hover = typed('## ![x](y) <b>\nrule sly = yes otherwise "```"\nrule a = s‸ly\n').hover()
    assert hover.contents.value.startswith("````bulawa\n")
    assert hover.contents.value.endswith("````\n\n!\\[x\\](y) \\<b\\>")


def test_hover_on_nothing_says_nothing(typed):
    assert typed("rule a = 1‸2\n").hover() is None


@pytest.mark.parametrize(
    ("text", "file", "name"),
    [
        ('Unit "🐎🐎 Żmudź": swords 1, cost 1, PIE‸CHOTA', "grunwald.rules", "PIECHOTA"),
        ("rule a(unit) = stren‸gth of unit", "grunwald.rules", "strength"),
        ("rule a = number of un‸its", "grunwald.rules", "Unit"),
        ("rule a = cen‸tre", "grunwald.rules", "centre"),
        ('army "A":\n  Unit "Czeladź ‸obozowa"', "named_cards.rules", '"Czeladź obozowa"'),
        ("rule broken = (\nrule a(player) = your ha‸nd", "grunwald.rules", "hand"),
    ],
)
def test_go_to_definition(typed, text, file, name):
    (found,) = typed(text).definitions()
    assert found.uri.endswith("/" + file)
    assert text_at(found) == name


def test_a_local_name_hides_a_rule_but_not_as_a_property(typed):
    text = "step s(unit):\n  let price = 1\n  lose {} maces\n"
    (local,) = typed(text.format("pri‸ce")).definitions()
    assert local.range.start == lsp.Position(2, 6)
    (rule,) = typed(text.format("pri‸ce of unit")).definitions()
    assert rule.uri.endswith("/grunwald.rules")


def test_an_include_and_a_base_game_lead_to_their_files(editor, game):
    (found,) = editor.type(game, GAME.replace("parts/", "par‸ts/")).definitions()
    assert found.uri == (game.parent / "parts" / "cards.rules").as_uri()
    (found,) = editor.type(game.with_name("a.rules"), 'expansion "A" of ga‸me').definitions()
    assert found.uri == game.as_uri()


# Card text

CARD = 'Unit "🏹 Łucznicy": swords 1, cost 1\n  text '


def test_a_word_of_a_card_text_is_marked_and_mended(typed):
    editor = typed(CARD + 'pl "Ten oddział ma +1 ⚔ na środ‸kowwym polu."\n')
    (found,) = editor.diagnostics()
    assert (found.code, marked(editor.text, found.range)) == ("not-understood", "środkowwym")
    (fix,) = editor.fixes()
    mended = edited(editor.text, *fix.edit.changes[editor.uri])
    assert editor.type(editor.uri, mended).diagnostics() == []


@pytest.mark.parametrize(
    ("text", "label", "result", "not_offered"),
    [
        (
            'pl "Jeśli wygrasz starcie, do‸"',
            "dobierz",
            'pl "Jeśli wygrasz starcie, dobierz"',
            "Bluf",
        ),
        ('en "If you win the ‸', "clash", 'en "If you win the clash', "dobierz"),
        ('en "This unit has +1 ⚔. i‸"', "If", 'en "This unit has +1 ⚔. If"', "if"),
        ('en "Your PIE‸"', "PIECHOTA", 'en "Your PIECHOTA"', "dobierz"),
    ],
)
def test_the_next_word_of_a_phrase_is_offered(typed, text, label, result, not_offered):
    editor = typed(CARD + text)
    found = editor.completions()
    assert edited(editor.text, found[label].text_edit) == HEADING + CARD + result
    assert not_offered not in found


def test_whole_sentences_are_offered_and_each_is_understood(typed):
    other = 'Unit "Inni": swords 1, cost 1\n  text pl "Ten oddział ma +7 ⚔ na środkowym polu."\n'
    editor = typed(other + CARD + 'pl "‸"\n')
    text, found = editor.text, editor.completions()
    (sentence,) = (each for each in found if "7" in each and each.endswith("."))
    assert editor.type(editor.uri, edited(text, found[sentence].text_edit)).diagnostics() == []


@pytest.mark.parametrize(
    "card",
    [
        CARD.replace("Łucz", "Łucz‸") + 'pl "Jeśli wygrasz starcie, dobierz dwie taktyki."',
        CARD + 'pl "Jeśli wygrasz starcie, do‸bierz dwie taktyki."',
    ],
    ids=["name", "text"],
)
def test_hover_gives_a_cards_meaning_though_another_card_is_faulty(typed, card):
    faulty = '\nUnit "Inni": swords 1\n  text en "Blorp."\n'
    meaning = plain(typed(card + faulty).hover()).partition("Understood as: ")[2]
    assert "win the clash" in meaning and "2 tactics" in meaning


def test_hover_says_when_a_text_is_not_in_force(typed):
    hover = typed(CARD + 'en "Sing a‸loud."\n  print only\n').hover()
    assert "not in force" in plain(hover)


# Formatting


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_formatting_gives_the_standard_layout(editor, tmp_path, line_end):
    before = HEADING + "Unit   „🐎 Żmudź” :swords 1 ,cost 1 # 🐎"
    after = HEADING + 'Unit "🐎 Żmudź": swords 1, cost 1  # 🐎\n'
    before, after = (each.replace("\n", line_end) for each in (before, after))
    assert edited(before, *editor.type(tmp_path / "a.rules", before).formatting()) == after
    assert editor.type(tmp_path / "a.rules", after).formatting() == []


def test_a_file_with_a_syntax_error_is_not_formatted(typed):
    assert typed("rule   a = (1 +\n").formatting() == []


# Half-typed files, and other editors


def test_every_request_is_answered_in_a_half_typed_file(editor, game):
    whole = GAME + 'army "Żółwie 🐢":\n  2 x Card "A": power 1\n    after s(this): gain 1 coins\n'
    generator = random.Random(1)
    for cut in range(0, len(whole), 7):
        rest = generator.choice(["", whole[cut:], whole[cut + generator.randrange(30) :]])
        editor.type(game, whole[:cut] + generator.choice(["", '"', "(", "\t", "\0"]) + "‸" + rest)
        editor.completions(), editor.hover(), editor.definitions()
        editor.fixes(), editor.formatting()
        for each in editor.diagnostics():
            assert each.range.start <= each.range.end
            marked(editor.text, each.range)
    assert editor.type(game, GAME).diagnostics() == []


def test_a_position_outside_the_text_is_taken_for_its_end(typed):
    editor = typed("rule a = quiet_turns")
    for editor.cursor in (lsp.Position(1, 999), lsp.Position(99, 0)):
        assert "G36" in plain(editor.hover())


def test_an_editor_in_polish_that_counts_bytes(tmp_path):
    editor = Editor(locale="pl-PL", encodings=[lsp.PositionEncodingKind.Utf8])
    start = 'Unit "🐎 Żmudź": swords 1, cost 1, '
    (found,) = editor.type(tmp_path / "a.rules", f"{HEADING}{start}PIECHTA").diagnostics()
    editor.cursor = found.range.start
    titles = [each.title for each in editor.fixes()]
    editor.type(tmp_path / "a.rules", f"{HEADING}{start}PIECHOTA")
    editor.cursor = found.range.start
    sense = plain(editor.hover())
    assert editor.quit() == (0, "")
    assert found.range.start.character == len(start.encode())
    assert titles == ["Zmień na PIECHOTA"]
    assert "oddział" in sense
