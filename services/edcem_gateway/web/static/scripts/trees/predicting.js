// Predictions with a tree: one case from a form, or a table of them.

import { post } from "../app/api.js";
import { fill, h } from "../app/dom.js";
import { listed, percent } from "../app/formats.js";
import { ask } from "../app/jobs.js";
import { t } from "../app/language.js";
import { go } from "../app/router.js";
import { field, form, select, textInput } from "../widgets/controls.js";
import { notesList } from "../widgets/feedback.js";
import { fileButton } from "../widgets/files.js";
import { Grid } from "../widgets/grid.js";
import { card, facts, listing, meter } from "../widgets/layout.js";

export function tableButton(id) {
  const send = async (data) => go(`jobs/${(await post("predictions", { data, model: id })).id}`);
  return fileButton(t("Predict a table of cases", "批量预测"), send);
}

/** Only the features that the tree tests are asked for. */
export function predictionForm({ id, target, features }) {
  const asked = features.filter(({ used }) => used);
  const values = new Map();
  const waiting = () => h("p.muted", t("Fill in what you know of the case.", "请填写该病例的已知信息。"));
  const outcome = h("div.stack", { "aria-live": "polite" }, waiting());
  const control = ({ name, values: labels, unit }) => {
    const set = (value) => {
      values.set(name, value);
      fill(outcome, waiting());
    };
    const options = labels && [[undefined, t("Not known", "未知")], ...labels.map((label) => [label, label])];
    return field(
      unit && unit !== "(%)" ? `${name} (${unit})` : name,
      options ? select(options, undefined, set) : textInput("", set, { inputmode: "decimal" }),
    );
  };
  const predict = async () => {
    if (![...values.values()].some(Boolean))
      throw new Error(t("Give at least one value.", "请至少填写一项。"));
    const data = [
      Object.fromEntries(asked.map(({ name, unit }) => [name, withUnit(values.get(name), unit)])),
    ];
    const { items, notes } = await ask("predictions", { data, model: id });
    fill(outcome, verdict(target, items[0]), notesList(notes));
  };
  const about = t("What is left empty counts as unknown.", "留空的项按未知处理。");
  return h(
    "div.columns",
    card(
      [t("One case", "预测单个病例"), about, tableButton(id)],
      form(t("Predict", "预测"), predict, h("div.columns.narrow", asked.map(control))),
    ),
    card(t("Prediction", "预测结果"), outcome),
  );
}

/** Under a label that says %, a bare 85 means 85%. */
const withUnit = (text, unit) => (text && unit === "%" && !/[%％]/.test(text) ? `${text}%` : (text ?? null));

const stepText = (step) =>
  step.replace(/ = \?$/, t(" is not known, so every branch counts", "未知，按各分支加权"));

function verdict(target, { label, probabilities, path }) {
  const columns = [
    { title: t("Class", "类别"), cell: ([name]) => name },
    { title: t("Probability", "概率"), cell: ([, chance]) => meter(percent(chance), chance) },
  ];
  const chances = Object.entries(probabilities)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 10);
  return [
    facts([[target, String(label)]]),
    listing(t("Probability", "概率"), columns, chances),
    h("h3", t("Because", "判断依据")),
    h(
      "ol",
      path.map((step) => h("li", stepText(step))),
    ),
  ];
}

export function predictions({ items, model, notes }) {
  const chance = (item) => item.probabilities[item.label];
  const columns = [
    {
      title: t("Row", "行"),
      width: 70,
      number: true,
      value: (item) => item.row,
      cell: (item) => String(item.row ?? ""),
    },
    items[0]?.id != null && {
      title: t("Case", "病例"),
      width: 160,
      value: (item) => item.id,
      cell: (item) => item.id,
    },
    { title: model.target, width: 160, value: (item) => item.label, cell: (item) => String(item.label) },
    {
      title: t("Probability", "概率"),
      width: 170,
      descending: true,
      value: chance,
      cell: (item) => meter(percent(chance(item)), chance(item)),
    },
    { title: t("Because", "判断依据"), width: 700, cell: (item) => listed(item.path.map(stepText)) },
  ];
  return [notesList(notes), new Grid(t("Predictions", "预测结果"), columns, items).element];
}
