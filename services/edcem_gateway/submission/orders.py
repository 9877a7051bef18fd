"""From a request's fields to jobs in the store."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, TypeVar

import orjson
from flask import g, request

from edcem.files import File
from edcem.language import Text
from edcem.problems import InputError, Place, Problem
from edcem.reports.options import ReportOptions
from edcem_gateway.context import institution, store, until_ended
from edcem_gateway.forms import Input, JobResult, bad_field, load
from edcem_gateway.submission.inheritance import inherited_fields, tells_again
from edcem_gateway.submission.job_types import JobType
from edcem_gateway.waiting import LONGEST_WAIT
from edcem_jobs.blobs import Attachment, NewBlobs
from edcem_jobs.jobs import Job, read_job, read_jobs, stop_jobs
from edcem_jobs.models import StoredModel, find_model
from edcem_jobs.options import options_of
from edcem_jobs.projects import RUN_TYPES, read_project
from edcem_jobs.refusals import RefusedError
from edcem_jobs.runs import final_reports
from edcem_jobs.settings import MB
from edcem_jobs.store import Store
from edcem_jobs.studies import read_own_study
from edcem_jobs.submitting import Order, Submission, submit

Found = TypeVar("Found")
_MOST_OPTION_BYTES = 16 * MB
_TOO_MANY_OPTIONS = Text(
    f"The options of a batch's jobs may hold {_MOST_OPTION_BYTES // MB} MB in all, counted for each job that "
    "takes them. Send smaller batches.",
    f"一个批次中各任务的选项合计不能超过 {_MOST_OPTION_BYTES // MB} MB"
    "（共用的选项按任务数重复计算），请分批提交。",
)


@dataclass
class Orders:
    """The jobs of one request. Those of a batch share files and ids, each of which is looked at once."""

    blobs: NewBlobs = field(default_factory=NewBlobs)
    _attached: dict[tuple[str, File], Attachment] = field(default_factory=dict)
    _found: dict[tuple[object, str], Any] = field(default_factory=dict)
    _option_bytes: int = 0

    def order(self, type_name: str, job_type: JobType, given: Mapping[str, Any]) -> Order:
        """One job, from a request's fields. Raises InputError for those that are wrong."""
        earlier = self.find("job", read_job, given["job"]) if isinstance(given.get("job"), str) else None
        inherited = inherited_fields(earlier, job_type, given) if earlier else {}
        options = load(job_type.form, {**inherited, **given})
        stages = job_type.stages(options)
        for kind in job_type.options:
            options_of(kind, options)
        options.pop("job", None)
        project = options.pop("project", None)
        inputs, model = self._take_inputs(job_type, options)
        if options.get("of") == "weights":
            inputs = [_weights_of(earlier)]
        self._option_bytes += len(orjson.dumps(options))
        if self._option_bytes > _MOST_OPTION_BYTES:
            raise RefusedError("batch-too-large", _TOO_MANY_OPTIONS)
        named = (each.name for each in inputs if each.name not in ("", f"{each.role}.json"))
        order = Order(
            type_name,
            stages,
            inputs,
            options,
            name=options.pop("name", None) or next(named, None),
            model=model.id if model else None,
            sealed=bool(model and model.is_sealed_to(institution())),
            slow=job_type.slow,
            fields={"follows": 1} if earlier else {},
        )
        if earlier and "model" in inherited and not model:
            order = replace(order, model=earlier.model)
        if "study" in options:
            order = self.find("study", read_own_study, options["study"]).over_pool(order)
        if project:
            order = in_project(order, self.find("project", read_project, project).id)
        return (
            self._made_from(earlier, order) if earlier and tells_again(earlier, type_name, given) else order
        )

    def attach(self, role: str, files: Sequence[File | Attachment]) -> list[Attachment]:
        """Files as this institution's blobs, to be stored with the jobs."""
        return [file if isinstance(file, Attachment) else self._attach(role, file) for file in files]

    def find(self, name: str, read: Callable[[Store, str, str], Found], id: str) -> Found:
        """What the id in the field `name` stands for. A 404 names the field, not the route."""
        if (read, id) not in self._found:
            try:
                self._found[read, id] = read(store(), institution(), id)
            except RefusedError as error:
                problem = Problem(error.code, error.text, Place(path=f"{name} {id[:64]}"))
                raise RefusedError(error.code, problem.describe()) from None
        found: Found = self._found[read, id]
        return found

    def submit(self, orders: Sequence[Order], **more: Any) -> str:
        """The id of the job or batch that has been accepted. `more` are fields of Submission."""
        key = request.headers.get("Idempotency-Key") or None
        if g.holder:
            orders = [replace(order, fields={**order.fields, "holder": g.holder}) for order in orders]
        g.subject = submit(store(), Submission(institution(), orders, self.blobs, key, **more))
        return str(g.subject)

    def run_now(self, order: Order, **more: Any) -> Job:
        """For a request that only a worker can check, but that makes no sense to answer before it has."""
        job_id = self.submit([order], **more)
        job = until_ended(job_id, lambda: read_job(store(), institution(), job_id), LONGEST_WAIT)
        if job.status == "succeeded":
            return job
        failure = failure_of(job)
        stop_jobs(store(), institution(), [job_id], remove=True)
        raise failure

    def _attach(self, role: str, file: File) -> Attachment:
        if role == "data":
            return self.blobs.attach(institution(), role, file.name, file.content)
        if (role, file) not in self._attached:
            self._attached[role, file] = self.blobs.attach(institution(), role, file.name, file.content)
        return self._attached[role, file]

    def _take_inputs(
        self, job_type: JobType, options: dict[str, Any]
    ) -> tuple[list[Attachment], StoredModel | None]:
        """The job's files, which leave `options`, and the stored model among them."""
        inputs, model = [], None
        for role, slot in job_type.form.fields.items():
            if isinstance(slot, JobResult) and isinstance(options.get(role), str):
                inputs.append(self._result(role, options[role]))
            elif isinstance(slot, Input) and isinstance(sent := options.pop(role, ()), str):
                model = self.find("model", find_model, sent)
                if not job_type.takes_sealed_models:
                    model.refuse_if_sealed_to(institution())
                inputs.append(model.file)
            elif isinstance(slot, Input):
                inputs += self.attach(role, sent)
        return inputs, model

    def _result(self, role: str, job_id: str) -> Attachment:
        job = self.find(role, read_job, job_id)
        if job.type not in ("evaluation", "analysis") or not job.result:
            text = Text(
                "Must be an evaluation or an analysis that has succeeded.", "应为已成功完成的评价或分析。"
            )
            raise bad_field(role, text)
        return replace(job.result, role=role)

    def _made_from(self, earlier: Job, order: Order) -> Order:
        """`order`, bound to give the numbers of the job that `earlier` is or was itself made from."""
        origin = earlier.origin if earlier.origin and not earlier.run else earlier.id
        run = earlier if origin == earlier.id else next(read_jobs(store(), [origin]))
        order = replace(order, version=earlier.version)
        if (
            run
            and run.result
            and run.version == 1
            and run.type in ("evaluation", "analysis")
            and not order.study
        ):
            order = replace(order, inputs=[*order.inputs, replace(run.result, role="earlier")])
        if "run" in order.fields:  # it is a run in its own right
            return order
        order = replace(order, fields={**order.fields, "origin": origin})
        return self._of_final(run, order) if run and run.final and order.type == "report" else order

    def _of_final(self, run: Job, order: Order) -> Order:
        """A final run's report carries its number and date, and stays in its project."""
        sent = [each.blob for each in order.inputs if each.role == "since" and each.name]
        asked = orjson.dumps(
            [{"format": ReportOptions().format, **order.options}, sent], option=orjson.OPT_SORT_KEYS
        )
        fields = {**order.fields, "report_key": hashlib.sha256(asked).hexdigest()[:16]}
        project, day = self.find("project", read_project, run.project or ""), date.fromtimestamp(run.created)
        options = {**order.options, "project": project.name, "run": run.run, "date": day.isoformat()}
        return in_project(replace(order, options=options, fields=fields), project.id)


def _weights_of(job: Job | None) -> Attachment:
    if not job or job.type != "weights" or not job.result or job.result.name:
        text = Text("Must be a job that has derived weights, as JSON.", "应为已求出权重（JSON 格式）的任务。")
        raise bad_field("job", text)
    return replace(job.result, role="weights")


def in_project(order: Order, project_id: str) -> Order:
    """`order`, to be kept in a project. A run is given its number when it is accepted."""
    number = {"run": 0} if order.type in RUN_TYPES else {}
    return replace(order, fields={**number, **order.fields, "project": project_id, "kept": 1})


def kept_report(order: Order) -> str | None:
    """The id of the job that has written this very report of a final run, if one has."""
    if "report_key" not in order.fields:
        return None
    return final_reports(store(), str(order.fields["origin"])).get(str(order.fields["report_key"]))


def failure_of(job: Job) -> InputError | RefusedError:
    """What to answer for a job that a request waited for in vain."""
    if job.error and job.error["problems"]:
        return InputError(map(Problem.from_dict, job.error["problems"]), job.error["total"])
    if job.error:
        return RefusedError(job.error["code"], Text(job.error["message"], job.error["message_zh"]))
    text = Text("No worker was free to check this. Try again.", "暂时没有空闲的工作进程，请稍后再试。")
    return RefusedError("workers-busy", text)
