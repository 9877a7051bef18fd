"""SpreadsheetML: the XML of Excel 2003, which hospital systems export with the name .xls."""

import io
from xml.etree.ElementTree import Element

from edcem.tables.formats.number_formats import GENERAL, NumberFormat, from_pattern, show_date
from edcem.tables.formats.rich_text import SHIFT_MARKS, TAG_MARKS, Mark, unmarked
from edcem.tables.formats.sheet_builder import SheetBuilder, Value, count
from edcem.tables.formats.xml_parts import attributes_of, elements, runs_of, tag_of
from edcem.tables.limits import check_sheet_count
from edcem.tables.sheet import Sheets, UnreadSheet

_NAMED_FORMATS = {"Percent": "0%", "Euro Currency": "€0"} | dict.fromkeys(
    ("General Number", "Currency", "Fixed", "Standard", "Scientific", "Yes/No", "True/False", "On/Off"), "0"
)


def open_spreadsheet_ml(content: bytes) -> Sheets:
    sheets, styles = Sheets(), dict[str | None, tuple[NumberFormat, Mark]]()
    builder, column_styles, row, column, is_hidden = SheetBuilder(), dict[int, str | None](), 0, 0, False
    was_computed = False
    tags = "OfficeDocumentSettings Style Column Row Visible"
    for tag, element in elements(io.BytesIO(content), tags, "Worksheet", "utf-8"):
        about = attributes_of(element)
        first = int(about.get("Index", (row if tag == "Row" else column) + 1)) - 1
        lines = range(first, first + count(about.get("Span"), 0) + 1)
        if tag == "Row":
            builder.hidden_rows += [lines] * (about.get("Hidden") == "1")
            row, column = lines.stop, 0
            for cell in element:
                own = attributes_of(cell)
                column = int(own.get("Index", column + 1)) - 1
                style = own.get("StyleID") or about.get("StyleID") or column_styles.get(column)
                builder.add(
                    row - 1, column, _value(cell), *styles.get(style, (GENERAL, "")), "Formula" in own
                )
                height, width = (count(own.get(way), 0) + 1 for way in ("MergeDown", "MergeAcross"))
                builder.merge(row - 1, column, height, width)
                column += width
        elif tag == "Column":
            builder.hidden_columns += [lines] * (about.get("Hidden") == "1")
            column_styles |= dict.fromkeys(lines[:256], about.get("StyleID"))
            column = lines.stop
        elif tag == "Worksheet":
            builder.name, builder.was_computed = about.get("Name", ""), builder.was_computed or was_computed
            sheets[builder.name] = UnreadSheet(is_hidden, builder.sheet)
            builder, column_styles, row, column, is_hidden = SheetBuilder(), {}, 0, 0, False
            check_sheet_count(len(sheets))
        elif tag == "Style":
            styles[about.get("ID")] = _style(element, styles.get(about.get("Parent"), (GENERAL, ""))[0])
        elif tag == "Visible":
            is_hidden = "Hidden" in (element.text or "")
        else:
            was_computed = True
    return sheets


def _style(style: Element, inherited: NumberFormat) -> tuple[NumberFormat, Mark]:
    parts = {tag_of(part): attributes_of(part) for part in style}
    font, pattern = parts.get("Font", {}), parts.get("NumberFormat", {}).get("Format", "0")
    shift = SHIFT_MARKS.get(font.get("VerticalAlign", "").lower(), "")
    shown_as = from_pattern(_NAMED_FORMATS.get(pattern, pattern)) if "NumberFormat" in parts else inherited
    return shown_as, "struck" if font.get("StrikeThrough") == "1" else shift


def _value(cell: Element) -> Value:
    if (data := next((part for part in cell if tag_of(part) == "Data"), None)) is None:
        return None
    runs = runs_of(data, lambda part: ("", TAG_MARKS.get(tag_of(part).lower())), "" if len(data) else None)
    kind, text = attributes_of(data).get("Type", "Number"), unmarked(runs)
    if kind == "Number":
        try:
            return float(text) if text else None
        except ValueError:
            return text
    if kind == "Boolean":
        return "FALSE" if text == "0" else "TRUE"
    return show_date(text) if kind == "DateTime" else runs
