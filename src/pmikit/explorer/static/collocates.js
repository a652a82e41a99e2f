// The table of collocates, with its controls.

import { url } from "./api.js";
import { choice, field, row } from "./controls.js";
import { card, el, empty, hint, word } from "./dom.js";
import { brief, fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { link, state } from "./state.js";

const COLUMNS = { context: "Collocate", score: "Score", count: "Count", expected: "Expected", pmi: "PMI" };

export const ranking = ({ measure, span, min }) => ({ measure, window: span, min_pair_count: min });

export const bar = (value, largest, text) =>
  el("span", { class: "bar", style: `--share: ${Math.max(value / largest, 0) || 0}` }, text);

function table({ rows, caption }, then) {
  if (!rows.length) return empty("No collocate passes. Lower the minimum count, or widen the span.");
  const { sort = "-score", context } = state();
  const [by, sign] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
  const order = (a, b) => (by === "context" ? a[by].localeCompare(b[by]) : a[by] - b[by]) * sign;
  const heading = ([name, title]) => {
    const descending = name === by ? sign > 0 : name !== "context";
    return el("th", { class: name, "aria-sort": name === by && (sign > 0 ? "ascending" : "descending") },
      link({ sort: (descending ? "-" : "") + name }, { "data-key": `sort ${name}` }, title));
  };
  const largest = Math.max(...rows.map((one) => one.score));
  const line = (one) => {
    const chosen = one.context === context;
    const attributes = { "data-key": one.context, "aria-current": chosen && "true", then };
    return el("tr", {},
      el("td", {}, link({ context: chosen ? null : one.context }, attributes, word(one.context)),
        one.thin && el("span", { class: "tag", title: "Too few to trust the score" }, "thin")),
      el("td", {}, bar(one.score, largest, brief(one.score))),
      el("td", {}, brief(one.count)),
      el("td", { class: "expected" }, brief(one.expected)),
      el("td", {}, fixed(one.pmi),
        el("small", { class: "expected" }, ` ${fixed(one.pmi_low, 1)} to ${fixed(one.pmi_high, 1)}`)));
  };
  return [
    el("div", { class: "scroll" }, el("table", { class: "rows" },
      el("thead", {}, el("tr", {}, Object.entries(COLUMNS).map(heading))),
      el("tbody", {}, [...rows].sort(order).map(line)))),
    hint(caption),
  ];
}

export function collocates(about, onChoice) {
  const own = `${about.counting?.window ?? ""}`;
  const controls = [
    choice("measure", "Measure", about.measures.map((name) => [name, name]), "log-dice"),
    about.has_span && field("span", "Span", { type: "number", min: 1, max: 50, placeholder: own }),
    field("min", "Min. count", { type: "number", min: 0, placeholder: 1 }),
    choice("top", "Rows", [25, 100, 1000].map((n) => [n, n]), 25),
  ].filter(Boolean);
  const download = el("a", { class: "button" }, "Download CSV");
  const panel = new Panel();
  return {
    node: card("collocates", "Collocates", hint("The words that keep it company. Choose one to read its lines."),
      row([...controls, { node: download }]), panel.node),
    update(text) {
      const now = state();
      const asked = { word: text, top: now.top, ...ranking(now) };
      for (const control of controls) control.sync();
      download.href = url("collocates.csv", asked);
      download.download = `${text}-collocates.csv`;
      panel.show(url("collocates", asked), (found) => table(found, onChoice), [now.sort, now.context]);
    },
  };
}
