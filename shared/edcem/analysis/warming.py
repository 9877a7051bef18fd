"""Loading an analysis's kernels ahead of its first job."""

from edcem.analysis.api import analyse
from edcem.analysis.options import LEAST_DRAWS
from edcem.evaluation.api import evaluate
from edcem.examples import example_files


def warm() -> None:
    files = example_files()
    analyse(evaluate(files["data"], files["scheme"]), draws=LEAST_DRAWS).document()
