// The table as it was understood, as a grid whose cells can be mended.

import { fill, h, isComposing, uniqueId } from "../app/dom.js";
import { t } from "../app/language.js";
import { inPageWords } from "../app/wording.js";
import { button } from "../widgets/controls.js";
import { Grid, widthFor } from "../widgets/grid.js";
import { addressOf, isMendable, letters, lineName, problemsInData } from "./cells.js";

const ROLES = {
  id: t("names the medicine", "药品标识"),
  veto: t("veto", "否决条件"),
  within: t("ranks apart", "分组依据"),
  source: t("cites values", "数据来源"),
  assessor: t("names the assessor", "评价人"),
};
const MENDABLE = t(
  "Click a cell, or press Enter on it, to change it. Your file is not altered.",
  "单击单元格或按回车键即可修改，原文件不会被改动。",
);
const READ_ONLY = t(
  "Each assessor has a table, and this is the first. Make any change in the file itself, and add it again.",
  "每位评价人各有一张表，此处显示第一张。如需修改，请在原文件中修改后重新导入。",
);
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
};

export class Sheet {
  #row = 0;
  #column = 0;
  #said = h("p.cell-note.muted", { id: uniqueId(), "aria-live": "polite" });
  #forRow = h("div");

  /**
   * `checked` is a check's result. `mend(address, text)` is called when a cell has been typed in, with no
   * address if it is unchanged. `leaveOut(row)` takes a row's number.
   */
  constructor(checked, edits, { mend, leaveOut }) {
    Object.assign(this, { checked, edits, mend, leaveOut });
    this.faults = new Map(problemsInData(checked).map((problem) => [problem.cell, problem]));
    const gutter = {
      title: checked.transposed ? t("Column", "列") : t("Row", "行"),
      width: widthFor([String(checked.rows.at(-1)?.row)], 48, 90),
      number: true,
      pinned: true,
    };
    gutter.cell = ({ row }) => (checked.transposed ? letters(row) : String(row));
    gutter.decorate = (cell) => cell.classList.add("gutter");
    const columns = checked.columns.map((column, position) => this.#describe(column, position));
    this.grid = new Grid(t("Your table", "数据表"), [gutter, ...columns], checked.rows);
    const { table, element } = this.grid;
    element.removeAttribute("tabindex");
    Object.assign(table, { role: "grid", tabIndex: 0 });
    table.setAttribute("aria-describedby", this.#said.id);
    table.addEventListener("keydown", (event) => this.#onKey(event));
    table.addEventListener("click", (event) => this.#onClick(event));
    table.addEventListener(
      "focus",
      () => table.matches(":focus-visible") && this.#select(this.#row, this.#column),
    );
    if (!isMendable(checked)) table.setAttribute("aria-readonly", true);
    fill(this.#said, isMendable(checked) ? MENDABLE : READ_ONLY);
    this.element = h("div.stack.tight", element, h("div.cell-bar", this.#said, this.#forRow));
  }

  /** Takes over the view of the sheet that this one replaces. */
  resume(earlier) {
    this.grid.element.scrollTo(...earlier.scrolled);
    if (earlier.focused && this.checked.rows.length) {
      this.grid.table.focus({ preventScroll: true });
      this.#select(...earlier.selected);
    }
  }

  get view() {
    const { element } = this.grid;
    return {
      scrolled: [element.scrollLeft, element.scrollTop],
      focused: element.contains(document.activeElement),
      selected: [this.#row, this.#column],
    };
  }

  get isEditing() {
    return Boolean(this.grid.table.querySelector("input"));
  }

  edit(row, column, typed) {
    const cell = this.#select(row, column);
    if (!isMendable(this.checked)) return;
    const record = this.checked.rows[this.#row];
    const [position, address] = [this.#column, addressOf(this.checked, record, this.#column)];
    const before = record.cells[position];
    const input = h("input", {
      type: "text",
      value: typed ?? before,
      maxlength: 400,
      "aria-label": address,
      "aria-describedby": this.#said.id,
    });
    const shown = input.value;
    let ended = false;
    const end = (keep, refocus) => {
      if (ended) return;
      ended = true;
      const changed = keep && (typed !== undefined || input.value !== shown);
      if (changed) record.cells[position] = input.value.trim();
      if (refocus) this.grid.table.focus({ preventScroll: true });
      cell.textContent = record.cells[position];
      this.mend(changed && address, record.cells[position]);
    };
    input.addEventListener("blur", () => end(true, false));
    input.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (!isComposing(event) && (event.key === "Enter" || event.key === "Escape"))
        end(event.key === "Enter", true);
    });
    fill(cell, input);
    input.focus();
    if (typed === undefined) input.select();
  }

  #describe({ header, letter, role, unit }, position) {
    const unused = this.checked.scheme && !role;
    const caption = [
      letter,
      ...header.slice(0, -1),
      this.checked.scheme && ROLES[role],
      unused && t("not used", "未使用"),
      unit,
    ];
    const title = header.at(-1) ?? "";
    const sample = this.checked.rows.slice(0, 50).map(({ cells }) => cells[position]);
    const decorate = (cell, record) => {
      const address = addressOf(this.checked, record, position);
      const fault = this.faults.get(address);
      cell.className = fault
        ? "faulty"
        : Object.hasOwn(this.edits, address)
          ? "mended"
          : unused
            ? "skipped"
            : "";
      if (fault) cell.title = inPageWords(fault);
      if (fault) cell.setAttribute("aria-invalid", true);
    };
    const described = caption.filter(Boolean).join(" · ");
    const width = Math.max(widthFor(sample, 100, 260), widthFor([described], 0, 170, "11.5px"));
    return {
      title,
      caption: described,
      width,
      cell: ({ cells }) => cells[position],
      decorate,
    };
  }

  #select(row, column) {
    const { rows, columns } = this.checked;
    this.#row = Math.min(Math.max(row, 0), rows.length - 1);
    this.#column = Math.min(Math.max(column, 0), columns.length - 1);
    this.grid.table.querySelector(".active")?.classList.remove("active");
    const cell = this.grid.reveal(this.#row, this.#column + 1);
    cell.classList.add("active");
    cell.id = uniqueId();
    this.grid.table.setAttribute("aria-activedescendant", cell.id);
    const record = rows[this.#row];
    const address = addressOf(this.checked, record, this.#column);
    const fault = this.faults.get(address);
    fill(this.#said, h("b", address), "　", fault ? inPageWords(fault) : record.cells[this.#column]);
    if (!isMendable(this.checked)) {
      fill(this.#forRow, h("small.muted", READ_ONLY));
      return cell;
    }
    const line = lineName(this.checked, record.row);
    const leaveOut = () => this.leaveOut(record.row);
    fill(
      this.#forRow,
      button(t(`Leave out ${line}`, `排除${line}`), leaveOut, { class: "quiet", icon: "less" }),
    );
    return cell;
  }

  #onClick({ target }) {
    if (!target.matches("td")) return;
    const [row, column] = Grid.placeOf(target);
    if (column) this.edit(row, column - 1);
    else this.#select(row, this.#column);
  }

  #onKey(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.checked.rows.length) return;
    if (key in MOVES) this.#select(this.#row + MOVES[key][0], this.#column + MOVES[key][1]);
    else if (key === "Home" || key === "End") this.#select(this.#row, key === "End" ? Infinity : 0);
    else if (key === "Enter" || key === "F2") this.edit(this.#row, this.#column);
    else if (key === "Delete" || key === "Backspace") this.edit(this.#row, this.#column, "");
    else if (key.length === 1) this.edit(this.#row, this.#column, key);
    else return;
    event.preventDefault();
  }
}
