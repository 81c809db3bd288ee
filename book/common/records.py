"""Keep each experiment's numbers in `data/results/`, and compare new runs with them."""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from book.common.show import notice
from vexlib import datasets

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "data" / "results"
LONGEST_STRING = 100  # Room for a name or a term, too little for a review.


class CheckFailed(Exception):
    """A result could not be recomputed, or differs from its record."""


def recorded(name: str, tolerance: float = 0.002, relative: float = 0.0) -> Callable:
    """Make an experiment answer to its record. A number may move by `tolerance + relative * |recorded|`."""

    def decorate(experiment: Callable[[], Any]) -> Callable[[], Any]:
        @wraps(experiment)
        def run() -> Any:
            try:
                result = _encode(experiment())
            except datasets.MissingCorpus as error:
                if _mode() or not _path(name).exists():
                    raise CheckFailed(f"The result {name} cannot be recomputed: {error}") from None
                notice(f"**Not recomputed.** A corpus is missing, so `{name}` is read from its record.", name)
                return stored(name)
            if _mode() == "record":
                save(name, result)
            else:
                _compare(name, result, tolerance, relative)
            # A live result takes the record's form too, so a chapter runs the same on either.
            return _decode(result)

        return run

    return decorate


@contextmanager
def quoting() -> Iterator[None]:
    """A passage that quotes a corpus. Records hold no text, so without the corpus it is left out."""
    try:
        yield
    except datasets.MissingCorpus as error:
        if _mode():
            raise CheckFailed(f"A passage cannot quote its corpus: {error}") from None
        notice("**Left out.** This passage quotes a corpus that is missing.")


def measured(name: str, command: str) -> Any:
    """The result that a slow command, such as `make bench`, left in `data/results/`."""
    notice(f"Recorded by `{command}` in `data/results/{name}.json`. The build does not rerun it.")
    return stored(name)


def stored(name: str) -> Any:
    """A record as it stands, for a chapter that builds on what an earlier one recomputes."""
    return _decode(_read(name))


def printed(paper: str) -> dict[str, Any]:
    """The values that a paper prints."""
    return yaml.safe_load((ROOT / "data" / "papers" / f"{paper}.yml").read_text(encoding="utf-8"))


def save(name: str, result: Any) -> None:
    """Write a record: JSON with a table's row on each line."""
    _path(name).write_text(_dumps(_encode(result)) + "\n", encoding="utf-8")


def _mode() -> str:
    mode = os.environ.get("VEXLIB_BOOK", "")
    if mode not in ("", "check", "record"):
        raise ValueError(f"VEXLIB_BOOK is {mode!r}. Set it to check or record, or unset it.")
    return mode


def _path(name: str) -> Path:
    return RESULTS / f"{name}.json"


def _read(name: str) -> Any:
    return json.loads(_path(name).read_text(encoding="utf-8"))


def _compare(name: str, result: Any, tolerance: float, relative: float) -> None:
    if not _path(name).exists():
        problem = "has no record"
    elif drifts := list(_drifts(_read(name), result, tolerance, relative)):
        problem = f"has drifted in {len(drifts)} places (tolerance {tolerance:g}): " + "; ".join(drifts[:3])
    else:
        return
    if _mode() == "check":
        raise CheckFailed(f"The result {name} {problem}. If that is intended, run `make record`.")
    notice(f"The result `{name}` was recomputed, and {problem}.")


def _drifts(old: Any, new: Any, tolerance: float, relative: float, place: str = "") -> Iterator[str]:
    """Each place where two encoded results differ."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            if key in old and key in new:
                yield from _drifts(old[key], new[key], tolerance, relative, f"{place}/{key}")
            else:
                yield f"{place}/{key} is {'gone' if key in old else 'new'}"
    elif type(old) in (int, float) and type(new) in (int, float):
        if abs(new - old) > tolerance + relative * abs(old):
            yield f"{place} was {old}, is {new}"
    elif old != new:
        yield f"{place} was {old!r}, is {new!r}"


def _encode(value: Any) -> Any:
    """Plain JSON values, with floats cut to six digits so that records diff quietly."""
    if isinstance(value, pd.DataFrame):
        if not all(isinstance(column, str) for column in value.columns):
            raise TypeError("A recorded table needs one level of columns, named by strings.")
        index = [name for name in value.index.names if name is not None]
        if not index and not pd.api.types.is_integer_dtype(value.index):
            raise TypeError("A recorded table's index needs a name: use rename_axis.")
        return {"index": index, "rows": _encode(value.reset_index(drop=not index).to_dict("records"))}
    if isinstance(value, pd.Series):
        value = value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if isinstance(value, str) and len(value) > LONGEST_STRING:
        raise ValueError(f"A record holds no text, but this one has a string of {len(value)} characters.")
    return value


def _decode(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if set(value) == {"index", "rows"}:
        frame = pd.DataFrame(value["rows"])
        return frame.set_index(value["index"]) if value["index"] else frame
    return {key: _decode(item) for key, item in value.items()}


def _dumps(value: Any, indent: str = "") -> str:
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{_dumps(key)}: {_dumps(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        lines = [inner + json.dumps(item, ensure_ascii=False) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
