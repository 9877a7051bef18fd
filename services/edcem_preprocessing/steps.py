"""Everything that reads a user's file happens here, and nowhere else."""

from edcem.checks.api import check_job
from edcem.checks.model_columns import model_columns_job
from edcem.checks.options import CheckOptions
from edcem.documents.document import Document
from edcem.evaluation.model import Model
from edcem.evaluation.read_observations import prepare_table
from edcem.files import File
from edcem.schemes.drafts.api import draft_job
from edcem.schemes.options import DraftOptions
from edcem.tables.request import Layout
from edcem.weighting.api import weights_job
from edcem.weighting.options import WeightOptions
from edcem_jobs.jobs import INPUT_ROLES
from edcem_jobs.options import options_of
from edcem_jobs.redaction import sealed_check
from edcem_jobs.settings import MB
from edcem_jobs.worker.inputs import evaluation_model
from edcem_jobs.worker.steps import Outcome, Step, Task
from edcem_preprocessing.import_steps import IMPORT_STEPS
from edcem_preprocessing.study_steps import STUDY_STEPS, pooled
from edcem_preprocessing.tree_steps import TREE_STEPS

_MOST_TYPED_BYTES, _MOST_KEPT_BYTES = MB, 8 * MB
_last: list[tuple[object, bytes]] = []  # what this process last read with its typed cells, and the answer


def _rules(task: Task) -> File | Model | None:
    return evaluation_model(task) if task.has("model") else task.given("scheme")


def _layout(task: Task) -> Layout:
    return options_of(Layout, task.options)


def _prepared(task: Task, *, typed: bool) -> Outcome:
    """Analyses and reports tend to follow their `job` at once, so its table is not read again for them."""
    job, layout = task.job, _layout(task)
    inputs = [each for each in job.inputs if each.role in INPUT_ROLES]
    reading = inputs, layout, job.version, typed
    if "follows" in job.record and _last and _last[0][0] == reading:
        return Outcome(carried={"prepared": _last[0][1]})
    packed = prepare_table(task.tables(), _rules(task), layout, typed=typed, version=job.version).pack()
    if typed and len(packed) <= _MOST_KEPT_BYTES:
        _last[:] = [(reading, packed)]
    return Outcome(carried={"prepared": packed})


def evaluation(task: Task) -> Outcome:
    """A small table that was sent singly is read as its analysis would need it."""
    is_small = sum(each.size for each in task.job.inputs) <= _MOST_TYPED_BYTES
    return _prepared(task, typed=is_small and not task.job.batch)


def analysis(task: Task) -> Outcome:
    return pooled(task, explained=True) if task.job.study else _prepared(task, typed=True)


def report(task: Task) -> Outcome:
    return TREE_STEPS.get(task.options["of"], analysis)(task)


def check(task: Task) -> Outcome:
    options = options_of(CheckOptions, task.options)
    result = check_job(task.tables(), _rules(task), _layout(task), options)
    return Outcome(sealed_check(result) if task.job.sealed and isinstance(result, Document) else result)


def weights(task: Task) -> Outcome:
    inputs = task.given("scheme"), task.files("experts"), task.tables() or None
    return Outcome(weights_job(*inputs, _layout(task), options_of(WeightOptions, task.options)))


def draft(task: Task) -> Outcome:
    options = options_of(DraftOptions, task.options)
    if task.has("model") and not task.has("data"):
        return Outcome(model_columns_job(evaluation_model(task), options))
    return Outcome(draft_job(task.tables() or None, task.given("scheme"), _layout(task), options))


STEPS: dict[str, Step] = {
    "evaluation": evaluation,
    "analysis": analysis,
    "report": report,
    "check": check,
    "draft": draft,
    "weights": weights,
    **TREE_STEPS,
    **IMPORT_STEPS,
    **STUDY_STEPS,
}
