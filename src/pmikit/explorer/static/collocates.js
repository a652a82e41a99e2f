// The table of collocates, with its controls.

import { url } from "./api.js";
import { choice, field, numbers, row, sync } from "./controls.js";
import { card, el, empty, facts, hint, word } from "./dom.js";
import { brief, fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { bar, listing } from "./rows.js";
import { linesOf, link, state, to } from "./state.js";

export const ranking = ({ measure, span, min }) => ({ measure, window: span, min_pair_count: min });

export const cellOf = (one, context) => to("table", { word: one, row: one, column: context });

function table(found, text, about, single, then) {
  if (!found.rows.length) return empty("No collocate passes. Lower the minimum count, or widen the span.");
  const { context: chosen, span } = state();
  const largest = Math.max(...found.rows.map((one) => one.score));
  const lines = ({ context }) => about.has_corpus && linesOf(text, { context, span });
  const worked = (shown) => ({ context }) => ({ context, shown });
  const pmi = (one) => (single && !span ? cellOf(text, one.context) : worked("pmi")(one));
  return listing(found, [
    {
      name: "context", title: "Collocate", then,
      to: ({ context }) => ({ context: context === chosen ? null : context, shown: null }), chosen: (one) => one.context === chosen,
      after: (one) => one.thin && el("span", { class: "tag", title: "Too few to trust the score" }, "thin"),
    },
    { name: "score", title: "Score", show: (one) => bar(one.score, largest, brief(one.score)), to: worked("score"), then },
    { name: "count", title: "Count", to: (one) => lines(one) || pmi(one) },
    { name: "expected", title: "Expected", kind: "minor", to: pmi, then },
    {
      name: "pmi", title: "PMI", to: pmi, then,
      show: (one) => [fixed(one.pmi), el("small", { class: "minor" }, ` ${fixed(one.pmi_low, 1)} to ${fixed(one.pmi_high, 1)}`)],
    },
  ], { label: "Collocates" });
}

/** Show how the chosen collocate's score, or its PMI, is worked out, if the address asks for that. */
export function showArithmetic(panel, text) {
  const { context, shown, top, ...now } = state();
  if (!context || !shown) return panel.say(null);
  panel.show(url("score", { word: text, context, shown, top, ...ranking(now) }), ({ measure, steps }) => [
    el("h3", {}, `The ${measure} of `, word(text), "\u200e / ", word(context), " ",
      link({ shown: null }, { "aria-label": "Hide the arithmetic" }, "Hide")),
    facts(steps),
  ]);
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
    node: card("collocates", "Collocates", hint("The words near it. Choose one for its lines, or a score for its arithmetic."),
      row(controls), panel.node),
    update(text, single) {
      const now = state();
      sync(controls);
      panel.show(url("collocates", { word: text, top: now.top, ...ranking(now) }),
        (found) => table(found, text, about, single, onChoice), [now.sort, now.context]);
    },
  };
}
