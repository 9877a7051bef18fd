"""What `evaluate` and `score` share: run the stages here or on a server, and hand out the result."""

from pathlib import Path

from edcem.tables.request import Layout
from edcem_cli.output import Output, say_saved
from edcem_cli.ranking import show_ranking


def run_here(
    data: Path,
    scheme: Path | None,
    model: str | None,
    layout: Layout,
    output: Output,
    save_model: Path | None = None,
) -> None:
    from edcem.evaluation.api import run_stages
    from edcem.models import load_evaluation_model

    rules = load_evaluation_model(model) if model else scheme
    result = run_stages(data, rules, layout, typed=bool(output.special))
    if save_model:
        result.model.save(save_model)
        say_saved(save_model)
    output.deliver(result.document(), show_ranking)
