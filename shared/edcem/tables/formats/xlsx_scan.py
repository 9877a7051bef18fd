"""The kernel that picks cells out of an xlsx sheet's XML, and strings out of its table of shared strings.

calamine hides number formats and valueless formulas, and a stray cell can abort it; openpyxl is too slow.
"""

import numpy as np

from edcem.arrays import Integers
from edcem.kernels import scanner
from edcem.tables.limits import MOST_CELL_BYTES
from edcem.tables.sheet import EMPTY, LENGTH_BITS, TEXT, Bytes

# What a cell holds. NUMBER and SHARED are still digits; ZERO_FORMULA is a formula whose stored value is 0.
NUMBER, SHARED, STRING, BOOLEAN, NO_VALUE, ZERO_FORMULA = range(6)
# The state that is carried from one piece of XML to the next.
_ROW, _COLUMN, _KIND, _STYLE, _FORMULA, _PHONETIC, _START, USED, ENDED = range(9)
STATE_SIZE = 9
MALFORMED, TOO_LONG = -1, -2


def _word(name: str) -> int:
    """The last seven bytes of a name as one number, which is how the kernel compares names."""
    return int.from_bytes(name.encode()[-7:], "big")


_C, _V, _T, _F, _R, _S, _B, _N = b"cvtfrsbn"
_ROW_TAG, _ITEM, _READING, _MERGE, _REF = map(_word, ["row", "si", "rPh", "mergeCell", "ref"])
_SHEET, _STRINGS = _word("worksheet"), _word("sst")
_AMP, _LT, _GT, _QUOT = map(_word, ["amp", "lt", "gt", "quot"])
_SEVEN_BYTES = (1 << 56) - 1
_OPEN, _CLOSE, _SLASH, _COLON, _QUOTE, _APOSTROPHE, _SPACE, _BANG = b"<>/:\"' !"
_AMPERSAND, _SEMICOLON, _HASH, _X, _UNDERSCORE, _DASH, _ZERO, _NINE = b"&;#x_-09"


@scanner
def scan(xml: Bytes, state: Integers, text: Bytes, found: Integers, merges: Integers) -> tuple[int, int]:
    """Read one piece of XML. Cells' contents are added to `text`, from state[USED] on.

    `found` (5, cells) gets each cell's row, column, place in `text`, kind and style.
    `merges` (ranges, 4) gets merged ranges. Returns how many of each, or MALFORMED or TOO_LONG.
    """
    size, at, count, merged, used = len(xml), 0, 0, 0, state[USED]
    while at < size:
        if xml[at] != _OPEN:
            at += 1
            continue
        at += 1
        if at + 2 < size and xml[at] == _BANG and xml[at + 1] == _DASH:  # a comment
            while at + 2 < size and not (xml[at] == xml[at + 1] == _DASH and xml[at + 2] == _CLOSE):
                at += 1
            continue
        if at == size or xml[at] == _BANG:
            return MALFORMED, 0
        closing = xml[at] == _SLASH
        at += closing
        tag = 0
        while at < size and xml[at] > _SPACE and xml[at] != _CLOSE and xml[at] != _SLASH:
            tag = 0 if xml[at] == _COLON else (tag << 8 | xml[at]) & _SEVEN_BYTES
            at += 1
        if not closing:
            if tag == _ROW_TAG:
                state[_ROW], state[_COLUMN] = state[_ROW] + 1, 0
            elif tag == _C or tag == _ITEM:  # noqa: SIM109
                state[_COLUMN] += 1
                state[_KIND] = NUMBER if tag == _C else STRING
                state[_STYLE], state[_FORMULA], state[_START] = 0, 0, used
            elif tag == _F:
                state[_FORMULA] = 1
            elif tag == _V and state[_FORMULA] and state[_KIND] == STRING:
                state[_FORMULA] = 0  # a formula's text may be empty
        name = 0
        while at < size and xml[at] != _CLOSE:
            mark = xml[at]
            at += 1
            if mark != _QUOTE and mark != _APOSTROPHE:
                if mark > _CLOSE:
                    name = (name << 8 | mark) & _SEVEN_BYTES
                continue
            start, row, column, top, left = at, 0, 0, 0, 0
            while at < size and xml[at] != mark:
                if _ZERO <= xml[at] <= _NINE:
                    row = min(row * 10 + xml[at] - _ZERO, 1 << 30)
                elif xml[at] == _COLON:
                    top, left, row, column = row, column, 0, 0
                elif xml[at] > _CLOSE:
                    column = min(column * 26 + (xml[at] & 31), 1 << 30)
                at += 1
            if name == _R and (tag == _C or tag == _ROW_TAG) and row:  # noqa: SIM109
                state[_ROW], state[_COLUMN] = row, column
            elif name == _S and tag == _C:
                state[_STYLE] = row
            elif name == _T and tag == _C and at > start:
                letter = xml[start] if at == start + 1 else 0
                state[_KIND] = (
                    SHARED
                    if letter == _S
                    else BOOLEAN
                    if letter == _B
                    else NUMBER
                    if letter == _N
                    else STRING
                )
            elif name == _REF and tag == _MERGE and top and merged < len(merges):
                merges[merged, 0], merges[merged, 1] = top - 1, left - 1
                merges[merged, 2], merges[merged, 3] = row - 1, column - 1
                merged += 1
            name = 0
            at += 1
        if at >= size:
            return MALFORMED, 0
        ending = closing or xml[at - 1] == _SLASH
        at += 1
        if tag == _READING:
            state[_PHONETIC] = not ending
        elif (tag == _V or tag == _T) and not ending and not state[_PHONETIC]:  # noqa: SIM109
            while at < size and xml[at] != _OPEN:
                if xml[at] == _AMPERSAND or xml[at] == _UNDERSCORE:
                    at, used = _unescape(xml, at, text, used)
                else:
                    text[used] = xml[at]
                    at, used = at + 1, used + 1
            if used - state[_START] > MOST_CELL_BYTES:
                return TOO_LONG, 0
        elif ending and (tag == _C or tag == _ITEM):  # noqa: SIM109
            start, end, kind = state[_START], used, state[_KIND]
            while start < end and text[start] <= _SPACE:
                start += 1
            while start < end and text[end - 1] <= _SPACE:
                end -= 1
            if state[_FORMULA] and start == end:
                kind = NO_VALUE
            elif state[_FORMULA] and kind == NUMBER and end == start + 1 and text[start] == _ZERO:
                kind = ZERO_FORMULA
            if start < end or kind == NO_VALUE or tag == _ITEM:
                if count == found.shape[1]:
                    return MALFORMED, 0
                found[0, count], found[1, count] = state[_ROW] - 1, state[_COLUMN] - 1
                found[2, count] = TEXT | start << LENGTH_BITS | (end - start) if start < end else EMPTY
                found[3, count], found[4, count] = kind, state[_STYLE]
                count += 1
            state[_START], state[_FORMULA] = used, 0
        elif ending and (tag == _SHEET or tag == _STRINGS):  # noqa: SIM109
            state[ENDED] = 1
    state[USED] = used
    return count, merged


@scanner
def _unescape(xml: Bytes, at: int, text: Bytes, used: int) -> tuple[int, int]:
    """Copy the character at an entity such as &#x662F; or at Excel's own form, _x000D_."""
    entity = xml[at] == _AMPERSAND
    end, name, code = at + 1, 0, 0
    numeric = not entity or (end < len(xml) and xml[end] == _HASH)
    end += entity and numeric
    base = 16 if numeric and end < len(xml) and xml[end] == _X else 10
    end += base == 16
    valid = entity or base == 16
    while valid and end < min(len(xml), at + 10) and xml[end] != (_SEMICOLON if entity else _UNDERSCORE):
        digit = xml[end] - _ZERO if xml[end] <= _NINE else (xml[end] | 32) - 87
        valid = xml[end] != _OPEN and (not numeric or 0 <= digit < base)
        name, code, end = name << 8 | xml[end], code * base + digit, end + 1
    if not valid or end >= min(len(xml), at + 10) or (not entity and end != at + 6):
        text[used] = xml[at]
        return at + 1, used + 1
    if not numeric:
        code = (
            38 if name == _AMP else 60 if name == _LT else 62 if name == _GT else 34 if name == _QUOT else 39
        )
    more = 0 if code < 0x80 else 1 if code < 0x800 else 2 if code < 0x10000 else 3
    text[used] = (0xFF80 >> more | code >> 6 * more) & 0xFF if more else code
    for byte in range(more):
        text[used + more - byte] = 0x80 | (code >> 6 * byte) & 0x3F
    return end + 1, used + more + 1


def drop_finished_text(state: Integers, text: Bytes, room: int) -> Bytes:
    """A buffer for the next piece, which starts with the text of the cell that is still open."""
    unfinished = text[state[_START] : state[USED]]
    state[_START], state[USED] = 0, len(unfinished)
    return np.concatenate([unfinished, np.empty(room, np.uint8)])
