"""Lemmas, from the table that LemmInflect installs."""

from importlib.metadata import distribution

import polars as pl

from vexlib.models import LoadedOnce

_CLIPPED = {"n't": "not", "ca": "can", "wo": "will", "ai": "be", "'m": "be", "'re": "be", "'ve": "have"}


@LoadedOnce
def _table() -> dict[str, str]:
    """Each form's readings, such as "noun:light verb:light"."""
    # Read as a file: importing the package would also import spaCy wherever that is installed.
    path = distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")
    rows = pl.read_csv(str(path), has_header=False, new_columns=["form", "part", "lemma"], quote_char=None)
    reading = pl.col("part") + ":" + pl.col("lemma").str.split("/").list.first()
    forms = rows.group_by("form").agg(reading.sort().str.join(" "))
    return dict(zip(forms["form"].to_list(), forms["part"].to_list(), strict=True))


def readings(word: str) -> dict[str, str]:
    """The lemma of a lower-case word under each part of speech that it can have.

    >>> readings("left")["verb"], readings("left")["adj"]
    ('leave', 'left')
    """
    return {
        part: base for part, _, base in (entry.partition(":") for entry in _table().get(word, "").split())
    }


def lemma(word: str, part: str) -> str:
    """The lemma of a word used as a `noun`, `verb`, `adj` or `adv`; the word itself if it is unknown."""
    if word in _CLIPPED and part != "noun":
        return _CLIPPED[word]
    return readings(word).get(part, word)
