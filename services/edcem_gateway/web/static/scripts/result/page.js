import { get } from "../app/api.js";
import { h, live } from "../app/dom.js";
import { count, counted, moment } from "../app/formats.js";
import { t, told } from "../app/language.js";

import { begin, reopen } from "../evaluation/work.js";
import { button, link } from "../widgets/controls.js";
import { loading, notice } from "../widgets/feedback.js";
import { nameOf } from "../widgets/job-lists.js";
import { pageHead, tabs } from "../widgets/layout.js";
import { csvButton, explainButton, reportButton } from "../widgets/reports.js";
import { assessors } from "./assessors.js";
import { curves } from "./curves.js";
import { medicine } from "./medicine.js";
import { ranking } from "./ranking.js";
import { Result } from "./result.js";
import { isReweighted } from "./reweighting.js";
import { robustness } from "./robustness.js";
import { sideBySide } from "./side-by-side.js";
import { sliders } from "./sliders.js";

const MOST_ITEMS = 20_000;
// [path, label, view, whether a result has it]
const TABS = [
  ["", t("Ranking", "排名"), ranking],
  ["medicine", t("Medicines", "药品详情"), medicine],
  ["compare", t("Side by side", "药品对比"), sideBySide],
  ["assessors", t("Assessors", "评价人一致性"), assessors, (result) => result.assessors],
  [
    "indicators",
    t("Indicators", "指标曲线"),
    curves,
    (result) => result.isLearned || result.value_intervals?.length,
  ],
  ["weights", t("What if", "调整权重"), sliders],
  ["robustness", t("How firm", "稳健性"), robustness],
];

const reopenData = (job) => reopen(job, "data");

export { reopenData as reopen };

/** `early` is the view that was shown while the job ran, if any. Its ranking stays in the page, as the user left it. */
export async function open(job, signal, early) {
  const path = `jobs/${job.id}/result`;
  const first = !early && (await get(`${path}?limit=1`, signal));
  if (first && first.page.total > MOST_ITEMS) return () => tooLarge(new Result(first, job));
  const answer = await get(path, signal);
  const result = early?.result.absorb(answer, job) ?? new Result(answer, job);
  let kept = early?.ranking;
  return ([wanted, subject]) => {
    if (!result.analysed) return [head(result), sealedNotice(result), ranking(result)];
    const [tab, , view] = partsOf(result).find(([name]) => name === wanted) ?? TABS[0];
    const contents = (view === ranking && kept) || view(result, subject);
    kept = null;
    return [
      head(result),
      tabBar(result, tab),
      view !== sliders && isReweighted(result) && trialNotice(result),
      contents,
    ];
  };
}

/**
 * The ranking of a job whose analysis still runs, laid out as it will be in the end. `conclude(answer)` adds the
 * intervals and the conclusion.
 */
export function early(job, evaluation, cancel) {
  const result = new Result(evaluation, job, true);
  const progress = live("div.card.spread.onward", () => [
    loading(
      result.strata
        ? t("The intervals are ready. Working out the reasons…", "排名区间已得出，正在分析各药品的得分原因…")
        : t("The ranking is ready. Testing how firm it is…", "排名已得出，正在检验其稳健性…"),
    ),
    cancel,
  ]);
  const [top, parts, shown] = [head(result), tabBar(result, ""), ranking(result)];
  for (const unready of [top.lastChild, parts]) unready.inert = true;
  const conclude = (answer) => {
    if (!answer || !result.isPending) return;
    result.absorb(answer);
    progress.redraw();
  };
  return { result, ranking: shown, contents: [top, parts, shown, progress], conclude };
}

const partsOf = (result) => TABS.filter(([, , , has]) => !has || has(result));
const tabBar = (result, tab) =>
  tabs(t("Parts of the result", "结果内容"), `#/${result.address("")}`, partsOf(result), tab);

const TRIAL_LEFT_OUT = t(
  "This uses the scheme's weights, not those that you tried under What if.",
  "此处使用方案原有的权重，不含在“调整权重”中试算的权重。",
);

function trialNotice(result) {
  const back = link(t("Back to the trial", "返回试算"), `#/${result.address("weights")}`, { class: "quiet" });
  return notice("warn", h("div.spread", TRIAL_LEFT_OUT, back));
}

const isSealed = ({ model }) => !model.indicators && !model.within;

function about(result) {
  const { job, items } = result;
  const medicines = result.page?.total ?? items.length;
  const indicators = result.indicatorNames.length;
  const size = t(
    `${counted(medicines, "medicine")} · ${counted(indicators, "indicator")}`,
    `${count(medicines)} 个药品 · ${indicators} 项指标`,
  );
  const rules = result.rules === "paper" && result.isLearned && t("The paper's rules", "原文规则");
  return [result.model.name !== nameOf(job) && result.model.name, size, rules, moment(job.created)]
    .filter(Boolean)
    .join(" · ");
}

function head(result) {
  const { job } = result;
  const ownTable = !result.has("institution");
  const caution = () => isReweighted(result) && TRIAL_LEFT_OUT;
  return pageHead(
    nameOf(job),
    about(result),
    ownTable && button(t("Edit and run again", "修改后重算"), () => reopen(job, "scheme"), { icon: "edit" }),
    button(t("Score new medicines", "为新药品评分"), () => begin(null, { model: { id: job.model } }), {
      icon: "model",
    }),
    csvButton(`jobs/${job.id}`),
    job.type !== "analysis" && !isSealed(result) && explainButton({ job: job.id }),
    !isSealed(result) && reportButton({ job: job.id }, { details: true, caution }),
  );
}

function sealedNotice(result) {
  const text = t(
    "The model's owner has not disclosed its numbers, so there are scores and ranks, but no curves or report.",
    "该模型的所有者未公开模型的数值，因此只提供得分和排名，不提供评分曲线和报告。",
  );
  return isSealed(result) && notice("info", text);
}

function tooLarge(result) {
  const most = count(MOST_ITEMS);
  const text = t(
    `A page shows at most ${most} medicines. Download the CSV to see this ranking.`,
    `页面最多显示 ${most} 个药品，请导出 CSV 查看排名。`,
  );
  return [head(result), notice("info", told(result, "conclusion"), text)];
}
