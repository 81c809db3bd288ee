"""A file of any format as a stream of records."""

import csv
import gzip
import json
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections import Counter, deque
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
from vexlib.reviews.columns import find_header, header_score, names_text

MAX_CELL = 10_000_000  # characters in a cell, or in a line of a table
MAX_WHOLE = 500_000_000  # bytes of a workbook or a JSON document, which cannot be streamed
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
    if size > (limit := max(FREE_UNPACKED, MAX_RATIO * packed)):
        raise InputError(f"it unpacks to over {limit // 10**6:,} MB; if that is right, unpack it yourself")


def _unpack(name: str, file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    packed = file.seek(0, 2)
    if _start(file).startswith(b"\x1f\x8b"):
        yield from _copied(name, gzip.GzipFile(fileobj=file, mode="rb"), packed)
    elif _start(file) == b"PK\x03\x04" and not _is_workbook(file):
        archive = zipfile.ZipFile(file)
        visible = [m for m in archive.infolist() if not re.search(r"(^|/)(\.\w|__MACOSX)|/$", m.filename)]
        members = [m for m in visible if Path(m.filename).suffix.lower() in _TABLE_SUFFIXES]
        members = members or [m for m in visible if Path(m.filename).suffix.lower() in ("", ".txt")]
        if not members:
            raise InputError("the archive holds no CSV, JSON, Excel, Parquet or text file")
        _check_unpacked(sum(member.file_size for member in members), packed)
        for member in members:
            yield from _copied(f"{name}/{member.filename}", archive.open(member), packed)
    else:
        yield name, file


def _copied(name: str, stream: Any, packed: int) -> Iterator[tuple[str, IO[bytes]]]:
    with stream, TemporaryFile() as copy:
        while block := stream.read(1 << 20):
            copy.write(block)
            _check_unpacked(copy.tell(), packed)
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
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    _check_unpacked(sum(group.total_byte_size for group in groups), file.seek(0, 2))
    for batch in parquet.iter_batches(CHUNK, use_threads=False):
        yield pyarrow.table(batch).flatten().to_pydict()


def _sheets(file: IO[bytes], given: Collection[str]) -> dict[str, Iterator[list[str]]]:
    """The rows of the sheets with the best header, or of the longest sheet if none has one."""
    import fastexcel

    parts = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
    if max(file.seek(0, 2), sum(part.file_size for part in parts)) > MAX_WHOLE:
        raise InputError(f"the workbook unpacks to over {MAX_WHOLE // 10**6} MB; save it as CSV")
    file.seek(0)
    try:
        book = fastexcel.read_excel(file.read())
        loaded = [book.load_sheet(name, header_row=None, dtypes="string") for name in book.sheet_names]
        sheets = {s.name: s.to_pandas().fillna("").to_numpy() for s in loaded if s.visible == "visible"}
    except fastexcel.FastExcelError as error:
        raise ValueError(str(error)) from None
    ranks = {
        name: max((header_score(row, given) for row in rows[:HEAD]), default=0) or -1 / (1 + len(rows))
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
    return bool(value) and all(
        (type(column) is dict and "".join(column).isdigit())
        or (type(column) is list and column and dict not in map(type, column) and len(value) > 1)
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
    scores = [header_score(re.split(r'["\s]*[,;\t|]["\s]*|"', line[:5000]), given) for line in head]
    named = any(scores)
    sample = head[scores.index(max(scores))][:5000] if named else "".join(line[:500] for line in head)
    try:
        dialect = csv.Sniffer().sniff(sample, "\t" if prose and not named else ",;\t|")
        delimiter, spaced = dialect.delimiter, dialect.skipinitialspace
    except csv.Error:
        delimiter, spaced = "", False
    if delimiter and (named or not spaced):  # a comma and a space, under no header, is prose
        return _chunks(_rows(lines, delimiter, spaced), given, notes)
    rows = ([line.rstrip("\r\n")] for line in lines) if prose else _rows(lines, "\x1f", False)
    return _chunks(rows, given, notes)


def _rows(lines: Iterator[str], delimiter: str, spaced: bool) -> Iterator[list[str]]:
    """The rows of a delimited file. A quote that would swallow rows is text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    while True:
        try:
            for row in reader(feed()):
                if len(taken) > 1 and _each_is_a_row(taken, delimiter, len(row)):
                    raise csv.Error
                taken.clear()
                yield row
            return
        except csv.Error as error:
            if "field limit" in str(error) and delimiter != "\t":
                raise InputError(TOO_LONG) from None
            yield _row_with_stray_quote(taken[0], reader)
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()


def _each_is_a_row(lines: list[str], delimiter: str, width: int) -> bool:
    return delimiter == "\t" and width > 1 and all(line.count("\t") >= width - 1 for line in lines)


def _row_with_stray_quote(line: str, reader: Any) -> list[str]:
    try:
        return next(reader([line], escapechar="\\"))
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
        if not any(map(str.strip, row)):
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
