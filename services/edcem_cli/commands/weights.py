"""edcem weights"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edcem.files import File
from edcem.formatting import fixed, p_value
from edcem.language import Text, current_language
from edcem.problems import InputError
from edcem.reports.options import ReportOptions
from edcem.schemes.options import refuse_to_replace, scheme_format
from edcem.weighting.options import EXPERT_METHODS, METHODS, WeightOptions
from edcem_cli.options import INPUT, OUTPUT, REPORTS, declared_options, option, result_options
from edcem_cli.output import Output, say_saved
from edcem_cli.runner import Runner, with_runner
from edcem_cli.terminal import show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

_HELP = Text(
    "Derive a scheme's weights from experts' sheets or from the data.\n\n"
    "METHOD is ahp or delphi, and FILES are the experts' sheets; or entropy or critic, and FILE is the "
    "table; or a combination such as ahp+entropy or scheme+critic, where scheme stands for the weights that "
    "it has. With -o FILE.docx or FILE.xlsx it writes the tables that reviewers ask for.",
    "根据专家的表格或数据求出评价方案的权重。\n\n"
    "METHOD 为 ahp（层次分析法）或 delphi（德尔菲法）时，FILES 为专家的表格；为 entropy（熵权法）或 critic "
    "时，FILES 为数据表；也可组合，如 ahp+entropy、scheme+critic（scheme 指方案中现有的权重）。"
    "用 -o 文件.docx 或 .xlsx 可得到供评审使用的统计表。",
)
_COLUMNS = {
    "mean": Text("Mean", "均值"),
    "deviation": Text("SD", "标准差"),
    "variation": Text("Variation", "变异系数"),
    "full_marks": Text("Full marks", "满分比"),
    "expert_share": Text("Experts", "主观权重"),
    "data_share": Text("Data", "客观权重"),
    "weight": Text("Weight", "权重"),
    "share": Text("Share of total", "组合权重"),
    "before": Text("Before", "原组合权重"),
}
_ROUND = {
    "round": Text("Round", "轮次"),
    "experts": Text("Experts", "专家数"),
    "response_rate": Text("Response rate", "积极系数"),
    "authority": Text("Authority", "权威系数"),
    "w": Text("Kendall's W", "协调系数 W"),
    "chi_square": Text("Chi-square", "卡方值"),
    "df": Text("df", "自由度"),
    "p": Text("p", "P 值"),
}


@click.command("weights", help=str(_HELP))
@click.argument("method", type=click.Choice(METHODS, case_sensitive=False), metavar="METHOD")
@click.argument("files", type=INPUT, nargs=-1)
@option(
    "--scheme",
    type=INPUT,
    en="The scheme, unless the data's workbook holds it.",
    zh="评价方案；数据工作簿中已有方案时可省略。",
)
@option(
    "--data",
    type=INPUT,
    en="The table, where FILES are experts' sheets.",
    zh="数据表（FILES 为专家表格时使用）。",
)
@option(
    "--save-scheme",
    type=OUTPUT,
    en="Write the scheme with its new weights: .xlsx, .yaml or .json.",
    zh="保存带有新权重的评价方案：.xlsx、.yaml 或 .json。",
)
@option(
    "--blank",
    type=OUTPUT,
    en="Write a blank questionnaire (.xlsx) for ahp or delphi.",
    zh="生成 ahp 或 delphi 的空白问卷（.xlsx）。",
)
@option(
    "--force",
    is_flag=True,
    en="Replace a scheme or questionnaire that exists.",
    zh="要写入的方案或问卷已存在时将其覆盖。",
)
@declared_options(WeightOptions, without={"method", "blank", "format", "lang"})
@result_options(*REPORTS)
@with_runner
def command(
    method: str,
    files: tuple[Path, ...],
    scheme: Path | None,
    data: Path | None,
    save_scheme: Path | None,
    blank: Path | None,
    force: bool,
    output: Output,
    runner: Runner,
    **settings: Any,
) -> None:
    options = WeightOptions(method, blank=bool(blank), lang=current_language(), **settings)
    files = tuple({path.resolve(): path for path in files}.values())  # patterns may name one file twice
    if options.by_experts not in EXPERT_METHODS and len(files) == 1 and not data:
        data, files = files[0], ()
    if blank and (blank.suffix.lower() != ".xlsx" or files or save_scheme or output.path):
        text = Text(
            "--blank writes an .xlsx file, and needs only the scheme.",
            "--blank 生成 .xlsx 文件，且只需要评价方案。",
        )
        raise InputError.of("bad-option", text)
    form = scheme_format(save_scheme) if save_scheme else None
    if (written := blank or save_scheme) and not force:
        refuse_to_replace(written)

    def here() -> "Document | File":
        from edcem.weighting.api import weights_job

        return weights_job(scheme, files, data, runner.layout, options)

    result = runner.run("weights", options, here=here, scheme=scheme, experts=files, data=data)
    if not isinstance(result, File):
        if output.report:
            output.save(_report(result, output.report))
        output.deliver(result, _show)
        if form:
            result = _scheme_file(result.head["scheme"], form)
    if written and isinstance(result, File):
        result.save(written)
        say_saved(written)


def _report(document: "Document", options: ReportOptions) -> File:
    from edcem.reports.api import report_file
    from edcem.reports.content.weights import weights_outline

    return report_file(weights_outline(document, options), options.format, "weights")


def _scheme_file(fields: dict[str, Any], form: str) -> File:
    from edcem.schemes.drafts.api import scheme_file
    from edcem.schemes.drafts.proposal import Proposal

    return scheme_file(Proposal(fields), form, current_language())


def _show(document: "Document") -> None:
    head, keys = document.head, [key for key in _COLUMNS if key in document.columns]
    rows = [
        ["· " * (row["level"] - 1) + row["name"], *(_figure(row[key], 4) for key in keys)]
        for row in document.records()
    ]
    show_table([Text("Criterion", "指标"), *(_COLUMNS[key] for key in keys)], rows)
    if "matrices" in head:
        show()
        headers: list[Text | str] = [
            Text("Group", "判断矩阵"),
            Text("Expert", "专家"),
            "λmax",
            "CI",
            "CR",
            Text("Consistent", "一致性检验"),
        ]
        show_table(headers, map(_matrix_row, head["matrices"]))
    if "rounds" in head:
        show()
        show_table(list(_ROUND.values()), map(_round_row, head["rounds"]))
    show()
    show(Text.from_fields(head, "convention"))


def _round_row(figures: Mapping[str, Any]) -> list[object]:
    return [p_value(figures[key]).lstrip("P=") if key == "p" else _figure(figures[key], 3) for key in _ROUND]


def _matrix_row(matrix: Mapping[str, Any]) -> list[object]:
    figures = [_figure(matrix[key], 4) for key in ("lambda_max", "consistency_index", "consistency_ratio")]
    verdict = Text("yes", "通过") if matrix["consistent"] else Text("no", "未通过")
    return [
        matrix["group"] or Text("(first level)", "（一级指标）"),
        matrix["expert"] or Text("(pooled)", "（汇总）"),
        *figures,
        verdict,
    ]


def _figure(value: float | None, digits: int) -> object:
    return fixed(value, digits) if isinstance(value, float) else value
