"""Take a scraper's HTML out of a cell without moving any character."""

import html
import re
from functools import lru_cache

FILL = "\ufeff"  # pads what a replacement made shorter; tokenisers pass over it

_BLOCKS = "br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote"
_INLINE = "a|b|i|u|em|strong|span|font|img|input|sup|sub"
# Only known tags, so that "<3" and "<sigh>" stay the reviewer's words.
_MARKUP = re.compile(
    rf"</?(?:(?P<block>{_BLOCKS})|{_INLINE})(?:\s+[\w-]{{1,40}}=[^<>]{{0,500}}|\s{{0,5}}/?)>"
    r"|&(?:amp;){0,3}(?P<entity>#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});",
    re.IGNORECASE,
)
_APOSTROPHES = "’‘`´"
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # no tokeniser takes a lone surrogate


def plain(cell: str) -> str:
    """The cell with tags blanked, entities decoded and apostrophes straightened, at the same length."""
    if cell.isascii() and "<" not in cell and "&" not in cell and "`" not in cell:  # most cells
        return cell
    text = _unmarked(cell if cell.isascii() else _HALF_CHARACTER.sub("\ufffd", cell))
    for apostrophe in _APOSTROPHES:
        text = text.replace(apostrophe, "'")
    return text


def readable(quote: str) -> str:
    """A stretch of a cell as its writer saw it. Text without markup is returned as it is.

    >>> readable("It&#39;s <b>loud</b> &amp; slow")
    "It's loud & slow"
    """
    text = _unmarked(quote)
    return quote if text == quote else " ".join(text.replace(FILL, "").split())


def _unmarked(text: str) -> str:
    return _MARKUP.sub(_replacement, text) if "&" in text or "<" in text else text


def _replacement(markup: re.Match[str]) -> str:
    if markup["entity"]:
        return (_character(markup["entity"]) or markup[0]).ljust(len(markup[0]), FILL)
    return ("\n" if markup["block"] else " ").ljust(len(markup[0]))


@lru_cache(maxsize=1024)
def _character(entity: str) -> str:
    decoded = html.unescape(f"&{entity};")
    return decoded if len(decoded) == 1 else ""
