"""Time a program in a process of its own. Needs Linux, to pin cores and to read peak memory."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from bench import WORK

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
VEXLIB = [sys.executable, "-m", "vexlib"]
# A child's peak memory starts from its parent's, so a small process stands between.
_WATCH = """import os, sys
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
open(sys.argv[1], "w").write(str(usage.ru_maxrss))
sys.exit(os.waitstatus_to_exitcode(status))"""


def run(
    command: list[Any],
    one_core: bool = False,
    may_refuse: bool = False,
    variables: dict[str, str] | None = None,
) -> tuple[dict[str, float], str]:
    """Wall seconds and peak memory of a command, and what it printed. Exit code 2 is a refusal of the input."""
    pin = ["taskset", "-c", str(max(os.sched_getaffinity(0)))] if one_core else []
    watched = [*pin, sys.executable, "-S", "-c", _WATCH, peak := WORK / "peak", *command]
    environment = os.environ | (ONE_THREAD if one_core else {}) | (variables or {})
    start = time.perf_counter()
    done = subprocess.run(list(map(str, watched)), capture_output=True, text=True, env=environment)
    seconds = time.perf_counter() - start
    refused = {"refused": done.returncode == 2} if may_refuse else {}
    if done.returncode and not refused.get("refused"):
        raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
    return {"seconds": seconds, "peak_gb": int(Path(peak).read_text()) * 1024 / 1e9, **refused}, done.stdout


def call(function: str, *arguments: Any, one_core: bool = False) -> tuple[dict[str, float], Any]:
    """`run` for a function such as "bench.ranking:rates", with its arguments and result as JSON."""
    module, name = function.split(":")
    code = f"import json, sys, {module} as m; print(json.dumps(m.{name}(*json.loads(sys.argv[1]))))"
    cost, printed = run([sys.executable, "-c", code, json.dumps(arguments, default=str)], one_core)
    return cost, json.loads(printed.splitlines()[-1])
