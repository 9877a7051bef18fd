// Every text is written in both languages where it is used. Switching reloads the page.

const STORED = "edcem-language";

export const language = localStorage.getItem(STORED) ?? (navigator.language.startsWith("zh") ? "zh" : "en");
export const locale = language === "zh" ? "zh-CN" : "en-GB";

export function t(en, zh) {
  return language === "zh" ? zh : en;
}

/** A field of an API answer that comes in both languages, such as `message` and `message_zh`. */
export function told(answer, field = "text" in answer ? "text" : "message") {
  return (language === "zh" && answer[`${field}_zh`]) || answer[field];
}

export function switchLanguage() {
  localStorage.setItem(STORED, language === "zh" ? "en" : "zh");
  location.reload();
}
