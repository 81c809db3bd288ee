"""`python -m bench [PART ...]` measures, and records each part in `data/results/bench-PART.json`."""

import os
import platform
import re
import sys
from importlib import import_module
from pathlib import Path

from bench import WORK
from book.common import save

PARTS = ["chunking", "lexicon", "ranking", "topics", "commands", "growth"]


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[1:] or PARTS:
        save(f"bench-{part}", {"machine": machine(), **import_module(f"bench.{part}").measure()})
        print(f"Recorded bench-{part}", flush=True)
