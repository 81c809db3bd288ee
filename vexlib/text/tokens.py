"""Split texts into sentences and tokens, with offsets into the texts as given."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
import pyarrow as pa

from vexlib.text.compiled import compiled
from vexlib.text.markup import FILL, plain

LONGEST_SENTENCE = 150  # tokens; longer runs are cut, which keeps every later step linear
LONGEST_WORD = 200  # characters of a token's form that are kept; its offsets stay whole
CASELESS, LOWER, TITLE, UPPER, MIXED = range(5)

_TITLES = ["mrs", "mr", "ms", "dr", "prof", "st", "vs", "approx", "e.g", "i.e"]  # never end a sentence
_UNITS = "etc ft oz lb lbs min mins hr hrs inc ltd jr sr".split()  # end one only before a capital
_PART = rf"(?:\d(?:[.,:/]\d+)+|[\p{{L}}\p{{N}}\p{{M}}]{FILL}*)+"
_TOKEN = "|".join(
    [
        r"(?i:https?://|www\.)[^\s\p{Cc}]*[^\s\p{Cc}.,!?)]",
        rf"(?i:{'|'.join(map(re.escape, _TITLES + _UNITS))})\.|(?:[A-Za-z]\.){{2,}}",
        r"[:;=]['-]?(?:[)(]+|[DPp/](?-u:\b))|</?3(?-u:\b)",  # emoticons
        rf"{_PART}(?:['-]{FILL}*{_PART})*(?:\.(?:com|org|net)(?-u:\b))?",
        r"[.!?…]+|--+|[^\s\p{Cc}\p{Cf}]\p{M}*",
    ]
)
# A piece is a token with the gap before it, so that the pieces' lengths add up to offsets.
_PIECE = rf"[\s\p{{Cc}}\p{{Cf}}]*(?:{_TOKEN}){FILL}*"
_GAPS = frozenset(["Zs", "Zl", "Zp", "Cc", "Cf"])

_CLITIC = re.compile(r"(?<=.)(?:n't|'(?:s|re|ve|ll|d|m))$")
_NEGATED = "do does did ca wo is was are were could would should has have had ai must need".split()
_RUN_TOGETHER = "i'm i've you're you've you'll they're they've they'll that's there's what's it'll he's she's"
# Contractions by their letters alone, so that a missing or misplaced apostrophe changes nothing.
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "n't") for verb in _NEGATED},
    **{
        word.replace("'", ""): (word.split("'")[0], "'" + word.split("'")[1])
        for word in _RUN_TOGETHER.split()
    },
    "cannot": ("can", "not"),
}


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of texts. Each array but `bounds` has one entry per token."""

    words: list[str]  #: the distinct forms: lower case, with apostrophes restored
    word: np.ndarray  #: index into `words`
    case: np.ndarray  #: how the token was written: CASELESS, LOWER, TITLE, UPPER or MIXED
    text: np.ndarray  #: which text it is in
    start: np.ndarray  #: offset of its first character in that text
    end: np.ndarray
    bounds: np.ndarray  #: sentence i is tokens bounds[i]:bounds[i + 1]

    def __len__(self) -> int:
        return len(self.word)

    @property
    def sentence(self) -> np.ndarray:
        """Which sentence of the batch each token is in."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def sentence_spans(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which text each sentence is in, and its start and end there."""
        first, last = self.bounds[:-1], self.bounds[1:] - 1
        return self.text[first], self.start[first], self.end[last]

    def forms(self) -> list[str]:
        """Each token's form."""
        return [self.words[word] for word in self.word]

    @classmethod
    def given(cls, sentences: Sequence[Sequence[str]]) -> "Tokens":
        """Sentences that are already split, each one a text of its tokens joined by spaces."""
        flat = [token for sentence in sentences for token in sentence]
        words: dict[str, int] = {}
        word = np.array([words.setdefault(token.lower(), len(words)) for token in flat], np.int32)
        text = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
        size = np.array([len(token) for token in flat], np.int64)
        end = _running_total(size + 1, text) - 1
        case = np.array([_case(token) for token in flat], np.int8)
        return cls(list(words), word, case, text, end - size, end, _bounds(_changes(text)))


def tokenize(texts: Sequence[str], *, split_sentences: bool = True) -> Tokens:
    """Tokens and sentences of review text. Without `split_sentences`, each text is one sentence.

    >>> tokenize(["It DOESNT charge.Sad"]).forms()
    ['it', 'does', "n't", 'charge', '.', 'sad']
    """
    # The slow work is done once per distinct stretch, and then once per distinct piece of those.
    stretches, text_edges = _stretches([plain(text) for text in texts])
    found = pl.Series(stretches.dictionary).str.extract_all(_PIECE).to_arrow()
    pieces = found.flatten().dictionary_encode()
    words, slots = _slots(pl.Series(pieces.dictionary))
    stretch, piece = stretches.indices.to_numpy(), pieces.indices.to_numpy()
    slot = (2 * piece[:, None] + np.arange(2, dtype=np.int32)).ravel()  # a contraction fills a second slot
    filled = slots[slot, 0] >= 0
    slot_edges = np.append(0, np.cumsum(filled))[2 * found.offsets.to_numpy()]
    return Tokens(words, *_lay_out(stretch, text_edges, slots[slot[filled]], slot_edges, split_sentences))


def _stretches(texts: list[str]) -> tuple[pa.DictionaryArray, np.ndarray]:
    """The texts cut before each space that follows printable ASCII, and each text's bounds in those.

    A piece always ends at such a place, so the stretches have the same pieces as the whole texts.
    """
    _, offsets, data = pa.array(texts, pa.large_string()).buffers()
    cuts, edges = _cuts(np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int64, len(texts) + 1))
    return pa.LargeStringArray.from_buffers(
        len(cuts) - 1, pa.py_buffer(cuts), data
    ).dictionary_encode(), edges


@compiled
def _cuts(data: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cuts, edges, size = np.empty(len(data) // 2 + len(offsets) + 1, np.int64), np.empty_like(offsets), 0
    for text in range(len(offsets)):
        edges[text], cuts[size] = size, offsets[text]
        size += 1
        for i in range(offsets[text] + 1, offsets[min(text + 1, len(offsets) - 1)]):
            cuts[size] = i
            size += (data[i] == 32) & (data[i - 1] > 32) & (data[i - 1] < 127)
    return cuts[:size], edges


def _slots(pieces: pl.Series) -> tuple[list[str], np.ndarray]:
    """The distinct forms, and two rows for each piece: a form's index or −1, then what `_read` gives."""
    token = pieces.str.strip_prefix(" ")
    form, size = token.str.to_lowercase(), token.str.len_bytes()
    # Most pieces are a plain word, and need none of `_read`'s rules.
    odd = (
        ~token.str.contains("^[A-Za-z][a-z]+$") | (size > LONGEST_WORD) | form.is_in(list(_CONTRACTIONS))
    ).arg_true()
    slots = np.zeros((len(pieces), 2, 6), np.int32)
    slots[:, 0, 1], slots[:, 0, 2], slots[:, 0, 3] = (
        pieces.str.len_bytes() - size,
        size,
        np.where(token == form, LOWER, TITLE),
    )
    readings, at = [_read(piece) for piece in pieces.gather(odd).to_list()], odd.to_numpy()
    slots[at, :, 1:] = np.frombuffer(b"".join([r[1] for r in readings]), np.int32).reshape(-1, 2, 5)
    clitics = [r[0][1] or None for r in readings]
    form.scatter(odd, pl.Series([r[0][0] for r in readings], dtype=pl.String))
    forms = form.append(pl.Series(clitics, dtype=pl.String)).to_arrow().dictionary_encode()
    index = forms.indices.fill_null(-1).to_numpy()
    slots[:, 0, 0], slots[:, 1, 0] = index[: len(pieces)], -1
    slots[at, 1, 0] = index[len(pieces) :]
    return forms.dictionary.to_pylist(), slots.reshape(-1, 6)


@compiled
def _lay_out(
    stretch: np.ndarray, text_edges: np.ndarray, slots: np.ndarray, slot_edges: np.ndarray, split: bool
) -> tuple[np.ndarray, ...]:
    """The arrays of `Tokens`. A bracket or quote that touches a stop stays in its sentence."""
    count = 0
    for each in stretch:
        count += slot_edges[each + 1] - slot_edges[each]
    word, case = np.empty(count, np.int32), np.empty(count, np.int8)
    text, start, end = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    bounds, token = [0], 0
    for cell in range(len(text_edges) - 1):
        offset, before = 0, _WORD
        for each in stretch[text_edges[cell] : text_edges[cell + 1]]:
            for slot in range(slot_edges[each], slot_edges[each + 1]):
                word[token], gap, size, case[token], role, new_line = slots[slot]
                clings = role == _CLOSER and gap == 0
                stopped = not clings and (before == _STOP or (before == _PAUSE and case[token] == TITLE))
                if offset == 0 or (split and (new_line or stopped)) or token - bounds[-1] == LONGEST_SENTENCE:
                    bounds.append(token)
                text[token], start[token], end[token] = cell, offset + gap, offset + gap + size
                offset, before, token = end[token], before if clings else role, token + 1
    return word, case, text, start, end, np.array(bounds[1:] + [count])


_WORD, _STOP, _PAUSE, _CLOSER = range(4)  # a token's role in ending a sentence


@lru_cache(maxsize=1 << 18)
def _read(piece: str) -> tuple[tuple[str, str], bytes]:
    """The forms of a piece's one or two tokens, and for each its gap, size, case, role and line break."""
    gap = next((i for i, char in enumerate(piece) if unicodedata.category(char) not in _GAPS), len(piece) - 1)
    token = piece[gap:]
    written = token.replace(FILL, "")[:LONGEST_WORD] or token
    form, clitic, cut = written.lower(), "", len(token)
    if contraction := _CONTRACTIONS.get(form.replace("'", "")):
        form, clitic = contraction
        cut = len(form)
    elif form[0].isalnum() and (found := _CLITIC.search(form)):
        form, clitic = form[: found.start()], found[0]
        cut = max(1, token.rfind("'") - (clitic == "n't"))
    first = [gap, cut, _case(written[: len(form)]), _role(form), "\n" in piece[:gap]]
    second = [0, len(token) - cut, CASELESS, _WORD, False]
    return (form, clitic), np.array(first + second, np.int32).tobytes()


def _case(token: str) -> int:
    if token in ("I", "i") or token.lower() == token.upper() or token.lower() in ("n't", "'s"):
        return CASELESS
    return LOWER if token.islower() else UPPER if token.isupper() else TITLE if token.istitle() else MIXED


def _role(form: str) -> int:
    if form[0] in ".!?…":
        return _PAUSE if form.startswith(("..", "…")) else _STOP
    if form[-1] == "." and form[:-1] not in _TITLES:
        return _PAUSE
    return _CLOSER if form in ")]\"'”," else _WORD


def _changes(values: np.ndarray) -> np.ndarray:
    return np.diff(values, prepend=-1) != 0


def _running_total(sizes: np.ndarray, text: np.ndarray) -> np.ndarray:
    """A cumulative sum that starts again in each text."""
    total = np.cumsum(sizes, dtype=np.int64)
    return total - np.maximum.accumulate(np.where(_changes(text), total - sizes, 0))


def _bounds(opens: np.ndarray) -> np.ndarray:
    position = np.arange(len(opens))
    within = position - np.maximum.accumulate(np.where(opens, position, 0))
    return np.append(np.flatnonzero(within % LONGEST_SENTENCE == 0), len(opens))
