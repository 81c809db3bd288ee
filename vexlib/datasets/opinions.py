"""The corpora of paper 2: film reviews, subjective sentences, seed lexicons and tweets."""

import csv
import io
import re
import tarfile
import zipfile
from functools import cache

import pandas as pd

from vexlib.datasets.cache import fetch

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_PLACEHOLDERS = {**_BRACKETS, "_URL_": "URL", "_Mention_": "Mention", "<NEWLINE>": " ", "\\/": "/"}


def _member(archive: str, name: str) -> str:
    with zipfile.ZipFile(fetch(f"nltk/{archive}.zip")) as files:
        return files.read(f"{archive}/{name}").decode(errors="replace")


@cache
def imdb() -> pd.DataFrame:
    """The reviews of Maas and others (2011) as `split stars text`. Train is split A and test is split B."""
    rows = []
    with tarfile.open(fetch("imdb/aclImdb_v1.tar.gz"), "r|gz") as archive:
        for member in archive:
            name = re.fullmatch(r"aclImdb/(train|test)/(?:pos|neg)/(\d+)_(\d+)\.txt", member.name)
            if name and (file := archive.extractfile(member)):
                rows.append(
                    ("A" if name[1] == "train" else "B", int(name[2]), int(name[3]), file.read().decode())
                )
    table = pd.DataFrame(rows, columns=["split", "number", "stars", "text"])
    # The two archives that the manifest allows list their files in different orders.
    return table.sort_values(["split", "number", "stars"], ignore_index=True).drop(columns="number")


def subjectivity() -> pd.DataFrame:
    """The 5,000 review snippets and 5,000 plot sentences of Pang and Lee (2004) as `text subjective`."""
    files = {True: "quote.tok.gt9.5000", False: "plot.tok.gt9.5000"}
    lines = {label: _member("subjectivity", name).strip().split("\n") for label, name in files.items()}
    return pd.DataFrame(
        [(line, label) for label in lines for line in lines[label]], columns=["text", "subjective"]
    )


def product_sentences() -> pd.DataFrame:
    """Product reviews (Hu and Liu 2004) as `text subjective`: whether people marked an opinion."""
    with zipfile.ZipFile(fetch("nltk/product_reviews_1.zip")) as files:
        text = b"\n".join(map(files.read, sorted(files.namelist()))).decode(errors="replace")
    lines = re.findall(r"^([^#*\n]*\])?\s*##(.+)", text, re.MULTILINE)
    return pd.DataFrame([(text, bool(marks)) for marks, text in lines], columns=["text", "subjective"])


def sentiwordnet() -> pd.DataFrame:
    """SentiWordNet 3.0 as `term score`: positive less negative, averaged over senses by 1 / rank."""
    lines = _member("sentiwordnet", "SentiWordNet_3.0.0.txt").splitlines()
    synsets = (line.split("\t") for line in lines if line[:1].isalpha())
    rows = [
        (term.lower().replace("_", " "), 1 / int(rank), (float(synset[2]) - float(synset[3])) / int(rank))
        for synset in synsets
        for term, _, rank in (sense.rpartition("#") for sense in synset[4].split())
    ]
    sums = pd.DataFrame(rows, columns=["term", "weight", "score"]).groupby("term").sum()
    return _usable((sums.score / sums.weight).round(6).reset_index(name="score"))


def hu_liu() -> pd.DataFrame:
    """The opinion words of Hu and Liu (2004) as `term score`, each +1 or −1."""
    rows = [
        (line.strip(), score)
        for name, score in [("positive", 1.0), ("negative", -1.0)]
        for line in _member("opinion_lexicon", f"{name}-words.txt").splitlines()
        if line.strip() and not line.startswith(";")
    ]
    return _usable(pd.DataFrame(rows, columns=["term", "score"]))


def vader() -> pd.DataFrame:
    """The words, slang and emoticons of Hutto and Gilbert (2014) as `term score`."""
    rows = (line.split("\t") for line in _member("vader_lexicon", "vader_lexicon.txt").splitlines())
    return _usable(pd.DataFrame([(row[0].lower(), float(row[1])) for row in rows], columns=["term", "score"]))


def _usable(table: pd.DataFrame) -> pd.DataFrame:
    """The unigrams and bigrams that lean to one side."""
    return table[(table.score != 0) & (table.term.str.count(" ") < 2)].drop_duplicates(
        "term", ignore_index=True
    )


def tweets() -> pd.DataFrame:
    """The annotated tweets of #MSM2013 as `text targets entities`.

    The file names its entities without offsets. `entities` counts them, and `targets` lists (start, end) for
    those that stand in the text, each at its first free place.
    """
    text = fetch("msm2013/train.tsv").read_text(encoding="utf-8", errors="replace")
    rows = []
    for line in text.strip().split("\n"):
        _, marks, tweet = map(_restored, next(csv.reader(io.StringIO(line), delimiter="\t")))
        names = [name.strip() for name in re.findall(r"(?:PER|LOC|ORG|MISC)/([^;]+)", marks)]
        rows.append((tweet, _places(names, tweet), len(names)))
    return pd.DataFrame(rows, columns=["text", "targets", "entities"])


def _restored(text: str) -> str:
    for placeholder, plain in _PLACEHOLDERS.items():
        text = text.replace(placeholder, plain)
    return text


def _places(names: list[str], text: str) -> list[tuple[int, int]]:
    taken: list[tuple[int, int]] = []
    for name in sorted(filter(None, names), key=len, reverse=True):
        spelling = r"\s*".join(
            map(re.escape, re.findall(r"\w+|\S", name))
        )  # the tweets are split into tokens
        places = (found.span() for found in re.finditer(rf"(?<!\w){spelling}(?!\w)", text, re.IGNORECASE))
        taken += [place for place in places if all(place[1] <= a or b <= place[0] for a, b in taken)][:1]
    return sorted(taken)


def spans(sentences: pd.DataFrame) -> pd.DataFrame:
    """The `targets` of the tweets or of a SemEval file, as `cell start end`."""
    rows = [(cell, *target[:2]) for cell, targets in enumerate(sentences.targets) for target in targets]
    return pd.DataFrame(rows, columns=["cell", "start", "end"])
