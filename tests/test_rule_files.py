"""Rule files as people save them, and files that are damaged or past a limit."""

import random
import re
import unicodedata
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bulawa
from bulawa import checking
from bulawa.building import build, link_files
from bulawa.library import Shelf
from dsl import limits
from dsl.check.scenarios import settings_used
from dsl.finish.graph import nodes
from dsl.finish.optimise import optimise
from dsl.link import link
from dsl.program import Settings
from dsl.source import Source
from interpreter import scenarios

LANGUAGE = Path(__file__).parent / "language"
CLEAN = """\
language 1
game "Żółć" for 1 player
kind Karta: siła
cards:
  2 x Karta "Źdźbło": siła -3
the table has:
  zone stół: in play, starts with Karta
play:
  each player:
    one of weź
action weź(karta):
  each player scores siła of karta
"""
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1250": CLEAN.encode("windows-1250"),
    "tabs": CLEAN.replace("  ", "\t").encode(),
    "no-break spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "curly quotes": re.sub(r'"(.*)"', r"“\1”", CLEAN).encode(),
    "Polish quotes in Windows-1250": re.sub(r'"(.*)"', r"„\1”", CLEAN).encode("windows-1250"),
    "a dash for a minus": CLEAN.replace("-", "–").replace(" x ", " × ").encode(),
    "decomposed letters": unicodedata.normalize("NFD", CLEAN).encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "all indented": re.sub(r"(?m)^", "  ", CLEAN).encode(),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gra.rules"


def codes(path):
    return [each.code for each in checking.check([path], {})]


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_means_the_same(path, form):
    path.write_bytes(SAVED[form])
    game = bulawa.load(path)
    state = game.start(seed=1)
    assert (game.title, [str(each) for each in state.moves()]) == ("Żółć", ['weź "Źdźbło"'])
    state.play(state.moves()[0])
    assert state.returns == [-3]


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (CLEAN.encode() + "# żółw".encode("windows-1250"), "encoding", "another encoding"),
        (b"PK\x03\x04" + bytes(range(256)), "encoding", ""),
        (CLEAN.replace("    one", "\t\tdo nothing\n    one").encode(), "indentation", "tabs"),
        (CLEAN.replace("Żółć", "\x1b[2J").encode(), "syntax", "U+001B"),
        (b"#" * (limits.FILE_BYTES + 1), "too-large", "2,000,000"),
        ((CLEAN + "rule many = [" + "1, " * 1000 + "1]").encode(), "too-large", "2,000 words"),
    ],
    ids=["mixed", "binary", "tabs and spaces", "escape", "huge", "long clause"],
)
def test_a_refusal_names_its_cause(path, data, code, words):
    path.write_bytes(data)
    [found] = checking.check([path], {})
    assert found.code == code
    assert words in str(found)
    assert "\x1b" not in str(found)


def test_too_many_files(path):
    for number in range(limits.FILES):
        path.with_name(f"{number}.rules").write_text(f'include "{number + 1}.rules"')
    path.write_text(CLEAN + 'include "0.rules"', encoding="utf-8")
    assert codes(path) == ["too-large"]


@pytest.mark.parametrize(
    "extra",
    [
        "rule deep = " + "not " * 500 + "yes",
        "rule deep = " + " + ".join(["1"] * 500),
        "step deep:\n" + "".join(f"{' ' * n}if yes:\n" for n in range(1, 300)) + " " * 300 + "stop",
        "".join(f"rule r{n} = r{n + 1}\n" for n in range(60)) + "rule r60 = 1",
        "rule r0 = 1\n" + "".join(f"rule r{n + 1} = r{n}\n" for n in range(60)),
    ],
    ids=["not", "sum", "blocks", "rules", "rules in the other order"],
)
def test_deep_nesting_is_refused(path, extra):
    path.write_text(CLEAN + extra, encoding="utf-8")
    assert codes(path) == ["too-deep"]


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        ("".join(f"kind K{n}\n" for n in range(limits.TYPES)), "too-large"),
        ("".join(f"keyword K{n}\n" for n in range(limits.DECLARATIONS + 1)), "too-large"),
        (f"rule wide({', '.join(f'karta_{n}' for n in range(11))}) = 1", "too-large"),
        ("rule deep = " + "every karta, " * 9 + "yes", "too-deep"),
        ("".join(f"values V{n}: v{n}\n" for n in range(limits.TYPES + 1)), "too-large"),
        ("".join(f"option o{n}: v{n}\n" for n in range(limits.DECLARATIONS + 1)), "too-large"),
    ],
    ids=["kinds", "keywords", "parameters", "quantifiers", "values", "options"],
)
def test_what_would_multiply_is_refused(path, extra, code):
    path.write_text(CLEAN + extra, encoding="utf-8")
    assert codes(path) == [code]


def nested(depth, outer, innermost):
    return reduce(lambda inner, _: outer.replace("@", inner), range(depth), innermost)


THREE_ZONES = "the table has:\n  zone left: in play\n  zone right: in play\n"
SERIES = 'Karta "{siła}" for each siła from 1 to 9000\n'
NUMBERS = ", ".join(map(str, range(500)))
GROWING = {
    "extremes": "rule big = " + nested(18, "(@ with the highest siła)", "cards"),
    "zones": THREE_ZONES + "rule big = " + nested(12, "(cards of controller of @)", "cards"),
    "subjects": "rule big = " + nested(5, "(@ is yes" + " and is yes" * 5 + ")", "(1 is 1)"),
    "quantifiers": THREE_ZONES + "rule big = " + "every card, " * 8 + f"1 is in [{NUMBERS}]",
    "a series": SERIES + "".join(f'  name l{n} "N"\n' for n in range(300)),
    "a table": "place Pole: row of 400\nrule big(pole) = between(pole, pole)",
    "piles": 'cards:\n  1000 x Karta "A": siła 1\n  1000 x Karta "B": siła 1\n'
    + "setup: create Karta in stół\neach Karta has:\n"
    + "".join(f"  zone z{n}\n" for n in range(190))
    + "".join(f"rule r{n}(karta) = karta is in z{n}\n" for n in range(20)),
}


@pytest.mark.parametrize("shape", GROWING)
def test_a_short_file_cannot_become_a_huge_game(path, shape):
    path.write_text(CLEAN + GROWING[shape], encoding="utf-8")
    [found] = checking.check([path], {})
    assert (found.code, "instructions" in found.message) == ("too-large", True)
    assert found.line > CLEAN.count("\n")


def test_the_lines_inside_a_script_count_for_each_card_of_a_series(path, monkeypatch):
    monkeypatch.setattr(limits, "INSTRUCTIONS", 50_000)
    script = "  after weź:\n" + '    say "Hej"\n' * 100
    path.write_text(CLEAN + SERIES.replace("9000", "9") + script, encoding="utf-8")
    assert codes(path) == []
    path.write_text(CLEAN + SERIES + script, encoding="utf-8")
    assert codes(path) == ["too-large"]


def test_the_longest_row_has_its_neighbours(path):
    scenario = """place Pole: row of 400
seats red
scenario "at both ends":
  then number of neighbours of pole(400) is 1 and number of rays(pole(2), 3) is 4
"""
    path.write_text(CLEAN + scenario, encoding="utf-8")
    results, problems = checking.test([path], {})
    assert ([each.ok for each in results], problems) == ([True], [])


def test_scenarios_use_only_so_many_settings(path):
    text = CLEAN + "option size: 0 to 999, usually 0\nseats red\n"
    for size in range(limits.SETTINGS + 1):
        text += f'scenario "{size}":\n  given option size is {size}\n  then size is {size}\n'
    path.write_text(text, encoding="utf-8")
    assert codes(path) == ["too-large"]
    assert [each.code for each in checking.test([path], {})[1]] == ["too-large"]


def test_small_rules_are_put_in_line_only_so_often(path):
    uses = "".join(f"rule r{n} = [{'small, ' * 900}1]\n" for n in range(5))
    path.write_text(CLEAN + "rule small = sum of siła of cards\n" + uses, encoding="utf-8")
    code = build(link_files([path], Shelf()), Settings()).engine.program.code
    before, after = (
        sum(1 for _ in nodes(function.value for function in each.functions))
        for each in (code, optimise(code, traced=False))
    )
    assert before < after < before + 5 * 5_000


def test_the_limit_on_cards_is_exact_and_is_named_once(path):
    full = CLEAN + f'Karta "{{siła}}" for each siła from 2 to {limits.CARDS}\n'
    path.write_text(full, encoding="utf-8")
    assert codes(path) == []
    path.write_text(full + 'Karta "a": siła 1\nKarta "b": siła 1\n', encoding="utf-8")
    assert codes(path) == ["too-large"]


def test_scripts_past_their_limit_are_refused_unread(path):
    lines = "  add 1 to no_such_rule\n" * 10
    cards = f'Karta "{{siła}}" for each siła from 1 to {limits.CARD_LINES // 10}\n{lines}'
    path.write_text(CLEAN + cards + f'Karta "more": siła 1\n{lines}', encoding="utf-8")
    assert codes(path) == ["too-large"]


def test_a_file_of_nothing_but_mistakes_is_given_up(path):
    path.write_text(CLEAN + "rule =\n" * 5_000, encoding="utf-8")
    assert codes(path) == ["syntax"] * limits.SYNTAX_ERRORS + ["too-large"]


def test_a_discount_on_units_in_play_is_warned_of_in_grunwald(path):
    card = 'expansion "X" of grunwald\nUnit "A": swords 1, cost 1\n  subtract 1 from price of '
    path.write_text(card + "your units\n", encoding="utf-8")
    assert codes(path) == ["never-acts"]
    path.write_text(card + "units in your hand\n", encoding="utf-8")
    assert codes(path) == []


def test_two_games_do_not_combine():
    assert [each.code for each in checking.check(["kuhn", "leduc"], {})] == ["two-games"]


def test_a_game_that_never_ends_is_stopped():
    state = bulawa.load(LANGUAGE / "table.rules").start(seed=1, log=False)
    with pytest.raises(bulawa.RuleFault) as caught:
        while True:
            state.play(state.moves()[0])
    assert (caught.value.code, state.decisions) == ("endless-game", limits.DECISIONS)


def test_a_loop_names_the_rules_in_it(path):
    loop = "step ping: pong\nstep pong: ping\nsetup: ping\n"
    path.write_text(CLEAN + loop, encoding="utf-8")
    with pytest.raises(bulawa.RuleFault) as caught:
        bulawa.load(path).start()
    assert {"ping", "pong"} <= set(caught.value.rules)


def test_a_long_chain_of_steps_is_stopped_at_the_limit_on_depth(path):
    chain = "".join(f"step s{n}: s{n + 1}\n" for n in range(1_500))
    path.write_text(CLEAN + chain + "step s1500: do nothing\nsetup: s0\n", encoding="utf-8")
    with pytest.raises(bulawa.RuleFault) as caught:
        bulawa.load(path).start()
    assert caught.value.code == "endless-events"


def test_ninety_needs_and_ninety_branches_are_taken(path):
    test = "sum of siła of cards is"
    needs = "action long alongside weź:\n" + f"  needs {test} -6\n" * 90
    branches = "  if no: stop\n" + "".join(f"  otherwise if {test} {n}: stop\n" for n in range(89))
    path.write_text(CLEAN + needs + branches, encoding="utf-8")
    assert "long" in map(str, bulawa.load(path).start().moves())


def mutated(text, others, dice):
    """The text with a few words or lines dropped, swapped, or taken from other files."""
    for _ in range(dice.choice([1, 1, 2, 3])):
        unit = dice.choice([r"\w+", r"\w+", r"\w+", r"[^\w\s]|\S+", r"(?m)^.+\n", r"\w+ of \w+"])
        places = list(re.finditer(unit, text))
        donors = re.findall(unit, dice.choice([text, text, dice.choice(others)]))
        if places and donors:
            at, new = dice.choice(places), dice.choice(donors)
            new = dice.choice([new, new, new, "", f"{new}{at[0]}" if "\n" in new else new])
            text = text[: at.start()] + new + text[at.end() :]
    return text


def exercise(name, text):
    """Checks the text, and runs what passes. Only an exception is a failure."""
    linked = link([Source(str(name), text)], Shelf())
    for group in settings_used(linked) or [None]:
        built = build(linked, Settings(), scenarios=group)
        assert built.engine or any(each.severity == "error" for each in built.diagnostics)
        for scenario in built.engine.program.scenarios if built.engine else ():
            scenarios.run(built.engine, scenario)


def test_mutated_files_give_diagnostics_and_never_an_exception():
    paths = [each for each in sorted(LANGUAGE.rglob("*.rules")) if each.parent.name != "faults"]
    texts = [each.read_text(encoding="utf-8") for each in paths]
    for seed in range(300):
        dice = random.Random(seed)
        index = dice.randrange(len(paths))
        exercise(paths[index], mutated(texts[index], texts, dice))


@settings(max_examples=150)
@given(st.text() | st.lists(st.sampled_from(re.findall(r"\s+|\S+", CLEAN))).map("".join))
def test_any_text_gives_diagnostics_and_never_an_exception(text):
    exercise("a.rules", text)
    exercise("a.rules", CLEAN + text)
