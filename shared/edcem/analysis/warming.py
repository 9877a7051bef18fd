"""Loading an analysis's kernels ahead of its first job."""

from edcem.analysis.api import analyse
from edcem.analysis.options import LEAST_DRAWS
from edcem.evaluation.api import evaluate
from edcem.examples import example_files
from edcem.files import File


def warm() -> None:
    files = example_files()
    result = evaluate(files["data"], files["scheme"])
    analyse(result, draws=LEAST_DRAWS).document()
    # A frozen model, and an indicator that does not apply, take other kernels.
    new = File("new.csv", files["new"].content.replace("常温".encode(), "不适用".encode()))
    analyse(result.model.score(new), draws=LEAST_DRAWS).document()
