"""Sizes past which an input is refused, so that a bad file cannot use up memory or the disk."""

from collections.abc import Iterator
from typing import TextIO

from vexlib.errors import InputError

MAX_CELL = 10_000_000  # characters in a cell, or in a line of a table
MAX_WHOLE = 500_000_000  # bytes of a workbook or a JSON document, which cannot be streamed
MAX_GRID = 20_000_000  # cells of a sheet, up to its furthest one
FREE_UNPACKED, MAX_RATIO = 200_000_000, 100  # past so many bytes, an archive may grow only so many times
TOO_LONG = f"a cell or line has over {MAX_CELL:,} characters; shorten or remove it"


def check_unpacked(size: int, packed: int) -> None:
    if size > max(FREE_UNPACKED, MAX_RATIO * packed):
        raise InputError(
            f"it unpacks to over {MAX_RATIO} times its size; if that is right, save it as plain CSV"
        )


def short_lines(text: TextIO, limit: int, complaint: str) -> Iterator[str]:
    while line := text.readline(limit + 1):
        if len(line) > limit:
            raise InputError(complaint)
        yield line
