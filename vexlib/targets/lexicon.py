"""A table of scored unigrams and bigrams, and the scoring of text with it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from vexlib.errors import InputError
from vexlib.models import FOLDER, LoadedOnce
from vexlib.output import FORMULA
from vexlib.targets.normalising import normal_forms
from vexlib.targets.terms import SECOND, rekeyed, spelled, terms
from vexlib.text.tokens import Tokens

_READERS = {
    # The CSV writer puts a quote before text that a spreadsheet would run.
    ".csv": lambda data: pl.read_csv(data, infer_schema=False).with_columns(
        pl.col("term").str.replace(f"^'({FORMULA})", "$1")
    ),
    ".jsonl": lambda data: pl.read_ndjson(data, schema={"term": pl.String, "score": pl.Float64}),
    ".parquet": pl.read_parquet,
}


class Lexicon:
    """Terms of one or two words with signed scores, from a table with the columns `term` and `score`.

    Terms are normalised as text is. Of two with one normal form, the stronger is kept.
    """

    def __init__(self, table: pd.DataFrame):
        words, self.score = _checked(table)
        forms, word = normal_forms(words.explode().drop_nulls())
        self.words, word = {form: i for i, form in enumerate(forms)}, word.astype(np.int64)
        size = words.list.len().to_numpy().astype(np.int64)
        end = np.cumsum(size)
        key = (word[end - size] << 32) + (word[end - 1] + 1) * (size == 2)
        strongest_first = np.argsort(-np.abs(self.score), kind="stable")
        self.key, kept = np.unique(key[strongest_first], return_index=True)
        self.score = self.score[strongest_first[kept]]
        self.term = spelled(self.key, forms).to_arrow()

    @classmethod
    def load(cls, path: str | Path) -> "Lexicon":
        """Read what `vexlib lexicon -o` wrote. No code in the file is run."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in _READERS:
            raise InputError(f"{path}: a lexicon's name must end in {', '.join(_READERS)}")
        try:
            table = _READERS[path.suffix.lower()](path.read_bytes())
            return cls(
                table.select(pl.col("term").cast(pl.String), pl.col("score").cast(pl.Float64)).to_pandas()
            )
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"cannot read the lexicon {path}: {error.strerror}") from None
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise InputError(f"{path} is damaged, or is not a table of `term` and `score`") from error

    def __len__(self) -> int:
        return len(self.key)

    def find(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """The first token and the entry of each term in some normalised tokens, in reading order."""
        position, key = terms(tokens)
        term, key = pd.factorize(key)
        key = rekeyed(
            key, np.array([self.words.get(word, len(self.words)) for word in tokens.words], np.int64)
        )
        entry = np.searchsorted(self.key, key)
        known = entry < len(self)
        known[known] = self.key[entry[known]] == key[known]
        return position[known[term]], entry[term[known[term]]]

    def sentence_scores(self, tokens: Tokens, valence: np.ndarray | None = None) -> np.ndarray:
        """The sum of the scores in each sentence, each times the valence of its term's first token."""
        position, entry = self.find(tokens)
        scores = self.score[entry] if valence is None else self.score[entry] * valence[position]
        return np.bincount(tokens.sentence[position], scores, len(tokens.bounds) - 1)

    def span_scores(self, tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The sum of the scores of the terms within each run of tokens from `first` up to `last`."""
        position, entry = self.find(tokens)
        bigram = self.key[entry] & SECOND > 0
        unigrams, bigrams = (
            np.bincount(position[kind] + 1, self.score[entry[kind]], len(tokens) + 1).cumsum()
            for kind in (~bigram, bigram)
        )
        return (unigrams[last] - unigrams[first] + bigrams[last - 1] - bigrams[first]).round(6)


def _checked(table: pd.DataFrame) -> tuple[pl.Series, np.ndarray]:
    """Each term's words, and the scores."""
    if not {"term", "score"} <= set(table.columns):
        raise InputError("a lexicon needs the columns `term` and `score`")
    words = pl.Series(table.term.astype("str"), dtype=pl.String).str.to_lowercase().str.extract_all(r"\S+")
    score = pd.to_numeric(table.score, errors="coerce").to_numpy(float)
    wrong = ~np.isin(words.list.len().to_numpy(), [1, 2]) | ~np.isfinite(score)
    if wrong.any():
        raise InputError(
            f"entry {wrong.argmax() + 1} of the lexicon needs a term of one or two words and a number"
        )
    return words, score


def merged(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The sum of several `term score` tables. Their scales differ, so each score counts as its signed rank.

    A table's strongest term adds ±1, and its median term ±0.5.
    """
    ranks = (np.sign(table.score) * table.score.abs().rank(method="max", pct=True) for table in tables)
    ranked = pd.concat(table.assign(score=rank) for table, rank in zip(tables, ranks, strict=True))
    return ranked.groupby("term", as_index=False, sort=False).score.sum()


@LoadedOnce
def bundled(name: str = "lexicon") -> Lexicon:
    """The sentiment `lexicon` that we learned from product reviews, or the weights of `subjectivity`."""
    return Lexicon.load(FOLDER / f"{name}.csv")
