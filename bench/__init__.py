"""Side-by-side timings, and the peers that are too slow for the book's build. `make bench` runs them."""

from pathlib import Path

WORK = Path("build/bench")  # generated inputs and the peers' models
