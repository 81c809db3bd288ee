"""A file of any format as a stream of records."""

import csv
import fnmatch
import gzip
import json
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TextIO

import pandas as pd

from vexlib.errors import InputError
from vexlib.reviews.columns import find_header, header_scores, names_text

MAX_CELL = 10_000_000  # characters in a cell, or in a line of a table
MAX_WHOLE = 500_000_000  # bytes of a workbook or a JSON document, which cannot be streamed
MAX_GRID = 20_000_000  # cells of a sheet, up to its furthest one
FREE_UNPACKED, MAX_RATIO = 200_000_000, 100  # past so many bytes, an archive may grow only so many times
TOO_LONG = f"a cell or line has over {MAX_CELL:,} characters; shorten or remove it"
CHUNK = 5000  # records held at once; the first chunk of a table chooses its columns
HEAD = 30  # rows searched for the header
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS = [*_UNICODE, "cp1252", "mac-roman", "cp1251", "cp932", "cp949", "gb18030"]
_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".parquet"}
_REVIEW_LIST = re.compile(r"(?i)(reviews|results|data|items|records|rows|entry)$")
_PRODUCT_KEY = re.compile(r"(?i)(product\w*\.)?(product_?)?(name|title|id|asin)")

Record = dict[str, Any]
Chunk = dict[str, Sequence[Any]]  # consecutive records, by column


class Table(NamedTuple):
    """The records of a file, a member of an archive or a sheet. Reading them fills `notes`."""

    name: str
    chunks: Iterator[Chunk]
    notes: Counter[str]


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading into one line that names the file."""
    name = name if name.isprintable() else repr(name)
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{name}: line {error.lineno} is not valid JSON ({error.msg}); mend it") from None
    except MemoryError:
        raise InputError(
            f"{name}: there is not enough memory to read it; save it as CSV or split it"
        ) from None
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or locked ({str(error)[:100]!r})"
        raise InputError(f"{name}: cannot be read: {cause}") from None


def read_tables(path: Path, given: Collection[str]) -> Iterator[Table]:
    """The tables in a file. `given` holds column names from the user, which help to find the header."""
    name = "standard input" if str(path) == "-" else str(path)
    with blaming(name), _seekable(path) as file:
        for member, unpacked in _unpack(name, file):
            yield from _tables(member, unpacked, given)


def _seekable(path: Path) -> IO[bytes]:
    """The file itself, or a copy of standard input or a pipe."""
    if str(path) != "-" and path.is_file():
        return path.open("rb")
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe:
        shutil.copyfileobj(pipe, copy := TemporaryFile())  # noqa: SIM115
    return copy


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return start


def _is_workbook(file: IO[bytes]) -> bool:
    if _start(file) == b"PK\x03\x04":
        return any(name.startswith("xl/workbook") for name in zipfile.ZipFile(file).namelist())
    return _start(file) == b"\xd0\xcf\x11\xe0"


def _check_unpacked(size: int, packed: int) -> None:
    if size > max(FREE_UNPACKED, MAX_RATIO * packed):
        raise InputError(
            f"it unpacks to over {MAX_RATIO} times its size; if that is right, save it as plain CSV"
        )


def _unpack(name: str, file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    if _start(file).startswith(b"\x1f\x8b"):
        yield from _copied(name, gzip.GzipFile(fileobj=file, mode="rb"), file)
    elif _start(file) == b"PK\x03\x04" and not _is_workbook(file):
        archive = zipfile.ZipFile(file)
        visible = [m for m in archive.infolist() if not re.search(r"(^|/)(\.\w|__MACOSX)|/$", m.filename)]
        members = [m for m in visible if Path(m.filename).suffix.lower() in _TABLE_SUFFIXES]
        members = members or [m for m in visible if Path(m.filename).suffix.lower() in ("", ".txt")]
        if not members:
            raise InputError("the archive holds no CSV, JSON, Excel, Parquet or text file")
        _check_unpacked(sum(member.file_size for member in members), file.seek(0, 2))
        for member in members:
            yield from _copied(f"{name}/{member.filename}", archive.open(member), file)
    else:
        yield name, file


def _copied(name: str, stream: Any, packed: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with stream, TemporaryFile() as copy:
        while block := stream.read(1 << 20):
            copy.write(block)
            _check_unpacked(copy.tell(), packed.tell())
        yield name, copy


def _tables(name: str, file: IO[bytes], given: Collection[str]) -> Iterator[Table]:
    notes: Counter[str] = Counter()
    if _is_workbook(file):
        sheets = _sheets(file, given)
        for sheet, rows in sheets.items():
            notes = Counter()
            yield Table(f"{name}/{sheet}" if len(sheets) > 1 else name, _chunks(rows, given, notes), notes)
    elif _start(file) == b"PAR1":
        yield Table(name, _parquet(file), notes)
    else:
        with TextIOWrapper(file, _encoding(file), errors="replace", newline="") as text:
            suffix = Path(name.lower().removesuffix(".gz")).suffix
            yield Table(name, _text(text, suffix, given, notes), notes)


def _parquet(file: IO[bytes]) -> Iterator[Chunk]:
    import pyarrow.parquet

    parquet = pyarrow.parquet.ParquetFile(file)
    packed = file.seek(0, 2)
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    _check_unpacked(sum(group.total_byte_size for group in groups), packed)
    # That size counts a repeated cell once, so measure too, a few rows at a time.
    size = 0
    for batch in parquet.iter_batches(32, use_threads=False):
        columns = (
            c.dictionary_decode() if isinstance(c, pyarrow.DictionaryArray) else c for c in batch.columns
        )
        _check_unpacked(size := size + sum(column.get_total_buffer_size() for column in columns), packed)
    for batch in parquet.iter_batches(CHUNK, use_threads=False):
        yield pyarrow.table(batch).flatten().to_pydict()


def _check_workbook(book: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full grid, so one far cell costs as much as a great many."""
    if sum(part.file_size for part in book.infolist()) > MAX_WHOLE:
        raise InputError(f"the workbook unpacks to over {MAX_WHOLE // 10**6} MB; save it as CSV")
    for name in fnmatch.filter(book.namelist(), "xl/worksheets/*.xml"):
        columns, height = set(), 0
        for cell in re.finditer(rb'c r="([A-Z]+)(\d+)"[^>/]*>', book.read(name)):
            columns.add(cell[1])
            height = max(height, int(cell[2]))
        widths = (sum(26**i * (letter - 64) for i, letter in enumerate(column[::-1])) for column in columns)
        if height * max(widths, default=0) > MAX_GRID:
            raise InputError(f"a sheet spans over {MAX_GRID:,} cells; clear stray cells or save it as CSV")


def _sheets(file: IO[bytes], given: Collection[str]) -> dict[str, Iterator[list[str]]]:
    """The rows of the sheets with the best header, or of the longest sheet if none has one."""
    import fastexcel

    if zipfile.is_zipfile(file):
        _check_workbook(zipfile.ZipFile(file))
    file.seek(0)
    try:
        book = fastexcel.read_excel(file.read())
        loaded = [book.load_sheet(name, header_row=None, dtypes="string") for name in book.sheet_names]
        sheets = {s.name: s.to_pandas().fillna("").to_numpy() for s in loaded if s.visible == "visible"}
    except fastexcel.FastExcelError as error:
        raise ValueError(str(error)) from None
    ranks = {
        name: max(header_scores(rows[:HEAD], given), default=0) or -1 / (1 + len(rows))
        for name, rows in sheets.items()
    }
    return {name: map(list, rows) for name, rows in sheets.items() if ranks[name] == max(ranks.values())}


def _text(text: TextIO, suffix: str, given: Collection[str], notes: Counter[str]) -> Iterator[Chunk]:
    start = text.read(1000).lstrip()
    text.seek(0)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"|\[\s*"', start):
        records = chain.from_iterable(map(_json_records, _json_values(text, notes)))
        while chunk := list(islice(records, CHUNK)):
            yield {key: [record.get(key) for record in chunk] for key in dict.fromkeys(chain(*chunk))}
    elif re.match(r"(?i)<(!doctype|\?xml|html)|%PDF", start):
        raise InputError("this is a page or a document, not a table; export the reviews as CSV")
    else:
        yield from _delimited(text, suffix == ".txt", given, notes)


def _encoding(file: IO[bytes]) -> str:
    import chardet

    # Only bytes beyond ASCII tell encodings apart, and the first may come late.
    blocks = iter(partial(file.read, 1 << 16), b"")
    first = next(blocks, b"")
    telling = next((block for block in chain([first], blocks) if not block.isascii()), first)
    file.seek(0)
    telling = telling.replace(b"\x1b", b" ")  # a pasted colour code would make text look binary
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("this is not CSV, JSON, Excel, Parquet or text; export the reviews as one of them")
    return encoding


def _lines(text: TextIO, limit: int, complaint: str) -> Iterator[str]:
    while line := text.readline(limit + 1):
        if len(line) > limit:
            raise InputError(complaint)
        yield line


def _json_values(text: TextIO, notes: Counter[str]) -> Iterator[Any]:
    """A value for each line, or the one value of a document that spans lines."""
    too_large = f"the JSON document is over {MAX_WHOLE // 10**6} MB; save it as JSON Lines"
    decode, first = json.JSONDecoder(strict=False).decode, True
    for number, line in enumerate(_lines(text, MAX_WHOLE, too_large), 1):
        if line.isspace():
            notes["blank rows skipped"] += 1
            continue
        try:
            yield decode(line)
        except json.JSONDecodeError as error:
            if not first:
                raise InputError(
                    f"line {number} is not valid JSON ({error.msg}); mend or remove it"
                ) from None
            if os.fstat(text.fileno()).st_size > MAX_WHOLE:
                raise InputError(too_large) from None
            yield decode("\n" * (number - 1) + line + text.read())
        first = False


def _flat(record: Record) -> Record:
    """`{"a": {"b": 1}}` as `{"a.b": 1}`."""
    if dict not in map(type, record.values()):
        return record
    flat: Record = {}
    for key, value in record.items():
        flat |= {f"{key}.{k}": v for k, v in _flat(value).items()} if type(value) is dict else {key: value}
    return flat


def _json_records(value: Any) -> Iterator[Record]:
    """The reviews in a JSON value, however they are wrapped. Nested ones inherit their product."""
    if isinstance(value, list):
        if any(type(row) is list and dict not in map(type, row) and row for row in value):
            raise InputError("its rows are lists with no names; save each review as an object, or use CSV")
        for item in value:
            yield from _json_records(item)
    elif not isinstance(value, dict):
        yield {"text": value}
    elif _holds_columns(value):
        yield from pd.DataFrame(value, dtype=object).to_dict("records")
    elif (key := _review_list(record := _flat(value))) is None:
        yield record
    else:
        product = {
            name if name.lower().startswith("product") else f"product.{name}": cell
            for name, cell in record.items()
            if _PRODUCT_KEY.fullmatch(name)
        }
        yield from (product | review for review in _json_records(record[key]))


def _holds_columns(value: Record) -> bool:
    """Whether each key has a whole column, as pandas writes JSON."""
    return all(
        (type(column) is dict and "".join(column).isdigit())
        or (type(column) is list and column and {dict, list}.isdisjoint(map(type, column)))
        for column in value.values()
    )


def _review_list(record: Record) -> str | None:
    """The key that holds a list of reviews, unless the record is itself a review."""
    lists = [key for key, cell in record.items() if type(cell) is list]
    named = [key for key in lists if key.lower().endswith("reviews")]
    if named or not lists or any(names_text(key) and type(cell) is str for key, cell in record.items()):
        return named[0] if named else None
    wrappers = (
        key
        for key in lists
        if _REVIEW_LIST.search(key)
        or any(type(r) is dict and any(map(names_text, r)) for r in record[key][:1])
    )
    return next(wrappers, None)


def _delimited(text: TextIO, prose: bool, given: Collection[str], notes: Counter[str]) -> Iterator[Chunk]:
    lines = _lines(text, MAX_CELL, TOO_LONG)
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
        return _chunks(_rows(lines, delimiter, spaced, notes), given, notes)
    rows = (
        ([line.rstrip("\r\n")] if line.strip() else [] for line in lines)
        if prose
        else _rows(lines, "\x1f", False, notes)
    )
    return _chunks(rows, given, notes)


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


def _chunks(rows: Iterable[list[str]], given: Collection[str], notes: Counter[str]) -> Iterator[Chunk]:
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
    records = _records(enumerate(chain(head[start:], rows), start + 1), header, notes)
    while chunk := list(islice(records, CHUNK)):
        yield dict(zip(names, zip(*chunk, strict=False), strict=False))


def _records(
    rows: Iterable[tuple[int, list[str]]], header: list[str], notes: Counter[str]
) -> Iterator[list[str]]:
    width = len(header)
    for number, row in rows:
        missing_text = width == 1 and row == [""]  # how one column saves an empty cell; a blank line is []
        if not (missing_text or any(map(str.strip, row))):
            notes["blank rows skipped"] += 1
        elif row == header:
            notes["repeated headers skipped"] += 1
        elif len(row) < width:
            notes["rows with too few cells"] += 1
            yield row + [""] * (width - len(row))
        elif len(row) == width or not any(map(str.strip, row[width:])):
            yield row
        else:
            raise InputError(
                f"row {number} has {len(row)} cells for {width} columns; "
                "put quotes around a cell that holds the separator, and double the quotes inside it"
            )
