// Neighbours in the three spaces, and the contexts that a word shares with one of them.

import { url } from "./api.js";
import { bar } from "./collocates.js";
import { card, el, empty, hint, reveal, word } from "./dom.js";
import { brief, fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { link, opening, state } from "./state.js";

const SPACES = { counts: "Raw counts", ppmi: "PPMI rows", svd: "Vectors" };

function list({ rows }, space, then) {
  const now = state();
  const line = (one) => {
    const chosen = one.word === now.other && space === (now.space ?? "svd");
    const attributes = { "data-key": one.word, "aria-current": chosen && "true", title: one.word, then };
    return el("tr", {},
      el("td", {}, link({ other: one.word, space }, attributes, word(one.word))),
      el("td", {}, fixed(one.cosine, 3)));
  };
  return el("table", { class: "rows", "aria-label": SPACES[space] }, el("tbody", {}, rows.map(line)));
}

function sharedTable({ rows, caption }, text, other, space) {
  const line = (one) => el("tr", {},
    el("td", {}, word(one.context)), el("td", {}, brief(one.first)), el("td", {}, brief(one.second)),
    el("td", {}, bar(one.contribution, rows[0].contribution, fixed(one.contribution, 4))));
  const titles = ["Context", word(text), word(other), "Adds to cosine"];
  return [
    hint(word(text), " and ", link(opening(other), { then: () => scrollTo(0, 0) }, word(other)),
      space === "counts" ? ", by their counts." : ", by their PPMI scores.",
      space === "svd" && " The vectors are made from these rows."),
    rows.length > 0 && el("table", { class: "rows" },
      el("thead", {}, el("tr", {}, titles.map((title) => el("th", {}, title)))),
      el("tbody", {}, rows.map(line))),
    hint(caption),
  ];
}

export function neighbours(about) {
  const spaces = Object.keys(SPACES).filter((space) => space !== "svd" || about.dim);
  const panels = spaces.map((space) => new Panel({ id: `space-${space}` }));
  const shared = new Panel();
  const detail = card("shared", "Shared contexts", shared.node);
  const columns = spaces.map((space, n) => el("div", {}, el("h3", {}, SPACES[space]), panels[n].node));
  return {
    nodes: [
      card("neighbours", "Neighbours", hint("The words that are used like it, by cosine, after each step."),
        el("div", { class: "spaces" }, columns)),
      detail,
    ],
    update(text) {
      const { other, space = "svd" } = state();
      spaces.forEach((one, n) => panels[n].show(url("neighbours", { word: text, space: one }),
        (found) => list(found, one, () => reveal(detail)), [other, space]));
      if (!other) shared.show([], () => empty("Choose a neighbour to see why the two are alike."));
      else {
        shared.show(url("shared", { word: text, other, space }),
          (found) => sharedTable(found, text, other, space));
      }
    },
  };
}
