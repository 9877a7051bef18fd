"""Which items a report shows, in what order, and how it names them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from edcem.analysis.api import Analysis
from edcem.analysis.findings import Branch, StratumFindings
from edcem.analysis.strata import item_weights
from edcem.arrays import Floats, Integers
from edcem.documents.readable import HEADERS, standing_text
from edcem.evaluation.notes import within_stratum
from edcem.evaluation.result import MOST_ON_GAPS, Evaluation
from edcem.evaluation.totals import Hierarchy
from edcem.language import NOTHING, Text
from edcem.reports.outline import IN_CSV, IN_WORKBOOK, ReportColumn
from edcem.reports.wording import Style, Words, bracketed, printer, shortened

MOST_IN_BODY = 60  # rows of a table of items, on paper
MOST_SHEET_CELLS = 500_000
_MOST_STRATA = 6  # with charts and sentences of their own
MEDICINE, RANK, TOTAL = Text("Medicine", "药品"), Text("Rank", "排名"), Text("Total", "总分")
INDICATOR, WEIGHT, SCORE = Text("Indicator", "指标"), Text("Weight", "权重"), Text("Score", "得分")
TIER, FULL_MARKS = HEADERS["tier"], Text("Full marks", "满分")
TRAINING_MEAN = Text("Training medicines' mean", "参比药品均值")
_MANY_GAPS, _VETOED = Text("many gaps", "数据缺失较多"), Text("vetoed", "一票否决")
_MANY_GAPS_NOTE = Text(
    f"Many gaps means that over {MOST_ON_GAPS:.0%} of a medicine's weight rests on gaps.",
    f"数据缺失较多指缺失指标权重占比超过 {MOST_ON_GAPS:.0%}。",
)
_WIDENED = Text(
    "† The rank lies outside its draws, as it can when gaps score as the worst case, so the interval was "
    "widened to hold it.",
    "† 该药品的排名落在模拟区间之外（如缺失值按最差情况计分时），区间已扩大至包含该排名。",
)


@dataclass(frozen=True)
class View:
    """The items of an analysis as a report shows them. An item is a position in the table.

    A report that is not `paged` is a workbook, which has more room.
    """

    analysis: Analysis
    paged: bool
    with_reasons: bool

    @property
    def result(self) -> Evaluation:
        return self.analysis.result

    @property
    def in_points(self) -> bool:
        return self.result.scheme.in_points

    @property
    def drawn(self) -> bool:
        """Whether the draws are shown. Under fixed points they are not, unless they were asked for."""
        return self.analysis.quotes_chances

    @property
    def among_training(self) -> bool:
        """Whether the items are placed among those that trained a saved model."""
        return self.analysis.frozen and self.result.standing is not None

    @property
    def alone(self) -> bool:
        """Whether one item was scored under a saved model, so that its rank of 1 says nothing."""
        return self.among_training and self.ranked == 1

    @property
    def style(self) -> Style:
        """How totals are printed."""
        return "points" if self.in_points else "score"

    @cached_property
    def cutoffs(self) -> list[float]:
        return [tier.least for tier in self.result.scheme.tiers if np.isfinite(tier.least)]

    @cached_property
    def dimensions(self) -> list[Branch]:
        return [one for one in self.analysis.criteria if one.level == 1]

    @cached_property
    def ranked(self) -> int:
        return int(np.count_nonzero(self.result.ranks))

    @cached_property
    def order(self) -> Integers:
        """Every item, by stratum and rank; those that are not ranked come last."""
        ranks = self.result.ranks
        return np.lexsort((ranks, self.stratum, ranks == 0))

    @property
    def stratum(self) -> np.ndarray:
        return self.result.prepared.observations.stratum

    def best(self, most: int, *, unranked: bool = False) -> Integers:
        """The `most` best items, in order, taken from every stratum alike."""
        items = self.order if unranked else self.order[: self.ranked]
        ranks = self.result.ranks[items]
        return items[np.sort(np.argsort(np.where(ranks, ranks, len(items)), kind="stable")[:most])]

    def rows(self, columns: int, *, unranked: bool = False) -> Integers:
        """As many items as there is room for, in a table of so many columns."""
        return self.best(MOST_IN_BODY if self.paged else MOST_SHEET_CELLS // (columns + 4), unranked=unranked)

    def note(self, items: Integers, *, unranked: bool = False, rest: Text | None = None) -> Text:
        """What a reader of these items must know: which were cut, and what a mark means."""
        count, note = len(self.order) if unranked else self.ranked, self.gaps_note(items)
        if len(items) == count:
            return note
        cut = Text(
            f"Of {count:,} medicines, the best {len(items):,} are shown.",
            f"共 {count:,} 个药品，仅列出排名靠前的 {len(items):,} 个。",
        )
        return note + cut + (rest or (IN_WORKBOOK if self.paged else IN_CSV))

    def gaps_note(self, items: Integers) -> Text:
        return _MANY_GAPS_NOTE if self._many_gaps[items].any() else NOTHING

    @cached_property
    def featured(self) -> list[StratumFindings]:
        """The largest strata, which get charts and sentences of their own."""
        largest = sorted(self.analysis.strata, key=lambda one: -one.ranked)[:_MOST_STRATA]
        names = {one.name for one in largest if one.ranked}
        return [one for one in self.analysis.strata if one.name in names]

    def leaders(self, most: int) -> Iterator[tuple[StratumFindings, Integers]]:
        """Each featured stratum with its best items."""
        ranked = self.order[: self.ranked]
        for one in self.featured:
            yield one, ranked[self.stratum[ranked] == self.result.model.strata.index(one.name)][:most]

    def leaders_note(self, stratum: StratumFindings, items: Integers) -> Text:
        if len(items) == stratum.ranked:
            return NOTHING
        return Text(
            f"The best {len(items)} of {stratum.ranked:,} are shown.",
            f"仅显示 {stratum.ranked:,} 个药品中的前 {len(items)} 个。",
        )

    def titled(self, title: Text, stratum: StratumFindings) -> Text:
        """The title, with the stratum's name if there are several."""
        name = shortened(stratum.name, 40)
        return Text(f"{title.en}: {name}", f"{title.zh}：{name}") if self.result.scheme.within else title

    def placed(self, sentence: Text, stratum: StratumFindings) -> Text:
        """The sentence, after the stratum's name if there are several."""
        return within_stratum(self.result.scheme, stratum.name) + sentence

    def stratum_column(self, names: Sequence[str]) -> list[ReportColumn]:
        within = self.result.scheme.within
        return [ReportColumn(within[-1], names)] if within else []

    def keys(self, items: Integers) -> list[ReportColumn]:
        """The columns that open a table of items. In a workbook, a name is the bare id, for look-ups."""
        ranks, strata = self.result.ranks[items], self.result.model.strata
        columns = self.stratum_column([strata[code] for code in self.stratum[items].tolist()])
        if not self.alone:
            columns.append(ReportColumn(RANK, [rank or None for rank in ranks.tolist()], "whole"))
        if self.paged:
            return [*columns, ReportColumn(MEDICINE, [self.name(item) for item in items.tolist()])]
        columns.append(ReportColumn(MEDICINE, [self.result.ids[item] for item in items.tolist()]))
        marks = [self.mark(item) or "" for item in items.tolist()]
        return [*columns, ReportColumn(Text("Remark", "备注"), marks)] if any(marks) else columns

    def total(self, total: float) -> str:
        """A total as it is printed."""
        return printer(self.style, self.cutoffs)(total)

    def total_column(self, items: Integers) -> ReportColumn:
        return ReportColumn(TOTAL, self.result.totals[items], self.style, cutoffs=self.cutoffs)

    def outcome_columns(self, items: Integers) -> list[ReportColumn]:
        """The total, the tier, and under a saved model the place among its training items."""
        result, columns = self.result, [self.total_column(items)]
        if result.scheme.tiers:
            tiers = result.tiers()
            columns.append(
                ReportColumn(TIER, [tiers.values[code] for code in tiers.codes[items].tolist()], "centred")
            )
        if self.among_training and result.standing is not None:
            places = [
                standing_text(*place) if place[0] else None for place in result.standing.T[items].tolist()
            ]
            columns.append(ReportColumn(HEADERS["standing"], places, "centred"))
        return columns

    def mark(self, item: int) -> Text | None:
        """What must be said wherever the item's rank is shown."""
        if not self.result.prepared.observations.ranked[item]:
            return _VETOED
        return _MANY_GAPS if self._many_gaps[item] else None

    def name(self, item: int, most: int = 200, before: str = "") -> Words:
        """The item's id with its mark."""
        return bracketed(before + shortened(self.result.ids[item], most), self.mark(item))

    def labels(self, items: Integers) -> list[Words]:
        """Short names after their ranks, for charts and headings."""
        ids, ranks = self.result.ids, self.result.ranks
        return [
            self.name(item, 32 if ids[item].isascii() else 22, f"{ranks[item]}. " * (not self.alone))
            for item in items.tolist()
        ]

    def figures(self, key: str, items: Integers) -> Floats | None:
        """A column of the analysis, or None if that part was not run."""
        if (column := self._columns.get(key)) is None:
            return None
        return np.array(
            [column[item] for item in items.tolist()] if isinstance(column, list) else column[items], float
        )

    def intervals(self, items: Integers, doubt: str = "together") -> list[str | None] | None:
        """Each item's rank interval as text; None if that doubt was not drawn."""
        prefix = "" if doubt == "together" else f"{doubt}_"
        low, high, widened = (
            self.figures(prefix + key, items) for key in ("rank_low", "rank_high", "interval_widened")
        )
        if not self.drawn or low is None or high is None or widened is None:
            return None
        spans = zip(low.tolist(), high.tolist(), widened.tolist(), strict=True)
        return [
            f"{first:.0f}–{last:.0f}{'†' * (mark > 0)}" if first == first else None
            for first, last, mark in spans
        ]

    def draws_note(self, *intervals: Iterable[object]) -> Text:
        """What goes with every interval and chance: what the draws tried, and what † means."""
        widened = any("†" in str(span) for spans in intervals for span in spans)
        return self.analysis.strata[0].tried + (_WIDENED if widened else NOTHING)

    def scores(self, criteria: Sequence[Branch], items: Integers) -> Floats:
        """The scores of these criteria, (criteria, items)."""
        result = self.result
        rows = (
            (result.group_scores if one.group else result.indicator_scores)[self.position(one)]
            for one in criteria
        )
        return np.array([row[items] for row in rows])

    def weights(self, items: Integers) -> Floats:
        """Each indicator's weight in each of these items' totals, (indicators, items)."""
        return item_weights(Hierarchy.of(self.result.scheme), self.result.indicator_scores[:, items])

    def full_marks(self, criteria: Sequence[Branch]) -> Floats:
        """Each criterion's full marks, where the scheme is in points."""
        scheme = self.result.scheme
        return np.array(
            [
                (scheme.groups if one.group else scheme.indicators)[self.position(one)].full_marks
                for one in criteria
            ],
            float,
        )

    def training_means(self, criteria: Sequence[Branch], item: int) -> Floats | None:
        """The mean scores of the training items of this item's stratum, under a saved model that has them."""
        if not (self.among_training and (reference := self.result.model.reference)):
            return None
        count = len(self.result.scheme.indicators)
        nodes = [self.position(one) + count * one.group for one in criteria]
        return reference[int(self.stratum[item])].means.take(nodes)

    def position(self, criterion: Branch) -> int:
        """The criterion's position among the scheme's groups, or among its indicators."""
        return self._positions[criterion.group, criterion.name]

    @cached_property
    def _positions(self) -> dict[tuple[bool, str], int]:
        scheme = self.result.scheme
        groups = {(True, one.name): at for at, one in enumerate(scheme.groups)}
        return groups | {(False, one.name): at for at, one in enumerate(scheme.indicators)}

    @cached_property
    def _many_gaps(self) -> np.ndarray:
        return self.result.insufficient

    @cached_property
    def _columns(self) -> dict[str, Any]:
        return dict(self.analysis.columns())


def heaviest(criteria: Sequence[Branch], most: int) -> list[Branch]:
    """The `most` criteria with the greatest share of the total, in their own order."""
    order = np.argsort([-one.share for one in criteria], kind="stable")
    return [criteria[at] for at in sorted(order[:most].tolist())]


def criteria_note(shown: int, count: int) -> Text:
    """Says that only the heaviest criteria are shown, if so."""
    if shown == count:
        return NOTHING
    return Text(
        f"Of {count:,} criteria, the {shown} with most weight are shown.",
        f"共 {count:,} 项，仅列出权重最大的 {shown} 项。",
    )
