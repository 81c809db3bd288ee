"""The bundled encoder: one small transformer with a head for each job."""

import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from training.encoder import BASE, UNNAMED, WIDTH
from training.encoder.examples import IGNORED, Example

HEADS = {"complaint": 5, "target": 3, "polarity": 3, "aspect": 3, "vector": WIDTH}
LOSS_WEIGHTS = {"complaint": 1.0, "target": 2.0, "polarity": 2.0, "aspect": 1.0, "copy": 30.0, "type": 1.0}
PIECES_PER_BATCH = 1100
MASK, MASKED_SHARE = 103, 0.04  # hiding a few pieces makes the network use their context


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(
            BASE, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        # Frozen, so that words seen in training do not drift away from those of other products.
        self.body.embeddings.word_embeddings.requires_grad_(False)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(self.body.config.hidden_size, n) for name, n in HEADS.items()}
        )

    def forward(self, ids: torch.Tensor) -> dict[str, torch.Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self.body(ids, attention_mask=ids != 0).last_hidden_state[:, 1:-1]
        return {name: head(hidden.float()) for name, head in self.heads.items()}


class VectorLoss:
    """A mention's vector should copy the teacher's, and be nearer to its own type than to its product's others."""

    def __init__(self, spans: pd.DataFrame, taught: np.ndarray, type_weight: float):
        self.taught, self.type_weight = torch.tensor(taught), type_weight
        named = spans[~spans["type"].isin(UNNAMED)]
        types = (
            pd.DataFrame(taught[named.index])
            .groupby([named["set"].to_numpy(), named["type"].to_numpy()])
            .mean()
        )
        self.centres = F.normalize(
            torch.tensor((types - types.groupby(level=0).transform("mean")).to_numpy())
        )
        self.type = torch.tensor(types.index.get_indexer(pd.MultiIndex.from_frame(spans[["set", "type"]])))
        self.product = torch.tensor(types.index.codes[0].astype(int))

    def __call__(self, vectors: torch.Tensor, rows: list[int]) -> dict[str, torch.Tensor]:
        vectors, types = F.normalize(vectors), self.type[rows]
        named = types >= 0
        rivals = self.product[types[named], None] == self.product
        scores = (vectors[named] @ self.centres.T.float() / 0.12).masked_fill(~rivals, -1e4)
        copy = (1 - (vectors * self.taught[rows]).sum(1)).sum()
        return {
            "copy": copy,
            "type": self.type_weight * F.cross_entropy(scores, types[named], reduction="sum"),
        }


def fit(
    student: Student,
    examples: list[Example],
    vector_loss: VectorLoss | None,
    epochs: int,
    rate: float = 1.5e-4,
) -> None:
    """Train, and print the mean losses after each epoch."""
    rng = np.random.default_rng(0)
    plan = [batched(examples, rng) for _ in range(epochs)]
    steps = sum(map(len, plan))
    groups = [
        {"params": student.body.parameters(), "lr": rate},
        {"params": student.heads.parameters(), "lr": 1e-3},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda i: min((i + 1) / (0.04 * steps), 1 - i / steps)
    )
    for batches in plan:
        student.train()
        history = []
        for batch in batches:
            losses = _losses(student, batch, vector_loss)
            total = torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
            (total / PIECES_PER_BATCH).backward()
            nn.utils.clip_grad_norm_(student.parameters(), 2)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            history.append({name: loss.item() for name, loss in losses.items()})
        print((pd.DataFrame(history).sum() / len(history)).round(2).to_dict(), flush=True)


def batched(examples: list[Example], rng: np.random.Generator) -> list[list[Example]]:
    """Batches of similar length, in random order."""
    sizes = np.array([len(example.ids) for example in examples])
    order = np.argsort(sizes + rng.uniform(0, 3, len(sizes)))
    edges = np.flatnonzero(np.diff(np.cumsum(sizes[order]) // PIECES_PER_BATCH)) + 1
    batches = np.split(order, edges)
    return [[examples[i] for i in batches[b]] for b in rng.permutation(len(batches))]


def padded_ids(batch: list[Example]) -> torch.Tensor:
    return pad_sequence([torch.tensor(example.ids) for example in batch], batch_first=True)


def _losses(
    student: Student, batch: list[Example], vector_loss: VectorLoss | None
) -> dict[str, torch.Tensor]:
    ids = padded_ids(batch)
    output = student(ids.masked_fill((torch.rand(ids.shape) < MASKED_SHARE) & (ids > MASK), MASK))
    losses = {}
    for head in sorted({head for example in batch for head in example.labels}):
        labels = [example.labels.get(head, np.full(len(example.ids) - 2, IGNORED)) for example in batch]
        padded = pad_sequence(list(map(torch.tensor, labels)), batch_first=True, padding_value=IGNORED)
        losses[head] = F.cross_entropy(output[head].flatten(0, 1), padded.flatten(), reduction="sum")
    mentions = [(i, *mention) for i, example in enumerate(batch) for mention in example.mentions]
    if vector_loss and mentions:
        pooling = torch.zeros(len(mentions), *output["vector"].shape[:2])
        for mention, (i, first, last, _) in enumerate(mentions):
            pooling[mention, i, first:last] = 1
        losses |= vector_loss(pooling.flatten(1) @ output["vector"].flatten(0, 1), [m[-1] for m in mentions])
    return losses
