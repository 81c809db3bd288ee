"""One spelling for each stretched word, slang word and emoticon. No token splits, so no offset moves."""

import re
from dataclasses import replace
from itertools import product
from string import ascii_lowercase

import numpy as np
import polars as pl

from vexlib.text.lemmas import readings
from vexlib.text.tokens import Tokens

SMILE, FROWN = ":)", ":("
# An acronym becomes the one word that carries its sentiment.
_SPELLINGS = {
    "not": "n't", "can": "ca", "will": "wo", "you": "u", "your": "ur", "please": "pls plz", "people": "ppl",
    "thanks": "thx thanx thnx tnx", "because": "cuz coz bcoz bcuz", "though": "tho", "through": "thru",
    "very": "vry", "really": "rly", "so": "soo", "okay": "ok", "favorite": "fav fave favourite",
    "great": "gr8 grt", "good": "gud", "nice": "noice", "love": "luv ily ilu", "best": "ytb",
    "friends": "bf4l bff", "awesome": "awsome awsm osm", "amazing": "amazeballs", "fabulous": "fab",
    "delicious": "delish", "hate": "h8", "sucks": "sux suxx", "awful": "wtf fml fubar", "mediocre": "meh",
    SMILE: "lol lmao rofl haha hahaha hehe yay <3 😀 😃 😄 😁 😊 🙂 ☺ 😍 🥰 😘 👍 👌 👏 💯 ❤ ♥ 💕 💖",
    FROWN: "smh ugh argh </3 🙁 ☹ 😞 😔 😟 😕 😒 😢 😭 😠 😡 🤬 😤 😩 😫 🤮 👎 💩 💔",
}  # fmt: skip
SLANG = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FACE = re.compile(r"[:;=]['-]?(?:(?P<smile>\)+|[dp])|\(+|/)")
_STRETCH = re.compile(r"([a-z])\1\1+")
_MAY_CHANGE = "|".join(["^[:;=]", "\ufe0f", *(3 * letter for letter in ascii_lowercase)])
_UNLISTED = {"no", "yes", "you", "oh", "wow", "the", "and", "but", "why", "me"}  # the lemma table lacks them


def normalise(tokens: Tokens) -> Tokens:
    """The same tokens, each with its `normal_form`."""
    words, index = normal_forms(pl.Series(tokens.words, dtype=pl.String))
    return replace(tokens, words=words, word=index[tokens.word])


def normal_forms(words: pl.Series) -> tuple[list[str], np.ndarray]:
    """The distinct normal forms of some words, and each word's index in them."""
    odd = (words.str.contains(_MAY_CHANGE) | words.is_in(list(SLANG))).arg_true()
    changed = pl.Series(map(normal_form, words.gather(odd)), dtype=pl.String)
    forms = words.clone().scatter(odd, changed).to_arrow().dictionary_encode()
    return forms.dictionary.to_pylist(), forms.indices.to_numpy()


def normal_form(word: str) -> str:
    """The usual spelling of a lower-case token.

    >>> [normal_form(word) for word in ["gooood", "sooooo", "gr8", "=)", "👎", "aaa"]]
    ['good', 'so', 'great', ':)', ':(', 'aaa']
    """
    if face := _FACE.fullmatch(word):
        return SMILE if face["smile"] else FROWN
    if _STRETCH.search(word) and len(set(word)) > 1:
        word = _unstretched(word)
    return SLANG.get(word.rstrip("\ufe0f"), word)  # U+FE0F only asks for an emoji in colour


def _unstretched(word: str) -> str:
    """Cut each run of a letter to two, or else to one, if that makes a word; otherwise to three."""
    parts = _STRETCH.split(word)  # plain text, a stretched letter, plain text, ...
    if len(parts) <= 7:
        for lengths in product(*([2, 1] if i % 2 else [1] for i in range(len(parts)))):
            short = "".join(part * length for part, length in zip(parts, lengths, strict=True))
            if short in SLANG or short in _UNLISTED or readings(short):
                return short
    return _STRETCH.sub(r"\1\1\1", word)


def is_word(tokens: Tokens) -> np.ndarray:
    """Which of some normalised tokens are words, numbers or emoticons, and so not punctuation."""
    words = pl.Series(tokens.words, dtype=pl.String)
    return words.str.contains(r"^(?:[\p{L}\p{N}]|:[()])").to_numpy()[tokens.word]


def among(tokens: Tokens, words: frozenset[str]) -> np.ndarray:
    """Which tokens are one of `words`."""
    return np.fromiter(map(words.__contains__, tokens.words), bool, len(tokens.words))[tokens.word]
