import assert from "node:assert/strict";
import test from "node:test";
import { linesOf } from "#scripts/points/lines.js";
import { canTypePoints, faultIn, isTyped, TypedTable } from "#scripts/points/typed-table.js";

const CHEAPEST = { column: "cost", better: "lower", proportional: true };
const SCHEME = {
  id: "name",
  assessor: "by",
  criteria: [
    { name: "effect", out_of: 5, source_column: "cited" },
    {
      name: "economy",
      criteria: [
        { name: "same generic", out_of: 3, against: "lowest", ...CHEAPEST },
        { name: "others", out_of: 7, ...CHEAPEST },
      ],
    },
  ],
};
const record = (name, by, cells) => ({
  name,
  by,
  effect: null,
  cited: null,
  cost: null,
  lowest: null,
  ...cells,
});
const RECORDS = [
  record("A", "one", { effect: "4", cited: "label", cost: "2" }),
  record("A", "two", { effect: "5", cost: "2" }),
  record("A", "final", { effect: "4" }),
  record("B", "one", { effect: "３" }),
  record("B", "two", { effect: "3.0" }),
];

test("a column that two indicators read is typed once, above them, for all assessors", () => {
  assert.deepEqual(
    linesOf(SCHEME).map(({ name, column, shared }) => [name, column, Boolean(shared)]),
    [
      ["effect", "effect", false],
      ["economy", undefined, false],
      ["cost", "cost", true],
      ["lowest", "lowest", true],
      ["same generic", undefined, false],
      ["others", undefined, false],
    ],
  );
});

test("typed points come back from their table as they were", () => {
  assert.deepEqual(new TypedTable(SCHEME, RECORDS).records(), RECORDS);
});

test("the assessors are all kept although the first left the first medicine out", () => {
  const typed = new TypedTable(SCHEME, RECORDS);
  typed.medicines[0].cells.delete(typed.assessors[0]);
  assert.deepEqual(new TypedTable(SCHEME, typed.records()).assessors.map(({ name }) => name).sort(), [
    "one",
    "two",
  ]);
});

test("an assessor who left a medicine out has no row for it", () => {
  const typed = new TypedTable(SCHEME, RECORDS);
  typed.medicines[1].cells.delete(typed.assessors[1]);
  assert.deepEqual(typed.records(), RECORDS.slice(0, 4));
});

test("a medicine and an assessor with nothing typed keep their names", () => {
  const typed = new TypedTable(SCHEME, RECORDS);
  typed.addMedicine("C");
  typed.assessors.push({ name: "three" });
  const again = new TypedTable(SCHEME, typed.records());
  assert.deepEqual([again.medicines.length, again.assessors.length], [3, 3]);
});

test("assessors differ by their numbers, not by how they type them", () => {
  const typed = new TypedTable(SCHEME, RECORDS);
  assert.deepEqual(
    typed.medicines.map((medicine) => typed.differs(medicine, { column: "effect" })),
    [true, false],
  );
});

test("a fact that all assessors share counts as one empty cell", () => {
  const empty = new TypedTable(SCHEME, RECORDS).emptyCells();
  assert.deepEqual(
    empty.map(({ medicine, line }) => `${medicine.name} ${line.name}`),
    ["A lowest", "B cost", "B lowest"],
  );
});

test("points can be typed only where every indicator gives points", () => {
  assert.equal(canTypePoints(SCHEME), true);
  assert.equal(canTypePoints({ ...SCHEME, criteria: [...SCHEME.criteria, { name: "learned" }] }), false);
});

test("a typed table that was mended as a file is not typed over", () => {
  const table = { data: new TypedTable(SCHEME, RECORDS).file(), layout: { sheet: undefined }, edits: {} };
  assert.equal(isTyped(table), true);
  assert.equal(isTyped({ ...table, edits: { C2: "1" } }), false);
});

test("names that the reader would take for one are refused", () => {
  assert.equal(faultIn(["A 1", "B"]), undefined);
  assert.match(faultIn(["A 1", "ａ１"]), /twice/);
  assert.match(faultIn(["one", "Final"], true), /settle/);
});

test("no assessor's points are lost when the scheme no longer names their column", () => {
  const typed = new TypedTable({ ...SCHEME, assessor: undefined }, RECORDS);
  assert.deepEqual(typed.records(), RECORDS);
  assert.equal(typed.fittedScheme().assessor, "by");
});

test("the medicines keep their names under a scheme with another id column", () => {
  const records = new TypedTable({ ...SCHEME, id: "drug" }, RECORDS).records();
  assert.deepEqual(
    records.map(({ drug }) => drug),
    [..."AAABB"],
  );
});

test("what was settled fills no cell once only one assessor is left", () => {
  const typed = new TypedTable(SCHEME, RECORDS);
  const [medicine] = typed.medicines;
  delete typed.cellsOf(medicine, typed.assessors[0]).effect;
  const isEmpty = () => typed.emptyCells().some((cell) => cell.medicine === medicine && !cell.line.shared);
  assert.equal(isEmpty(), false);
  typed.assessors.pop();
  assert.equal(typed.records()[0].effect, null);
  assert.equal(isEmpty(), true);
});
