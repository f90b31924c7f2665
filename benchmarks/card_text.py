"""How many cards of a list are understood as typed, and as what.

    scripts/python benchmarks/card_text.py GAME FILE [--misses]

Each line of FILE is "Kind | text", in either language. A line "keywords: A, B" declares keywords.
Whether a meaning is right is for its reader to judge.
"""

import sys
import tempfile
from pathlib import Path

import bulawa
from bulawa import checking
from bulawa.building import link_files
from bulawa.library import Shelf
from dsl import ast
from dsl.text.cards import read_cards
from dsl.types import Values


def expansion(game, lines):
    """The text of a rule file with a card for each line, whose text is on line 2n + 4."""
    program = bulawa.load(game)._engine(None).program
    known = {rule.name for rule in program.rules}
    listed = (
        each for line in lines if line.startswith("keywords:") for each in line[9:].split(",")
    )
    keywords = [each.strip().replace(" ", "_") for each in listed]
    new = ", ".join(each for each in dict.fromkeys(keywords) if each not in known)
    source = [f'expansion "Trial" of {game}', f"keyword {new}" if new else ""]
    rows = [[part.strip() for part in line.split("|", 1)] for line in lines if "|" in line]
    for number, (name, text) in enumerate(rows):
        kind = next(each for each in program.kinds if each.name == name)
        fields = [
            f"{each.name} {each.type.names[0] if isinstance(each.type, Values) else 1}"
            for each in kind.fields
        ]
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        source += [f'{name} "_{number}": {", ".join(fields + keywords)}', f'  text pl "{escaped}"']
    return "\n".join(source), rows


def main(game, file, *flags):
    source, rows = expansion(game, Path(file).read_text(encoding="utf-8").splitlines())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trial.rules")
        path.write_text(source, encoding="utf-8")
        found = checking.check([path], {})
        declarations = read_cards(link_files([path], Shelf())).linked.parts[-1].file.declarations
    cards = [each for each in declarations if isinstance(each, ast.Card)]
    understood = 0
    for number, (card, (kind, text)) in enumerate(zip(cards, rows, strict=True)):
        own = [e for e in found if e.file.endswith(path.name) and e.line == 2 * number + 4]
        fine = all(each.severity != "error" for each in own)
        understood += fine
        if not fine or "--misses" not in flags:
            print("ok" if fine else "NO", kind, "|", text)
            for line in card.lines if fine else ():
                if getattr(line, "what", "") == "meaning" and line.language.text == "en":
                    print("   =", line.text.text)
            for each in own:
                print(
                    f"   {each.code}: {each.message}",
                    each.hint * (each.code == "ambiguous") if each.hint else "",
                )
    print(f"{understood} of {len(rows)} understood")


if __name__ == "__main__":
    main(*sys.argv[1:])
