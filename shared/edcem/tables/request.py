"""What a caller asks of a table: where it is, how it is laid out, and which columns to read as what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from edcem.files import File, FilePath
from edcem.options import Flag, Names, String, Whole, Wholes, option, wrong_value

if TYPE_CHECKING:
    import pandas as pd

# A File or path that ends in .json holds a list of records. A list of tables has one for each assessor.
Source: TypeAlias = "File | FilePath | pd.DataFrame | Sequence[Mapping[str, Any]] | Sequence[Source]"

# A column's name, after the names of the groups above it where it repeats: ("安全性", "得分").
Header = tuple[str, ...]

# How a cell gives its value's error: 53/1643, 1.33 (1.06, 1.67), 12.3±4.1 (sd or se), or 3～4.
ErrorForm = Literal["counts", "interval", "sd", "se", "range"]

HEADER_ROWS = Whole(1, 100)


@dataclass(frozen=True, slots=True)
class Layout:
    """What the user has said about a file. None leaves it to be found."""

    sheet: str | None = option(None, String(), "The sheet that holds the table.", "数据所在的工作表。")
    header_rows: int | None = option(None, HEADER_ROWS, "How many rows the header has.", "表头的行数。")
    transpose: bool | None = option(
        None, Flag(), "Items run across the sheet, and indicators down.", "药品横向排列，指标纵向排列。"
    )
    encoding: str | None = option(
        None, String(), "A CSV file's encoding, such as gbk.", "CSV 文件的编码，如 gbk。"
    )
    edits: Sequence[str] = option(
        (),
        Names(),
        'Corrections to cells, such as "D14=3.5". "D14=" empties the cell.',
        "对单元格的修改，如 D14=3.5；D14= 表示清空。",
    )
    skip_rows: Sequence[int] = option(
        (),
        Wholes(Whole(1)),
        "The numbers of rows to leave out; of columns, if items run across.",
        "要排除的行号；药品横向排列时为列的序号。",
    )

    def __post_init__(self) -> None:
        if self.header_rows is not None and HEADER_ROWS.read(self.header_rows) is None:
            raise wrong_value("header_rows", HEADER_ROWS.wanted, self.header_rows)
        object.__setattr__(self, "skip_rows", tuple(self.skip_rows or ()))
        edits = self.edits or ()
        object.__setattr__(self, "edits", (edits,) if isinstance(edits, str) else tuple(edits))


class LayoutArguments(TypedDict, total=False):
    """Layout's fields as keywords: a function takes `**layout: Unpack[LayoutArguments]`."""

    sheet: str | None
    header_rows: int | None
    transpose: bool | None
    encoding: str | None
    edits: Sequence[str]
    skip_rows: Sequence[int]


FIND_LAYOUT = Layout()


@dataclass(frozen=True, slots=True)
class Field:
    """One wanted column. Two fields may read the same column in different ways.

    number: numbers, or else yes/no words as 1/0; or, where `labels` is given, the number of each label.
    text: labels as they were typed.
    either: as number if the column holds numbers, as text if it holds labels (yes/no words too).
    """

    header: Header
    kind: Literal["number", "text", "either"] = "number"
    labels: tuple[tuple[str, float], ...] | None = None
    unit: str | None = None  # a column that is known to be in another unit is an error
    known: tuple[str, ...] = ()  # text: labels to expect, which are never gaps and keep this spelling
    error: ErrorForm | None = None  # number: cells may also be of this form
    several: float | None = None  # with `labels`: a cell may list several, whose sum is at most this
    optional: bool = False  # a table may lack it, and it is then all gaps


@dataclass(frozen=True, slots=True)
class Request:
    ids: tuple[Header, ...] = ()  # the columns that name an item; its id must be present and unique
    fields: tuple[Field, ...] = ()
    others: bool = False  # also read every other column, as "either"
    ignored: tuple[Header, ...] = ()  # columns that must exist, and that `others` leaves out
    typed: bool | None = False  # also keep the cells as they were typed; None, unless the table is large
    assessor: Header | None = None  # who scored the row; an id then need only be unique together with it
    find_errors: bool = False  # for drafts: "either" may have an ErrorForm, and 0, 1, 2, 3+ is numbers
    for_model: bool = False  # the fields are a saved model's, so no advice is to change the scheme

    @property
    def headers(self) -> tuple[Header, ...]:
        """The columns that must be there."""
        return (*self.ids, *[field.header for field in self.fields if not field.optional], *self.ignored)

    @property
    def optional_headers(self) -> tuple[Header, ...]:
        """The columns that it reads if they are there."""
        fields = [field.header for field in self.fields if field.optional]
        return (*fields, self.assessor) if self.assessor else tuple(fields)
