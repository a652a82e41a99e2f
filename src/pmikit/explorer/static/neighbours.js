// Neighbours in the three spaces, the contexts that a word shares with one, and their lines.

import { url } from "./api.js";
import { cellOf } from "./collocates.js";
import { card, el, empty, hint, reveal, word } from "./dom.js";
import { showLines } from "./lines.js";
import { brief, fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { bar, listing } from "./rows.js";
import { link, opening, state } from "./state.js";

const SPACES = { counts: "Raw counts", ppmi: "PPMI rows", svd: "Vectors" };

function list(found, space, then) {
  const now = state();
  const to = (one) => ({ other: one.word, space, shared: null });
  return listing(found, [
    {
      name: "word", title: SPACES[space], to, then, chosen: (one) => one.word === now.other && space === (now.space ?? "svd"),
      after: (one) => one.thin && el("span", { class: "tag", title: `It rests on a shared count of only ${brief(one.shared)}` }, "thin"),
    },
    { name: "cosine", title: "Cosine", to, then, show: (one) => fixed(one.cosine, 3) },
  ], { label: SPACES[space], sort: null, kind: "whole" });
}

function sharedTable(found, { text, single, other, space }, about, then) {
  const to = ({ context }) => ({ shared: context });
  const largest = found.rows[0]?.contribution;
  return [
    hint(word(text), " and ", link(opening(other), { then: () => scrollTo(0, 0) }, word(other)),
      space === "counts" ? ", by their counts." : ", by their PPMI scores.",
      space === "svd" && !about.recipe.residuals && " The vectors are made from these rows.", " Choose a context to read the lines of both."),
    listing(found, [
      { name: "context", title: "Context", to, then, chosen: (one) => one.context === state().shared },
      { name: "first", title: word(text), to: (one) => (single ? cellOf(text, one.context) : to(one)) },
      { name: "second", title: word(other), to: (one) => cellOf(other, one.context) },
      { name: "contribution", title: "Adds to cosine", to, then, show: (one) => bar(one.contribution, largest, fixed(one.contribution, 4)) },
    ], { label: "Shared contexts", sort: null, kind: "whole" }),
  ];
}

export function neighbours(about) {
  const spaces = Object.keys(SPACES).filter((space) => space !== "svd" || about.dim);
  const panels = spaces.map((space) => new Panel({ id: `space-${space}` }));
  const [shared, first, second] = [0, 1, 2].map(() => new Panel());
  const detail = card("shared", "Shared contexts", shared.node);
  const both = card("both", "Lines of both words", el("div", { class: "grid" }, first.node, second.node));
  both.classList.add("full");
  return {
    nodes: [
      card("neighbours", "Neighbours", hint("The words that are used like it, by cosine, after each step."),
        el("div", { class: "spaces" }, panels.map((panel) => panel.node))),
      detail,
      both,
    ],
    update(text, single) {
      const { other, space = "svd", shared: context } = state();
      spaces.forEach((one, n) => panels[n].show(url("neighbours", { word: text, space: one }),
        (found) => list(found, one, () => reveal(detail)), [other, space]));
      both.hidden = !(other && context && about.has_corpus);
      if (!other) return shared.say(empty("Choose a neighbour to see why the two are alike."));
      shared.show(url("shared", { word: text, other, space }),
        (found) => sharedTable(found, { text, single, other, space }, about, () => requestAnimationFrame(() => reveal(both))), context);
      if (both.hidden) return;
      const span = about.has_span && space !== "counts" && about.recipe.window !== "all" ? Math.min(about.recipe.window, 50) : null;
      [[first, text], [second, other]].forEach(([panel, one]) =>
        showLines(panel, one, { context, span }, el("h3", {}, word(one), " with ", word(context))));
    },
  };
}
