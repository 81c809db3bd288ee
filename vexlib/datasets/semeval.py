"""Opinion targets of SemEval-2014 task 4 and SemEval-2015 task 12."""

import re
from xml.etree import ElementTree

import pandas as pd

from vexlib.datasets.cache import fetch


def sentences(name: str) -> pd.DataFrame:
    """A file such as `2015-restaurants-test` as `review text targets opinions`.

    `targets` lists (start, end, polarity), once per span and without `NULL` targets; a span whose opinions
    disagree is `conflict`. `opinions` counts the sentence's opinions as the file lists them.
    """
    rows = []
    for sentence in ElementTree.parse(fetch(f"semeval/{name}.xml")).iter("sentence"):
        opinions = [node.attrib for node in sentence.iter() if node.tag in ("Opinion", "aspectTerm")]
        polarities: dict[tuple[int, int], str] = {}
        for opinion in opinions:
            span, polarity = (int(opinion["from"]), int(opinion["to"])), opinion["polarity"]
            if opinion.get("target") != "NULL":
                polarities[span] = polarity if polarities.get(span, polarity) == polarity else "conflict"
        targets = [(*span, polarity) for span, polarity in sorted(polarities.items())]
        rows.append((sentence.attrib["id"].split(":")[0], sentence.findtext("text"), targets, len(opinions)))
    return pd.DataFrame(rows, columns=["review", "text", "targets", "opinions"])


def restaurants_2015() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Train, dev and test. Dev is every sixth review of the training file; no test sentence is in either."""
    test = sentences("2015-restaurants-test")
    rest = without(sentences("2015-restaurants-train"), test)
    in_dev = pd.factorize(rest.review)[0] % 6 == 0
    return rest[~in_dev].reset_index(drop=True), rest[in_dev].reset_index(drop=True), test


def without(table: pd.DataFrame, *others: pd.DataFrame) -> pd.DataFrame:
    """The sentences that are in none of the others, whatever their case, spacing and punctuation."""

    def letters(text: str) -> str:
        return re.sub(r"\W+", "", text.lower())

    seen = {letters(text) for other in others for text in other.text}
    return table[~table.text.map(letters).isin(seen)].reset_index(drop=True)
