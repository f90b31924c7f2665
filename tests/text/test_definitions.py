"""Keywords that a card explains. What they do in play is in Warhammer's powers.scenarios.rules."""

import pytest

from bulawa import checking

ARMOUR = "Pancerz 1 (każdy atak zadaje mu o 1 obrażenie mniej)."


@pytest.fixture
def faults(tmp_path):
    def check(*texts, game="warhammer"):
        cards = (
            f'Basic "B{at}": cost 1, toughness 1\n  text pl "{each}"'
            for at, each in enumerate(texts)
        )
        path = tmp_path / "x.rules"
        path.write_text(
            "\n".join([f'expansion "X" of {game}', "keyword Pancerz, Zwiad", *cards]), "utf-8"
        )
        return [(each.code, each.line) for each in checking.check([path], {})]

    return check


def test_the_same_explanation_may_stand_on_several_cards_in_any_words(faults):
    assert faults("Zwiad (może iść po skosie).", "Zwiad: this squad may move diagonally.") == []


def test_two_explanations_that_differ_are_refused_at_the_second(faults):
    found = faults("Zwiad (może iść po skosie).", "Zwiad (może atakować na skos).")
    assert found == [("duplicate", 6)]


def test_a_keyword_that_has_its_rule_cannot_be_given_another(faults):
    assert faults("Artyleria (może iść po skosie).", game="siege") == [("duplicate", 4)]


@pytest.mark.parametrize(
    "explained",
    [
        "Pancerz 1 (otrzymuje o 1 obrażenie mniej, minimum 1).",
        "Pancerz 1 (ignoruje pierwsze obrażenie w każdej turze).",
    ],
)
def test_another_number_is_never_guessed(faults, explained):
    assert faults(explained, "Pancerz 2.") == [("no-meaning", 6)]


def test_a_number_is_not_taken_by_a_keyword_that_nothing_explains_with_one(faults):
    assert faults(ARMOUR, "Zwiad 2.") == [("not-understood", 6)]


def test_a_comma_explains_nothing(faults):
    assert faults("Zwiad, ten oddział może iść po skosie.") == [("not-understood", 4)]


def test_a_sheet_explains_a_keyword_for_the_cards_that_have_it_in_their_column(tmp_path):
    sheet = tmp_path / "x.csv"
    rows = [
        "Frakcja;Typ;Nazwa;Koszt;Wytrzymałość;Słowa kluczowe;Tekst",
        "X;Podstawowy;A;1;1;Zwiad;Zwiad (porusza się o 1 pole dalej).",
        "X;Elitarny;B;1;1;Zwiad;",
        "X;Bohater;C;1;1;;",
        "X;Fortyfikacja;D;0;10;;",
    ]
    sheet.write_text("\n".join(rows), "utf-8")
    scenario = [
        'scenarios of "x.csv"',
        'seats ann "X", bob "X"',
        'scenario "moves":',
        *(f'  given put_on_board(ann, "{a}" in roster, {b}1, 1)' for a, b in ["Aa", "Bb", "Cc"]),
        "  then move_distance of top of board at a1 is 3",
        "  then move_distance of top of board at b1 is 3",
        "  then move_distance of top of board at c1 is 2",
    ]
    (tmp_path / "x.scenarios.rules").write_text("\n".join(scenario), "utf-8")
    results, problems = checking.test([sheet], {})
    assert (problems, [each.ok for each in results]) == ([], [True])
