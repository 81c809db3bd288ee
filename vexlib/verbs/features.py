"""The seven feature templates of the paper's Table 1. A feature is one integer: template, term, term."""

from collections.abc import Mapping, Sequence

import numpy as np

from vexlib.text.compiled import compiled
from vexlib.verbs.terms import FAMILIES, JJ, NN, RB, VB, Phrases

TEMPLATES = ("unigram", "NN-VB", "NN-VB negated", "NN-JJ", "NN-JJ negated", "RB-VB", "RB-VB negated")
NEGATORS = frozenset(
    [f"{word}-NN" for word in "nothing nobody none noone neither".split()]
    + [f"{word}-RB" for word in "not never no hardly barely scarcely rarely seldom neither nor".split()]
)

# The template of each clique's pair of families, or 0. Its negated form is the next one.
_CLIQUES = np.zeros((4, 4), np.int64)
_CLIQUES[NN, VB], _CLIQUES[NN, JJ], _CLIQUES[RB, VB] = map(TEMPLATES.index, ["NN-VB", "NN-JJ", "RB-VB"])
_FAMILY = {name: i for i, name in enumerate(FAMILIES)}
_BITS = 28


def features(phrases: Phrases, vocabulary: Mapping[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """The features that fire, once each per phrase, and the phrases' bounds among them."""
    known = np.array([vocabulary.get(term, -1) for term in phrases.terms], np.int64)
    family = np.array([_FAMILY[term[-2:]] for term in phrases.terms], np.int64)
    negates = np.array([term in NEGATORS for term in phrases.terms], bool)
    return _fire(phrases.term, phrases.bounds, known, family, negates)


def template_of(feature: np.ndarray) -> np.ndarray:
    """Each feature's index in `TEMPLATES`."""
    return feature >> 2 * _BITS


def describe(feature: int, terms: Sequence[str]) -> tuple[str, str]:
    """A feature's template, and its terms in words."""
    template = TEMPLATES[feature >> 2 * _BITS]
    first, second = (terms[feature >> shift & (1 << _BITS) - 1] for shift in (_BITS, 0))
    if template == "unigram":
        return template, second
    return template, f"{'NEGATOR' if template.endswith('negated') else first} {second}"


@compiled
def _fire(
    term: np.ndarray, bounds: np.ndarray, known: np.ndarray, family: np.ndarray, negates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    sizes = bounds[1:] - bounds[:-1]
    fired, total = np.empty((sizes * (sizes // 4 + 4)).sum(), np.int64), 0  # n terms make at most n²/4 pairs
    edges, last_seen, distinct = np.zeros_like(bounds), np.full(len(known), -1), np.empty_like(known)
    for phrase in range(len(sizes)):
        count, negating_families = 0, 0
        for a in term[bounds[phrase] : bounds[phrase + 1]]:
            negating_families |= negates[a] << family[a]
            if known[a] >= 0 and last_seen[a] != phrase:
                last_seen[a], distinct[count], count = phrase, a, count + 1
        for b in distinct[:count]:
            fired[total], total = known[b], total + 1
            for a in distinct[:count]:
                template = _CLIQUES[family[a], family[b]]
                if template:
                    fired[total], total = template << 2 * _BITS | known[a] << _BITS | known[b], total + 1
            # Which negator it was is dropped, so that "never works" learns from "not work".
            for negating in (NN, RB):
                template = _CLIQUES[negating, family[b]]
                if template and negating_families >> negating & 1:
                    fired[total], total = (template + 1) << 2 * _BITS | known[b], total + 1
        edges[phrase + 1] = total
    return fired[:total], edges
