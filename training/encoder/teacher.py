"""A larger encoder, tuned to pull spans of one issue type together. The bundled one learns to copy its vectors."""

import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from transformers import AutoModel, AutoTokenizer

from training.encoder import TEACHER, UNNAMED, WIDTH

BATCH = 56
TEMPERATURE = 0.15


class Teacher:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        self.model = AutoModel.from_pretrained(
            TEACHER, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
        )
        self.model.embeddings.requires_grad_(False)

    def fit(self, spans: pd.DataFrame) -> "Teacher":
        """One pass of supervised contrastive learning. Type names are a product's own, so a batch is one product."""
        rng = np.random.default_rng(0)
        batches = [
            product.iloc[rows]
            for _, product in spans[~spans["type"].isin(UNNAMED)].groupby("set")
            for rows in np.array_split(rng.permutation(len(product)), max(1, round(len(product) / BATCH)))
        ]
        optimiser = torch.optim.AdamW(self.model.parameters(), 4e-5, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda i: min((i + 1) / 20, 1 - i / len(batches))
        )
        for i in rng.permutation(len(batches)):
            _contrast(
                self._encode(batches[i].text.tolist(), 40), pd.factorize(batches[i]["type"])[0]
            ).backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        return self

    @torch.no_grad()
    def vectors(self, texts: list[str]) -> np.ndarray:
        """Unit vectors in the texts' main `WIDTH` directions."""
        vectors = self._encode(texts, 64)
        vectors -= vectors.mean(0)
        return F.normalize(vectors @ torch.linalg.eigh(vectors.T @ vectors)[1][:, -WIDTH:]).numpy()

    def _encode(self, texts: list[str], at_once: int) -> torch.Tensor:
        order, pooled = np.argsort([len(text) for text in texts]), []  # by length, to pad little
        for first in range(0, len(texts), at_once):
            part = [texts[i] for i in order[first : first + at_once]]
            batch = self.tokenizer(part, padding=True, truncation=True, max_length=40, return_tensors="pt")
            with torch.autocast("cpu", torch.bfloat16):
                hidden = self.model(**batch).last_hidden_state
            pooled.append((hidden.float() * batch["attention_mask"][..., None]).sum(1))
        return F.normalize(torch.cat(pooled)[np.argsort(order)])


def _contrast(vectors: torch.Tensor, types: np.ndarray) -> torch.Tensor:
    vectors = F.normalize(vectors - vectors.mean(0))  # grouping centres on the product's mean too
    itself = torch.eye(len(types), dtype=torch.bool)
    log_p = (vectors @ vectors.T / TEMPERATURE).masked_fill(itself, -1e4).log_softmax(1)
    same = torch.tensor(types[:, None] == types) & ~itself
    return -((log_p * same).sum(1) / same.sum(1).clamp(min=1)).mean()
