"""The report of an evaluation, brief or full: the analysis that it needs, its title and its facts."""

from edcem.analysis.api import Analysis, analyse
from edcem.analysis.options import AnalysisOptions
from edcem.changes.api import compare_runs
from edcem.changes.runs import ResultSource
from edcem.evaluation.result import Evaluation
from edcem.language import Text
from edcem.reports.content import brief, frame, full, methods
from edcem.reports.content.view import View
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Outline
from edcem.reports.wording import Words, shortened

_KIND = Text("Medicine evaluation report", "药品综合评价报告")
# What a brief report works out for each part that is asked for. It shows no doubt on its own.
_IN_BRIEF = {"intervals": "conclusion"} | {
    part: part for part in ("conclusion", "break-even", "leave-one-out")
}


def evaluation_outline(
    result: Evaluation,
    options: ReportOptions,
    analysis: Analysis | AnalysisOptions | None = None,
    since: ResultSource | None = None,
) -> Outline:
    """What the report says. The arguments are those of `evaluation_report`."""
    changes = None if since is None else compare_runs(since, result)
    view, scheme = _view(result, options, analysis), result.scheme
    facts: list[tuple[Text, Words]] = [
        (Text("Scheme", "评价方案"), shortened(scheme.name, 100) or "—"),
        (Text("Medicines", "评价药品数"), f"{len(result.ids):,}"),
        (Text("Indicators", "评价指标数"), f"{len(scheme.indicators):,}"),
        *frame.provenance(result.model.id, result.prepared.observations.fingerprint),
    ]
    title, basis = options.title or shortened(scheme.name, 100), methods.basis(scheme)
    subtitle = frame.subtitle(_KIND if title else Text(f"By {basis.en}", f"基于{basis.zh}"), options)
    blocks = (brief if options.brief else full).blocks(view, options, changes)
    return Outline(options.language, title or _KIND, subtitle, facts, blocks, cover=not options.brief)


def _view(result: Evaluation, options: ReportOptions, analysis: Analysis | AnalysisOptions | None) -> View:
    asked = analysis.options if isinstance(analysis, Analysis) else analysis or AnalysisOptions()
    if not isinstance(analysis, Analysis):
        # The report works out the reasons itself, for only the items that it shows.
        parts = [part for part in asked.parts if part != "reasons"]
        if options.brief:
            parts = list(dict.fromkeys(_IN_BRIEF[part] for part in parts if part in _IN_BRIEF))
        analysis = analyse(result, asked, parts=parts)
    elif analysis.result is not result:
        raise ValueError("The analysis is of another evaluation.")
    return View(analysis, options.brief or options.format != "xlsx", "reasons" in asked.parts)
