"""Split texts into sentences and tokens, with offsets into the texts as given."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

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
    found = pl.Series([plain(text) for text in texts], dtype=pl.String).str.extract_all(_PIECE).to_arrow()
    pieces = found.flatten().dictionary_encode()
    piece = pieces.indices.to_numpy()
    text = np.repeat(np.arange(len(texts)), found.value_lengths().to_numpy())

    # The slow work is done once per distinct piece. A contraction fills a second slot.
    readings = [_read(piece) for piece in pieces.dictionary.to_pylist()]
    words: dict[str, int] = {}
    slot_word = [words.setdefault(form, len(words)) if form else -1 for r in readings for form in r[0]]
    slots = np.frombuffer(b"".join([r[1] for r in readings]), np.int32).reshape(-1, 5)
    slot_ids = np.array(slot_word, np.int32)
    count = 1 + (slot_ids[1::2] >= 0)[piece]
    slot, text = np.repeat(2 * piece, count), np.repeat(text, count)
    slot[np.cumsum(count)[count == 2] - 1] += 1

    gap, size, case, role, new_line = slots[slot].T
    end = _running_total(gap + size, text)
    opens = _changes(text)
    if split_sentences:
        opens |= new_line.astype(bool) | _after_stop(role, case, touches=(gap == 0) & ~opens)
    return Tokens(list(words), slot_ids[slot], case.astype(np.int8), text, end - size, end, _bounds(opens))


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


def _after_stop(role: np.ndarray, case: np.ndarray, touches: np.ndarray) -> np.ndarray:
    """Which tokens open a sentence. A bracket or quote that touches the stop stays with it."""
    clings = (role == _CLOSER) & touches
    last = np.maximum.accumulate(np.where(clings, 0, np.arange(len(role))))
    before = np.roll(role[last], 1)
    return ~clings & ((before == _STOP) | ((before == _PAUSE) & (case == TITLE)))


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
