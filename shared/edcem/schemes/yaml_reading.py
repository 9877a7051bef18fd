"""YAML as schemes need it: every scalar stays text, so `no` is a label, and size is checked as it is read."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from edcem.files import File
from edcem.language import Text, quoted
from edcem.problems import InputError, Place
from edcem.schemes.entries import nearest_path
from edcem.tables.formats.encoding import decode
from edcem.tables.limits import MOST_NESTING, too_large

MOST_VALUES = 300_000  # with every alias written out
MOST_CHARACTERS = 10_000_000
# Aliases may add this many values, or this many times those that are typed, whichever is more.
MOST_ALIASED, MOST_GROWTH = 10_000, 20

_FENCE = re.compile(r"\s*(?:```|~~~)")
_ODD_SPACE = r"[\u00a0\u2000-\u200b\u202f\u205f\u3000\ufeff]"
_ODD_SPACE_IN_SYNTAX = re.compile(rf"(?:^[ -]*|:)({_ODD_SPACE})")
_WIDE_COLON = re.compile(r"[ -]*[a-z_]+：")
_SPACES = {"\u00a0": Text("a no-break space", "不换行空格"), "\u3000": Text("a full-width space", "全角空格")}


def read_yaml(file: File) -> tuple[Any, Mapping[str, int]]:
    """The value, and the line of each path in it."""
    name, content = quoted(file.name), decode(file)
    try:
        reader = _EventReader(yaml.parse(content, yaml.CBaseLoader), name)
        found = [reader.value(event, "", 0) for event in reader.events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        _refuse_pasted_marks(content, name)
        mark = getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", None) or "it is not text"
        text = Text(
            f"{name.en} is not valid YAML: {reason}. Indent with spaces, and put a space after each colon.",
            f"{name.zh}不是有效的 YAML（{reason}）。请用空格缩进，使用半角冒号并在其后加一个空格。",
        )
        raise InputError.of("bad-yaml", text, Place(row=mark.line + 1 if mark else None)) from None
    if reader.has_odd_key or not all(isinstance(document, dict) for document in found):
        _refuse_pasted_marks(content, name)
    found = [document for document in found if document]
    if len(found) > 1:
        raise InputError.of(
            "bad-yaml", Text(f"{name.en} holds more than one scheme.", f"{name.zh}含有多个评价方案。")
        )
    return found[0] if found else None, reader.lines


def _refuse_pasted_marks(content: str, name: Text) -> None:
    """Names what came along with text that was copied from a page or a chat, and is hard to see."""
    for row, line in enumerate(content.splitlines(), 1):
        if fault := _pasted_mark(line, name):
            raise InputError.of("bad-yaml", fault, Place(row=row))


def _pasted_mark(line: str, name: Text) -> Text | None:
    if _FENCE.match(line):
        return Text(
            f"{name.en} has a code fence (```), which is not YAML. Delete that line, "
            "and the one that closes it.",
            f"{name.zh}含有代码块标记（```），它不是 YAML 的内容。请删除首尾两处标记所在的行。",
        )
    if _WIDE_COLON.match(line):
        return Text(
            f"{name.en} has a full-width colon (：) after a key. Type an ordinary one, and then a space.",
            f"{name.zh}的键名之后使用了全角冒号（：）。请改用半角冒号，并在其后加一个空格。",
        )
    if found := _ODD_SPACE_IN_SYNTAX.search(line.partition("#")[0]):
        kind = _SPACES.get(found[1], Text("a special space", "特殊空格"))
        code = f"U+{ord(found[1]):04X}"
        return Text(
            f"{name.en} has {kind.en} ({code}) where YAML needs an ordinary one. Replace them all.",
            f"{name.zh}在应为普通空格之处使用了{kind.zh}（{code}）。请将其全部替换为普通的半角空格。",
        )
    return None


def line_of(path: str | None, lines: Mapping[str, int]) -> int | None:
    """The line of the path or, where that key is missing, of what should hold it."""
    found = nearest_path(path or "", lines)
    return lines[found] if found else None


class _EventReader:
    def __init__(self, events: Iterator[Any], name: Text) -> None:
        self.events, self.name = events, name
        self.lines: dict[str, int] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.characters = self.aliased = 0
        self.has_odd_key = False

    def value(self, event: Any, path: str, depth: int) -> Any:
        if depth > MOST_NESTING:
            raise too_large(self.name, MOST_NESTING, Text("levels of nesting", "层嵌套"))
        self.lines.setdefault(path, event.start_mark.line + 1)
        value: Any
        mark = event.start_mark
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise yaml.MarkedYAMLError(None, None, "an alias has no anchor before it", mark)
            value, values, characters = self.anchors[event.anchor]
            self.aliased += values
            self._count(values, characters)
            return value
        values, characters = self.values, self.characters
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(part, f"{path}[{at}]", depth + 1) for at, part in enumerate(self._parts())]
        else:
            value = self._mapping(path, depth + 1)
        self._count(1, len(value) if isinstance(value, str) else 0)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - values, self.characters - characters
        return value

    def _mapping(self, path: str, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self._parts():
            key, member = self.value(event, path, depth), next(self.events)
            if isinstance(key, str) and re.search(_ODD_SPACE, key):
                self.has_odd_key, key = True, key.strip()
            if not isinstance(key, str) or key in own:
                reason = (
                    f"the key {quoted(key).en} is given twice"
                    if isinstance(key, str)
                    else "a key is not text"
                )
                raise yaml.MarkedYAMLError(None, None, reason, event.start_mark)
            value = self.value(member, f"{path}.{key[:100]}" if path else key[:100], depth)
            own[key] = None if value in ("", "~", "null") and not getattr(member, "style", None) else value
        merged = own.get("<<")
        bases = merged if isinstance(merged, list) else [merged]
        if all(isinstance(base, dict) for base in bases):
            del own["<<"]
            return {key: value for fields in (*reversed(bases), own) for key, value in fields.items()}
        return own

    def _parts(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _count(self, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.aliased > (most := max(MOST_ALIASED, MOST_GROWTH * (self.values - self.aliased))):
            raise too_large(self.name, most, Text("values that aliases repeat", "个由别名重复的值"))
        if self.values > MOST_VALUES:
            raise too_large(
                self.name, MOST_VALUES, Text("values, with aliases written out", "个值（含别名展开）")
            )
        if self.characters > MOST_CHARACTERS:
            raise too_large(
                self.name,
                MOST_CHARACTERS,
                Text("characters, with aliases written out", "个字符（含别名展开）"),
            )
