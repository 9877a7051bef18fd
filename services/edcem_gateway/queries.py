"""The query parameters that several routes take."""

from marshmallow import Schema

from edcem.language import LANGUAGES
from edcem.options import Number
from edcem_gateway.forms import choice, field_of, whole
from edcem_gateway.waiting import LONGEST_WAIT


class WaitQuery(Schema):
    wait = field_of(
        Number(0, 10**9),
        f"Hold the call until the end, for this many seconds, and at most {LONGEST_WAIT}.",
        load_default=0,
    )


class PageQuery(Schema):
    limit = whole(1, 1000, load_default=50)
    cursor = whole(0, 2**53, "The `next` of the page before.", load_default=None)


class FormatQuery(Schema):
    format = choice(("json", "csv", "packed"), "`packed` is for edcem.Client.", load_default="json")
    lang = choice(
        LANGUAGES, "Makes a CSV for people: in rank order, with headers in this language.", load_default=None
    )


class ResultQuery(FormatQuery):
    offset = whole(0, about="The first row of the result's table to send, from 0.", load_default=0)
    limit = whole(0, about="How many rows to send. All, if left out.", load_default=None)


class InputQuery(Schema):
    position = whole(0, about="Among the inputs in this role, from 0.", load_default=0)
