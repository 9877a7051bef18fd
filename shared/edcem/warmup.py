"""Loads, or on first use compiles, a stage's kernels and libraries ahead of its first job.

Each function imports what it warms, so that a worker loads only what its stage needs.
"""

from collections.abc import Callable

from edcem.examples import example_files
from edcem.files import File
from edcem.language import NOTHING


def warm(stage: str) -> None:
    """Runs a tiny job of each kind that `stage` does: preprocessing, training, scoring or trees."""
    for part in _PARTS[stage]:
        part()


def _reading() -> None:
    from edcem.evaluation.read_observations import prepare_table

    example = example_files()
    prepare_table(example["data"], example["scheme"])


def _training() -> None:
    from edcem.evaluation.read_observations import prepare_table
    from edcem.evaluation.training import train

    example = example_files()
    train(prepare_table(example["data"], example["scheme"]))


def _analysis() -> None:
    from edcem.analysis.api import analyse
    from edcem.analysis.options import LEAST_DRAWS
    from edcem.evaluation.api import evaluate

    example = example_files()
    result = evaluate(example["data"], example["scheme"])
    result.document()
    analyse(result, draws=LEAST_DRAWS).document()
    # A saved model, and an indicator that does not apply, take other kernels.
    new = File("new.csv", example["new"].content.replace("常温".encode(), "不适用".encode()))
    analyse(result.model.score(new), draws=LEAST_DRAWS).document()


def _trees() -> None:
    import numpy as np

    from edcem.trees.cases import Cases
    from edcem.trees.fitting import fit

    # Each kernel has one signature, so a tiny table with a gap reaches them all.
    fit(Cases.of(np.array([[*range(12), np.nan]]), ["x"], "aaaaaabbbbbba")).document()


def _reports() -> None:
    from edcem.reports.api import report_file
    from edcem.reports.options import FORMATS
    from edcem.reports.outline import Outline

    for form in FORMATS:
        report_file(Outline("en", "", NOTHING, [], []), form, "empty")


_PARTS: dict[str, tuple[Callable[[], None], ...]] = {
    "preprocessing": (_reading,),
    "training": (_training,),
    "scoring": (_analysis, _reports),
    "trees": (_trees, _reports),
}
