// The Frequencies view: the commonest words, n-grams, or groups of a dictionary.

import { url } from "./api.js";
import { chosenLines } from "./chosen_lines.js";
import { box, field, numbers, row, sync, text } from "./controls.js";
import { dictionaryControl, groupsAsked } from "./dictionary.js";
import { card, chips, el, empty, heading, hint, reveal, word } from "./dom.js";
import { fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { listing } from "./rows.js";
import { link, state, tests } from "./state.js";

/** What finds the lines of a row: the row itself, or a query of which it is one match. */
function sought({ word: own }, { word: query, length, dictionary }) {
  if (length) return [own, { unbroken: "yes" }];
  if (query) return [query, { match: own, ...groupsAsked() }];
  return [own, dictionary ? groupsAsked() : {}];
}

export function frequenciesView() {
  const title = heading("Frequencies", "The commonest words and runs of words (n-grams), and how evenly they are spread. A row opens its lines.");
  const holding = text("holding", "Only those that hold", { placeholder: "a word, or any query" });
  const length = numbers("length", "Words in a row", [1, 2, 3, 4, 5, 6]);
  const removed = box("removed", "Rare words and stop words");
  const controls = [holding, length, field("min_documents", "Min. documents", { type: "number", min: 1, placeholder: 1 }), numbers("top", "Rows", [50, 200, 1000]), removed];
  const [dictionary, list, lines] = [dictionaryControl(), new Panel(), chosenLines("Choose a row to read its lines.")];

  function draw(found, asked) {
    const isChosen = (one) => one.word === state().row;
    const chosen = found.rows.find(isChosen);
    const [query, values] = chosen ? sought(chosen, asked) : [];
    lines.show(chosen, query, { ...values, where: tests() }, chosen && word(chosen.word));
    const back = asked.dictionary && asked.word && chips(link({ inside: null }, { "aria-label": "Show all groups" }, "The group ", word(asked.word), " ×"));
    if (!found.rows.length) return [back, empty("Nothing is that frequent. Lower Min. documents, or take fewer words in a row.")];
    const choice = { to: (one) => ({ row: one.word }), then: () => reveal(lines.node) };
    const ofGroups = asked.dictionary && !asked.word;
    const entries = (one) => ofGroups && one.count > 0 && link({ inside: one.word }, { class: "tag" }, "its words");
    return [back, listing(found, [
      { name: "word", title: ofGroups ? "Group" : asked.length ? "Words" : "Word", ...choice, chosen: isChosen, after: entries },
      { name: "count", title: "Count", ...choice },
      { name: "per_million", title: "Per million", ...choice },
      { name: "range", title: "Range", kind: "minor", ...choice },
      { name: "dispersion", title: "Dispersion", ...choice, show: (one) => fixed(one.dispersion) },
    ], { label: "Frequencies", kind: "tall" }), hint("Range counts the documents that hold it. Dispersion is near 0 if it is spread evenly, and near 1 if it is bunched.")];
  }

  return {
    nodes: [title, row([...controls, dictionary.toggle]), dictionary.node,
      el("div", { class: "grid top" }, card("frequencies", "The list", list.node), lines.node)],
    update() {
      const { row: chosen, sort, top, min_documents, ...now } = state();
      const groups = dictionary.sync();
      sync(controls);
      holding.node.hidden = removed.node.hidden = Boolean(groups.dictionary);
      length.node.hidden = Boolean(groups.dictionary) && !now.inside;
      const asked = {
        ...groups, word: groups.dictionary ? now.inside : now.holding, top, min_documents,
        length: length.node.hidden || now.length === "1" ? null : now.length, removed: removed.node.hidden ? null : now.removed,
      };
      const address = url("frequencies", asked);
      lines.follow(address);
      list.show(address, (found) => draw(found, asked), [sort, chosen]);
    },
  };
}
