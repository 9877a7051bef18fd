// How far the ranking can be relied on.

import { h } from "../app/dom.js";
import { chance, count, fixed, listed, percent } from "../app/formats.js";
import { t, told } from "../app/language.js";
import { badge } from "../widgets/feedback.js";
import { Grid } from "../widgets/grid.js";
import { card, facts, listing } from "../widgets/layout.js";
import { shade } from "./ranking.js";
import { intervalText, marked, rankText, WIDENED } from "./result.js";

const MOST_PAIRED = 8;
const THIRDS = {
  top: [t("Top third", "前三分之一"), "good"],
  middle: [t("Middle third", "中三分之一")],
  bottom: [t("Bottom third", "后三分之一"), "bad"],
};

export function robustness(result) {
  return result.byStratum(() => {
    const { leave_one_out: removals, pairs, tree } = result.stratum;
    // A points table has its weights and its method from a guideline, so neither is in question.
    const { break_even: turns, cross_checks: checks } = result.isLearned ? result.stratum : {};
    const sentences = (findings) =>
      h(
        "ul",
        findings.map((finding) => h("li", told(finding))),
      );
    return [
      h(
        "div.columns",
        turns?.length > 0 &&
          card(
            t("Would another weight change the leader?", "权重变到多少，第一名会改变？"),
            sentences(turns),
          ),
        checks &&
          card(
            t("Do other methods agree?", "其他方法的结论一致吗？"),
            h("p", told(checks)),
            checks.methods.length > 0 && methods(checks.methods),
          ),
        removals &&
          card(
            t("Does one medicine sway the rest?", "去掉某个药品，其余排名会变吗？"),
            h("p", told(removals)),
            sentences(removals.removals.slice(0, 5)),
          ),
        tree?.rules.length > 0 &&
          card(
            t("What sets the best apart?", "排名靠前的药品有何共性？"),
            h("p", told(tree)),
            rules(tree.rules),
          ),
      ),
      pairs?.chances.together && pairs.items.length > 1 && pairChances(pairs, result.tried),
      (checks || result.has("rank_low")) && ranks(result, checks?.methods ?? []),
      card(t("To reproduce this result", "结果溯源"), provenance(result)),
    ];
  });
}

function methods(checks) {
  const columns = [
    { title: t("Method", "方法"), cell: (check) => told(check, "name") },
    { title: t("Rank correlation", "秩相关系数"), number: true, cell: ({ spearman }) => fixed(spearman, 2) },
    {
      title: t("Its leader", "第一名"),
      cell: ({ leaders, same_leader }) => [
        listed(leaders.slice(0, 3)),
        " ",
        same_leader && badge(t("The same", "一致"), "good"),
      ],
    },
  ];
  return listing(t("Cross-checks", "与其他方法的比较"), columns, checks);
}

function rules(found) {
  const columns = [
    { title: t("If", "条件"), cell: ({ conditions }) => conditions.map((condition) => h("div", condition)) },
    { title: t("Then", "位次"), cell: ({ third }) => badge(...THIRDS[third]) },
    { title: t("Medicines", "药品数"), number: true, cell: ({ support }) => count(Math.round(support)) },
    { title: t("Right", "符合率"), number: true, cell: ({ accuracy }) => percent(accuracy, 0) },
  ];
  return listing(t("Rules", "规则"), columns, found);
}

function pairChances({ items, chances }, tried) {
  const leading = [...items.keys()].slice(0, MOST_PAIRED);
  const against = (column) => ({
    title: t(`No. ${column + 1}`, `对 ${column + 1} 号`),
    width: 84,
    number: true,
    cell: (row) => (row === column ? "" : chance(chances.together[row][column])),
    decorate: (cell, row) => shade(cell, row === column ? 0 : chances.together[row][column]),
  });
  const title = t("The chance that one beats another", "两两比较的胜出概率");
  const columns = [
    { title: t("Medicine", "药品"), width: 260, cell: (row) => `${row + 1}. ${items[row]}` },
    ...leading.map(against),
  ];
  return card(
    [title, t("Each row's medicine against each column's.", "每行的药品胜过各列药品的概率。")],
    new Grid(title, columns, leading).element,
    h("small.muted", tried),
  );
}

function ranks(result, otherMethods) {
  const doubt = (sampling) => {
    const prefix = sampling.doubt === "together" ? "" : `${sampling.doubt}_`;
    const cell = (item) => intervalText(item, prefix);
    return (
      result.has(`${prefix}rank_low`) && { title: told(sampling, "name"), width: 88, number: true, cell }
    );
  };
  const method = (check) => {
    const value = (item) => item[`${check.method}_rank`];
    return {
      title: told(check, "name"),
      width: 88,
      number: true,
      value,
      cell: (item) => rankText({ rank: value(item) }),
    };
  };
  const columns = [
    { title: t("Rank", "排名"), width: 66, number: true, value: (item) => item.rank, cell: rankText },
    { title: t("Medicine", "药品"), width: 260, cell: (item) => marked(result, item) },
    ...result.sampling.map(doubt),
    ...otherMethods.map(method),
  ];
  const title = t("Ranks under each doubt, and by each method", "各类不确定性下的排名区间与各方法的排名");
  return card(
    title,
    h(
      "ul.muted",
      result.sampling.map((sampling) =>
        h("li", h("b", told(sampling, "name")), t(": ", "："), told(sampling)),
      ),
    ),
    new Grid(title, columns, result.ranked).element,
    result.ranked.some((item) => Object.keys(item).some((key) => key.endsWith("widened") && item[key])) &&
      h("small.muted", WIDENED),
  );
}

function provenance({ model, run }) {
  const entries = [
    [t("Model's fingerprint", "模型指纹"), h("code", model.id)],
    [t("Data's hash", "数据哈希"), h("code", run.data)],
    [t("Seed", "随机种子"), String(run.seed)],
    [t("Version", "版本"), `edcem ${run.version}`],
  ];
  return facts(entries, "small");
}
