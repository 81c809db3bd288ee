"""Judge what a method found against the labels. Spans match by offsets, so labels suit any extractor."""

from typing import Any

import numpy as np
import pandas as pd

FIELDS = np.array(["title", "body"])


def cells(reviews: pd.DataFrame) -> list[str]:
    """Titles and bodies in turn: review i has cells 2i and 2i + 1."""
    return reviews[FIELDS].to_numpy().ravel().tolist()


def cell_of(review: Any, field: Any) -> Any:
    """The position in `cells` of a review's `title` or `body`. Takes single values or columns."""
    return 2 * review + (field == "body")


def _with_spans(found: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """Each row of `found` beside each span of its cell. `found` and `span` hold their positions."""
    spans = spans.assign(cell=cell_of(spans.review, spans.field), span=np.arange(len(spans)))
    return found.assign(found=np.arange(len(found))).merge(spans, on="cell", suffixes=("", "_span"))


def expression_types(found: pd.DataFrame, spans: pd.DataFrame) -> pd.Series:
    """The type of the model-labelled span in which each head verb starts; missing if it is in none.

    `found` has `cell` (a position in `cells`) and `verb_start`. An expression with any type is negative.
    """
    pairs = _with_spans(found[["cell", "verb_start"]], spans).query("start <= verb_start < end")
    types = pairs.drop_duplicates("found").set_index("found")["type"]
    return types.reindex(range(len(found))).set_axis(found.index)


def human_labels(found: pd.DataFrame, sentences: pd.DataFrame) -> pd.Series:
    """1 if the head verb starts in a marked phrase; 0 if the aspect is named in an unmarked sentence.

    Other expressions are missing, since only one aspect of each sentence was marked.
    `found` has `cell start end verb_start`, for the texts of `sentences` from `issue_phrases`.
    """
    rows = list(sentences.itertuples())

    def label(cell: int, start: int, end: int, verb: int) -> float:
        sentence = rows[cell]
        if any(first <= verb < last for first, last in sentence.spans):
            return 1
        named = sentence.aspect.removesuffix("s") in sentence.text[start:end].lower()
        return 0 if named and not sentence.spans else np.nan

    offsets = found[["cell", "start", "end", "verb_start"]].to_numpy().tolist()
    return pd.Series([label(*row) for row in offsets], found.index, float)


def matched_spans(mentions: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """`span type` of the issue span that each mention (`cell start end`) matches; missing if it matches none.

    A mention matches the span with which it shares most characters, if that is at least half of the shorter
    of the two and the span is not a bare opinion.
    """
    pairs = _with_spans(mentions[["cell", "start", "end"]], spans)
    pairs["shared"] = np.minimum(pairs.end, pairs.end_span) - np.maximum(pairs.start, pairs.start_span)
    best = pairs.sort_values("shared", ascending=False, kind="stable").drop_duplicates("found")
    shorter = np.minimum(best.end - best.start, best.end_span - best.start_span)
    best = best[(2 * best.shared >= shorter) & (best["type"] != "opinion")]
    return best.set_index("found")[["span", "type"]].reindex(range(len(mentions))).set_axis(mentions.index)


def grouping_scores(mentions: pd.DataFrame, spans: pd.DataFrame) -> dict[str, float]:
    """Mention F1, clean groups (of 10), commonest issues found (of 5) and B-cubed F1, for one product.

    `mentions` has `cell start end issue`, where `issue` is missing for a mention in no group.
    """
    mentions = mentions.reset_index(drop=True)
    judged = mentions[["cell", "issue"]].join(matched_spans(mentions, spans))
    precision, recall = judged.span.notna().mean(), judged.span.nunique() / (spans["type"] != "opinion").sum()
    named = judged[judged["type"].notna() & (judged["type"] != "other-issue")]
    reviews = (judged.cell // 2).groupby(judged.issue).nunique().sort_values(ascending=False, kind="stable")
    share = named.groupby(["issue", "type"]).size().div(judged.groupby("issue").size(), level="issue")
    clean = share[share > 0.5].reset_index()
    clean = set(clean["type"][clean.issue.isin(reviews.index[:10])])
    faults = spans[~spans["type"].isin(["opinion", "other-issue"])]
    commonest = faults.groupby("type").review.nunique().sort_values(ascending=False, kind="stable").index[:5]
    group = named.issue.rank(method="dense").astype(float).fillna(-1 - named.index.to_series())
    return {
        "mention F1": _f1(precision, recall),
        "clean groups": len(clean),
        "commonest issues": len(clean & set(commonest)),
        "B-cubed": _b_cubed(group, named["type"]),
    }


def _b_cubed(group: pd.Series, kind: pd.Series) -> float:
    both, in_group, of_kind = (group.groupby(by).transform("size") for by in ([group, kind], group, kind))
    return _f1((both / in_group).mean(), (both / of_kind).mean())


def _f1(precision: float, recall: float) -> float:
    return float(2 * precision * recall / (precision + recall)) if precision + recall > 0 else 0.0
