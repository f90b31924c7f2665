"""Runs Typst on pages.typ, in a folder that holds nothing but the cards and their pictures."""

import io
import json
import math
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst
from attrs import Factory, asdict, define, evolve, frozen

from bulawa.errors import BulawaError
from bulawa.printing.decks import Deck, Stack
from dsl.diagnostics import Diagnostic
from dsl.words import tr

SMALLEST_TEXT = 6
CARDS = 5_000
# Virtual tabletops take a grid of 10 by 7 at most, keep its last place, and want under 4096 pixels.
_CARDS_IN_A_PICTURE = 69
_PIXELS_TO_AN_INCH = 160
# Each card takes Typst a third of a megabyte. A batch fills its last page, or its last picture.
_BATCH = math.lcm(9, _CARDS_IN_A_PICTURE)
_RUNS_REMEMBERED = 11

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
        press = _Press(deck, style, folder, fonts, as_pictures)
        try:
            files = press.run(order)
        except RuntimeError as error:
            raise BulawaError(
                tr("the cards could not be typeset: {reason}", reason=error)
            ) from None
    return Typeset(files, [*deck.album.warnings, *_diagnostics(press)])


@define
class _Press:
    """Typesets a batch of cards at a time, and notes the stacks and the signs that it could not."""

    deck: Deck
    style: Style
    folder: Path
    fonts: typst.Fonts
    as_pictures: bool
    overflowing: set[int] = Factory(set)
    missing: set[str] = Factory(set)

    def run(self, order: Sequence[int]) -> list[bytes]:
        files = []
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            files += self._typeset(sorted(set(batch)), batch)
        if self.as_pictures:
            return files
        if self.overflowing:
            files += self._typeset(sorted(self.overflowing), [])
        return files if len(files) == 1 else [_joined(files)]

    def _typeset(self, stacks: list[int], order: Sequence[int]) -> list[bytes]:
        """With no `order`, it writes out the texts of `stacks` instead."""
        job = _job(
            evolve(self.deck, stacks=[self.deck.stacks[each] for each in stacks]),
            self.style,
            [stacks.index(each) for each in order],
            _CARDS_IN_A_PICTURE if self.as_pictures else None,
        )
        (self.folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
        compiler: Any = typst.Compiler(
            self.folder / "pages.typ", root=self.folder, font_paths=self.fonts
        )
        notes = json.loads(compiler.query("<notes>", field="value", one=True))
        self.overflowing.update(stacks[each] for each in notes["overflowing"])
        self.missing.update(notes["missing"])
        if self.as_pictures:
            made = compiler.compile(format="png", ppi=_PIXELS_TO_AN_INCH)
        else:
            made = compiler.compile(pdf_tags=False)
        # Typst has no call that drops what it has laid out, but forgets it after some more runs.
        for _ in range(_RUNS_REMEMBERED):
            typst.Compiler(b"", root=self.folder, font_paths=self.fonts).compile()
        return made if isinstance(made, list) else [made]


def _joined(documents: Sequence[bytes]) -> bytes:
    from pypdf import PdfWriter

    writer, file = PdfWriter(clone_from=io.BytesIO(documents[0])), io.BytesIO()
    for each in documents[1:]:
        writer.append(io.BytesIO(each))
    writer.write(file)
    return file.getvalue()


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


def _diagnostics(press: _Press) -> Iterator[Diagnostic]:
    stacks = press.deck.stacks
    for card in (stacks[index].card for index in sorted(press.overflowing)):
        message = tr(
            '"{name}" does not fit on a card, even in letters of {size} points',
            name=card.name,
            size=SMALLEST_TEXT,
        )
        hint = (
            tr("shorten it")
            if press.as_pictures
            else tr("shorten it; for now it is printed whole on the last page")
        )
        yield Diagnostic("does-not-fit", message, card.span, hint)
    for stack in stacks if press.missing else ():
        if missing := " ".join(sorted(_unusual_letters(stack) & press.missing)):
            message = tr(
                'no font has {signs}, on the card "{name}"', signs=missing, name=stack.card.name
            )
            hint = tr("give it a drawing in a block: print icons:")
            yield Diagnostic("missing-sign", message, stack.card.span, hint, severity="warning")
