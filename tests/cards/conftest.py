from pathlib import Path

import pytest
from click.testing import CliRunner

from bulawa.cli import commands

# Small, so that each test loads it at once, and with every sort of field that a sheet can fill.
GAME = """\
language 1
game "Potyczka" for 2 players
values Weather: sunny, rainy
kind Troop: might, cost, red = 0, blue = 0, limit = 1, size = 1, flying: yes or no
kind Spell: cost, weather
keyword PIECHOTA, SZLACHTA
each player has:
  gold: number
  zone pile: deck, starts with Troop and Spell
  zone front: in play
rule strength(troop) = might of troop
play:
  the game is drawn
Spell "Mgła": cost 1, weather rainy
army "Stara Gwardia":
  2 x Troop "Weteran": might 3, cost 2, PIECHOTA
  Spell "Mgła"
sheet pl:
  Troop: "Oddział", "Oddziały"
  Spell: "Czar", "Czary"
  might: "Siła"
  cost: "Koszt"
  red: "Kości", "Czerwone"
  blue: "Kości"
  limit: "Limit"
  weather: "Pogoda"
  flying: "Lata"
  rainy: "deszcz"
  sunny: "słońce"
  "count red": "🔴", "czerwona", "czerwone"
  "count blue": "🔵", "niebieska", "niebieskie"
  "limit 1, size 2": "Max 1/4"
  "copies of Spell": 2
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with the game `potyczka` in it."""
    inner = tmp_path / "work"
    inner.mkdir()
    monkeypatch.chdir(inner)
    Path("potyczka.rules").write_text(GAME, encoding="utf-8")
    return inner


@pytest.fixture
def run():
    def run(*words, status=0):
        result = CliRunner().invoke(commands, [str(each) for each in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def write():
    def write(name, content):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def cards_of():
    """Each army's cards, by name: kind, copies, fields, keywords, wordings and `print only`."""
    from bulawa.card_sets import load_cards

    def cards_of(*names):
        program = load_cards(names, {}).program
        return {
            army.name: {
                card.name: {
                    "kind": program.kinds[card.kind].name,
                    "copies": copies,
                    **card.fields,
                    "keywords": card.keywords,
                    "print only": card.print_only,
                    "clauses": len(card.standing),
                    **{f"{x.what} {x.language}".strip(): x.text for x in card.wordings},
                }
                for card, copies in ((program.cards[index], n) for index, n in army.cards)
            }
            for army in program.armies
        }

    return cards_of
