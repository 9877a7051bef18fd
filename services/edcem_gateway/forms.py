"""The kinds of field that requests are made of, and marshmallow's complaints as problems."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import orjson
from marshmallow import RAISE, Schema, ValidationError, fields, validate
from webargs.fields import DelimitedList
from webargs.flaskparser import FlaskParser

from edcem.files import File
from edcem.language import Text, listed, quoted
from edcem.problems import InputError, Place, Problem
from edcem.tables.names import nearest
from edcem_jobs.blobs import Attachment

_LONGEST_TEXT = 500
_MOST_NAMES = 2000


class Input(fields.Field[Any]):
    """Files, inline JSON that the body's reader has wrapped as a file, or an earlier job's attachments."""

    def __init__(self, wanted: Text, *, most: int = 1, takes_id: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.wanted, self.most, self.takes_id = wanted, most, takes_id

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if isinstance(value, str) and self.takes_id and 0 < len(value) <= _LONGEST_TEXT:
            return value
        if (
            isinstance(value, tuple)
            and 0 < len(value) <= self.most
            and isinstance(value[0], File | Attachment)
        ):
            return value
        raise self.make_error("validator_failed")


class Whole(fields.Integer):
    """From a form's text too, but never by cutting 2.5 to 2."""

    def _deserialize(self, value: Any, *context: Any, **options: Any) -> int:
        if isinstance(value, float) and not value.is_integer():
            raise self.make_error("invalid")
        return super()._deserialize(value, *context, **options)


class Names(fields.List[str]):
    """A list. A form may also repeat the field, or send one name, or the list as JSON text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(text(), validate=validate.Length(max=_MOST_NAMES), **options)

    def _deserialize(self, value: Any, *context: Any, **options: Any) -> Any:
        if isinstance(value, str):
            try:
                value = orjson.loads(value) if value.startswith("[") else [value]
            except orjson.JSONDecodeError:
                value = [value]
        return super()._deserialize(value, *context, **options)


def text(about: str = "", most: int = _LONGEST_TEXT, **options: Any) -> fields.String:
    return fields.String(validate=validate.Length(1, most), metadata=described(about), **options)


def choice(choices: Iterable[str], about: str = "", **options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(tuple(choices)), metadata=described(about), **options)


def whole(least: int, most: int = 2**31 - 1, about: str = "", **options: Any) -> Whole:
    return Whole(validate=validate.Range(least, most), metadata=described(about), **options)


def described(about: str) -> dict[str, str]:
    return {"description": about} if about else {}


def load(form: Schema, values: Mapping[str, Any]) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = form.load(values)
    except ValidationError as error:
        raise _as_input_error(error.messages_dict, form) from None
    return loaded


def unknown_field(name: str, known: Iterable[str], within: str = "") -> Problem:
    message = Text("This request has no such field.", "该请求没有这个字段。")
    if near := nearest(name[:_LONGEST_TEXT], list(known)):
        message += Text(f"Did you mean {quoted(near).en}?", f"是否应为{quoted(near).zh}？")
    return Problem("unknown-field", message, Place(path=within + name[:100]))


def missing_field(name: str, field: fields.Field[Any]) -> Problem:
    wanted = _wanted(field)
    message = Text(f"Required: {wanted.en}.", f"缺少此项，应为{wanted.zh}。")
    return Problem("missing-field", message, Place(path=name))


def bad_field(name: str, message: Text) -> InputError:
    return InputError.of("bad-field", message, Place(path=name))


class QueryParser(FlaskParser):
    def __init__(self) -> None:
        """webargs would pass over an unknown parameter, and `?pruning=none` would give a pruned tree."""
        super().__init__(unknown=RAISE)

    def handle_error(self, error: ValidationError, req: Any, schema: Schema, **_: Any) -> NoReturn:
        raise _as_input_error(error.messages_dict["query"], schema, "?")


def _as_input_error(complaints: Any, form: Schema, within: str = "") -> InputError:
    problems = []
    for name, messages in complaints.items():
        field = form.fields.get(name)
        if field is None:
            problems.append(unknown_field(name, form.fields, within))
        elif messages == [field.error_messages["required"]]:
            problems.append(missing_field(name, field))
        else:
            wanted = _wanted(field)
            problems += bad_field(name, Text(f"Must be {wanted.en}.", f"应为{wanted.zh}。")).problems
    return InputError(sorted(problems, key=lambda problem: problem.place.path or ""))


def _wanted(field: fields.Field[Any]) -> Text:
    if isinstance(field, Input):
        return field.wanted
    rule = next(iter(field.validators), None)
    if isinstance(rule, validate.OneOf):
        return Text(f"one of {listed(rule.choices, 20).en}", f"{listed(rule.choices, 20).zh}之一")
    if isinstance(field, fields.Number):
        en, zh = ("a whole number", "整数") if isinstance(field, Whole) else ("a number", "数")
        if not isinstance(rule, validate.Range):
            return Text(en, zh)
        if rule.max is None:
            return Text(f"{en} from {rule.min:,} up", f"不小于 {rule.min:,} 的{zh}")
        return Text(
            f"{en} from {rule.min:,} to {rule.max:,}", f"介于 {rule.min:,} 与 {rule.max:,} 之间的{zh}"
        )
    if isinstance(field, fields.Boolean):
        return Text("true or false", " true 或 false")
    if isinstance(field, fields.List):
        return (
            _wanted(field.inner) if isinstance(field, DelimitedList) else Text("a list of names", "名称列表")
        )
    most = rule.max if isinstance(rule, validate.Length) else _LONGEST_TEXT
    return Text(f"text of 1 to {most:,} characters", f"长度为 1 至 {most:,} 个字符的文本")
