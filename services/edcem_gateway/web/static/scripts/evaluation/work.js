// The draft of an evaluation: a table, and a scheme or a model to judge it by.

import { getFile, post } from "../app/api.js";
import { ask, resultOf } from "../app/jobs.js";
import { t } from "../app/language.js";
import { go } from "../app/router.js";
import { tableFields, tableName, tableOfJob } from "../data/table.js";
import { redraft, startProject } from "../projects/draft.js";
import { draft as draftScheme } from "../scheme/drafting.js";

const EARLY_ROWS = "?limit=20000"; // as many as a page shows

// What was sent ahead of the last run: {run, ranking, conclusion}.
let sentAhead = null;

/** The job fields for the scheme or the model. With neither, a scheme is drafted from the table. */
export async function yardstickFields(draft, signal) {
  const { model, scheme, schemeFile, table, unsent = false } = draft.content;
  if (model) return { model };
  if (scheme) return { scheme };
  const made = await draftScheme(schemeFile ? { scheme: schemeFile } : tableFields(table), signal);
  signal?.throwIfAborted();
  draft.change({ scheme: made.scheme, drafted: !schemeFile, schemeFile: undefined, unsent });
  return { scheme: made.scheme };
}

/** A drafted scheme that the user has not touched follows the table. */
export function setTable(draft, table) {
  draft.change({ table, ...(draft.content.drafted && { scheme: undefined, drafted: undefined }) });
}

/** Opens a new project. `against` is {scheme}, {model: {id, name}} or nothing. */
export async function begin(table, { scheme, model } = {}, step = "data") {
  const name = table
    ? tableName(table)
    : scheme?.name || (model ? t("New medicines", "新药品评分") : t("New evaluation", "新的评价"));
  const draft = await startProject(name, { kind: "evaluation", table, scheme, model: model?.id });
  go(`evaluate/${draft.project.id}/${step}`);
}

/** The job fields for the scheme or the model that a job was sent with. None, if its workbook held the scheme. */
export async function yardstickOfJob({ id, stages, model, inputs }) {
  if (!stages.includes("training")) return model ? { model } : {};
  return inputs.some(({ role }) => role === "scheme")
    ? { scheme: await getFile(`jobs/${id}/inputs/scheme`) }
    : {};
}

/** Starts a draft from an earlier job. `change(scheme)` may alter its scheme on the way. */
export async function reopen(job, step, change) {
  const [table, { model, scheme: file }] = await Promise.all([tableOfJob(job), yardstickOfJob(job)]);
  const scheme = model ? undefined : await schemeOf(job, file);
  if (scheme) change?.(scheme);
  const draft = await redraft(job, { kind: "evaluation", table, model, scheme });
  if (draft && change) draft.change({ unsent: true });
  if (draft) go(`evaluate/${draft.project.id}/${model ? "data" : step}`);
}

/** The table of a failed job may be past reading. Its scheme is then read without it, unless the table held it. */
async function schemeOf(job, file) {
  try {
    return (await draftScheme({ job: job.id })).scheme;
  } catch (error) {
    if (!job.error || !error.problems?.length) throw error;
    return file && (await draftScheme({ scheme: file })).scheme;
  }
}

/** Starts a draft from a run, to be scored by that run's model. */
export async function reopenUnderModel(job) {
  const draft = await redraft(job, { kind: "evaluation", table: await tableOfJob(job), model: job.model });
  if (draft) go(`evaluate/${draft.project.id}/data`);
}

export async function run(draft) {
  const fields = { ...tableFields(draft.content.table), ...(await yardstickFields(draft)) };
  try {
    await analyse(fields, (more) => draft.run("analyses", more));
  } catch (error) {
    // An analysis would show the numbers of a model that its owner has not disclosed.
    if (error.code !== "sealed-model") throw error;
    await draft.run("evaluations", fields);
  }
}

/**
 * Sends the analysis by `send(fields)`, and ahead of it two jobs that end sooner: a plain evaluation, and the
 * conclusion alone. That has the analysis's seed, so its intervals are the very ones that will be kept.
 */
async function analyse(fields, send) {
  const ranking = await post("evaluations", fields);
  let [conclusion, job] = [];
  try {
    conclusion = await post("analyses", { job: ranking.id, parts: ["conclusion"] });
    job = await send({ job: ranking.id });
  } finally {
    const awaited = (sent) => sent && whole(resultOf(sent.id, undefined, EARLY_ROWS));
    sentAhead = { run: job?.id, ranking: awaited(ranking), conclusion: awaited(conclusion) };
  }
}

/** For an analysis that has not ended, promises of its `ranking` and its `conclusion`. Either may give nothing. */
export function earlyResults({ id }, signal) {
  if (sentAhead?.run === id) return sentAhead;
  return { ranking: whole(ask("evaluations", { job: id }, signal, EARLY_ROWS)) };
}

/** A result that is asked for, unless it fails or is only a first page. */
async function whole(asked) {
  const result = await asked.catch(() => null);
  return result && result.items.length === result.page.total ? result : null;
}
