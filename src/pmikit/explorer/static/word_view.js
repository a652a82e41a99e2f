// The Word view.

import { url } from "./api.js";
import { chart } from "./chart.js";
import { cellOf, collocates, ranking, showArithmetic } from "./collocates.js";
import { card, chips, el, empty, hint, reveal, scroller, sentence, word } from "./dom.js";
import { showForms } from "./lemmas.js";
import { showLines } from "./lines.js";
import { neighbours } from "./neighbours.js";
import { network } from "./network.js";
import { brief, plural } from "./numbers.js";
import { Panel } from "./panel.js";
import { go, linesOf, link, opening, state } from "./state.js";
import { csv, footer, images } from "./tools.js";

const MOST_GROWN = 12;
const APART = "\t"; // between the grown words in the address

function heading(found, about, forms) {
  const others = about.suggestions.filter((one) => one !== found.word);
  const figures = found.occurrences != null && `${plural(found.occurrences, "occurrence")} · ${brief(found.per_million)} per million`;
  return [
    el("h1", {}, word(found.word)),
    figures && hint(about.has_corpus ? link(linesOf(found.word), {}, figures) : figures),
    chips("Try", others.map((one) => link(opening(one), {}, word(one)))),
    forms,
    found.rare && el("p", { class: "warning" }, sentence(found.rare), " It has lines, and no scores."),
  ];
}

function showOwnLines(panel, about, text, scored) {
  const { context, span } = state();
  if (!about.has_corpus) return panel.say(empty("This model has no text, so it has no lines."));
  if (!context) return showLines(panel, text, {}, hint("Where ", word(text), " occurs. Choose a line to read its passage."));
  showLines(panel, text, { context, span },
    hint("Each time that ", link(opening(context), {}, word(context)), " was counted with ", word(text), ". ",
      scored && link({ shown: "score" }, { class: "worked" }, "See the arithmetic")));
}

function showNetwork(panel, about, text) {
  const grown = [text, ...(state().grown?.split(APART) ?? [])].slice(0, MOST_GROWN + 1);
  const toggle = (name) => {
    const rest = grown.slice(1).filter((one) => one !== name);
    go({ grown: (name === text ? [] : grown.includes(name) ? rest : [...rest, name].slice(-MOST_GROWN)).join(APART) });
  };
  const open = (edge) => go(about.has_corpus
    ? linesOf(edge.word, { context: edge.context, span: state().span }) : cellOf(edge.word, edge.context));
  panel.show(grown.map((one) => url("network", { word: one, ...ranking(state()) })), (...found) => {
    if (!found[0].rows.length) return empty("No collocate passes.");
    const { drawing, width, words, rows } = network(found.flatMap((one) => one.rows), grown, toggle, open);
    const shown = found.filter((_, n) => !n || words.includes(grown[n])); // a branch may have been folded away
    const bare = grown.filter((one, n) => words.includes(one) && !found[n].rows.length).at(-1);
    const node = scroller("The network", drawing, "whole");
    const own = panel.node.closest(".card");
    own.classList.toggle("full", width > own.parentNode.clientWidth / 2);
    requestAnimationFrame(() => {
      const newest = [...node.querySelectorAll(".node")].find((one) => one.dataset.key === grown.at(-1));
      const [box, pill] = [node, newest ?? node].map((one) => one.getBoundingClientRect());
      node.scrollLeft += pill.x + pill.width / 2 - (box.x + box.width / 2);
    });
    const cites = shown.map((one) => one.cite).filter(Boolean);
    const cite = {
      ...cites[0],
      command: cites.map((one) => one.command).join("\n"),
      python: [cites[0].python, ...cites.slice(1).map((one) => one.python.split("\n").at(-1))].join("\n"),
    };
    return [node, bare && hint(word(bare), " has no collocates of its own."),
      footer({ cite }, images(node, "network"), csv(rows, "network"))];
  });
}

function showMap(panel, about, text) {
  if (!about.dim) return panel.say(empty("This model was built with no vectors, so it has no map."));
  const onClick = (datum) => {
    go(opening(datum.word));
    scrollTo(0, 0);
  };
  panel.show(url("map", { word: text }), async (spec) => {
    const node = await chart(spec, { width: panel.node.clientWidth, title: undefined, onClick, describe: (one) => one.word });
    return [node, footer({ caption: spec.title.subtitle, cite: spec.cite }, images(node, "map"))];
  });
}

export function wordView(about) {
  const [head, forms, worked, kwic, web, map] =
    [{ class: "heading" }, { id: "forms" }, { id: "arithmetic" }, {}, {}, {}].map((one) => new Panel(one));
  const linesCard = card("lines", "Lines", worked.node, kwic.node);
  const list = collocates(about, () => reveal(linesCard));
  const near = neighbours(about);
  const grid = el("div", { class: "grid", hidden: true }, list.node, linesCard, near.nodes,
    card("network", "Network", hint("Choose a word to add its own collocates or to fold them away, and a link to read its lines."), web.node),
    card("map", "Map", hint("Its nearest vectors, flattened. Choose a word to go to it."), map.node));
  // One unknown word gets one message, and not one in each panel.
  new MutationObserver(() => head.node.querySelector(":scope > :is(.problem, .waiting)") && (grid.hidden = true))
    .observe(head.node, { childList: true });

  function show(found) {
    if (found.form) go({ word: found.word }, { replace: true }); // so that the other views take the lemma too
    const single = found.count != null;
    const scored = !found.rare && found.occurrences !== 0;
    const shown = { collocates: scored, neighbours: (single && scored) || found.phrase, network: single && scored };
    grid.hidden = false;
    for (const [name, is] of Object.entries(shown)) grid.classList.toggle(`no-${name}`, !is);
    showOwnLines(kwic, about, found.word, scored);
    if (scored) showArithmetic(worked, found.word);
    else worked.say(null);
    if (shown.collocates) list.update(found.word, single);
    if (shown.neighbours) near.update(found.word, single);
    if (shown.network) {
      showNetwork(web, about, found.word);
      showMap(map, about, found.word);
    }
    return heading(found, about, (single || found.rare) && showForms(forms, about, found.word));
  }

  return {
    nodes: [head.node, grid],
    update: () => head.show(url("word", { word: state().word ?? about.suggestions[0] }), show, state()),
  };
}
