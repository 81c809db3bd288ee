import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from io import StringIO
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from vexlib import api, read_reviews
from vexlib.batches import PATIENCE, Workers


def test_results_come_in_order_with_their_part_of_each_column():
    texts = [f"review {i}" for i in range(50)]
    parts = Workers(4).map(lambda *both: both, read_reviews(texts), 20, np.arange(50))
    found = [pair for batch, numbers in parts for pair in zip(numbers, batch.bodies, strict=True)]
    assert found == list(enumerate(texts))


def test_only_a_few_batches_run_ahead_of_the_reader():
    work = Mock()
    parts = Workers(1).map(work, read_reviews(["review"] * 500), 1)
    for _ in range(10):
        next(parts)
    parts.close()
    assert 10 <= work.call_count <= 13


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := StringIO())
    screen.isatty = lambda: terminal
    list(Workers(1).map(len, read_reviews(["review"] * 7), 1))
    assert "7/7" in screen.getvalue() if terminal else not screen.getvalue().strip()


@contextmanager
def dask(*arguments):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([sys.executable, "-m", "dask", *arguments, *local]) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def unused():
    """A loopback address at which nothing answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


def test_a_cluster_gives_the_local_result_though_a_worker_dies(command, rated, unused, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(api, "FAST_BATCH", 100)
    # Each process is deaf while it imports vexlib, which on a busy machine outlasts Dask's timeouts.
    monkeypatch.setattr("vexlib.batches.PATIENCE", 300)
    patient = {"distributed.comm.timeouts.connect": 300, "distributed.comm.timeouts.tcp": 300}
    for name, seconds in patient.items():
        monkeypatch.setenv(f"DASK_{name.upper().replace('.', '__')}", str(seconds))
    with ExitStack() as stack:
        stack.enter_context(pytest.importorskip("dask").config.set(patient))
        scheduler = stack.enter_context(dask("scheduler", "--port", unused.rpartition(":")[2]))
        worker = ["worker", unused, "--nthreads", "1", "--no-nanny", "--local-directory", rated.parent]
        workers = [stack.enter_context(dask(*worker)) for _ in range(2)]
        with distributed.Client(unused, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        for job in ("expressions --method markov", "issues", "targets --method patterns", "lexicon"):
            arguments = [*job.split(), rated, "-o", "-"]
            assert (local := command(*arguments)).code == 0
            assert command(*arguments, "--scheduler", unused) == local

        parts = api.stream_expressions(rated, method="markov", scheduler=unused)
        first = next(parts)
        workers[0].kill()
        found = pd.concat([first, *parts], ignore_index=True)
        pd.testing.assert_frame_equal(found, api.find_expressions(rated, method="markov"))

        # A client that has lost its scheduler tries to reconnect for as long as it is patient.
        monkeypatch.setattr("vexlib.batches.PATIENCE", PATIENCE)
        parts = api.stream_expressions(rated, method="markov", scheduler=unused)
        next(parts)
        scheduler.kill()
        with pytest.raises(OSError, match="lost its scheduler"):
            list(parts)


def test_no_scheduler_is_one_line(command, rated, unused, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("vexlib.batches.PATIENCE", 0.2)
    ended = command("expressions", rated, "--scheduler", unused)
    assert ended == (2, "", f"vexlib: no Dask scheduler answers at {unused}\n")
