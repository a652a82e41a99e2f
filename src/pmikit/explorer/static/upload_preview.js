// What a build would count, or what stands in its way.

import { el, hint, sentence, word } from "./dom.js";
import { notes } from "./messages.js";
import { plural } from "./numbers.js";

const NAMED = 5; // files, in a note

/** A fault, with a line for each file. */
export const faults = (lines) =>
  el("div", { class: "problem", role: "alert", tabindex: 0 }, lines.map((line) => el("p", {}, sentence(line))));

/** The files at which a build would stop. */
export const obstacles = (messages) => messages.length > 0 &&
  faults([`${plural(messages.length, "file")} cannot be read. To go on without, untick ${messages.length > 1 ? "them" : "it"}, or tick "Skip what cannot be read".`, ...messages]);

export const remarks = (all) => notes(all.map((text) => ({ text })));

export const changedFiles = (paths) => paths.length > 0 && remarks([
  `${plural(paths.length, "file")} had changed: ${paths.slice(0, NAMED).join(", ")}${paths.length > NAMED ? ", …" : "."} `
  + "The new text is counted. The old stays in the list, unticked and marked as earlier."]);

export const catalogueOffer = (path, use) =>
  el("p", { class: "offer" }, el("span", {}, word(path), " describes the other files. Its columns let you filter and compare them."),
    el("button", { type: "button", onclick: use }, "Use it as the catalogue"));

const unit = ({ words, cut }) =>
  el("li", { dir: "auto" }, words.map((one) => [el("span", {}, word(one)), " "]), cut && "…");

export function counted({ documents, tokens, complete, duplicates, unit: by, text_columns, columns, left_out, sample }) {
  const sizes = `${plural(documents, "document")} and ${plural(tokens, "token")}${complete ? "" : " in a first sample"}`;
  return [
    el("h3", {}, "As it will be counted"),
    hint(`${sizes}. Words count as together within one ${by.replaceAll(", ", " or ")}.`,
      duplicates > 0 && ` ${plural(duplicates, "duplicate document")}.`,
      !text_columns.length && columns.length > 0 && [" Columns: ", columns.map(([name, type], n) => [n > 0 && ", ", word(name), ` (${type})`]), "."],
      left_out.length > 0 && ` Left out: ${left_out.join("; ")}.`),
    el("ol", { class: "units" }, sample.map(unit)),
  ];
}
