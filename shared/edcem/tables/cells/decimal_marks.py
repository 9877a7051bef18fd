"""Whether a comma marks decimals or thousands: settled by the column, then the file, or refused."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from edcem.language import Text, quoted
from edcem.tables.cells.columns import CountedColumn, count_columns
from edcem.tables.cells.kinds import BY_COMMA, BY_POINT
from edcem.tables.cells.parse_number import COMMA, COMMA_OR_GROUP, POINT, POINT_OR_GROUP, STORED, WHOLE, WORDS

_CHINESE = re.compile("[\u4e00-\u9fff]")


def _styles(column: CountedColumn) -> Counter[int]:
    styles: Counter[int] = Counter()
    for kind in column.kinds:
        styles[kind.style] += kind.cells * (kind.style != WORDS)
    return styles


class DecimalMarks:
    """What the columns of one file show, taken together."""

    def __init__(self, columns: Sequence[CountedColumn]) -> None:
        self._columns = columns
        self._may_be_in_doubt = any(one.body.sheet.separator == ";" for one in columns[:1]) or any(
            kind.style in (COMMA, COMMA_OR_GROUP) for one in columns if not one.is_plain for kind in one.kinds
        )
        if self._may_be_in_doubt:
            count_columns([column for column in columns if not column.has_styles], BY_POINT)

    @cached_property
    def _seen(self) -> set[int]:
        return {style for column in self._columns for style in (POINT, COMMA) if _styles(column)[style]}

    @property
    def has_decimal_commas(self) -> bool:
        return self._seen == {COMMA}

    @cached_property
    def _points_expected(self) -> bool:
        """Where commas part the cells or the language is Chinese, decimals are marked by points."""
        headers = "".join(name for column in self._columns for name in column.field.header)
        return self._columns[0].body.sheet.separator == "," or bool(_CHINESE.search(headers))

    def settle(self, column: CountedColumn) -> None:
        """Count the column again if its mark is a comma, and refuse the cells that stay in doubt."""
        if not self._may_be_in_doubt:
            return
        styles = _styles(column)
        if not (styles[POINT_OR_GROUP] or styles[COMMA] or styles[COMMA_OR_GROUP]):
            return
        commas = styles[COMMA] + styles[COMMA_OR_GROUP]
        doubted: tuple[int, ...] = ()
        if styles[POINT]:
            doubted = (COMMA,)
        elif styles[COMMA]:
            # Against the rest of the file, a stray "1,5" is more likely a slip or a list than a decimal.
            unsure = column.field.kind == "either"
            stray = POINT in self._seen and (unsure or 2 * commas <= styles.total())
            if stray or (unsure and self._points_expected and _like_choices(column)):
                doubted = (COMMA, COMMA_OR_GROUP)
            elif styles[COMMA_OR_GROUP] or styles[POINT_OR_GROUP]:
                count_columns([column], BY_COMMA)
        elif styles[COMMA_OR_GROUP] and styles[POINT_OR_GROUP] and not self._seen:
            doubted = () if self._points_expected else (COMMA_OR_GROUP,)
        elif self.has_decimal_commas and not (styles[STORED] and self._points_expected):
            count_columns([column], BY_COMMA)
        elif COMMA in self._seen:
            doubted = (COMMA_OR_GROUP, POINT_OR_GROUP)
        elif not self._seen and not self._points_expected:
            european = column.body.sheet.separator == ";" and styles[WHOLE]
            doubted = (COMMA_OR_GROUP, POINT_OR_GROUP) if european else (COMMA_OR_GROUP,)
            if not european and _holds_hundreds(column):
                doubted = ()
        if any(styles[style] for style in doubted):
            column.refuse(column.holding(kind for kind in column.kinds if kind.style in doubted), _in_doubt)


def _like_choices(column: CountedColumn) -> bool:
    """1,2 and 2,4 could list the boxes that were ticked; 3,0 and 5,1 could not."""
    numbers = column.values[column.holding(kind for kind in column.kinds if kind.style == COMMA)]
    return bool(((numbers >= 1) & ((numbers % 1 * 10).round() > numbers // 1)).all())


def _holds_hundreds(column: CountedColumn) -> bool:
    """Beside whole numbers such as 345, 1,643 is a count too."""
    numbers = column.values[column.holding(kind for kind in column.kinds if kind.is_bare)]
    return bool(len(numbers) and numbers.max() >= 100 and (numbers == numbers.round()).all())


def _in_doubt(cell: str) -> tuple[str, Text]:
    shown = quoted(cell)
    return "ambiguous-number", Text(
        f"In {shown.en} it is not clear whether the comma or point marks decimals or thousands. "
        "Write every number with a decimal point and no thousands separator, such as 1643 or 1.5.",
        f"无法确定{shown.zh}中的逗号或点是小数点还是千位分隔符。"
        "请统一用“.”作小数点，并去掉千位分隔符，如 1643、1.5。",
    )
