"""The bundled weights. Each has a card beside it, and `make models` rebuilds them."""

from pathlib import Path

FOLDER = Path(__file__).parent
