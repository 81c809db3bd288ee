"""The bundled weights. Each has a card beside it, and `make models` rebuilds them."""

from collections.abc import Callable, Hashable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

FOLDER = Path(__file__).parent
Model = TypeVar("Model")


class LoadedOnce(Generic[Model]):
    """`functools.cache` for a loader, except that threads which start together wait for one load."""

    def __init__(self, load: Callable[..., Model]):
        self._load, self._lock, self.__doc__ = cache(load), Lock(), load.__doc__
        self.cache_clear, self.cache_info = self._load.cache_clear, self._load.cache_info

    def __call__(self, *key: Hashable) -> Model:
        with self._lock:
            return self._load(*key)
