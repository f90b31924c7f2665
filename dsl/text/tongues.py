"""What is true of Polish and of English whatever the game. Words to be read are folded."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from attrs import Factory, frozen

COUNT_FORMS = ("one", "few", "many")


@frozen(eq=False)
class Tongue:
    """`endings` may follow a stem. `softenings` pair a stem's end with what it can turn into.

    `count_form` names the form of a noun after a number. A word with `parts` is read as those
    words, if any. `spellings` are patterns in what is said, each with how it is written.
    """

    name: str
    endings: frozenset[str]
    softenings: tuple[tuple[str, str], ...]
    numbers: Mapping[str, int]
    count_form: Callable[[int], str]
    parts: Mapping[str, tuple[str, ...]] = Factory(dict)
    spellings: tuple[tuple[str, str], ...] = ()

    def stems(self, word: str) -> tuple[str, ...]:
        """Each stem that the word may be a form of."""
        return _stems(word, self.endings)

    def roots(self, name: str) -> set[str]:
        """The stems that a name takes in its other cases."""
        stems = {stem for stem in self.stems(name) if len(stem) > 2 and len(name) - len(stem) < 3}
        changes = (*self.softenings, *((soft, hard) for hard, soft in self.softenings))
        return stems | {
            stem.removesuffix(old) + new
            for stem in stems
            for old, new in changes
            if stem.endswith(old)
        }


@lru_cache(maxsize=8192)
def _stems(word: str, endings: frozenset[str]) -> tuple[str, ...]:
    cuts = range(max(1, len(word) - 4), len(word) + 1)
    return tuple(word[:cut] for cut in cuts if word[cut:] in endings)


def _numbers(*forms: str) -> dict[str, int]:
    return {word: value for value, words in enumerate(forms) for word in words.split()}


def _polish_form(count: int) -> str:
    if count == 1:
        return "one"
    return "few" if count % 10 in (2, 3, 4) and count % 100 not in (12, 13, 14) else "many"


_POLISH_ENDINGS = """a e i o u y ia ie iu em iem ej iej ego iego emu iemu ym im ych ich ymi imi
    ami iami ach iach om iom ow iow owi iowi owie"""

POLISH = Tongue(
    "pl",
    frozenset(["", *_POLISH_ENDINGS.split()]),
    (
        *(("t", "c"), ("d", "dz"), ("r", "rz"), ("k", "c"), ("g", "dz"), ("azd", "ezdz")),
        *(("iec", "c"), ("ec", "c"), ("ek", "k")),
    ),
    _numbers(
        "zero",
        "jeden jedna jedno jednego jednej jednemu jednym",
        "dwa dwie dwoch dwom dwu dwoma dwiema",
        "trzy trzech trzem trzema",
        "cztery czterech czterem czterema",
        "piec pieciu piecioma",
        "szesc szesciu szescioma",
        "siedem siedmiu siedmioma",
        "osiem osmiu osmioma",
        "dziewiec dziewieciu dziewiecioma",
        "dziesiec dziesieciu dziesiecioma",
        "jedenascie jedenastu",
        "dwanascie dwunastu",
    ),
    _polish_form,
)

_ENGLISH_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"

ENGLISH = Tongue(
    "en",
    frozenset(["", "s", "es"]),
    (),
    _numbers(*_ENGLISH_NUMBERS.split()),
    lambda count: "one" if count == 1 else "few",
    {"the": (), "another": ("a", "other")},
    (
        (r"\ba other\b", "another"),
        (r'\ba(?= [\["]*(?i:(?!uni|us[eu]|eu|one\b)[aeiou]|(8|11|18)\b))', "an"),
        (r"\bface (up|down)\b", r"face-\1"),
    ),
)

TONGUES = {tongue.name: tongue for tongue in (POLISH, ENGLISH)}

# With whether a full stop after each may also end a sentence.
ABBREVIATIONS = {"max": True, "maks": True, "min": True, "pkt": True, "vs": False}
