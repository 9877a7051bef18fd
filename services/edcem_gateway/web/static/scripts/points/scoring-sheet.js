// One assessor's table: items down and medicines across, with full marks and running subtotals.

import { fill, h } from "../app/dom.js";
import { NOTHING, outOf, points } from "../app/formats.js";
import { t } from "../app/language.js";
import { headerName, isGroup } from "../scheme/criteria.js";
import { textInput } from "../widgets/controls.js";
import { cellControl, moveByKey, pasteBlock } from "./cells.js";

export const cellLabel = (line, medicine) =>
  t(`${line.name} of ${medicine.name}`, `${medicine.name}的${line.name}`);

export const lineHead = (line) =>
  h("th", { scope: "row" }, h("div", { style: { "padding-left": `${14 * line.depth}px` } }, line.name));

/** The frame that the scoring sheet and the table of differences share. `captions` stand under the medicines' names. */
export function pointsGrid(label, medicines, captions, rows) {
  const head = h(
    "tr",
    h("th", { scope: "col" }, t("Item", "条目")),
    h("th.number", { scope: "col" }, t("Full marks", "满分")),
    medicines.map(({ name }, at) =>
      h("th", { scope: "col" }, h("div.clipped", { title: name }, name), captions[at]),
    ),
  );
  const body = h("tbody", { onkeydown: moveByKey, onpaste: pasteBlock }, rows);
  return h("div.scroller.points", { role: "group", "aria-label": label }, h("table", h("thead", head), body));
}

/** Gives {element, controls, refresh()}; `controls` are {medicine, column, control}. `entry` is the PointsEntry. */
export function scoringSheet(entry, assessor, withSources) {
  const { typed } = entry;
  const { medicines, lines, scheme } = typed;
  const controls = [];
  const figures = [];
  const figure = (selector, text) => {
    const element = h(selector);
    figures.push(() => fill(element, text()));
    return element;
  };
  const subtotal = (medicine, line) => {
    const earned = entry.pointsOf(medicine, assessor, line.leaves);
    const full = entry.fullMarks(line);
    return full == null ? "" : isGroup(line.criterion) ? outOf(earned, full) : points(earned);
  };
  const cell = (line, medicine) => {
    const label = cellLabel(line, medicine);
    const holder = typed.holder(medicine, assessor, line);
    const control = line.column && cellControl(scheme, line, holder, label, () => entry.changed());
    if (control && line.shared) control.placeholder = t("Actual value", "实际数值");
    if (control) controls.push({ medicine, column: line.column, control });
    const { criterion } = line;
    const earns = criterion && (!control || criterion.bands || criterion.several);
    return h(
      "td",
      h("div.entry", control, earns && figure("span.number", () => subtotal(medicine, line))),
      withSources &&
        criterion &&
        !isGroup(criterion) &&
        citation(entry, criterion, typed.cellsOf(medicine, assessor), label),
    );
  };
  const row = (line) =>
    h(
      "tr",
      { class: line.criterion ? isGroup(line.criterion) && "heading" : "given" },
      lineHead(line),
      h(
        "td.number",
        line.criterion && figure("span", () => points(entry.fullMarks(line)).replace(NOTHING, "")),
      ),
      medicines.map((medicine) => cell(line, medicine)),
    );
  const totals = medicines.map((medicine) => figure("b.total", () => entry.totalText(medicine, assessor)));
  const element = pointsGrid(
    t(`Points by ${assessor.name}`, `${assessor.name}的评分`),
    medicines,
    totals,
    lines.map(row),
  );
  const refresh = () => {
    for (const show of figures) show();
  };
  return { element, controls, refresh };
}

/** An indicator that has no column for its sources gets one with the first that is typed. */
function citation(entry, indicator, cells, label) {
  const set = (text) => {
    indicator.source_column ??= t(`${indicator.name} source`, `${indicator.name}依据`);
    cells[headerName(indicator.source_column)] = text;
    entry.changed();
  };
  return textInput(cells[headerName(indicator.source_column)], set, {
    class: "citation",
    placeholder: t("Source", "依据"),
    "aria-label": t(`Source for ${label}`, `${label}的依据`),
  });
}
