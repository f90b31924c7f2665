"""What people write before they know the language, and what it says instead."""

import re
from collections.abc import Sequence

from dsl.syntax.tokens import Word, plain_form

# Each pattern is searched for in a faulty clause, written with its words in their plain forms, `"`
# for any text in quotes, and `^` before the word at which reading stopped. The first found counts.
_HABITS = {
    r"\^ unless\b": "... if not ...",
    r"\^ when\b": "... if ...",
    r"^(you |player )?(\^ )?roll\b|\b\d+ \^ d\d+\b": "pick roll from 1 to 6 at random",
    r"^pick a \^ random\b": "pick card in your hand at random",
    r"^shuffle .*\^ into\b": "move your discards to your deck",
    r"^(given )?move .*\^ from\b": 'move "Card" in supply to your hand',
    r'^(given )?move \d+ \^ "': 'repeat 3 times: move "Card" in supply to your hand',
    r"^(given )?move .*\^ ,": "move [one, other] to your hand",
    r"^(put|place|discard|return) (\w+ )?\^": "move card to your hand",
    r"^(increase|decrease|reduce|pay|spend) \^": "gain 2 coins / lose 2 coins",
    r"\b(gain|lose) \d+ \w+ \^ for each\b": "gain 2 * number of your camp coins",
    r"\bchoose \^ \d+": "repeat 2 times: choose card ...",
    r"^each \^ (opponent|other)\b": "for each opponent:",
    r"^(you|opponent|player) lose (\^$|if .*\^)": "opponents win / eliminate you",
    r"^(the \^ game (ends|is over)|end \^ the game)\b": (
        "players with the highest coins win / the game is drawn"
    ),
    r"\bis \d+ \^ ,": "... is in [1, 2, 3]",
    r"\bis (greater|higher|bigger|larger) \^ than\b|\bis (over|above) \^": "is more than",
    r"\bis (fewer|lower|smaller) \^ than\b|\bis (under|below) \^": "is less than",
    r"\bis between \^": "... is at least 3 and is at most 5",
    r"\bhas (\^ \d+|at \^ (least|most))\b": "coins of player is at least 3",
    r"\^ (contains|includes)\b": '"Card" is in your hand',
    r"\benemy \^ \w+s\b": "units that are enemy",
    r"^given [^:]*\^ (is|=) ": "given set coins of red to 3",
    r"^(your \w+|\w+( of \w+)?) \^ =": "set your coins to 3 / let total = 3",
    r"^when .*\) \^$": "when turn(red) begins",
}


def usual_words(words: Sequence[Word], stop: Word | None) -> str | None:
    """The language's own words for a clause that could not be read past `stop`, if it is a habit.
    With no `stop`, the clause ended too soon."""
    parts = [
        ("^ " if each is stop else "") + ('"' if each.sort == "text" else plain_form(each.text))
        for each in words
    ]
    clause = " ".join(parts if stop else [*parts, "^"])
    return next((said for habit, said in _HABITS.items() if re.search(habit, clause)), None)
