import { post } from "../app/api.js";
import { fill, h } from "../app/dom.js";
import { t } from "../app/language.js";
import { brand, languageButton } from "../app/shell.js";
import { field, form } from "../widgets/controls.js";
import { failureNotice } from "../widgets/feedback.js";

/** Shows the form until a key is accepted, and then gives the session. */
export function signInByKey(earlierError) {
  return new Promise((resolve) => {
    const key = h("input", { type: "password", required: "", autocomplete: "current-password" });
    const earlier = earlierError && failureNotice(earlierError);
    const submit = async () => {
      earlier?.remove();
      try {
        resolve(await post("session", { key: key.value }));
      } catch (error) {
        const refused = t("This key is not valid, or has been revoked.", "密钥无效或已被撤销。");
        throw error.status === 401 ? new Error(refused) : error;
      }
    };
    const hint = t(
      "Whoever runs this service gives each institution its key.",
      "密钥由平台管理员发放给各机构。",
    );
    const card = h(
      "div.card.stack",
      h("h1", t("Sign in", "登录")),
      h(
        "p.muted",
        t(
          "Rank medicines on many criteria, with the reasons behind every rank.",
          "药品多指标综合评价：每个排名都有据可查。",
        ),
      ),
      earlier,
      form(t("Sign in", "登录"), submit, field(t("Key", "密钥"), key, hint)),
    );
    fill(document.body, h("main.sign-in", h("div.spread", brand(), languageButton()), card));
    key.focus();
  });
}
