"""Build a book of one chapter with the real configuration."""

import json
import shutil

from book.common import preview

CHAPTER = """---
jupytext: {text_representation: {format_name: myst}}
kernelspec: {name: python3, display_name: Python 3}
---
# Trial

```{code-cell}
import pathlib
import pandas as pd
from book.common import claim, recorded, records, table, verdict
from vexlib.datasets import MissingCorpus

records.RESULTS = pathlib.Path()
records.save("trial", {"score": 0.25})

@recorded("trial")
def experiment():
    raise MissingCorpus("no reviews")

result = experiment()
table(pd.DataFrame([result]), "Scores.", label="trial-table")
claim("It wins.", paper="0.9", ours="0.25", rule="Wins.", verdict=verdict(False), evidence="trial-table")
```

We score {eval}`f"{result['score']:.0%}"`.
"""


def test_claims_reach_the_first_page_and_the_last_lines_count_missing_results(tmp_path, monkeypatch, capfd):
    monkeypatch.delenv("VEXLIB_BOOK", raising=False)
    shutil.copy(preview.ROOT / "_config.yml", tmp_path)
    (tmp_path / "book" / "_static").mkdir(parents=True)
    (tmp_path / "book" / "references.bib").touch()
    (tmp_path / "book" / "index.md").write_text(preview.FRONT_PAGE)  # Read before the chapter runs.
    (tmp_path / "book" / "trial.md").write_text(CHAPTER)
    (tmp_path / "_toc.yml").write_text("{format: jb-book, root: book/index, chapters: [file: book/trial]}")

    assert preview.build(tmp_path) == 0

    site = tmp_path / "_build" / "html"
    first, chapter = ((site / "book" / f"{name}.html").read_text() for name in ("index", "trial"))
    assert '<a href="trial.html#trial-table">It wins.</a>' in first and "not reproduced" in first
    assert 'id="trial-table"' in chapter and "Not recomputed" in chapter and ">25%<" in chapter
    assert "download-notebook-button" in chapter
    assert json.loads((site / "_sources" / "book" / "trial.ipynb").read_text())["nbformat"] == 4
    assert "for want of a corpus: 1." in capfd.readouterr().out.splitlines()[-3]
