"""What the server says about jobs, batches, models, studies and projects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from edcem.client.connection import ServerError, input_error
from edcem.documents.document import Document
from edcem.files import File
from edcem.language import Text
from edcem.problems import InputError, Note

JobType = Literal[
    "evaluation",
    "tree",
    "prediction",
    "comparison",
    "check",
    "draft",
    "analysis",
    "weights",
    "report",
    "validation",
    "changes",
]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ENDINGS = ("succeeded", "failed", "cancelled")


@dataclass(frozen=True)
class _Record:
    id: str
    name: str | None = None
    created: str | None = None  # ISO 8601

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> Self:
        """Keys that a newer server adds are passed over."""
        return cls(**{known.name: entry[known.name] for known in fields(cls) if known.name in entry})


@dataclass(frozen=True)
class Job(_Record):
    status: Status = "queued"
    type: str | None = None
    stage: str | None = None
    batch: str | None = None
    model: str | None = None  # the id of the model that it trained or used
    error: Mapping[str, Any] | None = None
    project: str | None = None
    run: int | None = None  # its number in that project

    @property
    def has_ended(self) -> bool:
        return self.status in ENDINGS

    def failure(self) -> InputError | ServerError | None:
        if self.error:
            text = Text(self.error["message"], self.error["message_zh"])
            if self.error["code"] == "invalid-input":
                return input_error(self.error, text)
            return ServerError(text, self.error["code"])
        if self.status == "cancelled":
            return ServerError(Text("The job was cancelled.", "任务已取消。"), "cancelled")
        return None


@dataclass(frozen=True)
class Batch(_Record):
    status: Status = "queued"
    total: int = 0
    counts: Mapping[Status, int] = field(default_factory=dict)
    jobs: Sequence[Job] = ()  # in the order sent; only a submission's answer lists them

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> Self:
        return super().from_dict({**entry, "jobs": [Job.from_dict(job) for job in entry.get("jobs", ())]})

    @property
    def has_ended(self) -> bool:
        return self.status in ENDINGS

    @property
    def ended_jobs(self) -> int:
        return sum(count for status, count in self.counts.items() if status in ENDINGS)


@dataclass(frozen=True)
class Outcome:
    """One job of a batch, with its result, or else the reason in `job.failure()`."""

    job: Job
    result: Document | File | None


@dataclass(frozen=True)
class StoredModel(_Record):
    kind: str | None = None
    owner: str | None = None
    published: bool = False
    disclosed: bool = False


@dataclass(frozen=True)
class Contribution:
    institution: str
    name: str
    rows: int | None
    notes: Sequence[Note]


@dataclass(frozen=True)
class Study(_Record):
    status: str = "open"
    owner: str | None = None
    invited: Sequence[str] = ()
    sharing: str = "ranks"
    terms: Text | None = None  # what a contributor gives away
    contributors: Sequence[str] = ()  # only the owner is told of institutions other than itself
    contributions: Sequence[Contribution] = ()
    revision: int | None = None  # for the owner: counts changes of who is in
    obstacle: Text | None = None  # for the owner: why it cannot close yet
    model: str | None = None

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> Self:
        texts = {key: Text(entry[key], entry[f"{key}_zh"]) for key in ("terms", "obstacle") if entry.get(key)}
        contributions = [
            Contribution(one["institution"], one["name"], one["rows"], [*map(Note.from_dict, one["notes"])])
            for one in entry["contributions"]
        ]
        pool = {"contributions": contributions, "contributors": [one.institution for one in contributions]}
        return super().from_dict({**entry, **texts, **pool})


@dataclass(frozen=True)
class Project(_Record):
    notes: str = ""
    updated: str | None = None
    runs: int = 0
    final_runs: int = 0
    jobs: int = 0  # its runs too
    draft: Mapping[str, Any] | None = None  # its revision, and when and by whom it was saved


@dataclass(frozen=True)
class Run(_Record):
    """`id` is that of its job."""

    number: int = 0
    type: str | None = None
    status: Status = "queued"
    table: str | None = None
    model: str | None = None
    holder: str | None = None
    final: bool = False
    history: Sequence[Mapping[str, Any]] = ()
    previous: int | None = None
    changed: Sequence[str] = ()  # since the run `previous`

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> Self:
        return super().from_dict({**entry, "id": entry["job"]})
