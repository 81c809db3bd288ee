"""Find what is going wrong with a product in a file of its reviews."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vexlib.errors import InputError

if TYPE_CHECKING:
    from vexlib.api import find_expressions, find_issues, find_targets, learn_lexicon, train_model
    from vexlib.reviews import read_reviews
    from vexlib.verbs.markov import MarkovNetwork

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "MarkovNetwork",
    "find_expressions",
    "find_issues",
    "find_targets",
    "learn_lexicon",
    "read_reviews",
    "train_model",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import vexlib` and `vexlib --help` are instant."""
    if name not in __all__:
        raise AttributeError(f"module 'vexlib' has no attribute {name!r}")
    return getattr(import_module("vexlib.verbs.markov" if name == "MarkovNetwork" else "vexlib.api"), name)


def __dir__() -> list[str]:
    return __all__
