"""One turn of work: claim some jobs, run this stage's step on each, and store it all in one write."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import orjson

from edcem.problems import InputError
from edcem_jobs import failures
from edcem_jobs.blobs import Attachment, NewBlobs, encode_attachments
from edcem_jobs.file_store import FileStoreError
from edcem_jobs.jobs import Job
from edcem_jobs.logs import log
from edcem_jobs.memory import give_back_memory
from edcem_jobs.outages import is_redis_outage
from edcem_jobs.refusals import RefusedError
from edcem_jobs.status import stage_metrics
from edcem_jobs.store import PREFIX, Store, new_id
from edcem_jobs.worker.capacity import Capacity
from edcem_jobs.worker.steps import Outcome, Step, Task

Answer = TypeVar("Answer")
_TURN_SECONDS = 0.05
_MOST_JOBS = 64
_LINGER_SECONDS = 1
_LARGE_SECONDS = 1
_RETRY_SECONDS = 0.5
_ROOM_SECONDS = 20  # how long outputs wait for the mover, or for other jobs, to make room
_LONGEST_IN_RECORD = 1000  # bytes; a longer error is a blob


@dataclass(frozen=True)
class _Done:
    """What became of one job at this stage."""

    entry: dict[str, Any]  # for finish.lua
    contents: Mapping[str, bytes] = field(default_factory=dict)  # of its new blobs
    short_error: str | None = None  # to be stored if there is no room for the whole one

    @property
    def size(self) -> int:
        return sum(map(len, self.contents.values()))


@dataclass
class Claimant:
    store: Store
    stage: str
    steps: Mapping[str, Step]  # by job type
    worker: str = field(default_factory=new_id)  # its name: the processes of one worker share their limits
    pace: float = _TURN_SECONDS / 8  # seconds a job, lately
    _fetched: dict[str, bytes] = field(default_factory=dict)

    def take_turn(
        self, token: str, previous: str = "", on_job: Callable[[str], None] = lambda _: None
    ) -> bool:
        """Whether any job was claimed and run. `on_job` is told the id of the job in hand, or ""."""
        if jobs := self.claim(token, previous):
            start = time.perf_counter()
            self.work(token, jobs, on_job)
            if time.perf_counter() - start > _LARGE_SECONDS:
                give_back_memory()
        return bool(jobs)

    def is_woken_again(self, keeps_waiting: Callable[[], bool] = lambda: False) -> bool:
        """Whether this stage's next message comes within a second, or for as long as `keeps_waiting`.

        Through Celery's parent it would take 1.5 ms more, and reach a process whose caches are cold.
        """
        queues = [f"{PREFIX}wake:direct:{self.stage}", f"{PREFIX}wake:{self.stage}"]
        while not self.store.redis.brpop(queues, _LINGER_SECONDS):
            if not keeps_waiting():
                return False
            self.store.run("linger", stage=self.stage)
        return True

    def claim(self, token: str, previous: str = "") -> list[Job]:
        """The jobs that `token` now holds. Those of `previous`, whose holder is gone, are queued first."""
        answer = self.store.run(
            "claim",
            stage=self.stage,
            worker=self.worker,
            capacity=Capacity.of(self.stage, self.store.settings.concurrency),
            token=token,
            previous=previous,
            lease=self.store.settings.lease_seconds,
            most_jobs=max(1, min(_MOST_JOBS, round(_TURN_SECONDS / self.pace))),
            failures=failures.BY_REASON,
        )
        log_recovered(answer["recovered"])
        return [Job.of(record, self._read) for record in answer["jobs"]]

    def work(self, token: str, jobs: list[Job], on_job: Callable[[str], None] = lambda _: None) -> None:
        """Run the step on each job and store the outcomes. Jobs left when time is up are queued again."""
        on_job("")
        # What the steps nearly always read, in one round trip: not the table again, nor a model to be kept.
        first = self.stage == jobs[0].stages[0]
        wanted = [each.blob for job in jobs for each in job.inputs if first or each.role == "model"]
        wanted += [
            each.blob for job in jobs for each in (*job.outputs, *job.long_options) if each.role != "model"
        ]
        self._fetched = _retrying(lambda: self.store.read_small(wanted))

        done, seconds = {}, {}
        start = time.perf_counter()
        for job in jobs:
            on_job(job.id)
            before = time.perf_counter()
            done[job.id] = self._run(job)
            seconds[job.id] = time.perf_counter() - before
            if time.perf_counter() - start > 2 * _TURN_SECONDS:
                break
        on_job("")
        jobs, self._fetched = jobs[: len(done)], {}
        self.pace = (self.pace + min(_TURN_SECONDS, sum(seconds.values()) / len(seconds))) / 2
        metrics = Counter[str]()
        for spent in seconds.values():
            metrics.update(stage_metrics(self.stage, spent))
        done = self._within_room(jobs, done)
        statuses = _retrying(lambda: self._finish(token, done, metrics))
        for job in jobs:
            log(
                "stage postponed: the file store is away"
                if "postponed" in done[job.id].entry
                else "stage ended",
                job=job.id,
                type=job.type,
                institution=job.institution,
                status=statuses.get(job.id, "discarded"),
                seconds=round(seconds[job.id], 4),
            )

    def _read(self, blob: str) -> bytes:
        return self._fetched[blob] if blob in self._fetched else _retrying(lambda: self.store.read(blob))

    def _run(self, job: Job) -> _Done:
        try:
            return self._advance(job, self.steps[job.type](Task(job, self._read)))
        except InputError as error:
            return _refuse_input(job, error)
        except MemoryError:
            return _Done({"error": failures.OUT_OF_MEMORY})
        except FileStoreError:
            return _Done({"postponed": True})
        except RefusedError:  # or the job was deleted with its inputs, and this outcome will be discarded
            return _Done({"error": failures.FILE_LOST})
        except Exception as error:
            log("step failed", logging.ERROR, error, job=job.id, type=job.type)
            return _Done({"error": failures.INTERNAL})

    def _advance(self, job: Job, outcome: Outcome) -> _Done:
        entry: dict[str, Any] = {}
        outputs: list[Attachment] = [output for output in job.outputs if output.role == "model"]
        if outcome.result is None:
            entry["next_stage"], outputs = job.stages[job.stages.index(self.stage) + 1], list(job.outputs)
        blobs = NewBlobs(may_repeat=False)
        outputs += [blobs.attach(job.institution, *made) for made in outcome.outputs()]
        entry["changes"] = {**outcome.changes(), "outputs": encode_attachments(outputs)}
        return _Done(entry, blobs.contents)

    def _within_room(self, jobs: list[Job], done: dict[str, _Done]) -> dict[str, _Done]:
        """`done`, with a failure for each output past its job's reservation, if there is no more room."""
        unreserved = {job.id: done[job.id].size - int(job.record["reserved"]) for job in jobs}
        over = {job_id: done[job_id] for job_id, size in unreserved.items() if size > 0}
        request = {
            "institution": jobs[0].institution,
            "bytes": sum(each.size for each in over.values()),
            "unreserved": sum(unreserved[job_id] for job_id in over),
        }
        deadline = time.monotonic() + _ROOM_SECONDS
        while over and (lacking := _retrying(lambda: self.store.run("room", **request)).get("lacking")):
            if lacking not in ("server-full", "share-full") or time.monotonic() > deadline:
                return done | {
                    job_id: _Done({"error": each.short_error or failures.no_room(lacking, each.size)})
                    for job_id, each in over.items()
                }
            time.sleep(_RETRY_SECONDS)
        return done

    def _finish(self, token: str, done: Mapping[str, _Done], metrics: Counter[str]) -> Any:
        blobs = NewBlobs({blob: content for each in done.values() for blob, content in each.contents.items()})
        request = {
            "token": token,
            "stage": self.stage,
            "done": {job_id: each.entry for job_id, each in done.items()},
            "blobs": list(blobs.contents),
            "metrics": dict(metrics),
            "failures": failures.BY_REASON,
        }
        while "again" in (answer := self.store.run("finish", blobs, **request)):
            time.sleep(_RETRY_SECONDS)
        return answer["statuses"]


def _refuse_input(job: Job, error: InputError) -> _Done:
    whole = failures.bad_input(error)
    if len(content := whole.encode()) <= _LONGEST_IN_RECORD:
        return _Done({"error": whole})
    blobs = NewBlobs(may_repeat=False)
    outputs = encode_attachments([blobs.attach(job.institution, "error", "", content)])
    entry = {"error": orjson.dumps({"code": "invalid-input"}).decode(), "changes": {"outputs": outputs}}
    return _Done(entry, blobs.contents, failures.bad_input(error, most_problems=1))


def _retrying(call: Callable[[], Answer]) -> Answer:
    """The call's answer, tried again for as long as Redis is away. The time limit bounds the wait."""
    while True:
        try:
            return call()
        except Exception as error:
            if not is_redis_outage(error):
                raise
            time.sleep(_RETRY_SECONDS)


def log_recovered(jobs: Iterable[Mapping[str, str]]) -> None:
    for job in jobs:
        log("claim lost", logging.WARNING, **job)
