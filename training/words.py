"""The word vectors of the fast method's grouping: `python -m training.words`. No labels are used."""

from collections import Counter

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from training.encoder import BASE
from vexlib.datasets.products import electronics
from vexlib.issues.bag import UNKNOWN_LENGTH, WIDTH
from vexlib.models import FOLDER
from vexlib.text.lemmas import readings
from vexlib.verbs.terms import Phrases

COMMON = 0.002  # a word with this share of running text counts half (Arora, Liang and Ma, 2017)


def main() -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(BASE), AutoModel.from_pretrained(BASE)
    phrases = Phrases.of(electronics().query("split == 'train'").body[::3].tolist())
    counts: Counter[str] = Counter()
    for term, count in zip(
        phrases.terms, np.bincount(phrases.term, minlength=len(phrases.terms)), strict=True
    ):
        counts[term[:-3]] += count
    # The encoder's own words bring in what reviews of electronics never speak of.
    general = {base for word in tokenizer.get_vocab() for base in readings(word).values()}
    words = sorted(
        general | {word for word, count in counts.items() if count >= 8 and len(word) <= 20}, key=_by_length
    )
    vectors = np.concatenate(
        [_embed(words[i : i + 256], tokenizer, model) for i in range(0, len(words), 256)]
    )

    share = np.array([counts[word] for word in words]) / counts.total()
    vectors -= vectors.mean(0)
    emphasis = np.sqrt(share + 1e-5)[:, None] ** 0.5  # keep the directions that matter in reviews
    vectors = vectors @ np.linalg.svd(vectors * emphasis, full_matrices=False)[2][:WIDTH].T
    vectors *= (UNKNOWN_LENGTH * COMMON / (COMMON + share) / np.linalg.norm(vectors, axis=1))[:, None]
    np.savez_compressed(
        FOLDER / "words.npz", words=words, vectors=vectors.round().clip(-127, 127).astype(np.int8)
    )


def _by_length(word: str) -> tuple[int, str]:
    return len(word), word


@torch.no_grad()
def _embed(words: list[str], tokenizer: AutoTokenizer, model: AutoModel) -> np.ndarray:
    batch = tokenizer(words, padding=True, return_tensors="pt")
    summed = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
    return torch.nn.functional.normalize(summed).numpy()


if __name__ == "__main__":
    main()
