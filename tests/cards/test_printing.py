"""`cards print`, with what it makes read back. The cards here are model-written."""

import struct
import zlib
from collections import Counter
from pathlib import Path

import pytest
from pypdf import PdfReader

MM = 72 / 25.4
LEGNICA = Path(__file__).parents[2] / "examples" / "legnica.csv"
HEADER = "Armia;Typ;Nazwa;Ilość;Siła;Koszt;Tekst;Tylko druk;Obrazek\n"


def row(name, copies=1, text="", picture="", army="Śląsk", might=1):
    return f"{army};Oddział;{name};{copies};{might};1;{text};{'tak' if text else ''};{picture}\n"


def text_of(pages):
    text = " ".join(page.extract_text() for page in pages)
    return " ".join(text.translate({0x200B: None, 0x2060: None}).split())


def places(page, word):
    """Where each piece of text that is `word` starts, in millimetres from the bottom left."""
    found = []

    def visit(text, cm, tm, *_):
        if text.strip() == word:
            found.append(((tm[4] * cm[0] + cm[4]) / MM, (tm[5] * cm[3] + cm[5]) / MM))

    page.extract_text(visitor_text=visit)
    return found


def cuts(page):
    """The positions of the upright and of the level cut marks, in millimetres."""
    upright, level, start = set(), set(), []

    def visit(operator, numbers, cm, _):
        if operator in (b"m", b"l"):
            x, y = (numbers[0] * cm[0] + cm[4]) / MM, (numbers[1] * cm[3] + cm[5]) / MM
            start[:] = [(x, y)] if operator == b"m" else [*start, (x, y)]
        elif operator == b"S" and len(start) == 2:
            (x, y), (end_x, end_y) = start
            if abs(x - end_x) + abs(y - end_y) < 8:
                (upright if x == end_x else level).add(round(x if x == end_x else y, 1))

    page.extract_text(visitor_operand_before=visit)
    return sorted(upright), sorted(level)


def png(width=2, height=2):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + b"\xff\0\0" * 2) * 2))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


@pytest.fixture
def printed(write, run):
    def printed(rows, *flags, status=0):
        write("a.csv", HEADER + rows)
        output = run(
            "cards",
            "print",
            "potyczka",
            "--with",
            "a.csv",
            "--army",
            "Śląsk",
            "-o",
            "a.pdf",
            *flags,
            status=status,
        )
        return PdfReader("a.pdf").pages, output

    return printed


def test_legnica_has_its_copies_its_polish_and_its_own_fonts(run):
    run("cards", "print", LEGNICA, "--army", "Śląsk", "--lang", "pl", "-o", "a.pdf")
    pages = PdfReader("a.pdf").pages
    assert len(pages) == 2 * 5
    fronts = text_of(pages[::2])
    assert fronts.count("Śląsk") == 43
    assert fronts.count("Górnicy ze Złotoryi") == 6
    assert fronts.count("Jeśli przegrasz starcie, dobierz 1 kartę.") == 2
    assert "MIECZ" not in fronts
    for font in (each for page in pages for each in page["/Resources"]["/Font"].values()):
        descriptor = font["/DescendantFonts"][0]["/FontDescriptor"]
        assert {"/FontFile2", "/FontFile3"} & descriptor.keys()


@pytest.mark.parametrize(("paper", "width", "height"), [("a4", 210, 297), ("letter", 215.9, 279.4)])
def test_nine_cards_of_63_by_88_lie_centred_between_the_cut_marks(paper, width, height, printed):
    pages, _ = printed(row("Łucznik", 10), "--paper", paper, "--no-backs")
    assert [len(places(page, "Łucznik")) for page in pages] == [9, 1]
    assert [each / MM for each in pages[0].mediabox[2:]] == pytest.approx([width, height], abs=0.1)
    upright, level = cuts(pages[0])
    assert upright == pytest.approx([width / 2 + 63 * (n - 1.5) for n in range(4)], abs=0.11)
    assert level == pytest.approx([height / 2 + 88 * (n - 1.5) for n in range(4)], abs=0.11)
    # A letter that is about 2 mm wide, in the middle of the first card.
    [(x, _)] = places(printed(row("I"), "--paper", paper)[0][0], "I")
    assert x == pytest.approx(upright[0] + 31.5, abs=1.5)


def test_each_back_lies_behind_its_front(printed):
    (front, back), _ = printed(row("A", 3) + "Śląsk;Czar;Mgła;1\n")

    def squares(page, word, mirrored):
        spots = ((210 - x if mirrored else x, y) for x, y in places(page, word))
        return Counter((int((x - 10.5) // 63), int((280.5 - y) // 88)) for x, y in spots)

    assert squares(front, "Spell", False) == squares(back, "Spell", True) == {(0, 1): 1}
    assert squares(front, "Troop", False) == squares(back, "Troop", True)


def test_a_back_does_not_tell_an_event_from_an_order(run):
    run("cards", "print", LEGNICA.with_name("kruki.csv"), "--lang", "pl", "-o", "a.pdf")
    pages = PdfReader("a.pdf").pages
    assert text_of(pages[::2]).count("Rozkaz 9") == 1
    assert text_of(pages[1::2]).count("Warhammer Wars") == 9 + 8 + 17
    assert text_of(pages[1::2]).count("Krucza Straż") == 9


def test_either_language(write, run):
    lines = ['name en "Storm"', 'flavour pl "Grzmi."', 'flavour en "Thunder."']
    card = "\n    ".join(['Spell "Burza": cost 1, weather rainy', *lines])
    write("a.rules", f'expansion "A" of potyczka\narmy "A":\n  {card}\n')
    for language, words in (
        ("pl", "Burza Czar Grzmi. deszcz"),
        ("en", "Storm Spell Thunder. rainy"),
    ):
        run("cards", "print", "a.rules", "--lang", language, "--low-ink", "-o", "a.pdf")
        text = text_of(PdfReader("a.pdf").pages)
        assert all(each in text for each in words.split())
        assert "Weteran" not in text


def test_text_is_never_markup(printed):
    text = '#read("a.csv") *b* _c_ $x$ [y] <z> @w \\n // -- ~'
    pages, _ = printed(row("= #panic()", text='"' + text.replace('"', '""') + '"'))
    assert text in text_of(pages)
    assert "= #panic()" in text_of(pages)


def test_long_text_shrinks_and_what_cannot_fit_is_reported_but_not_cut(printed):
    def words(count):
        return " ".join(f"słowo{n}" for n in range(count))

    pages, output = printed(row("Długa", text=words(130)), "--no-backs")
    assert (len(pages), words(130) in text_of(pages)) == (1, True)
    pages, output = printed(
        row("Krótka") + row("Za długa", text=words(250)), "--no-backs", status=1
    )
    assert 'a.csv:3:4: error[does-not-fit]: "Za długa"' in output
    assert words(250) in text_of(pages[1:])


def test_a_sign_that_no_font_has_is_reported(printed):
    _, output = printed(row("A", text="ąę ⚔ ⚜ 🂠 ⚡ ♥ 🟡 🟣 🐎 → ≥ ★") + row("B", text="龍"))
    assert output.count("missing-sign") == 1
    assert 'no font has 龍, on the card "B"' in output


def test_a_picture_is_printed(printed, write):
    write("art/żubr.png", png())
    pages, output = printed(row("A", picture="art\\żubr.png"))
    assert (len(pages[0].images), "warning" in output) == (1, False)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("other.png", png(), "there is no such file"),
        ("b.png", png()[:40], "it is damaged"),
        ("b.png", b"words", "it is not a PNG"),
        ("b.png", png(30_000, 30_000), "over the limit"),
        ("../b.png", png(), "must be in the folder"),
    ],
)
def test_a_bad_picture_is_a_warning_and_a_placeholder(name, content, reason, printed, write):
    write(name, content)
    pages, output = printed(row("A", picture=name.replace("other", "b")))
    assert "a.csv:2:9: warning[bad-picture]" in output
    assert reason in output
    assert (len(pages[0].images), "no picture" in text_of(pages)) == (0, True)


def test_no_path_reaches_a_picture_outside_the_folder(printed, write, folder):
    outside = folder.parent / "outside.png"
    outside.write_bytes(png())
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
    drawing += '<image href="{}" width="9" height="9"/></svg>'
    write("near.svg", drawing.format("../outside.png"))
    write("far.svg", drawing.format(outside.as_posix()))
    pages, _ = printed(
        row("A", picture=outside) + row("B", picture="near.svg") + row("C", picture="far.svg")
    )
    assert len(pages[0].images) == 0


def test_only_what_has_changed(printed, write, run):
    write("old.csv", HEADER + row("Taka sama", 2) + row("Silniejsza", 2) + row("Liczniejsza", 2))
    rows = row("Taka sama", 2) + row("Silniejsza", 2, might=2) + row("Liczniejsza", 3) + row("Nowa")
    text = text_of(printed(rows, "--since", "old.csv")[0])
    assert [text.count(x) for x in ("Taka sama", "Silniejsza", "Liczniejsza", "Nowa")] == [
        0,
        2,
        1,
        1,
    ]
    assert "No card has changed" in run(
        "cards", "print", "a.csv", "--since", "a.csv", "-o", "b.pdf"
    )
    assert not Path("b.pdf").exists()


def test_pictures_for_a_virtual_tabletop(write, run, folder):
    write("a.csv", HEADER + row("A", 70))
    run("cards", "print", "a.csv", "-o", "t.png")
    sizes = {x.name: struct.unpack(">II", x.read_bytes()[16:24]) for x in folder.glob("*.png")}
    assert sizes.keys() == {"t.png", "t-backs.png", "t-2.png", "t-2-backs.png"}
    width, height = sizes["t.png"]
    assert max(width, height) <= 4096
    assert width / height == pytest.approx(10 * 63 / (7 * 88), abs=0.001)


def test_a_card_picture_is_never_written_over(write, run):
    write("a.csv", HEADER + row("A", picture=write("b.png", png())))
    run("cards", "print", "a.csv", "-o", "b.png", status=2)
    assert Path("b.png").read_bytes() == png()


@pytest.mark.parametrize(
    "block",
    [
        "print Trop:\n  left: cost",
        "print Troop:\n  lft: cost",
        "print Troop:\n  left: cots",
        'print icons:\n  cots: "x"',
        'print colours:\n  "Stara Gwardia": "#12"',
        'print colours:\n  "Nowa Gwardia": red',
    ],
)
def test_a_mistake_in_a_layout_is_an_error(block, write, run):
    write("a.rules", f'expansion "A" of potyczka\n{block}\n')
    assert "a.rules:3:3: error[bad-layout]" in run("check", "a.rules", status=1)


def test_batches_make_one_document_with_the_long_texts_last(printed, monkeypatch):
    monkeypatch.setattr("bulawa.printing.typesetting._BATCH", 9)
    long = " ".join(f"słowo{n}" for n in range(250))
    rows = row("Pierwsza", 8) + row("Za długa", 2, text=long) + row("Ostatnia", 9, text="𓀀")
    pages, output = printed(rows, status=1)
    names = ("Pierwsza", "Za długa", "Ostatnia")
    counts = [[text_of([page]).count(name) for name in names] for page in pages]
    back = [0, 0, 0]
    assert counts == [[8, 1, 0], back, [0, 1, 8], back, [0, 0, 1], back, [0, 1, 0]]
    assert long in text_of(pages[-1:])
    assert (output.count("does-not-fit"), output.count("missing-sign")) == (1, 1)
