"""edcem analyse"""

from dataclasses import asdict, replace
from pathlib import Path

import click

from edcem.analysis.options import PARTS, AnalysisOptions
from edcem.language import Text
from edcem.problems import InputError
from edcem.tables.request import Layout
from edcem_cli.analysis_display import show_analysis
from edcem_cli.options import INPUT, REPORTS, layout_options, option, result_options
from edcem_cli.output import Output
from edcem_cli.remote import document_from, file_from, file_or_id

_DEFAULTS = AnalysisOptions()


@click.command(
    "analyse",
    help=str(
        Text("Say why each item has its rank, and how firm that is.", "解释各药品的排名，并检验其稳健性。")
    ),
)
@click.argument("data", type=INPUT)
@option(
    "--scheme",
    type=INPUT,
    en="Train on DATA with this scheme. Not needed if DATA holds its own.",
    zh="用该评价方案在数据上训练；数据工作簿中已有方案时可省略。",
)
@option(
    "--model",
    type=INPUT,
    en="Score with a saved model; with --server, a model's id will do.",
    zh="用已保存的模型评分；使用 --server 时也可以是模型编号。",
)
@option(
    "--item",
    "items",
    multiple=True,
    metavar="ID",
    en="Explain this item; part of its id will do. Repeat it to compare items.",
    zh="解释该药品（可只写名称的一部分）；多次给出则两两比较。",
)
@option(
    "--parts",
    metavar="NAMES",
    en=f"Only these, with commas between: {', '.join(PARTS)}.",
    zh=f"只做其中几项，以逗号分隔：{', '.join(PARTS)}。",
)
@option(
    "--draws",
    type=int,
    en="Draws for each source of doubt. The default suits the table's size.",
    zh="每类不确定性的模拟次数，默认按数据表大小确定。",
)
@option(
    "--spread",
    type=float,
    default=_DEFAULTS.spread,
    show_default=True,
    en="Each weight is drawn within this part of itself.",
    zh="权重上下浮动的比例。",
)
@option("--seed", type=int, default=_DEFAULTS.seed, show_default=True, en="For the draws.", zh="随机数种子。")
@result_options(*REPORTS)
@layout_options
def command(
    data: Path,
    scheme: Path | None,
    model: Path | None,
    items: tuple[str, ...],
    parts: str | None,
    draws: int | None,
    spread: float,
    seed: int,
    output: Output,
    server: str | None,
    layout: Layout,
) -> None:
    if scheme and model:
        text = Text("Give --scheme or --model, not both.", "--scheme 与 --model 只能给出一个。")
        raise InputError.of("scheme-and-model", text)
    options = AnalysisOptions(items, PARTS if parts is None else parts, draws, seed, spread)  # type: ignore[arg-type]
    if items and parts is None and not output.path and output.format in (None, "table"):
        options = replace(options, parts=("intervals",))  # all that is shown beside the items themselves
    report = output.report
    if server:
        fields = {"data": data, "scheme": scheme, "model": file_or_id(model), **asdict(options)}
        if report:
            output.save(file_from(server, "report", layout, **fields, **asdict(report)))
        if output.format or not report:
            output.deliver(document_from(server, "analysis", layout, **fields), show_analysis)
        return
    from edcem.analysis.api import analyse
    from edcem.evaluation.api import run_stages
    from edcem.models import load_evaluation_model

    result = run_stages(data, load_evaluation_model(model) if model else scheme, layout, typed=True)
    analysis = analyse(result, options)
    if report:
        from edcem.reports.api import evaluation_report

        output.save(evaluation_report(result, report, analysis))
    output.deliver(analysis.document(), show_analysis)
