"""Properties of the bundled phrasebooks, over the sentences that they can make."""

import random
import re
from functools import cache
from itertools import product
from string import ascii_uppercase

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

import bulawa
from bulawa.building import link_files
from bulawa.library import Shelf
from dsl.source import quoted
from dsl.text import clauses, examples, pronouns
from dsl.text.expansion import expand
from dsl.text.misreadings import Misreading
from dsl.text.phrases import Role
from dsl.text.reader import nowhere
from dsl.text.readers import Readers
from dsl.text.rendering import render

# Warhammer Wars is read with its expansion, since it has no keyword of its own.
GAMES = ["grunwald", "siege"]
# A smaller seed makes no simpler text, so there is nothing to shrink.
QUICK = settings(max_examples=150, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
seeds, tongues = st.integers(0, 2**32), st.sampled_from(["pl", "en"])


@cache
def readers(game):
    return Readers(link_files([game], Shelf()))


@cache
def speaker(game, tongue, kind):
    return examples.Speaker(readers(game).reader(tongue, kind), random.Random(), 0.8)


def some_text(game, tongue, seed):
    """A reader, a text that it understands, and what the text was made to mean."""
    chance = random.Random(seed)
    voice = speaker(game, tongue, chance.choice(readers(game).kinds_with_text()))
    voice.chance = chance
    for _ in range(30):
        made = voice.text()
        if made and examples.understood(voice.reader, made[0]):
            return voice.reader, *made
    return assume(False)


def effect(reader, text):
    return clauses.shape(reader.read(text).lines)


@pytest.mark.parametrize("game", GAMES)
def test_every_paraphrase_and_default_is_read_in_one_way(game):
    parser = readers(game).parser()
    parser.check_templates(parser.book.phrases)
    assert parser.book.diagnostics == []


@pytest.mark.parametrize("game", GAMES)
def test_every_standard_phrase_has_both_languages(game):
    phrases = readers(game).parser().book.phrases
    standard = [each for each in phrases if not (each.paraphrase or each.refers_to)]
    assert [str(each.span) for each in standard if len(each.patterns) < 2] == []


@pytest.mark.parametrize("game", GAMES)
@QUICK
@given(tongue=tongues, seed=seeds)
def test_a_meaning_is_read_back_to_itself_in_either_language(game, tongue, seed):
    """Or it is refused as ambiguous: it never comes to mean something else."""
    reader, text, _ = some_text(game, tongue, seed)
    reading = reader.read(text).reading
    for language in ("pl", "en"):
        other = readers(game).reader(language, min(reader.kinds, key=depth(game)))
        said = render(reader.book, reading, language)
        try:
            again = effect(other, said)
        except Misreading as fault:
            assert fault.code in ("ambiguous", "unclear-pronoun", "too-large"), (text, said)
        else:
            assert again == effect(reader, text), (text, said)


def depth(game):
    return lambda kind: -len(readers(game).reader("en", kind).kinds)


@pytest.mark.parametrize("game", GAMES)
@QUICK
@given(tongue=tongues, seed=seeds)
def test_a_generated_sentence_is_among_the_readings_of_its_words(game, tongue, seed):
    reader, text, meant = some_text(game, tongue, seed)
    chart = reader.parser.chart(reader.tokens(text), reader.lexicon, "text", reader.kinds)
    assert meant in {each.reading for each in chart.results}, text
    if len({each.reading for each in chart.results}) == 1:
        lines = expand(pronouns.resolve(reader.book, chart.results[0].reading, text), text, nowhere)
        assert clauses.shape(lines) == effect(reader, text)


STRAY = {
    "pl": ["smok", "nie", "nigdy", "prawie", "7", "jeśli pada deszcz", "chyba że wolisz"],
    "en": ["dragon", "not", "never", "almost", "7", "if it rains", "unless you prefer"],
}


@pytest.mark.parametrize("game", GAMES)
@QUICK
@given(tongue=tongues, seed=seeds, data=st.data())
def test_a_stray_word_or_clause_never_passes_unnoticed(game, tongue, seed, data):
    reader, text, _ = some_text(game, tongue, seed)
    words = text.split()
    words.insert(data.draw(st.integers(0, len(words))), data.draw(st.sampled_from(STRAY[tongue])))
    changed = examples.understood(reader, " ".join(words))
    assert changed is None or clauses.shape(changed.lines) != effect(reader, text), words


@pytest.mark.parametrize("game", GAMES)
def test_every_phrase_makes_rules_that_check_and_play(game, tmp_path):
    """One card for each phrase, and random ones. Each is in an army that plays against itself."""
    book, by_kind = readers(game).parser().book, {}
    unused = {each for each in book.phrases if each.role is not Role.SAME and each.sort != "text"}
    for kind in sorted(readers(game).kinds_with_text(), key=list(CARDS).index):
        reader = readers(game).reader("en", kind)
        found = {each: examples.example(reader, each) for each in unused if not each.paraphrase}
        unused -= {each for each, text in found.items() if text and shows(reader, text, each)}
        by_kind[kind] = {*filter(None, found.values()), *examples.random_texts(reader, 1, 15)}
    assert [str(each.span) for each in unused if not (each.paraphrase or each.refers_to)] == []
    path = tmp_path / "generated.rules"
    path.write_text(expansion_with(game, by_kind), encoding="utf-8")
    loaded = bulawa.load(path)
    for seed in range(ARMIES):
        state, bot = loaded.start(seed, armies=[f"Army {seed}"] * 2), bulawa.bot("random", seed)
        while not state.is_over:
            state.play(bot.choose(state))
            assert state._engine.broken_invariants(state._s) == []


def shows(reader, text, phrase):
    """Sequences and introductions leave no trace in a reading."""
    understood = examples.understood(reader, text)
    used = [each.phrase for each in understood.reading.walk()] if understood else []
    return phrase.role is Role.SEQUENCE or phrase.introduces or phrase in used


def expansion_with(game, by_kind):
    lines = [f'expansion "Generated" of {game}']
    for army in range(ARMIES):
        lines += [f'army "Army {army}":', *(each.format(army) for each in FILLING[game])]
        for kind, texts in by_kind.items():
            for number, text in list(enumerate(sorted(texts)))[army::ARMIES]:
                lines += [
                    f"  {CARDS[kind]}".format(f"{kind} {number}"),
                    f"    text en {quoted(text)}",
                ]
    return with_new_keywords("\n".join(lines), readers(game).lexicons["en"].keywords)


def with_new_keywords(source, old):
    """A keyword can be explained only once, so each explanation gets one of its own."""
    new = ("NEW" + "".join(each) for each in product(ascii_uppercase, repeat=2))
    source = re.sub(rf"(?i)\b({'|'.join(old)})(?= ?:)", lambda _: next(new), source)
    return source + "".join(f"\nkeyword {each}" for each in re.findall(r"\bNEW[A-Z]{2}\b", source))


# One large army would be slow to recruit from, and most of its cards would never be drawn.
ARMIES = 8
# A phrase goes on the first kind that it suits, so those that are played most often come first.
CARDS = {
    "Tactic": 'Tactic "{}": cost 0',
    "Unit": 'Unit "{}": swords 2, cost 1',
    "Commander": 'Commander "{}": maces 6, draw 3',
    "Squad": 'Basic "{}": cost 1, toughness 2, red 1, blue 1, limit 3',
    "Support": 'Support "{}": cost 1, toughness 1',
    "Fortification": 'Fortification "{}": cost 0',
    "Event": 'Event "{}": letter J',
    "Hero": 'Hero "{}": cost 6, toughness 3, red 1',
    "Legend": 'Legend "{}": cost 9, toughness 3, red 1',
}
FILLING = {
    "grunwald": ['  6 x Unit "Czeladź obozowa"', '  5 x Commander "Leader {}": maces 6, draw 3'],
    "siege": ['  Hero "Leader {}": cost 5, toughness 3, red 1', '  Elite "Organki"'],
}
