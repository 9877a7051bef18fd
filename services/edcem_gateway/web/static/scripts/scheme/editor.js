// The scheme editor. The server judges the scheme after every change; the page only shows what it says.

import { fill, h, live } from "../app/dom.js";
import { counted } from "../app/formats.js";
import { t } from "../app/language.js";
import { button } from "../widgets/controls.js";
import { failureNotice, notice, problemCount, problemList, status } from "../widgets/feedback.js";
import { download } from "../widgets/files.js";
import { addCriteria } from "./add-criteria.js";
import { chooseScheme } from "./chooser.js";
import { editable, indicatorsOf, UNCONFIRMED, walk } from "./criteria.js";
import { deriveWeights } from "./derive-weights.js";
import { draft } from "./drafting.js";
import { Outline } from "./outline.js";
import { inEditor } from "./problems.js";
import { showSettings } from "./settings.js";

const PAUSE = 400; // milliseconds without a change, after which typing counts as finished

export class Editor {
  #earlier;
  #served = new WeakMap(); // by criterion
  #listeners = [];
  #text;
  #soundText; // of the scheme that was last found to have no problem
  #pause = null;
  #judging = new AbortController();
  #problems = h("div.scheme-problems");
  #undo = button(t("Undo", "撤销"), () => this.#goBack(), { icon: "undo", class: "quiet", disabled: true });

  // For the bar under the page: above the outline, problems that come and go would move rows under the pointer.
  #standing = h("div.row", { role: "status" });
  verdict = [this.#problems, this.#standing];

  /** The server's last answer: a check, or a draft if there is no table. */
  found = null;

  /** `host` is {draft, table, offers, redraft(), save(scheme), judge(scheme, signal), mend(problem), signal}. */
  constructor(scheme, columns, host) {
    Object.assign(this, { scheme: editable(scheme), columns, host });
    this.#text = JSON.stringify(scheme);
    host.draft.memory.earlierSchemes ??= [];
    this.#earlier = host.draft.memory.earlierSchemes;
    this.#undo.disabled = !this.#earlier.length;
    this.outline = new Outline(this, (parent) => this.#add(parent));
    this.element = h("div.stack", this.#toolbar(), this.outline.element);
    this.judge();
  }

  /** Whatever a control within `element` has changed is saved and judged. */
  watch(element) {
    for (const event of ["input", "change", "click"]) element.addEventListener(event, () => this.changed());
    return element;
  }

  /** What the server said last of a criterion: its weight, share, full marks and margin. */
  served(criterion) {
    return this.#served.get(criterion);
  }

  /** An element that `contents()` fills now, and again after each of the server's answers. */
  whenJudged(selector, contents) {
    const element = live(selector, contents);
    this.#listeners.push(element);
    return element;
  }

  /** Whether the scheme can run. If it cannot, the user is taken to what stands in the way. */
  async isReady() {
    return JSON.stringify(this.scheme) === this.#soundText || this.judge(true);
  }

  /** Asks the server whether the scheme can run. If it cannot, `insist` goes to what stands in the way. */
  async judge(insist) {
    clearTimeout(this.#pause);
    this.#pause = null;
    this.#judging.abort();
    this.#judging = new AbortController();
    if (this.host.signal.aborted) return false;
    this.#showVerdict();
    try {
      const [places, text] = [[...walk(this.scheme)], JSON.stringify(this.scheme)];
      const found = await this.host.judge(this.scheme, this.#judging.signal);
      this.#take(found, places);
      const problems = found.problems
        .filter(({ code, path }) => code !== "unconfirmed" || !path?.endsWith("better"))
        .map((problem) => inEditor(problem, this.scheme));
      const total = (found.total ?? found.problems.length) - found.problems.length + problems.length;
      this.#showProblems(problems, total);
      this.#showVerdict(total);
      if (insist && this.#unconfirmed().length) this.#toUnconfirmed();
      else if (insist && total) this.#problems.querySelector("ul").focus();
      if (!found.problems.length) this.#soundText = text;
      return !found.problems.length;
    } catch (error) {
      if (error.name !== "AbortError") fill(this.#problems, failureNotice(error));
      return false;
    }
  }

  /** `places` are where the criteria stood when the scheme was sent. */
  #take(found, places) {
    const byPath = new Map(found.criteria.map((entry) => [entry.path, entry]));
    this.found = found;
    this.#served = new WeakMap(places.map(({ criterion, path }) => [criterion, byPath.get(path)]));
    this.outline.showServed();
    this.outline.pending = false;
    this.#listeners = this.#listeners.filter(({ isConnected }) => isConnected);
    for (const listener of this.#listeners) listener.redraw();
  }

  /** Saves and judges the scheme, if it is not as it was. */
  changed() {
    const text = JSON.stringify(this.scheme);
    if (text === this.#text) return;
    if (this.#pause === null) this.#earlier.push(this.#text);
    this.#adopt(text);
  }

  #adopt(text) {
    this.#text = text;
    this.#undo.disabled = !this.#earlier.length;
    this.host.save(this.scheme);
    // An answer that is on its way is about the scheme as it was.
    this.#judging.abort();
    this.outline.pending = true;
    this.#showVerdict();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.judge(), PAUSE);
  }

  #replace(scheme) {
    if (!scheme) return;
    this.#earlier.push(this.#text);
    this.#show(editable(scheme));
  }

  #goBack() {
    this.#show(JSON.parse(this.#earlier.pop()));
  }

  #show(scheme) {
    this.scheme = scheme;
    this.outline.draw();
    this.#adopt(JSON.stringify(scheme));
  }

  async #add(parent) {
    const added = await addCriteria(this, parent);
    if (!added) return;
    this.outline.focus(added);
    this.changed();
  }

  #toolbar() {
    const { offers } = this.host;
    const save = (format) => async () => download(await draft({ scheme: this.scheme, format }));
    const quiet = (label, icon, action) => button(label, action, { icon, class: "quiet" });
    const replaceBy = (asking) => () => void asking().then((scheme) => this.#replace(scheme));
    return h(
      "div.spread",
      h(
        "div.row",
        button(t("Add", "添加"), () => void this.#add(this.scheme), { icon: "add" }),
        button(
          t("Derive weights", "确定权重"),
          replaceBy(() => deriveWeights(this.scheme, this.host)),
          { icon: "scheme" },
        ),
        button(t("Scheme settings", "方案设置"), () => void showSettings(this), { icon: "settings" }),
        this.#undo,
      ),
      h(
        "div.row",
        quiet(
          t("Use another scheme", "换用其他方案"),
          "upload",
          replaceBy(() => chooseScheme({ offers, withTemplates: true })),
        ),
        quiet(t("Save as Excel", "导出 Excel"), "download", save("xlsx")),
        quiet(t("Save as YAML", "导出 YAML"), "download", save("yaml")),
      ),
    );
  }

  #unconfirmed() {
    return indicatorsOf(this.scheme).filter(({ better }) => better === UNCONFIRMED);
  }

  #toUnconfirmed() {
    this.outline.focus(this.#unconfirmed()[0], ".direction button");
  }

  /** `total` counts the problems, once the server has answered. */
  #showVerdict(total) {
    const waiting = this.#unconfirmed().length;
    const indicators = indicatorsOf(this.scheme).length;
    const toConfirm = t(`${counted(waiting, "direction")} to confirm`, `还有 ${waiting} 项指标的方向待确认`);
    const ready = t(`Ready: ${counted(indicators, "indicator")}`, `方案已就绪，共 ${indicators} 项指标`);
    fill(
      this.#standing,
      waiting > 0 && [
        status("warn", toConfirm),
        button(t("Go to the next", "定位到下一项"), () => this.#toUnconfirmed(), { class: "quiet" }),
      ],
      total > 0 && status("bad", problemCount(total)),
      !waiting && total === 0 && status("good", ready),
      !waiting && total === undefined && h("span.muted", t("Checking…", "正在检查…")),
    );
  }

  #showProblems(problems, total) {
    const action = (problem) => {
      const open = () => {
        if (problem.criterion) this.outline.open(problem.criterion);
        else if (problem.path || problem.code === "unknown-column") showSettings(this);
        else this.host.mend(problem);
      };
      return button(t("Put right", "处理"), open, { class: "quiet" });
    };
    this.outline.mark(problems);
    const redraft = async () => this.#replace(await this.host.redraft());
    const offer =
      this.host.redraft &&
      problems.filter(({ code }) => code === "unknown-column").length > 1 &&
      h(
        "div.row",
        t("The table does not have this scheme's columns.", "数据表的列与该方案不符。"),
        button(t("Draft again from the table", "根据数据表重新起草"), redraft, {
          class: "quiet",
          icon: "table",
        }),
      );
    fill(this.#problems, total > 0 && notice("warn", offer, problemList(problems, total, action)));
  }
}
