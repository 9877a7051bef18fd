"""OpenDocument workbooks. calamine gives neither their merged ranges nor how their numbers are shown."""

from functools import partial
from xml.etree.ElementTree import Element

from edcem.tables.formats.number_formats import GENERAL, IN_PERCENT, NumberFormat, from_shown, show_date
from edcem.tables.formats.rich_text import Mark, Run, unmarked
from edcem.tables.formats.sheet_builder import SheetBuilder, Value, count
from edcem.tables.formats.unreadable import PROTECTED, UnreadableError
from edcem.tables.formats.xml_parts import Archive, elements, runs_of, tag_of
from edcem.tables.limits import MOST_COLUMNS, MOST_ODS_BYTES, check_sheet_count
from edcem.tables.sheet import Sheets, UnreadSheet

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACES = {"p": "\n", "s": " ", "tab": " ", "line-break": "\n"}

Marks = dict[str | None, Mark]  # by style


def open_ods(archive: Archive) -> Sheets:
    manifest = "meta-inf/manifest.xml"
    if manifest in archive.parts and b":encryption-data" in archive.open(manifest).read(2**17):
        raise UnreadableError(PROTECTED)
    sheets, marks, hidden_styles = Sheets(), Marks(), set[str | None]()
    builder, column_marks, row = SheetBuilder(), list[Mark](), 0
    builders, shows_formulas = list[SheetBuilder](), True  # a program that cannot compute them cannot either
    content = archive.open("content.xml", MOST_ODS_BYTES)
    for tag, element in elements(content, "style table-column table-row", "table"):
        is_hidden = element.get(_TABLE + "visibility") in ("collapse", "filter")
        if tag == "table-row":
            height = count(element.get(_TABLE + "number-rows-repeated"))
            builder.hidden_rows += [range(row, row + height)] * is_hidden
            shows_formulas &= _add_cells(builder, row, height, element, marks, column_marks)
            row += height
        elif tag == "table-column":
            first, width = len(column_marks), count(element.get(_TABLE + "number-columns-repeated"))
            mark = marks.get(element.get(_TABLE + "default-cell-style-name"), "")
            column_marks += [mark] * min(width, MOST_COLUMNS - first)
            builder.hidden_columns += [range(first, len(column_marks))] * is_hidden
        elif tag == "table":
            builder.name, style = element.get(_TABLE + "name", ""), element.get(_TABLE + "style-name")
            sheets[builder.name] = UnreadSheet(style in hidden_styles, builder.sheet)
            builders.append(builder)
            builder, column_marks, row = SheetBuilder(), [], 0
            check_sheet_count(len(builders))
        else:
            name, settings = element.get(_STYLE + "name"), {k: v for part in element for k, v in part.items()}
            hidden_styles |= {name} if settings.get(_TABLE + "display") == "false" else set()
            marks |= {} if (found := _mark(settings)) is None else {name: found}
    for builder in builders:
        builder.was_computed |= shows_formulas
    return sheets


def _add_cells(
    builder: SheetBuilder, row: int, height: int, cells: Element, marks: Marks, column_marks: list[Mark]
) -> bool:
    """Add a row's cells. Returns whether each of its formulas shows a value."""
    column, enter, shows_formulas = 0, partial(_enter, marks), True
    for cell in cells:
        about = cell.attrib
        width, style = count(about.get(_TABLE + "number-columns-repeated")), about.get(_TABLE + "style-name")
        lines = [runs_of(line, enter) for line in cell if line.tag == _TEXT + "p"]
        runs = [run for line in lines for run in (("\n", None), *line)][1:]
        mark = marks.get(style, "") if style or column >= len(column_marks) else column_marks[column]
        is_formula = _TABLE + "formula" in about
        shows_formulas &= bool(lines) or not is_formula
        builder.add(row, column, *_value(about, runs), mark, is_formula, (height, width))
        spans = about.get(_TABLE + "number-rows-spanned"), about.get(_TABLE + "number-columns-spanned")
        builder.merge(row, column, *map(count, spans))
        column += width
    return shows_formulas


def _enter(marks: Marks, part: Element) -> Run | None:
    if not part.tag.startswith(_TEXT):  # a comment or a drawing
        return None
    spaces = _SPACES.get(tag_of(part), "") * min(count(part.get(_TEXT + "c")), 100)
    return spaces, marks.get(part.get(_TEXT + "style-name"))


def _value(about: dict[str, str], runs: list[Run]) -> tuple[Value, NumberFormat]:
    kind = about.get(_OFFICE + "value-type")
    if about.get(_CALC + "value-type") != "error":
        if kind == "percentage":
            return float(about[_OFFICE + "value"]), IN_PERCENT
        if _OFFICE + "value" in about and kind != "string":
            return from_shown(float(about[_OFFICE + "value"]), unmarked(runs))
        if kind == "boolean":
            return about[_OFFICE + "boolean-value"].upper(), GENERAL
        if kind == "date":
            return show_date(about[_OFFICE + "date-value"]), GENERAL
    return runs or about.get(_OFFICE + "string-value"), GENERAL


def _mark(font: dict[str, str]) -> Mark | None:
    lines = {font.get(f"{_STYLE}text-line-through-{part}") for part in ("style", "type")} - {None}
    position = font.get(_STYLE + "text-position")
    if lines and "none" not in lines:
        return "struck"
    if position and not position.startswith("0%"):
        return "lowered" if position.startswith(("sub", "-")) else "raised"
    return "" if lines or position else None
