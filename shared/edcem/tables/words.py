"""The words that people type for yes, no, a gap and a total. All are in folded form."""

from collections.abc import Mapping
from types import MappingProxyType

from edcem.tables.names import fold

_YES = "是 有 对 對 真 具备 符合 yes y true t wahr vrai verdadero √ ✓ ✔ ☑"
_NO = "否 无 無 没有 沒有 不是 错 錯 假 不具备 不符合 no n false f falsch faux falso × ✗ ✘ ✕ ☒"
YES_NO: Mapping[str, float] = MappingProxyType(
    dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)
)

_GAPS = (
    "- -- --- ---- / \\ ? ?? . .. ... ...... * na n/a n.a. n.a nan null <na> \\n nr missing notreported notavailable "
    "未报告 未報告 未报道 未報道 不详 不詳 缺失 缺 暂无 暫無 暂缺 无数据 無數據 無資料 无资料 未提供 未提及 未知"
)
GAPS = frozenset(["", *_GAPS.split()])
INAPPLICABLE = frozenset(["不适用", "不適用", "notapplicable", "inapplicable"])


def yes_no(text: str) -> float | None:
    """1 for a word that means yes, 0 for one that means no, otherwise None."""
    return YES_NO.get(fold(text))
