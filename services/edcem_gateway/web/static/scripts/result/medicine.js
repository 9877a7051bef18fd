import { h } from "../app/dom.js";
import { chance, count, fixed, percent } from "../app/formats.js";
import { t, told } from "../app/language.js";
import { go } from "../app/router.js";
import { button, link } from "../widgets/controls.js";
import { badge, notice } from "../widgets/feedback.js";
import { card, facts, listing } from "../widgets/layout.js";
import { nameColumn, rowClass, scoreMeter, typedValue } from "./criteria-rows.js";
import { criterionRows, weightOf } from "./item-values.js";
import { meanProfile, profileChart, profileOf } from "./profile-chart.js";
import { intervalText, itemChoice, marks, rankText, STANDING, standingText, WIDENED } from "./result.js";

export function medicine(result, position) {
  const item = result.items[position] ?? result.shown[0];
  result.look(item.within ?? "");
  const { dimensions, shown, ranked } = result;
  const open = (chosen) => go(result.address("medicine", chosen));
  const step = (by, label, icon) => {
    const other = shown[shown.indexOf(item) + by];
    return button(label, () => open(other.position), { icon, disabled: !other });
  };
  const rival = ranked[ranked.indexOf(item) - 1] ?? ranked.find((other) => other !== item);
  return [
    result.stratumChoice(() => open(result.shown[0].position)),
    h(
      "div.row",
      itemChoice(shown, item, open, t("Medicine", "药品")),
      step(-1, t("Previous", "上一名"), "up"),
      step(1, t("Next", "下一名"), "down"),
      rival &&
        link(
          t("Compare with its nearest rival", "与相邻名次对比"),
          `#/${result.address("compare", [rival.position, item.position])}`,
          { class: "quiet" },
        ),
    ),
    h(
      "div.columns",
      overview(result, item),
      card(
        t("Scores by dimension", "各维度得分"),
        profileChart(dimensions, [profileOf(result, item), meanProfile(result)].filter(Boolean)),
      ),
    ),
    result.isLearned &&
      item.lift_summary &&
      item.rank > 1 &&
      card(
        t("What would lift it one place", "怎样才能上升一名"),
        h("p", told(item, "lift_summary")),
        h(
          "ul",
          item.lifts?.map((lift) => h("li", told(lift))),
        ),
      ),
    card(t("The value behind every score", "每项得分的依据"), lines(result, item)),
  ];
}

function overview(result, item) {
  const names = (title, list, tone) =>
    list?.length > 0 &&
    h(
      "div.row",
      h("b", title),
      list.map((name) => badge(name, tone)),
    );
  const rivals = result.ranked.length > 1;
  const drawn = rivals && item.rank_low != null;
  return h(
    "section.card.stack",
    h("div.row", h("h2", item.id), marks(item), item.tier && badge(item.tier, "info")),
    facts([
      rivals && [t("Rank", "排名"), `${rankText(item)} / ${count(result.ranked.length)}`],
      !result.trainedHere && item.standing && [STANDING, standingText(item)],
      [t("Total", "总分"), result.totalText(item.total)],
      drawn && [t("Likely ranks", "排名区间"), intervalText(item)],
      drawn && [t("Chance of first", "居首概率"), chance(item.chance_first)],
      [t("Weight on gaps", "缺失指标权重占比"), percent(item.weight_on_gaps)],
    ]),
    drawn && h("small.muted", result.tried, item.interval_widened && WIDENED),
    item.veto && notice("warn", t(`Vetoed: ${item.veto}`, `否决理由：${item.veto}`)),
    item.summary && h("p", told(item, "summary")),
    names(t("Strengths", "优势"), item.strengths, "good"),
    names(t("Weaknesses", "短板"), item.weaknesses, "bad"),
  );
}

function lines(result, item) {
  // Points are their own weights, unless some pass on from what does not apply.
  const weighted = !result.inPoints || Boolean(item.weights);
  const columns = [
    nameColumn,
    { title: t("Value as typed", "原始值"), cell: (row) => typedValue(item, row) },
    {
      title: t("Score", "得分"),
      cell: (row) => scoreMeter(result, item, row, row.group ? null : "soft"),
    },
    weighted && { title: t("Weight", "权重"), number: true, cell: (row) => percent(weightOf(item, row)) },
    weighted && {
      title: t("Points in the total", "对总分的贡献"),
      number: true,
      cell: (row) => (row.group ? "" : fixed(item.contributions[row.name], 2)),
    },
    item.sources && { title: t("Source", "来源"), cell: (row) => item.sources[row.at] ?? "" },
  ];
  return listing(t("Scores", "得分"), columns, criterionRows(result), rowClass);
}
