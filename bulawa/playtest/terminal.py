"""The report's summary for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from bulawa.playtest import settings
from bulawa.playtest.card_summary import CardGroup, card_columns
from bulawa.playtest.figures import number, percent, percent_range, points, points_range
from bulawa.playtest.report import Report
from bulawa.playtest.summary import Rate
from bulawa.problems import harmless
from dsl.words import tr

_MARKS = {"problem": ("!", "bold red"), "note": ("*", "bold"), "fine": ("+", "bold green")}
_PIPED_WIDTH = 100


def show(report: Report) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    for fault in report.faults:
        # Not wrapped, so that the command in it can be copied.
        console.print(Text(f"{fault}\n"), soft_wrap=True)
    for each in _parts(report, min(console.width, _PIPED_WIDTH)):
        console.print(each)


def _text(text: str, style: str = "") -> Text:
    return Text(harmless(text), style)


def _parts(report: Report, width: int) -> Iterator[RenderableType]:
    summary = report.summary
    yield _text(" + ".join([report.run.plan.program.title, *report.files]), "bold")
    yield _text(report.what_was_played)
    if report.cut_short:
        yield _text(report.cut_short)
    if report.print_only:
        yield _text(settings.print_only_notice(report.print_only))
    yield ""
    for finding in report.findings:
        mark, style = _MARKS[finding.tone]
        yield _text(f"{mark} {finding.headline}", style)
        yield _text(textwrap.indent(textwrap.fill(finding.detail, max(20, width - 2)), "  "))
    if summary.lengths is None:
        return
    yield from ("", _rates(report), "")
    weighed = [group for group in summary.cards if any(card.worth for card in group.cards)]
    # The table's cards have no worth, but in a deck-builder they are the ones to be judged.
    weighed += [g for g in summary.cards if weighed and g.army is None and g not in weighed]
    for group in weighed:
        yield from (_cards(group), "")
    notes = [report.draws_and_length, _about_ranges()]
    for note in (*notes, card_columns(), _about_worth()) if weighed else notes:
        yield _text(textwrap.fill(note, width))


def _about_ranges() -> str:
    return tr("Luck blurs every figure, but the true one is almost surely in its likely range.")


def _about_worth() -> str:
    return tr("Worth is how many wins in 100 games a side loses if all the copies are blank.")


def _table(headings: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(headings):
        table.add_column(_text(heading), justify="right" if position else "left", overflow="fold")
    return table


def _rates(report: Report) -> Table:
    summary = report.summary
    table = _table([tr("Side"), tr("Games"), tr("Share of wins"), tr("Likely range")])

    def add(name: str, rate: Rate) -> None:
        estimate = rate.estimate
        cells = (name, number(rate.games), percent(estimate.value), percent_range(estimate))
        table.add_row(*map(_text, cells))

    # The side that meets all the others is the one that the user asked about.
    tested = {rate.name for rate in summary.overall}
    for pairing in summary.pairings:
        first, *others = sorted(pairing.sides, key=lambda side: side.name not in tested)
        if len(others) == 1:
            add(tr("{side} against {others}", side=first.name, others=others[0].name), first)
        else:
            for side in pairing.sides:
                add(side.name, side)
            table.add_section()
    for rate in summary.overall:
        add(tr("{side} against all", side=rate.name), rate)
    for rate in (*filter(None, [summary.starter]), *summary.seats):
        add(rate.name, rate)
    return table


def _cards(group: CardGroup) -> Table:
    headings = [
        tr("Drawn"),
        tr("Played"),
        tr("Stuck"),
        tr("Worked"),
        tr("Worth"),
        tr("Likely range"),
    ]
    table = _table([group.title, *headings])
    for card in (
        each for each in group.cards if each.worth or each.counts["broke"] or not group.army
    ):
        times = [number(card.per_game(each), 1) for each in ("times_drawn", "times_played")]
        stuck = percent(card.per_game("stuck"), 0)
        fired = percent(card.per_game("fired"), 0) if card.has_rule else ""
        worth = [points(card.worth.value), points_range(card.worth)] if card.worth else []
        table.add_row(
            *map(_text, [f"{card.copies}× {card.shown_name}", *times, stuck, fired, *worth])
        )
    return table
