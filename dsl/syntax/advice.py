"""Words a syntax error in terms of what the author was writing."""

from collections.abc import Sequence

from dsl import limits
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake, nearest
from dsl.syntax.grammar import Stack, grammar
from dsl.syntax.habits import usual_words
from dsl.syntax.tokens import Line, Word
from dsl.words import one_of, tr

# One model line for each first word.
_MODELS = {
    "action": "action place(card in your hand, square):",
    "add": "add 1 to power of this",
    "after": "after attack(this):",
    "allow": "allow can_jump(this)",
    "army": 'army "Name":',
    "before": "before your turn:",
    "choose": "choose card in your hand",
    "costs": "costs 2 coins",
    "create": "create Token in board at square",
    "draw": "draw 2 from your deck to your hand",
    "expansion": 'expansion "Name" of game_name',
    "for": "for each card in your hand:",
    "forbid": "forbid attack(this) if this is tired",
    "gain": "gain 2 coins",
    "game": 'game "Name" for 2 to 4 players',
    "include": 'include "cards.rules"',
    "invariant": 'invariant "what must hold": every player, coins of player is at least 0',
    "keep": "keep power of this at least 1",
    "keyword": "keyword FLYING",
    "kind": "kind Card: power, cost",
    "language": "language 1",
    "let": "let total = 1 + 2",
    "lose": "lose 2 coins",
    "move": "move card to your hand",
    "option": "option length: short, long",
    "phase": "phase turn(player):",
    "pick": "pick roll from 1 to 6 at random",
    "place": "place Square: grid of 8 by 8 / place Space: row of 40",
    "rule": "rule hand_size(player) = 5",
    "scenario": 'scenario "what it shows":',
    "set": "set your coins to 3",
    "step": "step refill(player):",
    "subtract": "subtract 1 from price of this, but not below 1",
    "text": 'text en "What the card says."',
    "until": "until end of turn:",
    "values": "values Suit: clubs, diamonds, hearts, spades",
    "when": 'when red plays place "Card" a1',
    "zone": "zone hand: holds Card, seen by owner",
}
# What programmers type, and what a rule file says instead.
_IN_WORDS = {
    "=": "is",
    "<": "is less than / is at most",
    ">": "is more than / is at least",
    "!": "is not",
    "&": "and",
    "|": "or",
    "%": "remainder(7, 2)",
    "else": "otherwise",
    "elif": "otherwise if",
    ".": "power of card",
    "'": '"..."',
}


def too_deep(span: Span) -> Mistake:
    message = tr("this is nested more than {limit} levels deep", limit=limits.NESTING)
    return mistake("too-deep", message, span, tr("give a part of it a name, as a rule or a step"))


def margin_fault(line: Line, opener: Line, above: Line) -> Diagnostic | None:
    """Why `line` does not line up with the line that opened its block, if it does not."""
    span = line.words[0].span
    tabs = "\t" in line.margin + opener.margin + above.margin
    if line.indent == opener.indent:
        return None
    hint = tr("this file mixes tabs and spaces: use one of them throughout") if tabs else None
    return Diagnostic(
        "indentation", tr("this line does not line up with any line above"), span, hint
    )


def unexpected(
    word: Word | None, lines: Sequence[Line], stack: Stack, clause_stack: Stack
) -> Diagnostic:
    """The error for `word` (None for the end of the line) in the clause written on `lines`."""
    words = [each for line in lines for each in line.words]
    first, expected = words[0], grammar().expected(stack)
    if word is not None and len(lines) > 1 and word is lines[-1].words[0]:
        if "COLON" in expected:
            return _missing_colon(lines[-2].words[-1].span)
        if "_NL" in expected:
            message = tr("this line is indented further than the line above, which opens no block")
            return Diagnostic("indentation", message, word.span)
    if habit := usual_words(words, word):
        message = _misfit(word) if word else tr("this line is unfinished")
        span = (word or words[-1]).span
        return Diagnostic("syntax", message, span, tr("write: {words}", words=habit))
    openers = _spellings(grammar().expected(clause_stack))
    if first.sort == "name" and first.text not in (*openers, "you"):
        if first.text in _IN_WORDS:
            return _in_words(first)
        if guess := nearest(first.text, openers):
            message = tr("no line starts with {first}", first=first.text)
            return Diagnostic(
                "syntax", message, first.span, tr("did you mean {guess}?", guess=guess), guess
            )
    example = _model(first)
    model = tr("such a line reads: {example}", example=example) if example else None
    if word is None:
        return _unfinished(words[-1], expected, model)
    if word.sort != "text" and word.text in _IN_WORDS and "IS" in expected:
        return _in_words(word)
    if word.sort == "name" and (guess := nearest(word.text, _spellings(expected))):
        return Diagnostic(
            "syntax", _misfit(word), word.span, tr("did you mean {guess}?", guess=guess), guess
        )
    wanted = _describe(expected)
    message = (
        tr("expected {wanted}, not {shown}", wanted=wanted, shown=_shown(word))
        if wanted
        else _misfit(word)
    )
    return Diagnostic("syntax", message, word.span, model)


def _shown(word: Word) -> str:
    return f'"{word.text}"' if word.sort == "text" else word.text


def _misfit(word: Word) -> str:
    return tr("{shown} does not fit here", shown=_shown(word))


def _model(first: Word) -> str | None:
    return '2 x Kind "Name": power 3' if first.sort == "number" else _MODELS.get(first.text)


def _unfinished(last: Word, expected: set[str], model: str | None) -> Diagnostic:
    if "_INDENT" in expected:
        return Diagnostic("syntax", tr("nothing is indented under this line"), last.span)
    if "RPAR" in expected or "RSQB" in expected:
        return Diagnostic("syntax", tr("a bracket on this line is never closed"), last.span)
    if "COLON" in expected:
        return _missing_colon(last.span)
    wanted = _describe(expected)
    message = (
        tr("the line ends where {wanted} should follow", wanted=wanted)
        if wanted
        else tr("this line is unfinished")
    )
    return Diagnostic("syntax", message, last.span, model)


def _missing_colon(span: Span) -> Diagnostic:
    return Diagnostic("syntax", tr("a colon is missing at the end of this line"), span)


def _in_words(word: Word) -> Diagnostic:
    message = tr("rule files do not use {word} here", word=word.text)
    hint = tr("write: {words}", words=_IN_WORDS[word.text])
    if word.text == ".":
        hint = tr("numbers are whole, and a property is written: power of card")
    return Diagnostic("syntax", message, word.span, hint)


def _spellings(terminals: set[str]) -> list[str]:
    spelling = grammar().spelling
    return sorted({spelling[each].split()[0] for each in terminals if each in spelling})


def _describe(expected: set[str]) -> str | None:
    if {"NAME", "INT", "LPAR"} <= expected:
        return tr("a value")
    descriptions = {
        "NAME": tr("a name"),
        "INT": tr("a number"),
        "STRING": tr("text in quotes"),
        "_NL": tr("the end of the line"),
        "_INDENT": tr("an indented line below"),
    }
    spelling = grammar().spelling
    options = sorted(
        descriptions.get(each) or f"'{spelling.get(each, '(')}'" for each in expected - {"_DEDENT"}
    )
    return one_of(options) if 0 < len(options) <= 4 else None
