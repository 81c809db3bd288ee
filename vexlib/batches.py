"""Run a pure function of a batch of reviews on one core, on all of them, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from threadpoolctl import threadpool_limits

from vexlib.errors import InputError
from vexlib.reviews import Batch, Reviews

Result = TypeVar("Result")
PATIENCE = 5  # seconds to wait for a scheduler


@dataclass(frozen=True)
class Workers:
    """Where batches run. The result is the same wherever that is."""

    threads: int | None = None  #: on this machine; by default, one for each core
    scheduler: str | None = None  #: the address of a Dask scheduler to use instead

    def map(
        self, work: Callable[..., Result], reviews: Reviews, characters: int, *columns: np.ndarray
    ) -> Iterator[Result]:
        """`work(batch, *its part of each column)` for each batch, in order, with only a few held at once.

        Without reviews there is one empty batch, so that a result still has its columns.
        """
        batches = reviews.batches(characters) if len(reviews) else iter([Batch(0, [], [])])
        pending: deque[tuple[int, Future[Result]]] = deque()
        with self._executor() as (executor, width), _progress() as progress:
            bar = progress.add_task("Reviews", total=len(reviews))
            while True:
                while len(pending) <= 2 * width and (batch := next(batches, None)):
                    parts = (column[batch.first : batch.first + len(batch.bodies)] for column in columns)
                    pending.append((len(batch.bodies), executor.submit(work, batch, *parts)))
                if not pending:
                    return
                size, future = pending.popleft()
                yield future.result()
                progress.advance(bar, size)

    def local_map(self, work: Callable[..., Result], items: Iterable[Any]) -> list[Result]:
        """`work(item)` for each item, on this machine's threads even if batches go to a cluster."""
        with _threads(self.threads) as (executor, _), threadpool_limits(1):  # or BLAS would add its own
            return list(executor.map(work, items))

    def _executor(self) -> AbstractContextManager[tuple[Executor, int]]:
        return _cluster(self.scheduler) if self.scheduler else _threads(self.threads)


@contextmanager
def _threads(count: int | None) -> Iterator[tuple[Executor, int]]:
    """Threads suffice: the tokeniser, the decoder and the encoder all work outside Python's lock."""
    if count is None:
        count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if count < 1:
        raise InputError("the number of workers must be at least 1")
    executor = ThreadPoolExecutor(count)
    try:
        yield executor, count
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: install vexlib with its `dask` extra") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    with client:
        if not (width := sum(client.nthreads().values())):
            raise InputError(f"the Dask cluster at {address} has no workers; start one with `dask worker`")
        try:
            yield client.get_executor(pure=False), width
        except (CancelledError, KilledWorker) as error:
            raise OSError(f"the Dask cluster at {address} lost its scheduler or its workers") from error


def _progress() -> Progress:
    """A bar on standard error, only where a person is watching a terminal."""
    console = Console(stderr=True, force_jupyter=False)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not console.file.isatty()  # not `is_terminal`, which FORCE_COLOR makes true in a notebook
    return Progress(*columns, console=console, transient=True, disable=hidden, redirect_stdout=False)
