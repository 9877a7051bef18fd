"""The one normal form in which headers and labels are compared, and the one way to suggest a name."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# What NFKC leaves apart although a reader sees no difference: dashes, brackets and invisible marks.
_ALIKE = str.maketrans(
    "‐‑‒–—―−【】〔〕‘’“”", "-------[][]''\"\"", "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
)
_LONGEST_COMPARED = 200


def plain(text: str) -> str:
    """The text with full-width and other look-alike forms made ordinary, and its ends trimmed."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_ALIKE)).strip()


@lru_cache(maxsize=16_384)
def fold(text: str) -> str:
    """Equal for two texts that differ only in case, spacing, line breaks or full-width forms."""
    return "".join(plain(text).casefold().split())


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` was most likely meant to be, if any is close."""
    from difflib import get_close_matches

    wanted = fold(name)[:_LONGEST_COMPARED]
    by_fold: dict[str, str] = {}
    for candidate in candidates:
        by_fold.setdefault(fold(candidate)[:_LONGEST_COMPARED], candidate)
    # One wrong character in a two-character Chinese name leaves only half of it.
    close = get_close_matches(wanted, by_fold, n=1, cutoff=0.6 if wanted.isascii() else 0.5)
    if not close and len(wanted) > 1:
        close = sorted((key for key in by_fold if len(key) > 1 and (wanted in key or key in wanted)), key=len)
    return by_fold[close[0]] if close else None
