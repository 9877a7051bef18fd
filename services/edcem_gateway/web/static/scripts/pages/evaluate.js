// From a project's draft to a run: the data step, and the scheme step unless a model is to score the table.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { ask } from "../app/jobs.js";
import { t } from "../app/language.js";
import { go } from "../app/router.js";
import { mayLoseChanges } from "../data/changes.js";
import { Preview } from "../data/preview.js";
import { newTable, tableFields } from "../data/table.js";
import { run, setTable, yardstickFields } from "../evaluation/work.js";
import { pointsStep } from "../points/step.js";
import { canTypePoints, isTyped } from "../points/typed-table.js";
import { openDraft } from "../projects/draft.js";
import { draftHead } from "../projects/head.js";
import { draft as draftScheme } from "../scheme/drafting.js";
import { Editor } from "../scheme/editor.js";
import { button, link } from "../widgets/controls.js";
import { confirmed } from "../widgets/dialog.js";
import { notesList, notice } from "../widgets/feedback.js";
import { withFiles } from "../widgets/file-sets.js";
import { dropZone, fileButton, fileList, takePastedCells } from "../widgets/files.js";
import { modelName } from "../widgets/job-lists.js";
import { tile } from "../widgets/layout.js";

const ONWARD = { class: "primary", icon: "next" };
const FROM_TABLE = t("Draft from the table", "根据数据表起草");

export async function show({ parts: [id, step, cell], signal }) {
  if (!id) return redirect("");
  const draft = await openDraft(id, signal);
  const { kind, scheme, schemeFile, model, table } = draft.content;
  if (kind === "tree") return redirect(`trees/${id}`);
  if (step === "scheme" && !model && (scheme || schemeFile || table)) return schemeStep(draft, signal);
  const typed = table ? isTyped(table) : step === "points";
  return typed && scheme && canTypePoints(scheme) ? typingStep(draft, signal) : dataStep(draft, cell, signal);
}

const redirect = (path) => location.replace(`#/${path}`);
const address = (draft, step) => `evaluate/${draft.project.id}/${step}`;
const stepLink = (label, draft, step, style) => link(label, `#/${address(draft, step)}`, style);
const runButton = (draft, isReady) =>
  button(t("Run the evaluation", "开始评价"), async () => (await isReady()) && run(draft), ONWARD);

function frame(draft, { step, title, about, verdict, onward }, ...contents) {
  const steps = [
    ["data", t("Data", "数据")],
    !draft.content.model && ["scheme", t("Scheme", "评价方案")],
    [null, t("Result", "结果")],
  ];
  const entry = ([path, label], at) =>
    h(
      "li",
      h(
        path ? "a" : "span",
        { href: path && `#/${address(draft, path)}`, "aria-current": path === step ? "step" : null },
        h("b", `${at + 1}`),
        label,
      ),
    );
  const list = h("ol.steps", { "aria-label": t("Steps", "步骤") }, steps.filter(Boolean).map(entry));
  return [
    draftHead(draft, title, about, list),
    contents,
    verdict && h("div.card.spread.onward", verdict, h("div.row", onward)),
  ];
}

async function dataStep(draft, cell, signal) {
  const { table, model, scheme } = draft.content;
  const title = model
    ? t("Score medicines with a model", "用模型为药品评分")
    : t("Check the data", "核对数据");
  const against = model && (await modelNotice(model, signal));
  const take = (file) => {
    setTable(draft, newTable(file));
    go(address(draft, "data"));
  };
  if (!table) {
    takePastedCells(take, signal);
    const verdict = scheme && h("span.muted", t("No table yet", "尚未导入数据"));
    const onward = [
      scheme &&
        canTypePoints(scheme) &&
        stepLink(t("Type the points here", "直接录入得分"), draft, "points", { icon: "edit" }),
      stepLink(t("Go to the scheme", "编辑评价方案"), draft, "scheme"),
    ];
    const zone = dropZone(t("Drop your table of medicines here", "将药品数据表拖到此处"), take);
    return frame(draft, { step: "data", title, verdict, onward }, against, zone);
  }
  const preview = new Preview(table, {
    against: (stop) => yardstickFields(draft, stop),
    save: () => setTable(draft, table),
    replace: take,
    offer: (checked) => [assessorFiles(draft), redraftOffer(draft, checked)],
    signal,
  });
  preview.ready.then(() => {
    if (!cell || signal.aborted) return;
    history.replaceState(null, "", `#/${address(draft, "data")}`);
    preview.edit({ cell });
  });
  const isReady = async () =>
    (await preview.check())?.ok || preview.element.querySelector(".problems")?.focus();
  const onward = model
    ? runButton(draft, isReady)
    : stepLink(t("Next: the scheme", "下一步：评价方案"), draft, "scheme", ONWARD);
  const about = t("This is your table as it was understood.", "以下是系统识别出的表格，请核对。");
  return frame(
    draft,
    { step: "data", title, about, verdict: preview.verdict, onward },
    against,
    preview.element,
  );
}

/** Where the scheme has assessors, each may have filled in a file of their own. */
function assessorFiles(draft) {
  const { table, scheme } = draft.content;
  const [first, ...others] = [table.data].flat();
  if (!scheme?.assessor && !others.length) return null;
  const set = (files) => {
    setTable(draft, { ...newTable(files.length ? [first, ...files] : first), layout: table.layout });
    go(address(draft, "data"));
  };
  const add = async (files) => {
    const question = t("Add the file? Several cannot be mended here.", "添加该文件？多个文件无法在此修改。");
    if (await mayLoseChanges(table, question)) set((await withFiles([first, ...others], files)).slice(1));
  };
  return h(
    "div.row",
    fileButton(t("Add another assessor's file", "添加其他评价人的文件"), add, { multiple: true }),
    fileList(others, set),
  );
}

/** Once the table has been turned or replaced, a scheme that the user has worked on may no longer fit it. */
function redraftOffer(draft, { problems }) {
  const { scheme, drafted } = draft.content;
  if (!scheme || drafted || !problems.some(({ code }) => code === "unknown-column")) return null;
  const again = async () => {
    const lost = t(
      "The present scheme's weights and directions will be lost.",
      "现有方案中的权重和方向将会丢失。",
    );
    if (!(await confirmed(t("Draft the scheme again?", "重新起草方案？"), lost, FROM_TABLE))) return;
    draft.change({ scheme: undefined });
    go(address(draft, "data"));
  };
  return notice(
    "info",
    t("The scheme names columns that this table lacks.", "评价方案用到了本表中没有的列。"),
    h(
      "div.row",
      button(FROM_TABLE, () => again(), { icon: "table" }),
      stepLink(t("Go to the scheme", "编辑评价方案"), draft, "scheme"),
    ),
  );
}

async function modelNotice(id, signal) {
  const model = await get(`models/${id}`, signal).catch((error) =>
    error.status === 404 ? null : Promise.reject(error),
  );
  if (!model) return notice("bad", t("This model has been deleted or withdrawn.", "该模型已被删除或撤回。"));
  return notice(
    "info",
    t(
      `The model "${modelName(model)}" stays as it is: new medicines are measured by it.`,
      `使用模型“${modelName(model)}”评分，模型本身保持不变。`,
    ),
  );
}

async function typingStep(draft, signal) {
  const { element, verdict, ready } = await pointsStep(draft, signal);
  const onward = [stepLink(t("Go to the scheme", "编辑评价方案"), draft, "scheme"), runButton(draft, ready)];
  return frame(draft, { step: "data", title: t("Enter the points", "录入得分"), verdict, onward }, element);
}

async function schemeStep(draft, signal) {
  const table = draft.content.table && tableFields(draft.content.table);
  const { scheme } = await yardstickFields(draft, signal).catch((error) =>
    error.problems?.length ? {} : Promise.reject(error),
  );
  if (!scheme) return dataStep(draft, null, signal);
  // A table that cannot be read offers no columns. The editor's own check says why.
  const { columns = [], notes } = table ? await draftScheme(table, signal).catch(() => ({})) : {};
  const fromTable = async () => (await draftScheme(table)).scheme;
  const offer = (take) =>
    tile("table", FROM_TABLE, t("One indicator for each column", "每列作为一项指标"), async () =>
      take(await fromTable()),
    );
  const editor = new Editor(structuredClone(scheme), columns, {
    table,
    draft,
    signal,
    offers: table && offer,
    redraft: table && fromTable,
    save: (edited) => draft.change({ scheme: edited, drafted: undefined }),
    judge: (edited, stop) =>
      table
        ? ask("checks", { ...table, scheme: edited }, stop, "?limit=0")
        : draftScheme({ scheme: edited }, stop),
    mend: ({ cell }) => go(address(draft, `data/${cell ?? ""}`)),
  });
  const onward = table
    ? [stepLink(t("Back", "上一步"), draft, "data"), runButton(draft, () => editor.isReady())]
    : stepLink(t("Next: add the data", "下一步：导入数据"), draft, "data", ONWARD);
  const title = t("Build the scheme", "制定评价方案");
  const about = t(
    "Say what counts, how much, and which way is better. Weights count only against their siblings.",
    "确定评价哪些指标、各占多少权重、哪个方向更好。权重只在同级之间比较，不必凑成 100。",
  );
  const page = { step: "scheme", title, about, verdict: editor.verdict, onward };
  return frame(draft, page, draft.content.drafted && notesList(notes, 0), editor.element);
}
