"""What the paper's models see of a phrase: the lemmas of its nouns, verbs, adjectives and adverbs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from vexlib.errors import InputError
from vexlib.text.lemmas import lemma
from vexlib.text.parsing import TAGS, Parsed, parse

FAMILIES = ("NN", "VB", "JJ", "RB")
NN, VB, JJ, RB = range(4)
_ALSO = {"PRP": "NN", "WP": "NN", "RP": "RB"}
_NAMES = [_ALSO.get(tag, tag[:2]) for tag in TAGS]
FAMILY_OF_TAG = np.array([FAMILIES.index(name) if name in FAMILIES else -1 for name in _NAMES])


@dataclass(frozen=True)
class Phrases:
    """A sequence of phrases, each a list of terms such as `light-NN`. Indexes like an array."""

    terms: Sequence[str]  #: the distinct terms
    term: np.ndarray  #: index into `terms`
    bounds: np.ndarray  #: phrase i is term[bounds[i]:bounds[i + 1]]

    @classmethod
    def of(cls, phrases: "Phrases | Sequence[str]") -> "Phrases":
        """Phrases as they are, or one from each of some strings.

        >>> Phrases.of(["The lights went out"])[0]
        ['light-NN', 'go-VB', 'out-RB']
        """
        if isinstance(phrases, Phrases):
            return phrases
        if isinstance(phrases, str):
            raise InputError("give a list of expressions, not one string")
        parsed = parse(list(phrases))
        edges = np.searchsorted(parsed.tokens.text, np.arange(len(phrases) + 1))
        return cls.between(parsed, edges[:-1], edges[1:])

    @classmethod
    def between(cls, parsed: Parsed, first: np.ndarray, last: np.ndarray) -> "Phrases":
        """The phrases that run from tokens `first` up to, and not including, `last`."""
        family = FAMILY_OF_TAG[parsed.tag]
        kept = family >= 0
        usage = (parsed.tokens.word * 4 + family)[kept]
        used = np.flatnonzero(np.bincount(usage, minlength=1))
        terms: dict[str, int] = {}
        index = np.zeros(4 * len(parsed.tokens.words), np.int32)
        names = (_term(parsed.tokens.words[i >> 2], i & 3) for i in used.tolist())
        index[used] = [terms.setdefault(name, len(terms)) for name in names]
        before = np.append(0, np.cumsum(kept))
        return cls._cut(list(terms), index[usage], before[first], before[last])

    @classmethod
    def _cut(cls, terms: Sequence[str], term: np.ndarray, first: np.ndarray, last: np.ndarray) -> "Phrases":
        bounds = np.append(0, np.cumsum(last - first))
        return cls(terms, term[np.arange(bounds[-1]) + np.repeat(first - bounds[:-1], last - first)], bounds)

    @classmethod
    def join(cls, parts: Sequence["Phrases"]) -> "Phrases":
        """Several batches as one."""
        terms: dict[str, int] = {}
        indices = [
            np.array([terms.setdefault(t, len(terms)) for t in part.terms], np.int32) for part in parts
        ]
        term = np.concatenate([index[part.term] for index, part in zip(indices, parts, strict=True)])
        sizes = np.concatenate([np.diff(part.bounds) for part in parts])
        return cls(list(terms), term, np.append(0, np.cumsum(sizes)))

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, chosen: Any) -> Any:
        first, last = self.bounds[:-1][chosen], self.bounds[1:][chosen]
        if np.ndim(first) == 0:
            return [self.terms[term] for term in self.term[first:last]]
        return self._cut(self.terms, self.term, first, last)


@lru_cache(maxsize=1 << 18)
def _term(word: str, family: int) -> str:
    return f"{lemma(word, ('noun', 'verb', 'adj', 'adv')[family])}-{FAMILIES[family]}"
