// Start the page, and show the view that the address names.

import { request, url } from "./api.js";
import { buildNotes } from "./build_notes.js";
import { changeView } from "./change_view.js";
import { buildButtons } from "./corpus_actions.js";
import { el, refill, sentence } from "./dom.js";
import { applyNarrowing, filterBar } from "./filter.js";
import { frequenciesView } from "./frequencies_view.js";
import { keywordsView } from "./keywords_view.js";
import { linesView } from "./lines_view.js";
import { startLook } from "./look.js";
import { meaningView } from "./meaning_view.js";
import { problem, waiting } from "./messages.js";
import { modelView } from "./model_view.js";
import { startSearch } from "./search.js";
import { sensesView } from "./senses_view.js";
import { corpusOf, isStart, nameOf, onShelfChange, readShelf, settled, shelf, toStart } from "./shelf.js";
import { sketchView } from "./sketch_view.js";
import { startPage } from "./start.js";
import { address, cleared, go, link, onNavigation, state, to } from "./state.js";
import { tableView } from "./table_view.js";
import { trendView } from "./trend_view.js";
import { openUpload, startUpload } from "./upload.js";
import { wordView } from "./word_view.js";

const VIEWS = {
  word: wordView, lines: linesView, sketch: sketchView, senses: sensesView, frequencies: frequenciesView,
  trends: trendView, keywords: keywordsView, change: changeView, meaning: meaningView, table: tableView, model: modelView,
};
const WITHOUT_TEXT = ["word", "meaning", "table", "model"];
const find = (selector) => document.querySelector(selector);
const [main, corpus] = [find("main"), find("#corpus")];

const knownBuilds = new Set();
let opened = {}; // the model
let shown = {}; // its view

/** The corpora to switch to, in groups. A pasted text is listed only while it is open. */
function corpusChoices(model) {
  const own = shelf.library?.corpora.map(({ id }) => id) ?? [];
  const options = (models) => models.map((one) => el("option", { value: one }, nameOf(one)));
  const group = (label, models) => models.length > 0 && el("optgroup", { label }, options(models));
  const others = [...own, ...shelf.names].includes(model) ? [] : [model];
  return [options([...shelf.given, ...others]), group("Your corpora", own), group("Teaching corpora", Object.keys(shelf.lessons ?? {}))];
}

/** With no model, it is the start page's. */
function showHeader(model, view, about) {
  for (const part of ["nav", "#search", "#corpus"]) find(part).hidden = !model;
  refill(find("#home"), model && [
    shelf.lessons && link(toStart(), { class: "button", "data-key": "start" }, "All corpora"),
    shelf.uploads && el("button", { id: "open", "data-key": "open", onclick: () => openUpload() }, "Open files"),
  ]);
  if (!model) return;
  refill(find("nav"), (about?.has_corpus === false ? WITHOUT_TEXT : Object.keys(VIEWS)).map((name) =>
    link(to(name), { "data-key": name, "aria-current": name === view && "page" }, sentence(name))));
  refill(corpus, corpusChoices(model));
  corpus.value = model;
}

/** A build's notes stand above every view. They are open when a new build is first shown. */
function showNotes(own) {
  refill(find("#notes"), own && [buildNotes(own, { open: !knownBuilds.has(own.built) }), el("div", { class: "downloads" }, buildButtons(own))]);
  knownBuilds.add(own?.built);
}

function showStart() {
  const arriving = shown.view !== "start" && shown.view !== undefined;
  shown = { view: "start" };
  document.title = "pmikit";
  showHeader();
  showNotes();
  refill(main, startPage());
  if (arriving) main.focus({ preventScroll: true });
}

function update() {
  opened.filter?.update();
  shown.page?.update();
}

function refuseNarrowing(error) {
  go({ narrow: null }, { replace: true });
  refill(find("#remarks"), problem(error));
}

async function show() {
  await settled; // a corpus that was just made needs its name
  const now = state();
  if (now.narrow) return applyNarrowing().catch(refuseNarrowing);
  refill(find("#remarks"));
  if (isStart(now)) return showStart();
  if (!now.model && !shelf.given.length) return go({ model: shelf.names[0] }, { replace: true }); // or it could become the start page's address
  const model = now.model ?? shelf.names[0];
  const view = Object.hasOwn(VIEWS, now.view) ? now.view : "word";
  const [name, stamp] = [nameOf(model), corpusOf(model)?.stamp];
  if (model === opened.model && stamp !== opened.stamp) [opened, shown] = [{}, {}]; // it was built again, or deleted
  document.title = [view !== "word" && sentence(view), now.word, name, "pmikit"].filter(Boolean).join(" · ");
  showHeader(model, view, model === opened.model ? opened.about : null);
  if (model === shown.model && view === shown.view && name === shown.name) return update();
  const mine = (shown = { model, view, name });
  showNotes(corpusOf(model));
  try {
    if (model !== opened.model) {
      opened = {};
      refill(main, waiting({ waiting: "Opening the model." }));
      const about = await request(url("about", { where: null, layer: null }));
      if (mine !== shown) return;
      opened = { model, stamp, about, filter: filterBar(about) };
      showHeader(model, view, about);
    }
    const lost = main.contains(document.activeElement);
    mine.page = VIEWS[view](opened.about, { name, downloads: Boolean(shelf.paste) });
    refill(main, opened.filter.node, mine.page.nodes);
    if (lost) main.focus({ preventScroll: true });
    update();
  } catch (error) {
    if (mine !== shown) return;
    refill(main, problem(error), link(toStart(), {}, "Start again"));
    shown = {};
  }
}

startLook(find("#theme"), update);
startSearch(find("#search"));
corpus.addEventListener("change", () => go({ ...cleared(), view: state().view, model: corpus.value }));
try {
  await readShelf();
  find(".brand").href = address(toStart());
  shelf.library?.corpora.forEach(({ built }) => knownBuilds.add(built));
  if (shelf.uploads) startUpload(shelf.uploads);
  onShelfChange(show);
  onNavigation(show);
  show();
} catch (error) {
  refill(main, problem(error));
}
