"""The report as one HTML page that needs no other file, no script and no network."""

import os
from pathlib import Path

import jinja2

from bulawa.errors import BulawaError
from bulawa.playtest import charts, figures, settings
from bulawa.playtest.card_summary import card_columns
from bulawa.playtest.findings import TOLERANCE
from bulawa.playtest.report import Report
from bulawa.playtest.statistics import RISK
from bulawa.saving import save
from dsl import words
from dsl.words import tr

_SIGNATURE = b'<meta name="generator" content="Bulawa">'


def check_target(path: Path) -> None:
    """Called before play, so that a mistyped name costs neither a file nor the minute."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise BulawaError(tr("the report's name must end in .html, unlike {file}", file=path))
    if not os.path.isdir(path.parent):
        raise BulawaError(tr("cannot write {file}: its folder does not exist", file=path))
    if os.path.exists(path) and not _is_replaceable(path):
        raise BulawaError(tr("{file} exists and is not a report; choose another name", file=path))


def _is_replaceable(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(400)
    except OSError:
        return False
    return not start or _SIGNATURE in start


def write(path: Path, report: Report) -> None:
    save(path, render(report).encode("utf-8", "replace"))


def render(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    summary = report.summary
    worths = [card.worth for group in summary.cards for card in group.cards if card.worth]
    changes = [shift.change for other in summary.others for shift in other.shifts]
    return environment.get_template("report.html").render(
        report=report,
        summary=summary,
        program=report.run.plan.program,
        language=words.language(),
        figures=figures,
        shares=charts.shares_axis(summary.fair, TOLERANCE),
        worths=charts.points_axis(worths),
        changes=charts.points_axis([*changes, *(each.scaled(-1) for each in changes)]),
        histogram=summary.lengths and charts.histogram(summary.lengths),
        print_only=report.print_only and settings.print_only_notice(report.print_only),
        label=_labels(),
        note=_notes(report),
    )


def _labels() -> dict[str, str]:
    return {
        "title": tr("Balance report"),
        "findings": tr("Findings"),
        "problem": tr("Problem"),
        "note": tr("Note"),
        "fine": tr("Fine"),
        "faults": tr("Faults in the rules"),
        "pairings": tr("Who wins"),
        "side": tr("Side"),
        "games": tr("Games"),
        "share": tr("Share of wins"),
        "interval": tr("Likely range"),
        "draws": tr("Draws"),
        "opens": tr("moves first"),
        "overall": tr("Against all"),
        "order": tr("Moving first, and seats"),
        "length": tr("Length of a game"),
        "moves": tr("Moves in a game"),
        "cards": tr("Cards"),
        "card": tr("Card"),
        "drawn": tr("Drawn"),
        "played": tr("Played"),
        "stuck": tr("Stuck"),
        "fired": tr("Worked"),
        "worth": tr("Worth"),
        "per_copy": tr("A copy"),
        "print_only": tr("print only"),
        "overpowered": tr("overpowered"),
        "unplayable": tr("dead card"),
        "idle": tr("dead text"),
        "unwanted": tr("never played"),
        "harmful": tr("worse than blank"),
        "no_blank": tr("a blank breaks the rules"),
        "option": tr("Option"),
        "options": tr("Options"),
        "as_set": tr("As set"),
        "with_option": tr("With it"),
        "versions": tr("Before and after"),
        "before": tr("Before"),
        "after": tr("After"),
        "change": tr("Change"),
        "method": tr("How to read this"),
    }


def _notes(report: Report) -> dict[str, str]:
    summary = report.summary
    return {
        "pairings": tr(
            "The dot is a side's share of the wins in these games. Luck blurs it, and the line "
            "shows the range in which the true share is likely to be. The shaded band, from {low} "
            "to {high}, is fair enough. Every side took its turn in every seat, and a shared first "
            "place counts in part.",
            low=figures.percent(summary.fair * (1 - TOLERANCE), 0),
            high=figures.percent(min(1, summary.fair * (1 + TOLERANCE)), 0),
        ),
        "no_starter": tr(
            "The rules give the first move to one army, so its worth cannot be told from that "
            "army's. To measure it, name the same army for every player."
        ),
        "cards": card_columns(),
        "worth": tr(
            "Worth is in points, and a point is one win in 100 games. It is what a side loses when "
            "the same games are replayed with every copy blank: no text, no keywords, and numbers "
            "at 0. A card that is bought rather than drawn is taken off the offer instead. "
            "Compare cards of one kind, and mind the number of copies."
        ),
        "others": tr(
            "The same games were replayed, with the same seeds. A point is one game in 100."
        ),
        "bots": tr(
            "These games were played by bots ({bots}), not by people. Bots do not bluff or plan "
            "far ahead, so they undervalue cards that need it. Take a finding as a thing to try "
            "at the table.",
            bots=report.bots,
        ),
        "intervals": tr(
            "Other games would give slightly different figures, so each has a likely range. The "
            "ranges are wide enough that, in about {confidence} of reports, all of them ({count} "
            "here) hold the true figures. A difference is claimed only where luck cannot explain "
            "it. Where none is claimed, one may still hide within the range; four times the games "
            "would halve the ranges.",
            count=summary.comparisons_made,
            confidence=figures.percent(1 - RISK, 0),
        ),
    }
