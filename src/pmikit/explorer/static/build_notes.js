// What a corpus's build remarked, and what it left out.

import { el, sentence, word } from "./dom.js";
import { plural } from "./numbers.js";
import { shelf } from "./shelf.js";

export function buildNotes({ id, has_files: hasFiles, notes, left_out: leftOut }, { open = false } = {}) {
  const lines = [...leftOut.map((one) => `Left out ${one}.`), ...notes.filter((one) => !/^left out /i.test(one))];
  const isCut = leftOut.some((one) => /^[\d,]+ files .*\.\.\.\)$/s.test(one));
  if (isCut && hasFiles && shelf.uploads) lines[leftOut.length - 1] += " Rebuild lists every file.";
  return lines.length > 0 && el("details", { class: "build-notes", open: open && "" },
    el("summary", { "data-key": `notes ${id}` }, `${plural(lines.length, "note")} from the build`, leftOut.length > 0 && ", with what was left out"),
    el("ul", { tabindex: 0, "aria-label": "Notes of the build" }, lines.map((line) => el("li", {}, word(sentence(line))))));
}
