// What can be done to a corpus of the library: its buttons, and the dialogues that they open.

import { el, hint, refill, word } from "./dom.js";
import { problem } from "./messages.js";
import { changeLibrary, shelf } from "./shelf.js";
import { query } from "./state.js";
import { openUpload } from "./upload.js";

/** Ask, and then act. A refusal is shown in the dialogue, which stays open. */
function ask(title, body, button, act) {
  const message = el("div");
  const dialog = el("dialog", { class: "asking", "aria-labelledby": "asking-title", onclose: () => dialog.remove() },
    el("form", { onsubmit: submit }, el("h2", { id: "asking-title" }, title), body, message,
      el("div", { class: "buttons" }, el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"), button)));

  async function submit(event) {
    event.preventDefault();
    button.disabled = true;
    try {
      await act();
      dialog.close();
    } catch (error) {
      refill(message, problem(error));
    }
    button.disabled = false;
  }

  document.body.append(dialog);
  dialog.showModal();
}

function askToRename({ id, name }) {
  const input = el("input", { value: name, dir: "auto", required: "", maxlength: 200 });
  ask(["Rename ", word(name)], el("label", { class: "field" }, el("span", {}, "Name"), input),
    el("button", { class: "primary" }, "Rename"), () => changeLibrary("PATCH", `library/${id}`, { name: input.value }));
  input.select();
}

function askToDelete({ id, name, has_files: hasFiles }) {
  const what = hasFiles ? "its model and the library's copies of its files" : "the library's copy of its model";
  ask(["Delete ", word(name), "?"], hint(`This deletes ${what}, and cannot be undone. Your original files are not touched.`),
    el("button", { class: "danger" }, "Delete"), () => changeLibrary("DELETE", `library/${id}`));
}

const named = (label, { id, name }) => ({ "aria-label": `${label}: ${name}`, "data-key": `${label} ${id}` });

const button = (label, corpus, act) => shelf.uploads && el("button", { ...named(label, corpus), onclick: () => act(corpus) }, label);

export const buildButtons = (corpus) => corpus.has_files && [
  button("Add files", corpus, () => openUpload({ corpus, mode: "add" })),
  button("Rebuild", corpus, () => openUpload({ corpus, mode: "rebuild" })),
];

export const allButtons = (corpus) => [
  buildButtons(corpus),
  button("Rename", corpus, askToRename),
  !corpus.problem && el("a", { ...named("Download", corpus), class: "button", href: `api/model.zip?${query({ model: corpus.id })}`, download: "model.zip" }, "Download"),
  button("Delete", corpus, askToDelete),
];
