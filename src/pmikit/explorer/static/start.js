// The start page: a welcome, the user's corpora and the teaching corpora.

import { buildNotes } from "./build_notes.js";
import { allButtons } from "./corpus_actions.js";
import { el, hint, word } from "./dom.js";
import { problem } from "./messages.js";
import { plural } from "./numbers.js";
import { openPaste } from "./paste.js";
import { shelf } from "./shelf.js";
import { cleared, link } from "./state.js";
import { openUpload } from "./upload.js";

const opening = (model, name) => link({ ...cleared(), model }, { "data-key": `open ${model}` }, word(name));

const section = (id, title, ...children) =>
  el("section", { id, "aria-labelledby": `${id}-title` }, el("h2", { id: `${id}-title` }, title), children);

function welcome() {
  return el("section", { id: "welcome", class: "card" },
    el("h1", {}, "See how words are used in your texts"),
    el("p", {}, "Find which words go together, read each one in its context, and compare years, authors or groups. Every number leads to the lines behind it."),
    el("div", { class: "actions" },
      shelf.uploads && el("button", { id: "open", class: "primary", "data-key": "open files", onclick: () => openUpload() }, "Open your files"),
      el("button", { id: "paste", "data-key": "paste", onclick: openPaste }, "Paste text")),
    hint(shelf.uploads
      ? "Choose or drop text, Word, PDF, spreadsheets, a whole folder or a model.zip. Nothing is sent to the internet."
      : "This explorer can be reached from other machines, so it takes no files."));
}

function sizes({ tokens, documents, language, built }) {
  const day = built && new Date(built).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [tokens && plural(tokens, "token"), documents && plural(documents, "document"), language, day].filter(Boolean).join(" · ");
}

const ownCorpus = (corpus) => el("li", { class: "card corpus" },
  el("div", {}, el("h3", {}, corpus.problem ? word(corpus.name) : opening(corpus.id, corpus.name)),
    hint(sizes(corpus), !corpus.has_files && " · a saved model, without its files")),
  el("div", { class: "actions" }, allButtons(corpus)), corpus.problem && problem(new Error(corpus.problem)), buildNotes(corpus));

function library({ folder, corpora }) {
  if (!corpora.length) return null;
  const place = el("code", {}, folder);
  return section("library", "Your corpora", hint("They stay in ", place, " until you delete them."), el("ul", {}, corpora.map(ownCorpus)));
}

const lessons = (pairs) => el("ul", { class: "lessons" }, pairs.map(([name, about]) =>
  el("li", { class: "card" }, el("h3", {}, opening(name, name)), about && hint(about))));

export const startPage = () => el("div", { id: "start" },
  welcome(),
  shelf.given.length > 0 && section("given", "Opened by the command", lessons(shelf.given.map((name) => [name]))),
  shelf.library && library(shelf.library),
  section("teaching", "Or try a teaching corpus", lessons(Object.entries(shelf.lessons))));
