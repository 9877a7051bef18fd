// Downloads of a job's result.

import { getFile } from "../app/api.js";
import { h } from "../app/dom.js";
import { ask } from "../app/jobs.js";
import { language, t } from "../app/language.js";
import { button, field, form, select, textInput } from "./controls.js";
import { dialog } from "./dialog.js";
import { download } from "./files.js";

const FORMATS = [
  ["docx", t("Word", "Word 文档")],
  ["xlsx", t("Excel", "Excel 工作簿")],
  ["html", t("Web page (HTML)", "网页（HTML）")],
];
const LANGUAGES = [
  ["zh", t("Chinese", "中文")],
  ["en", t("English", "英文")],
];

/** `fields` go to the report's job, beside the id of the job that it is about. */
export function reportButton(job, fields = {}) {
  const options = { format: "docx", lang: language };
  const set = (key) => (value) => Object.assign(options, { [key]: value });
  const contents = (close) => {
    const make = async () => {
      download(await ask("reports", { job: job.id, ...fields, ...options }));
      close();
    };
    const purpose = h("textarea", {
      rows: 3,
      maxlength: 5000,
      value: options.purpose,
      oninput: ({ target }) => set("purpose")(target.value.trim() || undefined),
    });
    return form(
      t("Download", "下载"),
      make,
      h(
        "div.columns.narrow",
        field(t("Format", "格式"), select(FORMATS, options.format, set("format"))),
        field(t("Language", "语言"), select(LANGUAGES, options.lang, set("lang"))),
      ),
      field(
        t("Title (optional)", "标题（选填）"),
        textInput(options.title, set("title"), { maxlength: 200 }),
      ),
      field(t("Purpose (optional)", "评价目的（选填）"), purpose),
    );
  };
  const title = t("Download the report", "下载报告");
  return button(title, () => void dialog(title, contents), { class: "primary", icon: "download" });
}

export function csvButton(path) {
  return button(t("CSV", "导出 CSV"), async () => download(await getFile(`${path}/result?format=csv`)), {
    icon: "download",
  });
}
