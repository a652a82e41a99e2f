// The Table view.

import { url } from "./api.js";
import { choice, field, row, slider } from "./controls.js";
import { card, el, empty, facts, hint, reveal, sentence, tiles, word } from "./dom.js";
import { frame, heatmap } from "./heatmap.js";
import { showLines } from "./lines.js";
import { Panel } from "./panel.js";
import { go, linesOf, link, opening, state } from "./state.js";
import { csv, footer, images } from "./tools.js";

const VALUES = [["count", "Counts"], ["pmi", "PMI"], ["ppmi", "PPMI"]];
const STATES = { above: "above chance", below: "at or below chance", unseen: "never seen" };

function explanation(cell, about) {
  const ends = [linesOf(cell.word, { context: cell.context }), opening(cell.word), opening(cell.context), { view: "model" }];
  const numbers = cell.evidence.slice(0, 4).map(([name, value], n) => [name, n || about.has_corpus ? link(ends[n], {}, value) : value]);
  return [
    el("p", { class: "pair" },
      link(opening(cell.word), {}, word(cell.word)), "\u200e / ", link(opening(cell.context), {}, word(cell.context)),
      el("span", { class: `tag ${cell.state}` }, STATES[cell.state])),
    tiles(numbers),
    facts([["expected", `${cell.evidence[4][1]}, the count that chance predicts`], ...cell.arithmetic]),
    cell.warning && el("p", { class: "warning" }, sentence(cell.warning)),
    footer(cell),
  ];
}

export function tableView(about) {
  const lists = ["words", "contexts"].map((name) =>
    field(name, sentence(name), { kind: "wide", dir: "auto", spellcheck: "false", autocapitalize: "none" }));
  const value = choice("value", "Show", VALUES, "ppmi");
  const sliders = [
    slider("alpha", "α", "Below 1, rare contexts score less.", { min: 0, max: 1, step: 0.05, usual: 1 }),
    slider("shift", "Shift", "Taken off before the clip.", { min: 0, max: 5, step: 0.1, usual: 0 }),
    !about.whole_unit && slider("add", "Add-k", "Added to every cell.", { min: 0, max: 2, step: 0.01, usual: 0 }),
  ].filter(Boolean);
  const [start, grid, cell, kwic] = [0, 1, 2, 3].map(() => new Panel());
  const detail = card("cell", "Behind the cell", cell.node, kwic.node);

  function choose(datum) {
    go({ row: datum.word, column: datum.context });
    reveal(detail);
  }

  function show(axes) {
    const { alpha, shift, add, ...now } = state();
    const scoring = { alpha, shift, add };
    const around = (labels, one) => [...new Set([...labels, one].filter(Boolean))].join(", ");
    const words = now.words ?? around(axes.words, now.row);
    const contexts = now.contexts ?? around(axes.contexts, now.column);
    lists[0].sync(words);
    lists[1].sync(contexts);
    grid.show(url("heatmap", { words, contexts, value: now.value, ...scoring }), async (spec) => {
      const node = await heatmap(spec, grid.node.clientWidth, choose);
      frame(node, state().row, state().column);
      const scrolled = grid.node.querySelector(".chart")?.scrollLeft;
      requestAnimationFrame(() => (node.scrollLeft = scrolled));
      const cells = Object.values(spec.datasets ?? { cells: spec.data.values })[0].map(({ label, dark, blank, ...rest }) => rest);
      return [node, footer(spec, images(node, "table"), csv(cells, "table"))];
    });
    frame(grid.node, now.row, now.column);
    const pair = now.row && now.column && { word: now.row, context: now.column };
    if (pair) cell.show(url("cell", { ...pair, ...scoring }), (found) => explanation(found, about));
    else cell.say(empty("Choose a cell to see its four numbers, its arithmetic and its lines."));
    if (pair && about.has_corpus) showLines(kwic, pair.word, { context: pair.context }, el("h3", {}, "Lines"));
    else kwic.say(null);
  }

  return {
    nodes: [
      el("div", { class: "heading" }, el("h1", {}, "The table"),
        hint("Each word against each context. A dot was never seen; a zero was seen, and clipped.")),
      el("div", { class: "grid uneven" },
        el("section", { id: "table", class: "card", "aria-label": "Heat map" },
          row([...lists, value]), row(sliders), start.node, grid.node),
        detail),
    ],
    update() {
      for (const control of [value, ...sliders]) control.sync();
      const { word: centre = about.suggestions[0], words, contexts } = state();
      if (words && contexts) start.show([], show, state());
      else start.show(url("axes", words ? { words } : { word: centre }), show, state());
    },
  };
}
