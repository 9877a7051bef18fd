"""The paragraph that says how the scores were made, in brief and in full."""

from collections.abc import Iterator

import numpy as np

from edcem.evaluation.result import Evaluation
from edcem.language import NOTHING, Text, quoted
from edcem.reports.content.frame import SOFTWARE
from edcem.reports.content.view import View
from edcem.reports.wording import counted, joined
from edcem.schemes.scales import ProportionalPoints, StraightScale
from edcem.schemes.scheme import Scheme

JUDGEMENT = Text(
    "The ranking follows from this scheme's weights and this table's values. It informs the committee's "
    "judgement, and does not replace it.",
    "排名取决于本评价方案的权重和所提供的数据，供决策参考，不能代替专家的专业判断。",
)
_PAPER = Text(
    "Wen Hao et al., Chinese Journal of Evidence-Based Medicine 2022, 22(10):1196-1200, "
    "doi:10.7507/1672-2531.202206101",
    "温浩等，中国循证医学杂志，2022，22(10)：1196-1200，doi:10.7507/1672-2531.202206101",
)


def basis(scheme: Scheme) -> Text:
    """The name of the method. In Chinese it follows a verb, so it brings its own space."""
    if _learns(scheme):
        return Text("the EDCEM-CPM model", " EDCEM-CPM 模型")
    if scheme.all_points:
        return Text("fixed points", "固定分值评分法")
    return Text("the scheme's own scales", "评价方案规定的评分标尺")


def meaning(scheme: Scheme) -> Text:
    """What a score is, and what it is not."""
    if scheme.in_points:
        marks = f"{sum(one.full_marks or 0 for one in scheme.criteria):g}"
        scaled = Text("A total is their percentage.", "总分为所得分值占满分的百分比。")
        whole = Text(f"Full marks are {marks} points.", f"各项满分合计 {marks} 分。")
        return whole if marks == "100" else whole + scaled
    if not _learns(scheme):
        return Text(
            "Every score runs from 0 to 100 on a scale that the scheme fixes.",
            "各指标均按评价方案规定的标尺折算为 0～100 分。",
        )
    return Text(
        "A learned score is a medicine's standing among the training medicines. It is not a mark out of "
        "100, and the pass marks of point-based guidelines, such as 60 or 70, do not apply to it.",
        "模型得分表示药品在参比药品中的相对位置，不是百分制成绩，不适用评分类指南中 60 分、70 分等合格线。",
    )


def margins(view: View) -> Text:
    """What a margin is, if any indicator has one."""
    if not any(curves.margins.any() for curves in view.result.model.curves):
        return NOTHING
    return Text(
        "A difference smaller than an indicator's margin counts in proportion. Unless the scheme gives it, "
        "the margin is a convention, about a tenth of the typical value, and not a clinical threshold.",
        "小于满额差距的差别按比例计分；评价方案未指定时，满额差距约取典型值的十分之一，这是计算上的约定，不是临床界值。",
    )


def in_brief(view: View) -> Text:
    """The method in a few sentences."""
    scheme = view.result.scheme
    gaps = Text("Gaps scored as the worst case.", "缺失值按最差情况计分。")
    has_gaps = view.result.filled_cells.any()
    return joined(
        [
            *_model(view),
            _sums(scheme),
            gaps if has_gaps else None,
            _assessors(view),
            meaning(scheme),
            _draws(view),
            JUDGEMENT,
        ]
    )


def in_full(view: View) -> Text:
    """The method, to cite."""
    result, scheme = view.result, view.result.scheme
    steps = [*_gap_methods(result), *_curves(scheme), *_given_scales(scheme), _assessors(view), _sums(scheme)]
    return joined([*_model(view), *steps, *_apart(scheme), meaning(scheme), _draws(view)])


def _learns(scheme: Scheme) -> bool:
    return any(one.learned for one in scheme.indicators)


def _model(view: View) -> Iterator[Text]:
    scheme, saved = view.result.scheme, view.analysis.frozen
    if not _learns(scheme):
        by = basis(scheme)
        yield Text(
            f"Medicines were scored with {SOFTWARE}, by {by.en}.", f"使用 {SOFTWARE}，按{by.zh}进行评价。"
        )
        return
    yield Text(
        f"Medicines were evaluated with {SOFTWARE}, which follows the steps of the EDCEM-CPM model "
        f"({_PAPER.en}). Its formulas are a reconstruction from that paper's prose, with additions of its "
        "own, and are not claimed to reproduce the authors' scores.",
        f"使用 {SOFTWARE}，按 EDCEM-CPM 模型（{_PAPER.zh}）的步骤进行评价。"
        "所用公式系依据该文的文字描述重构，并有所补充，不保证复现原作者的评分。",
    )
    trained = sum(curves.items for curves in view.result.model.curves)
    yield Text(
        f"The scoring model {'had been trained beforehand, on' if saved else 'was trained on'} "
        f"{counted(trained, 'medicine')}.",
        f"评分模型{'为事先保存的模型，' * saved}由 {trained:,} 个参比药品训练得到。",
    )
    if scheme.rules == "paper":
        yield Text(
            "The paper's rules were used, under which filled gaps take part in training.",
            "采用论文规则，填补值参与训练。",
        )
    else:
        yield Text(
            "The standard rules were used, under which a filled gap does not shape a continuous "
            "indicator's curve.",
            "采用标准规则，填补值不影响连续型指标的评分曲线。",
        )
    yield margins(view)


def _curves(scheme: Scheme) -> Iterator[Text]:
    if not (learned := [one for one in scheme.indicators if one.learned]):
        return
    if any(one.kind == "continuous" for one in learned):
        yield Text(
            "Each continuous indicator was clustered by exact C-means and then fuzzy C-means "
            f"({scheme.clusters} clusters, fuzzifier {scheme.fuzzifier:g}), which gave centres and their "
            "shares; values between centres were scored by linear interpolation.",
            f"连续型指标先后经 C 均值（精确解）和模糊 C 均值聚类（聚类数 {scheme.clusters}，模糊指数 "
            f"{scheme.fuzzifier:g}）得到各中心及其占比，中心之间的取值按线性插值计分。",
        )
    if any(one.kind == "discrete" for one in learned):
        yield Text(
            "A discrete indicator's centres were its distinct values, and their shares its frequencies.",
            "离散型指标以各取值为中心，以其频率为占比。",
        )
    own = (
        Text("half its own (the ridit)", "自身占比的一半（ridit 法）")
        if scheme.curve == "ridit"
        else Text("its own", "自身占比（累积法）")
    )
    yield Text(
        f"A centre scored 100 times the sum of the shares of all worse centres and {own.en}.",
        f"各中心的得分为所有较差中心的占比加{own.zh}，再乘以 100。",
    )


def _given_scales(scheme: Scheme) -> Iterator[Text]:
    if any(isinstance(one.scale, StraightScale) for one in scheme.indicators):
        yield Text(
            "A straight scale ran from 0 at the scheme's worst value to 100 at its best, and no further.",
            "线性标尺以方案规定的最差值为 0 分、最优值为 100 分，超出部分不再增减。",
        )
    if any(isinstance(one.scale, ProportionalPoints) for one in scheme.indicators):
        yield Text(
            "Proportional points were full marks for the best value, and in proportion to it for any other.",
            "按比例计分的指标以最优值为满分，其余按与最优值之比折算。",
        )
    if not scheme.in_points and any(one.full_marks for one in scheme.indicators):
        yield Text(
            "Indicators with fixed points scored their percentage of full marks.",
            "固定分值指标按所得分值占满分的百分比计分。",
        )


def _assessors(view: View) -> Text:
    if not (agreement := view.result.assessors):
        return NOTHING
    count = len(agreement.names)
    return Text(
        f"{count} assessors scored separately; a cell is their mean, unless it was settled.",
        f"由 {count} 位评价人分别评分，取其均值；经裁定的项目以裁定为准。",
    )


def _sums(scheme: Scheme) -> Text:
    if scheme.in_points:
        return Text("Medicines were ranked by the sum of their points.", "各项得分相加，并据此排名。")
    return Text(
        "Scores were summed up the tree of criteria by the scheme's weights, and medicines were ranked "
        "by total.",
        "按评价方案的权重逐级加权求和得到总分，并据此排名。",
    )


def _apart(scheme: Scheme) -> Iterator[Text]:
    done = Text("training and ranking", "训练和排名") if _learns(scheme) else Text("ranking", "排名")
    if scheme.within:
        name = quoted(scheme.within[-1])
        yield Text(f"Each class of {name.en} had its own {done.en}.", f"按{name.zh}分类别{done.zh}。")
    if scheme.vetoes:
        yield Text(f"Vetoed medicines took no part in {done.en}.", f"被一票否决的药品不参与{done.zh}。")


def _draws(view: View) -> Text:
    if not view.drawn:
        return NOTHING
    draws, seed = view.analysis.sampling[-1].draws, view.analysis.options.seed
    return Text(
        f"The 5–95% rank intervals come from {draws:,} simulations (seed {seed}).",
        f"排名的 5%～95% 区间由 {draws:,} 次模拟得到（随机种子 {seed}）。",
    )


def _gap_methods(result: Evaluation) -> Iterator[Text]:
    scheme, fields = result.scheme, np.flatnonzero(result.prepared.observations.gaps.any(axis=1))
    gappy = [scheme.indicator_of(field) for field in fields.tolist()]
    if any(one.full_marks for one in gappy):
        yield Text(
            "Under fixed points, a missing value got the fewest points unless the scheme said otherwise.",
            "除评价方案另有规定外，固定分值指标的缺失值按最低分值计。",
        )
    if any(one.learned for one in gappy):
        yield Text(
            "Unless the scheme said otherwise, a missing value was filled as the worst case: 0 (or a lower "
            "training value) where higher is better, the largest training value where lower is better, or "
            "the worst label.",
            "除评价方案另有规定外，缺失值按最差情况填补：越高越好的指标取 0（参比药品中有负值时取其最小值），"
            "越低越好的指标取参比药品的最大值，等级指标取最差等级。",
        )
    if np.isnan(result.indicator_scores).any():
        yield Text(
            "The weight of an indicator that did not apply passed to its siblings.",
            "不适用指标的权重按比例分给同级的其他指标。",
        )
    if (void := result.prepared.observations.inapplicable) is not None and any(
        scheme.not_applicable_for(scheme.indicator_of(field)) == "zero"
        for field in np.flatnonzero(void.any(axis=1)).tolist()
    ):
        yield Text("Under points, what did not apply got the fewest.", "不适用的计分项目按最低分值计。")
