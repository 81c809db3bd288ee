"""Tables, figures, claims and notices that look the same in the site and in JupyterLab."""

import base64
import io
import json
from dataclasses import dataclass
from html import escape
from numbers import Integral, Real
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from vexlib.metrics import Estimate, interval

VERDICTS = ("reproduced", "partly reproduced", "not reproduced", "cannot be tested")
PHONE_COLUMNS = 5  # A table with more becomes a card per row on a narrow screen.

_markdown = MarkdownIt("commonmark", {"html": False}).renderInline


@dataclass(frozen=True)
class Html:
    """A table cell that is markup already. Every other cell is escaped."""

    markup: str


def table(
    frame: pd.DataFrame, caption: str, label: str = "", spec: str = ".2f", cards: bool | None = None
) -> None:
    """Show a table, with its index if that has a name.

    `spec` formats floats and Estimates. `cards` says whether a phone shows each row as a card, which suits
    many columns or long text.
    """
    _show(f"<figure>{_caption(caption)}{table_html(frame, spec, cards)}</figure>", label)


def summarise(draws: dict[Any, np.ndarray], *names: str) -> pd.DataFrame:
    """`value low high` for each key of `draws`. `names` names the parts of a key."""
    return pd.DataFrame(map(interval, draws.values()), pd.Index(list(draws)).set_names(list(names)))


def wide(summary: pd.DataFrame) -> pd.DataFrame:
    """A summary as a table of Estimates, with a column for each value of its last level, in their order."""
    rows, columns = summary.index.droplevel(-1).unique(), summary.index.unique(-1)
    return estimates(summary).unstack().loc[rows, columns]


def estimates(frame: pd.DataFrame) -> pd.Series:
    """The columns `value`, `low` and `high` as one column of Estimates, ready to unstack into a table."""
    rows = frame[list(Estimate._fields)].itertuples(index=False)
    return pd.Series([Estimate(*row) for row in rows], index=frame.index, dtype=object)


def figure(fig: Figure, caption: str, alt: str, label: str = "") -> None:
    """Show a matplotlib figure and close it."""
    svg = io.BytesIO()
    fig.savefig(svg, format="svg", metadata={"Date": None})
    plt.close(fig)
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
    _show(f'<figure><img class="plot" src="{source}" alt="{escape(alt)}">{_caption(caption)}</figure>', label)


def verdict(*checks: bool) -> str:
    """Reproduced if all checks hold, partly if some do, not if none does. With no check: cannot be tested."""
    if not checks:
        return VERDICTS[3]
    return VERDICTS[0 if all(checks) else 1 if any(checks) else 2]


def claim(statement: str, *, paper: str, ours: str, rule: str, verdict: str, evidence: str) -> None:
    """State a claim's verdict, here and in every `{claims}` table. `evidence` is the label to link to."""
    if verdict not in VERDICTS:
        raise ValueError(f"A verdict is one of: {', '.join(VERDICTS)}.")
    lines = {"Paper": paper, "Ours": ours, "Rule": rule}
    details = "".join(f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in lines.items())
    head = f"<p><strong>{escape(statement)}</strong> {badge(verdict).markup}</p>"
    fact = {"statement": statement, "paper": paper, "ours": ours, "verdict": verdict, "evidence": evidence}
    _show(f'<div class="claim">{head}<dl>{details}</dl></div>', fact={"claim": fact})


def notice(text: str, not_recomputed: str = "") -> None:
    """Say where a result came from. The build counts those that were not recomputed."""
    fact = {"not_recomputed": not_recomputed} if not_recomputed else None
    _show(f'<p class="notice">{_markdown(text)}</p>', fact=fact)


def badge(verdict: str) -> Html:
    return Html(f'<span class="verdict {verdict.split()[0]}">{verdict}</span>')


def table_html(frame: pd.DataFrame, spec: str = ".2f", cards: bool | None = None) -> str:
    frame = frame.reset_index(drop=not any(frame.index.names))
    names = [escape(", ".join(filter(None, map(str, c))) if isinstance(c, tuple) else str(c)) for c in frame]
    kinds = [
        "number" if any(isinstance(cell, Real | Estimate) for cell in column.dropna()) else "text"
        for _, column in frame.items()
    ]
    head = "".join(f'<th class="{kind}">{name}</th>' for name, kind in zip(names, kinds, strict=True))
    body = ""
    for row in frame.itertuples(index=False):
        cells = zip(names, kinds, row, strict=True)
        body += "<tr>"
        body += "".join(
            f'<td class="{k}" data-name="{n}"><div>{_cell(v, spec)}</div></td>' for n, k, v in cells
        )
        body += "</tr>"
    style = "cards" if (len(names) > PHONE_COLUMNS if cards is None else cards) else "rows"
    rows = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f'<div class="result {style}"><table>{rows}</table></div>'


def _cell(value: Any, spec: str) -> str:
    if isinstance(value, Html):
        return value.markup
    if isinstance(value, Estimate):
        return f"{value.value:{spec}} <small>[{value.low:{spec}},&nbsp;{value.high:{spec}}]</small>"
    if pd.isna(value) is True:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Real):
        return format(value, "," if isinstance(value, Integral) else spec)
    return escape(" ".join(str(value).split()))


def _caption(text: str) -> str:
    return f"<figcaption>{_markdown(text)}</figcaption>"


def _show(html: str, label: str = "", fact: dict | None = None) -> None:
    """JupyterLab shows the HTML. The site prefers the Markdown, which wraps it for `extension.Shown`."""
    payload = json.dumps({"html": html, "label": label, "fact": fact})
    display({"text/html": html, "text/markdown": f"```{{shown}}\n{payload}\n```"}, raw=True)
