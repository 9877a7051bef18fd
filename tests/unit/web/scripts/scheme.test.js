import assert from "node:assert/strict";
import test from "node:test";
import {
  append,
  boundsArePercent,
  columnsOf,
  editable,
  newIndicator,
  readsPercent,
  scaleOf,
  setWeight,
  walk,
} from "#scripts/scheme/criteria.js";
import { numbersIn, toFraction, toPercentage } from "#scripts/scheme/percentages.js";
import { inEditor } from "#scripts/scheme/problems.js";

const pointsTable = () => ({
  criteria: [
    { name: "a", out_of: 30 },
    { name: "b", out_of: 10 },
  ],
});
const COLUMNS = [
  { column: "rate", percent: true },
  { column: ["cost", "day"], percent: false },
];

test("criteria have the paths by which the server names them", () => {
  const paths = [...walk({ criteria: [pointsTable(), { name: "c" }] })].map(({ path }) => path);
  assert.deepEqual(paths, [
    "criteria[0]",
    "criteria[0].criteria[0]",
    "criteria[0].criteria[1]",
    "criteria[1]",
  ]);
});

test("what is added to a points table asks for its full marks, and gets no weight", () => {
  const scheme = pointsTable();
  assert.deepEqual(append(scheme, newIndicator(scheme)), { name: "New indicator", out_of: null });
});

test("what is added among typed weights gets their mean", () => {
  assert.equal(append({ criteria: [{ weight: 1 }, { weight: 4 }] }, { name: "c" }).weight, 2.5);
});

test("clearing the only typed weight brings the defaults back", () => {
  const parent = pointsTable();
  for (const weight of [2, undefined]) setWeight({ parent, criterion: parent.criteria[0] }, weight);
  assert.deepEqual(parent, pointsTable());
});

test("a weight that is cleared among typed ones stays blank", () => {
  const parent = { criteria: [{ weight: 1 }, { weight: 4 }] };
  setWeight({ parent, criterion: parent.criteria[0] }, undefined);
  assert.equal(parent.criteria[0].weight, null);
});

test("weights that are all percentages become numbers", () => {
  assert.deepEqual(editable({ criteria: [{ weight: "28.5%" }, { weight: "71.5 ％" }] }).criteria, [
    { weight: 28.5 },
    { weight: 71.5 },
  ]);
});

test("a scale is known by its keys before they have values", () => {
  const indicators = [{}, { worst: null }, { out_of: null }, { out_of: 3, proportional: true }];
  assert.deepEqual(indicators.map(scaleOf), ["learned", "straight", "fixed", "proportional"]);
});

test("the columns of a merge include those of its formulas", () => {
  assert.deepEqual(columnsOf({ of: [["cost", "day"], { formula: "[a] / [ b c ]" }] }), [
    "cost / day",
    "a",
    "b c",
  ]);
});

test("bounds are percentages on a percent column, but not on a count of cut-offs or a formula", () => {
  assert.equal(readsPercent({ name: "rate" }, COLUMNS), true);
  assert.equal(readsPercent({ column: ["cost", "day"] }, COLUMNS), false);
  assert.equal(readsPercent({ formula: "[rate] * 100" }, COLUMNS), false);
  assert.equal(boundsArePercent({ merge: "threshold", of: ["rate"] }, COLUMNS), false);
});

test("every percentage with two decimals comes back as it was typed", () => {
  for (let hundredths = 0; hundredths <= 10_000; hundredths++)
    assert.equal(toPercentage(toFraction(hundredths / 100)), hundredths / 100);
});

test("a list of numbers is read in either width, and a slip is kept for the server to name", () => {
  assert.deepEqual(numbersIn("３０％；60, x", true), [0.3, 0.6, "x"]);
});

test("a missing column's problem goes to the indicator that reads it", () => {
  assert.equal(inEditor({ message: "", column: "b" }, pointsTable()).criterion, "criteria[1]");
});

test("bounds that are percentages become the fractions that the editor shows", () => {
  const scheme = (hundred) => ({
    criteria: [
      { unit: "%", worst: 0.5 * hundred, best: hundred, margin: 0.05 },
      { unit: "%", bands: [{ below: 0.25 * hundred, points: 20 }, { points: 30 }] },
      { unit: "%", cutoffs: [0.5 * hundred], worst: 0, best: 20 },
      { unit: "mg", worst: 50, best: 100 },
    ],
    vetoes: [{ unit: "%", above: 0.25 * hundred }],
  });
  assert.deepEqual(editable(scheme(100)), scheme(1));
  assert.deepEqual(editable(scheme(1)), scheme(1));
});
