"""A draft scheme from a table. Groups, kinds and labels are proposed; every direction is left to confirm."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from edcem.formatting import points
from edcem.language import NOTHING, Text, listed
from edcem.problems import InputError, Note, Problem
from edcem.schemes.draft import UNCONFIRMED, Draft, Fields, leaves
from edcem.schemes.drafts.column_profiles import EVERY_COLUMN, Profile, profiles_of
from edcem.schemes.drafts.column_roles import ColumnRoles
from edcem.schemes.drafts.item_names import propose_names
from edcem.schemes.drafts.label_order import in_likely_order
from edcem.schemes.drafts.points_tables import holds_points, total_notes
from edcem.schemes.drafts.proposal import Proposal
from edcem.schemes.sheets.notation import amount, split_weight
from edcem.schemes.writing import plain_header
from edcem.tables.cells.units import PERCENT
from edcem.tables.names import fold
from edcem.tables.reading import SheetReading, read_sheet_with_problems
from edcem.tables.request import Header, Layout, Source

_MOST_GRADE = 10
_ERROR_REMARKS = {
    UNCONFIRMED: Text(
        "Say whether ± is an SD, which needs a column of patients, or an SE.",
        "请确认 ± 之后是标准差（须有例数列）还是标准误。",
    ),
    "interval": Text("Intervals are taken as 95%.", "区间按 95% 置信区间处理。"),
    "range": Text("A range counts as its midpoint.", "范围按其中点计。"),
}


def propose(data: Source, layout: Layout, name: str = "") -> Proposal:
    """A draft for the table, with notes that name every column that it leaves out."""
    reading = read_sheet_with_problems(data, EVERY_COLUMN, layout)
    if not reading.table.values.size:
        raise InputError(reading.problems or [Problem("no-rows", Text("The table is empty.", "表格为空。"))])
    columns = ColumnRoles(reading)
    drafter = _Drafter(columns)
    ids, assessor = [one.column for one in columns.names.ids], columns.names.assessor
    head = {
        "name": name,
        "id": ids[0] if len(ids) == 1 and isinstance(ids[0], str) else ids,
        "assessor": assessor and assessor.column,
    }
    criteria = drafter.criteria(columns.indicators, 0)
    described = [
        one.to_dict()
        | {"role": columns.roles.get(one), "error": columns.companions.error_keys(one).get("error")}
        for one in columns.profiles
    ]
    return Proposal(
        {key: value for key, value in head.items() if value} | {"criteria": criteria},
        "data",
        described,
        drafter.remarks,
        list(_notes(reading, columns, drafter.in_points)),
    )


def with_ids(draft: Draft, data: Source, layout: Layout) -> Draft:
    """The draft with the id columns that the table suggests, if it has any."""
    headers = [_as_header(header) for entry in leaves(draft.fields) for header in _read_by(entry)]
    reading = read_sheet_with_problems(data, replace(EVERY_COLUMN, ignored=tuple(headers)), layout)
    within, assessor = (fold(_as_header(draft.fields.get(key, ""))[-1]) for key in ("within", "assessor"))
    profiles = [one for one in profiles_of(reading) if one.key != within]
    ids = propose_names(profiles, next((one for one in profiles if one.key == assessor), None)).ids
    if ids:
        return replace(draft, fields={"id": [plain_header(one.header) for one in ids], **draft.fields})
    # Where items run across, the reader takes their names from the top row, whatever the scheme calls it.
    return replace(draft, fields={"id": "id", **draft.fields}) if reading.sheet.transposed else draft


class _Drafter:
    def __init__(self, columns: ColumnRoles) -> None:
        self.columns, self.marks = columns, columns.full_marks
        self.in_points = bool(self.marks) and all(map(self._holds_points, columns.indicators))
        self.remarks: dict[str, Text] = {}
        self._names: set[tuple[bool, str]] = set()

    def criteria(self, profiles: Sequence[Profile], depth: int) -> list[Fields]:
        """The siblings at this depth of the header that these columns make."""
        families: dict[object, list[Profile]] = {}
        for one in profiles:
            path = self.columns.path(one)
            families.setdefault(path[depth] if len(path) > depth + 1 else one, []).append(one)
        headers = [self.columns.path(first)[depth] for first, *_ in families.values()]
        parts = [found for header in headers if (found := split_weight(header))]
        if len(parts) < len(headers) or not (len(parts) > 1 or self.marks):
            parts = [(header, "1") for header in headers]
        criteria = []
        for (key, members), (name, typed) in zip(families.items(), parts, strict=True):
            first, is_group = members[0], isinstance(key, str)
            shared = not is_group and len(first.name or ()) > 1
            entry: Fields = {
                "name": self._unused_name(name, self.columns.path(first)[:depth], is_group, shared)
            }
            if not self.in_points:
                entry["weight"] = (
                    sum(self.marks.get(one, 0) for one in members) or (amount(typed) or (1, ""))[0]
                )
            entry |= (
                {"criteria": self.criteria(members, depth + 1)}
                if is_group
                else self._indicator(first, entry["name"])
            )
            criteria.append(entry)
        return criteria

    def _unused_name(self, name: str, groups: Header, is_group: bool, shared: bool) -> str:
        if shared or (is_group, name) in self._names:
            name = " - ".join([*groups, name])
        unused, number = name, 1
        while (is_group, unused) in self._names:
            unused = f"{name} #{(number := number + 1)}"
        self._names.add((is_group, unused))
        return unused

    def _indicator(self, profile: Profile, name: str) -> Fields:
        fields: Fields = {} if profile.column == name else {"column": profile.column}
        if self._holds_points(profile):
            fields["out_of"] = self.marks[profile]
        else:
            error = self.columns.companions.error_keys(profile)
            fields |= {"kind": "continuous" if error else _kind(profile), "better": UNCONFIRMED, **error}
            fields |= {"order": in_likely_order(profile.labels)} if profile.type == "label" else {}
            self.remarks[name] = _remark(profile) + _error_remark(error)
        if source := self.columns.sources.get(profile):
            fields["source_column"] = source.column
        return fields

    def _holds_points(self, profile: Profile) -> bool:
        return profile in self.marks and holds_points(profile, self.marks[profile])


def _read_by(source: Any) -> Iterator[Any]:
    if not isinstance(source, dict):
        yield source
    elif isinstance(source.get("of"), list):
        yield from (header for part in source["of"] for header in _read_by(part))
    elif "formula" not in source:
        yield source.get("column", source.get("name", ""))


def _as_header(value: str | list[str]) -> Header:
    return (value,) if isinstance(value, str) else tuple(value)


def _kind(profile: Profile) -> str:
    values = profile.present
    graded = not profile.unit and ((values == values.round()) & (values >= 0) & (values <= _MOST_GRADE)).all()
    return "discrete" if profile.labels or graded else "continuous"


def _remark(profile: Profile) -> Text:
    if profile.type == "label":
        return Text("List the labels best first.", "请将等级从最好排到最差。")
    if profile.type == "yes-no":
        return Text("Yes or no. If yes is better, choose higher.", "“是/否”数据；“是”更好则选“越高越好”。")
    if not len(profile.present):
        return NOTHING
    scale, unit = (100 if profile.unit == PERCENT else 1), (profile.unit or "").strip("()")
    least, most = (f"{scale * value:.6g}" for value in (profile.present.min(), profile.present.max()))
    return Text(
        f"From {least} to {most} {unit}".strip() + ".", f"数据范围 {least} ~ {most} {unit}".strip() + "。"
    )


def _error_remark(keys: Fields) -> Text:
    remark = _ERROR_REMARKS.get(keys.get("error", ""), NOTHING)
    if "n" not in keys:
        return remark
    return remark + Text(
        "Check that the column of sample sizes is its own.", "请核对样本量所在列是否属于该指标。"
    )


def _notes(reading: SheetReading, columns: ColumnRoles, in_points: bool) -> Iterator[Note]:
    ids = columns.names.ids
    names_of_ids = {name for one in ids for name in (one.header[-1], " / ".join(one.header))}
    yield from (note for note in reading.table.notes if note.subject not in names_of_ids)
    yield from columns.notes()
    if in_points:
        marks = points(sum(columns.full_marks[one] for one in columns.indicators))
        text = Text(
            f"The table holds points, so the draft has their full marks: {marks} in all.",
            f"表中数据为得分，已按各项满分生成固定分值方案，满分合计 {marks} 分。",
        )
        yield Note("points", text)
    if in_points and columns.total and ids:
        names = reading.sheet.shown(reading.table.origin.rows, ids[0].place)
        yield from total_notes(columns.total, columns.indicators, names)
    headers = dict(zip(reading.table.origin.columns, reading.table.headers, strict=True))
    drafted = {" / ".join(headers[one.place]) for one in columns.indicators}
    if faulty := dict.fromkeys(one.place.column for one in reading.problems if one.place.column in drafted):
        named = listed(faulty)
        text = Text(
            f"Some cells of {named.en} cannot be read. A check lists them.",
            f"{named.zh}中有些单元格无法读取，检查数据即可逐一列出。",
        )
        yield Note("bad-cells", text)
