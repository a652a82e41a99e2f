// Lemmas: the control that counts them, or another layer, and the forms of one word.

import { url } from "./api.js";
import { choice } from "./controls.js";
import { el, hint, word } from "./dom.js";
import { brief, plural } from "./numbers.js";
import { go, link, opening, state } from "./state.js";

const hasLemmas = (about) => ["word", "lemma"].every((name) => about.layers.includes(name));
const counted = (about) => state().layer ?? about.layer;

/** The changes that count a layer. The model's own needs no name. */
const counting = (about, layer) => ({ layer: layer === about.layer ? null : layer, skip: null });

/** A box if there is only the choice of lemmas, and a list if the text has tags too. */
export function layerControl(about) {
  if (about.layers.length < 2) return null;
  if (about.layers.length > 2 || !hasLemmas(about)) {
    return choice("layer", "Layer", [["", "the model's"], ...about.layers.map((name) => [name, name])], "");
  }
  const input = el("input", { type: "checkbox", name: "layer", onchange: () => go(counting(about, input.checked ? "lemma" : "word")) });
  return {
    node: el("label", { class: "field box" }, input, "Lemmas", el("small", {}, "count a word's forms as one")),
    sync: () => (input.checked = counted(about) === "lemma"),
  };
}

/** List the forms of a word's lemma, with a way to count them as one, or apart. Return the node. */
export function showForms(panel, about, text) {
  const layer = counted(about);
  if (!hasLemmas(about) || !["word", "lemma"].includes(layer)) return null;
  const open = (one, other) => ({ ...opening(one), ...counting(about, other) });
  panel.show(url("forms", { word: text }), ({ lemma, count, rows }) => rows.some((one) => one.word !== text) &&
    hint("Forms: ", rows.map((one, n) => [n > 0 && ", ", link(open(one.word, "word"), {}, word(one.word)), ` ${brief(one.count)}`]), ". ",
      layer === "word" && link(open(lemma, "lemma"), {}, "Count them as the lemma ", word(lemma), ` (${plural(count, "occurrence")})`)));
  return panel.node;
}
