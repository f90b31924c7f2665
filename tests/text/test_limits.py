"""Phrases and texts that would cost without bound, or that are left half made."""

import gc

import pytest

from bulawa import checking
from bulawa.library import Shelf
from dsl.text.phrasebook import Phrasebook

GAME = """expansion "Horns" of kuhn
rule worth(card) = 1
phrase noise:
  en "horn"
  give 1
phrase sentence(what: noise):
  en "blow {what}"
  add what to worth of this
"""


@pytest.fixture
def codes(tmp_path):
    def check(phrases, text):
        path = tmp_path / "horns.rules"
        source = f'{GAME}{phrases}\nCard "Horn": rank King\n  text en "{text}"\n'
        return {each.code for each in checking.check([path], {}, Shelf({path: source.encode()}))}

    return check


@pytest.mark.parametrize("part", ["[,]", "[]", "(|)", "[[a] [b]]", "[the]"])
def test_a_wording_with_many_ways_to_leave_things_out(codes, part):
    assert codes(f'phrase noise:\n  en "{part * 40} drum"\n  give 2', "Blow drum.") == set()


DOUBLING = {
    "script": 'phrase noise(inner: noise):\n  en "twice {inner}"\n  give inner + inner',
    "paraphrase": """phrase noise(a: noise, b: noise):
  en "both {a} {b}"
  give a + b
phrase noise(inner: noise):
  en "twice {inner}"
  means en "both {inner} {inner}"
""",
    "subject": """phrase echo about value:
  en "drum"
  give value
phrase echo(rest: echo) about value:
  en "twice {rest}"
  give rest(value + value)
phrase noise(inner: echo):
  en "{inner}"
  give inner(1)
""",
}


@pytest.mark.parametrize("way", DOUBLING)
def test_a_text_that_doubles_with_each_word(codes, way):
    last = "drum" if way == "subject" else "horn"
    assert codes(DOUBLING[way], f"Blow twice twice {last}.") == set()
    assert codes(DOUBLING[way], f"Blow {'twice ' * 40}{last}.") == {"too-large"}


def test_a_term_that_doubles_with_each_line(codes):
    terms = (f'term t{n + 1}:\n  en "{{t{n}}}|{{t{n}}} b"\n' for n in range(30))
    assert codes('term t0:\n  en "a"\n' + "".join(terms), "Blow horn.") == {"too-large"}


def test_a_slot_in_the_place_of_a_name(codes):
    phrase = 'phrase sentence(what: noise):\n  en "raise {what}"\n  add 1 to what of this'
    assert codes(phrase, "Raise horn.") == {"phrase"}


def test_advice_on_a_sort_whose_only_phrase_is_faulty(codes):
    phrases = """phrase tune:
  en "a (b"
  give 1
phrase sentence(what: noise, air: tune):
  en "play {what} {air}"
  add what + air to worth of this"""
    assert codes(phrases, "Play horn loudly.") == {"phrase", "not-understood"}


def test_phrasebooks_that_were_edited_away_are_freed(codes):
    def alive():
        gc.collect()
        return sum(type(each) is Phrasebook for each in gc.get_objects())

    before = alive()
    for number in range(40):
        phrase = f'phrase noise:\n  en "drum {number}"\n  give 2\n'
        other = 'Card "Drum": rank King\n  text en "Blow horn."'
        assert codes(phrase + other, "Blow drum.") == {"not-understood"}
    assert alive() - before <= 10
