"""The balance report claims what is there and nothing else, and users' text stays text in it."""

from html.parser import HTMLParser
from itertools import product
from math import comb
from pathlib import Path
from statistics import pvariance

import pytest

import bulawa
from bulawa.playtest import statistics
from bulawa.playtest.batches import Table
from bulawa.playtest.design import Request, design
from bulawa.playtest.statistics import POINT, Sample
from bulawa.playtest.summary import summarise
from interpreter import pcg

HERE = Path(__file__).parent
DUEL = HERE / "duel.rules"
ALONE = ("--jobs", 1, "--format", "json")


# From table I of Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
@pytest.mark.parametrize(
    ("successes", "trials", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_wilson_intervals_are_the_published_ones(successes, trials, low, high):
    estimate = statistics.wilson(successes, trials, statistics.critical_value(1))
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=5e-5)


@pytest.mark.parametrize("games", [3, 12, 60])
@pytest.mark.parametrize(("gain", "loss"), [(0.02, 0.02), (0.2, 0.2), (0.5, 0.5), (0.3, 0.05)])
def test_a_paired_interval_misses_about_as_rarely_as_it_says(games, gain, loss):
    missed = 0
    for gains, losses in product(range(games + 1), repeat=2):
        if (same := games - gains - losses) >= 0:
            sample = Sample(games, POINT * (gains - losses), POINT**2 * (gains + losses))
            if statistics.paired(sample, statistics.critical_value(1)).differs_from(gain - loss):
                ways = comb(games, gains) * comb(games - gains, losses)
                missed += ways * gain**gains * loss**losses * (1 - gain - loss) ** same
    assert missed < 0.06


def test_reports_on_two_copies_of_one_army_seldom_show_any_difference():
    request = Request({}, armies=["Plain", "Plain"], seats=["random"], games=200)
    playtest = design(bulawa.load(DUEL), request, print)
    table, false_alarms = Table(playtest.plan, playtest.engines), 0
    for start in range(0, 200 * 300, 200):
        summary = summarise(playtest.plan, table.play(range(start, start + 200)))
        rates = [*summary.pairings[0].sides, *summary.seats, summary.starter]
        false_alarms += any(rate.estimate.differs_from(0.5) for rate in rates)
    assert false_alarms <= 300 * statistics.RISK


def test_the_games_of_a_run_have_independent_luck():
    """With evenly spaced seeds, some tosses vary twice as much as a coin's, and some half."""
    plan = design(bulawa.load(DUEL), Request({}, engine="interpreter"), print).plan
    heads = [[0] * 100 for _ in range(30)]
    for game, seed in enumerate(plan.seeds(range(0, 6 * 20_000, 6))):
        generator = pcg.seeded(seed)
        for counts in heads:
            generator, toss = pcg.below(generator, 2)
            counts[game // 200] += toss
    # Of 100 samples, the variance is within 0.55 and 1.6 times the true one in 999 cases of 1000.
    assert all(0.55 < pvariance(counts, 100) / 50 < 1.6 for counts in heads)


def test_the_overpowered_and_the_dead_card_of_a_sheet_are_singled_out(run):
    armies = ("--army", "Próba", "--army", "Próba")
    sheet = ("grunwald", "--with", HERE / "planted.csv")
    result = run("simulate", *sheet, *armies, "--cards", "--games", 240, *ALONE).json
    problems = [(f["code"], f["subject"]) for f in result["findings"] if f["tone"] == "problem"]
    assert problems == [("overpowered-card", "Smok"), ("dead-card", "Kolos")]
    assert "no-imbalance" in [each["code"] for each in result["findings"]]
    share = result["pairings"][0]["sides"][0]["estimate"]
    assert share["low"] < 0.5 < share["high"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def marked_up(run):
    Path("duel.rules").write_bytes(DUEL.read_bytes())
    Path("odd.rules").write_text(
        """expansion "Odd" of duel
army "<script>A & [red]B":
  2 x Card "<img src=x> {{ 7 * 7 }}": power 4
    text en "</td><i>Shout."
    print only
  Card "Boaster": power 5
    add 1 to might(this) if power of this is 9
  Card "Priceless": power 9, cost 1
""",
        encoding="utf-8",
    )
    return ("simulate", "odd.rules", "--games", 200, "--engine", "interpreter", "--jobs", 1)


def test_the_page_stands_alone_and_keeps_names_as_text(run, marked_up):
    result = run(*marked_up, "--report", "report.html")
    page = Page("report.html")
    assert "svg" in page.tags and not page.tags & {"script", "img", "i", "link"}
    assert not page.attributes & {"src", "href"}
    for shown in (page.text, " ".join(result.stdout.split())):
        assert "<script>A & [red]B is stronger than the others" in shown
        assert "played without their text: <img src=x> {{ 7 * 7 }}" in shown
        assert "Bots: greedy" in shown and "favour=rival shifts the balance" in shown
        assert '"Boaster" (<script>A & [red]B) has dead text' in shown
        assert '"Priceless" (<script>A & [red]B) is a dead card' in shown
    assert "</td><i>Shout." in page.text
    assert page.text.index("is stronger") < page.text.index("Who wins")


def test_the_page_speaks_polish_and_replaces_an_earlier_report(run, marked_up):
    for language in ("en", "pl"):
        assert run(*marked_up, "--report", "report.html", "--lang", language).exit_code == 0
    text = Page("report.html").text
    assert "Karta „Priceless”" in text and "100,0%" in text and "Findings" not in text
