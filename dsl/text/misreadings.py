"""What can be wrong with a text, as an exception that has a place in it."""

from collections.abc import Sequence

from dsl.text.tokens import Token
from dsl.words import tr


class Misreading(Exception):
    """A fault at some of a text's characters. Unless it is `final`, another reading may do."""

    def __init__(
        self,
        code: str,
        message: str,
        start: int,
        end: int,
        hint: str | None = None,
        *,
        replacement: str | None = None,
        final: bool = False,
    ) -> None:
        super().__init__(code, message, start, end)
        self.code = code
        self.message = message
        self.start = start
        self.end = end
        self.hint = hint
        self.replacement = replacement
        self.final = final


class Unknown(Misreading):
    """No phrase goes on at the token `at`. advice.py has more to say."""

    def __init__(self, tokens: Sequence[Token], at: int) -> None:
        token = tokens[min(at, len(tokens) - 1)]
        super().__init__("not-understood", "", token.start, token.end)
        self.tokens = tokens
        self.at = at


class TooTangled(Misreading):
    def __init__(self, length: int) -> None:
        message = tr("this text can be read in too many ways")
        hint = tr("split it into shorter sentences")
        super().__init__("ambiguous", message, 0, length, hint, final=True)


class TooMuch(Misreading):
    """Phrases that use a slot twice can make a few words stand for any amount of rules."""

    def __init__(self, start: int, end: int) -> None:
        message = tr("these words stand for more rules than a card may have")
        super().__init__("too-large", message, start, end, final=True)


class UnclearPronoun(Misreading):
    def __init__(self, text: str, start: int, end: int, hint: str, *, final: bool = False) -> None:
        message = tr('it is not clear what "{words}" stands for', words=text[start:end])
        super().__init__("unclear-pronoun", message, start, end, hint, final=final)


class OutOfReach(UnclearPronoun):
    """A pronoun has an antecedent, but cannot be made to mean it."""

    def __init__(self, text: str, start: int, end: int) -> None:
        super().__init__(text, start, end, tr("what it points back at belongs to another effect"))
