"""Where the games are played: in this process, in others on this machine, or on a Dask cluster."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager, suppress
from multiprocessing.synchronize import Barrier
from typing import Protocol

from bulawa.errors import BulawaError
from bulawa.playtest.batches import Table
from bulawa.playtest.plan import Plan
from bulawa.playtest.totals import Totals
from dsl.words import tr
from interpreter.engine import Engine

# A batch's totals, and the seconds that it took.
Done = tuple[Totals, float]

_SECONDS_TO_START = 120
_thread = threading.local()


class Workers(Protocol):
    def room(self) -> int:
        """How many batches can be played at once."""
        ...

    def submit(self, games: range) -> None: ...

    def collect(self) -> list[Done]:
        """Waits a moment for batches to finish, and gives those that have."""
        ...


def packed(plan: Plan) -> bytes:
    return zlib.compress(pickle.dumps(plan), 1)


def table_for(plan: bytes) -> Table:
    """A worker's table. Each thread has its own, since an engine plays one game at a time."""
    if getattr(_thread, "plan", None) != plan:
        _thread.table = Table(pickle.loads(zlib.decompress(plan)))
        _thread.plan = plan
    table: Table = _thread.table
    return table


def play_packed(plan: bytes, games: range) -> Done:
    return _timed(table_for(plan), games)


def _timed(table: Table, games: range) -> Done:
    began = time.perf_counter()
    return table.play(games), time.perf_counter() - began


def cores() -> int:
    """Windows lets a process wait on only so many others."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)


class ThisProcess:
    def __init__(self, plan: Plan, engines: Sequence[Engine]) -> None:
        self._table = Table(plan, engines)
        self._waiting: list[range] = []

    def room(self) -> int:
        return 1

    def submit(self, games: range) -> None:
        self._waiting.append(games)

    def collect(self) -> list[Done]:
        return [_timed(self._table, self._waiting.pop(0))]


class Processes:
    def __init__(self, pool: futures.Executor, plan: bytes, jobs: int) -> None:
        self._pool, self._plan, self._jobs = pool, plan, jobs
        self._running: set[futures.Future[Done]] = set()

    def room(self) -> int:
        return self._jobs

    def submit(self, games: range) -> None:
        self._running.add(self._pool.submit(play_packed, self._plan, games))

    def collect(self) -> list[Done]:
        # With no timeout, Windows would not deliver Ctrl-C.
        done, self._running = futures.wait(self._running, 0.25, futures.FIRST_COMPLETED)
        return [each.result() for each in done]


@contextmanager
def processes(plan: Plan, jobs: int) -> Iterator[Workers]:
    """They are spawned everywhere, as Windows must, and are ready to play when this returns."""
    context, others = multiprocessing.get_context("spawn"), multiprocessing.active_children()
    ready, sent = context.Barrier(jobs), packed(plan)
    pool = futures.ProcessPoolExecutor(jobs, context, _start_worker, (ready,))
    try:
        with on_interrupt(signal.SIG_IGN):
            starting = [pool.submit(_prepare, sent) for _ in range(jobs)]
        while futures.wait(starting, 0.25).not_done:
            pass
        for each in starting:
            each.result()
        yield Processes(pool, sent, jobs)
    except futures.BrokenExecutor:
        raise BulawaError(tr("one of the processes that play the games was lost")) from None
    finally:
        for child in multiprocessing.active_children():
            if child not in others:
                child.terminate()
        pool.shutdown(cancel_futures=True)


@contextmanager
def on_interrupt(handler: Callable[..., None] | signal.Handlers) -> Iterator[None]:
    """Only the main thread gets signals, so in any other there is nothing to change."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _start_worker(ready: Barrier) -> None:
    # Ctrl-C reaches every process of the console. The parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    _thread.ready = ready


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _prepare(plan: bytes) -> None:
    """Waits for the others, so that no process takes two of these."""
    try:
        table_for(plan)
    finally:
        with suppress(threading.BrokenBarrierError):
            _thread.ready.wait(_SECONDS_TO_START)
