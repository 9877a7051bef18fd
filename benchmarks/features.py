"""Every feature through the library, the command line and HTTP, from a CSV file to the result.

The library's time stands beside a floor: the part of the job that a peer can do, or the step before it.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_graphviz

import edcem
from benchmarks.inputs import save_evaluation, save_patients, save_selection
from benchmarks.measuring import Row, best_time, call_cost, process_cost, served_cost
from edcem.analysis.options import PARTS
from edcem.client.records import JobType
from edcem.documents.writing import json_chunks
from edcem.evaluation.read_observations import prepare_table
from edcem.files import write_file
from edcem.reports.options import FORMATS
from edcem.reports.tree_drawing import tree_svg
from edcem_jobs.status import read_status
from tests.running import EDCEM, Site, running_site, until

MEDICINES = ((10, 60), (100, 60), (1000, 60))
SELECTIONS = ((5, 33), (50, 33))
PATIENTS = ((200, 20), (2000, 20), (20_000, 20))


@dataclass(frozen=True)
class Task:
    name: str
    library: Callable[[], object] | None
    floor: tuple[str, Callable[[], object]]
    command: Sequence[object] = ()
    http: Callable[[], object] | None = None
    target: float | None = None


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name, running_site(Path(name)) as site:
        os.environ["EDCEM_KEY"] = site.north.key
        for tasks, sizes in (
            (evaluation_tasks, MEDICINES),
            (saved_run_tasks, MEDICINES),
            (selection_tasks, SELECTIONS),
            (tree_tasks, PATIENTS),
        ):
            measured = [
                [measure(task, f"{size[0]:,}×{size[1]}", site) for task in tasks(site, *size)]
                for size in sizes
            ]
            yield from (row for by_size in zip(*measured, strict=True) for row in by_size)


def measure(task: Task, size: str, site: Site) -> Row:
    costs = {}
    if task.library:
        costs["Library"] = call_cost(task.library)
    if task.command:
        costs["Command line"] = process_cost([EDCEM, *map(str, task.command)], runs=2)
    if task.http:
        costs["HTTP"] = served_cost(task.http, site.stack.supervisor.process.pid)
    via, (name, floor) = "Library" if task.library else "HTTP", task.floor
    return Row(
        task.name, size, costs[via].seconds, name, best_time(floor, 0.2, 2), task.target, via=via, costs=costs
    )


def job(site: Site, job_type: JobType, **fields: Any) -> Callable[[], object]:
    return partial(site.north.client.run, job_type, **fields)


def evaluation_tasks(site: Site, items: int, indicators: int) -> Iterator[Task]:
    data, scheme = save_evaluation(site.folder, "usual", items, indicators)
    served, named = partial(job, site, data=data, scheme=scheme), [data, "--scheme", scheme]
    reading = ("pandas.read_csv", partial(pd.read_csv, data))
    evaluate = partial(edcem.evaluate, data, scheme)
    evaluate().model.save(model := site.folder / "model.json")

    def analyse(parts: Sequence[str]) -> object:
        return list(json_chunks(edcem.analyse(evaluate(typed=True), parts=parts).document()))

    def report(form: str) -> object:
        return edcem.evaluation_report(evaluate(typed=True), edcem.ReportOptions(form))

    yield Task("Read", partial(prepare_table, data, scheme), reading)
    yield Task("Check", partial(edcem.check, data, scheme), reading, ["check", *named], served("check"))
    yield Task("Evaluate", evaluate, reading, ["evaluate", *named], served("evaluation"))
    score, command = partial(edcem.load_model(model).score, data), ["score", data, "--model", model]
    yield Task("Score", score, reading, command, job(site, "evaluation", data=data, model=model))
    for name, parts in [*((part, [part]) for part in PARTS), ("all", list(PARTS))]:
        command = ["analyse", *named, "--parts", ",".join(parts), "--format", "json"]
        floor = ("evaluating", evaluate)
        yield Task(
            f"Analyse: {name}", partial(analyse, parts), floor, command, served("analysis", parts=parts)
        )
    for form in FORMATS:
        name = f"{'Brief' if edcem.ReportOptions(form).brief else 'Full'} report: {form}"
        command = ["evaluate", *named, "-o", site.folder / f"report.{form}"]
        floor = ("analysing", partial(analyse, PARTS))
        yield Task(name, partial(report, form), floor, command, served("report", format=form))


def saved_run_tasks(site: Site, items: int, indicators: int) -> Iterator[Task]:
    """Two runs of a project, between which the medicines have exchanged all their cells."""
    data, scheme = save_evaluation(site.folder, "usual", items, indicators)
    client, frame = site.north.client, pd.read_csv(data, index_col=0)
    project, runs = client.create_project(f"{items} medicines").id, []
    old, new = site.folder / "old.json", site.folder / "new.json"
    for path, table in ((old, frame), (new, frame.set_axis(frame.index[::-1]))):
        runs.append(client.submit("evaluation", data=table.reset_index(), scheme=scheme, project=project).id)
        write_file(path, json_chunks(client.result(runs[-1])))
    until(lambda: not read_status(site.stack.store).waiting_blobs)
    parsing = ("json.loads", lambda: json.loads(new.read_bytes()))
    compare, served = partial(edcem.compare_runs, old, new), job(site, "changes", old=runs[0], new=runs[1])
    yield Task("Compare two runs", compare, parsing, ["compare", old, new], served)
    command = ["projects", "result", project, 2, "--format", "json", "--server", site.url]
    yield Task("A result from the file store", None, parsing, command, partial(client.result, runs[1]))


def selection_tasks(site: Site, items: int, indicators: int) -> Iterator[Task]:
    data, scheme = save_selection(site.folder, items, indicators)
    served, named = partial(job, site, data=data, scheme=scheme), ["evaluate", data, "--scheme", scheme]
    evaluate = partial(edcem.evaluate, data, scheme)
    reading = ("pandas.read_csv", partial(pd.read_csv, data))
    yield Task("Two assessors and a formula", evaluate, reading, named, served("evaluation"))
    command, floor = [*named, "-o", site.folder / "brief.docx"], ("evaluating", evaluate)
    yield Task(
        "Their brief report", lambda: edcem.evaluation_report(evaluate()), floor, command, served("report")
    )


def tree_tasks(site: Site, patients: int, columns: int) -> Iterator[Task]:
    data = save_patients(site.folder, "numbers", patients, columns)
    served, named = partial(job, site, data=data, target="class"), [data, "--target", "class"]
    fit = partial(edcem.fit_tree, data, "class")
    ours = fit().model
    ours.save(model := site.folder / "tree.json")
    served_by_model, with_model = partial(job, site, data=data, model=model), [data, "--model", model]

    def peer_fit() -> DecisionTreeClassifier:
        frame = pd.read_csv(data)
        return DecisionTreeClassifier(criterion="entropy").fit(frame.iloc[:, :-1], frame["class"])

    def peer_predict() -> object:
        return theirs.predict_proba(pd.read_csv(data).iloc[:, :-1])

    def validate() -> object:
        return edcem.validate_tree(data, ours).document()

    theirs, peer, predict = peer_fit(), "pandas + scikit-learn", partial(ours.predict, data)
    yield Task("Tree fit", fit, (peer, peer_fit), target=2)
    command = ["tree", "fit", *named]
    yield Task(
        "Tree fit, cross-validated", lambda: fit().document(), ("one fit", fit), command, served("tree")
    )
    command = ["tree", "predict", *with_model]
    yield Task("Tree predict", predict, (peer, peer_predict), command, served_by_model("prediction"), 2)
    command = ["tree", "validate", *with_model]
    yield Task("Tree validate", validate, ("predicting", predict), command, served_by_model("validation"))
    compare, command = partial(edcem.compare_trees, data, "class"), ["tree", "compare", *named]
    yield Task("Tree compare", compare, ("one fit", fit), command, served("comparison"))
    floor = ("scikit-learn's DOT text, with no layout", partial(export_graphviz, theirs, filled=True))
    command = ["tree", "fit", *named, "-o", site.folder / "tree.svg"]
    yield Task("Tree draw", partial(tree_svg, ours), floor, command)
