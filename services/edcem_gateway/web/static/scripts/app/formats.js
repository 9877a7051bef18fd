import { language, locale } from "./language.js";

export const NOTHING = "–";

const significant = new Intl.NumberFormat(locale, { maximumSignificantDigits: 5 });
const moments = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

export const collator = new Intl.Collator(locale, { numeric: true });
export const count = (number) => number.toLocaleString(locale);
export const fixed = (number, digits = 1) => (number == null ? NOTHING : number.toFixed(digits));
export const percent = (part, digits = 1) => (part == null ? NOTHING : `${fixed(100 * part, digits)}%`);
/** A share of trials. One that only rounds to none or to all must not read as a certainty. */
export const chance = (part) =>
  part > 0 && part < 0.005 ? "<1%" : part >= 0.995 && part < 1 ? ">99%" : percent(part, 0);
export const amount = (number) => (number == null ? NOTHING : significant.format(number));
export const signed = (number, digits = 1) => `${number < 0 ? "−" : "+"}${fixed(Math.abs(number), digits)}`;
export const moment = (iso) => moments.format(new Date(iso));
export const quoted = (name) => (language === "zh" ? `“${name}”` : `"${name}"`);
export const listed = (names) => names.join(language === "zh" ? "、" : ", ");

/** For English: "1 row", "2 rows". */
export const counted = (number, noun, plural = `${noun}s`) =>
  `${count(number)} ${number === 1 ? noun : plural}`;
