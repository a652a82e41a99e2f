// The Sketch view: a word's collocates by grammatical relation, or two words' side by side.

import { url } from "./api.js";
import { choice, numbers, row, sync, text } from "./controls.js";
import { el, empty, heading, word } from "./dom.js";
import { fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { table } from "./rows.js";
import { linesOf, state, to } from "./state.js";
import { csv, footer } from "./tools.js";

const CLASSES = [["", "the commonest"], ...["NOUN", "VERB", "ADJ", "ADV"].map((tag) => [tag, tag])];

function section(relation, rows, words) {
  const lines = (n) => (one) => (n ? one.other_count : one.count) > 0
    && linesOf(words[n], { context: one.context, relation, pos: state().pos });
  const either = (one) => lines(one.prefers === words[1] || !one.count ? 1 : 0)(one);
  const figures = words.flatMap((name, n) => {
    const [count, score] = ["count", "score"].map((key) => (n ? `other_${key}` : key));
    return [
      { name: count, title: words[1] ? word(name) : "Count", kind: "figure", to: lines(n) },
      { name: score, title: "Score", to: lines(n), show: (one) => fixed(one[score], 1) },
    ];
  });
  const { node } = table(rows, [
    {
      name: "context", title: "Collocate", to: (one) => to("sketch", { word: one.context.split(" ")[0] }),
      after: (one) => one.prefers && el("span", { class: "tag" }, word(one.prefers)),
    },
    { name: "wording", title: "As in", kind: "wording", to: either },
    ...figures,
  ], { label: relation, sort: null, kind: "whole" });
  return el("section", { class: "card", "aria-label": relation }, el("h2", {}, word(relation)), node);
}

export function sketchView(about) {
  const own = text("word", "Word");
  const controls = [
    text("other", "Compare with"),
    about.layers.includes("pos") && choice("pos", "Part of speech", CLASSES, ""),
    numbers("top", "Rows", [10, 25, 100]),
  ].filter(Boolean);
  const panel = new Panel({ id: "sketch" });
  return {
    nodes: [heading("Sketch", "A word's collocates by grammatical relation. A wording or a number opens its lines."),
      row([own, ...controls]), panel.node],
    update() {
      const { word: typed = about.suggestions[0], other, pos, top } = state();
      own.sync(typed);
      sync(controls);
      panel.show(url("sketch", { word: typed, other, pos, top }), (found) => [
        footer(found, csv(found.rows, "sketch")),
        found.rows.length ? el("div", { class: other ? "sections two" : "sections" },
          [...new Set(found.rows.map((one) => one.relation))].map((relation) =>
            section(relation, found.rows.filter((one) => one.relation === relation), [typed, other].filter(Boolean))))
          : empty("The word is in no relation often enough."),
      ]);
    },
  };
}
