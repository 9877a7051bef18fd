"""Results and inputs as downloads: under their names, and with no more than may be shown."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from flask import Response

from edcem.language import Language, Text
from edcem_gateway.context import store
from edcem_gateway.downloads import file_response, result_response
from edcem_jobs.blobs import Attachment
from edcem_jobs.jobs import Job, read_jobs
from edcem_jobs.projects import read_project
from edcem_jobs.refusals import RefusedError

if TYPE_CHECKING:
    from edcem.documents.document import Document

_WITHHELD = Text(
    "This report shows cells that a study's contributors did not agree to share. Ask for the study's again.",
    "该报告含有参与机构未同意共享的原始数据，请重新生成该联合评价的报告。",
)


def stored_result(job: Job) -> Attachment:
    """What a job that has succeeded stored. Raises RefusedError if none of it may be shown."""
    if not job.has_result:
        raise RefusedError("withheld", _WITHHELD)
    return job.outputs[0]


def job_result(job: Job, lang: Language | None = None, **query: Any) -> Response:
    """The result of a job that has succeeded. `query` is its format, and the rows that are wanted."""
    result = stored_result(job)
    name = _name_in_project(job, lang or job.options.get("lang") or "en")
    return shown_result(result, name=name, redact=job.withheld, lang=lang, **query)


def shown_result(
    result: Attachment, *, name: str | None, redact: bool, lang: Language | None = None, **query: Any
) -> Response:
    """A stored result. With `redact`, its scores alone; with `lang`, a CSV is for people."""
    lang = lang if query["format"] == "csv" else None
    edit = partial(as_shown, redact=redact, lang=lang) if redact or lang else None
    return result_response(result, name=name, edit=edit, **query)


def as_shown(document: "Document", *, redact: bool, lang: Language | None) -> "Document":
    """With `redact`, its scores alone; with `lang`, in rank order under headers in that language."""
    # These load numpy, which is a third of the gateway's memory.
    from edcem.documents.readable import readable
    from edcem_jobs.redaction import scores_only

    if redact and "sharing" not in document.head:
        document = scores_only(document)
    return readable(document, lang) if lang else document


def input_response(files: Iterable[Attachment], role: str, position: int) -> Response:
    """The file at this position among those in a role."""
    in_role = [file for file in files if file.role == role]
    if position >= len(in_role):
        raise RefusedError("not-found")
    return file_response(in_role[position])


def file_stem(name: str) -> str:
    """A user's name for something, fit to be a file's on any system."""
    letters = ("_" if letter in '\\/:*?"<>|' or not letter.isprintable() else letter for letter in name[:80])
    return "".join(letters).strip(" .") or "_"


def _name_in_project(job: Job, language: Language) -> str | None:
    run = job if job.run or not job.origin else next(read_jobs(store(), [job.origin]))
    if not (run and run.project and run.run):
        return None
    project = read_project(store(), job.institution, run.project)
    number = Text(f"run {run.run}", f"第{run.run}次").to(language)
    return " - ".join(map(file_stem, filter(None, (project.name, number, run.run_name))))
