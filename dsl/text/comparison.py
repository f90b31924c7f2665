"""Compares a card's own wording with its script, or with the standard sentences given for it."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from dsl import ast
from dsl.text.chart import scan
from dsl.text.misreadings import Misreading
from dsl.text.phrases import KEYWORD, NUMBER
from dsl.text.reader import LONGEST_TEXT, Reader
from dsl.trees import walk
from dsl.words import tr


@frozen
class Facts:
    """Each with where it stands. 0 and 1 often go without saying, and are left out.

    A text must have its rule's numbers and keywords, and may have its `others`, such as icons.
    """

    numbers: dict[str, tuple[int, int]]
    keywords: dict[str, tuple[int, int]]
    others: dict[str, tuple[int, int]]


def of_text(reader: Reader, text: str) -> Facts:
    facts = Facts({}, {}, {})
    tokens = reader.tokens(text[: 2 * LONGEST_TEXT])
    _, values = scan(reader.parser.automata(reader.language), reader.lexicon, tokens)
    for token, found in zip(tokens, values, strict=True):
        place = token.start, token.end
        if token.key in reader.book.signs.values():
            facts.others[token.key] = place
        for each in found:
            if each.sort == NUMBER and each.value not in (0, 1):
                facts.numbers[str(each.value)] = place
            elif each.sort == KEYWORD:
                facts.keywords[str(each.value)] = place
    return facts


def of_script(reader: Reader, lines: Sequence[ast.Node], rules: Mapping[str, ast.Rule]) -> Facts:
    """A text may also quote the numbers of the rules that it changes: "6 instead of 5"."""
    nodes = [node for line in lines for node in walk(line, ast.Node)]
    names = {node.text for node in nodes if isinstance(node, ast.Name)}
    numbers = {str(n.value) for n in nodes if isinstance(n, ast.Number) and n.value not in (0, 1)}
    signs = {
        term.sign
        for term in reader.book.terms.values()
        if term.sign and (names & term.stands_for or not term.stands_for)
    }
    keywords = names.intersection(reader.lexicon.keywords)
    changed = (node for name in names & rules.keys() for node in walk(rules[name], ast.Node))
    quoted = {str(each.value) for each in changed if isinstance(each, ast.Number)}
    found = (numbers, keywords, signs | quoted)
    return Facts(*(dict.fromkeys(sorted(each), (0, 0)) for each in found))


def differences(text: str, said: Facts, meant: Facts) -> Iterator[Misreading]:
    does = {**meant.numbers, **meant.keywords, **meant.others}
    says = {**said.numbers, **said.keywords, **said.others}
    extra = [each for each in says if each not in does]
    missing = [each for each in (*meant.numbers, *meant.keywords) if each not in says]
    hint = tr("its rule has {what}, which the text lacks", what=", ".join(missing))
    for each in extra:
        message = tr("the text says {what}, but the card's rule does not", what=each)
        yield Misreading("text-differs", message, *says[each], hint if missing else None)
    if missing and not extra:
        message = tr("the text does not say all that the card does")
        yield Misreading("text-differs", message, 0, len(text), hint)
