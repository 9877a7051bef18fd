// One job: its stages while it runs, and then its result or why there is none.

import { get, getFile, post } from "../app/api.js";
import { h, live } from "../app/dom.js";
import { failureOf, follow, isUnfinished } from "../app/jobs.js";
import { t } from "../app/language.js";
import { button } from "../widgets/controls.js";
import { failureNotice, loading } from "../widgets/feedback.js";
import { download } from "../widgets/files.js";
import { icon } from "../widgets/icons.js";
import { nameOf, TYPES } from "../widgets/job-lists.js";
import { card, pageHead } from "../widgets/layout.js";

const STAGES = {
  preprocessing: t("Reading the table and filling gaps", "读取数据，填补缺失值"),
  training: t("Learning each indicator's scores", "学习各指标的评分曲线"),
  scoring: t("Scoring, and testing how firm the ranks are", "计算得分，检验排名的稳健性"),
  trees: t("Working on the tree", "计算决策树"),
};
const evaluation = () => import("../result/page.js");
const trees = () => import("../trees/page.js");
const VIEWS = { analysis: evaluation, evaluation, tree: trees, comparison: trees, prediction: trees };

// The last result, with its view's state, so that moving between its tabs fetches nothing.
let shown = null;

export async function show({ parts: [id, ...parts], signal, interim }) {
  let job = await get(`jobs/${id}`, signal);
  if (isUnfinished(job)) {
    const stages = live("ol.stages", () => stageList(job));
    interim(running(job, stages));
    job = await follow(`jobs/${id}`, signal, (state) => {
      job = state;
      stages.redraw();
    });
  }
  const view = await VIEWS[job.type]?.();
  if (job.status !== "succeeded") {
    const again =
      view?.reopen &&
      button(t("Open its data again", "重新打开数据"), () => view.reopen(job), { icon: "edit" });
    return [pageHead(nameOf(job), TYPES[job.type], again), failureNotice(failureOf(job))];
  }
  if (!view) {
    const save = async () => download(await getFile(`jobs/${id}/result`));
    return pageHead(
      nameOf(job),
      TYPES[job.type],
      button(t("Download", "下载"), save, { class: "primary", icon: "download" }),
    );
  }
  if (shown?.id !== id) {
    interim(loading(t("Fetching the result…", "正在获取结果…")));
    shown = { id, draw: await view.open(job, signal) };
  }
  return shown.draw(parts, signal);
}

function running(job, stages) {
  const cancel = button(t("Cancel", "取消"), () => post(`jobs/${job.id}/cancel`));
  const about = t(
    "You can leave this page. The result will be in the history.",
    "可以离开本页，结果会保存在历史记录中。",
  );
  stages.setAttribute("aria-live", "polite");
  return [pageHead(nameOf(job), TYPES[job.type]), card([t("Running", "正在运行"), about, cancel], stages)];
}

function stageList({ stages, stage, status }) {
  const now = stages.indexOf(stage);
  const waiting = status === "queued" && h("span.muted", t("(waiting for its turn)", "（排队中）"));
  return stages.map((name, at) =>
    h(
      "li",
      { class: at < now ? "done" : null, "aria-current": at === now ? "step" : null },
      at < now && icon("done"),
      STAGES[name],
      at === now && waiting,
    ),
  );
}
