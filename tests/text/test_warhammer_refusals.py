"""Texts that Warhammer's phrases must refuse, since any reading of them would play wrongly.

Each stands beside the nearest text that is understood. What those do in play is in
games/warhammer/phrases/readings.scenarios.rules.
"""

from functools import cache

import pytest

from bulawa.building import link_files
from bulawa.library import Shelf
from dsl.text import examples
from dsl.text.readers import Readers

# The kind of card, the language, and a text with its doubtful part as [refused|understood].
PAIRS = """
Elite en While this squad is next to your Main Hero, [the hero|your Main Hero] can't be attacked.
Elite en While next to an enemy[, Heroes get| Hero, this squad gets] +1 to hit.
Elite pl Gdy stoi obok Bohatera, [wrogi oddział|ten oddział] nie może się ruszać.
Basic en Gets +1 🔴 for each [model|model in this squad].
Basic pl Gdy [jednostka|dowolna jednostka] zginie, zyskaj 1 ⚡.
Basic en After attacking, destroy a [model|model in this squad].
Hero pl Twoje oddziały obok [Bohatera|tego bohatera] mają +1 do trafienia.
Hero pl Na początku [każdej|każdej twojej] tury zyskaj 1 ⚡.
Hero en [The|Your] Main Hero gets +1 to hit.
Hero en When this squad attacks, if the target is wounded, deal 1 damage to [it|the target].
Hero en When attacked, deal 1 damage to the attacker and push [it|the attacker] 1 square.
Hero en [When|Before] this squad is attacked, the attacker gets -1 to hit this turn.
Hero en After attacking, the target cannot move [this turn|until your next turn].
Hero en At the end of your turn, this squad takes 1 less damage [this turn|until your next turn].
Hero en Gets +1 to hit[ and|. It] rerolls misses against Heroes.
Basic en When an enemy attacks this squad, [it|the attacker] takes 1 damage.
Basic pl Po ataku odepchnij [go|cel] o 1 pole.
Basic en Your other squads get +1 to hit while adjacent to [it|this squad].
Basic en Your squads get +1 🔴 for each [adjacent enemy|enemy adjacent to this squad].
Basic en At the [start|end] of your turn, if this squad has not moved, gain 1 ⚡.
Basic en Once per game, this squad takes no damage [this turn|until your next turn].
Support en [It|This model] gets +1 ♥.
Fortification en Adjacent squads cannot attack [it|this fortification].
Fortification en Your squads may reroll 1 die per [turn|attack].
Event en An enemy squad cannot move [this turn|until your next turn].
Event en Choose an enemy squad. It gets -1 to hit[| until your next turn].
Event pl Wybierz wrogi oddział. Do [końca|twojej następnej] tury ma -1 do trafienia.
Event en Your squads take 1 less damage[| until your next turn].
Event en Your Elite squads cost 1 ⚡ less [this turn|in your next turn].
Event en A friendly squad may [move|immediately move] 1 square.
Event en You may make [1|1 additional] attack.
Event en Deal 2 damage to an enemy squad that [has moved this turn|is wounded].
Event en Heal 2 ♥ in each [wounded|Elite] friendly squad. This turn, they get +1 to hit.
Event en Roll 3 dice. For each [1|6] deal 2 damage to an enemy squad.
Event en Discard a card from [their|your] hand.
Event en The opponent discards a card from [your|their] hand.
Event pl Dobierz 3 karty i odrzuć 2 [z nich|karty].
Event en Reroll [1 die|misses].
Event en Deal 1 damage to 2 [friendly|enemy] squads.
"""


@cache
def readers():
    return Readers(link_files(["warhammer"], Shelf()))


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_a_doubtful_text_is_refused_and_its_clear_neighbour_is_not(line):
    kind, tongue, text = line.split(" ", 2)
    before, choice, after = text.replace("]", "[").split("[")
    refused, clear = (before + each + after for each in choice.split("|"))
    reader = readers().reader(tongue, kind)
    assert examples.understood(reader, refused) is None
    assert examples.understood(reader, clear) is not None
