const SVG = "http://www.w3.org/2000/svg";
const RING = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";
const PATHS = {
  add: "M12 5v14M5 12h14",
  bad: `${RING}M12 7.5v5.5m0 3.4v.1`,
  batch: "m12 3 9 5-9 5-9-5zM3 12.5l9 5 9-5M3 17l9 5 9-5",
  close: "m6 6 12 12M18 6 6 18",
  done: "m5 12.5 4.5 4.5L19 7.5",
  down: "M12 5v14m-6-6 6 6 6-6",
  download: "M12 4v11m-5-5 5 5 5-5M4 20h16",
  edit: "M4 20h4L19.5 8.5l-4-4L4 16zM13 7l4 4",
  file: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6m-6 4h6",
  fold: "m6 9 6 6 6-6",
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  good: `${RING}M8 12.5l3 3 5-6`,
  history: `${RING}M12 7v5l3 2`,
  info: `${RING}M12 11v5.5m0-9v.1`,
  less: "M5 12h14",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  model: "m12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  next: "M5 12h14m-6-6 6 6-6 6",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4",
  project: "M3 6h7l2 2.5h9V19H3z",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  scheme: "M4 5h10M7 5v14h3M7 12h3m3 0h7m-7 7h7",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5 20 20",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6",
  study: "M4 21V9h6M10 21V3h10v18M2 21h20M14 8h2m-2 4h2m-2 4h2",
  table: "M3 5h18v14H3zM3 10h18M9 5v14",
  tree: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4m-6 4v-4h12v4",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  unfold: "m9 6 6 6-6 6",
  up: "M12 19V5m-6 6 6-6 6 6",
  upload: "M12 16V5m-5 5 5-5 5 5M4 20h16",
  warn: "m12 4 9.5 16h-19zM12 10v4.5m0 2.7v.1",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  path.setAttribute("d", PATHS[name]);
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
