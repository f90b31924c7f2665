"""Wherever the games are played, the result is the same, and what was played is kept."""

import multiprocessing
import os
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

import bulawa
from bulawa.playtest import cluster, running, workers
from bulawa.playtest.batches import Table
from bulawa.playtest.design import Request, design

DUEL = Path(__file__).parent / "duel.rules"


@pytest.fixture(scope="module")
def playtest():
    return design(bulawa.load(DUEL), Request({}, games=3001, cards=True), print)


@pytest.fixture(scope="module")
def expected(playtest):
    return Table(playtest.plan, playtest.engines).play(range(playtest.plan.games))


def test_any_number_of_jobs_gives_the_same_result(run):
    results = [
        run("simulate", DUEL, "--cards", "--games", 501, "--format", "json", *more).json
        for more in (["--jobs", 1], ["--jobs", 3], ["--jobs", 1, "--seed", 1])
    ]
    for each in results:
        del each["seconds"], each["seed"]
    assert results[0] == results[1] != results[2]
    assert not multiprocessing.active_children()


def test_ctrl_c_keeps_the_games_played_and_writes_their_report(run, monkeypatch):
    play = Table.play

    def interrupted(table, games):
        if games.start >= 17:
            raise KeyboardInterrupt
        return play(table, games)

    arguments = ("simulate", DUEL, "--jobs", 1, "--format", "json", "--report", "report.html")
    with monkeypatch.context() as patch:
        patch.setattr(Table, "play", interrupted)
        cut = run(*arguments, "--games", 10**9).json
    assert "stopped early" in Path("report.html").read_text(encoding="utf-8")
    whole = run(*arguments, "--games", cut["games"]).json
    assert (cut["complete"], whole["complete"]) == (False, True) and cut["games"] >= 17
    assert (cut["pairings"], cut["cards"]) == (whole["pairings"], whole["cards"])


def test_ctrl_c_before_the_first_game_is_no_crash(run, monkeypatch):
    def interrupted(_table, _games):
        raise KeyboardInterrupt

    monkeypatch.setattr(Table, "play", interrupted)
    result = run("simulate", DUEL, "--jobs", 1, "--games", 10, "--report", "report.html")
    assert "Games played: 0 of 10" in result.stdout and not Path("report.html").exists()


def test_a_lost_process_ends_the_run_with_what_was_played(playtest):
    def lose_one(_games):
        for child in multiprocessing.active_children()[:1]:
            child.kill()
            child.join()

    result = running.run(playtest.plan, workers.processes(playtest.plan, 2), lose_one)
    assert 0 < result.totals.games < playtest.plan.games and "was lost" in str(result.failure)


def test_batches_of_any_size_add_up_to_the_same(playtest, expected):
    place = nullcontext(workers.ThisProcess(playtest.plan, playtest.engines))
    batches = []
    assert running.run(playtest.plan, place, batches.append).totals == expected
    assert len(batches) > 2


def test_a_cluster_that_loses_a_worker_gives_the_same_result(playtest, expected):
    from distributed import Client, LocalCluster

    local = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with local, Client(local) as client:
        doomed = next(iter(client.run(os.getpid).items()))
        played = []

        def lose_one(games):
            played.append(games)
            if len(played) == 3:
                (child,) = (c for c in multiprocessing.active_children() if c.pid == doomed[1])
                child.kill()

        place = cluster.cluster(playtest.plan, local.scheduler_address, print)
        result = running.run(playtest.plan, place, lose_one)
        assert doomed[0] not in client.nthreads() and len(played) > 3
    assert (result.failure, result.totals) == (None, expected)


def test_a_cluster_needs_its_extra_and_an_address(run, monkeypatch):
    result = run("simulate", DUEL, "--games", 1, "--cluster", "nonsense://")
    assert result.exit_code == 2 and "no Dask scheduler answers at nonsense://" in result.stderr
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = run("simulate", DUEL, "--games", 1, "--cluster", "nonsense://")
    assert result.exit_code == 2 and "extra called cluster" in result.stderr
