"""A file of any format, packed or not, as a stream of records."""

import errno
import gzip
import json
import lzma
import re
import shutil
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TextIO

import pyarrow as pa

from vexlib.errors import InputError
from vexlib.reviews.delimited import delimited_rows
from vexlib.reviews.grid import CHUNK, Chunk, grid_chunks
from vexlib.reviews.limits import check_unpacked
from vexlib.reviews.nested import COMMENTS, json_chunks
from vexlib.reviews.workbooks import sheet_rows

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS = [*_UNICODE, "cp1252", "mac-roman", "cp1251", "cp932", "cp949", "gb18030"]
TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".parquet"}
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Table(NamedTuple):
    """The records of a file, a member of an archive or a sheet."""

    name: str
    chunks: Iterator[Chunk]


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
        raise MemoryError(f"{name}: not enough memory to read it; save it as CSV or split it") from None
    except _DAMAGE as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise OSError(f"{name}: no room for its text in the temporary folder; set TMPDIR") from None
        cause = getattr(error, "strerror", None) or f"it is damaged or locked ({str(error)[:100]!r})"
        raise InputError(f"{name}: cannot be read: {cause}") from None


def read_tables(path: Path, given: Collection[str], notes: Counter[str]) -> Iterator[Table]:
    """The tables in a file. Names `given` by the user help to find a header; `notes` counts what is skipped."""
    name = "standard input" if str(path) == "-" else str(path)
    with blaming(name), _seekable(path) as file:
        for member, unpacked in _unpack(name, file, notes):
            yield from _tables(member, unpacked, given, notes)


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


def _unpack(name: str, file: IO[bytes], notes: Counter[str]) -> Iterator[tuple[str, IO[bytes]]]:
    if _start(file).startswith(b"\x1f\x8b"):
        yield from _copied(name, gzip.GzipFile(fileobj=file, mode="rb"), file)
    elif _start(file) == b"PK\x03\x04" and not _is_workbook(file):
        archive = zipfile.ZipFile(file)
        visible = [m for m in archive.infolist() if not re.search(r"(^|/)(\.\w|__MACOSX)|/$", m.filename)]
        members = [m for m in visible if Path(m.filename).suffix.lower() in TABLE_SUFFIXES]
        members = members or [m for m in visible if Path(m.filename).suffix.lower() in ("", ".txt")]
        if not members:
            raise InputError("the archive holds no CSV, JSON, Excel, Parquet or text file")
        notes["other files in the archive skipped"] += len(visible) - len(members)
        check_unpacked(sum(member.file_size for member in members), file.seek(0, 2))
        for member in members:
            yield from _copied(f"{name}/{member.filename}", archive.open(member), file)
    else:
        yield name, file


def _copied(name: str, stream: Any, packed: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with stream, TemporaryFile() as copy:
        while block := stream.read(1 << 20):
            copy.write(block)
            check_unpacked(copy.tell(), packed.tell())
        yield name, copy


def _tables(name: str, file: IO[bytes], given: Collection[str], notes: Counter[str]) -> Iterator[Table]:
    if _is_workbook(file):
        sheets = sheet_rows(file, given, notes)
        for sheet, rows in sheets.items():
            yield Table(f"{name}/{sheet}" if len(sheets) > 1 else name, grid_chunks(rows, given, notes))
    elif _start(file) == b"PAR1":
        yield Table(name, _parquet(file))
    else:
        with TextIOWrapper(file, _encoding(file), errors="replace", newline="") as text:
            suffix = Path(name.lower().removesuffix(".gz")).suffix
            yield Table(name, _text(text, suffix, given, notes))


def _parquet(file: IO[bytes]) -> Iterator[Chunk]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(file)
    packed = file.seek(0, 2)
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    check_unpacked(sum(group.total_byte_size for group in groups), packed)
    # That size counts a repeated cell once, so measure too, a few rows at a time.
    size = 0
    for batch in parquet.iter_batches(32, use_threads=False):
        columns = (c.dictionary_decode() if isinstance(c, pa.DictionaryArray) else c for c in batch.columns)
        check_unpacked(size := size + sum(column.get_total_buffer_size() for column in columns), packed)
    for batch in parquet.iter_batches(CHUNK, use_threads=False):
        table = pa.table(batch)
        while any(map(pa.types.is_struct, table.schema.types)):
            table = table.flatten()
        yield {name: column.chunk(0) for name, column in zip(table.column_names, table.columns, strict=True)}


def _text(text: TextIO, suffix: str, given: Collection[str], notes: Counter[str]) -> Iterator[Chunk]:
    start = re.sub(rf"\A(\s*({'|'.join(COMMENTS)}).*\n)*\s*", "", text.read(1000))
    text.seek(0)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"|\[\s*"', start):
        yield from json_chunks(text, notes)
    elif re.match(r"(?i)<(!doctype|\?xml|html)|%PDF", start):
        raise InputError("this is a page or a document, not a table; export the reviews as CSV")
    else:
        yield from grid_chunks(delimited_rows(text, suffix == ".txt", given, notes), given, notes)


def _encoding(file: IO[bytes]) -> str:
    import chardet

    # Only bytes beyond ASCII tell encodings apart, and the first may come late.
    blocks = iter(partial(file.read, 1 << 16), b"")
    first = next(blocks, b"")
    telling = next((block for block in chain([first], blocks) if not block.isascii()), first)
    telling += file.read(4)  # or the only such character may be cut in two
    file.seek(0)
    telling = telling.replace(b"\x1b", b" ")  # a pasted colour code would make text look binary
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("this is not CSV, JSON, Excel, Parquet or text; export the reviews as one of them")
    return encoding
