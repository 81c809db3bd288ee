"""How time and memory grow with the input, and what a second core gives."""

from typing import Any

import pandas as pd

from bench.commands import JOBS, command_line
from bench.timing import run


def measure() -> dict[str, Any]:
    rows = []
    for command, method in JOBS[:6]:
        sizes = [2_000, 20_000] + [200_000] * (method != "encoder")
        # The encoder's three commands spend their time in the same place, so one stands for all on one core.
        alone = [(sizes[-1], 1)] * (method != "encoder" or command == "issues")
        for size, cores in [(size, 2) for size in sizes] + alone:
            cost, _ = run([*command_line(command, method, size), "--workers", cores], one_core=cores == 1)
            rows.append({"command": command, "method": method, "reviews": size, "cores": cores, **cost})
            print(rows[-1], flush=True)
    return {"runs": pd.DataFrame(rows)}
