"""What the chapters share, and how to write one.

A chapter is a MyST notebook: Markdown with `{code-cell}` blocks under this front matter.

    ---
    jupytext: {text_representation: {extension: .md, format_name: myst}}
    kernelspec: {display_name: Python 3, language: python, name: python3}
    ---

A file whose name starts with `_` is a fragment to include, not a page. To execute and build only some pages:

    python -m book.common.preview ../pages book/verbs/1-*.md

An experiment is a function in its chapter. It returns a DataFrame, or a dict of numbers, short strings,
lists and DataFrames. Touch a corpus only inside such a function or under `with quoting():`, and share
loaded data between them through a `functools.cache` function.

    @recorded("verbs-ranking", tolerance=0.002)      # data/results/verbs-ranking.json
    def ranking():
        ...
        return pd.DataFrame([{"method": name, **interval(scores)._asdict()} for ...])

    result = ranking()

`VEXLIB_BOOK` sets what a call does:

    unset    recompute; without the corpus, return the record under a notice
    check    recompute; fail if the corpus or the record is missing, or a number has drifted
    record   recompute and write the record

`measured(name, "make bench")` reads what a slow command wrote to `data/results/`, and marks it so.
`printed("verbs")` is the paper's own values, from `data/papers/verbs.yml`.

Showing results. Captions are plain Markdown. A label, such as `verbs-table-2`, is a link target:
write `[Table 2](#verbs-table-2)`. Label an equation or a heading with `(verbs-equation-1)=` above it.

    table(frame, "Caption.", label="verbs-table-2")  # a cell may be an Estimate
    fig, ax = plt.subplots()                         # keep the default width, and stack panels
    ax.plot(x, y, color=COLOURS["Markov network"])
    figure(fig, "Caption.", alt="What it shows.", label="verbs-figure-2")
    claim("The claim.", paper="0.86", ours=f"{kappa:.2f}", rule="Reproduced if ...",
          verdict=verdict(first_check, second_check), evidence="verbs-table-2")

In prose, {eval}`f"{result.value[0]:.2f}"` is any expression on the cells above. Fold a long cell with
`:tags: [hide-input]`. Anything written to standard error is a warning, and fails a strict build.

Any page may hold the directives `{claims}` (every claim, or with an argument such as `book/verbs` those
of one folder), `{verdicts}` (the same, without the numbers) and `{run-times}`. They are filled in after
all chapters have run.
"""

from book.common.records import measured, printed, quoting, recorded, save, stored
from book.common.show import claim, estimates, figure, summarise, table, verdict, wide
from book.common.style import COLOURS

__all__ = [
    "COLOURS",
    "claim",
    "estimates",
    "figure",
    "measured",
    "printed",
    "quoting",
    "recorded",
    "save",
    "stored",
    "summarise",
    "table",
    "verdict",
    "wide",
]
