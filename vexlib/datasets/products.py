"""Product reviews, and the complaints marked in them. No loader keeps a reviewer's name or id."""

import json
import re
import zipfile
from functools import cache
from io import BytesIO

import pandas as pd

from vexlib.datasets.cache import DATA, fetch, manifest

# Spelled out, so that the labels never depend on the reader's guesses: title, body, stars.
COLUMNS = {
    "amazon-electronics/": ("Title", "Content", "Overall"),
    "amazon-products/": ("summary", "reviewText", "overall"),
    "review-exports/batteries": ("title", "desc", "rating"),
    "review-exports/clothing": ("Title", "Review Text", "Rating"),
    "review-exports/earphones": ("ReviewTitle", "ReviewBody", "ReviewStar"),
    "review-exports/hair-dryers": ("review_headline", "review_body", "star_rating"),
    "review-exports/smart-speakers": (None, "verified_reviews", "rating"),
    "review-exports/social-app": (None, "review_description", "rating"),
}
MARK = re.compile(r"\[([^\[\]|]+)\|([\w-]+)\]")  # [the lid leaks|leaks], in the model-written reviews


def _table(name: str) -> pd.DataFrame:
    path = fetch(name)
    if name.endswith(".json"):
        return pd.DataFrame(json.loads(path.read_bytes())["Reviews"])
    if name.endswith(".xlsx"):
        return pd.read_excel(path, dtype=str, keep_default_na=False)
    clothing = "Womens Clothing E-Commerce Reviews.csv"
    source = BytesIO(zipfile.ZipFile(path).read(clothing)) if ".zip" in name else path
    return pd.read_csv(source, sep="\t" if name.endswith(".tsv") else ",", dtype=str, keep_default_na=False)


@cache
def reviews(name: str) -> pd.DataFrame:
    """One corpus file as `file row title body stars`, with the cells exactly as stored."""
    table = _table(name).fillna("")
    title, body, stars = next(columns for start, columns in COLUMNS.items() if name.startswith(start))
    stars = pd.to_numeric(table[stars].str.extract(r"^(\d)")[0])
    title = table[title] if title else ""
    return pd.DataFrame(
        {"file": name, "row": table.index, "title": title, "body": table[body], "stars": stars}
    )


@cache
def electronics() -> pd.DataFrame:
    """The distinct reviews of cameras, laptops and phones, with their `kind` and their product's `split`."""
    names = [name for name in manifest().index if name.startswith("amazon-electronics/")]
    table = pd.concat(map(reviews, names), ignore_index=True)
    labelled = pd.read_csv(DATA / "labels/reviews.csv.gz")
    table["split"] = table.file.isin(labelled.file[labelled.split == "dev"]).map(
        {True: "dev", False: "train"}
    )
    table["kind"] = table.file.str.split("/").str[1]
    # Sorted so that a review shared with a development product stays out of training.
    distinct = table.sort_values("split", kind="stable").drop_duplicates(["title", "body"])
    return distinct.sort_index().reset_index(drop=True)


def labelled_reviews(split: str) -> pd.DataFrame:
    """The reviews of `train`, `dev` or `test` that were model-labelled: `set file row title body stars`."""
    listed = pd.read_csv(DATA / "labels/reviews.csv.gz").query("split == @split")
    table = listed.merge(pd.concat(map(reviews, listed.file.unique())), on=["file", "row"], how="left")
    if (table.body.str.len() != table.body_length).any():
        raise ValueError(f"the {split} reviews are not the text that was labelled")
    return table.drop(columns=["split", "body_length"])


def labelled_spans(labelled: pd.DataFrame, labelling: int = 1) -> pd.DataFrame:
    """The spans of some reviews: `set review field start end type`. `review` indexes `labelled`."""
    spans = pd.read_csv(DATA / "labels/spans.csv.gz").query("labelling == @labelling")
    keys = labelled[["set", "file", "row"]].reset_index(names="review")
    return keys.merge(spans)[["set", "review", "field", "start", "end", "type"]]


def written_reviews() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Our model-written training reviews and their spans, in the form of the labelled ones."""
    texts: list[tuple[str, str, str]] = []
    spans = []
    for path in sorted((DATA / "written").glob("*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            for mark in MARK.finditer(line):
                start = len(MARK.sub(r"\1", line[: mark.start()]))
                spans.append((path.stem, len(texts), "body", start, start + len(mark[1]), mark[2]))
            texts.append((path.stem, "", MARK.sub(r"\1", line)))
    return (
        pd.DataFrame(texts, columns=["set", "title", "body"]),
        pd.DataFrame(spans, columns=["set", "review", "field", "start", "end", "type"]),
    )


def issue_phrases(domain: str) -> pd.DataFrame:
    """Sentences with the issue phrases that people marked (Mukherjee 2016): `aspect text spans`."""
    rows = []
    for name in manifest().filter(like=f"issue-phrases/{domain}/", axis=0).index:
        lines = fetch(name).read_text(encoding="utf-8").splitlines()
        for line in dict.fromkeys(filter(None, lines)):
            parts = re.sub(r"\s*\[[^\[\]]*\]\s*\[[^\[\]]*\]\s*$", "", line).split("<i>")
            parts = [part.strip() + " " for part in parts]
            ends = [len("".join(parts[: i + 1])) for i in range(len(parts))]
            spans = [(ends[i - 1], ends[i] - 1) for i in range(1, len(parts) - 1, 2)]
            rows.append((name.split("/")[-1].removesuffix(".txt"), "".join(parts).rstrip(), spans))
    return pd.DataFrame(rows, columns=["aspect", "text", "spans"])
