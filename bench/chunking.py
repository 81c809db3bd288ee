"""Raw text to scored expressions on one core, beside other taggers and chunkers.

The peers are trained on CoNLL-2000, and are only asked to tag and chunk: they get their tokens for free, and
extract and score nothing. Loading is not counted for anyone.
"""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from bench import WORK
from bench.timing import call, run
from vexlib.datasets import tagged
from vexlib.datasets.products import electronics

WARM_UP, REVIEWS, PEERS_SHARE = 1000, 10_000, 5  # the peers read every fifth sentence
Tagged = list[tuple[str, ...]]


def vexlib(path: str) -> float:
    from vexlib import find_expressions

    texts = json.loads(Path(path).read_text())
    find_expressions(texts[:WARM_UP], method="markov", workers=1)
    start = time.perf_counter()
    find_expressions(texts[WARM_UP:], method="markov", workers=1)
    return time.perf_counter() - start


def _crf_features(sentence: Tagged) -> list[list[str]]:
    """The usual templates for this task: words and tags within two places, and their n-grams."""
    words, tags = (["", "", *(token[i] for token in sentence), "", ""] for i in (0, 1))
    return [
        [f"w{i}={words[t + i]}" for i in range(5)]
        + [f"ww{i}={words[t + i]}|{words[t + i + 1]}" for i in (1, 2)]
        + [f"t{n}{i}={'|'.join(tags[t + i : t + i + n])}" for n in (1, 2, 3) for i in range(6 - n)]
        for t in range(len(sentence))
    ]


def nltk_crfsuite(path: str) -> float:
    import pycrfsuite
    from nltk.tag.perceptron import PerceptronTagger

    tagger, model = PerceptronTagger(load=False), str(WORK / "chunker.crfsuite")
    tagger.train([[token[:2] for token in sentence] for sentence in tagged.conll2000("train")], nr_iter=3)
    if not Path(model).exists():
        trainer = pycrfsuite.Trainer("ap", {"max_iterations": 10}, verbose=False)
        for sentence in tagged.conll2000("train"):
            trainer.append(_crf_features(sentence), [token[2] for token in sentence])
        trainer.train(model)
    chunker, sentences = pycrfsuite.Tagger(), [line.split() for line in Path(path).read_text().splitlines()]
    chunker.open(model)
    start = time.perf_counter()
    for words in sentences:
        chunker.tag(_crf_features(tagger.tag(words)))
    return time.perf_counter() - start


def opennlp_models() -> list[Path]:
    sentences = tagged.conll2000("train")
    data = {
        "POSTaggerTrainer": "\n".join(" ".join(f"{w}_{t}" for w, t, _ in sentence) for sentence in sentences),
        "ChunkerTrainerME": "\n".join("".join(" ".join(token) + "\n" for token in s) for s in sentences),
    }
    for tool, text in data.items():
        if not (model := WORK / f"{tool}.bin").exists():
            (source := WORK / f"{tool}.txt").write_text(text + "\n")
            options = ["-lang", "en", "-encoding", "UTF-8", "-data", str(source), "-model", str(model)]
            subprocess.run(["opennlp", tool, *options], check=True, capture_output=True)
    return [WORK / f"{tool}.bin" for tool in data]


def opennlp(source: Path) -> float:
    """The run time that its own tools report, which leaves out Java's start and the loading of models."""
    seconds = 0.0
    for tool, model in zip(["POSTagger", "ChunkerME"], opennlp_models(), strict=True):
        script = 'opennlp "$0" "$1" < "$2" > "$3" 2>&1'
        run(["sh", "-c", script, tool, model, source, log := WORK / f"{tool}.log"], one_core=True)
        lines = log.read_text().splitlines()
        seconds += float(re.findall(r"Runtime: ([\d.]+)s", "\n".join(lines[-10:]))[0])
        sentences = (line for line in lines if line and all("_" in token for token in line.split()))
        (source := WORK / f"{tool}.out").write_text("\n".join(sentences) + "\n")
    return seconds


def measure() -> dict[str, Any]:
    from vexlib.text.tokens import tokenize

    texts = electronics().body.sample(WARM_UP + REVIEWS, random_state=0).tolist()
    (raw := WORK / "reviews.json").write_text(json.dumps(texts))
    tokens = tokenize(texts[WARM_UP:])
    words = [texts[WARM_UP + i][a:b] for i, a, b in zip(tokens.text, tokens.start, tokens.end, strict=True)]
    lines = [" ".join(words[a:b]) for a, b in zip(tokens.bounds, tokens.bounds[1:], strict=False)][
        ::PEERS_SHARE
    ]
    (split := WORK / "sentences.txt").write_text("\n".join(lines) + "\n")
    count = sum(len(line.split()) for line in lines)
    rates = {
        "vexlib": len(tokens) / call("bench.chunking:vexlib", raw, one_core=True)[1],
        "NLTK and CRFsuite": count / call("bench.chunking:nltk_crfsuite", split, one_core=True)[1],
    }
    if shutil.which("opennlp"):
        rates["OpenNLP"] = count / opennlp(split)
    return {"tokens": len(tokens), "tokens_per_second": rates}
