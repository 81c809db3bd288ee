"""Part-of-speech rules that point at opinion targets: their notation, matching and learning."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from vexlib.errors import InputError
from vexlib.text.parsing import TAGS
from vexlib.text.tokens import Tokens

FAMILIES = ("n", "v", "a", "r", "prp", "in", "dt")
NOUN, OTHER, _EDGE = 0, len(FAMILIES), len(FAMILIES) + 1
_PENN = {
    "NN": "n",
    "VB": "v",
    "MD": "v",
    "JJ": "a",
    "RB": "r",
    "PR": "prp",
    "IN": "in",
    "DT": "dt",
    "PD": "dt",
}
FAMILY_OF_TAG = np.array(
    [FAMILIES.index(_PENN[tag[:2]]) if tag[:2] in _PENN else OTHER for tag in TAGS], np.int8
)
_NOTATION = re.compile(r"\s*({0})(?:\s+({0}))?\s*#([AB])\s*".format("|".join(FAMILIES)))

#: The paper's notation can be read in two ways.
#: `context`: `x y#A` is a pair of words after the target and `x y#B` a pair before it. The target is the
#: run of nouns beside the pair. `pair`: a word of family x with one of family y after (A) or before (B) it,
#: and those two words are the target.
Reading = Literal["context", "pair"]


class Rule(NamedTuple):
    """A rule in the paper's notation. A rule with one family takes any token in the other place.

    >>> Rule.parse("in dt#B"), str(Rule("n", "", "A"))
    (Rule(first='in', second='dt', side='B'), 'n #A')
    """

    first: str
    second: str
    side: str

    @classmethod
    def parse(cls, text: str) -> "Rule":
        if not (found := _NOTATION.fullmatch(text)):
            raise InputError(
                f"{text[:40]!r} is not a rule; write one or two of {', '.join(FAMILIES)}, then #A or #B"
            )
        return cls(found[1], found[2] or "", found[3])

    def __str__(self) -> str:
        return f"{self.first} {self.second}#{self.side}"


POSSIBLE = tuple(
    Rule(first, second, side) for first in FAMILIES for second in (*FAMILIES, "") for side in "AB"
)


def match(
    tokens: Tokens, family: np.ndarray, rules: Sequence[Rule], reading: Reading = "context"
) -> pd.DataFrame:
    """The distinct candidates in reading order, as `first last rule`.

    A candidate is tokens `first` up to `last`, and `rule` is the index of the earliest rule that finds it.
    """
    first, last, rule = np.concatenate([_side(tokens, family, rules, reading, side) for side in "AB"], axis=1)
    key = np.sort(first << 32 | (last - first) << 16 | rule)  # one sort in place of three
    key = key[np.diff(key >> 16, prepend=-1) != 0]
    return pd.DataFrame(
        {"first": key >> 32, "last": (key >> 32) + (key >> 16 & 0xFFFF), "rule": key & 0xFFFF}
    )


def _side(
    tokens: Tokens, family: np.ndarray, rules: Sequence[Rule], reading: Reading, side: str
) -> np.ndarray:
    """Rows of first, last and rule. All the rules of a side are one look-up per token."""
    table = np.full((OTHER + 1, _EDGE + 1), -1)  # a token's family, and that of the next one on this side
    for index, rule in reversed(list(enumerate(rules))):
        if rule.side == side:
            pair = [FAMILIES.index(name) for name in rule[:2] if name]
            # Before a target, the second of a pair is the nearer one.
            table[tuple(pair[::-1] if (reading, side) == ("context", "B") else pair)] = index
    before, after = np.roll(family, 1), np.roll(family, -1)
    before[tokens.bounds[:-1]] = after[tokens.bounds[1:] - 1] = _EDGE
    outer, inner = (after, before) if side == "A" else (before, after)
    fired = table[family, outer]
    at = np.flatnonzero((fired >= 0) & ((outer != _EDGE) if reading == "pair" else (inner == NOUN)))
    if reading == "pair":
        return np.stack([at, at + 2, fired[at]] if side == "A" else [at - 1, at + 1, fired[at]])
    starts, ends = noun_runs(tokens, family)
    if side == "A":
        return np.stack([starts[np.searchsorted(ends, at)], at, fired[at]])
    return np.stack([at + 1, ends[np.searchsorted(ends, at + 1, "right")], fired[at]])


def noun_runs(tokens: Tokens, family: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The token bounds of each longest run of nouns."""
    noun = family == NOUN
    continues = noun & np.roll(noun, 1)
    continues[tokens.bounds[:-1]] = False
    return np.flatnonzero(noun & ~continues), np.flatnonzero(noun & ~np.roll(continues, -1)) + 1


def rank_rules(
    tokens: Tokens,
    family: np.ndarray,
    targets: pd.DataFrame,
    reading: Reading = "context",
    rules: Sequence[Rule] = POSSIBLE,
) -> pd.DataFrame:
    """`rule matches hits score`, best first, from text whose `targets` are marked as `cell start end`.

    A match scores the share of tokens that it has in common with a target, so an exact one is a whole hit.
    The score is hits times precision: a rule must be both frequent and right. The paper keeps 35.
    """
    starts, ends = covered(tokens, targets)
    order = np.argsort(ends)
    starts, ends = (np.append(each[order], len(tokens) + 1) for each in (starts, ends))
    rows = []
    for rule in rules:
        first, last, _ = _side(tokens, family, [rule], reading, rule.side)
        near = np.searchsorted(ends, first, "right")
        shared = (np.minimum(last, ends[near]) - np.maximum(first, starts[near])).clip(0)
        hits = round((shared / (last - first + ends[near] - starts[near] - shared)).sum(), 6)
        rows.append((rule, len(first), hits, hits**2 / max(len(first), 1)))
    table = pd.DataFrame(rows, columns=["rule", "matches", "hits", "score"])
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def covered(tokens: Tokens, spans: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of the tokens that each `cell start end` touches."""
    text, (cell, start, end) = tokens.text << 32, spans[["cell", "start", "end"]].to_numpy(np.int64).T
    first = np.searchsorted(text + tokens.end, (cell << 32) + start, "right")
    return first, np.searchsorted(text + tokens.start, (cell << 32) + end)


def located(tokens: Tokens, candidates: pd.DataFrame) -> pd.DataFrame:
    """Candidates with their `cell start end`."""
    first, last = candidates["first"].to_numpy(), candidates["last"].to_numpy()
    return candidates.assign(cell=tokens.text[first], start=tokens.start[first], end=tokens.end[last - 1])
