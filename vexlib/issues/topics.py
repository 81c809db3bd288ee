"""A team's own issue names, each with a few example phrases."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from vexlib.errors import InputError
from vexlib.reviews import read_reviews

Topics: TypeAlias = str | Path | pd.DataFrame | Mapping[str, Sequence[str]]


def read_topics(topics: Topics) -> dict[str, list[str]]:
    """Each name's phrases, the name among them. A table has the columns `issue` and `example`."""
    if isinstance(topics, Mapping):
        lists = {name: [phrases] if isinstance(phrases, str) else phrases for name, phrases in topics.items()}
        pairs = [(name, phrase) for name, phrases in lists.items() for phrase in ("", *phrases)]
    else:
        pairs = _pairs(topics if isinstance(topics, pd.DataFrame) else Path(topics))
    examples: dict[str, list[str]] = {}
    for name, phrase in ((str(name).strip(), str(phrase).strip()) for name, phrase in pairs):
        if not name:
            raise InputError(f"the topics' example {phrase[:50]!r} has no issue name")
        examples.setdefault(name, [name]).extend([phrase] if phrase else [])
    if not examples:
        raise InputError("the topics list no issue; give each a name and a few example phrases")
    return examples


def _pairs(source: Path | pd.DataFrame) -> list[tuple[str, str]]:
    """Through the reviews' reader, so that any format and dialect will do."""
    try:
        table = read_reviews(source, title="issue", text="example", needs=())
    except InputError as error:
        if isinstance(source, Path) and not source.is_file():
            raise
        name = f"{source}: " if isinstance(source, Path) else ""
        raise InputError(f"{name}topics must be a table with the columns `issue` and `example`") from error
    return list(table.texts(range(len(table))).itertuples(index=False))
