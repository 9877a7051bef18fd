"""Accepting jobs: their records and inputs are stored in one write, within the institution's limits."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from edcem_jobs.blobs import Attachment, NewBlobs, decode_attachments, encode_attachments
from edcem_jobs.store import Store, new_id

# A job adds its table as arrays, a model and a result.
_GROWTH_PER_BYTE, _GROWTH_PER_JOB = 4, 32_000
# A longer option, as JSON, is a blob: it is stored once however many jobs share it, and leaves Redis.
_LONGEST_IN_RECORD = 200


@dataclass(frozen=True, slots=True)
class Order:
    """One job to be run."""

    type: str
    stages: Sequence[str]
    inputs: Sequence[Attachment]
    options: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None
    model: str | None = None  # the id of the stored model among the inputs
    sealed: bool = False
    slow: bool = False  # at its last stage, however small its input
    study: str | None = None  # the closed study whose tables are among the inputs
    version: int = 2  # of the defaults under which it is read: 1 for what follows from a job of 0.1.0
    fields: Mapping[str, str | int] = field(default_factory=dict)  # more for its record, such as `kept`
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Submission:
    institution: str
    orders: Sequence[Order]
    blobs: NewBlobs
    idempotency_key: str | None = None
    context: Any = None  # whatever else makes this request differ from another, as JSON values
    batch: bool = False
    batch_name: str | None = None
    study: str | None = None
    closes_revision: int | None = None  # close the study, if its contributions are still at this revision


class Recorder:
    """Makes jobs' records. Options that are the same object in several orders are encoded once."""

    def __init__(self, institution: str, blobs: NewBlobs, *, whole_options: bool = False) -> None:
        self._institution, self._blobs, self._whole_options = institution, blobs, whole_options
        self._seen: dict[tuple[str, int], tuple[Any, Attachment | None]] = {}
        self.needed: set[str] = set()  # the blobs that the records refer to

    def record(self, order: Order) -> dict[str, Any]:
        """What Lua's `create_job` takes, but for the institution."""
        long = {name: blob for name, value in order.options.items() if (blob := self._if_long(name, value))}
        short = {name: value for name, value in order.options.items() if name not in long}
        self.needed.update(each.blob for each in (*order.inputs, *long.values()))
        size = sum(each.size for each in order.inputs if each.role not in ("scheme", "model"))
        return _present(
            **order.fields,
            id=order.id,
            version=order.version,
            type=order.type,
            name=order.name,
            stage=order.stages[0],
            stages=" ".join(order.stages),
            options=orjson.dumps(short).decode(),
            long_options=encode_attachments(long.values()) if long else None,
            inputs=encode_attachments(order.inputs),
            model=order.model,
            study=order.study,
            sealed=1 if order.sealed else None,
            slow=order.stages[-1] if order.slow else None,
            size=size,
            reserved=_GROWTH_PER_BYTE * size + _GROWTH_PER_JOB,
        )

    def _if_long(self, name: str, value: Any) -> Attachment | None:
        if (name, id(value)) not in self._seen:
            text = orjson.dumps(value)
            is_long = len(text) > _LONGEST_IN_RECORD and not self._whole_options
            blob = self._blobs.attach(self._institution, "option", name, text) if is_long else None
            self._seen[name, id(value)] = value, blob  # the value is kept, so that no other gets its id
        return self._seen[name, id(value)][1]


def submit(store: Store, submission: Submission) -> str:
    """The id of the job or batch: the earlier one, if this request was made before under the same key."""
    # A study copies a contribution's options from its record.
    recorder = Recorder(
        submission.institution, submission.blobs, whole_options=submission.orders[0].type == "contribution"
    )
    jobs = [recorder.record(order) for order in submission.orders]
    request: dict[str, Any] = {
        "institution": submission.institution,
        "jobs": jobs,
        "blobs": list(recorder.needed),
        "most_queued": store.settings.max_queued,
        "ticket": _ticket(submission, jobs),
    }
    if submission.batch:
        request["batch"] = _present(id=new_id(), name=submission.batch_name)
    if submission.study:
        request["study"] = _present(id=submission.study, revision=submission.closes_revision)
    return str(store.save("submit", submission.blobs, **request)["id"])


def _ticket(submission: Submission, jobs: Sequence[Mapping[str, Any]]) -> dict[str, str] | None:
    if submission.idempotency_key is None:
        return None
    # What was asked for, rather than the body's bytes: a form sent twice differs in its boundaries.
    orders = [
        (order.type, order.name, orjson.loads(job["options"]), [*order.inputs, *_long_options(job)])
        for order, job in zip(submission.orders, jobs, strict=True)
    ]
    asked = [orders, submission.batch, submission.batch_name, submission.study, submission.context]
    asked += sorted({order.fields["project"] for order in submission.orders if "project" in order.fields})
    key = hashlib.sha256(submission.idempotency_key.encode()).hexdigest()
    return {
        "key": f"ticket:{key}:{submission.institution}",
        "fingerprint": hashlib.sha256(orjson.dumps(asked, option=orjson.OPT_SORT_KEYS)).hexdigest(),
    }


def _long_options(job: Mapping[str, Any]) -> list[Attachment]:
    return sorted(decode_attachments(job.get("long_options")), key=lambda option: option.name)


def _present(**values: Any) -> dict[str, Any]:
    """The values that are not None, since in Lua JSON's null counts as true."""
    return {name: value for name, value in values.items() if value is not None}
