"""Jobs, batches, models, studies and projects on a server, as one institution."""

import io
import math
import os
import secrets
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from email.message import EmailMessage
from typing import Any, Self, TypeVar

from urllib3 import BaseHTTPResponse

from edcem.client.bodies import body_of, json_body
from edcem.client.connection import Connection, ServerError
from edcem.client.records import Batch, Job, JobType, Outcome, Project, Run, Status, StoredModel, Study
from edcem.documents.document import Document
from edcem.files import File
from edcem.language import Text
from edcem.packing import MAGIC

_ROUTES = {"analysis": "analyses", "weights": "weights", "changes": "changes"}
_LONGEST_WAIT = 30
_RESULTS_TOGETHER = 50
_PACKED = {"format": "packed"}
_Ending = TypeVar("_Ending", Job, Batch)


class Client:
    """`server` and `key` default to EDCEM_SERVER and EDCEM_KEY. Threads may share a client.

    A call is made again, for up to `patience` seconds, while the server is busy or out of reach; `on_retry`
    is told why. Bad input raises InputError, and anything else ServerError.

    A field of a job is a JSON value, a path, a File, a DataFrame, a Scheme or a model.
    """

    def __init__(
        self,
        server: str | None = None,
        key: str | None = None,
        *,
        patience: float = 300,
        ca_file: str | None = None,
        on_retry: Callable[[Text], None] | None = None,
    ) -> None:
        server, key = server or os.environ.get("EDCEM_SERVER", ""), key or os.environ.get("EDCEM_KEY", "")
        self._http = Connection(server, key, patience, ca_file, on_retry)
        self.server = self._http.url

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Jobs

    def run(
        self, job_type: JobType, /, *, idempotency_key: str | None = None, **fields: Any
    ) -> Document | File:
        """Submit a job, wait for it, and return its result."""
        body, key = body_of(fields), idempotency_key or secrets.token_hex(16)
        query, lost = {**_PACKED, "wait": _LONGEST_WAIT}, 0
        while True:
            response = self._http.call("POST", _route(job_type), query=query, body=body, idempotency_key=key)
            if response.status == 200 and "Location" in response.headers:
                return _delivered(response)
            try:
                return self.result(self._http.read(response)["id"])
            except ServerError as error:
                # A Redis failover can lose a job that was accepted a moment before.
                if error.status != 404 or (lost := lost + 1) > 2:
                    raise

    def submit(self, job_type: JobType, /, *, idempotency_key: str | None = None, **fields: Any) -> Job:
        return Job.from_dict(self._post(fields, idempotency_key, _route(job_type)))

    def job(self, job_id: str) -> Job:
        return Job.from_dict(self._http.json("GET", "jobs", job_id))

    def wait(self, job_id: str, timeout: float = math.inf) -> Job:
        """The job once it has ended, or as it is after `timeout` seconds."""
        return self._await(Job, "jobs", job_id, timeout)

    def result(self, job_id: str) -> Document | File:
        """Waits for the job, and raises its error if it failed."""
        if failure := self.wait(job_id).failure():
            raise failure
        return _delivered(self._http.call("GET", "jobs", job_id, "result", query=_PACKED))

    def jobs(
        self, *, status: Status | None = None, batch: str | None = None, project: str | None = None
    ) -> Iterator[Job]:
        return map(Job.from_dict, self._pages("jobs", status=status, batch=batch, project=project))

    def cancel(self, job_id: str) -> Job:
        return Job.from_dict(self._http.json("POST", "jobs", job_id, "cancel"))

    def delete(self, job_id: str) -> None:
        """Deletes a job that has ended, with its input and result; cancels one that has not."""
        self._http.call("DELETE", "jobs", job_id)

    # Batches

    def submit_batch(
        self, jobs: Sequence[Mapping[str, Any]], *, idempotency_key: str | None = None, **shared: Any
    ) -> Batch:
        """Jobs as JSON values, each with its `type`. Keywords, such as `scheme`, apply to them all."""
        body = json_body({**shared, "jobs": jobs})
        return Batch.from_dict(self._http.json("POST", "batches", body=body, idempotency_key=idempotency_key))

    def submit_files(
        self,
        tables: Sequence[Any],
        job_type: JobType = "evaluation",
        *,
        idempotency_key: str | None = None,
        **shared: Any,
    ) -> Batch:
        """One job for each file. Keywords, such as `scheme` or `model`, apply to them all."""
        return Batch.from_dict(
            self._post({**shared, "type": job_type, "data": tables}, idempotency_key, "batches")
        )

    def batch(self, batch_id: str) -> Batch:
        return Batch.from_dict(self._http.json("GET", "batches", batch_id))

    def wait_batch(self, batch_id: str, timeout: float = math.inf) -> Batch:
        return self._await(Batch, "batches", batch_id, timeout)

    def batch_results(self, batch_id: str) -> Iterator[Outcome]:
        """Every job's outcome, in the order sent. They are fetched a part at a time, as the jobs end."""
        cursor: str | None = "0"
        while cursor:
            asked = time.monotonic()
            query = {**_PACKED, "limit": _RESULTS_TOGETHER, "cursor": cursor, "wait": _LONGEST_WAIT}
            response = self._http.call("GET", "batches", batch_id, "results", query=query)
            with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
                for row in Document.unpack(archive.read("index.packed")).records():
                    result = _result(row["file"], archive.read(row["file"])) if row["file"] else None
                    yield Outcome(Job.from_dict({**row, "batch": batch_id}), result)
            following = response.headers.get("Edcem-Next")
            if following == cursor:
                _pause_since(asked)
            cursor = following

    def batches(self) -> Iterator[Batch]:
        return map(Batch.from_dict, self._pages("batches"))

    def cancel_batch(self, batch_id: str) -> Batch:
        return Batch.from_dict(self._http.json("POST", "batches", batch_id, "cancel"))

    def delete_batch(self, batch_id: str) -> None:
        self._http.call("DELETE", "batches", batch_id)

    # Models

    def models(self, *, published: bool = False, batches: bool = False) -> Iterator[StoredModel]:
        """This institution's models; or those that its `batches` trained; or all that are `published`."""
        return map(StoredModel.from_dict, self._pages("models", published=published, batches=batches))

    def upload_model(self, model: Any) -> StoredModel:
        return StoredModel.from_dict(self._post({"model": model}, None, "models"))

    def download_model(self, model_id: str) -> File:
        """The file that `edcem.load_model` reads."""
        return File("model.json", self._http.call("GET", "models", model_id, "file").data)

    def publish_model(self, model_id: str, *, disclose: bool = False) -> None:
        """Every institution can then score against it. With `disclose`, they can also see its centres."""
        self._http.call("PUT", "models", model_id, "publication", body=json_body({"disclose": disclose}))

    def unpublish_model(self, model_id: str) -> None:
        self._http.call("DELETE", "models", model_id, "publication")

    def delete_model(self, model_id: str) -> None:
        self._http.call("DELETE", "models", model_id)

    def delete_models(self, model_ids: Sequence[str] = (), *, batch: str | None = None) -> int:
        """How many were deleted, of these models and of those that a batch trained ("all" is every batch)."""
        queries = [{"id": ",".join(model_ids[at : at + 50])} for at in range(0, len(model_ids), 50)]
        queries += [{"batch": batch}] if batch else []
        return sum(self._http.json("DELETE", "models", query=query)["deleted"] for query in queries)

    # Studies

    def open_study(self, name: str, scheme: Any, invited: Sequence[str], *, sharing: str = "ranks") -> Study:
        """A new study. `sharing` is what the owner sees of the others' items: "ranks" or "tables"."""
        fields = {"name": name, "scheme": scheme, "invited": invited, "sharing": sharing}
        return Study.from_dict(self._post(fields, None, "studies"))

    def study(self, study_id: str) -> Study:
        return Study.from_dict(self._http.json("GET", "studies", study_id))

    def studies(self) -> Iterator[Study]:
        """Those that this institution owns or is invited to."""
        return map(Study.from_dict, self._pages("studies"))

    def invite(self, study_id: str, invited: Sequence[str]) -> Study:
        return Study.from_dict(self._post({"invited": invited}, None, "studies", study_id, "invitations"))

    def study_scheme(self, study_id: str) -> File:
        return File("scheme.json", self._http.call("GET", "studies", study_id, "scheme").data)

    def contribute(self, study_id: str, data: Any, **layout: Any) -> Job:
        """Adds this institution's table, in place of any earlier one. Read `study(id).terms` first."""
        return self._finished(
            self._post({"data": data, **layout}, None, "studies", study_id, "contributions")
        )

    def withdraw(self, study_id: str) -> None:
        self._http.call("DELETE", "studies", study_id, "contributions")

    def remove_contribution(self, study_id: str, institution: str) -> None:
        self._http.call("DELETE", "studies", study_id, "contributions", institution)

    def close_study(self, study_id: str, *, revision: int | None = None) -> Job:
        """Trains on the pool, and waits. It fails if who is in has changed since `revision`."""
        return self._finished(self._post({"revision": revision}, None, "studies", study_id, "close"))

    def study_result(self, study_id: str) -> Document:
        """All that is shared for the owner; for a contributor, its own items, ranked in the pool."""
        response = self._http.call("GET", "studies", study_id, "result", query=_PACKED)
        return Document.unpack(response.data)

    def delete_study(self, study_id: str) -> None:
        self._http.call("DELETE", "studies", study_id)

    # Projects. Any job or batch takes `project=ID`.

    def create_project(self, name: str, notes: str | None = None) -> Project:
        return Project.from_dict(self._post({"name": name, "notes": notes}, None, "projects"))

    def project(self, project_id: str) -> Project:
        return Project.from_dict(self._http.json("GET", "projects", project_id))

    def projects(self) -> Iterator[Project]:
        """The last changed first."""
        return map(Project.from_dict, self._pages("projects"))

    def change_project(
        self, project_id: str, *, name: str | None = None, notes: str | None = None
    ) -> Project:
        body = json_body({"name": name, "notes": notes})
        return Project.from_dict(self._http.json("PATCH", "projects", project_id, body=body))

    def delete_project(self, project_id: str) -> None:
        """Deletes it with its draft and jobs, unless one of its runs is final."""
        self._http.call("DELETE", "projects", project_id)

    def move_to_project(
        self, project_id: str, *, job: str | None = None, batch: str | None = None
    ) -> Project:
        return Project.from_dict(
            self._post({"job": job, "batch": batch}, None, "projects", project_id, "jobs")
        )

    def runs(self, project_id: str) -> Iterator[Run]:
        """Newest first."""
        return map(Run.from_dict, self._pages("projects", project_id, "runs"))

    def project_run(self, project_id: str, number: int) -> Run:
        return Run.from_dict(self._http.json("GET", "projects", project_id, "runs", str(number)))

    def change_run(
        self, project_id: str, number: int, *, name: str | None = None, final: bool | None = None
    ) -> Run:
        """Names a run, marks it final, or undoes that."""
        body = json_body({"name": name, "final": final})
        return Run.from_dict(self._http.json("PATCH", "projects", project_id, "runs", str(number), body=body))

    def delete_run(self, project_id: str, number: int) -> None:
        self._http.call("DELETE", "projects", project_id, "runs", str(number))

    def draft_from_run(self, project_id: str, number: int, *, keep_model: bool = False) -> None:
        """Replaces the project's draft with this run's table and scheme, or with its table and model."""
        revision = (self.project(project_id).draft or {}).get("revision", 0)
        fields = {"run": number, "keep_model": keep_model, "revision": revision}
        self._post(fields, None, "projects", project_id, "draft")

    def export_project(self, project_id: str) -> File:
        """A zip of its tables, schemes, models, results and reports."""
        return _as_file(self._http.call("GET", "projects", project_id, "export"))

    def import_project(self, archive: Any, name: str | None = None) -> Project:
        return Project.from_dict(self._post({"archive": archive, "name": name}, None, "projects", "import"))

    def _post(self, fields: Mapping[str, Any], key: str | None, *path: str) -> Any:
        return self._http.json("POST", *path, body=body_of(fields), idempotency_key=key)

    def _finished(self, accepted: Mapping[str, Any]) -> Job:
        job = self.wait(accepted["id"])
        if failure := job.failure():
            raise failure
        return job

    def _await(self, record: type[_Ending], route: str, name: str, timeout: float) -> _Ending:
        deadline = time.monotonic() + timeout
        while True:
            asked = time.monotonic()
            seconds = round(max(0, min(_LONGEST_WAIT, deadline - asked)), 3)
            current = record.from_dict(self._http.json("GET", route, name, query={"wait": seconds}))
            if current.has_ended or time.monotonic() >= deadline:
                return current
            _pause_since(asked, deadline)

    def _pages(self, *path: str, **query: object) -> Iterator[Mapping[str, Any]]:
        cursor = None
        while True:
            page = self._http.json("GET", *path, query={**query, "limit": 1000, "cursor": cursor})
            yield from page["items"]
            if not (cursor := page["next"]):
                return


def _pause_since(asked: float, deadline: float = math.inf) -> None:
    """Keeps calls half a second apart, since a server with too many waiters answers at once."""
    time.sleep(max(0, min(asked + 0.5, deadline) - time.monotonic()))


def _route(job_type: JobType) -> str:
    return _ROUTES.get(job_type, f"{job_type}s")


def _delivered(response: BaseHTTPResponse) -> Document | File:
    if response.headers.get("Content-Type", "").startswith("application/vnd.edcem.document"):
        return Document.unpack(response.data)
    return _as_file(response)


def _as_file(response: BaseHTTPResponse) -> File:
    headers = EmailMessage()
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "attachment")
    name = (headers.get_filename() or "result").replace("\\", "/").rpartition("/")[2]
    return File(name, response.data)


def _result(name: str, content: bytes) -> Document | File:
    return Document.unpack(content) if content.startswith(MAGIC) else File(name, content)
