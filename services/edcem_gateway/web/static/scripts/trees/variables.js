// The variables of a table: how much the tree gains from each, and their values by class.

import { h } from "../app/dom.js";
import { count, percent } from "../app/formats.js";
import { t } from "../app/language.js";
import { card, listing, meter } from "../widgets/layout.js";

const MOST_VARIABLES = 300;
const VARIABLE = t("Variable", "变量");

export function importance(variables, folds) {
  const title = t("Which variables matter", "变量的重要性");
  const columns = [
    { title: VARIABLE, cell: ({ name }) => name },
    {
      title: t("Share of the information gained", "信息增益占比"),
      cell: ({ share }) => meter(percent(share), share),
    },
    folds && {
      title: t("Folds that chose it", "入选折数"),
      number: true,
      cell: (one) => `${one.folds}/${folds}`,
    },
  ];
  const about = t(
    "A variable that few folds choose owes its place partly to chance.",
    "入选折数少的变量，其入树带有偶然性。",
  );
  const list = listing(title, columns, variables.slice(0, MOST_VARIABLES));
  return variables.length > 0 && card([title, about], list, unlisted(variables));
}

function unlisted(variables) {
  const rest = variables.length - MOST_VARIABLES;
  const text = t(`${count(rest)} more are not shown.`, `另有 ${count(rest)} 个变量未列出。`);
  return rest > 0 && h("small.muted", text);
}

export function characteristics({ classes, rows, variables }) {
  const lines = variables
    .slice(0, MOST_VARIABLES)
    .flatMap(({ name, shown, values = [], missing }) => [
      [h("b", name), shown],
      ...values.map((one) => [h("span.indented", one.value ?? t("Others", "其他")), one.shown]),
      ...(missing[0] ? [[h("span.indented.muted", t("Missing", "缺失")), missing.map(count)]] : []),
    ]);
  const columns = [t("All", "全部"), ...classes].map((label, at) => ({
    title: `${label} (n=${count(rows[at])})`,
    number: true,
    cell: ([, cells]) => cells?.[at],
  }));
  const title = t("Baseline characteristics", "基线特征");
  const about = t(
    "Median (first quartile, third quartile), or count (share of the known values).",
    "中位数（第一四分位数, 第三四分位数）或例数（占已知值的比例）。",
  );
  return card(
    [title, about],
    listing(title, [{ title: VARIABLE, cell: ([name]) => name }, ...columns], lines),
    unlisted(variables),
  );
}
