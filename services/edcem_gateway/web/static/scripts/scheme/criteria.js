// A scheme is edited in place, in the form that the API takes, so keys that no control shows are kept.

import { t } from "../app/language.js";

export const UNCONFIRMED = "?";

export const isGroup = (criterion) => Array.isArray(criterion.criteria);
export const headerName = (column) => [column].flat().join(" / ");
export const weightOf = (criterion) => Math.max(Number.parseFloat(criterion.weight ?? 1) || 0, 0);

/** Every criterion in reading order, with its `parent`, `depth`, problem `path` and `share` of the total. */
export function* walk(parent, above = { depth: -1, share: 1, path: "" }) {
  const whole = parent.criteria.reduce((sum, member) => sum + weightOf(member), 0);
  for (const [position, criterion] of parent.criteria.entries()) {
    const place = {
      criterion,
      parent,
      depth: above.depth + 1,
      path: `${above.path && `${above.path}.`}criteria[${position}]`,
      share: whole && (above.share * weightOf(criterion)) / whole,
    };
    yield place;
    if (isGroup(criterion)) yield* walk(criterion, place);
  }
}

export const indicatorsOf = (scheme) =>
  [...walk(scheme)].map((place) => place.criterion).filter((each) => !isGroup(each));

/** Sets a key, or removes it if there is no value. */
export function assign(entry, key, value) {
  if (value === undefined) delete entry[key];
  else entry[key] = value;
}

export function shift(list, position, by) {
  list.splice(position + by, 0, ...list.splice(position, 1));
}

export function takeOut({ criterion, parent }) {
  parent.criteria.splice(parent.criteria.indexOf(criterion), 1);
}

/** Adds a criterion with its siblings' mean weight, so that it neither vanishes nor swamps them. */
export function append(parent, criterion) {
  const weights = parent.criteria.map(weightOf);
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  parent.criteria.push({ ...criterion, weight: Number(mean.toPrecision(3)) || 1 });
  return parent.criteria.at(-1);
}

export const newGroup = (scheme) => ({ name: freeName(scheme, t("New group", "新维度")), criteria: [] });

/** For one of the draft's `columns`, or for none. */
export function newIndicator(scheme, column) {
  const name = freeName(scheme, column ? [column.column].flat().at(-1) : t("New indicator", "新指标"));
  const kind = !column || column.type === "number" ? "continuous" : "discrete";
  const source = column && column.column !== name ? { column: column.column } : {};
  const labels = column?.type === "label" ? { order: [...(column.labels ?? [])] } : {};
  return { name, ...source, kind, ...labels, better: UNCONFIRMED };
}

/** The names of the columns that an indicator, or a part of its merge, reads. */
export function columnsOf(source) {
  return Array.isArray(source?.of)
    ? source.of.flatMap(columnsOf)
    : [headerName(source?.column ?? source?.name ?? source)];
}

export function usedColumns(scheme) {
  return new Set([
    ...[scheme.id].flat().map(headerName),
    headerName(scheme.within),
    ...indicatorsOf(scheme).flatMap(columnsOf),
  ]);
}

/** Makes a scheme that came with faults fit to draw, and turns sibling percentages into plain weights. */
export function editable(parent) {
  const members = Array.isArray(parent.criteria) ? parent.criteria : [];
  parent.criteria = members.map((member) =>
    member?.constructor === Object ? member : { name: String(member) },
  );
  const percentages = parent.criteria.every(({ weight }) => /^[\d.]+\s*[%％]$/.test(weight));
  for (const member of parent.criteria) {
    if (percentages) member.weight = weightOf(member);
    if ("criteria" in member) editable(member);
  }
  return parent;
}

function freeName(scheme, wanted) {
  const taken = new Set([...walk(scheme)].map(({ criterion }) => criterion.name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}
