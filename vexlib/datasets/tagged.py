"""Sentences with Penn tags and chunks. A sentence is a list of (word, tag) or (word, tag, chunk)."""

import zipfile

from vexlib.datasets.cache import fetch

Sentence = list[tuple[str, ...]]


def _columns(text: str) -> list[Sentence]:
    blocks = (
        [tuple(line.split()) for line in block.splitlines() if line.strip()] for block in text.split("\n\n")
    )
    return [block for block in blocks if block]


def conll2000(split: str) -> list[Sentence]:
    """Wall Street Journal text with tags and chunks: `train` or `test`."""
    return _columns(zipfile.ZipFile(fetch("nltk/conll2000.zip")).read(f"conll2000/{split}.txt").decode())


def ewt(split: str) -> list[Sentence]:
    """The English Web Treebank: `train`, `dev` or `test`."""
    blocks = fetch(f"ud-ewt/{split}.conllu").read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[(row[1], row[4]) for row in block if row[0].isdigit()] for block in rows]


def masc() -> list[Sentence]:
    """The Manually Annotated Sub-Corpus of American English."""
    archive = zipfile.ZipFile(fetch("nltk/masc_tagged.zip"))
    names = sorted(name for name in archive.namelist() if name.count("/") == 2 and name.endswith(".txt"))
    lines = (
        line.split() for name in names for line in archive.read(name).decode(errors="replace").splitlines()
    )
    return [[token.rpartition("_")[::2] for token in line] for line in lines if line]


def tweets() -> list[Sentence]:
    """The tagged tweets of Ritter and others (2011)."""
    return _columns(fetch("ritter2011/pos.txt").read_text(encoding="utf-8"))


def as_web_treebank(sentence: Sentence) -> Sentence:
    """Older Penn conventions, and the tweets' extra tags, in the web treebank's terms."""
    renamed = {"(": "-LRB-", ")": "-RRB-", "#": "$", "URL": "ADD", "USR": "NNP"}
    tags = [renamed.get(token[1], token[1]) for token in sentence]
    for i, tag in enumerate(tags):
        following = next((later for later in tags[i + 1 :] if later not in ("RB", "``")), "VB")
        if tag == "TO" and not following.startswith("VB"):
            tags[i] = "IN"
    brackets = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
    return [
        (brackets.get(word, word), tag, *rest) for (word, _, *rest), tag in zip(sentence, tags, strict=True)
    ]
