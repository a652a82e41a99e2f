// The control for a dictionary: named groups of queries, typed or pasted. It is kept in the address.

import { url } from "./api.js";
import { box } from "./controls.js";
import { chips, el, hint, refill, word } from "./dom.js";
import { problem } from "./messages.js";
import { brief } from "./numbers.js";
import { Panel } from "./panel.js";
import { go, query, state } from "./state.js";

const MOST_BYTES = 6000; // of the address, which has to hold the rest of a view too
const EXAMPLE = "war: army, soldier*, civil war\ntrade: tariff*, commerce";

/** What a question or a link to lines needs, if it is about the dictionary's groups. */
export function groupsAsked() {
  const { groups, dictionary } = state();
  return groups && dictionary ? { groups, dictionary } : {};
}

function summary({ groups, file }) {
  const saved = JSON.stringify(Object.fromEntries(groups.map(({ name, entries }) => [name, entries])), null, 2);
  return [
    chips("Read as", groups.map(({ name, entries }) =>
      el("span", { title: entries.join(", ") }, word(name), ` · ${brief(entries.length)} ${entries.length === 1 ? "entry" : "entries"}`))),
    el("div", { class: "downloads" },
      el("a", { class: "button", href: `data:application/json,${encodeURIComponent(saved)}`, download: file }, `Download ${file}`),
      hint("The commands on this page read that file.")),
  ];
}

/** `toggle` goes among a view's controls, and `node` under them. */
export function dictionaryControl() {
  const toggle = box("groups", "Use a dictionary");
  const [refusal, read] = [el("div"), new Panel()];
  const input = el("textarea", { name: "dictionary", rows: 3, dir: "auto", spellcheck: "false", autocapitalize: "none", placeholder: EXAMPLE, onchange: use });
  let shown;

  function use() {
    const bytes = `${query({ dictionary: input.value })}`.length;
    const fits = Math.floor((100 * MOST_BYTES) / bytes);
    refill(refusal, bytes > MOST_BYTES && problem(new Error(
      `This dictionary was not used: only ${fits}% of it fits in the page's address. Keep the groups that you need now.`)));
    if (bytes <= MOST_BYTES) go({ dictionary: input.value.trim(), inside: null });
  }

  const node = el("div", { id: "dictionary" },
    el("div", { class: "controls" },
      el("label", { class: "field widest" }, el("span", {}, "Dictionary: on each line a name, a colon, and queries with commas between them"), input),
      el("button", { type: "button", onclick: use }, "Count the groups")),
    refusal, read.node);
  return {
    toggle,
    node,
    /** Follow the address, and return what to ask for. */
    sync() {
      const { groups, dictionary = "" } = state();
      const asked = groupsAsked();
      toggle.sync();
      node.hidden = !groups;
      if (dictionary !== shown) input.value = shown = dictionary; // what is being typed is left alone
      if (asked.dictionary) read.show(url("dictionary", { dictionary, where: null, layer: null }), summary);
      else read.say(null);
      return { dictionary: asked.dictionary };
    },
  };
}
