"""The data, models and scoring that several experiments on paper 2 share."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from book.common import printed
from vexlib import metrics
from vexlib.datasets import opinions, semeval
from vexlib.targets import counting, patterns
from vexlib.targets.lexicon import Lexicon, merged
from vexlib.targets.normalising import normalise
from vexlib.targets.triples import Tagged, ranked_candidates
from vexlib.targets.wabbit import Wabbit, examples
from vexlib.text.tokens import Tokens, tokenize

READINGS: tuple[patterns.Reading, ...] = ("context", "pair")
FOLDS = 5

_paper = printed("targets")
RULES = _paper["rules"]
PRINTED = tuple(map(patterns.Rule.parse, _paper["table_1"]))
PAPER_SHIFTERS, PAPER_CONDITIONALS = frozenset(_paper["shifters"]), frozenset(_paper["conditionals"])


@dataclass(frozen=True)
class Films:
    """One split of the film reviews. `review` and `positive` have an entry for each sentence."""

    written: Tokens  #: before normalising
    tokens: Tokens
    review: np.ndarray
    positive: np.ndarray


@cache
def films(split: str) -> Films:
    """Split `A` or `B`."""
    reviews = opinions.imdb().query("split == @split")
    written = tokenize(reviews.text.tolist())
    review, _, _ = written.sentence_spans()
    return Films(written, normalise(written), review, counting.is_positive(reviews.stars, 10)[review])


def only(tokens: Tokens, chosen: np.ndarray) -> Tokens:
    """The chosen sentences."""
    sizes = np.diff(tokens.bounds)
    kept = np.flatnonzero(np.repeat(chosen, sizes))
    arrays = (each[kept] for each in (tokens.word, tokens.case, tokens.text, tokens.start, tokens.end))
    return Tokens(tokens.words, *arrays, bounds=np.append(0, np.cumsum(sizes[chosen])))  # type: ignore[misc]


def counts(tokens: Tokens, side: np.ndarray) -> counting.Counts:
    """Counts for χ², given each sentence's side: above 0, below 0, or 0 to leave it out."""
    side = np.repeat(side, np.diff(tokens.bounds))
    return counting.count(tokens, side > 0, side < 0)


@cache
def seed_lists() -> dict[str, pd.DataFrame]:
    return {
        "SentiWordNet": opinions.sentiwordnet(),
        "Hu and Liu": opinions.hu_liu(),
        "VADER": opinions.vader(),
    }


@cache
def sources() -> dict[str, pd.DataFrame]:
    """The three parts of the expanded lexicon. The last two are learned from split A."""
    data = films("A")
    return {
        "seeds": merged(list(seed_lists().values())),
        "χ²": counting.chi2(counts(data.tokens, np.where(data.positive, 1, -1))),
        "PMI": words_only(counting.pmi(counting.count_near(data.tokens))),
    }


def words_only(table: pd.DataFrame) -> pd.DataFrame:
    return table[~table.term.str.contains(" ")]


@cache
def expanded() -> Lexicon:
    return Lexicon(merged(list(sources().values())))


@cache
def snippets() -> pd.DataFrame:
    """Pang and Lee's sentences, shuffled into the paper's sizes. `dev` is a fifth of its training part."""
    table = opinions.subjectivity()
    table = table.iloc[np.random.default_rng(0).permutation(len(table))].reset_index(drop=True)
    place = table.groupby("subjective").cumcount()
    return table.assign(split=np.select([place < 2666, place < 3333], ["train", "dev"], "test"))


@dataclass(frozen=True)
class Subjectivity:
    """Vowpal Wabbit on every unigram and bigram of its training sentences."""

    terms: Lexicon
    model: Wabbit

    @classmethod
    def fit(cls, sentences: pd.DataFrame, learning_rate: float) -> "Subjectivity":
        tokens, label = whole(sentences.text), sentences.subjective.to_numpy()
        terms = Lexicon(counting.chi2(counts(tokens, np.where(label, 1, -1)), least=1))
        return cls(terms, Wabbit(learning_rate).fit(examples(tokens, terms), label))

    def log_odds(self, tokens: Tokens) -> np.ndarray:
        return self.model.decision_function(examples(tokens, self.terms))


@cache
def learning_rates() -> pd.Series:
    """The subjectivity classifier's accuracy on development data at each learning rate."""
    train, dev = (snippets().query("split == @name", local_dict={"name": name}) for name in ("train", "dev"))
    models = {rate: Subjectivity.fit(train, rate) for rate in (0.5, 2.0, 8.0)}
    tokens = whole(dev.text)
    return pd.Series(
        {rate: ((m.log_odds(tokens) > 0) == dev.subjective).mean() for rate, m in models.items()}
    )


@cache
def subjectivity() -> Subjectivity:
    return Subjectivity.fit(snippets().query("split != 'test'"), float(learning_rates().idxmax()))


def whole(texts: pd.Series | list[str]) -> Tokens:
    """Normalised tokens of texts that are one sentence each."""
    return normalise(tokenize(list(texts), split_sentences=False))


@dataclass(frozen=True)
class Marked:
    """Sentences with their targets as `cell start end`. A bootstrap draw keeps each `group` together."""

    text: Tagged
    targets: pd.DataFrame
    group: np.ndarray

    @classmethod
    def of(cls, sentences: pd.DataFrame) -> "Marked":
        return cls(
            Tagged.of(whole(sentences.text)), opinions.spans(sentences), pd.factorize(sentences.review)[0]
        )

    def learn(self, reading: patterns.Reading, rules: tuple = patterns.POSSIBLE) -> pd.DataFrame:
        return patterns.rank_rules(self.text.tokens, self.text.family, self.targets, reading, rules)

    def candidates(self, rules: list[patterns.Rule], reading: patterns.Reading) -> pd.DataFrame:
        return ranked_candidates(self.text, rules, reading, expanded())

    def every_noun(self) -> pd.DataFrame:
        """The baseline that needs no rule: each run of nouns is a target."""
        first, last = patterns.noun_runs(self.text.tokens, self.text.family)
        return patterns.located(self.text.tokens, pd.DataFrame({"first": first, "last": last}))

    def tally(self, predicted: pd.DataFrame, exact: bool) -> pd.DataFrame:
        """For each sentence, the `predicted` and `actual` targets, and how many are `correct` and `found`."""
        spans = predicted[["cell", "start", "end"]].drop_duplicates()
        pairs = spans.merge(self.targets, on="cell", suffixes=("", "_true"))
        same = (pairs.start == pairs.start_true) & (pairs.end == pairs.end_true)
        hits = pairs[same if exact else (pairs.start < pairs.end_true) & (pairs.start_true < pairs.end)]
        parts = {
            "predicted": spans,
            "actual": self.targets,
            "correct": hits.drop_duplicates(["cell", "start", "end"]),
            "found": hits.drop_duplicates(["cell", "start_true", "end_true"]),
        }
        return pd.DataFrame(
            {name: np.bincount(part.cell, minlength=len(self.group)) for name, part in parts.items()}
        )

    def scores(self, predicted: pd.DataFrame, exact: bool, draws: int = 1000) -> dict[str, np.ndarray]:
        """Scores on the sample and each draw. `sentences`: of those with a target, the share with a hit."""
        tally, weights = self.tally(predicted, exact), _weights(self.group.tobytes(), draws)
        found = metrics.precision_recall_f1(
            tally.correct, tally.predicted, tally.actual, weights, tally.found
        )
        sentences = metrics.ratio(tally.found > 0, tally.actual > 0, weights)
        return dict(zip(["precision", "recall", "F1", "sentences"], [*found, sentences], strict=True))


@cache
def _weights(group: bytes, draws: int) -> np.ndarray:
    return metrics.resample(np.frombuffer(group, np.intp), draws).astype(float)


@cache
def tweet_table() -> pd.DataFrame:
    """The tweets. Those that open with the same words, as retweets do, share a group and a fold."""
    table = opinions.tweets()
    opening = table.text.str.lower().str.replace(r"\b(?:rt|mention|url)\b|[^a-z]", "", regex=True).str[:30]
    group = pd.factorize(opening)[0]
    return table.assign(
        review=group, fold=np.random.default_rng(0).permutation(group.max() + 1)[group] % FOLDS
    )


@cache
def marked(name: str) -> Marked:
    """`tweets`, or the restaurants' `train`, `dev`, `test` or whole `training file`."""
    if name == "tweets":
        return Marked.of(tweet_table())
    if name == "training file":
        return Marked.of(semeval.sentences("2015-restaurants-train"))
    return Marked.of(semeval.restaurants_2015()[["train", "dev", "test"].index(name)])


@cache
def learned(source: str, reading: patterns.Reading) -> list[patterns.Rule]:
    """The best 35 rules of some `marked` sentences."""
    return marked(source).learn(reading).rule[:RULES].tolist()


@cache
def fold_rules(reading: patterns.Reading) -> list[list[patterns.Rule]]:
    """For each fold of the tweets, the best 35 rules of the other folds."""
    others = (Marked.of(tweet_table()[tweet_table().fold != fold]) for fold in range(FOLDS))
    return [data.learn(reading).rule[:RULES].tolist() for data in others]


@cache
def candidates(name: str, reading: patterns.Reading) -> pd.DataFrame:
    """The ranked candidates of some `marked` sentences, by rules from tweets that are not among them."""
    data = marked(name)
    if name != "tweets":
        return data.candidates(learned("tweets", reading), reading)
    fold_of = tweet_table().fold.to_numpy()
    found = (data.candidates(rules, reading) for rules in fold_rules(reading))
    return pd.concat(each[fold_of[each.cell] == fold] for fold, each in enumerate(found))
