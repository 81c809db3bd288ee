"""Name an issue with a short phrase from its own mentions, such as a person would put on a ticket."""

import re
from collections import Counter

import numpy as np
import pandas as pd

CANDIDATES = 300  # of each issue's mentions
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_LEAD = re.compile(
    r"^(?:(?:and|but|or|so|then|now|also|just|still|the|this|these|my|our|your|their|its|it'?s|it|they'?re|they|"
    r"which|that|there|thing|one|an?|is|was|are|were|(?:has|have|had) (?=\w+ed\b)|i (?=can'?t|cannot|couldn'?t))\b\s*)+"
)
# Words that tie a phrase to one reviewer's story.
_PERSONAL = frozenset(
    "i i'm i've i'd im me my mine we our us he she his her you your this these that".split()
)
_VAGUE = frozenset(
    "it they them one thing very really so way just even also too all now still bit little".split()
)
_DANGLING = frozenset("a an the and or but of to with for is was are were my as than when if because".split())


def names(mentions: pd.DataFrame, count: int) -> list[str]:
    """A different name for each of the issues 1 to `count`, from `issue text typicality`."""
    grouped = mentions.dropna(subset="issue").sort_values(["typicality", "text"], ascending=False)
    issues = [_spread(members) for _, members in grouped.groupby("issue")][:count]
    shares = [_word_shares(members.text) for members in issues]
    everywhere = sum(shares, Counter[str]())
    chosen: list[str] = []
    for members, own in zip(issues, shares, strict=True):
        # A word tells of an issue if many of its mentions have it, and few other issues' do.
        telling = {word: share * (share / everywhere[word]) ** 0.5 for word, share in own.items()}
        phrases = [_trimmed(text) for text in members.text]
        worth = [_worth(phrase, telling) for phrase in phrases] + 2 * members.typicality.to_numpy()
        best = (phrases[i] for i in np.argsort(-worth, kind="stable"))
        chosen.append(_short(next((phrase for phrase in best if _short(phrase) not in chosen), phrases[0])))
    return chosen


def _spread(members: pd.DataFrame) -> pd.DataFrame:
    return members.iloc[:: -(-len(members) // CANDIDATES)]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:4] for word in _WORD.findall(text.lower().replace("’", "'"))}


def _word_shares(texts: pd.Series) -> Counter[str]:
    counts = Counter(stem for text in texts for stem in _stems(text))
    return Counter({stem: count / len(texts) for stem, count in counts.items()})  # type: ignore[misc]


def _trimmed(text: str) -> str:
    text = " ".join(text.lower().replace("’", "'").split()).strip(" .,!?;:-")
    return _LEAD.sub("", text) or text


def _worth(phrase: str, telling: dict[str, float]) -> float:
    words = _WORD.findall(phrase)
    grammar = _stems(" ".join(_PERSONAL | _VAGUE | _DANGLING))
    told = sum(sorted(telling.get(stem, 0) for stem in _stems(phrase) - grammar))
    faults = (
        0.08 * max(len(words) - 3, 0)
        + 0.15 * max(len(words) - 7, 0)
        + 0.25 * (len(words) < 2)
        + 0.2 * sum(word in _PERSONAL for word in words)
        + 0.08 * sum(word in _VAGUE for word in words)
        + 0.4 * (not words or words[-1] in _DANGLING)
        + 0.15 * bool(re.search(r"[^a-z' -]", phrase))
    )
    return 0.8 * told / max(max(telling.values(), default=0), 0.3) ** 0.5 - faults


def _short(phrase: str) -> str:
    return phrase if len(phrase) <= 70 else phrase[:69].rsplit(" ", 1)[0] + "…"
