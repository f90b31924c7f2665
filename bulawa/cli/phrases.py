"""`bulawa phrases`"""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from bulawa.card_sets import load_cards
from bulawa.cli.shared import format_option, loading_options, print_json
from bulawa.errors import RulesError
from bulawa.problems import harmless, present
from dsl.text import advice, examples
from dsl.text.phrases import Phrase, Role
from dsl.text.readers import Readers
from dsl.words import language, tr


@click.command("phrases")
@click.argument("game")
@click.argument("word", required=False)
@loading_options
@format_option
def command(
    game: str, word: str | None, expansions: tuple[str, ...], options: dict[str, str], as_json: bool
) -> None:
    """Show the sentences that cards may use. With a WORD, those that have it, in every wording."""
    linked = load_cards([game, *expansions], options).linked
    readers = Readers(linked)
    book = readers.parser().book
    readers.parser().check_templates(book.phrases)
    if book.diagnostics:
        raise RulesError(present(book.diagnostics, linked.sources))
    entries: list[dict[str, Any]] = []
    for tongue in sorted(book.languages, key=lambda each: each != language()):
        reader = readers.reader(tongue, None)
        standard = [each for each in book.phrases if each.role in (Role.PLAIN, Role.FILTER)]
        found = advice.phrases_with(reader, reader.tokens(word)) if word else standard
        entries = list(_entries(readers, tongue, [p for p in found if word or not p.paraphrase]))
        if entries:
            break
    if as_json:
        print_json({"phrases": entries})
    elif not entries:
        none = tr("No phrase has the word {word}.", word=word)
        click.echo(harmless(none if word else tr("This game has no phrases.")))
    else:
        click.echo(harmless("\n".join(_lines(entries, in_full=bool(word)))))


def _entries(readers: Readers, tongue: str, phrases: Sequence[Phrase]) -> Iterator[dict[str, Any]]:
    by_kind = {kind: readers.reader(tongue, kind) for kind in readers.kinds_with_text()}
    for phrase in phrases:
        if said := examples.shortest_example(list(by_kind.values()), phrase):
            yield {
                "sort": phrase.sort,
                "example": said,
                "kinds": [
                    k for k, each in by_kind.items() if k and examples.understood(each, said)
                ],
                "wordings": phrase.written(tongue),
                "file": phrase.span.file,
                "line": phrase.span.line,
            }


def _lines(entries: Sequence[dict[str, Any]], *, in_full: bool) -> Iterator[str]:
    by_kinds: dict[str, dict[str, list[str]]] = {}
    for each in entries:
        sentences = by_kinds.setdefault(", ".join(each["kinds"]), {})
        sentences.setdefault(each["example"], []).extend(each["wordings"])
    for kinds, sentences in by_kinds.items():
        yield tr("On {kinds}:", kinds=kinds) if kinds else tr("On any card:")
        for sentence, wordings in sentences.items():
            yield f"  {sentence}"
            yield from (f"      {each}" for each in wordings if in_full)
        yield ""
    if in_full:
        yield tr("In a wording, (a|b) is either, [a] may be left out, and ~ takes any ending.")
    else:
        yield tr("The parts of these combine freely. Name a word to see its other wordings.")
