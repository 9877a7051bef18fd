"""A project's runs: its numbered jobs, what changed from one to the next, and which are final."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from edcem.options import declared
from edcem.tables.request import Layout
from edcem_jobs.jobs import Job, read_jobs
from edcem_jobs.projects import StoredProject, change_project, read_history
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Page, Store

_MOST_LOOKED_BACK = 20
_INPUTS = ("data", "scheme", "model")
_TABLE_OPTIONS = ("edits", "skip_rows")


@dataclass(frozen=True, slots=True)
class StoredRun:
    job: Job
    previous: Job | None  # the last run of its kind that succeeded before it
    history: list[dict[str, Any]]
    reports: list[Job]  # those that are kept while it is final

    @property
    def changed(self) -> list[str]:
        """What differs from the previous run: some of data, edits, layout, scheme, model and options."""
        if self.previous is None:
            return []
        now, before = _settings(self.job), _settings(self.previous)
        return [name for name in now if now[name] != before[name]]


def read_run(store: Store, project: StoredProject, number: int) -> StoredRun:
    """The project's run of this number. Raises RefusedError if there is none."""
    ids = store.members(f"runs:{project.id}", number, number, byscore=True)
    jobs = list(filter(None, read_jobs(store, ids)))
    if not jobs:
        raise RefusedError("not-found")
    return _runs(store, project, jobs)[0]


def list_runs(store: Store, project: StoredProject, limit: int, cursor: int | None) -> Page[StoredRun]:
    """A page of runs, newest first."""
    page = store.page(f"runs:{project.id}", lambda ids: list(read_jobs(store, ids)), limit, cursor)
    return Page(_runs(store, project, page.entries), page.cursor)


def change_run(
    store: Store, project: StoredProject, run: Job, holder: str | None, name: str | None, final: bool | None
) -> None:
    """Name a run, mark it final or undo that. None leaves a thing as it is."""
    change_project(store, project, "change_run", job=run.id, name=name, final=final, holder=holder)


def final_reports(store: Store, run_id: str) -> dict[str, str]:
    """The ids of the reports that a final run keeps, by a digest of what was asked for."""
    return store.record(f"final-reports:{run_id}")


def _runs(store: Store, project: StoredProject, jobs: Sequence[Job]) -> list[StoredRun]:
    """`jobs` are consecutive runs, newest first."""
    if not jobs:
        return []
    before_these = {"desc": True, "byscore": True, "offset": 0, "num": _MOST_LOOKED_BACK}
    earlier = store.members(f"runs:{project.id}", f"({jobs[-1].run}", 0, **before_these)
    known = [*jobs, *filter(None, read_jobs(store, earlier))]
    history, runs = read_history(store, project.id), []
    for at, job in enumerate(jobs):
        before = known[at + 1 : at + 1 + _MOST_LOOKED_BACK]
        previous = next((one for one in before if one.result and _kind(one) == _kind(job)), None)
        reports = read_jobs(store, list(final_reports(store, job.id).values()) if job.final else [])
        acts = [line for line in history if line["run"] == job.run]
        runs.append(StoredRun(job, previous, acts, list(filter(None, reports))))
    return runs


def _kind(job: Job) -> str:
    return "evaluation" if job.type == "analysis" else job.type


def _settings(job: Job) -> dict[str, Any]:
    """An input's blob is named by its content, so equal files are equal here."""
    inputs = {role: [each.blob for each in job.inputs if each.role == role] for role in _INPUTS}
    options = {name: value for name, value in job.options.items() if value != []}
    edits = {name: options.pop(name, None) for name in _TABLE_OPTIONS}
    layout = {name: options.pop(name, None) for name in declared(Layout)}
    return {**inputs, "edits": edits, "layout": layout, "options": options}
