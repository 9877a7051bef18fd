"""The words that people type for yes, no and a gap. All are in folded form."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from edcem.tables.names import fold

_YES = "是 有 对 對 真 具备 具備 符合 yes y true t √ ✓ ✔ ✔️ ☑ ✅"
_NO = "否 无 無 没有 沒有 不是 错 錯 假 不具备 不具備 不符合 no n false f × ✗ ✘ ✕ ✖ ☒ ❌"
YES_NO: Mapping[str, float] = MappingProxyType(
    dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)
)

_GAP_MARKS = "- -- --- ---- / \\ ? ?? . .. ... ...... na n/a n.a nan null <na> \\n"
_GAP_WORDS = (
    "notreported notavailable 未报告 未報告 未报道 未報道 不详 不詳 缺失 无数据 無數據 无资料 無資料 未提供"
)
GAPS = frozenset(["", *_GAP_MARKS.split(), *_GAP_WORDS.split()])
# These could be labels, but cannot be numbers.
_NO_NUMBER = "* nr missing unknown nodata 未知 缺 暂无 暫無 暂缺 未提及 未测 未查"
GAPS_AMONG_NUMBERS = GAPS | frozenset(_NO_NUMBER.split())
INAPPLICABLE = frozenset(["不适用", "不適用", "notapplicable", "inapplicable"])

# What heads a list of indicators: in a scheme, or in the corner of a table whose items run across.
_INDICATORS = "指标 一级指标 二级指标 三级指标 指标名称 评价指标 维度 indicator indicators level1"
INDICATOR_HEADINGS = frozenset(_INDICATORS.split())

# What a spreadsheet shows for a formula that failed, or a column that is too narrow.
FAILED_FORMULA = re.compile(r"#(?:[A-Z_/0]+[!?]|N/A|GETTING_DATA|##+)|Err:\d{3}")
INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞|[\d.]+e\+?\d+)")


def word(text: str) -> str:
    """A label folded, and without a full stop after it."""
    key = fold(text)
    return key[:-1] if key[-1:] in (".", "。") and key[-2:-1].isalpha() else key


def is_gap(text: str) -> bool:
    """Whether the text would be a gap among numbers."""
    return fold(text) in GAPS_AMONG_NUMBERS


def yes_no(text: str) -> float | None:
    """1 for a word that means yes, 0 for one that means no, otherwise None."""
    return YES_NO.get(word(text))
