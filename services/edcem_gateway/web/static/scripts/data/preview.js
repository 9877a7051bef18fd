// A table with all that a check says of it. It is checked again after each mended cell.

import { fill, h } from "../app/dom.js";
import { count, counted } from "../app/formats.js";
import { ask } from "../app/jobs.js";
import { language, t } from "../app/language.js";
import { button, field, form } from "../widgets/controls.js";
import { confirmed, dialog } from "../widgets/dialog.js";
import {
  awaited,
  failureNotice,
  loading,
  notesList,
  notice,
  problemCount,
  problemList,
  status,
} from "../widgets/feedback.js";
import { download, fileButton, pasteButton } from "../widgets/files.js";
import { icon } from "../widgets/icons.js";
import { askForLayout } from "./layout-fields.js";
import { Sheet } from "./sheet.js";
import { LAYOUT, tableFields } from "./table.js";

// A check names a workbook's sheets only if it can choose one, and it can when none has the wanted columns.
const FITS_NO_SHEET = {
  id: "no-such-id",
  criteria: [{ name: "no-such-column", kind: "continuous", better: "higher" }],
};

export class Preview {
  #checking = new AbortController();
  #sheet;
  #waiting; // a result that came while a cell was being typed in
  #head = h("div.spread");
  #body = h("div.stack", loading(t("Reading the table…", "正在读取表格…")));

  element = h("div.stack", this.#head, this.#body);
  verdict = h("div.row", { role: "status" });

  /** `host` is {against(signal): job fields, save(), replace(file), checked(result), signal}. */
  constructor(table, host) {
    Object.assign(this, { table, host });
    host.signal.addEventListener("abort", () => this.#checking.abort());
    this.#drawHead();
    this.ready = this.check();
  }

  async check() {
    this.#checking.abort();
    this.#checking = new AbortController();
    const { signal } = this.#checking;
    fill(this.verdict, h("span.muted", t("Checking…", "正在检查…")));
    try {
      const checked = await this.#ask({}, signal);
      if (this.#sheet?.isEditing) this.#waiting = checked;
      else this.#show(checked);
      return checked;
    } catch (error) {
      if (signal.aborted) return null;
      this.#sheet = null;
      fill(
        this.#body,
        failureNotice(error),
        error.problems?.[0]?.code === "ambiguous-sheet" && awaited(this.#sheetChoice(signal)),
      );
      fill(this.verdict, status("bad", t("The table could not be read", "无法读取该表格")));
      return null;
    }
  }

  /** Opens the cell of a problem for mending. */
  edit({ cell }) {
    const place = this.#sheet?.locate(cell);
    if (place) this.#sheet.edit(...place);
    else if (cell && this.#sheet) this.#askFor(cell);
  }

  /** For a cell that the grid does not show, such as a header. */
  #askFor(cell) {
    const text = h("input", { type: "text", maxlength: 400, value: this.table.edits[cell] ?? "" });
    const mend = (close) => () => {
      close();
      this.#mend(cell, text.value.trim());
    };
    dialog(t(`Mend ${cell}`, `修改 ${cell}`), (close) =>
      form(t("Mend", "修改"), mend(close), field(t("What the cell should say", "单元格的新内容"), text)),
    );
  }

  #mend(address, text) {
    const waiting = this.#waiting;
    this.#waiting = null;
    if (address) this.#change({ edits: { ...this.table.edits, [address]: text } });
    else if (waiting) this.#show(waiting);
  }

  async #ask(options, signal) {
    return ask(
      "checks",
      { ...tableFields(this.table), ...(await this.host.against?.(signal)), ...options },
      signal,
    );
  }

  async #sheetChoice(signal) {
    const { sheets } = await ask(
      "checks",
      { ...tableFields(this.table), scheme: FITS_NO_SHEET },
      signal,
      "?limit=0",
    );
    const read = (sheet) => () => this.#change({ layout: { ...this.table.layout, sheet } });
    return h(
      "div.row",
      sheets.map((sheet) => button(sheet, read(sheet), { icon: "table" })),
    );
  }

  #change(changes) {
    Object.assign(this.table, changes);
    this.host.save();
    return this.check();
  }

  #show(checked) {
    const view = this.#sheet?.view;
    const sheet = new Sheet(checked, this.table.edits, (address, text) => this.#mend(address, text));
    this.#sheet = sheet;
    const problems = checked.problems.filter(({ source }) => source === "data");
    const total = checked.total - (checked.problems.length - problems.length);
    const action = (problem) =>
      problem.cell &&
      button(t("Mend", "修改"), () => this.edit(problem), {
        class: "quiet",
        icon: "edit",
        "aria-label": t(`Mend ${problem.cell}`, `修改 ${problem.cell}`),
      });
    this.#drawHead(checked);
    fill(
      this.#body,
      total > 0 && notice("warn", problemList(problems, total, action)),
      notesList(checked.notes),
      checked.columns.length > 0 && sheet.element,
      !checked.complete &&
        h(
          "p.muted",
          t(
            "Only the first rows, and those with problems, are shown.",
            "表格较大，仅显示前面的行和有问题的行。",
          ),
        ),
    );
    if (view) sheet.resume(view);
    fill(
      this.verdict,
      total
        ? status("bad", problemCount(total))
        : status("good", t("Every cell can be read", "所有单元格均可识别")),
    );
    this.host.checked?.(checked);
  }

  #drawHead(checked) {
    const { data, edits } = this.table;
    const mended = Object.keys(edits).length;
    const about = checked && [
      checked.sheet && t(`sheet "${checked.sheet}"`, `工作表“${checked.sheet}”`),
      t(
        `${counted(checked.items, "row")} × ${counted(checked.columns.length, "column")}`,
        `${count(checked.items)} 行 × ${checked.columns.length} 列`,
      ),
      checked.transposed && t("turned, since its records run across", "原表横向排列，已转置"),
    ];
    const marked = async () => download(await this.#ask({ format: "xlsx", lang: language }));
    const undo = () => this.#change({ edits: {} });
    fill(
      this.#head,
      h(
        "div.row",
        icon("file"),
        h("h2", data.name),
        about && h("span.muted", about.filter(Boolean).join(" · ")),
      ),
      h(
        "div.row",
        checked?.problems.some(({ cell, source }) => cell && source === "data") &&
          button(t("Copy with marks", "下载标注副本"), marked, { class: "quiet", icon: "download" }),
        mended > 0 &&
          button(t(`Undo ${counted(mended, "change")}`, `撤销 ${mended} 处修改`), undo, {
            class: "quiet",
            icon: "undo",
          }),
        button(LAYOUT, () => void this.#relay(checked), {
          class: "quiet",
          icon: "settings",
        }),
        fileButton(t("Another file", "更换文件"), this.host.replace, { class: "quiet" }),
        pasteButton(this.host.replace, { class: "quiet" }),
      ),
    );
  }

  async #relay(checked) {
    const layout = await askForLayout(this.table.layout, checked?.sheets);
    if (!layout) return;
    // A mended cell's address means nothing on another sheet.
    const leaves = layout.sheet !== this.table.layout.sheet && Object.keys(this.table.edits).length > 0;
    const lost = t(
      "The cells that you mended on this sheet will go back to how they were.",
      "在当前工作表中所做的修改将被撤销。",
    );
    if (leaves && !(await confirmed(t("Read another sheet?", "改读其他工作表？"), lost, t("Go on", "继续"))))
      return;
    await this.#change({ layout, edits: leaves ? {} : this.table.edits });
  }
}
