"""What `check` and `cards list` make of a card's text."""

import json

import pytest
from click.testing import CliRunner

import bulawa
from bulawa import checking
from bulawa.building import link_files
from bulawa.cli import commands
from bulawa.library import Shelf
from bulawa.problems import present
from dsl.compiler import compile_game
from dsl.program import Settings
from dsl.text.cards import read_cards
from dsl.text.icons import with_icons

HEADS = {
    "Unit": 'Unit "X": swords 1, cost 1',
    "Tactic": 'Tactic "X": cost 1',
    "Commander": 'Commander "X": maces 5, draw 2',
}


@pytest.fixture
def write(tmp_path):
    def card(kind, *lines, above=""):
        path = tmp_path / "x.rules"
        body = "".join(f"\n  {line}" for line in lines)
        path.write_text(f'expansion "X" of grunwald\n{above}\n{HEADS[kind]}{body}', "utf-8")
        return path

    return card


def text(words, language="pl"):
    return f'text {language} "{words}"'


def check(path):
    linked = link_files([path], Shelf())
    return present(compile_game(linked, Settings(), finish=False).diagnostics, linked.sources)


def only(path):
    """The one diagnostic, and the words that it points at."""
    (found,) = check(path)
    return found, found.source_line[found.column - 1 :][: found.width]


def meaning(path, language="en"):
    card = read_cards(link_files([path], Shelf())).linked.parts[-1].file.declarations[-1]
    wordings = (each for each in card.lines if getattr(each, "what", "") == "meaning")
    return next((each.text.text for each in wordings if each.language.text == language), None)


SAME = {
    ("Commander", "Each friendly PIECHOTA unit gets +1 ⚔."): [
        "Twoja PIECHOTA ma +1 <MIECZ>.",
        "twoje oddzialy piechoty dostaja jeden miecz wiecej",
        "Wszystkie twoje oddziały PIECHOTY otrzymują +1 ⚔️ do końca tury!",
        "Your infantry gains 1 strength.",
    ],
    ("Tactic", "Until the end of the turn, a chosen enemy unit gets -2 ⚔."): [
        "Wybrany wrogi oddział ma -2 <MIECZE> do końca tury.",
        "Wybierz oddział przeciwnika. Traci on dwa miecze.",
        "Do końca tury wrogi oddział otrzymuje −2 ⚔",
        "Choose an enemy unit. It gets -2 swords this turn.",
    ],
    ("Tactic", "If you have fewer trophies than the opponent, draw 2 cards."): [
        "Dobierz dwie karty, jeśli przeciwnik ma więcej trofeów niż ty.",
        "Jeżeli masz mniej trofeów niż przeciwnik, to dobierz 2 karty.",
    ],
    ("Unit", "Each other friendly PIECHOTA unit on this field gets +1 ⚔."): [
        "Twoje inne oddziały PIECHOTY na tym polu mają +1 miecz.",
        "Inna twoja PIECHOTA ma +1 miecz na tym polu.",
    ],
    ("Tactic", "Draw 1 card and gain 2 ⚜."): [
        "Dobierz kartę i zyskaj 2 buławy.",
        "Dobierz 1 kartę. Zyskaj dwie <BUŁAWY>.",
    ],
}


@pytest.mark.parametrize(
    ("kind", "meant", "words"), [(*key, each) for key, texts in SAME.items() for each in texts]
)
def test_wordings_of_one_effect_have_one_meaning(write, kind, meant, words):
    assert meaning(write(kind, text(words))) == meant


def test_a_leading_condition_covers_its_whole_sentence(write):
    path = write("Commander", text("Jeśli wygrasz, dobierz 2 karty i odrzuć 2 karty."))
    assert meaning(path) == "If you win the clash, draw 2 cards and discard 2 cards."
    assert meaning(path, "pl") == "Jeśli wygrasz starcie, dobierz 2 karty i odrzuć 2 karty."


@pytest.mark.parametrize(
    ("kind", "words", "code", "at"),
    [
        ("Tactic", "Dobierz kartę, jeśli pada deszcz.", "not-understood", "pada"),
        ("Tactic", "Dobierz kartę z rękawa.", "not-understood", "rękawa"),
        ("Tactic", r"Dobierz kartę.\nZyskaj 2 dukaty.", "not-understood", "dukaty"),
        ("Tactic", "Dobierz 1.5 karty.", "not-understood", "1.5"),
        ("Tactic", "Dobierz kartę i", "not-understood", "i"),
        ("Unit", "Twoja PIECHTA ma +1 miecz.", "unknown-keyword", "PIECHTA"),
        (
            "Unit",
            "Gdy wystawisz ten oddział, przesuń wrogi oddział i odrzuć go.",
            "unclear-pronoun",
            "go",
        ),
        ("Tactic", "Anuluj ją.", "unclear-pronoun", "ją"),
        (
            "Unit",
            "Gdy przeciwnik wystawi oddział, odrzuć ten oddział.",
            "unclear-pronoun",
            "ten oddział",
        ),
        ("Unit", "Dobierz kartę.", "never-acts", "Dobierz kartę."),
        ("Commander", "Wybrany oddział ma +1 miecz.", "never-acts", "Wybrany oddział"),
        ("Tactic", "Wybierz wrogi oddział. Dobierz kartę.", "never-acts", "wrogi oddział"),
        ("Tactic", "Dobierz kartę. " * 41, "too-large", "Dobierz kartę. "),
    ],
)
def test_an_error_points_at_its_words(write, kind, words, code, at):
    found, marked = only(write(kind, text(words)))
    assert (found.severity, found.code, marked) == ("error", code, at)


@pytest.mark.parametrize(
    ("words", "code", "at"),
    [
        ("Dobierz 2 kart.", "grammar", "kart"),
        ("Dobierz 5 karty.", "grammar", "karty"),
        ("Twoje oddziały mają +0 ⚔.", "never-acts", "0"),
        ("Twoje wrogie oddziały mają +1 miecz.", "never-acts", None),
        ("Twoi HUSARZE mają +1 miecz.", "never-acts", "HUSARZE"),
    ],
)
def test_a_warning_leaves_the_card_in_force(write, words, code, at):
    path = write("Tactic", text(words), above="keyword HUSARZE")
    found, marked = only(path)
    assert (found.severity, found.code) == ("warning", code)
    assert at in (None, marked)
    assert meaning(path)


def test_two_readings_are_both_shown(write):
    found, _ = only(write("Tactic", text("Dobierz kartę i odrzuć kartę, jeśli masz 2 trofea.")))
    assert found.code == "ambiguous"
    assert "If you have at least 2 trophies, draw 1 card and discard 1 card." in found.hint
    assert "Draw 1 card. If you have at least 2 trophies, discard 1 card." in found.hint


def test_a_slip_is_respelt(write):
    assert only(write("Tactic", text("Dobieżr kartę.")))[0].hint == "did you mean Dobierz?"


def test_the_sentences_that_are_offered_work(write):
    found, _ = only(write("Tactic", text("Spal wrogi oddział na skrzydle.")))
    offered = [line.strip() for line in found.hint.splitlines()[1:]]
    assert any("skrzydle" in each for each in offered)
    for each in offered:
        assert check(write("Tactic", text(each))) == ()


@pytest.mark.parametrize(
    ("words", "code", "label"),
    [
        ("Zew rogu: dobierz 2 karty.", "not-understood", "Zew rogu"),
        ("Fortel – dobierz 2 karty.", "not-understood", "Fortel"),
        ("FORTEL: dobierz 2 karty.", "unknown-keyword", "FORTEL"),
        ("Twoja karta: dobierz 2 karty.", "not-understood", "Twoja karta"),
        ("Dobierz kartę. Łupy: zyskaj 2 buławy.", "not-understood", "Łupy"),
        ("Fortel: dobierz kartę. Łupy: zyskaj 2 buławy.", "not-understood", "Fortel"),
        ("Second wind: draw 2 cards.", "not-understood", "Second wind"),
    ],
)
def test_the_name_of_an_ability_is_an_error_with_a_hint(write, words, code, label):
    found, _ = only(write("Tactic", text(words)))
    assert (found.severity, found.code) == ("error", code)
    assert f'If "{label}" only names the ability' in found.hint


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (
            "Jeśli masz inny oddział, PIECHOTA ma +1 ⚔.",
            "Each PIECHOTA unit gets +1 ⚔ while you have another unit.",
        ),
        (
            "Jeśli masz inny oddział PIECHOTY, ma +1 ⚔.",
            "This unit gets +1 ⚔ while you have another PIECHOTA unit.",
        ),
    ],
)
def test_a_group_ends_at_a_comma(write, words, meant):
    assert meaning(write("Unit", text(words))) == meant


@pytest.mark.parametrize("words", ["Harce: +1 ⚔ na skrzydle.", "Harce (+1 ⚔ na skrzydle)."])
def test_the_name_of_a_units_ability_is_understood_once_it_is_a_keyword(write, words):
    assert "make it a keyword" in only(write("Unit", text(words)))[0].hint
    assert check(write("Unit", text(words), above="keyword HARCE")) == ()


@pytest.mark.parametrize("words", ["Fortel: dobierz kartę z rękawa.", "Dobieżr kartę: zyskaj 2 ⚜."])
def test_the_rest_is_not_said_to_be_understood_unless_it_is(write, words):
    assert "names the ability" not in only(write("Tactic", text(words)))[0].hint


COUNTING = """term horn:
  pl "róg", few "rogi", many "rogów"
  en "horn", few "horns"
phrase noise:
  pl "{horn:many}"
  en "{horn:few}"
  give 1
phrase fact(amount: range, what: noise):
  pl "słychać {amount} {what:amount}"
  en "you hear {amount} {what:amount}"
  give amount(what)
phrase fact(what: noise):
  pl "nie słychać {what}"
  en "you hear no {what}"
  give what is 0"""


@pytest.mark.parametrize(
    ("polish", "english"),
    [
        ("słychać dokładnie 1 róg", "you hear exactly 1 horn"),
        ("słychać co najmniej 4 rogi", "you hear at least 4 horns"),
        ("słychać co najwyżej 12 rogów", "you hear at most 12 horns"),
        ("nie słychać rogów", "you hear no horns"),
    ],
)
def test_a_noun_is_said_in_the_form_for_its_number(write, polish, english):
    path = write(
        "Tactic", text(f"Jeśli {polish.rsplit(' ', 1)[0]} róg, dobierz kartę."), above=COUNTING
    )
    assert meaning(path, "pl") == f"Jeśli {polish}, dobierz 1 kartę."
    assert meaning(path) == f"If {english}, draw 1 card."


@pytest.mark.parametrize(
    ("group", "said"), [("inny", "another unit"), ("wrogi", "an enemy unit"), ("", "a unit")]
)
def test_an_article_fits_the_next_word(write, group, said):
    above = """phrase fact(group: units):
  pl "słychać {group}"
  en "you hear a {group}"
  give there is a unit in line where group(unit)"""
    for words in (
        f"+1 ⚔, jeśli słychać {group} oddział.",
        f"+1 ⚔ if you hear {said}.",
    ):
        path = write("Unit", text(words), above=above)
        assert meaning(path).endswith(f" you hear {said}.")


def test_languages_that_disagree(write):
    found, _ = only(write("Tactic", text("Dobierz 2 karty."), text("Draw 3 cards.", "en")))
    assert found.code == "languages-differ"
    assert found.hint == "pl: Draw 2 cards.\n   en: Draw 3 cards."


@pytest.mark.parametrize(
    ("rule", "at"),
    [
        ("add 3 to strength of your units", "2"),
        ("add 2 to price of any unit", "⚔"),
        ('means pl "Twoje oddziały mają +3 ⚔."', "2"),
        ('means pl "Twoja SZLACHTA ma +2 ⚔."', "Chwała! +2 ⚔ dla swoich."),
    ],
)
def test_a_text_that_differs_from_its_rule(write, rule, at):
    found, marked = only(write("Unit", text("Chwała! +2 ⚔ dla swoich."), rule))
    assert (found.severity, found.code, marked) == ("warning", "text-differs", at)


def test_own_wording_with_a_meaning_or_none(write):
    own = text("Chwała! +2 ⚔ dla swoich.")
    standard = write("Unit", own, 'means en "Your units get +2 swords."')
    assert (check(standard), meaning(standard)) == ((), "Each friendly unit gets +2 ⚔.")
    assert meaning(write("Unit", own, "print only")) is None


def test_a_card_sees_only_the_phrases_that_its_file_builds_on(write, tmp_path):
    other = tmp_path / "other.rules"
    phrase = 'phrase effect:\n  pl "zadmij w róg"\n  means en "draw 2 cards"\n'
    other.write_text(f'expansion "Other" of grunwald\n{phrase}', "utf-8")
    path = write("Tactic", text("Zadmij w róg."))
    assert [each.code for each in checking.check([other, path], {})] == ["not-understood"]
    path.write_text(path.read_text("utf-8").replace("of grunwald", "of other"), "utf-8")
    assert meaning(path) == "Draw 2 cards."


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ('phrase effect:\n  pl "a (b"\n  take_unit', "do not pair up"),
        ('phrase effect(n: numbr):\n  pl "a {n}"\n  take_unit', "did you mean number?"),
        ('phrase effect(n: number):\n  pl "a [{n}]"\n  take_unit', "may leave out n"),
        ('phrase effect:\n  pl "a {unti}"\n  take_unit', "did you mean unit?"),
        ('phrase effect:\n  de "a"\n  take_unit', "these languages"),
        ('phrase effect:\n  pl "a"', "one of: a script"),
        ('phrase effect:\n  pl "aa"\n  means pl "aa"', "just one way"),
        ('phrase effect on Unti:\n  pl "a"\n  take_unit', "did you mean Unit?"),
        ('term loop:\n  pl "a {loop}"', "no term declared above"),
    ],
)
def test_a_faulty_phrase(write, phrase, words):
    found, _ = only(write("Unit", above=phrase))
    assert words in f"{found.message} {found.hint}"


def test_a_phrase_whose_script_is_wrong_is_reported_at_the_text(write):
    found, marked = only(write("Tactic", text("Hop."), above='phrase effect:\n  pl "hop"\n  leap'))
    assert (marked, found.hint) == ("Hop", "there is no step or phase leap")


def test_a_keyword_may_have_a_text_and_several_words(write):
    above = 'keyword LEKKA_JAZDA:\n  text pl "+1 miecz przeciwko LEKKIEJ JEŹDZIE."'
    path = write("Unit", above=above + '\nUnit "Y": swords 1, cost 1, LEKKA_JAZDA')
    program = bulawa.load(path)._engine(None).program
    assert [each.verb for each in program.clauses if each.origin == "LEKKA_JAZDA"] == ["add"]


def test_icons():
    program = bulawa.load("grunwald")._engine(None).program
    assert with_icons(program, "+2 <MIECZE>, 1 <BUŁAWĘ>, <b>") == "+2 ⚔, 1 ⚜, <b>"


def run(*arguments):
    result = CliRunner().invoke(commands, [*arguments, "--format", "json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_cards_list():
    cards = {each["name"]: each for each in run("cards", "list", "examples/legnica.csv")["cards"]}
    assert {each["army"] for each in cards.values()} == {"Śląsk", "Mongołowie"}
    assert cards["Sulisław"]["meaning"] is None
    assert {key: cards["Zwiad"][key] for key in ("kind", "army", "copies", "text", "meaning")} == {
        "kind": "Tactic",
        "army": "Mongołowie",
        "copies": 2,
        "text": "Przeciwnik pokazuje ci rękę.",
        "meaning": "Look at the opponent's hand.",
    }


def test_phrases_with_a_word():
    found = run("phrases", "grunwald", "anuluj")["phrases"]
    examples = {each["example"]: each["kinds"] for each in found}
    assert examples["Zagraj w odpowiedzi na taktykę przeciwnika. Anuluj tamtą taktykę."] == [
        "Tactic"
    ]
    assert run("phrases", "grunwald", "smok") == run("phrases", "kuhn") == {"phrases": []}


@pytest.mark.parametrize(("word", "plainest"), [("draw", "Draw 2 cards."), ("gain", "Gain 2 ⚜.")])
def test_an_example_has_no_more_words_than_its_phrase_needs(word, plainest):
    assert plainest in [each["example"] for each in run("phrases", "grunwald", word)["phrases"]]


def test_a_sentence_that_stands_for_others_runs_on_as_they_would(write):
    above = 'phrase sentence on Tactic:\n  pl "zadmij w róg"\n  means en "draw 2 cards"'
    texts = text("Zadmij w róg. Zyskaj 1 ⚜."), text("Draw 2 cards. Gain 1 ⚜.", "en")
    assert check(write("Tactic", *texts, above=above)) == ()


def test_a_slot_can_be_passed_on_with_what_it_is_about(write):
    above = """phrase lasting about what:
  pl "zawsze"
  for the rest of the game: what
phrase step(long: lasting, at: moment, what: effects):
  pl "{long} {at} {what}"
  long(at(what))"""
    path = write("Tactic", text("Zawsze przed starciem dobierz oddział."), above=above)
    program = bulawa.load(path)._engine(None).program
    own = [each for each in program.clauses if each.origin == '"X"']
    assert [(each.verb, program.rules[each.rule].name) for each in own] == [
        ("before", "clash"),
        ("after", "resolve"),
    ]


def test_a_sentence_after_a_group_is_not_taken_to_be_about_this_card(write):
    words = "Twoje oddziały na sąsiednich polach mają +1 ⚔. Nie mogą być przesuwane."
    assert only(write("Unit", text(words)))[0].code == "unclear-pronoun"


def test_a_keyword_loses_its_fleeting_vowel(write):
    path = write("Unit", text("+1 miecz przeciwko STRZELCOM."), above="keyword STRZELEC")
    assert "STRZELEC" in meaning(path)


def test_a_fault_is_told_in_the_language_of_most_words(write):
    found, marked = only(write("Unit", text("PIECHOTA gets drunk while this unit is on a wing.")))
    assert (found.code, marked) == ("not-understood", "drunk")
