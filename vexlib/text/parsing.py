"""Penn tags and chunks from the bundled tagger and chunker."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np

from vexlib.models import FOLDER, LoadedOnce
from vexlib.text.labeller import Labeller
from vexlib.text.lemmas import readings
from vexlib.text.tokens import CASELESS, LOWER, TITLE, UPPER, Tokens, tokenize

_TAGS = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB $ , . : `` '' -LRB- -RRB- HYPH NFP ADD"""
TAGS = np.array(_TAGS.split())
PHRASES = np.array(["O", "NP", "VP", "PP", "PRT", "ADJP", "ADVP", "SBAR", "CONJP", "INTJ", "LST", "UCP"])
CHUNKS = np.array(["O", *(f"{place}-{phrase}" for phrase in PHRASES[1:] for place in "BI")])
# What the templates of the two labellers can refer to, in column order.
ATTRIBUTES = ["word", "suffix1", "suffix2", "suffix3", "suffix4", "prefix", "shape", "parts", "case", "tag"]


@dataclass(frozen=True)
class Parsed:
    """Tokens with a tag and a chunk label each. `print` shows the chunks in brackets."""

    tokens: Tokens
    tag: np.ndarray  #: index into `TAGS`
    chunk: np.ndarray  #: index into `CHUNKS`

    @classmethod
    def given(cls, sentences: Sequence[Sequence[tuple[str, ...]]]) -> "Parsed":
        """Sentences of (word, tag, chunk), to try a rule apart from the statistical models."""
        tokens = Tokens.given([[token[0] for token in sentence] for sentence in sentences])
        tags, chunks = ({name: i for i, name in enumerate(names)} for names in (TAGS, CHUNKS))
        flat = [(tags[tag], chunks[chunk]) for sentence in sentences for _, tag, chunk in sentence]
        return cls(tokens, *np.array(flat, np.int8).reshape(-1, 2).T)

    def phrases(self) -> tuple[np.ndarray, np.ndarray]:
        """The chunks' token bounds and their indices in `PHRASES`. A token outside any chunk is an `O` chunk."""
        phrase = (self.chunk + 1) // 2
        opens = (self.chunk % 2 == 1) | (phrase == 0) | (phrase != np.roll(phrase, 1))
        opens[self.tokens.bounds[:-1]] = True
        return np.append(np.flatnonzero(opens), len(opens)), phrase[opens]

    def __str__(self) -> str:
        forms, (bounds, phrase) = self.tokens.forms(), self.phrases()
        words = [" ".join(forms[start:end]) for start, end in zip(bounds, bounds[1:], strict=False)]
        return " ".join(
            f"[{PHRASES[p]} {text}]" if p else text for p, text in zip(phrase, words, strict=True)
        )


def parse(texts: Sequence[str] | Tokens) -> Parsed:
    """Tag and chunk a batch of texts.

    >>> print(parse(["The lights would go out."]))
    [NP the lights] [VP would go] [PRT out] .
    """
    tokens = texts if isinstance(texts, Tokens) else tokenize(texts)
    columns = attributes(tokens)
    tags = labeller("tagger").label(columns, tokens.bounds)
    columns[:, -1] = tags
    return Parsed(tokens, tags, labeller("chunker").label(columns, tokens.bounds))


def tag(tokens: Tokens) -> np.ndarray:
    """Each token's index in `TAGS`."""
    return labeller("tagger").label(attributes(tokens), tokens.bounds)


def chunk(tokens: Tokens, tags: np.ndarray) -> np.ndarray:
    """Each token's index in `CHUNKS`, given its tag."""
    return labeller("chunker").label(attributes(tokens, tags), tokens.bounds)


@LoadedOnce
def labeller(name: str) -> Labeller:
    """The bundled `tagger` or `chunker`."""
    return Labeller.load(FOLDER / f"{name}.npz")


def attributes(tokens: Tokens, tags: np.ndarray | int = 0) -> np.ndarray:
    """A row of `ATTRIBUTES` for each token."""
    of_words = np.frombuffer(b"".join(map(_word_attributes, tokens.words)), np.uint32)
    columns = of_words.reshape(-1, len(ATTRIBUTES)).take(tokens.word, axis=0)
    columns[:, -2], columns[:, -1] = _telling_case(tokens), tags
    return columns


_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d]+")


@lru_cache(maxsize=1 << 18)
def _word_attributes(word: str) -> bytes:
    word = _DIGITS.sub("0", word)
    known = readings(word) or readings(word.rpartition("-")[2])
    parts = " ".join(part + "+" * (not word.endswith(base)) for part, base in known.items())
    values = [word, word[-1:], word[-2:], word[-3:], word[-4:], word[:3], _LETTERS.sub("a", word)[:6], parts]
    return np.array([crc32(value.encode()) for value in values] + [0, 0], np.uint32).tobytes()


def _telling_case(tokens: Tokens) -> np.ndarray:
    """Case, less what the sentence as a whole explains: shouting is ignored, and a headline is marked."""
    case, sentence = tokens.case, tokens.sentence

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(sentence, chosen)[sentence]

    shouted = count((case != UPPER) & (case != CASELESS)) == 0
    headline = count(case == TITLE) > np.maximum(count(case == LOWER), 1)
    return np.where(shouted & (case == UPPER), LOWER, case) + 8 * headline
