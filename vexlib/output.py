"""Write results as tables, in such a way that users' text stays text."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import pandas as pd
import polars as pl

from vexlib.errors import InputError
from vexlib.files import written_whole
from vexlib.reviews import Reviews

FORMATS = (".csv", ".jsonl", ".parquet")
ISSUE_FORMATS = (".html", ".json", *FORMATS)
FORMULA = r"'*[=+\-@\t\r]"  # how a cell that a spreadsheet would run starts, guarded already or not
STANDARD_OUTPUT = Path("-")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def located(reviews: Reviews, found: pd.DataFrame) -> pd.DataFrame:
    """`found` with its `position` column turned into the user's terms: `file`, `row` and `id`."""
    names = [name for name in ("file", "row", "id") if name in reviews.table]
    where = reviews.table[names].take(found["position"].to_numpy()).reset_index(drop=True)
    return pd.concat([where, found.drop(columns="position").reset_index(drop=True)], axis=1)


def printable(text: str) -> str:
    """One line that cannot move a terminal's cursor, colour it or reverse its text."""
    return _UNPRINTABLE.sub(" ", text)


def check_format(path: Path, formats: tuple[str, ...] = FORMATS) -> None:
    if path != STANDARD_OUTPUT and path.suffix.lower() not in formats:
        raise InputError(f"{path}: the output's name must end in one of {', '.join(formats)}")


def write_table(frames: Iterable[pd.DataFrame], path: Path) -> None:
    """Stream one or more frames to a file in the format of its extension, or as CSV to "-"."""
    check_format(path)
    tables = map(pl.from_pandas, frames)
    if path == STANDARD_OUTPUT:
        return _csv(tables, sys.stdout.buffer)
    with written_whole(path) as draft, draft.open("wb") as file:
        {".csv": _csv, ".jsonl": _jsonl, ".parquet": _parquet}[path.suffix.lower()](tables, file)


def _csv(tables: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    for i, table in enumerate(tables):
        # A spreadsheet would run a cell such as =HYPERLINK(...); a leading apostrophe makes it text.
        text = pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1")
        if file.isatty():
            text = text.str.replace_all(_UNPRINTABLE.pattern, " ")
        file.write(table.with_columns(text).write_csv(include_header=i == 0).encode())


def _jsonl(tables: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    for table in tables:
        file.write(table.write_ndjson().encode())


def _parquet(tables: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    parts = (table.cast({pl.Categorical: pl.String}).to_arrow() for table in tables)
    first = next(parts)
    with ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for part in parts:
            writer.write_table(part)
