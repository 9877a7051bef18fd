"""Projects: a committee's jobs, kept for good under one name, with the draft of its next run."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import orjson

from edcem_jobs.blobs import Attachment, NewBlobs, decode_attachments, encode_attachments
from edcem_jobs.jobs import INPUT_ROLES, Job, read_jobs
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import MOST_PER_CALL, PREFIX, Page, Record, Store, in_groups, new_id

RUN_TYPES = ("evaluation", "analysis", "tree", "comparison", "prediction", "validation")
DRAFT_ROLES = (*INPUT_ROLES, "state")
LONGEST_NAME, LONGEST_NOTES = 200, 5000
_LARGEST_STATE = 4 * 2**20


@dataclass(frozen=True, slots=True)
class StoredDraft:
    revision: int  # 0 until it is first saved
    saved: float | None
    holder: str | None
    files: tuple[Attachment, ...]  # the one in the role "state" is a JSON object


@dataclass(frozen=True, slots=True)
class StoredProject:
    id: str
    institution: str
    name: str
    notes: str
    created: float
    updated: float
    draft: StoredDraft
    last_run: int  # the highest number given so far
    jobs: int
    runs: int
    final_runs: int

    @classmethod
    def of(cls, record: Record, jobs: int, runs: int, final_runs: int) -> Self:
        draft = StoredDraft(
            int(record.get("revision", 0)),
            float(record["saved"]) if "saved" in record else None,
            record.get("saved_by"),
            decode_attachments(record.get("draft")),
        )
        return cls(
            id=record["id"],
            institution=record["institution"],
            name=record["name"],
            notes=record.get("notes", ""),
            created=float(record["created"]),
            updated=float(record["updated"]),
            draft=draft,
            last_run=int(record.get("last_run", 0)),
            jobs=jobs,
            runs=runs,
            final_runs=final_runs,
        )


def create_project(
    store: Store,
    institution: str,
    fields: Mapping[str, str | float],
    idempotency_key: str | None = None,
    history: Sequence[Mapping[str, Any]] = (),
) -> tuple[str, bool]:
    """A project's id, and whether it is new: a request sent again under its key makes no second."""
    project_id = _digest([institution, idempotency_key]) if idempotency_key else new_id()
    request = {"fields": fields, "history": history, "fingerprint": _digest(fields)}
    answer = store.run("change_project", action="create", id=project_id, institution=institution, **request)
    return project_id, not answer["existed"]


def read_project(store: Store, institution: str, project_id: str) -> StoredProject:
    """The institution's project of this id. Raises RefusedError if it has none."""
    project = _read_projects(store, [project_id])[0]
    if project is None or project.institution != institution:
        raise RefusedError("not-found")
    return project


def list_projects(store: Store, institution: str, limit: int, cursor: int | None) -> Page[StoredProject]:
    """A page of projects, the last changed first."""
    return store.page(f"projects:{institution}", lambda ids: _read_projects(store, ids), limit, cursor)


def describe_project(store: Store, project: StoredProject, fields: Mapping[str, str]) -> None:
    """Change its `name` or `notes`."""
    if fields:
        change_project(store, project, "describe", fields=fields)


def delete_project(store: Store, project: StoredProject, *, despite_finals: bool = False) -> None:
    """Delete it with its draft and jobs. Its models stay. Refused while one of its runs is final."""
    request = {"most_jobs": MOST_PER_CALL, "despite_finals": despite_finals}
    while change_project(store, project, "delete", **request)["exists"]:
        pass


def save_draft(
    store: Store, project: StoredProject, files: Sequence[Attachment], blobs: NewBlobs, holder: str | None
) -> StoredDraft:
    """The draft, once `files` are all of it. Refused if it has been saved since `project` was read."""
    answer = store.save(
        "change_project",
        blobs,
        action="save_draft",
        id=project.id,
        institution=project.institution,
        revision=project.draft.revision,
        files=encode_attachments(files),
        blobs=list({file.blob for file in files}),
        holder=holder,
    )
    return StoredDraft(project.draft.revision + 1, answer["now"], holder, tuple(files))


def is_state(content: bytes) -> bool:
    """Whether this can be a draft's state: a JSON object that is not too large."""
    try:
        return len(content) <= _LARGEST_STATE and isinstance(orjson.loads(content), dict)
    except orjson.JSONDecodeError:
        return False


def move_in(store: Store, project: StoredProject, job_ids: Sequence[str], *, whole_batch: bool) -> None:
    """Put jobs that are in no project into this one, where runs get the next numbers."""
    for group in in_groups(job_ids):
        jobs = filter(None, read_jobs(store, group))
        entries = [{"id": job.id, "is_run": job.type in RUN_TYPES} for job in jobs]
        change_project(store, project, "move_in", jobs=entries, whole_batch=whole_batch)


def project_jobs(store: Store, project: StoredProject) -> list[Job]:
    """All its jobs, oldest first."""
    return list(filter(None, read_jobs(store, store.members(f"project-jobs:{project.id}"))))


def read_history(store: Store, project_id: str) -> list[dict[str, Any]]:
    """Each time that a run was made final or that was undone: `run`, `act`, `holder` and `at`."""
    return [orjson.loads(line) for line in store.redis.lrange(f"{PREFIX}history:{project_id}", 0, -1)]


def change_project(store: Store, project: StoredProject, action: str, **request: Any) -> Any:
    """The answer of one action of change_project.lua."""
    return store.run(
        "change_project", action=action, id=project.id, institution=project.institution, **request
    )


def _read_projects(store: Store, ids: Sequence[str]) -> list[StoredProject | None]:
    pipeline = store.redis.pipeline(transaction=False)
    for id in ids:
        pipeline.zcard(f"{PREFIX}project-jobs:{id}").zcard(f"{PREFIX}runs:{id}").scard(f"{PREFIX}finals:{id}")
    counts = pipeline.execute()
    return [
        StoredProject.of(record, *counts[3 * at : 3 * at + 3]) if record else None
        for at, record in enumerate(store.records(f"project:{id}" for id in ids))
    ]


def _digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
