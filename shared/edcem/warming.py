"""Loading a stage's kernels ahead of its first job."""

from edcem.files import File

_TABLE = File("warm.csv", b"id,x,y\na,1,yes\nb,2.5,no\nc,,no\nd,8,yes\ne,9,no\n")
_SCHEME = {
    "id": "id",
    "criteria": [{"name": name, "kind": "continuous", "better": "higher"} for name in "xy"],
}


def warm(stage: str) -> None:
    """Run a tiny job as far as `stage`, which is preprocessing, training, scoring or trees."""
    if stage == "trees":
        from edcem.trees.warming import warm as warm_trees

        warm_trees()
        return
    from edcem.evaluation.preprocessing import prepare

    prepared = prepare(_TABLE, _SCHEME)
    if stage == "preprocessing":
        return
    from edcem.evaluation.training import train

    model = train(prepared)
    if stage == "scoring":
        from edcem.evaluation.scoring import score

        score(model, prepared)
