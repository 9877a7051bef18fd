// Points that are typed in the page. They are kept as an ordinary table, with a row for each medicine and assessor.

import { t } from "../app/language.js";
import { changeCount } from "../data/table.js";
import { headerName, isPointsTable } from "../scheme/criteria.js";
import { linesOf, nameColumn } from "./lines.js";

const FILE_NAME = "typed-points.json";
const SETTLED = /^(final|裁定)$/;

/** Once its cells have been mended in the data step, it is a file like any other. */
export const isTyped = (table) =>
  table?.data?.name === FILE_NAME && !changeCount(table) && !Object.values(table.layout).some(Boolean);

export const canTypePoints = (scheme) =>
  Array.isArray(scheme?.criteria) && Boolean(nameColumn(scheme)) && isPointsTable(scheme);

/** The number that was typed, in digits of either width, or else NaN. */
export const numberIn = (text) => (text?.trim() ? Number(text.normalize("NFKC")) : Number.NaN);

/**
 * `assessors` are {name}. A medicine is {name, facts, settled, cells}: `facts` and `settled` are texts by column,
 * and `cells` maps each assessor to such texts.
 */
export class TypedTable {
  #assessorColumn;
  assessors = [];
  medicines = [];

  constructor(scheme, records = []) {
    this.scheme = scheme;
    this.lines = linesOf(scheme);
    const shared = this.#sharedColumns();
    // The scheme may since have named other columns, so these two are known by coming first.
    const [named, scored] = Object.keys(records[0] ?? {}).filter((column) => !/^\d+$/.test(column));
    this.#assessorColumn = headerName(scheme.assessor) || scored || t("Assessor", "评价人");
    for (const { [named]: name, [scored]: who, ...typed } of records) {
      const medicine = this.medicines.find((each) => each.name === name) ?? this.addMedicine(name);
      const own = SETTLED.test(who) ? medicine.settled : this.cellsOf(medicine, this.#assessorNamed(who));
      for (const [column, text] of Object.entries(typed))
        if (text) (shared.includes(column) ? medicine.facts : own)[column] = text;
    }
  }

  addMedicine(name) {
    this.medicines.push({ name, facts: {}, settled: {}, cells: new Map() });
    return this.medicines.at(-1);
  }

  cellsOf(medicine, assessor) {
    if (!medicine.cells.has(assessor)) medicine.cells.set(assessor, {});
    return medicine.cells.get(assessor);
  }

  /** The texts, by column, among which a line's cell is. */
  holder(medicine, assessor, line) {
    return line.shared ? medicine.facts : this.cellsOf(medicine, assessor);
  }

  /** Whether two assessors have typed different things in a cell. */
  differs(medicine, { column }) {
    const typed = this.assessors.map((assessor) => this.cellsOf(medicine, assessor)[column]).filter(Boolean);
    const meaning = (text) =>
      Number.isNaN(numberIn(text))
        ? text
            .split(/\s*[;；]\s*/)
            .sort()
            .join()
        : numberIn(text);
    return new Set(typed.map(meaning)).size > 1;
  }

  differenceCount() {
    const typed = this.lines.filter(({ column }) => column);
    return this.medicines.flatMap((medicine) => typed.filter((line) => this.differs(medicine, line))).length;
  }

  /** {medicine, assessor, line} for each cell in which nothing is typed or settled. */
  emptyCells() {
    return this.assessors.flatMap((assessor, at) =>
      this.medicines.flatMap((medicine) =>
        this.lines
          .filter((line) => line.column && !(line.shared && at))
          .filter(
            (line) =>
              !this.holder(medicine, assessor, line)[line.column] && !this.#settled(medicine)[line.column],
          )
          .map((line) => ({ medicine, assessor, line })),
      ),
    );
  }

  /**
   * {medicine, assessor, cells} for each row of the table; a row that settles has no assessor. An assessor who left
   * a medicine out has no row for it, unless that would lose the medicine's name or her own.
   */
  rows() {
    const isBegun = (medicine, assessor) => Object.values(this.cellsOf(medicine, assessor)).some(Boolean);
    return this.medicines.flatMap((medicine, at) => {
      const isNew = !this.assessors.some((assessor) => isBegun(medicine, assessor));
      const kept = this.assessors.filter(
        (assessor) =>
          isNew ||
          isBegun(medicine, assessor) ||
          (!at && !this.medicines.some((other) => isBegun(other, assessor))),
      );
      const rows = kept.map((assessor) => ({
        medicine,
        assessor,
        cells: { ...medicine.facts, ...this.cellsOf(medicine, assessor) },
      }));
      const isSettled = Object.values(this.#settled(medicine)).some(Boolean);
      return isSettled ? [...rows, { medicine, cells: medicine.settled }] : rows;
    });
  }

  /** Every record has every column that the scheme reads, so that none is found missing. */
  records() {
    const { scheme, lines } = this;
    const columns = lines
      .flatMap(({ column, criterion }) => [column, headerName(criterion?.source_column)])
      .filter(Boolean);
    const blank = Object.fromEntries(columns.map((column) => [column, null]));
    return this.rows().map(({ medicine, assessor, cells }) => ({
      [nameColumn(scheme)]: medicine.name,
      [this.#assessorColumn]: assessor?.name ?? t("final", "裁定"),
      ...blank,
      ...Object.fromEntries(Object.entries(cells).filter(([, text]) => text)),
    }));
  }

  file() {
    return new File([JSON.stringify(this.records())], FILE_NAME);
  }

  /** The scheme, which must name the assessors' column if there are several. */
  fittedScheme() {
    return structuredClone(
      this.assessors.length > 1 ? { ...this.scheme, assessor: this.#assessorColumn } : this.scheme,
    );
  }

  /** What was settled counts only while there are several assessors. */
  #settled(medicine) {
    return this.assessors.length > 1 ? medicine.settled : {};
  }

  #assessorNamed(name) {
    if (!this.assessors.some((assessor) => assessor.name === name)) this.assessors.push({ name });
    return this.assessors.find((assessor) => assessor.name === name);
  }

  #sharedColumns() {
    return this.lines.filter(({ shared }) => shared).map(({ column }) => column);
  }
}

/** Why these cannot be the names of the medicines, or of the assessors; undefined if they can. */
export function faultIn(names, areAssessors) {
  const folded = names.map((name) => name.normalize("NFKC").replace(/\s+/g, "").toLowerCase());
  const twice = names.find((_, at) => folded.indexOf(folded[at]) < at);
  if (!names.length)
    return areAssessors
      ? t("Name an assessor.", "请填写评价人。")
      : t("Name a medicine.", "请填写药品名称。");
  if (folded.includes("")) return t("A name is empty.", "名称不能为空。");
  if (twice) return t(`"${twice}" is named twice.`, `“${twice}”重复出现。`);
  const reserved = areAssessors && names.find((_, at) => SETTLED.test(folded[at]));
  return reserved
    ? t(
        `"${reserved}" stands for what the assessors settle on. Choose another name.`,
        `“${reserved}”专指裁定结果，请换一个名称。`,
      )
    : undefined;
}
