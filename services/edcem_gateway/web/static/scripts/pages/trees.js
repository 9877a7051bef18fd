// From a table of cases to a tree's job.

import { post } from "../app/api.js";
import { fill, h } from "../app/dom.js";
import { t } from "../app/language.js";
import { go } from "../app/router.js";
import { Preview } from "../data/preview.js";
import { newTable, tableFields } from "../data/table.js";
import { begin, choices, choose, currentTable, EXAMPLE, exampleTile, keepTable } from "../trees/work.js";
import { checklist, field, form, numberInput, select } from "../widgets/controls.js";
import { dropZone, takePastedCells } from "../widgets/files.js";
import { card, pageHead } from "../widgets/layout.js";

const ALGORITHMS = [
  [undefined, "C4.5"],
  ["id3", "ID3"],
  ["cart", "CART"],
];
const PRUNINGS = [
  [undefined, t("Error-based", "基于误差的剪枝")],
  ["pessimistic", t("Pessimistic", "悲观剪枝")],
  ["none", t("None", "不剪枝")],
];
const THRESHOLDS = [
  [undefined, t("Values in the table", "取表中的实际值")],
  ["midpoint", t("Midpoints", "取相邻值的中点")],
];
const CREDIT = t(
  "Breast Cancer Wisconsin (Diagnostic), by W. H. Wolberg, W. N. Street and O. L. Mangasarian; UCI Machine Learning Repository, CC BY 4.0.",
  "威斯康星乳腺癌诊断数据集，作者 W. H. Wolberg、W. N. Street 和 O. L. Mangasarian；来自 UCI 机器学习数据库，许可协议 CC BY 4.0。",
);

export function show({ signal }) {
  const head = pageHead(
    t("Decision trees", "决策树"),
    t(
      "Readable rules from a table of patients or medicines, with an honest figure for their accuracy.",
      "从患者或药品数据中得到可读的判断规则，并如实估计其准确率。",
    ),
  );
  const take = (file) => begin(newTable(file));
  const table = currentTable();
  if (!table) {
    takePastedCells(take, signal);
    return [
      head,
      dropZone(t("Drop your table of cases here", "将病例数据表拖到此处"), take),
      h("h2", t("Try an example", "试用示例")),
      h("div.tiles", exampleTile()),
    ];
  }
  const setup = h("div");
  const checked = ({ columns }) =>
    fill(
      setup,
      card(
        t("What to predict", "预测目标"),
        options(table, [...new Set(columns.map(({ header }) => header.join(" / ")))].filter(Boolean)),
      ),
    );
  const preview = new Preview(table, { save: () => keepTable(table), replace: take, checked, signal });
  return [
    head,
    h(
      "div.aside-first",
      setup,
      h("div.stack", preview.element, table.data.name === EXAMPLE && h("small.muted", CREDIT)),
    ),
  ];
}

function options(table, columns) {
  const present = (names) => names?.filter((name) => columns.includes(name));
  choose({
    target: present([choices().target])[0],
    ignore: present(choices().ignore),
    nominal: present(choices().nominal),
  });
  const chosen = choices();
  const set = (key) => (value) => choose({ [key]: value });
  const choice = (key, label, offered) => field(label, select(offered, chosen[key], set(key)));
  const number = (key, label, placeholder) =>
    field(label, numberInput(chosen[key], set(key), { placeholder }));
  const target = select(
    [[undefined, ""], ...columns.map((name) => [name, name])],
    chosen.target,
    set("target"),
    { required: "" },
  );
  const grow = async () => {
    const { ignore, ...rest } = choices();
    const job = await post("trees", {
      ...tableFields(table),
      ...rest,
      ignore: ignore?.filter((name) => name !== rest.target),
    });
    go(`jobs/${job.id}`);
  };
  const unlimited = t("No limit", "不限");
  return form(
    t("Grow the tree", "生成决策树"),
    grow,
    field(
      t("Target column", "目标列"),
      target,
      t("The outcome, such as a diagnosis.", "要预测的结局，如诊断结果。"),
    ),
    checklist(
      t("Leave out, such as names and numbers of records", "不参与建模的列（如姓名、病历号）"),
      columns,
      chosen.ignore,
      set("ignore"),
    ),
    h(
      "details",
      h("summary", t("More options", "更多选项")),
      h(
        "div.stack",
        checklist(
          t("Numbers that are codes, not amounts", "数字仅为编码的列"),
          columns,
          chosen.nominal,
          set("nominal"),
        ),
        choice("algorithm", t("Algorithm", "算法"), ALGORITHMS),
        choice("pruning", t("Pruning", "剪枝"), PRUNINGS),
        choice("thresholds", t("Thresholds", "分割阈值"), THRESHOLDS),
        number("confidence", t("Confidence for pruning", "剪枝置信度"), 0.25),
        number("min_leaf", t("Fewest cases in a branch", "分支最少样本数"), 2),
        number("max_depth", t("Greatest depth", "最大深度"), unlimited),
        number("max_leaves", t("Most leaves", "最多叶节点数"), unlimited),
      ),
    ),
  );
}
