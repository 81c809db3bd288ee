"""The issues as one self-contained page, and as a list for a notebook."""

import base64
import hashlib
import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from vexlib.issues.trends import FEWEST_REVIEWS, Breakdown
from vexlib.output import printable
from vexlib.reviews import Reviews
from vexlib.text.markup import FILL, plain

PRODUCTS = 8  # the largest, which are compared
QUOTES = 2000  # on the whole page, which keeps it under 5 MB
CONTEXT = 130  # characters of a review on each side of its quote


def page(
    reviews: Reviews,
    issues: pd.DataFrame,
    groups: list[pd.DataFrame],
    periods: Breakdown,
    unit: str,
    products: Breakdown,
) -> str:
    """The report. `groups` holds each issue's counted mentions, and lastly those that joined no group."""
    table = reviews.table[reviews.table["counted"]]
    sizes = np.array([*issues["reviews"], len(groups[-1])])
    # The same limit for every group, as high as the page has room for.
    each = max(n for n in range(QUOTES + 1) if sizes.clip(max=n).sum() <= QUOTES)
    loose = groups[-1].sort_values("probability", ascending=False).head(each)
    quotes = _quotes(reviews, [*(_typical(group, each) for group in groups[:-1]), loose])
    script = _templates().get_template("search.js").render()
    return _render(
        "report.html",
        issues,
        quotes,
        files=[path.name for path in reviews.paths],
        notes=reviews.summary,
        total=len(table),
        affected=pd.concat([group["position"] for group in groups]).nunique(),
        mean=table["rating"].mean(),
        scale=reviews.scale,
        dates=table["date"].dropna().agg(["min", "max"]).dropna().tolist(),
        loose=len(groups[-1]),
        periods=periods,
        unit=unit,
        fewest=FEWEST_REVIEWS,
        products=products,
        product_count=table["product"].nunique(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def fragment(reviews: Reviews, issues: pd.DataFrame, groups: list[pd.DataFrame], summary: list[str]) -> str:
    """A list of the issues that have `groups`, with no script or style sheet to touch the page around it."""
    quotes = _quotes(reviews, [_typical(group, 3) for group in groups])
    summary = [*reviews.summary, *summary]  # in Python, nothing else shows which columns were taken
    return _render("notebook.html", issues.head(len(groups)), quotes, summary=summary, listed=len(issues))


def percent(share: float) -> str:
    """A share with as many digits as tell it from its neighbours.

    >>> [percent(share) for share in (0, 0.0001, 0.0042, 0.084, 0.5)]
    ['0%', '<0.1%', '0.4%', '8.4%', '50%']
    """
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.{int(0 < share < 0.0995)}%}"


def stars(mean: float) -> str:
    """A mean rating, or nothing if there is none."""
    return "" if np.isnan(mean) else f"{mean:.1f}"


def cut(text: str, most: int = CONTEXT) -> str:
    """The text, or if it is longer than `most`, its first words."""
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def _typical(mentions: pd.DataFrame, most: int) -> pd.DataFrame:
    """The most typical mention of each review, the most typical first."""
    ranked = mentions.sort_values(["typicality", "probability"], ascending=False)
    return ranked.drop_duplicates("position").head(most)


def _quotes(reviews: Reviews, groups: list[pd.DataFrame]) -> list[list[dict[str, Any]]]:
    """Each group's mentions, with their reviews' values, and title and body as (before, quote, after)."""
    positions = sorted({position for group in groups for position in group["position"]})
    texts = reviews.texts(positions).map(plain)
    known = reviews.table.loc[positions].join(texts).to_dict("index")

    def quote(mention: Any) -> dict[str, Any]:
        review = known[mention.position]
        spans = {"title": (0, 0), "body": (0, 0), mention.field: (mention.start, mention.end)}
        values = {key: value for key, value in review.items() if pd.notna(value)}
        return values | {field: _excerpt(review[field], *span) for field, span in spans.items()}

    return [list(map(quote, group.itertuples())) for group in groups]


def _excerpt(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The text before, in and after a span, cut between words where it is long."""
    reach = 20 * CONTEXT  # enough, even if most of it is blanked markup
    parts = text[max(start - reach, 0) : start], text[start:end], text[end : end + reach]
    before, quote, after = (re.sub(r"\s+", " ", part.replace(FILL, "")) for part in parts)
    if len(before) > CONTEXT:
        before = "…" + before[-CONTEXT:].split(" ", 1)[-1]
    if len(quote) > CONTEXT:
        quote, after = cut(quote), ""
    return before.lstrip(), quote, cut(after).rstrip()


def _render(name: str, issues: pd.DataFrame, quotes: list[list[dict[str, Any]]], **values: object) -> str:
    filled = {"rated": issues["stars"].notna().any(), "judged": (issues["trend"] != "").any()}
    return (
        _templates()
        .get_template(name)
        .render(values | filled, issues=issues.to_dict("records"), quotes=quotes)
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("vexlib.issues"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=percent, stars=stars, cut=cut, printable=printable, number="{:,}".format)
    return templates
