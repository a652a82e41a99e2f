// All that the page shows is in its address, so that any view can be shared and Back works.

import { el } from "./dom.js";

export const state = () => Object.fromEntries(new URLSearchParams(location.search));

export const query = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== ""));

export const address = (changes) => `?${query({ ...state(), ...changes })}`;

/** The changes that forget everything. */
export const cleared = () => Object.fromEntries(Object.keys(state()).map((name) => [name, null]));

/** The changes that open a view afresh. The corpus, the filter, the word, the queries and the dictionary stay, unless given. */
export function to(view, values = {}) {
  const { model, where, layer, word, queries, dictionary } = state();
  return { ...cleared(), model, where, layer, word, queries, dictionary, ...values, view: view === "word" ? null : view };
}

/** The changes that open a word, ranked as the last one was. */
export function opening(word) {
  const { view, measure, span, min } = state();
  return to("word", view ? { word } : { word, measure, span, min });
}

/** The tests of the filter. */
export const tests = () => state().where?.split("\n").filter(Boolean) ?? [];

/** The changes that set a column's test: to a list of its values, or to typed text. The server writes it. */
export const narrowing = (name, sign, values) => ({ narrow: JSON.stringify([name, sign, values]) });

/** The changes that open some lines. `where` is a list of tests, which a row of results brings. */
export const linesOf = (word, { where, ...values } = {}) =>
  to("lines", { word, ...values, ...(where && { where: [...new Set(where)].join("\n") }) });

export function go(changes, { replace = false } = {}) {
  if (address(changes) === address({})) return;
  const { view } = state();
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  if (view !== state().view) scrollTo(0, 0);
  dispatchEvent(new Event("navigated"));
}

export function onNavigation(listener) {
  for (const name of ["navigated", "popstate"]) addEventListener(name, listener);
}

/** A real link, which can be copied or opened in a new tab. */
export function link(changes, { then, ...attributes }, ...children) {
  const anchor = el("a", { href: address(changes), ...attributes }, children);
  for (const name of ["pointerenter", "focus"]) {
    anchor.addEventListener(name, () => (anchor.href = address(changes))); // the rest may have moved
  }
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
    then?.();
  });
  return anchor;
}
