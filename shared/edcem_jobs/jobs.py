"""A job's record, which is the truth about it: reading, listing, cancelling and deleting."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, Self

import orjson

from edcem_jobs.blobs import Attachment, decode_attachments
from edcem_jobs.failures import FILE_LOST
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Page, Record, Store, in_groups

STATUSES = ("queued", "running", "succeeded", "failed", "cancelled")
UNFINISHED = STATUSES[:2]
INPUT_ROLES = ("data", "scheme", "model", "experts")  # the files that users send


@dataclass(frozen=True)
class Job:
    id: str
    institution: str
    type: str
    name: str | None
    status: str
    stage: str
    stages: list[str]
    inputs: tuple[Attachment, ...]
    outputs: tuple[Attachment, ...]
    sealed: bool  # it uses a model whose numbers it may not show
    model: str | None
    batch: str | None
    study: str | None
    project: str | None
    run: int | None  # its number in that project
    run_name: str | None
    final: bool
    origin: str | None  # the job whose result it reports on or explains
    holder: str | None  # of the key that sent it
    created: float
    started: float | None
    ended: float | None
    expires: float | None
    version: int  # of the defaults under which it is read: 1 if 0.1.0 stored it
    long_options: tuple[Attachment, ...]  # each is an option's value as JSON, under the option's name
    record: Record = field(repr=False)
    read: Callable[[str], bytes] = field(repr=False, compare=False)

    @classmethod
    def of(cls, record: Record, read: Callable[[str], bytes]) -> Self:
        started, ended, expires = (record.get(name) for name in ("started", "ended", "expires"))
        return cls(
            id=record["id"],
            institution=record["institution"],
            type=record["type"],
            name=record.get("name"),
            status=record["status"],
            stage=record["stage"],
            stages=record["stages"].split(),
            inputs=decode_attachments(record["inputs"]),
            outputs=decode_attachments(record.get("outputs")),
            sealed="sealed" in record or "pooled" in record,
            model=record.get("model"),
            batch=record.get("batch"),
            study=record.get("study"),
            project=record.get("project"),
            run=int(record["run"]) if "run" in record else None,
            run_name=record.get("run_name") or None,
            final="final" in record,
            origin=record.get("origin"),
            holder=record.get("holder"),
            created=float(record["created"]),
            started=float(started) if started else None,
            ended=float(ended) if ended else None,
            expires=float(expires) if expires else None,
            version=int(record.get("version", 1)),
            long_options=decode_attachments(record.get("long_options")),
            record=record,
            read=read,
        )

    @cached_property
    def options(self) -> dict[str, Any]:
        long = {option.name: orjson.loads(self.read(option.blob)) for option in self.long_options}
        return {**orjson.loads(self.record["options"]), **long}

    @property
    def error(self) -> dict[str, Any] | None:
        """A long one is the failed job's only output, and the record holds only its code."""
        text: str | bytes = self.record.get("error", "null")
        if self.status == "failed" and self.outputs:
            try:
                text = self.read(self.outputs[0].blob)
            except RefusedError:  # one job's lost file must not break every list that shows it
                text = FILE_LOST
        error: dict[str, Any] | None = orjson.loads(text)
        return error

    @property
    def described_bytes(self) -> int:
        """The size of its options and its error."""
        blobs = (*self.long_options, *(self.outputs if self.status == "failed" else ()))
        inline = len(self.record["options"]) + len(self.record.get("error", ""))
        return inline + sum(each.size for each in blobs)

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def own_inputs(self) -> list[Attachment]:
        """The inputs that its institution may see: not a sealed model, nor anything of a study's pool."""
        if self.study and self.type != "contribution":
            return []
        own = (each for each in self.inputs if each.owner == self.institution and each.role in INPUT_ROLES)
        return [each for each in own if not (self.sealed and each.role == "model")]

    @property
    def withheld(self) -> bool:
        """Whether 0.1.0 made it from a study's pool or model, with cells that were not to be shared."""
        if "pooled" in self.record:
            return self.type != "check"
        return bool(self.study) and self.type != "contribution" and "sharing" not in self.options

    @property
    def has_result(self) -> bool:
        """Whether there is one to show. A document that is withheld can be redacted, but a report cannot."""
        return self.status == "succeeded" and not (self.withheld and self.outputs[0].name)

    @property
    def result(self) -> Attachment | None:
        """A file under its name, or a packed document under no name, if it may be shown as it is stored."""
        return self.outputs[0] if self.status == "succeeded" and not self.withheld else None


def read_job(store: Store, institution: str, job_id: str) -> Job:
    job = next(read_jobs(store, [job_id]))
    if job is None or job.institution != institution:
        raise RefusedError("not-found")
    return job


def read_jobs(store: Store, ids: Sequence[str]) -> Iterator[Job | None]:
    """The jobs in the order of `ids`, with None for one that is gone."""
    pooled_models = cache(partial(_pooled_models, store))
    for group in in_groups(ids):
        for record in store.records(f"job:{job_id}" for job_id in group):
            # 0.1.0 wrote no version, and did not seal the jobs in which a study's owner used its model.
            if record and not record.keys() & {"version", "study"}:
                inputs = {each.blob for each in decode_attachments(record["inputs"])}
                if inputs & pooled_models(record["institution"]):
                    record["pooled"] = "1"
            yield Job.of(record, store.read) if record else None


def _pooled_models(store: Store, institution: str) -> set[str]:
    """The blobs of the models of the institution's studies that 0.1.0 stored."""
    studies = store.records(f"study:{study_id}" for study_id in store.members(f"studies:{institution}"))
    outputs = (decode_attachments(study.get("outputs")) for study in studies if "sharing" not in study)
    return {each.blob for made in outputs for each in made if each.role == "model"}


def list_jobs(
    store: Store,
    institution: str,
    wanted: Callable[[Job], bool],
    limit: int,
    cursor: int | None,
    *,
    batch: str | None = None,
    project: str | None = None,
) -> Page[Job]:
    """A page of jobs: newest first, or a batch's in their order. The batch "none" is the single jobs."""

    def load(ids: Sequence[str]) -> list[Job | None]:
        jobs = read_jobs(store, ids)
        return [job if job and job.institution == institution and wanted(job) else None for job in jobs]

    in_batch = batch not in (None, "none")
    index = f"members:{batch}" if in_batch else f"{'singles' if batch else 'jobs'}:{institution}"
    if project not in (None, "none") and not in_batch:
        index = f"project-jobs:{project}"
    return store.page(
        index, load, limit, cursor, newest_first=not in_batch, size_of=lambda job: job.described_bytes
    )


def stop_jobs(store: Store, institution: str, ids: Sequence[str], *, remove: bool = False) -> None:
    """Cancel those that are unfinished. With `remove`, delete them all, with their inputs and results."""
    for group in in_groups(ids):
        store.run("stop", institution=institution, ids=group, remove=remove)
