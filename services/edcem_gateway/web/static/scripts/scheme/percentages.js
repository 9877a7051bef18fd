// Between a fraction in a scheme and the percentage that is typed for it, without the float's noise.

const tidy = (number) => Number(number.toPrecision(12));

export function toPercentage(fraction) {
  if (typeof fraction === "number") return tidy(100 * fraction);
  return /[%％]$/.test(fraction) ? Number.parseFloat(fraction) : fraction;
}

export const toFraction = (percentage) => (percentage === undefined ? undefined : tidy(percentage / 100));

/**
 * Beside the unit %, the server reads bounds that reach from over 10 to 100 as percentages. This makes those of an
 * indicator or a veto the fractions that the editor shows and writes.
 */
export function boundsToFractions(entry) {
  if (entry?.unit !== "%") return;
  const keysOf = (holder, ...keys) => keys.map((key) => [holder, key]);
  const places = Array.isArray(entry.cutoffs)
    ? keysOf(entry.cutoffs, ...entry.cutoffs.keys())
    : [entry, entry.bands].flat().flatMap((each) => keysOf(each, "worst", "best", "above", "below", "up_to"));
  const given = places.filter(([holder, key]) => typeof holder?.[key] === "number");
  const most = Math.max(...given.map(([holder, key]) => Math.abs(holder[key])));
  if (most > 10 && most <= 100) for (const [holder, key] of given) holder[key] = toFraction(holder[key]);
}

/** The numbers in a typed list. What is no number is kept as it is, for the server to name. */
export function numbersIn(text, percent) {
  const read = (part) => {
    const number = Number(percent ? part.replace(/%$/, "") : part);
    return Number.isNaN(number) ? part : percent ? toFraction(number) : number;
  };
  return text
    ?.normalize("NFKC")
    .split(/[\s,;、]+/)
    .filter(Boolean)
    .map(read);
}
