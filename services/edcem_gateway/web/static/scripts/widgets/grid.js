// A table of any length. Only the rows in view are in the page.

import { fill, h } from "../app/dom.js";
import { collator } from "../app/formats.js";

export const ROW_HEIGHT = 36; // as in tables.css
const SPARE_ROWS = 6;

/**
 * A column is {title, caption, width, number, pinned, cell(row), decorate(td, row), value(row), descending}.
 * One that has `value` can be sorted by it, from the top down if `descending`. False columns are left out.
 */
export class Grid {
  #drawn = new Map();
  #sorting = null;

  constructor(label, columns, rows) {
    this.columns = columns.filter(Boolean);
    this.offsets = [0];
    for (const column of this.columns) this.offsets.push(this.offsets.at(-1) + column.width);
    this.heads = this.columns.map((column, position) => this.#head(column, position));
    [this.above, this.below] = [0, 1].map(() => h("tr.spacer", { "aria-hidden": true }, h("td")));
    this.table = h(
      "table",
      { "aria-label": label, style: { width: `${this.offsets.at(-1)}px` } },
      h("thead", h("tr", { "aria-rowindex": 1 }, this.heads)),
      h("tbody", this.above, this.below),
    );
    const onscroll = () => this.draw();
    this.element = h(
      "div.scroller.grid",
      { tabindex: 0, role: "group", "aria-label": label, onscroll },
      this.table,
    );
    this.show(rows);
  }

  show(rows) {
    this.rows = this.#sorting ? sorted(rows, ...this.#sorting) : rows;
    this.table.setAttribute("aria-rowcount", rows.length + 1);
    for (const line of this.#drawn.values()) line.remove();
    this.#drawn.clear();
    this.draw();
  }

  draw() {
    const inView = Math.ceil(Math.max(innerHeight, screen.height) / ROW_HEIGHT);
    const top = Math.min(Math.floor((this.element?.scrollTop ?? 0) / ROW_HEIGHT), this.rows.length - inView);
    const first = Math.max(0, top - SPARE_ROWS);
    const end = Math.min(this.rows.length, first + inView + 2 * SPARE_ROWS);
    for (const [position, line] of this.#drawn) {
      if (position >= first && position < end) continue;
      line.remove();
      this.#drawn.delete(position);
    }
    let previous = this.above;
    for (let position = first; position < end; position++) {
      if (!this.#drawn.has(position)) {
        this.#drawn.set(position, this.#line(position));
        previous.after(this.#drawn.get(position));
      }
      previous = this.#drawn.get(position);
    }
    this.above.style.height = `${first * ROW_HEIGHT}px`;
    this.below.style.height = `${(this.rows.length - end) * ROW_HEIGHT}px`;
  }

  /** The cell at a row's and a column's position, scrolled into view. */
  reveal(row, column) {
    const { element, table } = this;
    const room = element.clientHeight - table.tHead.offsetHeight;
    element.scrollTop = Math.min(
      Math.max(element.scrollTop, (row + 1) * ROW_HEIGHT - room),
      row * ROW_HEIGHT,
    );
    this.draw();
    const cell = this.#drawn.get(row).cells[column];
    const pinned = this.offsets[this.columns.findLastIndex((each) => each.pinned) + 1];
    const right = cell.offsetLeft + cell.offsetWidth - element.clientWidth;
    element.scrollLeft = Math.min(Math.max(element.scrollLeft, right), cell.offsetLeft - pinned);
    return cell;
  }

  #head(column, position) {
    const words = [column.title, column.caption && h("small", column.caption)];
    const onclick = () => this.#sort(column, position);
    const head = h(
      "th",
      { scope: "col", title: column.title },
      column.value ? h("button", { type: "button", onclick }, words) : h("span", words),
    );
    head.style.width = `${column.width}px`;
    return this.#placed(head, position);
  }

  #sort(column, position) {
    const descending = this.#sorting?.[0] === column ? !this.#sorting[1] : Boolean(column.descending);
    this.#sorting = [column, descending];
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[position].setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.element.scrollTop = 0;
    this.show(this.rows);
  }

  #line(position) {
    const row = this.rows[position];
    const line = h("tr", { "aria-rowindex": position + 2 });
    for (const [at, column] of this.columns.entries()) {
      const cell = this.#placed(line.insertCell(), at);
      const contents = column.cell(row);
      if (typeof contents === "string") cell.textContent = contents;
      else fill(cell, contents);
      if (!column.number) cell.title = cell.textContent;
      column.decorate?.(cell, row);
    }
    return line;
  }

  #placed(cell, position) {
    if (this.columns[position].number) cell.className = "number";
    if (this.columns[position].pinned) {
      cell.classList.add("pinned");
      cell.style.left = `${this.offsets[position]}px`;
    }
    return cell;
  }
}

/** Rows with no value come last either way. */
function sorted(rows, column, descending) {
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  return rows
    .map((row) => [column.value(row), row])
    .sort(([a], [b]) =>
      a == null || b == null ? (a == null) - (b == null) : descending ? compare(b, a) : compare(a, b),
    )
    .map(([, row]) => row);
}
