"""What `evaluate` and `score` share: run the stages here or on a server, and hand out the result."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from edcem.files import File
from edcem.reports.options import ReportOptions
from edcem.tables.request import Layout
from edcem_cli.output import Output, say_saved
from edcem_cli.ranking import show_ranking
from edcem_cli.remote import connect, file_or_id

if TYPE_CHECKING:
    from edcem.documents.document import Document


def run_evaluation(
    data: Path,
    layout: Layout,
    output: Output,
    server: str | None,
    *,
    scheme: Path | None = None,
    model: Path | None = None,
    save_model: Path | None = None,
) -> None:
    if server:
        document, trained, report = _there(
            server, data, layout, scheme, model, output.report, bool(save_model)
        )
    else:
        document, trained, report = _here(data, layout, scheme, model, output.report, bool(save_model))
    if save_model and trained:
        trained.save(save_model)
        say_saved(save_model)
    if report:
        output.save(report)
    output.deliver(document, show_ranking)


def _here(
    data: Path,
    layout: Layout,
    scheme: Path | None,
    model: Path | None,
    report: ReportOptions | None,
    keep: bool,
) -> tuple["Document", File | None, File | None]:
    from edcem.evaluation.api import run_stages
    from edcem.models import load_evaluation_model

    result = run_stages(data, load_evaluation_model(model) if model else scheme, layout, typed=bool(report))
    trained = File("model.json", result.model.to_json()) if keep else None
    if not report:
        return result.document(), trained, None
    from edcem.reports.api import evaluation_report

    return result.document(), trained, evaluation_report(result, report)


def _there(
    server: str,
    data: Path,
    layout: Layout,
    scheme: Path | None,
    model: Path | None,
    report: ReportOptions | None,
    keep: bool,
) -> tuple["Document", File | None, File | None]:
    with connect(server) as client:
        job = client.submit("evaluation", data=data, scheme=scheme, model=file_or_id(model), **asdict(layout))
        document = client.result(job.id)
        assert not isinstance(document, File)
        trained = client.download_model(document.head["model"]["id"]) if keep else None
        written = client.run("report", job=job.id, **asdict(report), **asdict(layout)) if report else None
        assert isinstance(written, File | None)
        return document, trained, written
