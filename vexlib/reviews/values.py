"""What cells mean: text, ratings and dates."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from dateutil import parser

from vexlib.errors import InputError

_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_RATING = re.compile(r"[^\d#-]*(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)(?:\D*(?:/|of|von|sur|de|su)\s*(\d+))?\D*")
_TIME = r"(?i)(t|,? at |,? )?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|gmt|[a-z]{1,2}[sd]t|cet)\b)?"
_ZONE = r"( ?[+-]\d\d(:?\d\d)?)?( \(.*\))?"  # JavaScript adds its name in brackets
_DAY_AND_MONTH = r"^\D*(\d\d?)[-/. ]+(\d\d?)[-/., ]+(\d{4}|\d\d)\D*$"


def as_text(cells: Sequence[Any]) -> pd.Series:
    """Strings stay as they are, a missing cell is empty, and anything else is written out."""
    if isinstance(cells, pa.FloatingPointArray):  # Arrow would write a long id with an exponent
        cells = cells.tolist()
    try:
        strings = pa.array(cells, pa.large_string())
    except (pa.ArrowException, UnicodeError):
        values = cells.tolist() if isinstance(cells, pa.Array) else cells
        strings = pa.array(map(_written, values), pa.large_string())
    return pd.Series(strings.fill_null(""), dtype="str")


def _written(cell: Any) -> str:
    if isinstance(cell, str):  # JSON can hold half an emoji; one U+FFFD in its place keeps the offsets
        return re.sub("[\ud800-\udfff]", "\ufffd", cell)
    if cell is None or cell is pd.NA or cell is pd.NaT or (isinstance(cell, float) and np.isnan(cell)):
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, list):  # scrapers give a review as its paragraphs
        return "\n".join(map(_written, cell))
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def filled(cells: pd.Series) -> pd.Series:
    """The cells of a column that is not prose, trimmed, with `NA` and the like as missing."""
    column = cells.str.strip()
    return column.mask(column.str.lower().isin(["", "-", "na", "n/a", "nan", "null", "none", "#name?"]))


def product_names(cells: pd.Series) -> pd.Series:
    """Spellings of a name that differ only in case, spacing or a last full stop become the commonest."""
    spellings = (
        cells.value_counts().sort_index().sort_values(ascending=False, kind="stable").index.to_series()
    )
    plain = spellings.str.normalize("NFKC").str.lower().str.replace(r"\s|\.$", "", regex=True)
    return _looked_up(cells, spellings.groupby(plain).transform("first"))


def _looked_up(cells: pd.Series, table: pd.Series) -> pd.Series:
    """`cells.map(table)`, without making a Python object of each cell."""
    codes, distinct = cells.factorize()
    return pd.Series(table.reindex(distinct).array.take(codes, allow_fill=True), cells.index)


def parse_ratings(cells: pd.Series) -> tuple[pd.Series, int | None]:
    """The ratings, NaN where unreadable, and the top of their scale.

    >>> ratings, scale = parse_ratings(pd.Series(["4,0", "2.0 out of 5 stars", "★★★☆☆"]))
    >>> ratings.tolist(), scale
    ([4.0, 2.0, 3.0], 5)
    """
    read = {cell: _rating(cell) for cell in cells.dropna().unique()}
    ratings = _looked_up(cells, pd.Series({cell: rating for cell, (rating, _) in read.items()}, dtype=float))
    stated = {top for _, top in read.values() if top}
    if not ratings.count():
        return ratings, None
    if len(stated) > 1:
        raise InputError(f"ratings are out of both {min(stated)} and {max(stated)}; put them on one scale")
    # A few typing errors do not set the scale.
    usual_top = ratings[ratings <= 10].quantile(0.95, interpolation="higher")
    scale = stated.pop() if stated else 100 if ratings.median() > 10 else 10 if usual_top > 5 else 5
    ratings = ratings.where((ratings <= scale) & ((ratings > 0) | (scale > 5)))  # no stars means unrated
    return ratings, scale if ratings.count() else None


def _rating(cell: str) -> tuple[float, int | None]:
    """A rating, and the top of the scale if the cell states it."""
    cell = unicodedata.normalize("NFKC", cell).lower().replace("\ufe0f", "")
    if number := _RATING.fullmatch(cell[:100]):
        return float(number[1].replace(",", ".")), int(number[2]) if number[2] else None
    if re.fullmatch("[★⭐*☆ ]+", cell):
        return len(re.findall("[★⭐*]", cell)), len(cell.replace(" ", "")) if "☆" in cell else None
    return _NUMBER_WORDS.get(re.sub(" stars?$", "", cell), np.nan), None


def parse_dates(cells: pd.Series, dayfirst: bool | None) -> pd.Series:
    """The day of each cell, as written, or NaT. Without their times, few distinct cells are left to parse."""
    numeric = cells.str.fullmatch(r"[0-9]+(\.[0-9]+)?([eE]\+?[0-9]+)?")
    written = cells.mask(numeric).str.replace(_TIME + _ZONE, " ", regex=True)
    written = written.str.replace(r"^.*\bon ", "", regex=True).str.strip()  # "Reviewed in India on ..."
    spellings = [spelling for spelling in written.dropna().unique() if len(spelling) < 50]
    if dayfirst is None:
        dayfirst = _day_comes_first(spellings)
    days = pd.Series([_day(spelling, dayfirst) for spelling in spellings], spellings, "datetime64[s]")
    return _looked_up(written, days).fillna(_counted_days(cells.where(numeric).astype(float)))


def _day_comes_first(spellings: list[str]) -> bool:
    """The order of day and month, which a number over 12 must prove."""
    found = [m for text in spellings if (m := re.match(_DAY_AND_MONTH, text))]
    dates = [(int(m[1]), int(m[2]), m[0]) for m in found]
    firsts, lasts = ({int(m[part]) for m in found} for part in (1, 3))
    # Few days and many years suggest that the year comes first, as in 24-02-03.
    if len(firsts) < len(lasts) and min(firsts) > 12 and max(lasts) <= 31:
        raise InputError(
            f"the date {found[0][0]!r} may have its year first; write years in full, or say --day-first"
        )
    day_first = [text for first, second, text in dates if second <= 12 < first <= 31]
    month_first = [text for first, second, text in dates if first <= 12 < second <= 31]
    either = [text for first, second, text in dates if first != second and max(first, second) <= 12]
    if either and bool(day_first) == bool(month_first):
        raise InputError(
            f"the date {either[0]!r} has its day or its month first; say --day-first or --month-first"
        )
    return bool(day_first)


def _day(spelling: str, dayfirst: bool) -> datetime | None:
    numbers = re.match(_DAY_AND_MONTH, spelling)
    dayfirst = dayfirst and bool(numbers)  # or dateutil would read 2024-01-02 as the first of February
    try:
        day = parser.parse(spelling, dayfirst=dayfirst, default=datetime(1, 1, 1), ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return day if 1970 < day.year < 2100 else None


def _counted_days(numbers: pd.Series) -> pd.Series:
    """Excel's days, 20240131, and Unix times from seconds to nanoseconds: their ranges do not overlap."""
    days = np.floor(numbers.where(numbers.between(30_000, 70_000))) - 25_569  # Excel's 1 January 1970
    for per_second in (1, 1e3, 1e6, 1e9):
        seconds = numbers / per_second
        days = days.fillna(np.floor(seconds.where(seconds.between(4e8, 4e9)) / 86_400))
    compact = numbers[numbers.between(19_710_101, 20_991_231)].astype(int).astype("str")
    compact_days = pd.to_datetime(compact, format="%Y%m%d", errors="coerce")
    return pd.to_datetime(days, unit="D").fillna(compact_days).astype("datetime64[s]")
