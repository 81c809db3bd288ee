"""JSON and JSON Lines as records, however the reviews are wrapped."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

import pandas as pd

from vexlib.errors import InputError
from vexlib.reviews.columns import names_text
from vexlib.reviews.grid import CHUNK, Chunk
from vexlib.reviews.limits import MAX_WHOLE, short_lines

COMMENTS = ("//", "#", "```")  # how a comment line or a code fence starts
_REVIEW_LIST = re.compile(r"(?i)(reviews|results|data|items|records|rows|entry)$")
_PRODUCT_KEY = re.compile(r"(?i)(product\w*\.)?(product_?)?(name|title|id|asin)")

Record = dict[str, Any]


def json_chunks(text: TextIO, notes: Counter[str]) -> Iterator[Chunk]:
    records = chain.from_iterable(map(_json_records, _json_values(text, notes)))
    while chunk := list(islice(records, CHUNK)):
        yield {key: [record.get(key) for record in chunk] for key in dict.fromkeys(chain(*chunk))}


def _json_values(text: TextIO, notes: Counter[str]) -> Iterator[Any]:
    """A value for each line, or the one value of a document that spans lines."""
    too_large = f"the JSON document is over {MAX_WHOLE // 10**6} MB; save it as JSON Lines"
    decode, first = json.JSONDecoder(strict=False).decode, True
    for number, line in enumerate(short_lines(text, MAX_WHOLE, too_large), 1):
        if line.isspace() or line.startswith(COMMENTS):
            notes["blank rows skipped" if line.isspace() else "comment lines skipped"] += 1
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
            yield decode("\n" * (number - 1) + line + text.read().rstrip().removesuffix("```"))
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
