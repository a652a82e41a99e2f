// The Meaning view: the search for passages, analogies and axes.

import { url } from "./api.js";
import { choice, field, numbers, row, sync, text } from "./controls.js";
import { card, el, empty, heading, hint, refill } from "./dom.js";
import { columnLinks, place } from "./lines.js";
import { fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { listing } from "./rows.js";
import { opening, state } from "./state.js";
import { csv, footer } from "./tools.js";

const MARKS = {
  matched: (text) => el("mark", { title: "A word of the query" }, text),
  near: (text) => el("mark", { class: "near", title: "Near in meaning" }, text),
};

const written = (pieces) => pieces.map(([text, kind]) => MARKS[kind]?.(text) ?? text);

/** A hit: the stretch that has most of its marks, and the whole a click away. */
function passage(one, { short, whole }) {
  const text = el("p", { dir: "auto" }, written(short));
  let open = false;
  const onclick = ({ target }) => {
    open = !open;
    refill(text, written(open ? whole : short));
    target.setAttribute("aria-expanded", `${open}`);
  };
  const isCut = short.map(([piece]) => piece).join("") !== one.text;
  return el("li", {}, text, hint(`Score ${fixed(one.score, 2)} · ${place(one)} `, columnLinks(one.columns),
    isCut && el("button", { type: "button", class: "more", "aria-expanded": "false", onclick }, "Whole passage")));
}

function passages(found) {
  if (!found.rows.length) return empty("No passage was found.");
  const has = (kind) => found.rows.some((one) => one[kind].length);
  return [
    el("p", { class: "hint legend" }, has("matched") && [MARKS.matched("Filled"), " is a word of the query, in any form. "],
      has("near") && [MARKS.near("Underlined"), " is only near in meaning."]),
    el("ol", { class: "passages" }, found.rows.map((one, n) => passage(one, found.marked[n]))),
    footer(found, csv(found.rows.map(({ matched_spans, near_spans, ...rest }) => rest), "search")),
  ];
}

function answers(found) {
  const why = (one) => ({ ...opening(one.word), other: state().c });
  return listing(found, [
    { name: "word", title: "Answer", to: (one) => opening(one.word) },
    { name: "score", title: "Score", to: why, show: (one) => fixed(one.score, 3) },
  ], { label: "Answers", sort: null, kind: "whole" });
}

function placements(found) {
  const reach = Math.max(...found.rows.flatMap((one) => [one.score, one.low ?? 0, one.high ?? 0].map(Math.abs))) || 1;
  const at = (value) => `${50 + (48 * value) / reach}%`;
  const seed = (one) => state()[one.score < 0 ? "low" : "high"].split(/[\s,]+/).find(Boolean);
  const why = (one) => ({ ...opening(one.word), other: seed(one) });
  const scale = (one) => el("span", {
    class: "scale", role: "img", "aria-label": `from ${fixed(one.low, 3)} to ${fixed(one.high, 3)}`,
    style: `--at: ${at(one.score)}; --low: ${at(one.low ?? one.score)}; --high: ${at(one.high ?? one.score)}`,
  });
  return listing(found, [
    { name: "word", title: "Word", to: (one) => opening(one.word) },
    { name: "low", title: "Low to high", kind: "wording", show: scale },
    { name: "score", title: "Score", to: why, show: (one) => fixed(one.score, 3) },
  ], { label: "Axis", sort: null, kind: "whole" });
}

export function meaningView(about) {
  const title = heading("Meaning", about.dim ? "Search the text, and put questions to the vectors."
    : "This model was built with no vectors. So it has no analogies or axes, and a search goes by the words alone.");
  const sought = [text("text", "Text", { kind: "widest", placeholder: "A question, or a few words" }),
    field("least", "Min. words", { type: "number", min: 1, placeholder: 1 }), numbers("top", "Rows", [5, 25, 100])];
  const terms = [text("a", "A", { kind: "", size: 8 }), text("b", "is to B", { kind: "", size: 8 }), text("c", "as C", { kind: "", size: 8 }),
    choice("method", "Method", [["add", "3CosAdd"], ["mul", "3CosMul"]], "add")];
  const poles = [text("low", "Low pole", { placeholder: "poor, poverty" }), text("high", "High pole", { placeholder: "rich, wealth" }), text("words", "Words to place")];
  const [search, analogy, axis] = [0, 1, 2].map(() => new Panel());
  const searching = about.has_corpus && card("passages", "Search", row(sought), search.node);
  if (searching) searching.classList.add("full");
  return {
    nodes: [title, el("div", { class: "grid top" }, searching,
      about.dim && [card("analogy", "Analogy", row(terms), analogy.node), card("axis", "Axis", row(poles), axis.node)])],
    update() {
      const { text: typed, least, top = 5, a, b, c, method, low, high, words } = state();
      sync([...sought, ...terms, ...poles]);
      if (typed && searching) search.show(url("search", { text: typed, top, min_length: least }), passages);
      else search.say(empty("Type a text to find the passages that answer it best."));
      if (!about.dim) return;
      if (a && b && c) analogy.show(url("analogy", { a, b, c, method }), answers);
      else analogy.say(empty("A is to B as C is to what? Type three words."));
      if (low && high && words) axis.show(url("axis", { low, high, words }), placements);
      else axis.say(empty("Name two poles by a few words each, and some words to place between them."));
    },
  };
}
