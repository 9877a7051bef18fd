// A table as the user gave it: the file, what was said of its layout, and the cells that were mended.

import { getFile } from "../app/api.js";
import { t } from "../app/language.js";

export const LAYOUT = t("Layout", "表格布局");
export const LAYOUT_FIELDS = {
  sheet: t("Sheet", "工作表"),
  header_rows: t("Rows in the header", "表头行数"),
  transpose: t("Medicines or cases", "数据方向"),
  encoding: t("Encoding of a CSV file", "CSV 文件的编码"),
};

/** `edits` holds the new text of each mended cell, by its address. */
export const newTable = (data) => ({ data, layout: {}, edits: {} });

export function tableFields({ data, layout, edits }) {
  const changes = Object.entries(edits).map(([cell, text]) => `${cell}=${text}`);
  return { data, ...layout, edits: changes.length ? changes : undefined };
}

export async function tableOfJob({ id, options }) {
  const layout = Object.fromEntries(Object.keys(LAYOUT_FIELDS).map((key) => [key, options[key]]));
  const edits = Object.fromEntries((options.edits ?? []).map((edit) => edit.split(/=(.*)/s, 2)));
  return { data: await getFile(`jobs/${id}/inputs/data`), layout, edits };
}

export async function exampleFile(name) {
  const response = await fetch(`/web/examples/${name}`);
  if (!response.ok) throw new Error(response.statusText);
  return new File([await response.blob()], name);
}
