"""Jobs that were sent together. A batch lasts as long as one of its jobs does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from edcem_jobs.jobs import STATUSES, UNFINISHED
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import PREFIX, Page, Record, Store


@dataclass(frozen=True, slots=True)
class Batch:
    id: str
    name: str | None
    created: float
    counts: dict[str, int]
    project: str | None

    @classmethod
    def of(cls, record: Record) -> Self:
        counts = {status: int(record.get(status, 0)) for status in STATUSES}
        return cls(record["id"], record.get("name"), float(record["created"]), counts, record.get("project"))

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def unfinished(self) -> bool:
        return any(self.counts[status] for status in UNFINISHED)

    @property
    def status(self) -> str:
        """It has succeeded only if every job has."""
        if self.unfinished:
            return "queued" if self.counts["queued"] == self.total else "running"
        return next((status for status in ("cancelled", "failed") if self.counts[status]), "succeeded")


@dataclass(frozen=True, slots=True)
class BatchPart:
    """Some consecutive jobs of a batch."""

    ended: list[str]  # up to the first that has not, so that going on from `cursor` misses none
    before: int  # how many of the batch's jobs come before them
    cursor: int | None  # None if no job follows `ended`
    unfinished: list[str]


def read_batch(store: Store, institution: str, batch_id: str) -> Batch:
    record = store.record(f"batch:{batch_id}")
    if record.get("institution") != institution:
        raise RefusedError("not-found")
    return Batch.of(record)


def job_ids(store: Store, batch: Batch) -> list[str]:
    return store.members(f"members:{batch.id}")


def read_part(store: Store, batch: Batch, cursor: int, limit: int) -> BatchPart:
    """The `limit` jobs that follow `cursor`."""
    key, pipeline = f"{PREFIX}members:{batch.id}", store.redis.pipeline()
    pipeline.zrange(key, f"({cursor}", "+inf", byscore=True, offset=0, num=limit + 1, withscores=True)
    members, before = pipeline.zcount(key, "-inf", cursor).execute()
    ids = [job_id.decode() for job_id, _ in members[:limit]]
    for job_id in ids:
        pipeline.hget(f"{PREFIX}job:{job_id}", "status")
    waiting = [at for at, status in enumerate(pipeline.execute()) if (status or b"").decode() in UNFINISHED]
    count, cursors = min(waiting, default=len(ids)), [cursor, *(int(number) for _, number in members)]
    following = cursors[count] if count < len(members) else None
    return BatchPart(ids[:count], before, following, [ids[at] for at in waiting])


def list_batches(store: Store, institution: str, limit: int, cursor: int | None) -> Page[Batch]:
    def load(ids: Sequence[str]) -> list[Batch | None]:
        return [Batch.of(record) if record else None for record in store.records(f"batch:{id}" for id in ids)]

    return store.page(f"batches:{institution}", load, limit, cursor)


def replace_member(store: Store, institution: str, batch: Batch, old: str, new: str) -> None:
    """Put the single job `new` in the place of `old`, in the batch and in its project. `old` is deleted."""
    store.run("replace_member", institution=institution, batch=batch.id, old=old, new=new)
