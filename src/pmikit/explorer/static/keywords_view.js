// The Keywords view.

import { url } from "./api.js";
import { chosenLines } from "./chosen_lines.js";
import { comparison, legend, otherSide, qValue } from "./comparing.js";
import { box, field, numbers, row, sync } from "./controls.js";
import { dictionaryControl, groupsAsked } from "./dictionary.js";
import { card, chips, el, empty, heading, reveal, word } from "./dom.js";
import { chosenGroup, noColumns, sides } from "./grouping.js";
import { fixed } from "./numbers.js";
import { Panel } from "./panel.js";
import { listing } from "./rows.js";
import { linesOf, link, opening, state } from "./state.js";

const LOG_RATIO = "A log ratio of 1 means twice as frequent as on the other side, and 2 means four times. Its 95% interval follows it.";

const choosing = (one) => ({ row: one.word, at: one.group });
const isChosen = (one) => one.word === state().row && (one.group == null || `${one.group}` === state().at);

export function keywordsView(about) {
  const title = heading("Keywords", "What marks a subcorpus, with documents as the evidence. A row opens its lines.");
  if (!about.filters.length) return { nodes: [title, noColumns()], update() {} };
  const [compared, dictionary] = [comparison(about, 5, sides(about)), dictionaryControl()];
  const length = numbers("length", "Words in a row", [1, 2, 3, 4, 5]);
  const own = [
    field("min_documents", "Min. documents", { type: "number", min: 1, placeholder: 1 }),
    length,
    box("negative", "The other side's keywords"),
  ];
  const [list, lines] = [new Panel(), chosenLines("Choose a word to read its lines.")];

  function draw(found, asked) {
    const group = chosenGroup(found.rows);
    const rows = found.rows.filter((one) => group == null || `${one.group}` === group);
    const chosen = rows.find(isChosen);
    const counted = asked.dictionary ? groupsAsked() : { unbroken: "yes" };
    const name = chosen && (asked.dictionary ? word(chosen.word) : link(opening(chosen.word), {}, word(chosen.word)));
    lines.show(chosen, chosen?.word, { where: chosen?.where, ...counted }, name);
    if (!rows.length) return empty("No word is frequent enough. Lower Min. count or Min. documents.");
    const choice = { to: choosing, then: () => reveal(lines.node) };
    const elsewhere = (one) => one.count_against > 0 && linesOf(one.word, { where: otherSide(one, asked, found), ...counted });
    const tabs = asked.by && chips([null, ...new Set(found.rows.map((one) => `${one.group}`))].map((one) =>
      link({ group: one }, { "aria-current": one === group && "true", "data-key": `group ${one}` }, word(one ?? "Every group"))));
    return [tabs, listing({ ...found, rows }, [
      { name: "word", title: "Word", ...choice, chosen: isChosen },
      asked.by && { name: "group", title: "Group", ...choice, show: (one) => word(`${one.group}`) },
      { name: "count", title: "Count", ...choice },
      { name: "count_against", title: "Against", to: elsewhere },
      {
        name: "log_ratio", title: "Log ratio", ...choice,
        show: (one) => [fixed(one.log_ratio), el("small", { class: "minor" }, ` ${fixed(one.low, 1)} to ${fixed(one.high, 1)}`)],
      },
      { name: "q", title: "q", ...choice, show: (one) => qValue(one.q) },
    ].filter(Boolean), { label: "Keywords", kind: "tall" }), legend(LOG_RATIO)];
  }

  return {
    nodes: [title, row([...compared.controls, ...own, dictionary.toggle]), dictionary.node,
      el("div", { class: "grid top" }, card("keywords", "Keywords", list.node), lines.node)],
    update() {
      const { row: chosen, at, group, sort, min_documents, negative, ...now } = state();
      const asked = { ...compared.sync(), ...dictionary.sync() };
      sync(own);
      length.node.hidden = Boolean(asked.dictionary);
      const address = url("keywords", { ...asked, length: asked.dictionary ? null : now.length, min_documents, negative });
      lines.follow(address);
      list.show(address, (found) => draw(found, asked), [sort, chosen, at, group]);
    },
  };
}
