"""The issues of some reviews: their figures, the terminal's table, and saving."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rich.console import Console, Group, JustifyMethod, RenderableType
from rich.table import Table
from rich.text import Text

from vexlib.files import check_writable, written_whole
from vexlib.issues import report, trends
from vexlib.issues.naming import DANGLING, stems
from vexlib.issues.trends import Breakdown
from vexlib.output import ISSUE_FORMATS, STANDARD_OUTPUT, check_format, located, printable, write_table
from vexlib.reviews import Reviews

JSON_VERSION = 1
SHOWN = 15  # issues in the terminal and in a notebook
_ROWS = 50_000  # mentions written at a time
_COLUMNS = ["position", "field", "start", "end", "text", "probability", "issue"]
_LINKS = {"and", "but", "or", "so", "because", "which", "that", "then"}  # they lean on words before the quote
_COLOURS = {"rising": "bold red", "falling": "green", "steady": "dim"}


class Issues:
    """What `find_issues` gives: `issues`, `mentions`, `summary` and `save`. It shows itself in Jupyter.

    `issues` has the columns `issue name reviews share mentions stars trend example`. Its figures count each
    distinct review once, while `mentions` also lists those in repeated reviews.
    """

    def __init__(self, reviews: Reviews, found: pd.DataFrame, names: list[str]) -> None:
        self._reviews, self._found = reviews, found
        self._table = reviews.table.loc[reviews.table["counted"], ["rating", "date", "product"]]
        positions = found["position"].to_numpy(int)
        counted = reviews.table["counted"].to_numpy()[positions]
        self._group = np.where(counted, found["issue"].fillna(0).to_numpy(int), -1)
        self._rows = self._found.groupby(self._group).indices
        self._ranks = pd.RangeIndex(1, len(names) + 1, name="issue")
        grouped = pd.DataFrame({"issue": self._group, "position": positions})[self._group > 0]
        self._members = grouped.drop_duplicates()
        periods, self._unit = trends.periods(self._table["date"])
        self._by_period = self._breakdown(periods, periods.cat.categories)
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
        self.summary = [
            f"Reviews counted: {len(self._table):,}",
            f"Mentions: {counted.sum():,}, of which {(self._group == 0).sum():,} joined no group",
            f"Issues: {(sizes > 0).sum():,}" if sizes.any() else "No issues found",
        ]

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """Every mention, in reading order: `[file] row [id] field start end text probability issue`."""
        return located(self._reviews, self._found[_COLUMNS])

    def save(self, path: str | Path) -> None:
        """Write the report (`.html`), all data (`.json`) or the mentions (`.csv`, `.jsonl`, `.parquet`)."""
        path = Path(path).expanduser()
        check_format(path, ISSUE_FORMATS)
        if path != STANDARD_OUTPUT:
            check_writable(path, self._reviews.paths)
        kind = path.suffix.lower()
        if kind not in (".html", ".json"):
            write_table(self._named_mentions(), path)
            return
        with written_whole(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(self._json() if kind == ".json" else [self._page()])

    def _of(self, issue: int) -> pd.DataFrame:
        """The counted mentions of an issue, or for 0 those that joined no group."""
        return self._found.iloc[self._rows.get(issue, [])]

    def _breakdown(self, groups: pd.Series, labels: pd.Index) -> Breakdown:
        """Count by the group of each counted review, leaving out those whose group is not among `labels`."""
        codes = pd.Series(labels.get_indexer(groups), groups.index)
        known = self._members.assign(code=codes.loc[self._members["position"]].to_numpy()).query("code >= 0")
        counts = np.zeros((len(self._ranks), len(labels)), np.int32)
        np.add.at(counts, (known["issue"] - 1, known["code"]), 1)
        return Breakdown(list(labels), np.bincount(codes[codes >= 0], minlength=len(labels)), counts)

    def _by_product(self, most: int | None = None) -> Breakdown:
        """The products with most reviews first."""
        sizes = self._table["product"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        return self._breakdown(self._table["product"], sizes.index[:most])

    def _named_mentions(self) -> Iterator[pd.DataFrame]:
        names = pd.array([None, *self.issues["name"]], "string")
        for start in range(0, max(len(self._found), 1), _ROWS):
            mentions = located(self._reviews, self._found.iloc[start : start + _ROWS][_COLUMNS])
            yield mentions.assign(issue_name=names[mentions["issue"].fillna(0).to_numpy(int)])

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
            yield "," * (i > 0) + mentions.to_json(orient="records", double_precision=6)[1:-1]
        yield "]}\n"

    def _page(self) -> str:
        groups = [self._of(issue) for issue in [*self._ranks, 0]]
        products = self._by_product(report.PRODUCTS)
        return report.page(self._reviews, self.issues, groups, self._by_period, self._unit, products)

    def _repr_html_(self) -> str:
        groups = [self._of(issue) for issue in self._ranks[:SHOWN]]
        return report.fragment(self._reviews, self.issues, groups, self.summary)

    def __rich__(self) -> RenderableType:
        shown = self.issues.head(SHOWN)
        if shown.empty:
            return Text("No issues found")
        rows = [_cells(issue) for issue in shown.itertuples()]
        heads = [head for head in rows[0] if any(row[head] for row in rows)]
        table = Table(box=None, pad_edge=False)
        for head in heads:
            side: JustifyMethod = "right" if head in ("#", "Reviews", "Stars") else "left"
            table.add_column(
                head, justify=side, no_wrap=head not in ("Issue", "For example"), overflow="fold"
            )
        for row in rows:
            table.add_row(*(row[head] for head in heads))
        more = len(self.issues) - len(shown)
        return Group(table, Text(f"and {more} more, listed in the report", "dim")) if more else table

    def __repr__(self) -> str:
        """The table without colour, on one line for each issue."""
        text = StringIO()
        Console(file=text, width=200, color_system=None, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _cells(issue: Any) -> dict[str, Text]:
    """A row of the terminal's table. `Text`, unlike a string, is never read as markup."""
    return {
        "#": Text(str(issue.issue), "dim"),
        "Issue": Text(printable(issue.name), "bold"),
        "Reviews": Text(f"{issue.reviews:,} ({report.percent(issue.share)})"),
        "Stars": Text(report.stars(issue.stars)),
        "Trend": Text(issue.trend, _COLOURS.get(issue.trend, "")),
        "For example": Text(issue.example and f'"{printable(report.cut(issue.example, 80))}"'),
    }


def _example(mentions: pd.DataFrame, name: str) -> str:
    """Of the typical quotes that say more than the name, one that bears it out and can stand alone."""
    ranked = mentions.groupby("text")["typicality"].max().sort_values(ascending=False, kind="stable")
    named = set(_words(name))
    others = list(islice((quote for quote in ranked.index if set(_words(quote)) - named), 80))

    def faults(quote: str) -> float:
        words, shared = _words(quote), len(stems(quote) & stems(name)) / max(len(stems(name)), 1)
        scrap = 2 * max(5 - len(words), 0) + (words[0] in _LINKS) + 2 * (words[-1] in DANGLING)
        return max(len(quote) - 41, 0) // 10 + scrap + 3 * (1 - shared)

    # The less typical half is where a group's strays are.
    return min(others[: (len(others) + 1) // 2], key=faults, default="")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub("['’]", "", text.lower()))


def _records(key: str, breakdown: Breakdown) -> list[dict[str, object]]:
    """For each period or product, its reviews, and how many of them have each issue that occurs there."""
    return [
        {key: label, "reviews": int(total), "issues": {int(i) + 1: int(n[i]) for i in n.nonzero()[0]}}
        for label, total, n in zip(breakdown.labels, breakdown.totals, breakdown.counts.T, strict=True)
    ]
