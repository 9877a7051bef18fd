import json
from pathlib import Path

import pytest

import edcem
from edcem_cli.main import run

pytestmark = pytest.mark.usefixtures("folder")


def test_a_draft_is_refused_until_it_is_confirmed(where, capsys):
    assert run(["init", "medicines.csv", *where]) == 0
    assert "edcem evaluate medicines.csv --scheme scheme.xlsx" in capsys.readouterr().err
    assert run(["evaluate", "medicines.csv", "--scheme", "scheme.xlsx", *where]) == 2
    assert "Confirm the direction of" in capsys.readouterr().err


def test_a_yaml_draft_evaluates_once_each_question_mark_is_settled(where, capsys):
    assert run(["init", "medicines.csv", "-o", "draft.yml", *where]) == 0
    draft = Path("draft.yml")
    draft.write_text(draft.read_text("utf-8").replace("better: '?'", "better: lower"), "utf-8")
    assert run(["evaluate", "medicines.csv", "--scheme", "draft.yml", "--format", "json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["items"]) == 40


@pytest.mark.parametrize("name", ["copy.xlsx", "copy.json"])
def test_a_scheme_is_converted_without_change(where, name):
    assert run(["init", "--scheme", "scheme.yaml", "-o", name, *where]) == 0
    assert edcem.load_scheme(name) == edcem.load_scheme("scheme.yaml")


def test_a_template_is_written_in_the_users_language(where):
    assert run(["--lang", "zh", "init", "--template", "six-plus-one", "-o", "t.json", *where]) == 0
    assert json.loads(Path("t.json").read_bytes())["criteria"][-1]["name"] == "中医药特色"


def test_an_existing_file_is_replaced_only_when_asked(capsys):
    before = Path("scheme.yaml").read_bytes()
    assert run(["init", "medicines.csv", "-o", "scheme.yaml"]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("scheme.yaml").read_bytes() == before
    assert run(["init", "medicines.csv", "-o", "scheme.yaml", "--force"]) == 0
    assert Path("scheme.yaml").read_bytes() != before


def test_the_table_is_never_replaced():
    Path("scheme.xlsx").write_bytes(table := Path("medicines.csv").read_bytes())
    assert run(["init", "scheme.xlsx", "--force"]) == 2
    assert Path("scheme.xlsx").read_bytes() == table


@pytest.mark.parametrize(
    "arguments",
    [[], ["medicines.csv", "--template", "edcem-cpm"], ["medicines.csv", "-o", "s.csv"], ["absent.csv"]],
)
def test_bad_arguments_write_nothing(arguments):
    before = set(Path().iterdir())
    assert run(["init", *arguments]) == 2
    assert set(Path().iterdir()) == before
