// Start the page, and show the view that the address names.

import { request, url } from "./api.js";
import { changeView } from "./change_view.js";
import { el, refill, sentence } from "./dom.js";
import { applyNarrowing, filterBar } from "./filter.js";
import { frequenciesView } from "./frequencies_view.js";
import { keywordsView } from "./keywords_view.js";
import { linesView } from "./lines_view.js";
import { startLook } from "./look.js";
import { meaningView } from "./meaning_view.js";
import { problem, waiting } from "./messages.js";
import { modelView } from "./model_view.js";
import { startPaste } from "./paste.js";
import { startSearch } from "./search.js";
import { sensesView } from "./senses_view.js";
import { sketchView } from "./sketch_view.js";
import { cleared, go, link, onNavigation, state, to } from "./state.js";
import { tableView } from "./table_view.js";
import { trendView } from "./trend_view.js";
import { startUpload } from "./upload.js";
import { wordView } from "./word_view.js";

const VIEWS = {
  word: wordView, lines: linesView, sketch: sketchView, senses: sensesView, frequencies: frequenciesView,
  trends: trendView, keywords: keywordsView, change: changeView, meaning: meaningView, table: tableView, model: modelView,
};
const WITHOUT_TEXT = ["word", "meaning", "table", "model"];
const find = (selector) => document.querySelector(selector);
const [main, corpus] = [find("main"), find("#corpus")];

let shelf;
let opened = {}; // the model
let shown = {}; // its view

function showHeader(model, view, about) {
  refill(find("nav"), (about?.has_corpus === false ? WITHOUT_TEXT : Object.keys(VIEWS)).map((name) =>
    link(to(name), { "data-key": name, "aria-current": name === view && "page" }, sentence(name))));
  refill(corpus, [...new Set([...shelf.names, model])].map((name) => el("option", { value: name }, name)));
  corpus.value = model;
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
  const now = state();
  if (now.narrow) return applyNarrowing().catch(refuseNarrowing);
  const model = now.model ?? shelf.names[0];
  const view = Object.hasOwn(VIEWS, now.view) ? now.view : "word";
  if (!shelf.names.includes(model)) shelf.names.push(model);
  document.title = [view !== "word" && sentence(view), now.word, model, "pmikit"].filter(Boolean).join(" · ");
  showHeader(model, view, model === opened.model ? opened.about : null);
  refill(find("#remarks"));
  if (model === shown.model && view === shown.view) return update();
  const mine = (shown = { model, view });
  try {
    if (model !== opened.model) {
      refill(main, waiting({ waiting: "Opening the model." }));
      const about = await request(url("about", { where: null, layer: null }));
      if (mine !== shown) return;
      opened = { model, about, filter: filterBar(about) };
      showHeader(model, view, about);
    }
    const lost = main.contains(document.activeElement);
    mine.page = VIEWS[view](opened.about, { name: model, downloads: Boolean(shelf.paste) });
    refill(main, opened.filter.node, mine.page.nodes);
    if (lost) main.focus({ preventScroll: true });
    update();
  } catch (error) {
    if (mine !== shown) return;
    shelf.names = shelf.names.filter((name) => name !== now.model || shelf.own.includes(name));
    refill(main, problem(error), link(cleared(), {}, "Start again"));
    shown = {};
  }
}

startLook(find("#theme"), update);
startSearch(find("#search"));
corpus.addEventListener("change", () => go({ ...cleared(), view: state().view, model: corpus.value }));
try {
  shelf = await request("api/corpora");
  shelf.own = [...shelf.names];
  if (shelf.paste) startPaste(find("#paste"), find("#pasting"));
  if (shelf.uploads) startUpload(find("#open"), find("#uploading"), shelf.uploads);
  onNavigation(show);
  show();
} catch (error) {
  refill(main, problem(error));
}
