// Concordance lines, aligned on the match, with the context marked and the passage a click away.

import { request, url } from "./api.js";
import { byArrows } from "./arrows.js";
import { chips, el, empty, hint, refill, scroller, word } from "./dom.js";
import { problem } from "./messages.js";
import { brief } from "./numbers.js";
import { linesOf, link, narrowing, opening, state } from "./state.js";
import { footer } from "./tools.js";

const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

function marked(text, { context, context_at: at }) {
  if (at == null) return text;
  const letters = [...text]; // the server counts code points
  const stop = at + [...context].length;
  return [letters.slice(0, at).join(""), el("mark", {}, context), letters.slice(stop).join("")];
}

/** A line's columns. Each narrows the filter to its value. */
export const columnLinks = (columns) =>
  Object.entries(columns).filter(([, value]) => value !== null && value !== "").map(([name, value]) => [name, String(value)]).map(([name, value]) =>
    link(narrowing(name, "=", [value]), { class: "value", title: `Only ${name} = ${value}` }, word(value)));

export const place = ({ source, line, page }) => `${source}, ${page ? "page " : ""}${brief(line)}`;

async function showPassage(row, cell) {
  try {
    const { before, after } = await request(url("passage", { at: row.position }));
    const own = after.startsWith(row.match) ? row.match : "";
    refill(cell, el("blockquote", { dir: "auto" }, before, el("mark", {}, own), after.slice(own.length)),
      hint(place(row), " · ", link(opening(row.match), {}, "Open ", word(row.match))));
  } catch (error) {
    refill(cell, problem(error));
  }
}

const OPENS = /(^|\s)[\p{Ps}"'“‘]+$/u; // a quotation mark or bracket that clings to the match

function line(row) {
  const dir = RIGHT_TO_LEFT.test(row.match + row.right + row.left) ? "rtl" : "ltr";
  const cell = el("td", { colspan: 3 });
  const passage = el("tr", { class: "passage", hidden: true }, cell);
  const opener = el("button", { type: "button", "aria-expanded": "false", title: "Show the passage" }, el("b", {}, row.match));
  const onclick = ({ target }) => {
    if (target.closest("a") || !getSelection().isCollapsed) return;
    passage.hidden = !passage.hidden;
    opener.setAttribute("aria-expanded", `${!passage.hidden}`);
    if (!cell.hasChildNodes()) showPassage(row, cell);
  };
  return [el("tr", { dir, class: "line", onclick },
    el("td", { class: "before" }, el("div", {}, el("span", {}, row.distance < 0 ? marked(row.left, row) : row.left,
      !OPENS.test(row.left) && " "))),
    el("td", { class: "after" }, opener, /^[\p{L}\p{N}\p{Ps}\p{Pi}]/u.test(row.right) && " ",
      row.distance > 0 ? marked(row.right, row) : row.right,
      row.crosses && el("span", { class: "tag", title: "The match crosses punctuation" }, "crosses ", row.crosses)),
    el("td", { class: "columns" }, columnLinks(row.columns))), passage];
}

/** Lines are aligned on the match, where there is room and nothing else in them must be seen. */
export function lineTable(rows, kind, aligned = false) {
  const body = rows.map(line);
  const columns = rows.some((row) => Object.keys(row.columns).length);
  const classes = ["lines", columns && "with-columns", aligned && "aligned"].filter(Boolean).join(" ");
  const table = el("table", { class: classes, dir: body[0][0].dir }, el("tbody", {}, body));
  return scroller("Lines", byArrows(table, body.map(([own]) => own)), kind);
}

const asCsv = (asked, label) => el("a", { class: "button", href: url("lines.csv", asked), download: "lines.csv" }, label);

/** Download every line and, if only a sample is shown, that too. */
export const allAsCsv = (asked) => [
  asCsv({ ...asked, sample: null, seed: null }, "All lines as CSV"),
  asked.sample && asCsv(asked, "This sample as CSV"),
];

/** Links to the other pages of some lines. `then` runs after one is followed. */
export function pager({ rows, total }, size, then) {
  const skip = +(state().skip ?? 0);
  const pages = { First: 0, Previous: Math.max(skip - size, 0), Next: skip + size, Last: Math.floor((total - 1) / size) * size };
  return chips(rows.length > 0 && `${brief(skip + 1)} to ${brief(skip + rows.length)} of ${brief(total)}`,
    Object.entries(pages).filter(([, first]) => first !== skip && first >= 0 && first < total)
      .map(([name, first]) => link({ skip: first || null }, { "data-key": name, then }, name)));
}

/** Show the first lines of a query in a panel, with a way to the rest. What stands `above` may be a function of the answer. */
export function showLines(panel, text, { where, span, ...values } = {}, ...above) {
  const asked = { word: text, ...values, window: span, ...(where && { where: where.join("\n") }) };
  panel.show(url("lines", asked), (found) => [
    above.map((part) => (typeof part === "function" ? part(found) : part)),
    found.rows.length ? lineTable(found.rows) : empty("No line has that."),
    found.rows.length > 0 && footer(found,
      link(linesOf(text, { where, span, ...values }), { class: "button" }, `Read all ${brief(found.total)}`),
      allAsCsv(asked)),
  ]);
}
