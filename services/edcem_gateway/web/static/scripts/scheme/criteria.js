// A scheme is edited in place, in the form that the API takes, so keys that no control shows are kept.

import { t } from "../app/language.js";
import { boundsToFractions } from "./percentages.js";

export const UNCONFIRMED = "?";

export const isGroup = (criterion) => Array.isArray(criterion.criteria);
export const headerName = (column) => [column].flat().join(" / ");

/** Every criterion in reading order, with its `parent`, `depth` and the `path` by which the server names it. */
export function* walk(parent, above = { depth: -1, path: "" }) {
  for (const [position, criterion] of parent.criteria.entries()) {
    const place = {
      criterion,
      parent,
      depth: above.depth + 1,
      path: `${above.path && `${above.path}.`}criteria[${position}]`,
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

const typedWeights = ({ criteria }) => criteria.map(({ weight }) => weight).filter(Number.isFinite);

/** Adds a criterion. Among typed weights it takes their mean, so that it neither vanishes nor swamps them. */
export function append(parent, criterion) {
  const weights = typedWeights(parent);
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  parent.criteria.push(
    weights.length ? { ...criterion, weight: Number(mean.toPrecision(3)) || 1 } : criterion,
  );
  return parent.criteria.at(-1);
}

/** A weight that is cleared among typed ones stays blank, to be asked for. The last leaves all to their defaults. */
export function setWeight({ criterion, parent }, weight) {
  criterion.weight = weight ?? null;
  if (!typedWeights(parent).length)
    for (const member of parent.criteria) if (member.weight === null) delete member.weight;
}

/** The keys whose presence, even with no value yet, says that an indicator is not learned. */
export const SCALE_KEYS = ["out_of", "worst", "best"];

/** How an indicator's values become scores: "learned", "straight", "fixed" or "proportional". */
export function scaleOf(indicator) {
  if (indicator.proportional) return "proportional";
  if (["points", "bands", "out_of"].some((key) => key in indicator)) return "fixed";
  return "worst" in indicator || "best" in indicator ? "straight" : "learned";
}

export const givesPoints = (indicator) => ["fixed", "proportional"].includes(scaleOf(indicator));

export function isPointsTable(scheme) {
  const indicators = indicatorsOf(scheme);
  return indicators.length > 0 && indicators.every(givesPoints);
}

export const newGroup = (scheme) => ({ name: freeName(scheme, t("New group", "新维度")), criteria: [] });

/** For one of the draft's `columns`, or for none. */
export function newIndicator(scheme, column) {
  const name = freeName(scheme, column ? [column.column].flat().at(-1) : t("New indicator", "新指标"));
  const source = column && column.column !== name ? { column: column.column } : {};
  if (isPointsTable(scheme) && column?.type !== "label") return { name, ...source, out_of: null };
  const kind = !column || column.type === "number" ? "continuous" : "discrete";
  const labels = column?.type === "label" ? { order: [...(column.labels ?? [])] } : {};
  const error = column?.error ? { error: column.error } : {};
  return { name, ...source, kind, ...labels, ...error, better: UNCONFIRMED };
}

/** The names of the columns that an indicator, or a part of its merge, reads. */
export function columnsOf(source) {
  if (source?.formula !== undefined)
    return [...String(source.formula).matchAll(/\[([^\]]+)\]/g)].map(([, name]) => name.trim());
  return Array.isArray(source?.of)
    ? source.of.flatMap(columnsOf)
    : [headerName(source?.column ?? source?.name ?? source)];
}

/** The entry of the draft's `columns` that has this header, if there is a table and it has one. */
export const columnNamed = (columns, header) =>
  columns.find(({ column }) => headerName(column) === headerName(header));

/** Whether a source's cells are percentages, which a scheme holds as fractions: 0.85 for 85%. */
export function readsPercent(source, columns) {
  if (source.unit === "%" || source.error === "counts") return true;
  return source.formula === undefined && Boolean(columnNamed(columns, columnsOf(source)[0])?.percent);
}

/** After a merge by cut-offs, an indicator's value is a count, whatever its cells are. */
export const boundsArePercent = (indicator, columns) =>
  indicator.merge !== "threshold" && readsPercent(indicator, columns);

export function usedColumns(scheme) {
  return new Set([
    ...[scheme.id].flat().map(headerName),
    headerName(scheme.within),
    headerName(scheme.assessor),
    ...indicatorsOf(scheme).flatMap(columnsOf),
  ]);
}

/** Makes a scheme that came with faults fit to draw, with plain weights and fractions for percentages. */
export function editable(parent) {
  const members = Array.isArray(parent.criteria) ? parent.criteria : [];
  parent.criteria = members.map((member) =>
    member?.constructor === Object ? member : { name: String(member) },
  );
  const percentages = parent.criteria.every(({ weight }) => /^[\d.]+\s*[%％]$/.test(weight));
  for (const member of parent.criteria) {
    if (percentages) member.weight = Number.parseFloat(member.weight);
    if ("criteria" in member) editable(member);
    else boundsToFractions(member);
  }
  for (const veto of [parent.vetoes].flat()) boundsToFractions(veto);
  return parent;
}

function freeName(scheme, wanted) {
  const taken = new Set([...walk(scheme)].map(({ criterion }) => criterion.name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}
