// The cells of a check's result, `checked`, by the addresses that they have in the user's file.

import { t } from "../app/language.js";

/** The letters of a column, counted from 1. */
export const letters = (number) =>
  number ? letters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26)) : "";

/** What the file calls a record's line: a column, if the table was turned. */
export const lineName = ({ transposed }, row) =>
  transposed ? t(`column ${letters(row)}`, `第 ${letters(row)} 列`) : t(`row ${row}`, `第 ${row} 行`);

export function addressOf({ columns, transposed }, { row }, position) {
  const { letter } = columns[position];
  return transposed ? `${letters(row)}${letter}` : `${letter}${row}`;
}

/** The positions of an address's record and column, or null if the check does not show that cell. */
export function locate({ rows, columns, transposed }, address) {
  const [, name, number] = address?.match(/^([A-Z]+)(\d+)$/) ?? [];
  const item = rows.findIndex(({ row }) => (transposed ? letters(row) === name : String(row) === number));
  const position = columns.findIndex(({ letter }) => letter === (transposed ? number : name));
  return item < 0 || position < 0 ? null : [item, position];
}

/** Where each assessor has a table, an address could be in any of them, so the server takes no changes. */
export const isMendable = ({ tables = 1 }) => tables === 1;

/** The table's problems. One in another assessor's sheet or file says where it is, and has no cell to mend here. */
export function problemsInData({ problems, sheet: shown }) {
  return problems
    .filter(({ source }) => source === "data")
    .map((problem) => {
      const { item, sheet, cell, column } = problem;
      if (item !== undefined || !cell || !sheet || sheet === shown) return problem;
      return {
        ...problem,
        cell: undefined,
        row: undefined,
        column: [sheet, cell, column].filter(Boolean).join(" · "),
      };
    });
}

/** The addresses of the cells in a column that hold `text`. */
function equalCells(checked, position, text) {
  const records = checked.rows.filter(({ cells }) => cells[position] === text);
  return records.map((record) => addressOf(checked, record, position));
}

/**
 * The problems, with one for all the equal cells of a column. Those of a cell in the grid gain its `line` and its
 * `content`, and `cells`, the `alike` addresses that one mend puts right.
 */
export function groupAlike(checked, problems) {
  if (!isMendable(checked)) return problems;
  const seen = new Set();
  return problems.flatMap((problem) => {
    const [item, position] = locate(checked, problem.cell) ?? [];
    if (item === undefined) return problem;
    const { row, cells: texts } = checked.rows[item];
    const content = texts[position];
    // Two medicines of one name, or two empty cells, each need a text of their own.
    const isOwn = !content || checked.columns[position].role === "id" || problem.code === "duplicate-id";
    const key = isOwn ? problem : `${position} ${content}`;
    if (seen.has(key)) return [];
    seen.add(key);
    const cells = isOwn ? [problem.cell] : equalCells(checked, position, content);
    return { ...problem, line: row, content, cells, alike: cells.length };
  });
}
