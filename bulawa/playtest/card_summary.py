"""What a run shows about each card."""

from collections.abc import Iterator
from typing import Literal, get_args

from attrs import frozen

from bulawa.playtest import statistics as stats
from bulawa.playtest.plan import Plan
from bulawa.playtest.statistics import POINT, Estimate
from bulawa.playtest.totals import TABLE, Happening, Totals, Worth
from dsl import words
from dsl.program import Card, Program
from dsl.words import tr

Verdict = Literal["overpowered", "unplayable", "unwanted", "idle", "harmful"]

# "Never" is said only of a card that had this many chances.
_CHANCES = 30
# A card stands out if each copy adds this much more to its side's share than its peers' copies do.
_STANDS_OUT = 0.04


@frozen
class CardResult:
    """`games` counts, for each happening, the games that had it. `worth` is the share of wins that
    all the copies add, against blanks. `beyond_peers` is, for one copy, how much more that is than
    for a copy of the army's other cards of the kind."""

    name: str
    kind: str
    copies: int
    text: str
    print_only: bool
    has_rule: bool
    games: dict[Happening, int]
    worth: Estimate | None
    beyond_peers: Estimate | None
    peers_were_played: bool

    def share(self, what: Happening) -> float:
        return self.games[what] / self.games["dealt"]

    @property
    def verdict(self) -> Verdict | None:
        games, worth, beyond = self.games, self.worth, self.beyond_peers
        if worth and beyond and worth.low > 0 and beyond.low > 0 and beyond.value >= _STANDS_OUT:
            return "overpowered"
        if not games["played"] and not games["fired"] and self.peers_were_played:
            if games["offered"] >= _CHANCES:
                return "unwanted"
            if not games["offered"] and max(games["drawn"], games["stuck"]) >= _CHANCES:
                return "unplayable"
        if self.has_rule and not games["fired"] and games["played"] >= _CHANCES:
            return "idle"
        return "harmful" if worth and worth.high < 0 else None


@frozen
class CardGroup:
    """`army` is None for cards that belong to none."""

    army: str | None
    title: str
    cards: tuple[CardResult, ...]


def groups(plan: Plan, totals: Totals, z: float) -> Iterator[CardGroup]:
    """The armies whose cards were weighed come first."""
    program = plan.program
    armies = dict.fromkeys(
        [*plan.weighed, *(s.army for each in plan.pairings for s in each), TABLE]
    )
    for army in armies:
        copies = dict(program.table_cards) if army == TABLE else plan.cards_of(army)
        dealt = sorted(
            (card for card in copies if totals.cards[army, card, "dealt"]),
            key=lambda card: program.cards[card].kind,
        )
        cards = tuple(_result(plan, totals, z, army, card, copies) for card in dealt)
        if not any(each.games["drawn"] or each.games["played"] for each in cards):
            continue
        if army == TABLE:
            yield CardGroup(None, tr("The table's cards"), cards)
        elif army is None:
            yield CardGroup(None, tr("Each player's cards"), cards)
        else:
            yield CardGroup(program.armies[army].name, program.armies[army].name, cards)


def _result(
    plan: Plan, totals: Totals, z: float, army: int | None, index: int, copies: dict[int, int]
) -> CardResult:
    program = plan.program
    card = program.cards[index]
    games = {what: totals.cards[army, index, what] for what in get_args(Happening)}
    worth = beyond = None
    # A blank that often breaks the rules would leave only unusual games to compare.
    if (own := totals.samples.get(Worth(army, index))) and 20 * games["broke"] <= own.count:
        worth = stats.paired(own, z)
        if excess := totals.samples.get(Worth(army, index, beyond_peers=True)):
            theirs = sum(copies[each] for each in plan.peers(army, index))
            beyond = stats.paired(excess, z, POINT * theirs).scaled(1 / copies[index])
    return CardResult(
        card.name,
        shown_name(program, program.kinds[card.kind].name),
        copies[index],
        text_of(card),
        card.print_only,
        any(clause.card == index for clause in program.clauses),
        games,
        worth,
        beyond,
        # In some games cards are only dealt and compared, and none is ever played.
        any(totals.cards[army, each, "played"] for each in copies),
    )


def shown_name(program: Program, name: str) -> str:
    return program.word(name, words.language()) or name.replace("_", " ")


def text_of(card: Card) -> str:
    texts = {each.language: each.text for each in card.wordings if each.what == "text"}
    return texts.get(words.language()) or next(iter(texts.values()), "")
