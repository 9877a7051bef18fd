"""Sending many files, in a way that can be stopped and run again without making a job twice."""

import hashlib
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import orjson

from edcem.client.bodies import MOST_FILE_BYTES, split
from edcem.client.client import Client
from edcem.client.connection import ServerError
from edcem.client.records import Job, JobType, Outcome
from edcem.files import File, read_file, write_file
from edcem.language import Text, quoted
from edcem.problems import InputError

_FILES_TOGETHER, _BYTES_TOGETHER = 500, 16 * 2**20
_TOO_MUCH = {"too-large", "too-large-for-server", "batch-over-quota"}
_ATTEMPTS = 3


@dataclass
class Journal:
    """Which tables the server has accepted. A table goes by a digest of its name, content and settings."""

    path: Path
    nonce: str = field(default_factory=lambda: secrets.token_hex(16))
    batches: dict[str, dict[str, str]] = field(default_factory=dict)  # batch id -> job id -> digest

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.exists():
            journal = cls(path)
            journal.save()
            return journal
        try:
            stored = orjson.loads(path.read_bytes())
            if stored["format"] == 1:
                return cls(path, stored["nonce"], stored["batches"])
        except (orjson.JSONDecodeError, KeyError, TypeError):
            pass
        name = quoted(path, 200)
        text = Text(
            f"{name.en} is damaged, or from a newer edcem. Delete it to send every table again.",
            f"{name.zh}已损坏或来自更新版本的 edcem。删除该文件即可重新提交全部数据表。",
        )
        raise InputError.of("bad-journal", text)

    def save(self) -> None:
        write_file(self.path, [orjson.dumps({"format": 1, "nonce": self.nonce, "batches": self.batches})])

    def key_for(self, digests: Sequence[str]) -> str:
        """The same after a stop between sending a batch and recording it, so the server knows it again."""
        return _digest(orjson.dumps([self.nonce, len(self.batches), digests]))


class Bulk:
    """One job for each file. `on_progress` is told how many have been sent, and how many have ended."""

    def __init__(
        self,
        client: Client,
        journal: Path,
        job_type: JobType = "evaluation",
        on_progress: Callable[[int, int], None] = lambda sent, ended: None,
        **fields: Any,
    ) -> None:
        self._client, self._type, self._on_progress = client, job_type, on_progress
        files, options = split(fields)
        self._fields = options | dict(files)
        contents = [(name, _digest(file.content)) for name, file in files]
        self._settings = orjson.dumps(
            [client.server, job_type, options, contents], option=orjson.OPT_SORT_KEYS
        )
        self._journal = Journal.open(journal)
        self.resumed = 0  # tables that an earlier run had sent

    def run(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Outcome]]:
        """Each path's outcome, batch by batch. A table that is bad, or cannot be read, fails alone."""
        left = dict.fromkeys(paths)
        total = len(left)
        for _ in range(_ATTEMPTS):  # a Redis failover can lose a batch that was accepted a moment before
            self._forget_lost_jobs()
            sent, refused = self._send(list(left), total - len(left))
            for path, error in refused.items():
                del left[path]
                yield path, _refusal(path, error)
            for batch, jobs in self._journal.batches.items():
                wanted = {job: sent[digest] for job, digest in jobs.items() if digest in sent}
                for path, outcome in self._collect(batch, wanted, total, total - len(left)):
                    del left[path]
                    yield path, outcome
            if not left:
                self._on_progress(total, total)
                return
        raise ServerError(Text("The server keeps losing jobs.", "服务器反复丢失任务。"), "not-found")

    def _forget_lost_jobs(self) -> None:
        """They are sent again: all but those that may yet succeed, have done, or failed for bad input."""
        for batch_id, jobs in self._journal.batches.items():
            try:
                batch = self._client.batch(batch_id) if jobs else None
                if batch and (batch.total < len(jobs) or batch.ended_jobs > batch.counts.get("succeeded", 0)):
                    listed = self._client.jobs(batch=batch_id)
                    kept = {job.id for job in listed if not isinstance(job.failure(), ServerError)}
                    self._journal.batches[batch_id] = {job: jobs[job] for job in jobs if job in kept}
            except ServerError as error:
                if error.code != "not-found":
                    raise
                jobs.clear()

    def _send(
        self, paths: Sequence[Path], ended: int
    ) -> tuple[dict[str, list[Path]], dict[Path, InputError]]:
        """Gives the paths by digest, and those that were refused."""
        known = {digest for jobs in self._journal.batches.values() for digest in jobs.values()}
        sent: dict[str, list[Path]] = {}
        refused: dict[Path, InputError] = {}
        group: dict[str, File] = {}
        size = 0
        for count, path in enumerate(paths, start=1):
            try:
                file = read_file(path, MOST_FILE_BYTES)
            except InputError as error:
                refused[path] = error
            else:
                digest = _digest(self._settings, orjson.dumps(ascii(file.name)), file.content)
                sent.setdefault(digest, []).append(path)
                if digest in known:
                    self.resumed += 1
                elif digest not in group:
                    group[digest], size = file, size + len(file.content)
            if len(group) == _FILES_TOGETHER or size > _BYTES_TOGETHER or count == len(paths):
                for digest, cause in self._send_group(group):
                    refused |= dict.fromkeys(sent.pop(digest), cause)
                known.update(digest for digest in group if digest in sent)
                group, size = {}, 0
                self._on_progress(ended + count, ended)
        return sent, refused

    def _send_group(self, group: Mapping[str, File]) -> Iterator[tuple[str, InputError]]:
        """A group over one of the server's limits is halved. Gives the files that are over it alone."""
        if not (digests := list(group)):
            return
        try:
            key = self._journal.key_for(digests)
            batch = self._client.submit_files(
                list(group.values()), self._type, idempotency_key=key, **self._fields
            )
        except InputError as error:
            if error.problems[0].code not in _TOO_MUCH:
                raise
            if len(digests) == 1:
                yield digests[0], error
                return
            for half in (digests[: len(digests) // 2], digests[len(digests) // 2 :]):
                yield from self._send_group({digest: group[digest] for digest in half})
        else:
            is_whole = len(batch.jobs) == len(digests)  # not if it is a replay, and jobs were deleted since
            pairs = zip(batch.jobs, digests, strict=True) if is_whole else ()
            self._journal.batches[batch.id] = {job.id: digest for job, digest in pairs}
            self._journal.save()

    def _collect(
        self, batch_id: str, wanted: Mapping[str, list[Path]], total: int, ended: int
    ) -> Iterator[tuple[Path, Outcome]]:
        if not wanted:
            return
        try:
            while not (batch := self._client.wait_batch(batch_id, 0.5)).has_ended:
                self._on_progress(total, ended + min(batch.ended_jobs, len(wanted)))
            for outcome in self._client.batch_results(batch_id):
                if outcome.job.status == "succeeded" and outcome.result is None:
                    self._journal.batches[batch_id].pop(outcome.job.id, None)  # lost, so it is sent again
                else:
                    yield from ((path, outcome) for path in wanted.get(outcome.job.id, ()))
        except ServerError as error:
            if error.code != "not-found":
                raise


def _refusal(path: Path, error: InputError) -> Outcome:
    problems = [problem.to_dict() for problem in error.problems]
    entry = {"code": "invalid-input", **error.describe().fields("message"), "problems": problems}
    return Outcome(Job("", path.name, status="failed", error=entry), None)


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]
