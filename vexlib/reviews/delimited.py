"""CSV, TSV and plain text as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

from vexlib.errors import InputError
from vexlib.reviews.columns import header_scores
from vexlib.reviews.grid import HEAD
from vexlib.reviews.limits import MAX_CELL, TOO_LONG, short_lines


def delimited_rows(
    text: TextIO, prose: bool, given: Collection[str], notes: Counter[str]
) -> Iterator[list[str]]:
    """The rows of a file. With `prose`, one that has no separator holds a review on each line, quotes and all."""
    lines = short_lines(text, MAX_CELL, TOO_LONG)
    head = list(islice(lines, HEAD))
    lines = chain(head, lines)
    # Reviews are full of commas and quotes, so a header shows the dialect better than they do.
    scores = header_scores([re.split("[,;\t|]", line[:5000].replace('"', "")) for line in head], given)
    named = any(scores)
    sample = (head[scores.index(max(scores))] if named else "".join(head))[:10_000]
    try:
        dialect = csv.Sniffer().sniff(sample, "\t" if prose and not named else ",;\t|")
        delimiter, spaced = dialect.delimiter, dialect.skipinitialspace
    except csv.Error:
        delimiter, spaced = "", False
    if delimiter and (named or not spaced):  # a comma and a space, under no header, is prose
        return _rows(lines, delimiter, spaced, notes)
    if prose:
        return ([line.rstrip("\r\n")] if line.strip() else [] for line in lines)
    return _rows(lines, "\x1f", False, notes)  # a single column


def _rows(lines: Iterator[str], delimiter: str, spaced: bool, notes: Counter[str]) -> Iterator[list[str]]:
    """The rows of a delimited file. A quote that would swallow rows is text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    taken: list[str] = []  # the lines of the row being read

    def feed() -> Iterator[str]:
        yield from taken[:]
        for line in lines:
            taken.append(line)
            yield line

    while True:
        try:
            for row in reader(feed()):
                if (
                    len(taken) > 1
                    and delimiter == "\t"
                    and all(line.count("\t") >= len(row) - 1 > 0 for line in taken)
                ):
                    raise csv.Error  # two stray quotes in a TSV: every line between them is a whole row
                taken.clear()
                yield row
            return
        except csv.Error as error:
            if "field limit" in str(error) and delimiter != "\t":
                raise InputError(f"{TOO_LONG}, or close the quote in {taken[0][:50]!r}") from None
            notes["rows with a stray quote"] += 1
            swallowed = taken[:-1] or taken[:]  # the last line may open a cell of its own
            del taken[: len(swallowed)]
            yield from (_lone_row(line, reader) for line in swallowed)


def _lone_row(line: str, reader: Any) -> list[str]:
    try:
        return next(reader([line], escapechar="\\" if '\\"' in line else None))
    except csv.Error:
        return next(reader([line], quoting=csv.QUOTE_NONE))
