// An evaluation's or an analysis's document, and which of its strata is being looked at.

import { fill, h } from "../app/dom.js";
import { count, fixed, NOTHING, outOf, points, score } from "../app/formats.js";
import { t, told } from "../app/language.js";
import { field, select } from "../widgets/controls.js";
import { badge } from "../widgets/feedback.js";

export class Result {
  /**
   * Items are known in addresses by their `position`, so that no name is left in the browser's history. While
   * `isPending`, the job's own result is still to come.
   */
  constructor(answer, job, isPending = false) {
    this.#take(answer, job, isPending);
    this.trainedHere = job?.stages?.includes("training") ?? true;
    this.cutoffs = this.tiers?.map((tier) => tier.from).filter((least) => least != null) ?? [];
    for (const [position, item] of this.items.entries()) item.position = position;
    this.stratumNames = [...new Set(this.items.map((item) => item.within ?? ""))];
    this.look(this.stratumNames[0]);
  }

  /** Adds a fuller answer about the same items, and calls `onabsorb`. With the ended `job`, it is the last. */
  absorb({ items, ...answer }, job) {
    for (const [position, item] of items.entries()) Object.assign(this.items[position], item);
    this.#take(answer, job ?? this.job, !job);
    this.look(this.stratumName);
    this.onabsorb?.();
    return this;
  }

  #take(answer, job, isPending) {
    const [analysed, inPoints] = [!isPending && "strata" in answer, Boolean(answer.full_marks)];
    Object.assign(this, answer, { job, isPending, analysed, inPoints });
    this.isLearned =
      answer.indicators?.some((facts) => facts.full_marks == null && !facts.fixed) ?? !inPoints;
  }

  look(name) {
    this.stratumName = name;
    this.stratum = this.strata?.find((stratum) => stratum.name === name) ?? {};
    const rank = (item) => item.rank ?? Number.MAX_SAFE_INTEGER;
    this.shown = this.items.filter((item) => (item.within ?? "") === name).sort((a, b) => rank(a) - rank(b));
    this.ranked = this.shown.filter((item) => item.rank);
  }

  /** In a study that shares ranks alone, only an institution's own medicines have scores. */
  get indicatorNames() {
    return (
      this.indicators?.map(({ name }) => name) ??
      Object.keys(this.items.find((item) => item.indicators)?.indicators ?? {})
    );
  }

  has(column) {
    return column in (this.items[0] ?? {});
  }

  address(...parts) {
    return ["jobs", this.job.id, ...parts].join("/");
  }

  link(item) {
    return this.analysed
      ? h("a", { href: `#/${this.address("medicine", item.position)}` }, item.id)
      : item.id;
  }

  /** A first-level criterion is a group or, in a flat scheme, an indicator. */
  dimensionScore(item, name) {
    const isGroup =
      this.criteria?.find((each) => each.level === 1 && each.name === name).group ??
      Object.hasOwn(item.groups ?? {}, name);
    return (isGroup ? item.groups : item.indicators)?.[name];
  }

  /** A total, with as many decimals as it takes to stay on its own side of a tier's limit. */
  totalText(total) {
    return (this.inPoints ? points : score)(total, this.cutoffs);
  }

  /** A criterion's score out of 100, or its points out of its full marks, as in 27/28. */
  scoreText(item, name, value, isIndicator) {
    return this.inPoints && value != null
      ? outOf(...this.pointsOf(item, name, isIndicator))
      : fixed(value, 1);
  }

  /** [points, full marks]. Where a group and an indicator share a name, the document holds the group's. */
  pointsOf(item, name, isIndicator) {
    const marks = isIndicator && this.indicators?.find((each) => each.name === name).full_marks;
    if (!marks || marks === this.full_marks[name]) return [item.points[name], this.full_marks[name]];
    return [item.indicators[name] && (item.indicators[name] * marks) / 100, marks];
  }

  /** What the draws varied and what they took as exact. It goes beside every chance. Release 0.1.0 stored none. */
  get tried() {
    return (
      told(this.stratum, "tried") ??
      t(
        "The draws varied the weights, the training medicines and the gaps, and took every value as exact.",
        "模拟考虑了权重、参比药品和缺失值的变动，所有数值均按精确值处理。",
      )
    );
  }

  /** A choice of stratum, if the scheme ranks several apart. `chosen()` is called once it is looked at. */
  stratumChoice(chosen) {
    const choose = (name) => {
      this.look(name);
      chosen();
    };
    const names = this.stratumNames.map((name) => [name, name || NOTHING]);
    return (
      names.length > 1 &&
      h("div.row", field(t("Ranked within", "排名分组"), select(names, this.stratumName, choose)))
    );
  }

  /** `contents()` under a choice of stratum, if the scheme ranks several apart. */
  byStratum(contents) {
    const body = h("div.stack", contents());
    return [this.stratumChoice(() => fill(body, contents())), body];
  }
}

export const rankText = (item) => (item.rank ? String(item.rank) : NOTHING);

/** An item's likely ranks under one doubt, whose keys start with `prefix`, or under all together. */
export function intervalText(item, prefix = "") {
  const [low, high] = [item[`${prefix}rank_low`], item[`${prefix}rank_high`]];
  if (low == null) return NOTHING;
  return (low === high ? `${low}` : `${low}–${high}`) + (item[`${prefix}interval_widened`] ? "†" : "");
}

export const WIDENED = t(
  " † Widened to hold the rank in the table, which lies outside the draws, as when a gap is scored as the worst case.",
  "† 表中排名落在模拟范围之外（如缺失值按最差情况计分时），区间已放宽至包含该排名。",
);

export const standingText = ({ standing }) =>
  standing ? `${standing.rank} / ${count(standing.among)}` : NOTHING;

export const STANDING = t("Among the training medicines", "在参比药品中的位次");
export const MANY_GAPS = t("Many gaps", "数据缺失较多");

/** What must be seen wherever an item's rank is. */
export function marks(item) {
  const thin = t("Over 30% of its weight rests on gaps.", "缺失指标权重占比超过 30%。");
  return [
    item.veto && badge(t("Vetoed", "已否决"), "bad", item.veto),
    item.insufficient_evidence && badge(MANY_GAPS, "warn", thin),
  ];
}

export const marked = (result, item) => h("div.named", h("span.clipped", result.link(item)), marks(item));

export function itemChoice(items, chosen, set, label) {
  return select(
    items.map((item) => [item.position, `${rankText(item)}. ${item.id}`]),
    chosen?.position,
    set,
    { "aria-label": label },
  );
}
