"""Rows of cells, from a delimited file or a sheet, as records under their header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from vexlib.errors import InputError
from vexlib.reviews.columns import find_header

CHUNK = 5000  # records held at once; the first chunk of a table chooses its columns
HEAD = 30  # rows searched for the header
# Rows that are about the table, with their cells joined by tabs. Only the first or the last can be one.
_UNIT = r"[-$€£¥%#]++|[(\[](?:\d+ ?(?:-|–|to) ?\d+|stars|text|date|utc|usd|eur|gbp|[-/.ymd$€£¥%#]+)[)\]]"
_UNITS = re.compile(rf"(?i)(?=.*\t)(?:\s*+(?:{_UNIT}))++\s*")
_FOOTER = re.compile(r"(?i)\s*(?:```\s*|(?:grand )?(?:totals?|sum):? *\t[-+\d\s.,%$€£]*)")

Chunk = dict[str, Sequence[Any]]  # consecutive records, by column


def grid_chunks(rows: Iterable[list[str]], given: Collection[str], notes: Counter[str]) -> Iterator[Chunk]:
    """Rows as columns, under their header or, without one, under the names 1, 2, 3 ..."""
    rows = iter(rows)
    head = list(islice(rows, HEAD))
    at = find_header(head, given)
    header = [""] * max(map(len, head), default=0) if at is None else head[at]
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or str(number)
        names[f"{name} ({number})" if name in names else name] = None
    notes["rows above the header skipped"] += at or 0
    start = 0 if at is None else at + 1
    if 0 < start < len(head) and _UNITS.fullmatch("\t".join(head[start])):
        notes["rows of units skipped"] += 1
        start += 1
    records = _without_footer(_records(chain(head[start:], rows), start + 1, header, notes), notes)
    # One flat list, since thousands of live rows would keep the garbage collector busy.
    while cells := list(chain.from_iterable(islice(records, CHUNK))):
        yield {name: cells[column :: len(names)] for column, name in enumerate(names)}


def _records(
    rows: Iterable[list[str]], first: int, header: list[str], notes: Counter[str]
) -> Iterator[list[str]]:
    """The rows that hold something, each as wide as the header."""
    width = len(header)
    for number, row in enumerate(rows, first):
        missing_text = width == 1 and row == [""]  # how one column saves an empty cell; a blank line is []
        if not (missing_text or any(map(str.strip, row))):
            notes["blank rows skipped"] += 1
        elif row == header:
            notes["repeated headers skipped"] += 1
        elif len(row) == width:
            yield row
        elif any(map(str.strip, row[width:])):
            raise InputError(
                f"row {number} has {len(row)} cells for {width} columns; "
                "put quotes around a cell that holds the separator, and double the quotes inside it"
            )
        else:
            notes["rows with too few cells"] += len(row) < width and row != ["```"]
            yield (row + [""] * width)[:width]


def _without_footer(records: Iterator[list[str]], notes: Counter[str]) -> Iterator[list[str]]:
    """All but a last row of totals, or the fence that closes a table copied from Markdown."""
    if (last := next(records, None)) is None:
        return
    for record in records:
        yield last
        last = record
    if _FOOTER.fullmatch("\t".join(last)):
        notes["rows below the table skipped"] += 1
    else:
        yield last
