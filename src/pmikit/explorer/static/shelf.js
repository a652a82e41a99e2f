// What the server has on offer: the library, the teaching corpora and any model that the command named.

import { request } from "./api.js";
import { cleared, query } from "./state.js";

const otherTabs = new BroadcastChannel("library");

export const shelf = {};

/** Settles once the shelf shows this tab's last change. */
export let settled;

export const corpusOf = (id) => shelf.library?.corpora.find((corpus) => corpus.id === id);

export const nameOf = (model) => corpusOf(model)?.name ?? model;

/** Whether an address shows the start page. With a model from the command line, `/` shows that. */
export const isStart = (values) =>
  Boolean(shelf.lessons) && (values.view === "start" || (!shelf.given.length && !Object.keys(values).length));

/** The changes that open the start page. */
export const toStart = () => ({ ...cleared(), view: shelf.given.length && shelf.lessons ? "start" : null });

/** Ask the server again, and tell whether anything is different. */
export async function readShelf() {
  const before = JSON.stringify(shelf);
  Object.assign(shelf, await request("api/corpora"));
  return JSON.stringify(shelf) !== before;
}

/** Call a function when the library has changed: in this tab, in another, or in another explorer. */
export function onShelfChange(listener) {
  const look = () => readShelf().then((changed) => { if (changed) listener(); }, () => {}); // the next question reports a lost server
  addEventListener("library-changed", () => {
    otherTabs.postMessage(null);
    settled = look();
  });
  otherTabs.addEventListener("message", look);
  addEventListener("focus", look);
}

/** Send a request that changes the library. */
export async function changeLibrary(method, path, values = {}, body = null) {
  const answer = await request(`api/${path}?${query(values)}`, { method, body, headers: { "x-pmikit-token": shelf.uploads.token } });
  dispatchEvent(new Event("library-changed"));
  return answer;
}
