"""Records as one table, with the text kept on disk."""

import re
import weakref
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os.path import expanduser, isfile
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from vexlib.errors import InputError
from vexlib.reviews.columns import NAMES, choose_columns, least_distinct
from vexlib.reviews.files import TABLE_SUFFIXES, Table, blaming, read_tables
from vexlib.reviews.grid import CHUNK, Chunk
from vexlib.reviews.limits import MAX_CELL, TOO_LONG
from vexlib.reviews.values import as_text, filled, parse_dates, parse_ratings, product_names

_VALUES = ["id", "rating", "date", "product"]
_TEXTS = pa.schema({"title": pa.large_string(), "body": pa.large_string()})
_ENGLISH = re.compile(
    r"(?i)\b(the|and|it|is|this|that|to|of|for|with|not|but|my|you|very|have|was|are|they|on|after"
    r"|good|great|nice|best|bad|love|works?|product|quality)\b"
)


class Batch(NamedTuple):
    """Consecutive records from position `first`, with their cells as given."""

    first: int
    titles: list[str]
    bodies: list[str]


class Reviews:
    """Reviews that have been read and checked. `table` has a row for each, without its text."""

    def __init__(
        self, table: pd.DataFrame, scale: int | None, summary: list[str], paths: list[Path], spool: IO[bytes]
    ) -> None:
        self.table, self.scale, self.summary, self.paths = table, scale, summary, paths
        self._spool = pa.ipc.open_file(spool)
        weakref.finalize(self, spool.close)

    def __len__(self) -> int:
        return len(self.table)

    def _chunks(self) -> Iterator[pa.RecordBatch]:
        return map(self._spool.get_batch, range(self._spool.num_record_batches))

    def batches(self, characters: int) -> Iterator[Batch]:
        """Every record in order, in batches that end once they hold so many characters."""
        batch, size = Batch(0, [], []), 0
        for chunk in self._chunks():
            for title, body in zip(chunk["title"].to_pylist(), chunk["body"].to_pylist(), strict=True):
                batch.titles.append(title)
                batch.bodies.append(body)
                size += len(title) + len(body)
                if size >= characters:
                    yield batch
                    batch, size = Batch(batch.first + len(batch.bodies), [], []), 0
        if batch.bodies:
            yield batch

    def texts(self, positions: Iterable[int]) -> pd.DataFrame:
        """The `title` and `body` at these positions, indexed by position."""
        asked = np.fromiter(positions, int)
        wanted, first, found = np.unique(asked), 0, []
        for chunk in self._chunks():
            found.append(chunk.take(wanted[(first <= wanted) & (wanted < first + len(chunk))] - first))
            first += len(chunk)
        texts = pa.Table.from_batches(found, _TEXTS).to_pandas()
        return texts.set_axis(pd.Index(wanted, name="position")).loc[asked]


Source: TypeAlias = str | Path | Sequence[Path] | Sequence[str] | pd.DataFrame | pd.Series | Reviews


def read_reviews(
    source: Source,
    *,
    text: str | None = None,
    title: str | None = None,
    rating: str | None = None,
    date: str | None = None,
    product: str | None = None,
    dayfirst: bool | None = None,
    needs: Collection[str] = ("rating", "date", "product"),
) -> Reviews:
    """Read a path ("-" is standard input), `Path` objects, a DataFrame, or strings that are reviews.

    `text` to `product` name columns, which are otherwise found by name and content. `dayfirst` settles dates
    such as 01/02/2024. Doubt about a column that is not in `needs` leaves it empty and is no error.

    >>> read_reviews(pd.DataFrame({"Stars": ["1 of 5"], "Comment": ["The lid leaks."]})).table.rating.tolist()
    [1.0]
    """
    options = {"text": text, "title": title, "rating": rating, "date": date, "product": product}
    given = {role: str(name) for role, name in options.items() if name is not None}
    if isinstance(source, Reviews):
        if given or dayfirst is not None:
            raise InputError("these reviews are already read; name their columns in `read_reviews`")
        return source
    notes: Counter[str] = Counter()
    paths, tables = _open(source, given.values(), notes)
    spool = TemporaryFile()  # noqa: SIM115 (Reviews closes it; having no name, it outlives no process)
    parts = []
    with pa.ipc.new_file(spool, _TEXTS) as writer:
        for table in tables:
            with blaming(table.name):
                parts.append(_read_part(table, writer, given, needs, dayfirst, notes))
    scales = {part.scale: part.name for part in parts if part.scale}
    if len(scales) > 1 and "rating" in needs:
        stated = " and ".join(f"{name!r} out of {scale}" for scale, name in scales.items())
        raise InputError(f"the files rate differently, {stated}; read them apart or use one scale")
    joined, summary = _join(parts, notes)
    reviews = Reviews(joined, max(scales, default=None), summary, paths, spool)
    if (foreign := _foreign_share(reviews)) > 0.2:
        summary.append(f"About {foreign:.0%} of the reviews are not in English; the models read only English")
    return reviews


def _open(source: Source, given: Collection[str], notes: Counter[str]) -> tuple[list[Path], Iterator[Table]]:
    """The files of a source, and its tables."""
    if isinstance(source, pd.DataFrame):
        return [], iter([Table("the DataFrame", _slices(source))])
    assert not isinstance(source, Reviews)
    items = [Path(source)] if isinstance(source, str | Path) else list(source)
    paths = [item.expanduser() for item in items if isinstance(item, Path)]
    if not paths and any(map(_names_a_file, items)):
        raise InputError("the strings in a list are read as reviews; give files as `Path` objects")
    if not paths and not any(isinstance(item, Mapping | list | tuple) for item in items):
        return [], iter([Table("the list", _slices(pd.DataFrame({"text": items}, dtype=object)))])
    if len(paths) < len(items):
        raise InputError("a list must hold only Paths or only reviews; pass records as a DataFrame")
    tables = chain.from_iterable(read_tables(path, given, notes) for path in paths)
    return [path for path in paths if str(path) != "-"], tables


def _names_a_file(item: object) -> bool:
    endings = (*TABLE_SUFFIXES, ".txt", ".gz", ".zip")
    return isinstance(item, str) and item.lower().endswith(endings) and isfile(expanduser(item))  # noqa: PTH111, PTH113 (they never raise)


def _slices(frame: pd.DataFrame) -> Iterator[Chunk]:
    for start in range(0, len(frame), CHUNK):
        columns = frame.iloc[start : start + CHUNK].items()
        yield {str(name): cells.array if cells.dtype == "str" else cells.tolist() for name, cells in columns}


class _Part(NamedTuple):
    """One table after reading."""

    name: str
    rows: pd.DataFrame
    columns: dict[str, str]
    scale: int | None


def _read_part(
    table: Table,
    writer: pa.ipc.RecordBatchFileWriter,
    given: dict[str, str],
    needs: Collection[str],
    dayfirst: bool | None,
    notes: Counter[str],
) -> _Part:
    columns: dict[str, str] = {}
    frames = []
    for chunk in table.chunks:
        size = len(next(iter(chunk.values())))
        if not columns:
            sample = {name: as_text(cells).iloc[:: 1 + size // 500] for name, cells in chunk.items()}
            columns = choose_columns(sample, given, needs)
        cells = {role: as_text(chunk.get(columns.get(role, ""), pa.nulls(size))) for role in NAMES}
        frames.append(_spool(cells, writer, notes))
    empty = dict.fromkeys(NAMES, as_text([]))
    rows = pd.concat(frames or [_spool(empty, writer, notes)], ignore_index=True)
    rows = rows.assign(**{role: filled(rows[role]) for role in _VALUES})
    # Columns were chosen on a sample, in which a product's id can pass for a review's.
    pairs = rows[["id", "text"]].dropna().drop_duplicates()
    if pairs["id"].nunique() < least_distinct("id", columns.get("id", "")) * len(pairs):
        rows["id"] = rows["id"].mask(rows["id"].notna())
        del columns["id"]
    rows = rows.assign(row=rows.index, file=table.name)
    return _Part(table.name, rows, columns, _parse(rows, needs, dayfirst, notes))


def _spool(
    cells: dict[str, pd.Series], writer: pa.ipc.RecordBatchFileWriter, notes: Counter[str]
) -> pd.DataFrame:
    """Write a chunk's text to disk, and keep its other cells and what will tell its duplicates."""
    titles, bodies = pa.array(cells["title"]), pa.array(cells["text"])
    texts = pl.Series(titles).str.strip_chars() + " " + pl.Series(bodies).str.strip_chars()
    if (texts.str.len_chars() > MAX_CELL + 1).any():
        raise InputError(TOO_LONG)
    writer.write(pa.table([titles, bodies], schema=_TEXTS))
    notes["records with unreadable characters"] += int(texts.str.contains("\ufffd", literal=True).sum())
    return pd.DataFrame(
        {role: cells[role] for role in _VALUES}
        | {
            "text": texts.hash().to_numpy(),
            "has_text": (texts != " ").to_numpy(),
            "ten_words": texts.str.contains(r"^\s*(?:\S+\s+){9}\S").to_numpy(),
        }
    )


def _parse(
    rows: pd.DataFrame, needs: Collection[str], dayfirst: bool | None, notes: Counter[str]
) -> int | None:
    """Turn the ratings and dates of `rows` into values, and give the scale of the ratings."""
    scale = None
    for role, missing in (("rating", np.nan), ("date", np.datetime64("NaT", "s"))):
        cells, rows[role] = rows[role], missing
        try:
            if cells.isna().all():
                continue
            if role == "rating":
                rows[role], scale = parse_ratings(cells)
            else:
                rows[role] = parse_dates(cells, dayfirst)
        except InputError:
            if role in needs:
                raise
        if role in needs:
            notes[f"unreadable {role}s"] += cells.count() - rows[role].count()
    return scale


def _join(parts: list[_Part], notes: Counter[str]) -> tuple[pd.DataFrame, list[str]]:
    """The table of all the parts, and its summary."""
    rows = pd.concat([part.rows.assign(part=i) for i, part in enumerate(parts)], ignore_index=True)
    rows["product"] = product_names(rows["product"])
    has_text = rows["has_text"]
    rows["counted"] = has_text & ~_duplicates(rows[has_text]).reindex(rows.index, fill_value=False)
    notes["records with no text"] = (~has_text).sum()
    notes["duplicates, counted once"] = (has_text & ~rows["counted"]).sum()
    summary = [f"Records read: {len(rows):,}" + (f", from {len(parts)} files" if len(parts) > 1 else "")]
    summary += _columns_taken(parts)
    summary += [f"{note[0].upper()}{note[1:]}: {count:,}" for note, count in notes.items() if count]
    optional = ["file"] * (len(parts) > 1) + ["id"] * bool(rows["id"].count())
    return rows[["row", *optional, "rating", "date", "product", "counted"]].rename_axis("position"), summary


def _columns_taken(parts: list[_Part]) -> list[str]:
    """A line for each choice of columns. If there are several, each names the first file that had it."""
    first: dict[str, str] = {}
    for part in parts:
        if taken := ", ".join(f"{role} = {name[:40]!r}" for role, name in part.columns.items()):
            first.setdefault(taken, part.name)
    return [f"Columns{f' of {name}' * (len(first) > 1)}: {taken}" for taken, name in first.items()]


def _duplicates(rows: pd.DataFrame) -> pd.Series:
    """For each row that shares an id or a text, whether it is a repeat. Content, not place, picks the copy."""
    texts = rows.groupby("part")["text"].sum()
    shared_id = rows["id"].notna() & rows["id"].duplicated(keep=False)
    rows = rows[shared_id | rows["text"].duplicated(keep=False)]  # most rows need no closer look
    values = rows[_VALUES]
    rows = rows.assign(
        gaps=values.isna().sum(axis=1), content=pd.util.hash_pandas_object(values, index=False)
    )
    # These sums are equal for files with the same rows in any order.
    sums = (rows["content"] ^ rows["text"]).groupby(rows["part"]).sum().to_frame("suspects").join(texts)
    repeated_file = rows["part"].isin(sums.index[sums.duplicated()])
    rows = rows[~repeated_file].sort_values(["gaps", "content", "text"], kind="stable")
    # Short ids are serial numbers, which start again in each file.
    rows["scope"] = rows["part"].where(rows["id"].str.len() < 7, -1)
    same_id = rows["id"].notna() & (rows.duplicated(["id", "scope"]) | rows.duplicated(["id", "text"]))
    same_text = rows["ten_words"] & rows.duplicated(["product", "text"])
    return (same_id | same_text).reindex(repeated_file.index, fill_value=True)


def _foreign_share(reviews: Reviews) -> float:
    """The share of longer reviews, in a sample, that have none of the commonest English words."""
    bodies = reviews.texts(range(0, len(reviews), 1 + len(reviews) // 500))["body"]
    longer = [body[:300] for body in bodies if len("".join(filter(str.isalpha, body[:300])).encode()) >= 30]
    return sum(not _ENGLISH.search(body) for body in longer) / max(len(longer), 1)
