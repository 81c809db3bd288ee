"""The Sphinx side of `show`: labels, the tables of claims and run times, and the build's last lines."""

import atexit
import json
import shutil
from html import escape
from typing import Any

import pandas as pd
from docutils import nodes
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from book.common.show import Html, badge, table_html

logger = logging.getLogger(__name__)


class Shown(SphinxDirective):
    """A cell's output: its HTML, a label for links, and a fact for other pages."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        shown = json.loads("".join(self.content))
        node = nodes.container("", nodes.raw("", shown["html"], format="html"), classes=["shown"])
        if shown["label"]:
            self.options["name"] = shown["label"]
            self.add_name(node)
        # Sphinx clears a page's metadata when it reads the page again, so no fact outlives its run.
        for kind, fact in (shown["fact"] or {}).items():
            self.env.metadata[self.env.docname].setdefault(kind, []).append(fact)
        return [node]


class Pending(nodes.General, nodes.Element):
    """Holds a summary's place until every chapter has run."""


class Summary(SphinxDirective):
    """`{claims}`, `{verdicts}` or `{run-times}`, of all pages or of one folder."""

    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [Pending(kind=self.name, folder="".join(self.arguments))]


def fill_summaries(app: Sphinx, doctree: nodes.document, here: str) -> None:
    for node in list(doctree.findall(Pending)):
        pages = [page for page in app.env.collect_relations() if page.startswith(node["folder"])]
        html = SUMMARIES[node["kind"]](app, pages, here)
        node.replace_self(nodes.raw("", html, format="html"))


def _claims(app: Sphinx, pages: list[str], here: str) -> pd.DataFrame:
    rows = []
    for page in pages:
        for claim in app.env.metadata[page].get("claim", []):
            target = app.env.domaindata["std"]["anonlabels"].get(claim["evidence"])
            if not target:
                logger.warning("a claim's evidence is no label: %s", claim["evidence"], location=page)
            link = _link(app, here, claim["statement"], *(target or [page]))
            rows.append([link, claim["paper"], claim["ours"], badge(claim["verdict"])])
    return pd.DataFrame(rows, columns=["Claim", "Paper", "Ours", "Verdict"])


def claims(app: Sphinx, pages: list[str], here: str) -> str:
    return table_html(_claims(app, pages, here), cards=True)


def verdicts(app: Sphinx, pages: list[str], here: str) -> str:
    return f'<div class="verdicts">{table_html(_claims(app, pages, here)[["Claim", "Verdict"]])}</div>'


def run_times(app: Sphinx, pages: list[str], here: str) -> str:
    rows = []
    for page in pages:
        if run := getattr(app.env, "nb_metadata", {}).get(page, {}).get("exec_data"):
            link = _link(app, here, app.env.titles[page].astext(), page)
            rows.append([link, run["runtime"], len(app.env.metadata[page].get("not_recomputed", []))])
    return table_html(pd.DataFrame(rows, columns=["Chapter", "Seconds", "Results not recomputed"]), ".0f")


SUMMARIES = {"claims": claims, "verdicts": verdicts, "run-times": run_times}


def _link(app: Sphinx, here: str, text: str, page: str, anchor: str = "") -> Html:
    return Html(f'<a href="{app.builder.get_relative_uri(here, page)}#{anchor}">{escape(text)}</a>')


def every_page(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> list[str]:
    """Sphinx cannot see that the library or the data changed, so every build runs every chapter."""
    return sorted(env.found_docs)


def offer_notebook(app: Sphinx, page: str, template: str, context: dict, doctree: nodes.document) -> None:
    """Add the executed notebook to the download menu. The theme does so only beside a Binder button."""
    if "kernelspec" in app.env.metadata.get(page, {}):
        context["ipynb_source"] = name = f"{page}.ipynb"
        copy = app.outdir / "_sources" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(app.outdir.parent / "jupyter_execute" / name, copy)


def report(app: Sphinx, error: Exception | None) -> None:
    """Print after Jupyter Book's closing banner, where a reader will look."""
    if error:
        if isinstance(cause := error.__cause__, CellExecutionError):
            atexit.register(print, f"{error} stopped. {cause.ename}: {cause.evalue}")
        return
    count = sum(len(facts.get("not_recomputed", [])) for facts in app.env.metadata.values())
    message = f"Results not recomputed for want of a corpus: {count}."
    if count:
        message += (
            " They were read from data/results/, and each is marked on its page.\n"
            "To recompute them, build again with a network, or set VEXLIB_DATA to a folder that holds\n"
            "the files listed in data/MANIFEST.tsv."
        )
    atexit.register(print, message)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("shown", Shown)
    for name in SUMMARIES:
        app.add_directive(name, Summary)
    app.connect("env-get-outdated", every_page)
    app.connect("doctree-resolved", fill_summaries)
    app.connect("html-page-context", offer_notebook, priority=400)
    app.connect("build-finished", report)
    return {"parallel_read_safe": True}
