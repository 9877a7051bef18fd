// The results of a tree, a comparison and a prediction.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { amount, count, counted, moment, percent } from "../app/formats.js";
import { ask } from "../app/jobs.js";
import { t } from "../app/language.js";
import { button } from "../widgets/controls.js";
import { awaited, notesList, notice } from "../widgets/feedback.js";
import { nameOf, TYPES } from "../widgets/job-lists.js";
import { listing, meter, pageHead, tabs } from "../widgets/layout.js";
import { csvButton, reportButton } from "../widgets/reports.js";
import { comparison } from "./comparison.js";
import { treeDrawing } from "./drawing.js";
import { predictionForm, predictions } from "./predicting.js";
import { reopen } from "./work.js";

const MOST_ROWS = 20_000;
const MOST_RULES = 500;
const TABS = [
  ["", t("Tree", "决策树"), ({ tree, model, notes }) => [treeDrawing(tree, model), notesList(notes)]],
  ["rules", t("Rules", "规则"), rules],
  ["accuracy", t("Accuracy", "准确率比较"), accuracy],
  ["predict", t("Predict", "预测"), ({ model }) => predictionForm(model)],
];

export { reopen };

export async function open(job, signal) {
  const result = await get(
    `jobs/${job.id}/result?limit=${job.type === "tree" ? MOST_RULES : MOST_ROWS}`,
    signal,
  );
  const head = (about, ...actions) => pageHead(nameOf(job), `${about} · ${moment(job.created)}`, actions);
  const again = () => button(t("Edit and run again", "修改后重算"), () => reopen(job), { icon: "edit" });
  const csv = () => csvButton(`jobs/${job.id}`);
  if (job.type === "prediction")
    return () => [head(TYPES.prediction, csv()), partial(result), predictions(result)];
  if (job.type === "comparison")
    return () => [head(TYPES.comparison, again(), csv(), reportButton({ job: job.id })), comparison(result)];
  const { rows, leaves } = result.summary;
  const { target } = result.model;
  const about = t(
    `Predicts ${target} · ${counted(rows, "case")} · ${counted(leaves, "leaf", "leaves")}`,
    `预测“${target}” · ${count(rows)} 例 · ${leaves} 个叶节点`,
  );
  return ([wanted]) => {
    const [path, , view] = TABS.find(([name]) => name === wanted) ?? TABS[0];
    return [
      head(
        about,
        again(),
        csv(),
        reportButton({ job: job.id, of: path === "accuracy" ? "comparison" : "tree" }),
      ),
      tabs(t("Parts of the result", "结果内容"), `#/jobs/${job.id}/`, TABS, path),
      view(result, job),
    ];
  };
}

function partial({ page: { limit, total } }) {
  return (
    total > limit &&
    notice(
      "info",
      t(
        `The first ${count(limit)} of ${count(total)} are shown. The CSV has all.`,
        `共 ${count(total)} 条，此处显示前 ${count(limit)} 条；导出 CSV 可得到全部。`,
      ),
    )
  );
}

function rules(result) {
  const conditions = (rule) =>
    h(
      "div.conditions",
      rule.conditions.length
        ? rule.conditions.map((condition) => h("span", condition))
        : t("Always", "无条件"),
    );
  const columns = [
    { title: t("If all of these hold", "同时满足以下条件"), cell: conditions },
    { title: result.model.target, cell: ({ label }) => h("b", String(label)) },
    { title: t("Cases", "样本数"), number: true, cell: ({ support }) => amount(support) },
    {
      title: t("Right on these cases", "训练集符合率"),
      cell: (rule) => meter(percent(rule.accuracy), rule.accuracy),
    },
  ];
  return [
    partial(result),
    listing(
      t("Rules", "规则"),
      columns,
      [...result.rules].sort((a, b) => b.support - a.support),
    ),
  ];
}

function accuracy(result, job) {
  result.comparing ??= ask("comparisons", { job: job.id });
  result.comparing.catch(() => delete result.comparing);
  const own = percent(result.summary.accuracy);
  const warning = t(
    `The tree is right on ${own} of the cases that it grew from, which flatters it. Report its accuracy on unseen cases.`,
    `该决策树在训练数据上的准确率为 ${own}，这一数字偏高。报告时请使用测试集准确率。`,
  );
  const compared = result.comparing.then((found) => comparison(found, result.model.options.algorithm));
  return [
    notice("info", warning),
    awaited(compared, t("Testing on cases that are held back…", "正在用留出的样本检验…")),
  ];
}
