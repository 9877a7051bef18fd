// The table that a committee reads: items down, medicines across, with full marks and subtotals.

import { h } from "../app/dom.js";
import { NOTHING, points } from "../app/formats.js";
import { t } from "../app/language.js";
import { badge } from "../widgets/feedback.js";
import { card, listing } from "../widgets/layout.js";
import { NOT_APPLICABLE, nameColumn, rowClass } from "./criteria-rows.js";
import { criterionRows, restsOnGap, scoreOf } from "./item-values.js";
import { marks, rankText } from "./result.js";

const MOST_ITEMS = 40;

export function pointsTable(result) {
  const { full_marks: fullMarks, dimensions, shown } = result;
  const items = shown.slice(0, MOST_ITEMS);
  const gap = (item, { leaves }) =>
    leaves.some((at) => restsOnGap(item, result.indicators[at])) && [badge(t("Gap", "缺失"), "warn"), " "];
  const all = { leaves: [...result.indicators.keys()] };
  const criterion = (row) => ({
    ...row,
    marks: points(row.facts?.full_marks ?? fullMarks[row.name]),
    cell: (item) => [
      gap(item, row),
      h(
        "span",
        { title: item.sources?.[row.at] },
        scoreOf(item, row) == null ? NOT_APPLICABLE : points(result.pointsOf(item, row.name, !row.group)[0]),
      ),
    ],
  });
  const closing = (name, cell, marks = "") => ({ name, level: 1, group: true, marks, cell });
  const whole = dimensions.reduce((sum, name) => sum + fullMarks[name], 0);
  const rows = [
    ...criterionRows(result).map(criterion),
    // A total is always out of 100, whatever the full marks sum to.
    closing(
      Math.abs(whole - 100) < 1e-9 ? t("Total", "总分") : t("Total, out of 100", "总分（折合百分制）"),
      (item) => [gap(item, all), result.totalText(item.total)],
      "100",
    ),
    closing(t("Rank", "排名"), rankText),
    result.has("tier") &&
      closing(t("Tier", "推荐分级"), (item) => (item.tier ? [gap(item, all), item.tier] : NOTHING)),
  ];
  const columns = [
    nameColumn,
    { title: t("Full marks", "满分"), number: true, cell: (row) => row.marks },
    ...items.map((item) => ({
      title: [result.link(item), marks(item)],
      number: true,
      cell: (row) => row.cell(item),
    })),
  ];
  const title = t("Points by item", "评分明细");
  const cut = t(`The first ${MOST_ITEMS} medicines.`, `仅列出排名前 ${MOST_ITEMS} 的药品。`);
  return card(
    [title, shown.length > items.length && cut],
    listing(title, columns, rows.filter(Boolean), rowClass),
  );
}
