// The Word view.

import { url } from "./api.js";
import { chart } from "./chart.js";
import { collocates, ranking } from "./collocates.js";
import { card, el, empty, hint, reveal, word } from "./dom.js";
import { lines } from "./lines.js";
import { neighbours } from "./neighbours.js";
import { network } from "./network.js";
import { brief, plural } from "./numbers.js";
import { Panel } from "./panel.js";
import { go, link, opening, state } from "./state.js";

const MOST_GROWN = 12;
const APART = "\t"; // between the grown words in the address

function heading(found, about) {
  const others = about.suggestions.filter((one) => one !== found.word);
  return [
    el("h1", {}, word(found.word)),
    found.count != null && hint(plural(found.count, "occurrence"), ` · ${brief(found.per_million)} per million`),
    el("p", { class: "chips" }, "Try", others.map((one) => link(opening(one), {}, word(one)))),
  ];
}

function showLines(panel, about, text) {
  const { context, span } = state();
  if (!about.has_corpus) return panel.show([], () => empty("This model has no text, so it has no lines."));
  const cell = { view: "table", words: null, contexts: null, row: text, column: context };
  panel.show(url("lines", { word: text, context, window: context && span }), (found) => [
    context
      ? hint("Each time that ", el("mark", {}, word(context)), " was counted with ", word(text), ". ",
        !span && link(cell, { class: "single" }, "See the arithmetic"))
      : hint("Where ", word(text), " occurs in the text."),
    lines(found),
  ]);
}

function showNetwork(panel, text) {
  const grown = [text, ...(state().grown?.split(APART) ?? [])].slice(0, MOST_GROWN + 1);
  const toggle = (name) => {
    const rest = grown.slice(1).filter((one) => one !== name);
    go({ grown: (name === text ? [] : grown.includes(name) ? rest : [...rest, name].slice(-MOST_GROWN)).join(APART) });
  };
  panel.show(grown.map((one) => url("network", { word: one, ...ranking(state()) })), (...found) => {
    const rows = found.flatMap((one) => one.rows);
    if (!rows.length) return empty("No collocate passes.");
    const bare = grown.filter((_, n) => !found[n].rows.length).at(-1);
    return [network(rows, grown, panel.node.clientWidth, toggle),
      bare && hint(word(bare), " has no collocates of its own.")];
  });
}

function showMap(panel, about, text) {
  if (!about.dim) return panel.show([], () => empty("This model has no vectors. `pmikit embed` makes them."));
  const onClick = (datum) => {
    go(opening(datum.word));
    scrollTo(0, 0);
  };
  panel.show(url("map", { word: text }), async (spec) => [
    await chart(spec, { width: panel.node.clientWidth, title: undefined, onClick }),
    hint(spec.title.subtitle),
  ]);
}

export function wordView(about) {
  const [head, kwic, web, map] = [{ class: "heading" }, {}, {}, {}].map((one) => new Panel(one));
  const linesCard = card("lines", "Lines", kwic.node);
  const list = collocates(about, () => reveal(linesCard));
  const near = neighbours(about);
  const grid = el("div", { class: "grid", hidden: true }, list.node, linesCard, near.nodes,
    card("network", "Network", hint("Choose a word to add its own collocates, or to fold them away."), web.node),
    card("map", "Map", hint("Its nearest vectors, flattened. Choose a word to go to it."), map.node));
  // One unknown word gets one message, and not one in each panel.
  new MutationObserver(() => head.node.querySelector(".problem") && (grid.hidden = true))
    .observe(head.node, { childList: true });

  function show(found) {
    const single = found.count != null;
    grid.hidden = false;
    grid.classList.toggle("query", !single);
    list.update(found.word);
    showLines(kwic, about, found.word);
    if (single) {
      near.update(found.word);
      showNetwork(web, found.word);
      showMap(map, about, found.word);
    }
    return heading(found, about);
  }

  return {
    nodes: [head.node, grid],
    update: () => head.show(url("word", { word: state().word ?? about.suggestions[0] }), show, state()),
  };
}
