// All that the page shows is in its address, so that any view can be shared and Back works.

import { el } from "./dom.js";

export const state = () => Object.fromEntries(new URLSearchParams(location.search));

export const query = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== ""));

export const address = (changes) => `?${query({ ...state(), ...changes })}`;

/** The changes that forget everything. */
export const cleared = () => Object.fromEntries(Object.keys(state()).map((name) => [name, null]));

/** The changes that open a word, and forget what was chosen about the last one. */
export const opening = (word) => ({
  view: null, word, context: null, other: null, space: null, grown: null,
  words: null, contexts: null, row: null, column: null,
});

export function go(changes, { replace = false } = {}) {
  if (address(changes) === address({})) return;
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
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
