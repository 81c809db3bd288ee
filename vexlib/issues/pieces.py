"""Cut texts into the windows of word pieces that the encoder reads."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers.implementations import BertWordPieceTokenizer

from vexlib.models import FOLDER, LoadedOnce
from vexlib.text.markup import FILL, plain

WINDOW = 126  # word pieces; a longer text is cut between sentences
_UNFINISHED_LINE = re.compile(r"(?<=\w)([^\S\n]{0,3})\n")
_TAIL = re.compile(f"[{FILL}\u0300-\u036f]+")  # the rest of an entity, or accents: word pieces drop both


class Window(NamedTuple):
    """A stretch of one text. The arrays have one entry per word piece."""

    cell: int
    ids: np.ndarray
    start: np.ndarray
    end: np.ndarray
    opens_word: np.ndarray

    def framed(self) -> np.ndarray:
        """The ids between [CLS] and [SEP], as the network takes them."""
        return np.concatenate([[101], self.ids, [102]])


@LoadedOnce
def tokenizer() -> BertWordPieceTokenizer:
    return BertWordPieceTokenizer(str(FOLDER / "vocabulary.txt"))


def windows(cells: Sequence[str]) -> Iterator[Window]:
    """Every piece of every cell, in order."""
    stops = tokenizer().encode(". ! ?", add_special_tokens=False).ids
    for cell, text in enumerate(cells):
        if not text:
            continue
        # Word pieces drop line breaks, which often stand for a full stop.
        text = plain(text)
        pieces = tokenizer().encode(_UNFINISHED_LINE.sub(r"\1.", text), add_special_tokens=False)
        ids, offsets = np.array(pieces.ids, np.int64), _quotable(text, pieces.offsets)
        opens_word = np.diff(np.array(pieces.word_ids), prepend=-1) != 0
        first = 0
        while first < len(ids):
            last = first + _window_size(ids[first:], opens_word[first:], stops)
            start, end = offsets[first:last].T
            yield Window(cell, ids[first:last], start, end, opens_word[first:last])
            first = last


def _quotable(text: str, offsets: list[tuple[int, int]]) -> np.ndarray:
    """Offsets that never cut an entity or a tag. A full stop that stands for a line break takes no room."""
    tails = dict(tail.span() for tail in _TAIL.finditer(text))
    if tails or "\n" in text:
        for i, (start, end) in enumerate(offsets):
            offsets[i] = (offsets[i - 1][1],) * 2 if text[start] == "\n" else (start, tails.get(end, end))
    return np.array(offsets, np.int64).reshape(-1, 2)


def _window_size(ids: np.ndarray, opens_word: np.ndarray, stops: list[int]) -> int:
    """Up to the last full stop that fits; failing that, the last whole word."""
    if len(ids) <= WINDOW:
        return len(ids)
    is_stop = np.isin(ids[: WINDOW + 1], stops)
    for cuts in (np.flatnonzero(is_stop[:-1] & ~is_stop[1:]), np.flatnonzero(opens_word[1 : WINDOW + 1])):
        if len(cuts) and cuts[-1] >= WINDOW // 4:
            return int(cuts[-1]) + 1
    return WINDOW
