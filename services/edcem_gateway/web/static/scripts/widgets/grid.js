// A table of any size. Only the cells in and near the view are in the page.

import { fill, h } from "../app/dom.js";
import { collator } from "../app/formats.js";

const ROW_HEIGHT = 36; // as in tables.css
const PADDING = 22;
const SPARE_ROWS = 4;
const STRIDE = 400; // pixels of sideways scrolling, after which other columns are drawn
const MOST_WHOLE = 24; // with no more columns than this, a row is drawn whole

const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.documentElement).fontFamily;

/** The width of a column that shows the longest of `texts`, within bounds. */
export function widthFor(texts, least, most, font = "14px") {
  ruler.font = `${font} ${family}`;
  const widest = Math.max(...texts.map((text) => ruler.measureText(text).width));
  return Math.min(Math.max(Math.ceil(widest) + PADDING, least), most);
}

/**
 * A column is {title, caption, width, number, pinned, cell(row), decorate(td, row), value(row), descending}.
 * One that has `value` can be sorted by it, from the top down if `descending`. False columns are left out.
 */
export class Grid {
  #drawn = new Map(); // lines by their row's position
  #inView = []; // the columns that those lines hold
  #sorting = null;
  #body = h("tbody");

  constructor(label, columns, rows) {
    let right = 0;
    this.columns = columns.filter(Boolean).map((column, position) => {
      const width = Math.max(column.width, widthFor([column.title], 0, 170, "600 12.5px"));
      right += width;
      return { ...column, position, width, left: right - width };
    });
    this.isWhole = this.columns.length <= MOST_WHOLE;
    this.heads = this.columns.map((column) => this.#head(column));
    this.table = h(
      "table",
      { "aria-label": label, "aria-colcount": this.columns.length, style: { width: `${right}px` } },
      h("thead", h("tr", { "aria-rowindex": 1 }, this.heads)),
      this.#body,
    );
    const draw = () => this.#draw();
    this.element = h(
      "div.scroller.grid",
      { tabindex: 0, role: "group", "aria-label": label, onscroll: draw },
      this.table,
    );
    new ResizeObserver(draw).observe(this.element);
    this.show(rows);
  }

  show(rows) {
    this.rows = this.#sorting ? sorted(rows, ...this.#sorting) : rows;
    this.table.setAttribute("aria-rowcount", rows.length + 1);
    this.#body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.#erase();
    this.#draw();
  }

  /** The cell at a row's and a column's position, scrolled into view. */
  reveal(row, position) {
    const { element } = this;
    const room = element.clientHeight - this.table.tHead.offsetHeight;
    element.scrollTop = Math.min(
      Math.max(element.scrollTop, (row + 1) * ROW_HEIGHT - room),
      row * ROW_HEIGHT,
    );
    const { left, width } = this.columns[position];
    const pinned = this.columns.find((column) => !column.pinned).left;
    element.scrollLeft = Math.min(
      Math.max(element.scrollLeft, left + width - element.clientWidth),
      left - pinned,
    );
    this.#draw();
    return this.#drawn.get(row).querySelector(`[aria-colindex="${position + 1}"]`);
  }

  /** The positions of a cell's row and column. */
  static placeOf(cell) {
    return [cell.parentElement.getAttribute("aria-rowindex") - 2, cell.getAttribute("aria-colindex") - 1];
  }

  #draw() {
    const { scrollTop, scrollLeft } = this.element;
    // Until it is in the page, it has no size.
    const { clientHeight, clientWidth } = this.element.isConnected
      ? this.element
      : { clientHeight: innerHeight, clientWidth: innerWidth };
    const from = STRIDE * (Math.floor(scrollLeft / STRIDE) - 1);
    const isNear = ({ left, width }) => left + width > from && left < from + clientWidth + 3 * STRIDE;
    const columns = this.columns.filter((column) => this.isWhole || column.pinned || isNear(column));
    if (columns.length !== this.#inView.length || columns.at(-1) !== this.#inView.at(-1)) this.#erase();
    this.#inView = columns;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.rows.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    this.#erase((position) => position < first || position >= end);
    for (let position = end - 1; position >= first; position--) {
      if (this.#drawn.has(position)) continue;
      this.#drawn.set(
        position,
        this.#body.insertBefore(this.#line(position), this.#drawn.get(position + 1) ?? null),
      );
    }
  }

  #erase(isGone = () => true) {
    for (const [position, line] of this.#drawn) {
      if (!isGone(position)) continue;
      this.#drawn.delete(position);
      // Focus would otherwise fall back to the top of the page.
      if (line.contains(document.activeElement)) line.closest("[tabindex]").focus({ preventScroll: true });
      line.remove();
    }
  }

  #head(column) {
    const words = [column.title, column.caption && h("small", column.caption)];
    const onclick = () => this.#sort(column);
    const contents = column.value ? h("button", { type: "button", onclick }, words) : h("span", words);
    return this.#placed(h("th", { scope: "col", title: column.title }, contents), column);
  }

  #sort(column) {
    const descending = this.#sorting?.[0] === column ? !this.#sorting[1] : Boolean(column.descending);
    this.#sorting = [column, descending];
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[column.position].setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.element.scrollTop = 0;
    this.show(this.rows);
  }

  #line(position) {
    const row = this.rows[position];
    const line = h("tr", { "aria-rowindex": position + 2, style: { top: `${position * ROW_HEIGHT}px` } });
    let right = 0;
    for (const column of this.#inView) {
      const cell = this.#placed(line.insertCell(), column);
      if (column.left > right) cell.style.marginLeft = `${column.left - right}px`;
      right = column.left + column.width;
      const contents = column.cell(row);
      if (typeof contents === "string") cell.textContent = contents;
      else fill(cell, contents);
      if (!column.number) cell.title = cell.textContent;
      column.decorate?.(cell, row);
    }
    return line;
  }

  #placed(cell, { position, left, width, number, pinned }) {
    cell.setAttribute("aria-colindex", position + 1);
    cell.style.flex = `${this.isWhole && !pinned ? width : 0} 0 ${width}px`;
    if (number) cell.className = "number";
    if (pinned) {
      cell.classList.add("pinned");
      cell.style.left = `${left}px`;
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
