// What has been mended or left out in a table, with a way to undo each.

import { h, live } from "../app/dom.js";
import { count, counted, listed } from "../app/formats.js";
import { t } from "../app/language.js";
import { button } from "../widgets/controls.js";
import { confirmed, dialog, doneButton } from "../widgets/dialog.js";
import { actionsTitle, listing } from "../widgets/layout.js";
import { lineName } from "./cells.js";
import { changeCount } from "./table.js";

const MOST_NAMED = 6;
const TITLE = t("Changes", "修改记录");

/** Whether the table has no changes, or the user answers `question` by giving them up. */
export async function mayLoseChanges(table, question) {
  const changes = changeCount(table);
  const lost = t(
    `The ${counted(changes, "change")} that you made to this one will be lost.`,
    `对当前表格所做的 ${changes} 处修改将会丢失。`,
  );
  return !changes || confirmed(question, lost, t("Go on", "继续"));
}

/** `change({edits, skipped})` is called with what is to remain. */
export function showChanges(table, checked, change) {
  const contents = (close) =>
    live("div.stack", (redraw) => {
      const entries = entriesOf(table, checked);
      const undo = (entry) => () => {
        change(entry.without);
        if (entries.length > 1) redraw();
        else close();
      };
      const label = (entry) => t(`Undo ${entry.where}`, `撤销 ${entry.where}`);
      const action = (entry) =>
        button(t("Undo", "撤销"), undo(entry), { class: "quiet", icon: "undo", "aria-label": label(entry) });
      const columns = [
        { title: t("Where", "位置"), cell: ({ where }) => where },
        { title: t("Now", "修改为"), cell: ({ now }) => now },
        { title: actionsTitle(), cell: (entry) => h("div.row.actions", action(entry)) },
      ];
      return listing(TITLE, columns, entries);
    });
  const actions = (close) => [
    button(t("Undo all", "全部撤销"), () => {
      change({ edits: {}, skipped: [] });
      close();
    }),
    doneButton(close),
  ];
  return dialog(TITLE, contents, { actions });
}

/** Cells that were given the same text are one entry. */
function entriesOf({ edits, skipped = [] }, checked) {
  const pairs = Object.entries(edits);
  const mended = [...new Set(Object.values(edits))].map((text) => ({
    where: named(pairs.filter(([, own]) => own === text).map(([cell]) => cell)),
    now: text || h("span.muted", t("Empty", "空白")),
    without: { edits: Object.fromEntries(pairs.filter(([, own]) => own !== text)) },
  }));
  const leftOut = skipped.map((row) => ({
    where: lineName(checked ?? {}, row),
    now: h("span.muted", t("Left out", "已排除")),
    without: { skipped: skipped.filter((other) => other !== row) },
  }));
  return [...mended, ...leftOut];
}

function named(cells) {
  const [first, all] = [listed(cells.slice(0, MOST_NAMED)), count(cells.length)];
  return cells.length > MOST_NAMED ? t(`${first}… (${all} cells)`, `${first} 等 ${all} 处`) : first;
}
