"""The names that give away a total, a note or a category."""

import re
from collections.abc import Iterator
from functools import lru_cache

from edcem.tables.names import fold, plain

# These match folded text.
_AFTER = r"(?:\(.*\)|[±/].{1,8}|\.)?[:*]*"
TOTAL = re.compile(
    r"(?:.{0,20}(?:[合小总總累][计計]|[汇匯彙][总總])(?:total|[\d一二三四五)\]])?|共[计計]|[总總][和数數]|"
    rf"(?:grand|sub-?)?totals?){_AFTER}"
)
# What is said of a column: in a table whose items run across, these stand beside the items.
ABOUT_COLUMNS = re.compile(
    r"(?:.{0,8}(?:平均.{0,3}|均[值数數]|[权權]重(?:[系係][数數]|值)?|方向|[总總得满滿]分|排名|(?:[参參]考|理想|目[标標]|基[准準]|[阈閾])值)|"
    r"中位[数數]|[标標][准準]差|方差|[变變][异異][系係][数數]|最[大小高低优優差][值分]|[正负負]?理想解|"
    r"(?:[pftz]|[χx]2)值|χ2|p-?value|x̄|(?:[满滿])?分值|[标標][准準]分|[赋賦]分|[极極]差|"
    r"[单單]位|名次|[序编編][号號]|"
    r"[备備][注註]|[说說]明|(?:[数數][据據]|[资資]料)?[来來]源|[制製填]表人|[审審]核人|(?:data)?source|remarks|"
    r"(?:average|mean|total|max(?:imum)?|full)(?:score|value|mark)s?|"
    r"rank|average|mean|median|standarddeviation|std\.?dev|"
    rf"maximum|minimum|weights?|units?|direction){_AFTER}"
)
# These could be an item's code, or a dose.
ABBREVIATION = re.compile(rf"(?:sum|avg|sd|std|max|min|overall|最[大小高低]){_AFTER}")

# These match plain text.
ORDINAL = "[一二三四五六七八九十]+"
NOTE = re.compile(
    r"```|[#*※†]\D|(?:[注註]|备注|備註|说明|說明|notes?|sources?|remarks?)(?:\d?[:.、\s]|$)"
    r"|\d\d?[.、)]\s*[^\W\d].{5}|[^\W\d][^:]{0,20}:(?!\d)|.{8,}[。.]$",
    re.IGNORECASE,
)
_SECTION = rf"{ORDINAL}(?:[、.]|$)|\({ORDINAL}\)|[-.]{{3,}}$"
CATEGORY = re.compile(rf"{_SECTION}|.{{1,20}}[类類](?:药物?|药品)?$")
# "Total parenteral nutrition" is a medicine and "Total oral" is not, which only their numbers can show.
MAYBE_SUMMARY = re.compile(
    r"\btotal\b|^(?:all|mean|average|sum)(?: |$)|^(?:全部|所有|[总總整][体體])", re.IGNORECASE
)

_HINT = re.compile(
    "[计計总總均位差值重向分名号號注註明源:：最异異想χ…—全所整\u0304一二三四五六七八九十]"
)  # one set of characters, which is searched for several times as fast as alternatives
_HINT_WORDS = ("表人", "核人", "otal", "OTAL")
_LATIN_HINT = re.compile(
    r"\0(?=[#*`.-]|[A-Za-z]\D)(?:[#*`]|[.-]{3}|(?i:s(?:u[bm]|d|t[ad]|ou)|gra|a(?:v|ll)|m(?:e[ad]|ax|in)"
    r"|ful|wei|uni|d(?:ir|ata)|ove|not|rem|rank|p[- ]?val))"
)


def hints(names: str) -> Iterator[int]:
    """In a column's names, each after a NUL, a place within each of the few that are worth a closer look."""
    yield from (match.start() + 1 for match in _LATIN_HINT.finditer(names))
    if not names.isascii() or ":" in names:
        yield from (match.start() for match in _HINT.finditer(names))
    for word in _HINT_WORDS:
        yield from (match.start() for match in re.finditer(word, names)) if word in names else ()


@lru_cache(maxsize=1024)
def is_telling(name: str) -> bool:
    summary = any(words.fullmatch(fold(name)) for words in (TOTAL, ABOUT_COLUMNS, ABBREVIATION))
    text = plain(name)
    return summary or bool(NOTE.match(text) or re.match(_SECTION, text) or MAYBE_SUMMARY.search(text))
