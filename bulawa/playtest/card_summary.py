"""What a run shows about each card."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from statistics import median
from typing import Literal, get_args

from attrs import evolve, frozen

from bulawa.playtest import statistics as stats
from bulawa.playtest.plan import Plan, playable_kinds
from bulawa.playtest.statistics import POINT, Estimate
from bulawa.playtest.totals import TABLE, Happening, Totals, Worth
from dsl.text.icons import with_icons
from dsl.words import tr
from interpreter.wording import Lexicon

Verdict = Literal["overpowered", "unplayable", "unwanted", "idle", "harmful"]

# "Never" is said only of a card that had this many chances.
_CHANCES = 30
# Some card is always the best of its kind. To stand out, a copy must add this much more to its
# side's share than a copy of the next best does, and so many times as much. One of only two
# cards needs a wider gap, since the other may just be weak. All copies together must add _MUCH.
_GAP, _RATIO, _RATIO_OF_TWO, _MUCH = 0.04, 1.6, 3, 0.1


@frozen
class CardResult:
    """`counts` is as in Totals.cards. `worth` is the share of wins that
    all the copies add, against blanks. `beyond_peers` is, for one copy, how much more that is than
    for a copy of the army's other cards of the kind."""

    name: str
    shown_name: str
    kind: str
    copies: int
    text: str
    print_only: bool
    has_rule: bool
    counts: dict[Happening, int]
    worth: Estimate | None
    beyond_peers: Estimate | None
    verdict: Verdict | None = None

    def per_game(self, what: Happening) -> float:
        return self.counts[what] / self.counts["dealt"]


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
        if not any(each.counts["drawn"] or each.counts["played"] for each in cards):
            continue
        # Any other army has met too few opponents for its cards to be judged.
        if army in plan.weighed or army in (None, TABLE):
            results = dict(zip(dealt, cards, strict=True))
            kept = _kinds_only_kept(plan, results)
            cards = tuple(
                evolve(each, verdict=_verdict(each, cards, is_kept=program.cards[n].kind in kept))
                for n, each in results.items()
            )
        if army == TABLE:
            yield CardGroup(None, tr("The table's cards"), cards)
        elif army is None:
            yield CardGroup(None, tr("Each player's cards"), cards)
        else:
            yield CardGroup(program.armies[army].name, program.armies[army].name, cards)


def _kinds_only_kept(plan: Plan, cards: dict[int, CardResult]) -> set[int]:
    """Those that are there to be owned, as points are: no zone in play holds them, and none of
    these cards of theirs was ever played."""
    program = plan.program
    playable = playable_kinds(program)
    playable |= {program.cards[n].kind for n, each in cards.items() if each.counts["played"]}
    return set(range(len(program.kinds))) - playable


def _result(
    plan: Plan, totals: Totals, z: float, army: int | None, index: int, copies: dict[int, int]
) -> CardResult:
    program = plan.program
    card, lexicon = program.cards[index], Lexicon(program)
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
        lexicon.card_name(index),
        lexicon.word(program.kinds[card.kind].name, "kind"),
        copies[index],
        text_of(lexicon, index),
        card.print_only,
        any(clause.card == index for clause in program.clauses),
        games,
        worth,
        beyond,
    )


def _verdict(card: CardResult, group: Sequence[CardResult], *, is_kept: bool) -> Verdict | None:
    counts, worth, beyond = card.counts, card.worth, card.beyond_peers
    if worth and beyond and worth.low > 0 and beyond.low > 0 and worth.value >= _MUCH:
        # In a kind that the bots can hardly use, an ordinary card would stand out too.
        ordinary = median(each.worth.value / each.copies for each in group if each.worth)
        least = _outstanding([each for each in group if each.kind == card.kind])
        if worth.value / card.copies >= max(least, _RATIO * ordinary):
            return "overpowered"
    # In some games cards are only dealt and compared, and none is ever played.
    is_of_use = is_kept or counts["played"] or counts["fired"] or (worth and worth.low > 0)
    if any(each.counts["played"] for each in group) and not is_of_use:
        if counts["offered"] >= _CHANCES:
            return "unwanted"
        if not counts["offered"] and max(counts["drawn"], counts["stuck"]) >= _CHANCES:
            return "unplayable"
    if card.has_rule and not counts["fired"] and counts["played"] >= _CHANCES:
        return "idle"
    return "harmful" if worth and worth.high < 0 else None


def _outstanding(cards: Sequence[CardResult]) -> float:
    """The least worth of a copy that is above a wide gap, with most of the cards below that gap."""
    worths = sorted((c.worth.value / c.copies for c in cards if c.worth), reverse=True)
    ratio = _RATIO if len(worths) > 2 else _RATIO_OF_TWO
    gaps = list(pairwise(worths))[: max(1, len(worths) // 3)]
    return min((high for high, low in gaps if high >= max(low + _GAP, low * ratio)), default=inf)


def text_of(lexicon: Lexicon, card: int) -> str:
    return with_icons(lexicon.program, lexicon.wording(card, "text") or "")


def card_columns() -> str:
    return tr(
        "Drawn and played are times in a game. Stuck is the share of games that ended with a copy "
        "in the hand, and worked the share in which its text took effect."
    )
