"""Runs Typst on pages.typ, in a folder that holds nothing but the cards and their pictures."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst
from attrs import asdict, evolve, frozen

from bulawa.errors import BulawaError
from bulawa.printing.decks import Deck, Stack
from dsl.diagnostics import Diagnostic
from dsl.words import tr

SMALLEST_TEXT = 6
CARDS = 5_000
# Virtual tabletops take a grid of 10 by 7 at most, keep its last place, and want under 4096 pixels.
_CARDS_IN_A_PICTURE = 69
_PIXELS_TO_AN_INCH = 160

_HERE = Path(__file__).parent


@frozen
class Style:
    language: str
    paper: str = "a4"
    low_ink: bool = False
    backs: bool = True


@frozen
class Typeset:
    """`files` has the PDF, or each picture of fronts, followed by any of its backs."""

    files: list[bytes]
    diagnostics: list[Diagnostic]


def typeset(deck: Deck, style: Style, *, as_pictures: bool) -> Typeset:
    order = [index for index, stack in enumerate(deck.stacks) for _ in range(stack.copies)]
    if len(order) > CARDS:
        raise BulawaError(
            tr("at most {most} cards can be printed at once; pick an --army", most=CARDS)
        )
    fonts = typst.Fonts(include_system_fonts=False, font_paths=[_HERE / "fonts"])
    with TemporaryDirectory(prefix="bulawa-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        deck = _without_broken_pictures(deck, folder, fonts)
        for template in _HERE.glob("*.typ"):
            shutil.copyfile(template, folder / template.name)
        job = _job(deck, style, order, _CARDS_IN_A_PICTURE if as_pictures else None)
        (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
        compiler: Any = typst.Compiler(folder / "pages.typ", root=folder, font_paths=fonts)
        try:
            notes = json.loads(compiler.query("<notes>", field="value", one=True))
            form = (
                {"format": "png", "ppi": _PIXELS_TO_AN_INCH} if as_pictures else {"pdf_tags": False}
            )
            made = compiler.compile(**form)
        except RuntimeError as error:
            raise BulawaError(
                tr("the cards could not be typeset: {reason}", reason=error)
            ) from None
    found = [*deck.album.warnings, *_diagnostics(deck.stacks, notes, as_pictures=as_pictures)]
    return Typeset(made if isinstance(made, list) else [made], found)


def _without_broken_pictures(deck: Deck, folder: Path, fonts: typst.Fonts) -> Deck:
    """Copies the pictures into `folder`. Only Typst can tell whether it can draw one."""
    used = {*deck.drawings.values(), *(each.face.picture for each in deck.stacks)}
    broken = set()
    for name, picture in deck.album.pictures.items():
        if name in used:
            try:
                shutil.copyfile(picture.path, folder / name)
                trial = f'#image("{name}", width: 1cm, height: 1cm)'.encode()
                typst.Compiler(trial, root=folder, font_paths=fonts).compile()
            except (OSError, RuntimeError):
                deck.album.warn(picture.written, picture.span, tr("it is damaged"))
                broken.add(name)
    return evolve(
        deck,
        drawings={sign: name for sign, name in deck.drawings.items() if name not in broken},
        stacks=[
            evolve(each, face=evolve(each.face, picture=None))
            if each.face.picture in broken
            else each
            for each in deck.stacks
        ],
    )


def _job(deck: Deck, style: Style, order: list[int], in_a_picture: int | None) -> dict[str, Any]:
    backs = {back: n for n, back in enumerate(dict.fromkeys(each.back for each in deck.stacks))}
    return {
        **asdict(style),
        "in_a_picture": in_a_picture,
        "smallest_text": SMALLEST_TEXT,
        "drawings": deck.drawings,
        "faces": [asdict(each.face) for each in deck.stacks],
        "back_faces": [asdict(each) for each in backs],
        "back_of": [backs[each.back] for each in deck.stacks],
        "order": order,
        "letters": sorted({letter for each in deck.stacks for letter in _unusual_letters(each)}),
        "no_picture": tr("no picture"),
        "too_long": tr("This card's text is too long to fit."),
    }


def _unusual_letters(stack: Stack) -> set[str]:
    shown = json.dumps([asdict(stack.face), asdict(stack.back)], ensure_ascii=False)
    return {each for each in shown if each > "\u017f" and each.isprintable()}


def _diagnostics(
    stacks: Sequence[Stack], notes: dict[str, Any], *, as_pictures: bool
) -> Iterator[Diagnostic]:
    for card in (stacks[index].card for index in notes["overflowing"]):
        message = tr(
            '"{name}" does not fit on a card, even in letters of {size} points',
            name=card.name,
            size=SMALLEST_TEXT,
        )
        hint = (
            tr("shorten it")
            if as_pictures
            else tr("shorten it; for now it is printed whole on the last page")
        )
        yield Diagnostic("does-not-fit", message, card.span, hint)
    for stack in stacks if notes["missing"] else ():
        if missing := " ".join(sorted(_unusual_letters(stack) & set(notes["missing"]))):
            message = tr(
                'no font has {signs}, on the card "{name}"', signs=missing, name=stack.card.name
            )
            hint = tr("give it a drawing in a block: print icons:")
            yield Diagnostic("missing-sign", message, stack.card.span, hint, severity="warning")
