"""Plays on a Dask cluster. Each batch carries the rules, so workers may come and go: Dask plays a
lost worker's batches again elsewhere."""

import logging
import operator
import pkgutil
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from bulawa.errors import BulawaError
from bulawa.playtest.plan import Plan
from bulawa.playtest.workers import Done, Workers, packed, play_packed
from dsl.words import tr

SECONDS_TO_CONNECT = 10


class _Cluster:
    def __init__(self, client: Any, wait: Any, plan: bytes, notify: Callable[[str], None]) -> None:
        self._client, self._wait, self._plan, self._notify = client, wait, plan, notify
        self._running: set[Any] = set()
        self._had_workers = True
        # Workers look the function up by name, so that the scheduler needs no Bulawa.
        name = f"{play_packed.__module__}:{play_packed.__name__}"
        self._play = client.submit(pkgutil.resolve_name, name)

    def room(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            self._notify(tr("The cluster has no workers. Waiting for one; Ctrl-C stops."))
        self._had_workers = bool(threads)
        return max(1, threads)

    def submit(self, games: range) -> None:
        future = self._client.submit(operator.call, self._play, self._plan, games, pure=False)
        self._running.add(future)

    def collect(self) -> list[Done]:
        try:
            self._wait(self._running, timeout=0.25, return_when="FIRST_COMPLETED")
        except TimeoutError:
            return []
        collected = []
        for each in [each for each in self._running if each.done()]:
            try:
                collected.append(each.result(timeout=5))
            except TimeoutError:
                continue  # Its worker went before the result was fetched: it is being played anew.
            self._running.remove(each)
        return collected


@contextmanager
def cluster(plan: Plan, address: str, notify: Callable[[str], None]) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        message = tr("--cluster needs Dask: install Bulawa with its extra called cluster")
        raise BulawaError(message) from None
    dask: Any = distributed
    # Dask logs tracebacks for what is told here in a line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        message = tr("no Dask scheduler answers at {address}: {why}", address=address, why=error)
        raise BulawaError(message) from None
    try:
        with client.as_current():
            yield _Cluster(client, dask.wait, packed(plan), notify)
    except (Exception, CancelledError) as error:
        # Whatever a worker raised arrives here: a missing package, another version, no compiler.
        message = tr(
            "the cluster failed: {why}\nCheck that its scheduler runs, and that every worker has "
            "this version of Bulawa and of Python.",
            why=str(error) or type(error).__name__,
        )
        raise BulawaError(message) from None
    finally:
        client.close()
