"""How time and memory grow with the input, and what a second core gives."""

from itertools import product
from typing import Any

import pandas as pd

from bench.commands import command_line
from bench.timing import run

JOBS = [
    ("issues", "encoder"),
    ("issues", "markov"),
    ("expressions", "markov"),
    ("targets", "patterns"),
    ("lexicon", "chi2"),
]


def measure() -> dict[str, Any]:
    rows = []
    # The encoder's three commands spend their time in the same place, so `issues` stands for them all.
    for command, method in JOBS:
        sizes = [2_000, 20_000] + [200_000, 1_000_000] * (method != "encoder")
        run(command_line(command, method, 2_000))  # to compile the inner loops
        paired = sizes[2:] or sizes[1:]  # the larger files also run on one core, just after the run on two
        for size, cores in product(sizes, [2, 1]):
            if cores == 1 and size not in paired:
                continue
            cost, _ = run([*command_line(command, method, size), "--workers", cores], one_core=cores == 1)
            rows.append({"command": command, "method": method, "reviews": size, "cores": cores, **cost})
            print(rows[-1], flush=True)
    return {"runs": pd.DataFrame(rows)}
