import pandas as pd
import pytest

from edcem.files import File
from edcem.problems import InputError
from edcem.tables.json_text import load_json
from edcem.tables.reading import read_table
from edcem.tables.request import Field, Request
from tests.unit.tables.sheets import HEADER, REQUEST, ROWS, assert_is_the_table, problems_of

COST = Request((("id",),), (Field(("cost",)),))


@pytest.mark.parametrize("name", [None, "指标", "药品"])
@pytest.mark.parametrize("across", [False, True])
def test_an_index_of_names_holds_the_ids_or_the_indicators(name, across):
    frame = pd.DataFrame(ROWS, columns=HEADER).set_index("药品")
    assert_is_the_table(read_table((frame.T if across else frame).rename_axis(name), REQUEST))


def test_row_numbers_are_not_taken_for_a_missing_id():
    assert [problem.code for problem in problems_of(pd.DataFrame({"cost": [1, 2]}), COST)] == [
        "unknown-column"
    ]


def test_records_may_spell_a_key_differently():
    records = [{"id": "a", "cost": 1}, {"ID": "b", "Cost ": 2}, {"id": "c"}, {"id": "d", "ｃｏｓｔ": 4}]
    table = read_table(records, COST)
    assert (table.ids, table.values[0, [0, 1, 3]].tolist()) == (list("abcd"), [1, 2, 4])


@pytest.mark.parametrize("name", [b"a", b"a:b", b"\\u003a"])
def test_a_key_twice_in_one_object_is_refused(name):
    with pytest.raises(InputError, match='key "cost" twice'):
        read_table(File("t.json", b'[{"id": "%b", "cost": 1, "cost": 5}]' % name), COST)
    assert load_json(b'[{"id": "%b", "cost": 1}, {"cost": 5}]' % name)[1] == {"cost": 5}
