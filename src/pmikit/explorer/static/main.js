// Start the page, and show the view that the address names.

import { request, url } from "./api.js";
import { el, problem, refill, sentence } from "./dom.js";
import { startLook } from "./look.js";
import { modelView } from "./model_view.js";
import { startPaste } from "./paste.js";
import { startSearch } from "./search.js";
import { cleared, go, link, onNavigation, state } from "./state.js";
import { tableView } from "./table_view.js";
import { wordView } from "./word_view.js";

const VIEWS = { word: wordView, table: tableView, model: modelView };
const find = (selector) => document.querySelector(selector);
const [main, corpus] = [find("main"), find("#corpus")];

let names = [];
let shown = {};

function showHeader(model, view) {
  refill(find("nav"), Object.keys(VIEWS).map((name) =>
    link({ view: name === "word" ? null : name },
      { "data-key": name, "aria-current": name === view && "page" }, sentence(name))));
  refill(corpus, [...new Set([...names, model])].map((name) => el("option", { value: name }, name)));
  corpus.value = model;
}

async function show() {
  const now = state();
  const model = now.model ?? names[0];
  const view = Object.hasOwn(VIEWS, now.view) ? now.view : "word";
  document.title = [view === "word" ? now.word : sentence(view), model, "pmikit"].filter(Boolean).join(" · ");
  if (model === shown.model && view === shown.view) return shown.page?.update();
  const mine = (shown = { model, view });
  showHeader(model, view);
  refill(main, el("p", { class: "waiting", role: "status" }, "Opening the model."));
  try {
    const about = await request(url("about"));
    if (mine !== shown) return;
    mine.page = VIEWS[view](about, model);
    refill(main, mine.page.nodes);
    mine.page.update();
  } catch (error) {
    if (mine !== shown) return;
    refill(main, problem(error), link(cleared(), {}, "Start again"));
    shown = {};
  }
}

startLook(find("#theme"), () => shown.page?.update());
startSearch(find("#search"));
corpus.addEventListener("change", () => go({ ...cleared(), view: state().view, model: corpus.value }));
try {
  const shelf = await request("api/corpora");
  names = shelf.names;
  if (shelf.paste) startPaste(find("#paste"), find("dialog"));
  onNavigation(show);
  show();
} catch (error) {
  refill(main, problem(error));
}
