"""The whole chain, from a batch of cells to <polarity, sentiment word, target>."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from vexlib.models import FOLDER
from vexlib.targets import POLARITIES, patterns
from vexlib.targets.lexicon import Lexicon, bundled
from vexlib.targets.normalising import among, normalise
from vexlib.targets.scope import CONDITIONALS, SHIFTERS, clauses, valence
from vexlib.targets.terms import SECOND
from vexlib.text.compiled import compiled
from vexlib.text.parsing import tag
from vexlib.text.tokens import Tokens, tokenize

# A learned lexicon scores these too, but alone they are nobody's sentiment word.
_GRAMMAR = """
    a an the this that these those i me my we us our you your he him his she her it its they them their
    be am is are was were been being 'm 're 's have has had 've do does did will would 'll 'd can could should
    and or but so as of to in on at for from with by after before about than then when there very"""
FUNCTION_WORDS = frozenset(_GRAMMAR.split()) | SHIFTERS | CONDITIONALS
# Nouns by their tags, which name nothing to have an opinion of.
_VAGUE = """second seconds minute minutes hour hours day days week weeks month months year years times today
    yesterday something anything everything nothing someone anyone everyone lot bit stars"""
_NOT_TARGETS = frozenset(_VAGUE.split())
_LISTING = frozenset([",", "and", "or", "&", "/", "the"])
# Log odds. A lost opinion is worse than a kept fact, which seldom has a sentiment word.
LEAST_SUBJECTIVITY = -1.5


@dataclass(frozen=True)
class Tagged:
    """Normalised tokens, each with its index in `patterns.FAMILIES`."""

    tokens: Tokens
    family: np.ndarray

    @classmethod
    def of(cls, cells: Sequence[str] | Tokens) -> "Tagged":
        tokens = normalise(cells if isinstance(cells, Tokens) else tokenize(cells))
        return cls(tokens, patterns.FAMILY_OF_TAG[tag(tokens)])


def pattern_triples(cells: Sequence[str], lexicon: Lexicon | None = None) -> pd.DataFrame:
    """`cell start end sentiment_word polarity score` in reading order, from the bundled models.

    A candidate is a run of nouns that a rule finds in a subjective sentence. It is a target if its clause
    has a sentiment word and no other candidate is nearer to that word.

    >>> pattern_triples(["The screen is gr8 but the keys are not comfortable."]).iloc[:, :5].values.tolist()
    [[0, 4, 10, 'great', 'positive'], [0, 26, 30, 'comfortable', 'negative']]
    """
    text = Tagged.of(cells)
    tokens = text.tokens
    family = np.where(among(tokens, _NOT_TARGETS), patterns.OTHER, text.family)
    found = patterns.match(tokens, family, bundled_rules())
    found = found[is_subjective(tokens)[tokens.sentence[found["first"]]]]
    # Rules that disagree on where a compound ends still point at one target.
    starts, ends = patterns.noun_runs(tokens, family)
    run = np.unique(np.searchsorted(ends, found["first"], "right"))
    found = patterns.located(tokens, pd.DataFrame({"first": starts[run], "last": ends[run]}))
    found = found.join(opinions(text, starts[run], ends[run], lexicon)).query("word_at >= 0")
    found = found[_nearest(tokens, found)]
    found["polarity"] = pd.array(POLARITIES, "str").take(np.sign(found.score).astype(int) + 1)
    return found[["cell", "start", "end", "sentiment_word", "polarity", "score"]].reset_index(drop=True)


def _nearest(tokens: Tokens, found: pd.DataFrame) -> pd.Series:
    """Which candidates are nearest to their sentiment word, or in one list with the nearest."""
    unlisted = np.append(0, np.cumsum(~among(tokens, _LISTING)))
    apart = unlisted[found["first"]] > np.roll(unlisted[found["last"]], 1)
    gap = (found.word_at - found["last"]).where(
        found.word_at >= found["last"], found["first"] - found.word_at - 1
    )
    gap = gap.groupby([found.word_at, np.cumsum(apart)]).transform("min")
    return gap == gap.groupby(found.word_at).transform("min")


def ranked_candidates(
    text: Tagged, rules: Sequence[patterns.Rule], reading: patterns.Reading, lexicon: Lexicon
) -> pd.DataFrame:
    """The paper's own last step: every match, with the lexicon `score` of its words and its `place`.

    The strongest candidate of a sentence has place 0. A tie goes to the earlier rule.
    """
    found = patterns.located(text.tokens, patterns.match(text.tokens, text.family, rules, reading))
    first, last = found["first"].to_numpy(), found["last"].to_numpy()
    found = found.assign(
        sentence=text.tokens.sentence[first], score=lexicon.span_scores(text.tokens, first, last)
    )
    found = found.iloc[np.lexsort((found.rule, -found.score.abs(), found.sentence))].reset_index(drop=True)
    return found.assign(place=found.groupby("sentence").cumcount())


def sentiment_words(
    cells: Sequence[str], spans: pd.DataFrame, lexicon: Lexicon | None = None
) -> pd.DataFrame:
    """`sentiment_word score` for each `cell start end` of `spans`, under the same index. See `opinions`."""
    text = Tagged.of(cells)
    found = opinions(text, *patterns.covered(text.tokens, spans), lexicon)
    return found[["sentiment_word", "score"]].set_axis(spans.index)


def opinions(
    text: Tagged, first: np.ndarray, last: np.ndarray, lexicon: Lexicon | None = None
) -> pd.DataFrame:
    """`sentiment_word score word_at` for the targets that run from tokens `first` up to `last`.

    The word is the strongest term in the target's clause and outside the target, or empty. The score is the
    term's, inverted by a shifter or made 0 by a conditional. `word_at` is its first token, or −1.
    """
    tokens, lexicon = text.tokens, bundled() if lexicon is None else lexicon
    start, entry = lexicon.find(tokens)
    end = start + 1 + (lexicon.key[entry] & SECOND > 0)
    grammar = among(tokens, FUNCTION_WORDS)
    strength = np.abs(lexicon.score[entry]) * ~(grammar[start] & grammar[end - 1])
    best = _strongest(first, last, clauses(tokens, text.family), start, end, strength)
    score = np.append(lexicon.score[entry] * valence(tokens)[start], 0)[best] + 0.0  # no negative zero
    word = lexicon.term.take(np.ma.masked_less(np.append(entry, -1)[best], 0)).fill_null("")
    return pd.DataFrame(
        {"sentiment_word": pd.array(word, "str"), "score": score, "word_at": np.append(start, -1)[best]}
    )


@compiled
def _strongest(
    first: np.ndarray,
    last: np.ndarray,
    clause: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    strength: np.ndarray,
) -> np.ndarray:
    """The best term for each target, or −1. The nearer wins a tie."""
    best, clause_of_term = np.full(len(first), -1), clause[start]
    for target in np.flatnonzero(first < last):
        own, record = clause[first[target]], (0.0, 0)
        for term in range(np.searchsorted(clause_of_term, own), np.searchsorted(clause_of_term, own + 1)):
            gap = max(first[target] - end[term], start[term] - last[target])
            if gap >= 0 and (strength[term], -gap) > record:
                best[target], record = term, (strength[term], -gap)
    return best


def is_subjective(tokens: Tokens) -> np.ndarray:
    """Which sentences the bundled linear model keeps."""
    return bundled("subjectivity").sentence_scores(tokens) >= LEAST_SUBJECTIVITY


@cache
def bundled_rules() -> tuple[patterns.Rule, ...]:
    """The 35 rules that we learned from reviews, best first."""
    return tuple(map(patterns.Rule.parse, (FOLDER / "rules.txt").read_text(encoding="utf-8").splitlines()))
