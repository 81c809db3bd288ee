"""An Excel workbook as rows of cells."""

import fnmatch
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from typing import IO

from vexlib.errors import InputError
from vexlib.reviews.columns import header_scores
from vexlib.reviews.grid import HEAD
from vexlib.reviews.limits import MAX_GRID, MAX_WHOLE


def sheet_rows(
    file: IO[bytes], given: Collection[str], notes: Counter[str]
) -> dict[str, Iterator[list[str]]]:
    """The rows of the sheets with the best header, or of the longest sheet if none has one."""
    import fastexcel

    if zipfile.is_zipfile(file):
        _check_size(zipfile.ZipFile(file))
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
    best = {name: rows for name, rows in sheets.items() if ranks[name] == max(ranks.values())}
    notes.update({f"rows skipped on the sheet {s.name!r}": s.height for s in loaded if s.name not in best})
    return {name: map(list, rows) for name, rows in best.items()}


def _check_size(book: zipfile.ZipFile) -> None:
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
