// Concordance lines, aligned on the word, with the context marked.

import { el, empty, hint } from "./dom.js";

const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;
const WORDS = /[\p{L}\p{N}\p{M}]+(?:['’][\p{L}\p{M}]+)*/gu;

/** Mark the context. If it is there twice, take the one nearest to its distance. */
function marked(text, { context, distance }) {
  const places = [];
  for (let at = -1; context && (at = text.indexOf(context, at + 1)) >= 0; ) places.push(at);
  const words = [...text.matchAll(WORDS)].map((match) => match.index);
  const likely = words.at(distance < 0 ? distance : distance - 1) ?? 0;
  const [at] = places.sort((a, b) => Math.abs(a - likely) - Math.abs(b - likely));
  if (at == null) return text;
  return [text.slice(0, at), el("mark", {}, context), text.slice(at + context.length)];
}

function line(row) {
  const dir = RIGHT_TO_LEFT.test(row.match + row.right + row.left) ? "rtl" : "ltr";
  const title = `${row.source}, ${row.line}`;
  return el("tr", { dir, title },
    el("td", { class: "before" }, el("div", {},
      el("span", {}, row.distance < 0 ? marked(row.left, row) : row.left))),
    el("td", { class: "after" },
      el("b", {}, row.match),
      /^[\p{L}\p{N}\p{Ps}\p{Pi}]/u.test(row.right) && " ",
      row.distance > 0 ? marked(row.right, row) : row.right));
}

export function lines({ rows, caption }) {
  if (!rows.length) return empty("No line has them together.");
  const body = rows.map(line);
  const table = el("table", { class: "lines", dir: body[0].dir }, el("tbody", {}, body));
  return [el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Lines" }, table),
    hint(caption)];
}
