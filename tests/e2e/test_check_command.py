import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from edcem_cli.main import run

pytestmark = pytest.mark.usefixtures("folder")
BAD = ["check", "bad.csv", "--scheme", "bad.yaml"]


@pytest.fixture(autouse=True)
def bad_files(folder):
    Path("bad.csv").write_text("id,cost,grade\nM1,3~4,A\nM2,2,Z\nM3,5,B\n", "utf-8")
    scheme = "id: id\ncriteria:\n- {name: cost, kind: continuous}\n- {name: grade, order: [A, B]}\n"
    Path("bad.yaml").write_text(scheme, "utf-8")


def test_a_sound_table_passes(where, capsys):
    assert run(["check", "medicines.csv", "--scheme", "scheme.yaml", *where]) == 0
    said = capsys.readouterr().out
    assert "Items: 40." in said
    assert "No problems found." in said


def test_every_problem_is_listed_in_one_pass(where, capsys):
    assert run([*BAD, "--format", "json", *where]) == 2
    problems = json.loads(capsys.readouterr().out)["problems"]
    assert [(one["source"], one["row"], one.get("cell")) for one in problems] == [
        ("scheme", 3, None),
        ("data", 2, "B2"),
        ("data", 3, "C3"),
    ]


def test_csv_lists_the_problems(capsys):
    assert run([*BAD, "--format", "csv"]) == 2
    assert [row["cell"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))] == ["", "B2", "C3"]


def test_a_marked_copy_is_written_and_the_problems_are_still_shown(where, capsys):
    assert run([*BAD, "-o", "marked.xlsx", *where]) == 2
    assert "3 problems" in capsys.readouterr().out
    sheet = openpyxl.load_workbook("marked.xlsx").worksheets[0]
    assert [cell.coordinate for row in sheet for cell in row if cell.comment] == ["B2", "C3"]


def test_a_scheme_is_checked_alone(where, capsys):
    assert run(["check", "--scheme", "scheme.yaml", *where]) == 0
    assert run(["check", "--scheme", "bad.yaml", *where]) == 2
    assert "`better` is missing" in capsys.readouterr().out


def test_a_table_is_checked_against_a_model(where):
    assert run(["evaluate", "medicines.csv", "--scheme", "scheme.yaml", "--save-model", "model.json"]) == 0
    assert run(["check", "medicines.csv", "--model", "model.json", *where]) == 0
    assert run(["check", "bad.csv", "--model", "model.json", *where]) == 2
