"""How many draws a table can afford, and the words that say what was drawn."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from edcem.analysis.findings import DOUBTS, Doubt, Sampling
from edcem.analysis.options import LEAST_DRAWS, USUAL_SPREAD, AnalysisOptions
from edcem.analysis.strata import Stratum
from edcem.language import NOTHING, Text
from edcem.problems import InputError, Place
from edcem.schemes.scheme import Scheme

# Costs are counted in cells to be clustered. This many take about a second.
BUDGET = 13_000_000
_MOST_BUDGETS = 100  # for a number of draws that the user chooses
_MOST_RANKS = 50_000_000  # held at once for the intervals
_COUNTS = (10_000, 5000, 2000, 1000, 500, 200, 100, 50)
_MOST_ALONE = 100  # scorings for one doubt alone
_MOST_TOGETHER = 500
WEIGHINGS = 4  # by default, the draws of weights that each scoring serves
_MOST_REUSES = 10
_RESCORED: tuple[Doubt, ...] = ("training", "gaps", "values")
_TOO_LARGE = Text("Not drawn: the table is too large.", "数据表过大，未作模拟。")


def retraining_cost(stratum: Stratum) -> int:
    """The overhead for each indicator is worth about 40 items."""
    return (
        len(stratum.scheme.columns)
        * (len(stratum) + 40)
        * max(1, stratum.scheme.clusters // 2)
        * (1 if stratum.scheme.fuzzifier == 2 else 10)
    )


def scorings_per_training(stratum: Stratum, resampled: bool) -> int:
    """For how many draws of the cells one training serves: the more items, the less one moves a curve.

    Where the items are `resampled` too, the curves differ far more, so more of them are needed.
    """
    return min(max(len(stratum) // (50 if resampled else 15), 1), _MOST_REUSES)


def weight_spread(scheme: Scheme, options: AnalysisOptions) -> float | None:
    """How far weights are drawn; None, by default, for a table of points, which has them from a guideline."""
    return USUAL_SPREAD if options.spread is None and not scheme.all_points else options.spread


def plan_draws(strata: Sequence[Stratum], options: AnalysisOptions) -> tuple[Sampling, ...]:
    """How often each doubt is drawn. `strata` are those with two items or more."""
    if not strata:
        why = Text("Not drawn: no two items are ranked together.", "没有可相互比较的药品，未作模拟。")
        return tuple(Sampling(doubt, name, 0, why) for doubt, name in DOUBTS.items())
    frozen, spread = strata[0].frozen, weight_spread(strata[0].scheme, options)
    weighing = sum(len(one) * (1 + len(one.scheme.indicators) / 100) + 5 for one in strata) * 2
    training = sum(map(_rescoring_cost if frozen else retraining_cost, strata))
    absent = dict(_absent_doubts(strata, spread))
    rescored = [doubt for doubt in _RESCORED if doubt not in absent]
    if options.draws:
        _refuse_too_many(options.draws, weighing + training * bool(rescored), max(map(len, strata)))
    draws: dict[Doubt, int] = dict.fromkeys(DOUBTS, 0)
    draws |= dict.fromkeys(rescored, options.draws or min(_MOST_ALONE, _affordable(training)))
    if "weights" not in absent:
        draws["weights"] = draws["together"] = options.draws or _affordable(weighing)
    if any(draws[doubt] for doubt in rescored):  # The conclusion rests on these, so they get twice the time.
        scorings = min(_MOST_TOGETHER, _affordable(training / 2))
        draws["together"] = options.draws or scorings * (WEIGHINGS if draws["weights"] else 1)
    if len(alone := [doubt for doubt in DOUBTS if doubt != "together" and draws[doubt]]) == 1:
        draws[alone[0]] = draws["together"]  # they are the same draws
    if len(absent) == len(DOUBTS) - 1:
        absent["together"] = Text("Not drawn: nothing varies.", "没有需要模拟的不确定因素。")
    ways = _ways(spread or 0, frozen, [DOUBTS[doubt] for doubt in alone])
    for doubt in ("gaps", "values", "together"):
        ways[doubt] += _reuse(doubt, draws, strata, options)
    return tuple(
        Sampling(doubt, name, count, ways[doubt])
        if (count := draws[doubt])
        else Sampling(doubt, name, 0, absent.get(doubt, _TOO_LARGE), doubt not in absent)
        for doubt, name in DOUBTS.items()
    )


def _reuse(
    doubt: Doubt, draws: Mapping[Doubt, int], strata: Sequence[Stratum], options: AnalysisOptions
) -> Text:
    """Says which work the draws of this doubt share, since they then tell less than as many separate ones."""
    text, weighings = NOTHING, 1
    if doubt == "together" and draws["weights"] and not options.draws and any(map(draws.get, _RESCORED)):
        weighings = WEIGHINGS
        text = Text(
            f"Each scoring of the table serves {weighings} draws of the weights.",
            f"每次重新评分搭配 {weighings} 组权重。",
        )
    reuses = scorings_per_training(max(strata, key=len), doubt == "together")
    trained = draws["training"] and (doubt == "together" or not strata[0].frozen)
    if trained and reuses > 1 and (draws["gaps"] or draws["values"]):
        most = reuses * weighings
        text += Text(f"Up to {most} draws share one set of curves.", f"最多 {most} 次模拟共用一组评分曲线。")
    return text


def _rescoring_cost(stratum: Stratum) -> int:
    return len(stratum.scheme.columns) * (len(stratum) // 3 + 20) + len(stratum.curves.centres)


def _absent_doubts(strata: Sequence[Stratum], spread: float | None) -> Iterator[tuple[Doubt, Text]]:
    result = strata[0].result
    if spread is None:
        yield (
            "weights",
            Text("Not drawn: the weights are the full marks of fixed points.", "权重即各项满分，不作扰动。"),
        )
    if not any(len(one.curves.centres) for one in strata):
        yield "training", Text("Not drawn: nothing is learned.", "没有由数据学习的得分，无需重抽样。")
    gappy = np.logical_or.reduce(result.prepared.indicators.filled)
    if not any(gappy[one.items].any() for one in strata):
        yield "gaps", Text("Not drawn: no ranked item has a gap.", "参与排名的药品没有缺失值，无需模拟。")
    if not result.value_errors:
        yield "values", Text("Not drawn: no value has an error.", "数据均未给出误差，未作模拟。")


def _affordable(cost: float) -> int:
    least = LEAST_DRAWS if LEAST_DRAWS * cost <= 4 * BUDGET else 0
    return next((count for count in _COUNTS if count * cost <= BUDGET), least)


def _refuse_too_many(draws: int, cost: float, items: int) -> None:
    most = int(min(_MOST_BUDGETS * BUDGET / cost, _MOST_RANKS / items if items**2 > _MOST_RANKS else np.inf))
    if draws > most:
        text = Text(
            f"{draws:,} draws would take too long on this table. Leave the option out",
            f"该数据表做 {draws:,} 次模拟耗时过长。请去掉此选项",
        )
        fewer = Text(f", or ask for at most {most:,}.", f"，或改为不超过 {most:,} 次。")
        ending = fewer if most >= LEAST_DRAWS else Text(".", "。")
        raise InputError.of(
            "too-many-draws", Text(text.en + ending.en, text.zh + ending.zh), Place(path="draws")
        )


def _ways(spread: float, frozen: bool, drawn: Sequence[Text]) -> dict[Doubt, Text]:
    within = f"±{spread * 100:.4g}%"
    ways: dict[Doubt, Text] = {
        "weights": Text(
            f"Every weight, at every level, is drawn evenly within {within} of itself, "
            "and siblings are scaled to sum to 1.",
            f"各级权重分别在原值 {within} 范围内均匀抽取，同级权重再归一化。",
        ),
        "training": Text(
            "The ranked items are sampled with replacement, the curves are trained on the sample, "
            "and all are scored again.",
            "对参与排名的药品作有放回抽样，用样本重新训练评分曲线，再为全部药品评分。",
        ),
        "gaps": Text(
            "Each gap takes a value that another item reported in that column (any possible value, if fewer "
            "than two did), and any learned curves are trained again.",
            "每个缺失值随机取其他药品在该列的报告值（报告值不足 2 个时取任一可能值）；"
            "如有评分曲线，则重新训练。",
        ),
        "values": Text(
            "Each value is drawn from the distribution that its counts, interval, standard error or range "
            f"gives{'' if frozen else ', and any learned curves are trained again'}.",
            "各数值按其例数、置信区间、标准误或范围对应的分布抽取"
            f"{'' if frozen else '；如有评分曲线，则重新训练'}。",
        ),
        "together": Text(
            f"All at once: {', '.join(name.en.lower() for name in drawn)}.",
            f"同时考虑{'、'.join(name.zh for name in drawn)}。",
        ),
    }
    if frozen:
        ways["training"] = Text(
            "The model's training rows are not at hand, so its centres stay, and their shares are drawn "
            "as another sample of the same size might give them. This leaves out doubt about the centres.",
            "已保存的模型不含训练数据，因此中心保持不变，仅按同等样本量的抽样误差重新抽取各中心的占比；未计入中心位置的不确定性。",
        )
        ways["gaps"] = Text(
            "Each gap takes one of the model's centres, by their shares; in a merge or under fixed points, "
            "a value that another item reported. The model is not trained again.",
            "每个缺失值按占比随机取模型的一个中心（合并指标和固定分值指标取其他药品的报告值），模型不重新训练。",
        )
    return ways
