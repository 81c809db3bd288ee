"""The public functions: read the reviews, run a method over their batches, and gather the result."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from vexlib import methods
from vexlib.batches import Workers
from vexlib.errors import InputError
from vexlib.output import located
from vexlib.reviews import Reviews, Source, read_reviews

if TYPE_CHECKING:
    from vexlib.issues.result import Issues
    from vexlib.issues.topics import Topics
    from vexlib.targets.lexicon import Lexicon
    from vexlib.verbs.markov import MarkovNetwork
    from vexlib.verbs.network import Network

# Characters in a batch: under a second of work, so that progress is smooth and Ctrl-C is prompt.
SLOW_BATCH, FAST_BATCH = 20_000, 1_000_000
ENOUGH_EXPRESSIONS, FEWEST_EXPRESSIONS = 200, 10  # in each class: to train on titles alone, and at all
#: The columns beside the text that each command uses. Doubt about another is no error.
NEEDS = {
    "issues": ["rating", "date", "product"],
    "expressions": [],
    "targets": [],
    "lexicon": ["rating"],
    "train": ["rating"],
}


def find_issues(
    source: Source,
    *,
    method: str | None = None,
    model: "str | Path | Network | None" = None,
    topics: "Topics | None" = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **columns: Any,
) -> "Issues":
    """Find the faults that reviewers mention, grouped into issues and ranked by how many reviews have them.

    :param source: a path, a list of `Path` objects, a DataFrame, or a list of strings that are the reviews.
    :param method: `encoder` (the default, and the more accurate) or `markov` (much faster).
    :param model: a Markov network from `train_model`, or its file. It selects `markov`.
    :param topics: your own issues in place of discovered ones: {name: [example phrases]}, or a file or
        DataFrame with the columns `issue` and `example`.
    :param workers: threads to use; by default, one for each core.
    :param scheduler: the address of a Dask scheduler whose workers should run the batches.
    :param columns: `text`, `title`, `rating`, `date`, `product` and `dayfirst`, as for `read_reviews`.

    >>> found = find_issues(["The lid leaks.", "Love it.", "Water leaks from the lid."])
    >>> found.issues.reviews.tolist()
    [2]
    """
    from vexlib.issues.grouping import Settings
    from vexlib.issues.ranking import ranked
    from vexlib.issues.result import Issues
    from vexlib.issues.topics import read_topics

    network = _network(method, model)
    examples = {} if topics is None else read_topics(topics)
    wanted = {name: methods.phrase_vectors(phrases, network) for name, phrases in examples.items()}
    reviews = read_reviews(source, needs=NEEDS["issues"], **columns)
    work = partial(methods.mentions, model=network)
    pool = Workers(workers, scheduler)
    parts = pool.map(work, reviews, FAST_BATCH if network else SLOW_BATCH)
    counted = reviews.table.counted.to_numpy()
    settings = Settings.of("markov" if network else "encoder")
    complains = partial(methods.phrase_negativity, model=network)
    return Issues(reviews, *ranked(parts, counted, settings, wanted, complains, pool.local_map))


def find_expressions(source: Source, **options: Any) -> pd.DataFrame:
    """Every verb expression, in reading order, with the probability that it implies a negative opinion.

    Takes `method`, `model`, `workers`, `scheduler` and column names as `find_issues` does.

    >>> find_expressions(["It doesn't charge."])[["row", "start", "end", "text"]].values.tolist()
    [[0, 0, 17, "It doesn't charge"]]
    """
    return pd.concat(stream_expressions(source, **options), ignore_index=True)


def stream_expressions(
    source: Source,
    *,
    method: str | None = None,
    model: "str | Path | Network | None" = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **columns: Any,
) -> Iterator[pd.DataFrame]:
    """`find_expressions` a batch at a time, for a result too large to hold."""
    network = _network(method, model)
    reviews = read_reviews(source, needs=NEEDS["expressions"], **columns)
    work = partial(methods.expressions, model=network)
    parts = Workers(workers, scheduler).map(work, reviews, FAST_BATCH if network else SLOW_BATCH)
    return (located(reviews, part) for part in parts)


def find_targets(source: Source, **options: Any) -> pd.DataFrame:
    """Every <polarity, sentiment word, target> triple, in reading order.

    :param options: `method` is `encoder` (the default) or `patterns` (much faster). `lexicon` is a table from
        `learn_lexicon`, or its file. `workers`, `scheduler` and column names are as for `find_issues`.

    >>> find_targets(["The screen is awful."])[["target", "sentiment_word", "polarity"]].values.tolist()
    [['screen', 'awful', 'negative']]
    """
    return pd.concat(stream_targets(source, **options), ignore_index=True)


def stream_targets(
    source: Source,
    *,
    method: str | None = None,
    lexicon: "str | Path | pd.DataFrame | Lexicon | None" = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **columns: Any,
) -> Iterator[pd.DataFrame]:
    """`find_targets` a batch at a time, for a result too large to hold."""
    from vexlib.targets.lexicon import Lexicon

    method = _chosen(method, "encoder", "patterns")
    if isinstance(lexicon, str | Path):
        lexicon = Lexicon.load(lexicon)
    elif isinstance(lexicon, pd.DataFrame):
        lexicon = Lexicon(lexicon)
    reviews = read_reviews(source, needs=NEEDS["targets"], **columns)
    work = partial(methods.targets, method=method, lexicon=lexicon)
    parts = Workers(workers, scheduler).map(work, reviews, SLOW_BATCH if method == "encoder" else FAST_BATCH)
    return (located(reviews, part) for part in parts)


def learn_lexicon(
    source: Source,
    *,
    method: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **columns: Any,
) -> pd.DataFrame:
    """`term score count` for the unigrams and bigrams of reviews, strongest first.

    A review is positive if its rating is in the top two fifths of the scale.

    :param method: `chi2` (the default) compares positive with negative reviews. `pmi` compares nearness to
        *excellent* and *poor*, and needs no ratings. The other options are as for `find_issues`.
    """
    from vexlib.targets import counting

    method = _chosen(method, "chi2", "pmi")
    reviews = read_reviews(source, needs=NEEDS["lexicon"], **columns)
    marks = _sides(reviews) if method == "chi2" else [reviews.table.counted.to_numpy()]
    counts = counting.add_up(
        Workers(workers, scheduler).map(methods.term_counts, reviews, FAST_BATCH, *marks)
    )
    return counting.pmi(counts) if method == "pmi" else counting.chi2(counts)


def train_model(
    source: Source, *, workers: int | None = None, scheduler: str | None = None, **columns: Any
) -> "MarkovNetwork":
    """A Markov network fitted to the titles with the lowest rating against those with the highest.

    Without enough titles it uses the bodies too; the model's `trained_on_` says which. The options are as for
    `find_issues`.
    """
    from vexlib.verbs.markov import MarkovNetwork
    from vexlib.verbs.terms import Phrases

    reviews = read_reviews(source, needs=NEEDS["train"], **columns)
    rated, rating = _sides(reviews)[0], reviews.table.rating.to_numpy()
    lowest, highest = max(rating[rated].min(), 1), rating[rated].max()  # a stray half star is one star
    used = rated & ((rating <= lowest) | (rating == highest))
    parts: list[tuple[Phrases, np.ndarray]] = []
    for field in ("titles", "bodies"):
        work = partial(methods.training_phrases, field=field)
        parts += Workers(workers, scheduler).map(work, reviews, FAST_BATCH, used, rating <= lowest)
        negative = np.concatenate([labels for _, labels in parts])
        other, worst = np.bincount(negative, minlength=2)
        if min(worst, other) >= ENOUGH_EXPRESSIONS:
            break
    sizes = f"expressions rated {lowest:g} and {highest:g} number {worst:,} and {other:,}"
    if min(worst, other) < FEWEST_EXPRESSIONS:
        raise InputError(f"too little to train on: {sizes}; each side needs at least {FEWEST_EXPRESSIONS}")
    network = MarkovNetwork().fit(Phrases.join([phrases for phrases, _ in parts]), negative)
    origin = "titles" if field == "titles" else "the bodies too, since there are not enough titles"
    network.trained_on_ = f"Trained on {origin}: {sizes}"
    return network


def _chosen(method: str | None, *known: str) -> str:
    if method not in (None, *known):
        raise InputError(f"the method must be {' or '.join(known)}, not {method!r}")
    return method or known[0]


def _network(method: str | None, model: "str | Path | Network | None") -> "Network | None":
    """The Markov network to use, or None for the encoder."""
    if _chosen(method, "encoder", "markov") == "encoder" and model is None:
        return None
    if method == "encoder":
        raise InputError("a model is a Markov network; leave out either the model or the method `encoder`")
    from vexlib.verbs.network import Network, bundled

    return Network.load(model) if isinstance(model, str | Path) else model or bundled()


def _sides(reviews: Reviews) -> tuple[np.ndarray, np.ndarray]:
    """Which reviews can be learned from, and which are positive. Learning needs some of each side."""
    from vexlib.targets.counting import is_positive

    used = (reviews.table.counted & reviews.table.rating.notna()).to_numpy()
    if reviews.scale is None or not used.any():
        raise InputError(
            "learning needs reviews with ratings, and there are none; name the column with --rating"
        )
    positive = is_positive(reviews.table.rating, reviews.scale)
    if len(set(positive[used])) < 2:
        side = "positive" if positive[used].all() else "negative"
        raise InputError(f"all the rated reviews are {side}; learning needs both low and high ratings")
    return used, positive
