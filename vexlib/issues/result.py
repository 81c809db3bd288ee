"""The issues of some reviews: their figures, the terminal's table, and saving."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from vexlib.files import check_writable, written_whole
from vexlib.issues import report, trends
from vexlib.issues.trends import Breakdown
from vexlib.output import STANDARD_OUTPUT, check_format, located, printable, write_table
from vexlib.reviews import Reviews

FORMATS = (".html", ".json", ".csv", ".jsonl", ".parquet")
JSON_VERSION = 1
SHOWN = 15  # issues in the terminal and in a notebook
_ROWS = 50_000  # mentions written at a time
_COLUMNS = ["position", "field", "start", "end", "text", "probability", "issue"]
_COLOURS = {"rising": "bold red", "falling": "green", "steady": "dim"}


class Issues:
    """What `find_issues` gives: `issues`, `mentions`, `summary` and `save`. It shows itself in Jupyter.

    `issues` has the columns `issue name reviews share mentions stars trend example`. Its figures count each
    distinct review once, while `mentions` also lists those in repeated reviews.
    """

    def __init__(self, reviews: Reviews, found: pd.DataFrame, names: list[str]) -> None:
        self._reviews, self._found = reviews, found
        self._table = reviews.table.loc[reviews.table["counted"], ["rating", "date", "product"]]
        self._counted = reviews.table["counted"].to_numpy()[found["position"].to_numpy(int)]
        self._ranks = pd.RangeIndex(1, len(names) + 1, name="issue")
        grouped = found.loc[self._counted, ["issue", "position"]].dropna().astype(int)
        self._members = grouped.drop_duplicates()
        periods, self._unit = trends.periods(self._table["date"])
        self._by_period = self._breakdown(periods)
        # Sorted, since a sum of floats depends on its order.
        rated = self._members.join(self._table["rating"], on="position").sort_values("rating")
        sizes = rated["issue"].value_counts().reindex(self._ranks, fill_value=0)
        self.issues = pd.DataFrame(
            {
                "name": pd.array(names, "str"),
                "reviews": sizes,
                "share": sizes / max(len(self._table), 1),
                "mentions": grouped["issue"].value_counts().reindex(self._ranks, fill_value=0),
                "stars": rated.groupby("issue")["rating"].mean().reindex(self._ranks),
                "trend": pd.array(trends.verdicts(self._by_period.counts, self._by_period.totals), "str"),
                "example": pd.array([_example(self._of(i), name) for i, name in enumerate(names, 1)], "str"),
            }
        ).reset_index()
        mentions = int(self._counted.sum())
        self.summary = [
            f"Reviews counted: {len(self._table):,}",
            f"Mentions: {mentions:,}, of which {mentions - len(grouped):,} joined no group",
            f"Issues: {(sizes > 0).sum():,}" if sizes.any() else "No issues found",
        ]

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """Every mention, in reading order: `[file] row [id] field start end text probability issue`."""
        return located(self._reviews, self._found[_COLUMNS])

    def save(self, path: str | Path) -> None:
        """Write the report (`.html`), all data (`.json`) or the mentions (`.csv`, `.jsonl`, `.parquet`)."""
        path = Path(path).expanduser()
        check_format(path, FORMATS)
        if path != STANDARD_OUTPUT:
            check_writable(path, self._reviews.paths)
        kind = path.suffix.lower()
        if kind not in (".html", ".json"):
            write_table(self._named_mentions(), path)
            return
        with written_whole(path) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(self._json() if kind == ".json" else [self._page()])

    def _of(self, issue: int | None) -> pd.DataFrame:
        """The counted mentions of an issue, or of none."""
        ranks = self._found["issue"].to_numpy(int, na_value=0)
        return self._found[self._counted & (ranks == (issue or 0))]

    def _breakdown(self, groups: pd.Series) -> Breakdown:
        codes, size = groups.cat.codes, len(groups.cat.categories)
        known = self._members.assign(code=codes.loc[self._members["position"]].to_numpy(int)).query(
            "code >= 0"
        )
        counts = np.bincount((known["issue"] - 1) * size + known["code"], minlength=len(self._ranks) * size)
        totals = np.bincount(codes[codes >= 0], minlength=size)
        return Breakdown(list(groups.cat.categories), totals, counts.reshape(len(self._ranks), size))

    def _by_product(self, most: int | None = None) -> Breakdown:
        """The products with most reviews first."""
        products = self._table["product"]
        largest = (
            products.value_counts().sort_index().sort_values(ascending=False, kind="stable").index[:most]
        )
        codes = pd.Index(largest).get_indexer(products)
        return self._breakdown(pd.Series(pd.Categorical.from_codes(codes, largest), products.index))

    def _named_mentions(self) -> Iterator[pd.DataFrame]:
        names = self.issues.set_index("issue")["name"].astype("string")
        for start in range(0, max(len(self._found), 1), _ROWS):
            mentions = located(self._reviews, self._found.iloc[start : start + _ROWS][_COLUMNS])
            yield mentions.assign(issue_name=names.reindex(mentions["issue"]).array)

    def _json(self) -> Iterator[str]:
        head = {
            "format_version": JSON_VERSION,
            "reviews": len(self._table),
            "rating_scale": self._reviews.scale,
            "issues": json.loads(self.issues.to_json(orient="records")),
            "period_unit": self._unit or None,
            "periods": _records("period", self._by_period),
            "products": _records("product", self._by_product()),
        }
        yield json.dumps(head)[:-1] + ', "mentions": ['
        for i, mentions in enumerate(self._named_mentions()):
            yield "," * (i > 0) + mentions.to_json(orient="records")[1:-1]
        yield "]}\n"

    def _page(self) -> str:
        groups = [self._of(issue) for issue in [*self._ranks, None]]
        products = self._by_product(report.PRODUCTS)
        return report.page(self._reviews, self.issues, groups, self._by_period, self._unit, products)

    def _repr_html_(self) -> str:
        groups = [self._of(issue) for issue in self._ranks[:SHOWN]]
        return report.fragment(self._reviews, self.issues, groups, self.summary)

    def __rich__(self) -> RenderableType:
        shown = self.issues.head(SHOWN)
        if shown.empty:
            return Text("No issues found")
        counts = zip(shown["reviews"], shown["share"], strict=True)
        columns = [
            (Column("#", justify="right", no_wrap=True), [Text(str(rank), "dim") for rank in shown["issue"]]),
            (Column("Issue", overflow="fold"), [Text(printable(name), "bold") for name in shown["name"]]),
            (
                Column("Reviews", justify="right", no_wrap=True),
                [f"{n:,} ({report.percent(s)})" for n, s in counts],
            ),
            (Column("Stars", justify="right", no_wrap=True), [report.stars(mean) for mean in shown["stars"]]),
            (
                Column("Trend", no_wrap=True),
                [Text(trend, _COLOURS.get(trend, "")) for trend in shown["trend"]],
            ),
            (
                Column("For example", overflow="fold"),
                [Text(q and f'"{printable(q)}"') for q in shown["example"]],
            ),
        ]
        filled = [(column, cells) for column, cells in columns if any(cells)]
        table = Table(*(column for column, _ in filled), box=None, pad_edge=False)
        for row in zip(*(cells for _, cells in filled), strict=True):
            table.add_row(*row)
        more = len(self.issues) - len(shown)
        return Group(table, Text(f"and {more} more, listed in the report", "dim")) if more else table

    def __repr__(self) -> str:
        text = StringIO()
        Console(file=text, width=120, color_system=None, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _example(mentions: pd.DataFrame, name: str) -> str:
    """The most typical quote that says more than the name, and is short but long enough to stand alone."""
    typical = mentions.groupby("text")["typicality"].max().sort_values(ascending=False, kind="stable")
    named = set(_words(name))
    quotes = [quote for quote in typical.index[:40] if set(_words(quote)) - named]

    def faults(quote: str) -> tuple[int, int, bool]:
        words = _words(quote)
        return max(len(quote) - 50, 0) // 10, max(4 - len(words), 0), len(set(words) - named) < 2

    return min(quotes, key=faults, default="")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub("['’]", "", text.lower()))


def _records(key: str, breakdown: Breakdown) -> list[dict[str, object]]:
    """For each period or product, its reviews, and how many of them have each issue that occurs there."""
    return [
        {key: label, "reviews": int(total), "issues": {int(i) + 1: int(n[i]) for i in n.nonzero()[0]}}
        for label, total, n in zip(breakdown.labels, breakdown.totals, breakdown.counts.T, strict=True)
    ]
