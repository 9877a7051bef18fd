import { h } from "../app/dom.js";
import { t } from "../app/language.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

export function pageHead(title, about, ...actions) {
  return h("div.spread", h("div", h("h1", title), about && h("p.muted", about)), h("div.row", actions));
}

/** `heading` is a title, or [title, what it is about, ...controls]. */
export function card(heading, ...contents) {
  const [title, about, ...controls] = [heading].flat();
  const words = h("div", h("h2", title), about && h("p.muted", about));
  return h(
    "section.card.stack",
    h("div.spread", words, controls.length > 0 && h("div.row", controls)),
    contents,
  );
}

/** `entries` are [path after `base`, label]. */
export function tabs(label, base, entries, current) {
  const tab = ([path, text]) =>
    h("a", { href: base + path, "aria-current": path === current ? "page" : null }, text);
  return h("nav.tabs", { "aria-label": label }, entries.map(tab));
}

/** `entries` are [label, value]; those that are false are left out. */
export function facts(entries, size) {
  return h(
    "dl.facts",
    { class: size },
    entries.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

export function tile(picture, title, about, action) {
  return button([icon(picture), h("span.grow", h("strong", title), h("small.muted", about))], action, {
    class: "tile",
  });
}

/** A figure beside a bar that is `part` full. */
export function meter(text, part, tone) {
  const bar = part > 0 && h("i", { class: tone, style: { width: `${100 * Math.min(part, 1)}%` } });
  return h("div.meter", h("span.number", text), h("span.track", bar));
}

export const actionsTitle = () => h("span.unseen", t("Actions", "操作"));

/** A short table. `columns` are {title, cell(row), number}; those that are false are left out. */
export function listing(label, columns, rows, rowClass) {
  const shown = columns.filter(Boolean);
  const kind = (column) => ({ class: column.number ? "number" : null });
  const line = (row, at) =>
    h(
      "tr",
      { class: rowClass?.(row) },
      shown.map((column) => h("td", kind(column), column.cell(row, at))),
    );
  const head = h(
    "tr",
    shown.map((column) => h("th", { scope: "col", ...kind(column) }, column.title)),
  );
  return h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": label },
    h("table.listing", h("thead", head), h("tbody", rows.map(line))),
  );
}
