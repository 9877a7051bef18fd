// One job: its stages while it runs, and then its result or why there is none.

import { get, getFile, post } from "../app/api.js";
import { h, live } from "../app/dom.js";
import { failureOf, follow, isUnfinished } from "../app/jobs.js";
import { t } from "../app/language.js";
import { mendInBatch } from "../batches/mending.js";
import { earlyResults } from "../evaluation/work.js";
import { placeOfJob, runBar } from "../projects/runs.js";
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
const VIEWS = {
  analysis: evaluation,
  evaluation,
  tree: trees,
  comparison: trees,
  prediction: trees,
  validation: trees,
};

// The last result, with its view's state, so that moving between its tabs fetches nothing.
let shown = null;

export async function show({ parts: [id, ...parts], signal, interim }) {
  let job = await get(`jobs/${id}`, signal);
  const [view, place] = await Promise.all([VIEWS[job.type]?.(), placeOfJob(job, signal)]);
  const name = place.run ? (place.run.name ?? (job.batch ? job.name : place.project.name)) : job.name;
  const withBar = (contents) => [runBar(job, place), contents];
  const isWaitedFor = isUnfinished(job);
  let early;
  if (isWaitedFor)
    [job, early] = await wait({ ...job, name }, view, signal, (contents) => interim(withBar(contents)));
  job = { ...job, name };
  if (job.status !== "succeeded") return withBar(failed(job, view));
  if (!view) {
    const save = async () => download(await getFile(`jobs/${id}/result`));
    const saveButton = button(t("Download", "下载"), save, { class: "primary", icon: "download" });
    return withBar(pageHead(nameOf(job), TYPES[job.type], saveButton));
  }
  const key = JSON.stringify(job);
  if (shown?.key !== key) {
    if (!isWaitedFor) interim(loading(t("Fetching the result…", "正在获取结果…")));
    shown = { key, draw: await view.open(job, signal, early) };
  }
  return withBar(await shown.draw(parts, signal));
}

function failed(job, view) {
  const again = job.batch
    ? button(t("Mend its table", "修改数据表"), () => mendInBatch(job), { icon: "edit" })
    : view?.reopen &&
      button(t("Open its data again", "重新打开数据"), () => view.reopen(job), { icon: "edit" });
  return [pageHead(nameOf(job), TYPES[job.type], again), failureNotice(failureOf(job))];
}

/**
 * Shows the stages, and then an analysis's ranking and intervals as they come. Gives the job once it has ended,
 * and the early view if one is shown.
 */
async function wait(job, view, signal, interim) {
  let [state, early] = [job];
  const cancel = () => button(t("Cancel", "取消"), () => post(`jobs/${job.id}/cancel`));
  const stages = live("ol.stages", () => stageList(state));
  stages.setAttribute("aria-live", "polite");
  const about = t("You can leave this page: it goes on.", "可以离开本页，任务会继续运行。");
  interim([
    pageHead(nameOf(job), TYPES[job.type]),
    card([t("Running", "正在运行"), about, cancel()], stages),
  ]);
  const showEarly = async ({ ranking, conclusion }) => {
    const evaluation = await ranking;
    if (!evaluation || !isUnfinished(state)) return;
    early = view.early(job, evaluation, cancel());
    interim(early.contents);
    early.conclude(await conclusion);
  };
  if (job.type === "analysis" && !job.study) showEarly(earlyResults(job, signal));
  state = await follow(`jobs/${job.id}`, signal, (now) => {
    state = now;
    stages.redraw();
  });
  return [state, early];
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
