// A tree as nested lists, so that a keyboard and a screen reader can walk it too. It pans, zooms and folds.

import { fill, h } from "../app/dom.js";
import { amount, chance, listed, percent } from "../app/formats.js";
import { t } from "../app/language.js";
import { PALETTE } from "../widgets/chart.js";
import { button, iconButton } from "../widgets/controls.js";
import { icon } from "../widgets/icons.js";
import { thresholdText } from "./figures.js";

const FIRST_OPEN = 16; // tests that are unfolded at first, those with the most cases
const MOST_OPEN = 1000;
const MOST_KEYED = 20;

/** With a `positive` class, a leaf shows that class's risk. */
export function treeDrawing(nodes, { classes, features }, positive) {
  const colours = new Map(classes.map((label, at) => [String(label), PALETTE[at % PALETTE.length]]));
  const units = new Map(features.map(({ name, unit }) => [name, unit]));
  const tests = [...nodes.keys()]
    .filter((at) => nodes[at].children)
    .sort((a, b) => nodes[b].samples - nodes[a].samples);
  let open = new Set(tests.slice(0, FIRST_OPEN));
  let zoom = 1;

  const branch = (at, condition) => {
    const node = nodes[at];
    const element = h("li");
    const toggle = () => {
      const before = element.querySelector(".node").getBoundingClientRect().left;
      if (!open.delete(at)) open.add(at);
      draw();
      view.scrollLeft += element.querySelector(".node").getBoundingClientRect().left - before;
    };
    const below = () =>
      node.children.map((child, way) => branch(child, conditionText(node, way, units.get(node.feature))));
    const draw = () =>
      fill(
        element,
        condition && h("span.condition.clipped", { title: condition }, condition),
        box(node, colours, positive, open.has(at), toggle),
        open.has(at) && h("ul", below()),
      );
    return draw();
  };
  const canvas = h("ul.tree");
  const view = pannable(
    h(
      "div.scroller.tree-view",
      { tabindex: 0, role: "group", "aria-label": t("The tree", "决策树") },
      canvas,
    ),
  );
  const scale = (to) => {
    zoom = Math.min(Math.max(to, 0.25), 1.5);
    canvas.style.zoom = zoom;
    const [root, frame] = [canvas.querySelector(".node"), view].map((element) =>
      element.getBoundingClientRect(),
    );
    view.scrollLeft += root.left + root.width / 2 - frame.left - frame.width / 2;
  };
  const unfold = (most) => {
    open = new Set(tests.slice(0, most));
    fill(canvas, branch(0));
    scale(zoom);
  };
  const fit = (least) => {
    const { width, height } = canvas.getBoundingClientRect();
    scale(
      Math.max(
        least,
        Math.min(1, (zoom * view.clientWidth) / width, least ? 1 : (zoom * view.clientHeight) / height),
      ),
    );
  };
  unfold(FIRST_OPEN);
  const watcher = new ResizeObserver(() => {
    watcher.disconnect();
    fit(0.8);
  });
  watcher.observe(view);
  const key = [...colours]
    .slice(0, MOST_KEYED)
    .map(([label, colour]) => h("span.status", h("i.swatch", { style: { background: colour } }), label));
  const controls = [
    button(t("Unfold all", "全部展开"), () => unfold(MOST_OPEN), { class: "quiet" }),
    button(t("Fold all", "全部折叠"), () => unfold(1), { class: "quiet" }),
    button(t("Fit", "适应窗口"), () => fit(0), { class: "quiet" }),
    iconButton("less", t("Zoom out", "缩小"), () => scale(zoom / 1.2)),
    iconButton("add", t("Zoom in", "放大"), () => scale(zoom * 1.2)),
  ];
  return h("div.stack.tight", h("div.spread", h("div.row", key), h("div.row", controls)), view);
}

function box(node, colours, positive, isOpen, toggle) {
  const label = String(node.label);
  const parts = Object.entries(node.counts).filter(([, cases]) => cases > 0);
  const bar = h(
    "span.mix",
    parts.map(([name, cases]) =>
      h("i", { style: { flex: (100 * cases) / node.samples, background: colours.get(name) } }),
    ),
  );
  const title = [node.feature ?? label, ...parts.map(([name, cases]) => `${name}: ${amount(cases)}`)].join(
    "\n",
  );
  const cases = `n = ${amount(Number(node.samples.toFixed(1)))}`;
  if (node.children) {
    const contents = [
      h("strong", node.feature),
      bar,
      h("small.muted", cases, icon(isOpen ? "fold" : "unfold")),
    ];
    return button(contents, toggle, { class: "node", title, "aria-expanded": isOpen });
  }
  const share = (name) => (node.counts[name] ?? 0) / node.samples;
  const risk = positive == null ? chance(share(label)) : `${positive} ${percent(share(positive))}`;
  return h(
    "div.node.leaf",
    { title, style: { "--class": colours.get(label) } },
    h("strong", label),
    bar,
    h("small.muted", cases, node.samples > 0 && ` · ${risk}`),
  );
}

function conditionText({ threshold, values, subset }, way, unit) {
  if (values) return values[way];
  if (subset) return way ? t("any other", "其他") : listed(subset);
  return `${way ? ">" : "≤"} ${thresholdText(threshold, unit)}`;
}

/** Touch and the keyboard scroll it already. This lets a mouse drag it. */
function pannable(view) {
  view.addEventListener("pointerdown", ({ pointerType, pointerId, target, offsetX, offsetY }) => {
    const onScrollbar = target === view && (offsetX > view.clientWidth || offsetY > view.clientHeight);
    if (pointerType === "mouse" && !onScrollbar && !target.closest("button"))
      view.setPointerCapture(pointerId);
  });
  view.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
    if (view.hasPointerCapture(pointerId)) view.scrollBy(-movementX, -movementY);
  });
  return view;
}
