"""Which row is the header, and which column is which."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import pandas as pd

from vexlib.errors import InputError
from vexlib.reviews.values import filled, parse_dates, parse_ratings

# For each role, patterns from the surest name to the least sure. They match a name in lower case without
# its punctuation, after an optional prefix such as "review".
NAMES = {
    "text": [
        "(full)?(text|body|content|review)s?",
        "comments?|feedback|message|opinion|tweet|verbatim",
        "desc|description|snippet",
    ],
    "title": ["headline|heading|header|summary|subject", "title"],
    "rating": [
        "(star|overall)?rating(value)?|stars?|overall",
        "ratings|(overall|reviewer)?score|rate|grade|nps",
    ],
    "date": [
        "unixreviewtime|date",
        "(date|time(stamp)?)?(created?|creation|submit(ted)?|submission|published|posted|written|reviewed)"
        "(at|on)?(date)?(and)?(time)?(utc)?",
        "(date)?time(stamp)?|at|dates",
        "(last)?(updated?|modified)(at|on|date)?",
    ],
    "product": [
        "((product|place)(info)?|item|app|business|hotel|restaurant)(name|title)|product|app|item|game",
        "(product(info)?)?(product|item|app|business|hotel|place|clothing|listing)(id|handle|sku)"
        "|(product)?asins?|sku|packagename",
        "parentasin|model|variation|variant",
    ],
    "id": ["(uu)?id"],
}
_PREFIX = "(attributes|data|im)?(customer|user|verified)?(reviews?)?"
_ANY_NAME = re.compile(f"{_PREFIX}({'|'.join(chain(*NAMES.values()))})")
_NOT_THE_REVIEW = re.compile("repl[iy]|response|author|name|url|link|product|count|total|average|avg|helpful")
_HINTS = {"text": "review|comment|feedback", "rating": "rating|star(?!t)", "date": "date|time|reviewed.?in"}
_PRAISE = re.compile("^pros$|like|positive")
_BLAME = re.compile("^cons$|dislike|no?t(you)?like|least|negative")
_NUMERIC = re.compile(r"[-+\d★☆⭐][-+\d★☆⭐.,:/ TZ]*")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower().removesuffix(".label"))


@lru_cache(maxsize=4096)
def _sureness(name: str, role: str) -> int:
    """How surely a name means this role; 0 if it does not. "Review title" is surer than "title"."""
    plain = _plain(name)
    if role == "id" and plain.startswith(("customer", "user")):
        return 0
    for tier, pattern in enumerate(NAMES[role]):
        if re.fullmatch(f"{_PREFIX}({pattern})", plain):
            return 2 * (len(NAMES[role]) - tier) - ("review" not in plain)
    return 0


def names_text(name: str) -> bool:
    return len(name) < 50 and _sureness(name, "text") > 0


def header_scores(rows: Sequence[Sequence[str]], given: Collection[str]) -> list[int]:
    """How many of each row's cells are names that we know or the user gave; 0 if it may well be a review."""
    scores: list[int] = []
    for row in rows:
        cells = [cell.strip() for cell in row]
        known = [c for c in cells if c in given or (len(c) < 50 and _ANY_NAME.fullmatch(_plain(c)))]
        likely = not scores or all(len(cell.split()) <= 2 for cell in cells)
        enough = len(known) > 1 or (likely and any(c in given or names_text(c) for c in known))
        scores.append(len(known) if enough else 0)
    return scores


def find_header(rows: Sequence[Sequence[str]], given: Collection[str]) -> int | None:
    """Which of a table's first rows names its columns, if any does."""
    scores = header_scores(rows, given)
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(widths):
        return None
    best = scores.index(max(scores))
    if scores[best] and (widths[best] > 1 or not any(widths[:best])):
        return best
    first = next(i for i, width in enumerate(widths) if 2 * width > max(widths))
    cells = [cell.strip() for cell in rows[first] if cell.strip()]
    if cells == [str(i) for i in range(len(cells))]:  # as pandas writes unnamed columns
        return first
    if len(cells) == 1 or any(map(_NUMERIC.fullmatch, cells)):
        return None
    numbers_below = any(_NUMERIC.fullmatch(cell) for row in rows[first + 1 :] for cell in row)
    return first if numbers_below or all(len(cell.split()) <= 2 for cell in cells) else None


def choose_columns(
    sample: Mapping[str, pd.Series], given: Mapping[str, str], needs: Collection[str]
) -> dict[str, str]:
    """The column for each role that has one. Doubt is an error only where the role is needed."""
    chosen = {role: _look_up(name, role, sample) for role, name in given.items() if name or role == "text"}
    cells = {name: filled(column) for name, column in sample.items()}
    for role in NAMES:
        if role in given:  # an empty name says that there is no such column
            continue
        free = {name: column for name, column in cells.items() if name not in chosen.values()}
        texts = cells.get(chosen.get("text", ""))
        if role == "title":
            free = {name: column for name, column in free.items() if not _names_product(name, cells, texts)}
        found = _by_name(role, free, texts) or _by_content(role, free, not names_text(chosen.get("text", "")))
        if len(found) == 1:
            chosen[role] = found[0]
        elif found and role in ("text", "title", *needs):
            raise InputError(f"the {role} could be in {_listed(found)}; choose one with --{role}")
        elif role == "text":
            raise InputError(f"no column looks like review text among {_listed(sample)}; name it with --text")
    return {role: chosen[role] for role in NAMES if role in chosen}


def _listed(names: Collection[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:30])


def _look_up(name: str, role: str, columns: Collection[str]) -> str:
    alike = [column for column in columns if column == name] or [
        column for column in columns if _plain(column) == _plain(name)
    ]
    if not alike:
        raise InputError(f"--{role} {name!r} is not a column; the columns are {_listed(columns)}")
    return alike[0]


def _by_name(role: str, cells: dict[str, pd.Series], texts: pd.Series | None) -> list[str]:
    """The columns with the surest name, among those whose content does not deny it."""
    ranks = {}
    for name, column in cells.items():
        if not (sureness := _sureness(name, role)) or _denies(role, name, column, texts):
            continue
        complete = role == "product" and column.notna().mean() > 0.9
        # "published" may hold "true", or "2 months ago".
        readable = role == "date" and _readable(role, column.dropna().head(50), hinted=True)
        ranks[name] = (column.notna().any(), complete or readable, sureness)
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    # A product's name and its code, or a column and its copy, tell the same story.
    same = role == "product" or all(cells[name].equals(cells[best[0]]) for name in best)
    return sorted(best)[:1] if same else best


def _denies(role: str, name: str, column: pd.Series, texts: pd.Series | None) -> bool:
    if column.isna().all():
        return False
    if role == "text":  # such as a count of reviews
        return column.count() > 5 and column.dropna().str.fullmatch(_NUMERIC.pattern).all()
    if role in ("id", "title") and texts is not None:  # one value over many texts belongs to the product
        pairs = pd.DataFrame({"value": column, "text": texts}).dropna().drop_duplicates()
        return pairs["value"].nunique() < least_distinct(role, name) * len(pairs)
    return False


def _names_product(title: str, cells: dict[str, pd.Series], texts: pd.Series | None) -> bool:
    """Whether the different reviews of each product share one title, which is then the product's name."""
    if not _sureness(title, "title"):
        return False
    for name in (name for name in cells if _sureness(name, "product")):
        rows = pd.DataFrame({"product": cells[name], "title": cells[title], "text": texts})
        titles = rows.dropna().drop_duplicates().groupby("product")["title"]
        if (titles.size() - 1).sum() > 5 and titles.nunique().max() == 1:
            return True
    return False


def least_distinct(role: str, name: str) -> float:
    """How many distinct values a column needs, for each distinct text, to be the reviews' `title` or `id`."""
    return 0.05 if role == "title" else 0.5 if "review" in name.lower() else 0.9


def _by_content(role: str, cells: dict[str, pd.Series], strange_header: bool) -> list[str]:
    """The columns of unknown name whose cells suit the role. A familiar header must hint at it too."""
    if role == "text" and len(cells) == 1:
        return [name for name, column in cells.items() if not _denies(role, name, column, None)]
    if role not in _HINTS:
        return []
    unknown = {
        name: column.dropna()
        for name, column in cells.items()
        if column.notna().any()
        and not _NOT_THE_REVIEW.search(_plain(name).replace("productreview", ""))
        and not any(_sureness(name, other) for other in NAMES if (role, other) != ("text", "title"))
    }
    hinted = [name for name in unknown if re.search(_HINTS[role], name.lower())]
    if role == "text":
        words = {name: _words(column) * (2 if name in hinted else 1) for name, column in unknown.items()}
        wordy = [name for name, count in words.items() if 2 * count > max(words.values())]
        blame = [name for name in words if words[name] and _BLAME.search(_plain(name))]
        if any(_PRAISE.search(_plain(name)) and name not in blame for name in wordy):
            return [name for name in words if name in (*wordy, *blame)]  # praise must not win by length alone
        return wordy
    others = [name for name, column in unknown.items() if strange_header and not _counts_rows(column)]
    found = [name for name in hinted or others if _readable(role, unknown[name].head(50), name in hinted)]
    return found if hinted or len(found) == 1 else []


def _words(column: pd.Series) -> int:
    """How much prose a column holds: the gaps between words in its distinct cells."""
    return column.drop_duplicates().str.count(r"\pL[,.!?]?\s+\pL").sum()


def _counts_rows(column: pd.Series) -> bool:
    return len(column) > 2 and pd.to_numeric(column, errors="coerce").diff().iloc[1:].eq(1).all()


def _readable(role: str, column: pd.Series, hinted: bool) -> bool:
    if role == "date":
        plain_numbers = column.str.fullmatch(r"\d{1,9}").all()  # could as well be ids as Excel's days
        return (hinted or not plain_numbers) and parse_dates(column, dayfirst=False).notna().mean() > 0.8
    if not column.str.match(r"[\d★⭐]").all() or column.str.contains(r"\d\D+\d+\D+\d").any():
        return False
    ratings, _ = parse_ratings(column.mask(column.str.contains("/") & (not hinted)))  # "1/2" may be a size
    return ratings.between(1, 10).mean() > 0.8 and (hinted or ratings.max() in (4, 5))
