"""Train the tagger and the chunker: `python -m training.labellers`."""

import random
from dataclasses import asdict

import numpy as np

from vexlib.datasets import tagged
from vexlib.datasets.tagged import Sentence, as_web_treebank
from vexlib.models import FOLDER
from vexlib.text import parsing
from vexlib.text.compiled import compiled
from vexlib.text.labeller import Labeller, best_path, emissions, feature_rows
from vexlib.text.parsing import ATTRIBUTES, CHUNKS, TAGS, Parsed
from vexlib.text.tokens import Tokens

# "word-1 word" pairs the previous word with this one. While the tagger trains, the `tag` column holds the
# corpus (0 for the web treebank, as in use), so that other corpora's conventions get weights of their own.
TAGGER = """word, suffix1 case, suffix2, suffix3, suffix4, prefix, shape case, parts suffix2, word case, parts case,
    case-1 case case+1, word-1, word+1, word-2, word+2, word-1 word, word word+1, suffix3-1, suffix3+1,
    parts+1 case+1, parts-1 parts, parts parts+1 parts+2, word parts+1, word-1 parts, tag word, tag shape case"""
CHUNKER = """word, word-1, word+1, word-2, word+2, word-1 word, word word+1, suffix3 tag, tag, tag-1, tag+1, tag-2,
    tag+2, tag-2 tag-1, tag-1 tag, tag tag+1, tag+1 tag+2, tag-2 tag-1 tag, tag-1 tag tag+1, tag tag+1 tag+2,
    word tag, word tag+1, word tag-1, word-1 tag, word+1 tag, word tag+1 tag+2, tag+1 tag+2 tag+3, parts tag"""
ROWS = 1 << 18
EPOCHS = 12
MARGIN = 50.0  # the true label must win by this many updates' worth
BEAM = 65.0


def templates(spelled: str) -> np.ndarray:
    """The array form of comma-separated templates."""
    rows = []
    for template in spelled.split(","):
        parts = [part.replace("-", "+-").partition("+") for part in template.split()]
        pairs = [(ATTRIBUTES.index(name), int(offset or 0)) for name, _, offset in parts]
        rows.append(pairs + [(-1, 0)] * (3 - len(pairs)))
    return np.array(rows, np.int8)


@compiled
def _perceptron(
    columns: np.ndarray,
    truth: np.ndarray,
    sentences: np.ndarray,
    templates: np.ndarray,
    count: int,
    margin: float,
) -> tuple[np.ndarray, np.ndarray]:
    """An averaged structured perceptron with a margin. A true label of -1 teaches nothing."""
    width = -(-count // 16) * 16
    weights, transitions = np.zeros((2, ROWS, width), np.float32), np.zeros((2, count + 1, width), np.float32)
    for step, (start, end) in enumerate(sentences):
        rows, true = feature_rows(columns[start:end], templates, ROWS), truth[start:end].copy()
        scores, guess = emissions(rows, weights[0], transitions), np.empty(end - start, np.int8)
        for known in np.flatnonzero(true >= 0):
            scores[known, true[known]] -= margin
        best_path(scores, transitions[0], 10 * margin, guess)
        true = np.where(true < 0, guess, true)
        lasts = 1 - step / len(sentences)  # the share of all steps in which this update is in force
        for path, sign in ((true, 1.0), (guess, -1.0)):
            for token in range(len(path)):
                before = path[token - 1] if token else count
                transitions[0, before, path[token]] += sign
                transitions[1, before, path[token]] += sign * lasts
                if true[token] != guess[token]:
                    for row in rows[token]:
                        weights[0, row, path[token]] += sign
                        weights[1, row, path[token]] += sign * lasts
    return weights[1], transitions[1]


def fit(
    columns: np.ndarray, truth: np.ndarray, bounds: np.ndarray, labels: np.ndarray, spelled: str
) -> Labeller:
    """A labeller with 8-bit weights."""
    rng = np.random.default_rng(0)
    sentences = np.column_stack([bounds[:-1], bounds[1:]])
    order = np.concatenate([rng.permutation(sentences) for _ in range(EPOCHS)])
    weights, transitions = _perceptron(columns, truth, order, templates(spelled), len(labels), MARGIN)
    scale = 127 / np.abs(weights).max()
    rounded = np.round(weights * scale).astype(np.int8)
    return Labeller(labels, templates(spelled), rounded, np.round(transitions * scale), round(BEAM * scale))


def as_typed(sentence: Sentence, rng: random.Random) -> Sentence:
    """The sentence as a reviewer might type it: no subject, no full stop, any letter case."""
    if len(sentence) > 3 and sentence[0][0].lower() in ("it", "i", "they") and sentence[1][0].isalpha():
        sentence = [(sentence[1][0].capitalize(), *sentence[1][1:]), *sentence[2:]]
    if len(sentence) > 1 and sentence[-1][1] == "." and rng.random() < 0.5:
        sentence = sentence[:-1]
    style = rng.choice(
        [str.lower, str.lower, str.capitalize, lambda w: w.upper() if rng.random() < 0.15 else w]
    )
    return [(style(word), *rest) for word, *rest in sentence]


def train_tagger() -> Labeller:
    rng = random.Random(0)
    older = [tagged.masc(), tagged.conll2000("train"), tagged.tweets()]
    corpora = [tagged.ewt("train"), *([as_web_treebank(s) for s in corpus] for corpus in older)]
    corpora = [[s for s in corpus if all(token[0] for token in s)] for corpus in corpora]
    corpora[0] += [as_typed(sentence, rng) for sentence in corpora[0]]
    corpora[1] = [as_typed(sentence, rng) if rng.random() < 0.4 else sentence for sentence in corpora[1]]
    sentences = [sentence for corpus in corpora for sentence in corpus]
    tokens = Tokens.given([[token[0] for token in sentence] for sentence in sentences])
    source = np.repeat(np.arange(len(corpora)), [sum(map(len, corpus)) for corpus in corpora])
    index = {tag: i for i, tag in enumerate(TAGS)}
    truth = np.array([index.get(token[1], -1) for sentence in sentences for token in sentence], np.int8)
    return fit(parsing.attributes(tokens, source), truth, tokens.bounds, TAGS, TAGGER)


def train_chunker(sentences: list[Sentence]) -> Labeller:
    """Each sentence is seen with its true tags, and as typed with the tagger's, as it will be in use."""
    rng = random.Random(0)
    true = [as_web_treebank(sentence) for sentence in sentences]
    given = Parsed.given(true + [as_typed(sentence, rng) for sentence in true])
    tags = np.where(given.tokens.text < len(true), given.tag, parsing.tag(given.tokens))
    return fit(
        parsing.attributes(given.tokens, tags), given.chunk.copy(), given.tokens.bounds, CHUNKS, CHUNKER
    )


def main() -> None:
    np.savez_compressed(FOLDER / "tagger.npz", **asdict(train_tagger()))
    np.savez_compressed(FOLDER / "chunker.npz", **asdict(train_chunker(tagged.conll2000("train"))))


if __name__ == "__main__":
    main()
