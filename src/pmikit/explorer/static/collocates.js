// The table of collocates, with its controls.

import { url } from "./api.js";
import { choice, field, numbers, row, sync } from "./controls.js";
import { card, el, empty, hint } from "./dom.js";
import { brief, fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { bar, listing } from "./rows.js";
import { linesOf, state, to } from "./state.js";

export const ranking = ({ measure, span, min }) => ({ measure, window: span, min_pair_count: min });

export const cellOf = (one, context) => to("table", { word: one, row: one, column: context });

function table(found, text, about, single, then) {
  if (!found.rows.length) return empty("No collocate passes. Lower the minimum count, or widen the span.");
  const { context: chosen, span } = state();
  const largest = Math.max(...found.rows.map((one) => one.score));
  const lines = ({ context }) => about.has_corpus && linesOf(text, { context, span });
  const arithmetic = (one) => (single && !span ? cellOf(text, one.context) : lines(one));
  return listing(found, [
    {
      name: "context", title: "Collocate", then,
      to: ({ context }) => ({ context: context === chosen ? null : context }), chosen: (one) => one.context === chosen,
      after: (one) => one.thin && el("span", { class: "tag", title: "Too few to trust the score" }, "thin"),
    },
    { name: "score", title: "Score", show: (one) => bar(one.score, largest, brief(one.score)), to: arithmetic },
    { name: "count", title: "Count", to: (one) => lines(one) || arithmetic(one) },
    { name: "expected", title: "Expected", kind: "minor", to: arithmetic },
    {
      name: "pmi", title: "PMI", to: arithmetic,
      show: (one) => [fixed(one.pmi), el("small", { class: "minor" }, ` ${fixed(one.pmi_low, 1)} to ${fixed(one.pmi_high, 1)}`)],
    },
  ], { label: "Collocates" });
}

export function collocates(about, onChoice) {
  const own = `${about.counting?.window ?? ""}`;
  const controls = [
    choice("measure", "Measure", about.measures.map((name) => [name, name]), "log-dice"),
    about.has_span && field("span", "Span", { type: "number", min: 1, max: 50, placeholder: own }),
    field("min", "Min. count", { type: "number", min: 0, placeholder: 1 }),
    numbers("top", "Rows", [25, 100, 1000]),
  ].filter(Boolean);
  const panel = new Panel();
  return {
    node: card("collocates", "Collocates", hint("The words that keep it company. Choose one to read its lines."),
      row(controls), panel.node),
    update(text, single) {
      const now = state();
      sync(controls);
      panel.show(url("collocates", { word: text, top: now.top, ...ranking(now) }),
        (found) => table(found, text, about, single, onChoice), [now.sort, now.context]);
    },
  };
}
