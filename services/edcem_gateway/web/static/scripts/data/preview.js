// A table with all that a check says of it. It is checked again after each mended cell.

import { fill, h } from "../app/dom.js";
import { count, counted } from "../app/formats.js";
import { ask } from "../app/jobs.js";
import { language, t } from "../app/language.js";
import { LAYOUT } from "../app/wording.js";
import { button, field, form } from "../widgets/controls.js";
import { dialog } from "../widgets/dialog.js";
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
import { download, fileButton, pasteButton, takeDroppedFile } from "../widgets/files.js";
import { icon } from "../widgets/icons.js";
import { groupAlike, isMendable, lineName, locate, problemsInData } from "./cells.js";
import { mayLoseChanges, showChanges } from "./changes.js";
import { askForLayout } from "./layout-fields.js";
import { Sheet } from "./sheet.js";
import { changeCount, tableFields, tableName } from "./table.js";

// A check names a workbook's sheets only if it can choose one, and it can when none has the wanted columns.
const FITS_NO_SHEET = {
  id: "no-such-id",
  criteria: [{ name: "no-such-column", kind: "continuous", better: "higher" }],
};

export class Preview {
  #checking = new AbortController();
  #checked;
  #sheet;
  #waiting; // a result that came while a cell was being typed in
  #head = h("div.spread");
  #body = h("div.stack", loading(t("Reading the table…", "正在读取表格…")));

  element = h("div.stack", this.#head, this.#body);
  verdict = h("div.row", { role: "status" });

  /**
   * `host` is {against(signal): job fields, save(), replace(file), checked(result), offer(result), signal}.
   * `offer` may give something to show above the problems.
   */
  constructor(table, host) {
    Object.assign(this, { table, host });
    host.signal.addEventListener("abort", () => this.#checking.abort());
    takeDroppedFile(this.element, (file) => this.#replace(file), host.signal);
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
      this.#drawHead(this.#checked);
      fill(
        this.#body,
        failureNotice(error),
        error.problems?.[0]?.code === "ambiguous-sheet" && awaited(this.#sheetChoice(signal)),
        !error.problems?.length &&
          h(
            "div",
            button(t("Try again", "重试"), () => this.check()),
          ),
      );
      fill(this.verdict, status("bad", t("The table could not be read", "无法读取该表格")));
      return null;
    }
  }

  /** Marks the problems of a job that has failed on this table. False if there is no grid to mark them in. */
  mark({ problems, total }) {
    if (!this.#sheet) return false;
    const inData = problems.map((problem) => ({ ...problem, source: "data" }));
    this.#show({ ...this.#checked, ok: false, total, problems: inData });
    return true;
  }

  /** Opens the cell of a problem for mending. */
  edit({ cell }) {
    if (!cell || !this.#sheet) return;
    const place = locate(this.#checked, cell);
    if (place) this.#sheet.edit(...place);
    else if (isMendable(this.#checked))
      this.#askFor([cell], t(`Mend ${cell}`, `修改 ${cell}`), this.table.edits[cell]);
  }

  /** For many equal cells, or one that the grid does not show, such as a header. */
  #askFor(cells, title, before = "") {
    const text = h("input", { type: "text", maxlength: 400, value: before });
    const mend = (close) => () => {
      close();
      this.#mend(cells, text.value.trim());
    };
    const hint = t("Leave it empty if the value is not known.", "如果没有数据，请留空。");
    dialog(title, (close) =>
      form(t("Mend", "修改"), mend(close), field(t("New content", "新内容"), text, hint)),
    );
    text.select();
  }

  #mend(cells, text) {
    const mended = Object.fromEntries(cells.map((cell) => [cell, text]));
    return this.#change({ edits: { ...this.table.edits, ...mended } });
  }

  #typed(address, text) {
    const waiting = this.#waiting;
    this.#waiting = null;
    if (address) this.#mend([address], text);
    else if (waiting) this.#show(waiting);
  }

  #leaveOut(row) {
    return this.#change({ skipped: [...new Set([...(this.table.skipped ?? []), row])] });
  }

  async #replace(file) {
    if (await mayLoseChanges(this.table, t("Use another table?", "更换数据表？")))
      await this.host.replace(file);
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
    const sheet = new Sheet(checked, this.table.edits, {
      mend: (address, text) => this.#typed(address, text),
      leaveOut: (row) => this.#leaveOut(row),
    });
    [this.#checked, this.#sheet] = [checked, sheet];
    const problems = problemsInData(checked);
    const total = checked.total - (checked.problems.length - problems.length);
    const remedies = (problem) => isMendable(checked) && this.#remedies(problem);
    this.#drawHead(checked);
    fill(
      this.#body,
      this.host.offer?.(checked),
      total > 0 && notice("warn", problemList(groupAlike(checked, problems), total, remedies)),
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

  #remedies({ cell, cells, content, alike, line }) {
    const quiet = (label, action, icon, name) =>
      button(label, action, { class: "quiet", icon, "aria-label": name });
    if (alike > 1) {
      const title = t(`Mend ${count(alike)} cells of "${content}"`, `修改 ${count(alike)} 处“${content}”`);
      return quiet(t("Mend all", "全部修改"), () => this.#askFor(cells, title, content), "edit", title);
    }
    const name = line && lineName(this.#checked, line);
    return [
      cell && quiet(t("Mend", "修改"), () => this.edit({ cell }), "edit", t(`Mend ${cell}`, `修改 ${cell}`)),
      line && quiet(t(`Leave out ${name}`, `排除${name}`), () => this.#leaveOut(line), "less"),
    ];
  }

  #drawHead(checked) {
    const changes = changeCount(this.table);
    const about = checked && [
      checked.sheet && t(`sheet "${checked.sheet}"`, `工作表“${checked.sheet}”`),
      t(
        `${counted(checked.items, "row")} × ${counted(checked.columns.length, "column")}`,
        `${count(checked.items)} 行 × ${checked.columns.length} 列`,
      ),
      checked.transposed && t("turned, since its records run across", "原表横向排列，已转置"),
    ];
    const marked = async () => download(await this.#ask({ format: "xlsx", lang: language }));
    const review = () => void showChanges(this.table, checked, (rest) => this.#change(rest));
    const replace = (file) => this.#replace(file);
    fill(
      this.#head,
      h(
        "div.row",
        icon("file"),
        h("h2", tableName(this.table)),
        about && h("span.muted", about.filter(Boolean).join(" · ")),
      ),
      h(
        "div.row",
        checked?.problems.some(({ cell, source }) => cell && source === "data") &&
          button(t("Copy with marks", "下载标注副本"), marked, { class: "quiet", icon: "download" }),
        changes > 0 &&
          button(t(counted(changes, "change"), `${changes} 处修改`), review, {
            class: "quiet",
            icon: "undo",
          }),
        button(LAYOUT, () => void this.#relay(checked), {
          class: "quiet",
          icon: "settings",
        }),
        fileButton(t("Another file", "更换文件"), replace, { class: "quiet" }),
        pasteButton(replace, { class: "quiet" }),
      ),
    );
  }

  async #relay(checked) {
    const layout = await askForLayout(this.table.layout, checked?.sheets);
    if (!layout) return;
    const before = this.table.layout;
    // An address means nothing on another sheet, nor a row's number once the table is turned.
    if ((layout.sheet ?? checked?.sheet) !== (before.sheet ?? checked?.sheet)) {
      if (await mayLoseChanges(this.table, t("Read another sheet?", "改读其他工作表？")))
        await this.#change({ layout, edits: {}, skipped: [] });
    } else await this.#change({ layout, ...(layout.transpose !== before.transpose && { skipped: [] }) });
  }
}
