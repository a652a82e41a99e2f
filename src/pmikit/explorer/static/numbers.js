// Write numbers. What is not known is a dash, never a zero.

const written = (value, options) =>
  value == null ? "–" : value.toLocaleString("en", options).replace(/^-(?=[0.]+$)/, "").replace(/^-/, "−");

export const fixed = (value, digits = 2) =>
  written(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** A count in full, and anything else to three figures. */
export const brief = (value) =>
  Number.isInteger(value) || Math.abs(value) >= 100
    ? written(value, { maximumFractionDigits: 0 })
    : written(value, { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

export const percent = (share) => `${fixed(100 * share, 1)}%`;

export const plural = (count, noun) => `${brief(count)} ${noun}${count === 1 ? "" : "s"}`;
