"""Every command and function, on small and large inputs."""

import sys
import tempfile
import time
from contextlib import suppress
from typing import Any

import pandas as pd

import vexlib
from bench import WORK
from bench.inputs import synthetic
from bench.timing import VEXLIB, call, run
from vexlib.cli import SAMPLE

FUNCTIONS = {
    "issues": "find_issues",
    "expressions": "find_expressions",
    "targets": "find_targets",
    "lexicon": "learn_lexicon",
    "train": "train_model",
}
JOBS = [
    ("issues", "encoder"),
    ("issues", "markov"),
    ("expressions", "encoder"),
    ("expressions", "markov"),
    ("targets", "encoder"),
    ("targets", "patterns"),
    ("lexicon", "chi2"),
    ("lexicon", "pmi"),
    ("train", ""),
]


def command_line(command: str, method: str, size: int) -> list[Any]:
    output = WORK / {"issues": "out.html", "train": "out.model"}.get(command, "out.parquet")
    return [*VEXLIB, command, synthetic(size), "-o", output, *(["--method", method] if method else [])]


def calls(command: str, method: str, paths: list[str]) -> list[float]:
    """Seconds for each file, after a first call has loaded the models."""
    function, options = getattr(vexlib, FUNCTIONS[command]), {"method": method} if method else {}
    function(SAMPLE, **options)
    seconds = []
    for path in paths:
        start = time.perf_counter()
        with suppress(vexlib.InputError):  # too few reviews to learn from; the command's run records that
            function(path, **options)
        seconds.append(time.perf_counter() - start)
    return seconds


def starting() -> dict[str, float]:
    """A first run has no compiled code: neither Python's byte code nor numba's."""
    seconds = {
        "vexlib --help": min(run([*VEXLIB, "--help"])[0]["seconds"] for _ in range(3)),
        "import vexlib": min(run([sys.executable, "-c", "import vexlib"])[0]["seconds"] for _ in range(3)),
    }
    for method in ("encoder", "markov"):
        with tempfile.TemporaryDirectory() as cold:
            line = command_line("issues", method, 100)
            first, _ = run(line, variables={"NUMBA_CACHE_DIR": cold, "PYTHONPYCACHEPREFIX": cold})
        seconds[f"issues {method}, first run"] = first["seconds"]
    return seconds


def measure() -> dict[str, Any]:
    rows = []
    for command, method in JOBS:
        sizes = [1, 100, 10_000] + [1_000_000] * (method != "encoder")
        _, seconds = call("bench.commands:calls", command, method, list(map(synthetic, sizes)))
        for size, function_seconds in zip(sizes, seconds, strict=True):
            may_refuse = command in ("lexicon", "train") and size <= 100
            cost, _ = run(command_line(command, method, size), may_refuse=may_refuse)
            rows.append(
                {
                    "command": command,
                    "method": method,
                    "reviews": size,
                    "refused": False,
                    "function": function_seconds,
                }
                | cost
            )
            print(rows[-1], flush=True)
    words = pd.read_csv(synthetic(10_000)).fillna("")[["title", "body"]].map(lambda cell: len(cell.split()))
    return {"starting": starting(), "words_per_review": words.sum(axis=1).mean(), "runs": pd.DataFrame(rows)}
