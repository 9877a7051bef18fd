"""Units, as they are typed beside numbers and in headers."""

import re
from functools import lru_cache

from edcem.tables.names import fold, plain
from edcem.tables.request import Header

PERCENT = "%"  # the cells say 85%, which is 0.85
PERCENT_IN_HEADER = "(%)"  # the header says %, so 85% is 85

# Each group is one unit. Its first spelling is the one that is kept.
_SPELLINGS = """
元 ¥ 块 rmb cny yuan 人民币 | 万元 萬元 | 千元 | 亿元 億元 | 万 萬 | 亿 億 | % percent pct 百分比 | ‰
| $ usd us$ 美元 dollars | € eur 欧元 | £ gbp 英镑 | hk$ hkd 港元 | nt$
| kg 千克 公斤 | g 克 | mg 毫克 | μg ug mcg 微克 | ng | pg | lb lbs | l 升 | dl | ml 毫升 | μl ul | fl
| m 米 | cm 厘米 | mm 毫米 | km | m2 | cm2 | mm3 | mol | mmol | μmol umol | nmol | pmol
| iu | u | miu | meq | mmhg | kpa | kcal | bpm | °c | qaly | ddd
| 年 y yr yrs year years | 岁 歲 周岁 | 月 个月 個月 month months | 周 週 wk week weeks | 天 日 d day days
| h hr hrs hour hours 小时 小時 | min mins minutes 分钟 分鐘 | s sec 秒
| 分 points pts | 次 times | 例 cases | 人 | 人次 | 个 個 | 项 項 | 篇 | 种 種 | 家 | 条 條 | 件 | 部
| 味 | 倍 | 片 | 粒 | 袋 | 盒 | 支 | 瓶 | 丸 | 贴 | 剂 | 疗程 療程
"""
_UNITS = {spelling: group.split()[0] for group in _SPELLINGS.split("|") for spelling in group.split()}
_CURRENCIES = frozenset(["元", "$", "€", "£", "hk$", "nt$"])
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?)?(.*)")
_POWER_OF_TEN = re.compile(r"[×x*]?10\^?\d{1,2}")
# Words after a number that make it a bound or a guess.
_VAGUE = re.compile(
    r"以[上下内內外前后後]|左右|[余餘多半约約至到或起]|^(?:or|to|and|plus|max|min\.|e$)|approx|more|less|over|under"
)
_SECOND_NUMBER = re.compile(r"[-:±]|.*[^mM\d]\d+ ?%?[)\]]?$", re.ASCII)  # but m2 is a unit
_OUT_OF = re.compile(r"[例人]?/(?!10+\D)\d+[例人]")  # 53/1643例 is counts, and 5/100人 a rate
_WORD_UNIT = re.compile(r"/?(?:°?[^\W\d_]){1,12}(?:[/·](?:[^\W\d_]){1,12}){0,3}")
_IN_HEADER = re.compile(
    r"(.+?)\s*(?:[(\[]\s*(?:单位:?)?([^()\[\]]+)[)\]]|[/,\n]([^()\[\],\n]+)|(%))\**", re.DOTALL
)
_JOINER = re.compile(r"_|(?<=[a-z])-(?=[a-z])")
_SAYS_PERCENT = re.compile(r"[\s_-](?:pct|percent|percentage)$", re.IGNORECASE)
_LONGEST = 200


@lru_cache(maxsize=4096)
def known_unit(text: str) -> str | None:
    """The usual spelling of a unit such as ￥, 毫克, (元/日) or mg/100 mL, or None if it is not one."""
    key = fold(text[:_LONGEST]).strip("()[]")
    if key in _UNITS:
        return _UNITS[key]
    first, *rest = key.split("/")
    if not rest or not (first in _UNITS or not first or _POWER_OF_TEN.fullmatch(first)):
        return None
    parts = [_UNITS.get(first, first.replace("^", ""))]
    for part in rest:
        amount, unit = _AMOUNT.findall(part)[0]
        if unit not in _UNITS:
            return None
        parts.append(amount + _UNITS[unit])
    return "/".join(parts)


@lru_cache(maxsize=4096)
def read_affixes(prefix: str, suffix: str) -> tuple[float, str] | None:
    """The sign and unit that the text around a numeral gives it, or None if it is then no single number."""
    if _SECOND_NUMBER.match(suffix):  # a date or an interval, of which a column may have a million
        return None
    before, after = fold(prefix).removeprefix("'"), fold(suffix)
    if _OUT_OF.fullmatch(after):
        return None
    sign = -1.0 if "-" in before else 1.0
    currency = known_unit(symbol) if (symbol := re.sub("^[-+]|[-+]$", "", before, count=1)) else ""
    if symbol and (currency not in _CURRENCIES or "(" in symbol or "[" in symbol):
        return None
    unit = known_unit(after) if after else ""
    if unit is None and _WORD_UNIT.fullmatch(after) and not _VAGUE.search(after):
        unit = after
    if unit is None or after.count("(") != after.count(")"):
        return None
    if unit == PERCENT and after != PERCENT:  # only the sign itself divides by 100
        unit = PERCENT_IN_HEADER
    return sign, unit if unit.startswith(currency or "") else f"{currency}{unit}"


@lru_cache(maxsize=16_384)
def split_unit(name: str) -> tuple[str, str | None]:
    """A header's folded name and its unit: 日均费用（元） is 日均费用 and 元."""
    found = _IN_HEADER.fullmatch(plain(name)) if len(name) <= _LONGEST else None
    unit = known_unit(found[2] or found[3] or found[4]) if found else None
    key = fold(found[1] if found and unit else name)
    return _JOINER.sub("", key).rstrip("*:") or key, unit


@lru_cache(maxsize=16_384)
def header_unit(path: Header) -> str | None:
    """The unit that a column's header names, or else a group above it."""
    unit = known_unit(path[-1]) if len(path) > 1 else None
    for name in reversed(path):
        unit = unit or split_unit(name)[1] or (PERCENT if _SAYS_PERCENT.search(name) else None)
    return unit
