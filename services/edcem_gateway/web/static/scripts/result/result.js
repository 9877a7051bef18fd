// An evaluation's or an analysis's document, and which of its strata is being looked at.

import { fill, h } from "../app/dom.js";
import { NOTHING } from "../app/formats.js";
import { t } from "../app/language.js";
import { field, select } from "../widgets/controls.js";
import { badge } from "../widgets/feedback.js";

export class Result {
  /** Items are known in addresses by their `position`, so that no name is left in the browser's history. */
  constructor(answer, job) {
    Object.assign(this, answer, { job, analysed: "strata" in answer });
    for (const [position, item] of this.items.entries()) item.position = position;
    this.stratumNames = [...new Set(this.items.map((item) => item.within ?? ""))];
    this.look(this.stratumNames[0]);
  }

  look(name) {
    this.stratumName = name;
    this.stratum = this.strata?.find((stratum) => stratum.name === name) ?? {};
    const rank = (item) => item.rank ?? Number.MAX_SAFE_INTEGER;
    this.shown = this.items.filter((item) => (item.within ?? "") === name).sort((a, b) => rank(a) - rank(b));
    this.ranked = this.shown.filter((item) => item.rank);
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
      Object.hasOwn(item.groups, name);
    return (isGroup ? item.groups : item.indicators)[name];
  }

  /** `contents()` under a choice of stratum, if the scheme ranks several apart. */
  byStratum(contents) {
    const body = h("div.stack", contents());
    const choose = (name) => {
      this.look(name);
      fill(body, contents());
    };
    const names = this.stratumNames.map((name) => [name, name || NOTHING]);
    return [
      names.length > 1 &&
        h("div.row", field(t("Ranked within", "排名分组"), select(names, this.stratumName, choose))),
      body,
    ];
  }
}

export const rankText = (item) => (item.rank ? String(item.rank) : NOTHING);
export const intervalText = (low, high) =>
  low == null ? NOTHING : low === high ? `${low}` : `${low}–${high}`;

/** What must be seen wherever an item's rank is. */
export function marks(item) {
  const thin = t("Over 30% of its weight rests on gaps.", "超过 30% 的权重来自缺失值。");
  return [
    item.veto && badge(t("Vetoed", "已否决"), "bad", item.veto),
    item.insufficient_evidence && badge(t("Insufficient evidence", "证据不足"), "warn", thin),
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
