// Getting files in and out.

import { Failure } from "../app/api.js";
import { h } from "../app/dom.js";
import { t } from "../app/language.js";
import { busy, button, field, form, iconButton } from "./controls.js";
import { dialog } from "./dialog.js";
import { icon } from "./icons.js";

const TABLES = ".xlsx,.xlsm,.xls,.et,.ods,.csv,.tsv,.txt,.json";
export const SCHEMES = ".xlsx,.xls,.ods,.csv,.yaml,.yml,.json";

/** `take` gets a File, or a list of them if `multiple`. */
export function fileButton(label, take, { accept = TABLES, multiple, ...attributes } = {}) {
  const onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) busy(opener, () => deliver(files, take, multiple));
  };
  const input = h("input", { type: "file", hidden: true, accept, multiple: multiple ? "" : null, onchange });
  const opener = button(label, () => input.click(), { icon: "upload", ...attributes });
  return h("span", opener, input);
}

export function dropZone(title, take, { multiple } = {}) {
  const label = multiple ? t("Choose files", "选择多个文件") : t("Choose a file", "选择文件");
  const chooser = fileButton(label, take, { multiple, class: "primary" });
  const hover = (over) => () => zone.classList.toggle("over", over);
  const ondrop = ({ dataTransfer }) => {
    zone.classList.remove("over");
    const files = [...dataTransfer.files];
    if (files.length) busy(chooser.firstChild, () => deliver(files, take, multiple));
  };
  const zone = h(
    "div.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop },
    icon("table"),
    h("strong", title),
    h(
      "p.muted",
      t(
        "Excel, WPS or CSV, as it is. Titles, merged headers and notes can stay.",
        "支持 Excel、WPS 和 CSV 文件，无需整理：标题、合并表头和备注都可保留。",
      ),
    ),
    h("div.row", chooser, !multiple && pasteButton(take)),
  );
  return zone;
}

export function pasteButton(take, attributes) {
  return button(t("Paste cells", "粘贴单元格"), () => askForCells(take), { icon: "paste", ...attributes });
}

/** Cells that are pasted anywhere on the page, outside its text boxes, are taken as a table. */
export function takePastedCells(take, signal) {
  const onpaste = ({ target, clipboardData }) => {
    const text = clipboardData.getData("text/plain");
    if (text.includes("\t") && !target.closest("input, textarea, dialog"))
      busy(document.body, () => take(pasted(text)));
  };
  document.addEventListener("paste", onpaste, { signal });
}

/** A file that is dropped anywhere on the page, or the dialog, that shows `element` is taken. */
export function takeDroppedFile(element, take, signal) {
  const ondrop = ({ target, dataTransfer: { files } }) => {
    if (files.length && element.isConnected && target.closest("dialog") === element.closest("dialog"))
      busy(element, () => deliver([...files], take));
  };
  document.addEventListener("drop", ondrop, { signal });
}

/** The names of `files`, each with a button that calls `set` with the others. */
export function fileList(files, set) {
  const entry = (file) => {
    const drop = () => set(files.filter((other) => other !== file));
    return h(
      "li",
      h("span.clipped", file.name),
      iconButton("close", t(`Remove ${file.name}`, `移除${file.name}`), drop),
    );
  };
  return files.length > 0 && h("ul.files", files.map(entry));
}

export function download(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A File only points at the disk, and cannot be read once its workbook is saved again. So it is copied. */
async function deliver(files, take, multiple) {
  if (files.length > 1 && !multiple)
    throw new Failure({ message: t("Drop one file here, not several.", "此处一次只能放入一个文件。") });
  const copy = async (file) => new File([await file.arrayBuffer()], file.name);
  return take(multiple ? await Promise.all(files.map(copy)) : await copy(files[0]));
}

// The byte order mark settles the encoding.
const pasted = (text) => new File(["\ufeff", text], t("Pasted table.tsv", "粘贴的表格.tsv"));

async function askForCells(take) {
  const cells = h("textarea", { rows: 10, wrap: "off", required: "" });
  const hint = t(
    "In Excel or WPS, select the table with its header and copy it.",
    "在 Excel 或 WPS 中选中含表头的整张表格并复制。",
  );
  const text = await dialog(t("Paste cells", "粘贴单元格"), (close) =>
    form(
      t("Use these cells", "使用这些数据"),
      () => close(cells.value),
      field(t("Cells", "单元格内容"), cells, hint),
    ),
  );
  if (text) await take(pasted(text));
}
