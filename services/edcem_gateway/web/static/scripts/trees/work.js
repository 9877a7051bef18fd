// The tree that is being prepared: a table, and the job's other fields.

import { t } from "../app/language.js";
import { go } from "../app/router.js";
import { keep, recall } from "../app/storage.js";
import { exampleFile, newTable, tableOfJob } from "../data/table.js";
import { tile } from "../widgets/layout.js";

const TABLE = "tree-table";
const CHOICES = "tree-choices";
const CHOSEN = [
  "target",
  "ignore",
  "nominal",
  "algorithm",
  "pruning",
  "thresholds",
  "min_leaf",
  "confidence",
  "max_depth",
  "max_leaves",
];

export const EXAMPLE = "breast-cancer.csv";

export const currentTable = () => recall(TABLE)?.data && recall(TABLE);
export const keepTable = (table) => keep(TABLE, table);
export const choices = () => recall(CHOICES) ?? {};
export const choose = (changes) => keep(CHOICES, { ...choices(), ...changes });

export function begin(table, chosen = {}) {
  keepTable(table);
  keep(CHOICES, chosen);
  go("trees");
}

export function exampleTile() {
  const open = async () => begin(newTable(await exampleFile(EXAMPLE)), { target: "diagnosis" });
  return tile(
    "tree",
    t("Grow a decision tree", "生成一棵决策树"),
    t("569 breast masses from the Wisconsin study", "威斯康星乳腺癌诊断数据，569 例"),
    open,
  );
}

export async function reopen(job) {
  begin(await tableOfJob(job), Object.fromEntries(CHOSEN.map((key) => [key, job.options[key]])));
}
