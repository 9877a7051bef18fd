"""Running a command's job on a server."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edcem.files import File
from edcem.tables.request import Layout
from edcem_cli.terminal import say

if TYPE_CHECKING:
    from edcem.client import Client
    from edcem.client.records import JobType
    from edcem.documents.document import Document


def connect(server: str | None) -> "Client":
    from edcem.client import Client

    return Client(server, on_retry=say)


def run_there(server: str, job_type: "JobType", layout: Layout, **fields: Any) -> "Document | File":
    with connect(server) as client:
        return client.run(job_type, **asdict(layout), **fields)


def document_from(server: str, job_type: "JobType", layout: Layout, **fields: Any) -> "Document":
    result = run_there(server, job_type, layout, **fields)
    assert not isinstance(result, File)
    return result


def file_from(server: str, job_type: "JobType", layout: Layout, **fields: Any) -> File:
    result = run_there(server, job_type, layout, **fields)
    assert isinstance(result, File)
    return result


def file_or_id(model: Path | None) -> Path | str | None:
    """What --model names: a file, or else a model on the server."""
    return model if model is None or model.suffix or model.exists() else str(model)
