"""Loading a stage's kernels and libraries ahead of its first job."""

from importlib import import_module

from edcem.examples import example_files

_PARTS = {
    "preprocessing": ("tables",),
    "training": (),
    "scoring": ("analysis", "reports"),
    "trees": ("trees", "reports"),
}


def warm(stage: str) -> None:
    """`stage` is preprocessing, training, scoring or trees."""
    if stage != "trees":
        _evaluate_as_far_as(stage)
    for part in _PARTS[stage]:
        import_module(f"edcem.{part}.warming").warm()


def _evaluate_as_far_as(stage: str) -> None:
    from edcem.evaluation.preprocessing import prepare

    example = example_files()
    prepared = prepare(example["data"], example["scheme"])
    if stage == "preprocessing":
        return
    from edcem.evaluation.training import train

    model = train(prepared)
    if stage == "scoring":
        from edcem.evaluation.scoring import score

        score(model, prepared).document()
