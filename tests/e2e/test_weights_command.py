import json
from pathlib import Path

import openpyxl
import pytest

import edcem
from edcem.files import File
from edcem.weighting.api import derive_weights
from edcem_cli.main import run
from tests.unit.reports.reading import read

pytestmark = pytest.mark.usefixtures("folder")
SCHEME = ["--scheme", "scheme.yaml"]


def test_questionnaires_go_out_blank_and_come_back_as_a_weighted_scheme(where, capsys):
    assert run(["weights", "ahp", *SCHEME, "--blank", "blank.xlsx", *where]) == 0
    groups = [group.name for group in edcem.load_scheme("scheme.yaml").criteria]
    for name, step in (("a.xlsx", 2), ("b.xlsx", 8)):
        book = openpyxl.load_workbook("blank.xlsx")
        for _, first, second, which, how_much in book.active.iter_rows(min_row=6):
            leads = first.value == groups[0] and second.value in groups
            which.value, how_much.value = (first.value, step) if leads else ("equal", None)
        book.save(name)
    assert run(["weights", "ahp", "a.xlsx", "b.xlsx", *SCHEME, "--save-scheme", "new.xlsx", *where]) == 0
    first, second, *_ = edcem.load_scheme("new.xlsx").criteria
    assert first.weight / second.weight == pytest.approx(4, rel=1e-5)
    assert "(pooled)" in capsys.readouterr().out
    assert run(["evaluate", "medicines.csv", "--scheme", "new.xlsx"]) == 0


@pytest.mark.parametrize("method", ["entropy", "scheme+critic"])
def test_weights_from_the_data_are_the_librarys(where, method, capsys):
    assert (
        run(
            [
                "weights",
                method,
                "medicines.csv",
                *SCHEME,
                "--format",
                "json",
                "--save-scheme",
                "new.json",
                *where,
            ]
        )
        == 0
    )
    found = derive_weights(method, "scheme.yaml", data="medicines.csv")
    assert json.loads(capsys.readouterr().out) == found
    assert edcem.load_scheme("new.json") == edcem.load_scheme(found["scheme"])


def test_a_delphi_round_combines_with_the_data_and_shows_its_statistics(where, capsys):
    groups = [group.name for group in edcem.load_scheme("scheme.yaml").criteria]
    rows = ["指标,专家1,专家2", *(f"{name},{at + 1},{at + 1}" for at, name in enumerate(groups))]
    Path("ratings.csv").write_text("\n".join(rows), "utf-8")
    assert (
        run(
            [
                "--lang",
                "zh",
                "weights",
                "delphi+entropy",
                "ratings.csv",
                "--data",
                "medicines.csv",
                *SCHEME,
                "--invited",
                "4",
                *where,
            ]
        )
        == 0
    )
    lines = capsys.readouterr().out.splitlines()
    statistics = next(at for at, line in enumerate(lines) if "积极系数" in line) + 2
    assert lines[statistics].split()[:5] == ["1", "2", "0.500", "-", "1.000"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["ahp", *SCHEME], "experts' sheets"),
        (["entropy", *SCHEME], "needs the table"),
        (["entropy", "medicines.csv"], "Give a scheme"),
        (["entropy", *SCHEME, "--blank", "q.xlsx"], "questionnaire"),
        (["scheme+entropy", "medicines.csv", *SCHEME, "--expert-share", "0.7"], "applies to a mean"),
        (["entropy", "medicines.csv", *SCHEME, "--save-scheme", "scheme.yaml", "--force"], "would overwrite"),
    ],
)
def test_bad_arguments_say_what_is_wanted(arguments, said, capsys):
    assert run(["weights", *arguments]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("name", ["weights.docx", "weights.xlsx"])
def test_the_tables_for_reviewers_are_written_as_word_and_excel(where, name):
    Path("s.yaml").write_text("criteria: [{name: a}, {name: b}, {name: c}]")
    Path("first.csv").write_text(",a,b,c\na,1,2,6\nb,,1,3\nc,,,1")
    assert run(["weights", "ahp", "first.csv", "--scheme", "s.yaml", "-o", name, *where]) == 0
    report = read(File(name, Path(name).read_bytes()))
    assert [(row["Expert"], row["Consistent"]) for row in report.table("Consistency of each expert")] == [
        ("first", "yes")
    ]
    assert report.table("Derived weights")[0]["Overall weight"] in ("60.00%", 0.6)


def test_a_sheet_that_is_named_twice_counts_once(capsys):
    groups = [group.name for group in edcem.load_scheme("scheme.yaml").criteria]
    Path("one.csv").write_text("\n".join(["指标,评分", *(f"{name},4" for name in groups)]), "utf-8")
    assert (
        run(["weights", "delphi", "one.csv", str(Path("one.csv").resolve()), *SCHEME, "--format", "json"])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["rounds"][0]["experts"] == 1
