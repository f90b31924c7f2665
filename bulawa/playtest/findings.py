"""Says in plain words what a summary shows. A difference is claimed only where an interval leaves
out "no difference"."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from attrs import frozen

from bulawa.playtest.card_summary import CardGroup, CardResult
from bulawa.playtest.figures import number, percent, percent_within, points_within
from bulawa.playtest.figures import number_within as within
from bulawa.playtest.summary import Comparison, PairingResult, Rate, Summary
from dsl.words import tr

Tone = Literal["problem", "note", "fine"]

# A side may be this far from a fair share, as a part of it, before that is a problem: with two
# players, from 40% to 60%.
TOLERANCE = 0.2
_MANY_DRAWS = 0.25
_PAIRINGS_TOLD = 4
_SLIGHT = 0.05
_SAYS_NOTHING = 0.5


@frozen
class Finding:
    """`code` and `subject` are for programs, `headline` and `detail` for people."""

    code: str
    tone: Tone
    subject: str | None
    headline: str
    detail: str


def findings(summary: Summary) -> list[Finding]:
    """Problems first."""
    found = [
        *_pairings(summary),
        *(each for group in summary.cards for each in _cards(group)),
        *(each for other in summary.others for each in _comparison(other)),
        *_order_of_play(summary),
        *_draws(summary),
    ]
    return sorted(found, key=lambda finding: get_args(Tone).index(finding.tone))


def _pairings(summary: Summary) -> Iterator[Finding]:
    pairings = [each for each in summary.pairings if len(each.sides) > 1]
    uneven = [
        each
        for each in pairings
        if not each.is_mirror and any(s.estimate.differs_from(summary.fair) for s in each.sides)
    ]
    unfair = [each for each in summary.overall if each.estimate.differs_from(summary.fair)]
    overall = [_overall(each, summary.fair) for each in unfair]
    yield from overall
    # A side that is out of line with all the others explains its own pairings.
    culprits = {each.subject for each in overall if each.tone == "problem"}
    untold = [each for each in uneven if not any(side.name in culprits for side in each.sides)]
    untold.sort(key=lambda pairing: -max(side.estimate.value for side in pairing.sides))
    yield from (_uneven(each, summary.fair) for each in untold[:_PAIRINGS_TOLD])
    if more := len(untold[_PAIRINGS_TOLD:]):
        headline = tr("More pairings are uneven: {count}", count=more)
        yield Finding("imbalance", "note", None, headline, tr("The table has them all."))
    if (even := [each for each in pairings if each not in uneven]) and (uneven or not unfair):
        yield _even(even, summary.fair, are_all=not uneven)


def _overall(side: Rate, fair: float) -> Finding:
    is_large = abs(side.estimate.value - fair) > TOLERANCE * fair
    if side.estimate.value > fair:
        headline = tr("{side} is stronger than the others", side=side.name)
    else:
        headline = tr("{side} is weaker than the others", side=side.name)
    tone: Tone = "problem" if is_large else "note"
    return Finding("imbalance", tone, side.name, headline, _share(side, fair))


def _share(side: Rate, fair: float) -> str:
    return tr(
        "{side} takes {share} of the wins, where {fair} would be fair.",
        side=side.name,
        share=percent_within(side.estimate),
        fair=percent(fair, 0),
    )


def _uneven(pairing: PairingResult, fair: float) -> Finding:
    shown = [each for each in pairing.sides if each.estimate.differs_from(fair)]
    side = max(
        shown, key=lambda each: (each.estimate.value > fair, abs(each.estimate.value - fair))
    )
    others = ", ".join(each.name for each in pairing.sides if each is not side)
    is_large = abs(side.estimate.value - fair) > TOLERANCE * fair
    if side.estimate.value < fair:
        headline = tr("{side} falls behind against {others}", side=side.name, others=others)
    elif is_large:
        headline = tr("{side} is too strong against {others}", side=side.name, others=others)
    else:
        headline = tr("{side} has a small edge against {others}", side=side.name, others=others)
    tone: Tone = "problem" if is_large else "note"
    return Finding("imbalance", tone, side.name, headline, _share(side, fair))


def _even(pairings: Sequence[PairingResult], fair: float, *, are_all: bool) -> Finding:
    estimates = [side.estimate for each in pairings for side in each.sides]
    low, high = min(each.low for each in estimates), max(each.high for each in estimates)
    detail = tr(
        "Allowing for luck, every side's true share of the wins is between {low} and {high}.",
        low=percent(low),
        high=percent(high),
    )
    if _is_close(low, high, fair):
        headline = (
            tr("No imbalance was found") if are_all else tr("The other pairings show no imbalance")
        )
        return Finding("no-imbalance", "fine", None, headline, detail)
    if not are_all:
        headline = tr("The other pairings show no imbalance, but one is not ruled out")
    elif high - low > _SAYS_NOTHING:
        headline = tr("These are too few games to judge the balance")
    else:
        headline = tr("No imbalance was found, but one is not ruled out")
    return Finding("no-imbalance", "note", None, headline, _with_advice(detail))


def _is_close(low: float, high: float, fair: float) -> bool:
    """Whether an interval rules out a problem. Finding none is not enough to call a game fair."""
    return max(high - fair, fair - low) <= TOLERANCE * fair


def _with_advice(detail: str) -> str:
    return detail + " " + tr("That is a wide range: more games (--games) would narrow it.")


def _cards(group: CardGroup) -> Iterator[Finding]:
    army = f" ({group.army})" if group.army else ""
    for card in group.cards:
        name = tr('"{card}"', card=card.shown_name) + army
        if finding := _card(card, name):
            yield finding
    if unwanted := [each.shown_name for each in group.cards if each.verdict == "unwanted"]:
        names = ", ".join(tr('"{card}"', card=each) for each in unwanted)
        headline = tr("The bots never played: {cards}", cards=names + army)
        detail = tr("They often could have. Such a card is useless, or needs more foresight.")
        yield Finding("unplayed-cards", "note", group.army, headline, detail)
    slight = {
        card.shown_name: card.worth.high
        for card in group.cards
        if card.worth and not card.verdict and card.worth.low <= 0 and card.worth.high < _SLIGHT
    }
    if slight and group.army:
        headline = tr("Some cards of {army} show no worth", army=group.army)
        detail = tr(
            "In these bots' hands, each adds at most {most} points over a blank card: {cards}.",
            most=number(100 * max(slight.values()), 1),
            cards=", ".join(slight),
        )
        yield Finding("slight-cards", "note", group.army, headline, detail)


def _card(card: CardResult, name: str) -> Finding | None:
    games = card.counts
    match card.verdict:
        case "overpowered" if card.worth and card.beyond_peers:
            detail = tr(
                "Against blank cards it adds {worth} to its side's share of the wins. One copy is "
                "worth {beyond} more than a copy of the other cards of its kind.",
                worth=points_within(card.worth),
                beyond=points_within(card.beyond_peers),
            )
            headline = tr("{card} looks overpowered", card=name)
            return Finding("overpowered-card", "problem", card.name, headline, detail)
        case "unplayable":
            detail = tr(
                "It could never be played. Games in which it was drawn: {count}.",
                count=number(max(games["drawn"], games["stuck"])),
            )
            headline = tr("{card} is a dead card", card=name)
            return Finding("dead-card", "problem", card.name, headline, detail)
        case "idle":
            detail = tr(
                "Its text never took effect. Games in which it was played: {count}.",
                count=number(games["played"]),
            )
            headline = tr("{card} has dead text", card=name)
            return Finding("dead-text", "problem", card.name, headline, detail)
        case "harmful" if card.worth:
            detail = tr(
                "Against blank cards it changes its side's share of the wins by {worth}. It may "
                "cost more than it gives, or tempt the bots when another card would do better.",
                worth=points_within(card.worth),
            )
            headline = tr("{card} does worse than a blank card", card=name)
            return Finding("weak-card", "note", card.name, headline, detail)
    return None


def _comparison(other: Comparison) -> Iterator[Finding]:
    """An option is told as a change from the rules under test, and earlier rules the other way."""
    subject = "=".join(other.option) if other.option else None
    sign = 1 if subject else -1
    sentences = []
    shifts = [each for each in other.shifts if each.change.differs_from(0)]
    # A side that met only one opponent would just repeat that one's news.
    shifts = [each for each in shifts if 1.5 * each.games > max(s.games for s in shifts)]
    for shift in shifts[:1] if len(other.shifts) == 2 else shifts:
        old, new = (shift.here, shift.there)[::sign]
        sentences.append(
            tr(
                "{side} goes from {old} to {new} of the wins: {change}.",
                side=shift.name,
                old=percent(old),
                new=percent(new),
                change=points_within(shift.change.scaled(sign)),
            )
        )
    moves_balance = bool(sentences)
    if other.draws.differs_from(0):
        sentences.append(tr("Draws: {figure}.", figure=points_within(other.draws.scaled(sign))))
    if other.length.differs_from(0):
        sentences.append(tr("Moves in a game: {figure}.", figure=within(other.length.scaled(sign))))
    if subject and moves_balance:
        headline = tr("The option {option} shifts the balance", option=subject)
    elif subject:
        headline = tr("The option {option} shows no effect on the balance", option=subject)
    elif moves_balance:
        headline = tr("The new version shifts the balance")
    else:
        headline = tr("The new version shows no effect on the balance")
    detail = " ".join(sentences) or tr("Any difference is too small to show in this many games.")
    code = ("option" if subject else "version") + ("-shift" if moves_balance else "-no-shift")
    if other.games:
        yield Finding(
            code, "note" if sentences or not subject else "fine", subject, headline, detail
        )


def _order_of_play(summary: Summary) -> Iterator[Finding]:
    fair, starter = summary.fair, summary.starter
    if starter:
        share = starter.estimate
        detail = tr("Whoever moves first takes {share} of the wins.", share=percent_within(share))
        if not share.differs_from(fair) and share.high - share.low > _SAYS_NOTHING:
            headline = tr("These are too few games to judge the first move")
            yield Finding("no-first-move", "note", None, headline, detail)
        elif not share.differs_from(fair) and not _is_close(share.low, share.high, fair):
            headline = tr("Moving first shows no effect, but one is not ruled out")
            yield Finding("no-first-move", "note", None, headline, _with_advice(detail))
        elif not share.differs_from(fair):
            yield Finding("no-first-move", "fine", None, tr("Moving first shows no effect"), detail)
        elif share.value > fair:
            yield Finding("first-move", "note", None, tr("It helps to move first"), detail)
        else:
            yield Finding("first-move", "note", None, tr("It hurts to move first"), detail)
    estimates = [seat.estimate for seat in summary.seats]
    is_the_same_news = len(estimates) == 2 and starter and starter.estimate in estimates
    shown = [seat for seat in summary.seats if seat.estimate.differs_from(fair)]
    if shown and not is_the_same_news:
        shares = "; ".join(f"{seat.name}: {percent_within(seat.estimate)}" for seat in shown)
        detail = tr("The share of the wins for {shares}.", shares=shares)
        yield Finding("seat", "note", None, tr("It matters where a player sits"), detail)


def _draws(summary: Summary) -> Iterator[Finding]:
    if summary.draws.estimate.low > _MANY_DRAWS and summary.seats:
        share = percent_within(summary.draws.estimate)
        detail = tr("{share} of the games have no single winner.", share=share)
        yield Finding("draws", "note", None, tr("Many games are drawn"), detail)
