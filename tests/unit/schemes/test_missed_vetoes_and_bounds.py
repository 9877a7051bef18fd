"""Vetoes and bounds that the table writes in another way. All medicines are fictional."""

import pytest

import edcem
from edcem.files import File
from edcem.schemes.drafts.api import draft_job
from edcem.schemes.options import DraftOptions
from edcem.schemes.parsing import parse_scheme

COST = {"name": "费用", "kind": "continuous", "better": "lower"}


def problems(cells, criterion=COST, veto=None, header="列"):
    table = [{"药品": f"M{at}", "费用": at + 1.5, header: cell} for at, cell in enumerate(cells.split("|"))]
    scheme = {"id": "药品", "criteria": [criterion], "vetoes": [{"column": "列", **veto}] if veto else []}
    return [problem.code for problem in edcem.check(table, scheme)]


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("C级", "A|B|C"),
        ("C", "A级|B级|C级"),
        ("B，C", "A|B|C"),
        ("B或C", "A|B"),
        ("C", "A|B、C"),
        ("甲", "甲类|乙类"),
        ("甲类", "甲类|甲|乙类"),
        (["B", "C级"], "A|B|C"),
        ("撤市", "已撤市|在售"),
        ("grade c", "A|B|C"),
        ("withdrawen", "withdrawn|marketed"),
        ("3级", "I级|II级|III级"),
        ("三级", "1级|2级|3级"),
        ("重度", "轻|中|重"),
        ("C+D", "A|C|D"),
        ("C D", "A|C|D"),
        ("C", "A|C*"),
        ("C", "A|C(孕早期)"),
        ("撤市", "撤市（2020）|在售"),
        ("禁用", "慎用|孕妇禁用"),
        ("withdrawn", "Withdrawn in 2020|marketed"),
    ],
)
def test_a_veto_on_a_label_that_the_column_writes_another_way_is_an_error(label, cells):
    assert problems(cells, veto={"is": label}) == ["unknown-label"]


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("丙类", "甲类|乙类"),
        ("D", "A|B|C"),
        ("III", "I|II"),
        ("重度", "轻度|中度"),
        ("极低", "高|低"),
        ("撤市", "未撤市|在售"),
        ("not recommended", "recommended|optional"),
        ("ineffective", "effective|unclear"),
        ("category X", "category B|category C"),
        (["C", "C级"], "A|C"),
        ("高", "较高|中"),
        ("A", "A+|B"),
        ("4级", "I级|III级"),
        ("黑框警告", "无黑框警告|一般警告"),
        ("withdrawn", "never withdrawn|marketed"),
        ("禁用", "禁用|孕妇禁用"),
    ],
)
def test_a_veto_that_no_medicine_happens_to_meet_is_no_error(label, cells):
    assert problems(cells, veto={"is": label}) == []


def bands(limit):
    return {"name": "列", "unit": "%", "bands": [{"below": limit, "points": 1}, {"points": 5}]}


def test_a_band_of_80_beside_the_unit_percent_is_at_80_percent():
    records = [{"id": "A", "x": "66%"}, {"id": "B", "x": "92%"}]
    rate = {"name": "x", "unit": "%", "bands": [{"below": 80, "points": 1}, {"points": 4}]}
    assert edcem.evaluate(records, {"id": "id", "criteria": [rate]}).totals.tolist() == [25, 100]


@pytest.mark.parametrize(("limit", "cells"), [(5, "2%|92%"), (1, "0.2%|3%")])
def test_a_band_that_is_a_hundred_times_what_was_meant_is_an_error(limit, cells):
    assert problems(cells, bands(limit)) == ["wrong-unit"]


@pytest.mark.parametrize(
    ("limit", "cells"), [(0.8, "66%|92%"), (1, "0%|92%"), (1.2, "66%|92%"), (3, "50%|250%")]
)
def test_a_band_within_reach_of_the_percentages_is_no_error(limit, cells):
    assert problems(cells, bands(limit)) == []


def test_a_veto_that_is_a_hundred_times_what_was_meant_is_an_error():
    assert problems("2%|12%", veto={"above": 10, "unit": "%"}) == ["wrong-unit"]
    assert problems("2|12", veto={"above": 10, "unit": "%"}, header="列(%)") == ["wrong-unit"]
    assert problems("2|12", veto={"above": 0.1, "unit": "%"}, header="列(%)") == []


def test_a_band_that_is_a_hundredth_of_what_was_meant_is_an_error():
    assert problems("66|92", bands(0.8)) == ["wrong-unit"]
    assert problems("66|92", {**bands(0.8), "unit": None}, header="列(%)") == ["wrong-unit"]
    assert problems("66|92", {**bands(0.8), "unit": "(%)"}, header="列(%)") == []


def test_a_scheme_that_release_one_stored_still_runs_with_such_a_veto():
    fields = {"id": "药品", "criteria": [COST], "vetoes": [{"column": "列", "is": "C级"}]}
    assert edcem.check([{"药品": "甲", "费用": 1.5, "列": "C"}], parse_scheme(fields, version=1)) == []


def rate(**keys):
    return {"name": "列", **keys}


def counted(*cutoffs, **keys):
    return rate(kind="discrete", better="higher", merge="threshold", of=["列"], cutoffs=cutoffs, **keys)


@pytest.mark.parametrize(
    ("percentages", "fractions"),
    [
        ({"criteria": [bands(80)]}, {"criteria": [bands(0.8)]}),
        ({"criteria": [rate(worst=0, best=80, unit="%")]}, {"criteria": [rate(worst=0, best=0.8, unit="%")]}),
        ({"criteria": [counted(5, 80, unit="%")]}, {"criteria": [counted(0.05, 0.8, unit="%")]}),
        (
            {"criteria": [COST], "vetoes": [{"column": "列", "below": 80, "unit": "%"}]},
            {"criteria": [COST], "vetoes": [{"column": "列", "below": 0.8, "unit": "%"}]},
        ),
    ],
)
@pytest.mark.parametrize("form", ["yaml", "xlsx"])
def test_beside_the_unit_percent_every_kind_of_bound_may_be_a_percentage(percentages, fractions, form):
    saved = draft_job(None, {"id": "药品", **percentages}, options=DraftOptions(format=form))
    assert edcem.load_scheme(saved) == parse_scheme({"id": "药品", **fractions})


def test_only_the_cutoffs_that_columns_are_held_against_become_fractions():
    inner = {"merge": "threshold", "of": ["a", "b"], "cutoffs": [50, 80]}
    (indicator,) = parse_scheme({"id": "id", "criteria": [counted(2, unit="%") | {"of": [inner]}]}).indicators
    assert [merge.cutoffs for merge in indicator.merges()] == [(2,), (0.5, 0.8)]


def every_kind(bound):
    limits = [{"below": bound, "points": 1}, {"points": 5}]
    return [
        {"criterion": rate(bands=limits)},
        {"criterion": rate(worst=0, best=bound)},
        {"criterion": counted(bound)},
        {"veto": {"below": bound}},
    ]


@pytest.mark.parametrize("keys", every_kind(80))
def test_with_no_unit_80_beside_cells_such_as_66_percent_is_an_error(keys):
    assert problems("66%|92%", **keys) == ["wrong-unit"]


@pytest.mark.parametrize("keys", every_kind(0.8))
@pytest.mark.parametrize("cells", ["66|92", "0|66|92"])
def test_with_no_unit_a_fraction_under_a_header_with_percent_is_an_error(keys, cells):
    assert problems(cells, header="列(%)", **keys) == ["wrong-unit"]


@pytest.mark.parametrize("keys", every_kind(0.8))
def test_a_small_bound_among_small_percentages_is_no_error(keys):
    assert problems("0.2|0.9|3", header="列(%)", **keys) == []


@pytest.mark.parametrize("keys", every_kind(80))
def test_values_with_no_percent_sign_may_all_lie_far_below_a_bound(keys):
    keys = {"veto": {"above": 80}} if "veto" in keys else keys
    assert problems("0.3|0.9", **keys) == []


def test_a_model_trained_on_fractions_refuses_a_column_of_hundreds():
    scheme = {"id": "id", "criteria": [rate(worst=0.5, best=1)]}
    model = edcem.evaluate([{"id": "A", "列": 0.66}, {"id": "B", "列": 0.92}], scheme).model
    assert [problem.code for problem in edcem.check([{"id": "C", "列(%)": 85}], model)] == ["wrong-unit"]


@pytest.mark.parametrize(
    "rows",
    [
        "指标,方向,分档\n涨幅,lower,<1500%=5; ≥1500%=1",
        "指标,方向,最差值,最优值\n涨幅,lower,1500%,0",
        "一票否决,涨幅,>1500%\n指标,类型,方向\n涨幅,连续,lower",
    ],
)
def test_a_sheet_refuses_1500_percent_which_would_be_read_as_15(rows):
    with pytest.raises(edcem.InputError, match="under 1000%"):
        edcem.load_scheme(File("scheme.csv", f"药品名称列,药品\n{rows}".encode()))


def test_a_small_part_of_a_sum_may_lie_far_below_its_scale():
    assert problems("0.3|0.9", rate(worst=100, best=20, merge="sum", of=["列", "费用"])) == []


@pytest.mark.parametrize(("best", "codes"), [(0.2, ["wrong-unit"]), (20, [])])
def test_a_straight_scale_must_span_a_formula_on_percentages(best, codes):
    assert problems("12|19", rate(formula="[列] - [费用]", worst=0, best=best), header="列(%)") == codes
