"""Name an issue with a short phrase from its own mentions, such as a person would put on a ticket."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

CANDIDATES = 300  # of each issue's mentions
FINALISTS = 6
LONGEST = 70  # characters
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_LEAD = re.compile(
    r"^(?:(?:and|but|or|so|then|now|also|just|still|the|this|these|my|our|your|their|its|it's|it|they're|they"
    r"|which|that|there|thing|one|an?|is|was|are|were|to|(?:has|have|had)(?= \w+ed\b)"
    r"|(?:i|you)(?= (?:can'?t|cannot|can not|couldn'?t|have to|need)\b)) )+"
)
_HEDGE = re.compile(
    r"\b(?<!not )(?<!n't )(?:(?:very|really|extremely|super|quite|pretty|rather|also|just|actually|totally"
    r"|unfortunately|completely|somewhat|slightly|a (?:little bit|little|bit|tad)|kind of|kinda|so(?! (?:much|many))"
    r"|(?:way|much)(?= too)) )+(?!of\b)"
)
# Where a fault ends and its circumstances begin.
_TAIL = re.compile(
    r"[,;:(]| (?:after|within|when|while|because|since|every|but|if|(?:from|for|on|in|at|and) (?:the|an?|my|i|it))\b"
)
_NUMBER = re.compile(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|months|weeks|years|days)\b")
# Words that tie a phrase to one reviewer's story.
_PERSONAL = frozenset(
    "i i'm i've i'd im me my mine we our us he she his her you your this these that".split()
)
_VAGUE = frozenset("it they them one thing even all now still again".split())
DANGLING = frozenset(
    """a an the and or but of to with for from is was are were be my as than when if because what how who which
    get gets got keeps have has had does doesn't don't didn't not let very so too nor""".split()
)
_GRAMMAR = _PERSONAL | _VAGUE | DANGLING - {"not", "too"} | {"in", "on", "at", "do", "did", "its", "it's"}


def names(mentions: pd.DataFrame, complains: Callable[[list[str]], np.ndarray]) -> list[str]:
    """A different name for each issue, in order of rank, from `issue text typicality`.

    `complains` gives the probability that each of some phrases is a complaint when it stands alone, which
    "side zipper" is not.
    """
    grouped = mentions.sort_values(["typicality", "text"], ascending=False)
    issues = [members.iloc[:: -(-len(members) // CANDIDATES)] for _, members in grouped.groupby("issue")]
    said = [list(map(stems, members.text)) for members in issues]
    shares = [{s: n / len(each) for s, n in Counter(s for one in each for s in one).items()} for each in said]
    everywhere = sum(map(Counter, shares), Counter[str]())
    finalists = []
    for members, each, own in zip(issues, said, shares, strict=True):
        # A word tells of an issue if many of its mentions have it, and few other issues' do.
        telling = {stem: share**0.5 * (share / everywhere[stem]) ** 0.25 for stem, share in own.items()}
        finalists.append(_finalists(members, telling, each))
    phrases = sorted({phrase for worth in finalists for phrase in worth})
    alone = dict(zip(phrases, complains(phrases), strict=True))
    chosen: list[str] = []
    for worth in finalists:
        chosen.append(max(worth, key=lambda p: (p not in chosen, worth[p] + 0.7 * alone[p])))
    return chosen


def _finalists(
    members: pd.DataFrame, telling: dict[str, float], said: list[frozenset[str]]
) -> dict[str, float]:
    """The best few phrases by their words, and what each is worth."""
    worth: Counter[str] = Counter()
    for text, typicality in zip(members.text, members.typicality, strict=True):
        for phrase, cut in _phrases(text):
            if phrase not in worth:
                worth[phrase] = (
                    _agreed(phrase, telling, said) - _awkwardness(phrase) - 0.15 * cut + 2 * typicality
                )
    return dict(worth.most_common(FINALISTS))


def stems(text: str) -> frozenset[str]:
    """The starts of a text's content words, which is enough to match "leaks" with "leaking"."""
    words = ("not" if word.endswith("n't") else word for word in _words(text))
    return frozenset(word.removesuffix("s")[:4] for word in words if word not in _GRAMMAR)


def _awkwardness(phrase: str) -> float:
    """How badly a phrase reads on its own."""
    words = _words(phrase)
    return (
        0.06 * max(len(words) - 3, 0)
        + 0.15 * max(len(words) - 7, 0)
        + 0.3 * (len(words) < 2)
        + 0.25 * sum(word in _PERSONAL for word in words)
        + 0.1 * sum(word in _VAGUE for word in words)
        + 0.6 * (not words or words[-1] in DANGLING)
        + 0.15 * bool(re.search(r"[^a-z' -]", phrase))
        + 0.3 * bool(_NUMBER.search(phrase))
    )


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def _phrases(text: str) -> Iterator[tuple[str, bool]]:
    """A mention without its lead-in and hedges: whole, and then cut before each circumstance."""
    text = " ".join(text[:500].lower().replace("’", "'").split()).strip(" .,!?;:-")
    text = _LEAD.sub("", _HEDGE.sub("", text))
    yield text if len(text) <= LONGEST else text[: LONGEST - 1].rsplit(" ", 1)[0] + "…", False
    yield from ((text[: tail.start()], True) for tail in _TAIL.finditer(text[:LONGEST]) if tail.start())


def _agreed(phrase: str, telling: dict[str, float], said: list[frozenset[str]]) -> float:
    """High if the phrase has the issue's telling words, no stray ones, and other mentions say the same."""
    own = stems(phrase)
    told = sorted((telling.get(stem, 0) for stem in own), reverse=True)
    support = sum(own <= other for other in said) if len(own) > 1 else 1
    return (
        sum(told[:3]) / max(telling.values(), default=1) * 0.6
        - 0.12 * len(own)
        + 0.15 * math.log(max(support, 1))
    )
