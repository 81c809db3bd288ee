"""Train the bundled encoder: `python -m training.encoder`. Needs torch and transformers."""

from pathlib import Path

BASE = "sentence-transformers/all-MiniLM-L6-v2"
TEACHER = "sentence-transformers/all-mpnet-base-v2"
WORK = Path("build/encoder")  # checkpoints
WIDTH = 256  # of a mention's vector
UNNAMED = ["opinion", "issue", "other-issue"]  # span types that say nothing about which fault it is
