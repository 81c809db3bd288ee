"""Compile a loop to machine code that threads can share."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """`numba.njit`, cached on disk wherever a folder can be written."""
    try:
        return numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # neither the installation nor the home folder is writable
        return numba.njit(function, nogil=True)
