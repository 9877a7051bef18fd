import { h, holdingStill, live } from "../app/dom.js";
import { chance, NOTHING } from "../app/formats.js";
import { t, told } from "../app/language.js";
import { segments, textInput } from "../widgets/controls.js";
import { badge, notesList } from "../widgets/feedback.js";
import { Grid, widthFor } from "../widgets/grid.js";
import { meter } from "../widgets/layout.js";
import { pointsTable } from "./points-table.js";
import { intervalText, MANY_GAPS, marked, rankText, STANDING, standingText, WIDENED } from "./result.js";

const LEVELS = [
  ["dimensions", t("By dimension", "按维度")],
  ["indicators", t("By indicator", "按指标")],
];
const AWAITED = "…";

/** It follows a pending result as that grows, and keeps what the user has typed, sorted and scrolled. */
export function ranking(result) {
  const wasPending = result.isPending;
  return result.byStratum(() => {
    const top = live("div.stack", () => conclusion(result, wasPending));
    const notes = live("div.stack", () => notesList(result.notes, 0));
    const points = live("div.stack", () => result.analysed && result.inPoints && pointsTable(result));
    const [ranks, noted] = [table(result), result.notes?.length];
    result.onabsorb = () =>
      holdingStill(ranks, () => {
        for (const part of [top, ranks, points]) part.redraw();
        if (result.notes.length !== noted) notes.redraw();
      });
    return [top, notes, ranks, points];
  });
}

/** A `roomy` one is as tall as most conclusions, so that the table below need not move when it comes. */
function conclusion(result, roomy) {
  if (!result.strata && !result.isPending) return null;
  const text = told(result.stratum, "conclusion") ?? told(result, "conclusion");
  const awaited = t("How firm this ranking is has yet to be tested.", "该排名的稳健性尚待检验。");
  return h(
    "section.conclusion",
    { class: roomy ? "roomy" : null },
    text ? [h("h2", t("Conclusion", "结论")), h("p", text)] : h("p.muted", awaited),
  );
}

function table(result) {
  let [level, wanted, grid, drawn] = ["dimensions", ""];
  const matching = () => result.shown.filter(({ id }) => id.toLowerCase().includes(wanted));
  const holder = live("div", () => {
    drawn = isDrawn(result);
    grid = new Grid(
      t("Ranking", "排名"),
      [...leadingColumns(result), ...scoreColumns(result, level)],
      matching(),
    );
    return grid.element;
  });
  const find = (text) => {
    wanted = text?.toLowerCase() ?? "";
    grid.show(matching());
  };
  const choose = (chosen) => {
    level = chosen;
    holder.redraw();
  };
  const label = t("Find a medicine", "查找药品");
  const key = live(
    "small.muted",
    () =>
      isDrawn(result) &&
      result.strata && [
        t(
          "Likely ranks hold a medicine's rank in 90% of the draws. ",
          "排名区间：90% 的模拟排名落在此范围内。",
        ),
        result.tried,
        result.shown.some((item) => item.interval_widened) && WIDENED,
      ],
  );
  const element = h(
    "div.stack.tight",
    h(
      "div.row",
      textInput("", find, { "aria-label": label, placeholder: label }),
      segments(t("Scores shown", "显示的得分"), LEVELS, level, choose),
    ),
    holder,
    key,
  );
  const redraw = () => {
    if (drawn === isDrawn(result)) grid.show(matching());
    else holder.redraw();
    key.redraw();
  };
  return Object.assign(element, { redraw });
}

/** Whether there are intervals, or are going to be. Under fixed points only gaps are drawn. */
function isDrawn(result) {
  const expected = !result.inPoints || result.items.some((item) => item.rank && item.weight_on_gaps);
  return result.ranked.length > 1 && (result.isPending && !result.strata ? expected : result.has("rank_low"));
}

function leadingColumns(result) {
  const text = (key, title, width, cell) =>
    result.has(key) && { title, width, value: (item) => item[key], cell };
  const names = widthFor(
    result.shown.slice(0, 200).map(({ id }) => id),
    120,
    340,
    "500 14px",
  );
  const roomy = result.shown.some((item) => item.veto || item.insufficient_evidence);
  return [
    {
      title: t("Rank", "排名"),
      width: 60,
      number: true,
      pinned: true,
      value: (item) => item.rank,
      cell: rankText,
    },
    {
      title: t("Medicine", "药品"),
      width: Math.min(names + (roomy ? widthFor([MANY_GAPS], 0, 160, "12px") : 0), 0.45 * innerWidth),
      pinned: true,
      value: (item) => item.id,
      cell: (item) => marked(result, item),
    },
    text("institution", t("Institution", "机构"), 140, (item) => item.institution),
    {
      title: t("Total", "总分"),
      width: 128,
      descending: true,
      value: (item) => item.total,
      cell: (item) => meter(h("b", result.totalText(item.total)), item.total / 100),
    },
    !result.trainedHere &&
      result.shown.some((item) => item.standing) && {
        title: STANDING,
        width: 100,
        number: true,
        value: (item) => item.standing?.rank,
        cell: standingText,
      },
    isDrawn(result) && {
      title: t("Likely ranks", "排名区间"),
      width: 122 + 12 * String(result.ranked.length).length,
      value: (item) => item.rank_low,
      cell: (item) => (result.strata ? interval(item, result.ranked.length) : AWAITED),
    },
    isDrawn(result) && {
      title: t("Chance of first", "居首概率"),
      width: 80,
      number: true,
      descending: true,
      value: (item) => item.chance_first,
      cell: (item) => (result.strata ? chance(item.chance_first) : AWAITED),
    },
    text(
      "tier",
      t("Tier", "推荐分级"),
      widthFor([...new Set(result.shown.map(({ tier }) => tier ?? ""))], 80, 200) + 8,
      (item) =>
        item.tier ? badge(item.tier, item.tier === result.tiers?.[0].name ? "good" : null) : NOTHING,
    ),
    result.shown.some((item) => item.veto) &&
      text("veto", t("Vetoed for", "否决理由"), 180, (item) => item.veto ?? ""),
  ];
}

function interval(item, ranks) {
  const { rank, rank_low: low, rank_high: high } = item;
  if (low == null) return NOTHING;
  const at = (place) => `${(100 * (place - 1)) / Math.max(ranks - 1, 1)}%`;
  const range = h("i.range", { style: { left: at(low), width: at(high - low + 1) } });
  return h(
    "div.meter",
    h("span.number", { style: { "min-width": `${2 * String(ranks).length + 2.2}ch` } }, intervalText(item)),
    h("span.track", range, h("b", { style: { left: at(rank) } })),
  );
}

function scoreColumns(result, level) {
  const byIndicator = level === "indicators";
  const score = (item, name) => (byIndicator ? item.indicators?.[name] : result.dimensionScore(item, name));
  const names = byIndicator ? result.indicatorNames : result.dimensions;
  return names.map((name) => ({
    title: name,
    width: result.inPoints ? 84 : 66,
    number: true,
    descending: true,
    value: (item) => score(item, name),
    cell: (item) => result.scoreText(item, name, score(item, name), byIndicator),
    decorate: (cell, item) => shade(cell, (score(item, name) ?? 0) / 100),
  }));
}

/** Darker for a larger part of 1, and never so dark that the text on it is hard to read. */
export function shade(cell, part) {
  cell.style.backgroundColor = `hsl(203 60% ${100 - 24 * part * part}%)`;
}
